# What is kept: documents, blobs and secrets.

locals {
  index_file = jsondecode(file("${path.module}/../firestore.indexes.json"))
}

# A database that was made in the Firebase console is taken over, wherever it is.
import {
  for_each = var.database_location == null ? [] : ["(default)"]

  to = google_firestore_database.store
  id = "projects/${var.project}/databases/${each.value}"
}

resource "google_firestore_database" "store" {
  name                              = "(default)"
  type                              = "FIRESTORE_NATIVE"
  location_id                       = coalesce(var.database_location, var.region)
  concurrency_mode                  = "PESSIMISTIC"
  point_in_time_recovery_enablement = "POINT_IN_TIME_RECOVERY_ENABLED"
  delete_protection_state           = "DELETE_PROTECTION_ENABLED"
  deletion_policy                   = "ABANDON"

  depends_on = [google_project_service.api]
}

resource "google_firestore_backup_schedule" "daily" {
  database  = google_firestore_database.store.name
  retention = "${14 * 24 * 3600}s"

  daily_recurrence {}
}

resource "google_firestore_index" "index" {
  for_each = {
    for index in local.index_file.indexes :
    join(" ", concat([index.collectionGroup], [for field in index.fields : "${field.fieldPath}:${try(field.order, field.arrayConfig)}"])) => index
  }

  database    = google_firestore_database.store.name
  collection  = each.value.collectionGroup
  query_scope = each.value.queryScope

  dynamic "fields" {
    for_each = each.value.fields

    content {
      field_path   = fields.value.fieldPath
      order        = try(fields.value.order, null)
      array_config = try(fields.value.arrayConfig, null)
    }
  }
}

resource "google_firestore_field" "field" {
  for_each = { for field in local.index_file.fieldOverrides : "${field.collectionGroup}.${field.fieldPath}" => field }

  database   = google_firestore_database.store.name
  collection = each.value.collectionGroup
  field      = each.value.fieldPath

  # Left empty, this exempts the field from indexing.
  index_config {
    dynamic "indexes" {
      for_each = each.value.indexes

      content {
        order       = indexes.value.order
        query_scope = indexes.value.queryScope
      }
    }
  }

  dynamic "ttl_config" {
    for_each = try(each.value.ttl, false) ? [true] : []

    content {}
  }
}

resource "google_storage_bucket" "blobs" {
  name                        = "${var.project}-claimline-blobs"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"

  # As long as the store can be wound back, so that a recovered record finds its blobs.
  soft_delete_policy {
    retention_duration_seconds = 7 * 24 * 3600
  }

  # Upkeep deletes these when their analysis ends. This catches any that it misses.
  lifecycle_rule {
    action {
      type = "Delete"
    }
    condition {
      matches_prefix = ["tmp/"]
      age            = 2
    }
  }

  depends_on = [google_project_service.api]
}

# Only the containers. `make deploy` pipes the values to gcloud, so that the state holds none.
resource "google_secret_manager_secret" "secret" {
  for_each = toset(flatten([for function in local.functions : function.secrets]))

  secret_id = each.key

  replication {
    auto {}
  }

  depends_on = [google_project_service.api]
}
