"""Looks, and changes nothing: what the project has, and everything that a deploy would lack."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from claimline.errors import BadInput
from deploy.layout import SECRETS
from deploy.settings import faults, read_settings
from deploy.tools import Failed, Google, run

DEFAULT_REGION = "us-central1"
OWN_KEY_SECRET = "CLAIMLINE_OWN_KEY_SECRET"
_TERRAFORM = (1, 9)
_TOOLS = {
    "gcloud": "https://cloud.google.com/sdk/docs/install",
    "terraform": "https://developer.hashicorp.com/terraform/install",
    "firebase": "`npm install --global firebase-tools`",
}
# The first is domain-restricted sharing.
_POLICIES = {
    "iam.allowedPolicyMemberDomains": "allUsers",
    "cloudfunctions.allowedIngressSettings": "ALLOW_ALL",
    "run.allowedIngress": "all",
}
# A role that grants them, and a permission for each kind of thing that a deploy makes.
PERMISSIONS = {
    "roles/artifactregistry.admin": ("artifactregistry.repositories.create",),
    "roles/cloudfunctions.admin": ("cloudfunctions.functions.create",),
    "roles/cloudscheduler.admin": ("cloudscheduler.jobs.create",),
    "roles/cloudtasks.admin": ("cloudtasks.queues.create", "cloudtasks.queues.setIamPolicy"),
    "roles/datastore.owner": ("datastore.backupSchedules.create", "datastore.databases.create"),
    "roles/eventarc.admin": ("eventarc.triggers.create",),
    "roles/firebase.admin": (
        "firebaseauth.configs.update",
        "firebasehosting.sites.update",
        "firebaserules.rulesets.create",
    ),
    "roles/iam.roleAdmin": ("iam.roles.create",),
    "roles/iam.serviceAccountAdmin": (
        "iam.serviceAccounts.create",
        "iam.serviceAccounts.setIamPolicy",
    ),
    "roles/iam.serviceAccountUser": ("iam.serviceAccounts.actAs",),
    "roles/logging.admin": ("logging.exclusions.create", "logging.notificationRules.create"),
    "roles/monitoring.editor": (
        "monitoring.alertPolicies.create",
        "monitoring.notificationChannels.create",
    ),
    "roles/resourcemanager.projectIamAdmin": ("resourcemanager.projects.setIamPolicy",),
    "roles/run.admin": ("run.services.setIamPolicy",),
    "roles/secretmanager.admin": (
        "secretmanager.secrets.create",
        "secretmanager.secrets.setIamPolicy",
        "secretmanager.versions.add",
    ),
    "roles/serviceusage.apiKeysAdmin": ("apikeys.keys.create",),
    "roles/serviceusage.serviceUsageAdmin": (
        "serviceusage.services.enable",
        "serviceusage.services.use",
    ),
    "roles/storage.admin": ("storage.buckets.create",),
}


@dataclass
class Findings:
    region: str
    missing: list[str] = field(default_factory=list)
    """One sentence for each thing that stops the deploy."""
    project_number: str = ""
    has_state: bool = False
    database_location: str | None = None
    settings: dict[str, str] = field(default_factory=dict)
    contact: str = ""
    secret_versions: dict[str, str] = field(default_factory=dict)
    new_secrets: dict[str, str] = field(default_factory=dict, repr=False)

    @contextmanager
    def asking(self, advice: str) -> Iterator[None]:
        try:
            yield
        except Failed as error:
            self.missing.append(f"{advice} ({str(error)[:300]})")


def state_bucket(project: str) -> str:
    return f"{project}-claimline-state"


def preflight(google: Google, region: str | None, settings_file: Path) -> Findings:
    found = Findings(region or DEFAULT_REGION)
    absent = [tool for tool in _TOOLS if shutil.which(tool) is None]
    found.missing += [f"Install {tool}: {_TOOLS[tool]}" for tool in absent]
    if "terraform" not in absent:
        _terraform(found)
    if "firebase" not in absent:
        _firebase(google, found)
    if "gcloud" not in absent:
        with found.asking("Run `gcloud auth application-default login`, for Terraform."):
            run("gcloud", "auth", "application-default", "print-access-token", "--quiet")
        with found.asking(f"Run `gcloud auth login` as someone who can see {google.project}."):
            found.project_number = google.gcloud("projects", "describe", google.project)[
                "projectNumber"
            ]
    if found.project_number:
        _project(google, found, region)
    _settings(found, settings_file)
    _secrets(found)
    return found


def _terraform(found: Findings) -> None:
    with found.asking("Terraform does not run."):
        said = run("terraform", "version", env={"CHECKPOINT_DISABLE": "1"})
        version = re.search(r"v(\d+)\.(\d+)", said)
        if version is None or tuple(map(int, version.groups())) < _TERRAFORM:
            found.missing.append("Upgrade Terraform to {}.{} or later.".format(*_TERRAFORM))


def _firebase(google: Google, found: Findings) -> None:
    with found.asking("Run `firebase login`."):
        if google.project not in [each["projectId"] for each in google.firebase("projects:list")]:
            found.missing.append(
                f"Add Firebase to the project: `firebase projects:addfirebase {google.project}`."
            )


def _project(google: Google, found: Findings, region: str | None) -> None:
    with found.asking("The project's billing could not be checked."):
        if not google.gcloud("billing", "projects", "describe", google.project).get(
            "billingEnabled"
        ):
            found.missing.append("Link a billing account to the project (Firebase's Blaze plan).")
    with found.asking("Your permissions could not be checked."):
        _permissions(google, found)
    with found.asking("Your organisation's policies could not be checked."):
        _policies(google, found)
    with found.asking("The project's buckets could not be listed."):
        _earlier_deploy(google, found, region)
    with found.asking("The project's database and secrets could not be listed."):
        # Asked first, so that a failure to list the secrets is never taken for there being none.
        enabled = {each["config"]["name"] for each in google.gcloud("services", "list")}
        if "firestore.googleapis.com" in enabled:
            _database(google, found)
        if "secretmanager.googleapis.com" in enabled:
            _secret_versions(google, found)


def _permissions(google: Google, found: Findings) -> None:
    wanted = {"permissions": [name for names in PERMISSIONS.values() for name in names]}
    path = f"/v1/projects/{google.project}:testIamPermissions"
    held = google.call("POST", "cloudresourcemanager", path, wanted).get("permissions", [])
    for role, names in PERMISSIONS.items():
        if lacking := [name for name in names if name not in held]:
            found.missing.append(f"Get {role} on the project: you lack {', '.join(lacking)}.")


def _policies(google: Google, found: Findings) -> None:
    path = f"/v1/projects/{google.project}:getEffectiveOrgPolicy"
    for name, needed in _POLICIES.items():
        asked = {"constraint": f"constraints/{name}"}
        rule = google.call("POST", "cloudresourcemanager", path, asked).get("listPolicy", {})
        allowed = rule.get("allowedValues")
        refused = rule.get("allValues") == "DENY" or needed in rule.get("deniedValues", ())
        if refused or (allowed and needed not in allowed):
            found.missing.append(
                f"Have the organisation policy {name} lifted for this project. "
                f"The public functions need `{needed}`, which it refuses."
            )


def _earlier_deploy(google: Google, found: Findings, region: str | None) -> None:
    """The state's bucket is in the region of the first deploy, and so remembers it."""
    for bucket in google.gcloud("storage", "buckets", "list"):
        if bucket["name"] == state_bucket(google.project):
            found.has_state, found.region = True, bucket["location"].lower()
    if region not in (None, found.region):
        found.missing.append(f"Leave REGION out: this project is deployed in {found.region}.")


