# What is not logged, and what the operator is told.

# A request's log pairs an address with a video. Every public function's is dropped, because
# asking for a stored analysis, or voting, says what someone watches as plainly as reading does.
resource "google_logging_project_exclusion" "reading" {
  for_each = {
    functions = "log_id(\"run.googleapis.com/requests\") AND resource.labels.service_name=(${join(" OR ", [for name in keys(local.public) : "\"${local.ids[name]}\""])})"
    # Hosting writes these only once someone links it to Cloud Logging.
    hosting = "resource.type=\"firebase_domain\""
  }

  name        = "claimline-${each.key}-requests"
  description = "Reading leaves no trace."
  filter      = each.value

  depends_on = [google_project_service.api]
}

resource "google_monitoring_notification_channel" "operator" {
  display_name = "Claimline's operator"
  type         = "email"
  labels       = { email_address = var.contact }

  depends_on = [google_project_service.api]
}

locals {
  from_a_function = "resource.type=\"cloud_run_revision\" AND resource.labels.service_name=(${join(" OR ", [for id in local.ids : "\"${id}\""])})"

  log_alerts = {
    analysis_failed = {
      title  = "an analysis failed"
      filter = "${local.from_a_function} AND jsonPayload.event=\"analysis_failed\""
      advice = "Its credits were refunded. `jsonPayload.code` gives the cause."
    }
    engine_refused = {
      title  = "Gemini refuses requests"
      filter = "${local.from_a_function} AND jsonPayload.event=\"engine_refused\""
      advice = "Check the key and its quota. It may be a user's own key."
    }
    spend_high = {
      title  = "today's spending is near its cap"
      filter = "${local.from_a_function} AND jsonPayload.event=\"spend_high\""
      advice = "See `GET /v1/admin/spend`. At `CLAIMLINE_DAILY_CAP_USD`, paid work stops until the next UTC day."
    }
    appeals_overdue = {
      title  = "an appeal is overdue"
      filter = "${local.from_a_function} AND jsonPayload.event=\"appeals_overdue\""
      advice = "A moderator must answer it, under `/v1/moderation`."
    }
    payment_unmatched = {
      title  = "Stripe names a purchase that is not stored"
      filter = "${local.from_a_function} AND jsonPayload.event=\"payment_unmatched\""
      advice = "It was made after the backup that you restored, or by another deployment. Find its id in Stripe, then grant or refund it."
    }
    errors = {
      title  = "a function logged an error"
      filter = "${local.from_a_function} AND severity>=ERROR AND NOT log_id(\"run.googleapis.com/requests\")"
      advice = "`jsonPayload.stack_trace` says where."
    }
    upkeep_failed = {
      title  = "upkeep is not running"
      filter = "resource.type=\"cloud_scheduler_job\" AND resource.labels.job_id=\"${google_cloud_scheduler_job.upkeep.name}\" AND severity>=ERROR"
      advice = "Until it runs, stalled work is not resumed, and spending and appeals raise no alert."
    }
  }
}

resource "google_monitoring_alert_policy" "logged" {
  for_each = local.log_alerts

  display_name          = "Claimline: ${each.value.title}"
  combiner              = "OR"
  notification_channels = [google_monitoring_notification_channel.operator.name]

  conditions {
    display_name = each.value.title

    condition_matched_log {
      filter = each.value.filter
    }
  }

  alert_strategy {
    auto_close = "3600s"

    notification_rate_limit {
      period = "3600s"
    }
  }

  documentation {
    content = each.value.advice
  }
}

resource "google_monitoring_alert_policy" "queue_age" {
  for_each = local.queued

  display_name          = "Claimline: ${each.key} tasks are waiting"
  combiner              = "OR"
  notification_channels = [google_monitoring_notification_channel.operator.name]

  conditions {
    display_name = "Tasks start over ${each.value.queue.late_seconds} s late"

    condition_threshold {
      filter          = "metric.type=\"cloudtasks.googleapis.com/queue/task_attempt_delays\" AND resource.type=\"cloud_tasks_queue\" AND resource.labels.queue_id=\"${google_cloud_tasks_queue.queue[each.key].name}\""
      comparison      = "COMPARISON_GT"
      threshold_value = each.value.queue.late_seconds * 1000
      duration        = "0s"

      aggregations {
        alignment_period   = "300s"
        per_series_aligner = "ALIGN_PERCENTILE_95"
      }
    }
  }

  documentation {
    content = "If the function is healthy, raise its `max_instances` in infra/functions.json and deploy."
  }
}
