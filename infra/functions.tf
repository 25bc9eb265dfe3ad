locals {
  shared_environment = {
    CLAIMLINE_BACKEND = "cloud"
    CLAIMLINE_ENGINE  = "gemini"
    CLAIMLINE_PROJECT = var.project
    CLAIMLINE_REGION  = var.region
    CLAIMLINE_CONTACT = var.contact

    # Without this, the framework sets up its logging after ours and in its place, and the alerts
    # never see an event.
    FUNCTION_USE_ASGI = "true"

    # Only /tmp can be written. The cloud back end keeps nothing here.
    CLAIMLINE_DATA_DIR  = "/tmp/claimline"
    CLAIMLINE_MODEL_DIR = "/tmp/claimline/models"

    CLAIMLINE_TASK_ACCOUNT        = local.emails["tasks"]
    CLAIMLINE_FIREBASE_WEB_CONFIG = jsonencode({ apiKey = nonsensitive(google_apikeys_key.sign_in.key_string), projectId = var.project })
  }

  # A function is told only of what it may use, so a missing permission shows in the tests.
  environments = {
    for name, function in local.functions : name => merge(
      var.settings,
      local.shared_environment,
      { for kind in function.queues : "CLAIMLINE_${upper(kind)}_URL" => local.urls[kind] },
      { for kind in function.queues : "CLAIMLINE_${upper(kind)}_QUEUE" => google_cloud_tasks_queue.queue[kind].name },
      function.blobs == null ? {} : { CLAIMLINE_BUCKET = google_storage_bucket.blobs.name },
      function.public ? {} : {
        "CLAIMLINE_${upper(name)}_URL" = local.urls[name]
        # True only while `invokers` and `ingress_settings` keep everyone else out.
        CLAIMLINE_BEHIND_IAM = "true"
      },
      name == "rescore" ? { CLAIMLINE_EVENT_ACCOUNT = local.emails["events"] } : {},
      name == "upkeep" ? { CLAIMLINE_SCHEDULER_ACCOUNT = local.emails["scheduler"] } : {},
    )
  }
}

resource "google_storage_bucket" "bundles" {
  name                        = "${var.project}-claimline-bundles"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = true

  depends_on = [google_project_service.api]
}

resource "google_storage_bucket_object" "bundle" {
  for_each = local.functions

  bucket = google_storage_bucket.bundles.name
  name   = basename(var.bundles[each.key])
  source = var.bundles[each.key]
}

resource "google_artifact_registry_repository" "images" {
  repository_id = "claimline"
  location      = var.region
  format        = "DOCKER"

  cleanup_policies {
    id     = "delete-old"
    action = "DELETE"
    condition {
      older_than = "2592000s"
    }
  }

  cleanup_policies {
    id     = "keep-latest"
    action = "KEEP"
    most_recent_versions {
      keep_count = 2
    }
  }

  depends_on = [google_project_service.api]
}

# Each is an HTTP function, rescore too: a function's own trigger could watch only one
# collection, and would make it an event function that takes no tasks. See work.tf.
resource "google_cloudfunctions2_function" "function" {
  for_each = local.functions

  name     = local.ids[each.key]
  location = var.region

  build_config {
    # The version that the pins were resolved for, and that the tests run on.
    runtime           = "python313"
    entry_point       = each.key
    service_account   = "projects/${var.project}/serviceAccounts/${local.emails["build"]}"
    docker_repository = "projects/${var.project}/locations/${var.region}/repositories/${google_artifact_registry_repository.images.repository_id}"

    source {
      storage_source {
        bucket = google_storage_bucket.bundles.name
        object = google_storage_bucket_object.bundle[each.key].name
      }
    }
  }

  service_config {
    service_account_email            = local.emails[each.key]
    timeout_seconds                  = each.value.timeout_seconds
    available_memory                 = "${each.value.memory_mib}Mi"
    available_cpu                    = "1"
    max_instance_request_concurrency = each.value.concurrency
    max_instance_count               = each.value.max_instances
    ingress_settings                 = each.value.public ? "ALLOW_ALL" : "ALLOW_INTERNAL_ONLY"
    environment_variables            = local.environments[each.key]

    dynamic "secret_environment_variables" {
      for_each = setintersection(each.value.secrets, keys(var.secret_versions))

      content {
        key        = secret_environment_variables.value
        project_id = var.project_number
        secret     = google_secret_manager_secret.secret[secret_environment_variables.value].secret_id
        version    = var.secret_versions[secret_environment_variables.value]
      }
    }
  }

  depends_on = [
    google_artifact_registry_repository_iam_member.build,
    google_logging_project_exclusion.reading,
    google_project_iam_member.build_logs,
    google_project_iam_member.build_sources,
    google_secret_manager_secret_iam_member.reader,
  ]
}
