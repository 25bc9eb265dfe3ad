"""Google Cloud's adapters, from the settings. Each imports its client library when it is built."""

import os

from claimline.errors import NotConfigured
from claimline.ports.identity import Identity, TaskGuard
from claimline.ports.queue import Queue, TaskKind
from claimline.ports.storage import Blobs, Store
from claimline.settings.backends import BackendSettings
from claimline.settings.base import General

_AUTH_EMULATOR = "FIREBASE_AUTH_EMULATOR_HOST"
_STAND_INS = ("firestore_host", "tasks_host", "storage_url", "auth_url")


def check_auth_emulator(settings: BackendSettings) -> None:
    """Refuse Firebase's Auth emulator outside a local demo project.

    With it, firebase-admin accepts tokens that nobody signed.
    """
    on_cloud_run = "K_SERVICE" in os.environ or "CLOUD_RUN_JOB" in os.environ
    is_demo = (settings.project or "").startswith("demo-")
    if os.environ.get(_AUTH_EMULATOR) and (on_cloud_run or not is_demo):
        raise NotConfigured(
            f"{_AUTH_EMULATOR} is set, which lets anyone sign in as anyone. "
            "It is allowed only for a demo- project, off Cloud Run."
        )


def store(settings: BackendSettings, general: General) -> Store:
    from claimline.backends.cloud.store import FirestoreStore

    emulator = _stand_in(settings, general, "firestore_host")
    return FirestoreStore(settings.required("project"), settings.firestore_database, emulator)


def blobs(settings: BackendSettings, general: General) -> Blobs:
    from claimline.backends.cloud.blobs import BucketBlobs

    emulator = _stand_in(settings, general, "storage_url")
    return BucketBlobs(settings.required("project"), settings.required("bucket"), emulator)


def queue(settings: BackendSettings, general: General) -> Queue:
    from claimline.backends.cloud.queue import CloudTasksQueue, Route

    location = f"projects/{settings.required('project')}/locations/{settings.required('region')}"

    def route(kind: TaskKind) -> Route:
        name = settings.required(f"{kind}_queue")
        return Route(f"{location}/queues/{name}", settings.required(f"{kind}_url"))

    emulator = _stand_in(settings, general, "tasks_host")
    return CloudTasksQueue(route, settings.required("task_account"), emulator)


def identity(settings: BackendSettings, general: General) -> Identity:
    from claimline.backends.cloud.identity import FirebaseIdentity

    if emulator := os.environ.get(_AUTH_EMULATOR):
        stand_in: str | None = f"http://{emulator}/identitytoolkit.googleapis.com"
    else:
        stand_in = _stand_in(settings, general, "auth_url")
    project = settings.required("project")
    return FirebaseIdentity(project, settings.firebase_certificates_url, stand_in)


def task_guard(settings: BackendSettings) -> TaskGuard:
    from claimline.backends.cloud.tokens import OidcTaskGuard

    if settings.behind_iam and "K_SERVICE" not in os.environ:
        raise NotConfigured("CLAIMLINE_BEHIND_IAM is set, but this is not Cloud Run.")
    accounts = [
        settings.required("task_account"),
        settings.scheduler_account,
        settings.event_account,
    ]
    urls = [
        settings.first_pass_url,
        settings.verify_pass_url,
        settings.rescore_url,
        settings.upkeep_url,
    ]
    return OidcTaskGuard(
        list(filter(None, accounts)),
        list(filter(None, urls)),
        settings.oidc_certificates_url,
        behind_iam=settings.behind_iam,
    )


def _stand_in(settings: BackendSettings, general: General, name: str) -> str | None:
    """Return the address of a service's emulator, or None for the real service.

    A trial or offline run is refused the real one, and never looks for its credentials.
    """
    if address := getattr(settings, name):
        return str(address)
    if os.environ.get(_AUTH_EMULATOR) or any(getattr(settings, other) for other in _STAND_INS):
        raise NotConfigured(
            f"CLAIMLINE_{name.upper()} must be set too: emulators and real services do not mix."
        )
    if general.offline:
        raise NotConfigured("The cloud back end cannot be used offline.")
    return None