def _database(google: Google, found: Findings) -> None:
    for database in google.gcloud("firestore", "databases", "list"):
        if database["name"].endswith("/(default)"):
            found.database_location = database["locationId"]
            if database["type"] != "FIRESTORE_NATIVE":
                found.missing.append("Use another project: this one's database is Datastore.")


def _secret_versions(google: Google, found: Findings) -> None:
    names = {secret["name"].rpartition("/")[2] for secret in google.gcloud("secrets", "list")}
    for name in sorted(names.intersection(SECRETS)):
        versions = google.gcloud("secrets", "versions", "list", name)
        enabled = [each["name"] for each in versions if each["state"] == "ENABLED"]
        if enabled:
            found.secret_versions[name] = str(max(int(each.rpartition("/")[2]) for each in enabled))


def _settings(found: Findings, file: Path) -> None:
    try:
        found.settings = read_settings(file)
    except BadInput as error:
        found.missing.append(f"In {file}: {error}")
    found.missing += [f"In {file}: {fault}" for fault in faults(found.settings)]
    found.contact = found.settings.get("CLAIMLINE_CONTACT", os.getenv("CLAIMLINE_CONTACT", ""))
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", found.contact):
        found.missing.append(
            f"Set CLAIMLINE_CONTACT, in the environment or in {file}, to an e-mail address. "
            "It gets the alerts, and readers are shown it."
        )


def _secrets(found: Findings) -> None:
    """A stored secret is never replaced: the key in a developer's shell is seldom the service's."""
    for name in sorted(set(SECRETS) - set(found.secret_versions) - {OWN_KEY_SECRET}):
        value = os.getenv(name, "").strip().strip("\"'")
        if not all("!" <= character <= "~" for character in value):
            found.missing.append(f"Mend {name}: it holds a space or a character that no key has.")
        elif value:
            found.new_secrets[name] = value
        elif name == "GEMINI_API_KEY":
            found.missing.append(f"Export {name}. It is needed once, for Secret Manager.")
