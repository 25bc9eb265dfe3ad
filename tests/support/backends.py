"""The cloud back ends on loopback, for `Backends` in this process or another.

In one process, `handle` gets each task, and each change as the task that one machine queues:

    with LoopbackCloud(handle=run_task) as cloud:
        backends = cloud.backends()
        ...
        cloud.settle()

With a process for each function, set their addresses before reading `env`:

    with LoopbackCloud(chaos=Chaos(twice=True, shuffle=0.2)) as cloud:
        cloud.set_url("first_pass", "http://127.0.0.1:8101")
        subprocess.Popen([...], env=os.environ | cloud.env)
        headers = {"Authorization": f"Bearer {cloud.auth.firebase_token('ada')}"}
"""

import os
from contextlib import ExitStack
from typing import get_args
from unittest import mock

from claimline.backends.cloud.events import changed_document
from claimline.backends.rules import WATCHED
from claimline.ports.queue import Task, TaskKind
from claimline.settings.base import General
from claimline.wiring.backends import Backends
from tests.support.delivery import is_loopback, wait_until
from tests.support.loopback import Loopback, Reply
from tests.support.vendors.cloud_storage import CloudStorageServer
from tests.support.vendors.cloud_tasks import CloudTasksServer
from tests.support.vendors.firestore.events import Trigger
from tests.support.vendors.firestore.server import FirestoreServer
from tests.support.vendors.google_auth import GoogleAuthServer

PROJECT = "demo-claimline"
REGION = "test-region1"
BUCKET = "demo-claimline-blobs"
TASK_ACCOUNT = "tasks@demo-claimline.example"


class LoopbackCloud:
    """The servers are `firestore`, `tasks`, `storage` and `auth`; `trigger` sends the events.

    `chaos` applies to tasks and events alike; `concurrency` is for each queue.
    `received` lists what was delivered to functions that have no address of their own.
    """

    def __init__(self, handle=None, chaos=None, concurrency=8, indexes=None):
        self.handle = handle
        self.received: list[Task] = []
        self._inbox = Loopback(self._receive)
        self.urls = {name: f"{self._inbox.url}/{name}" for name in (*get_args(TaskKind), "upkeep")}
        self.auth = GoogleAuthServer(PROJECT)
        self.storage = CloudStorageServer(BUCKET)
        self.firestore = FirestoreServer(indexes)
        queues = [
            f"projects/{PROJECT}/locations/{REGION}/queues/{kind.replace('_', '-')}"
            for kind in get_args(TaskKind)
        ]
        self.tasks = CloudTasksServer(queues, self.auth.reused_oidc_token, chaos, concurrency)
        self.trigger = Trigger(self.firestore, WATCHED, self.urls["rescore"], chaos, self.token_for)
        self.couriers = [self.trigger.courier, *self.tasks.couriers.values()]
        self._running = ExitStack()

    def __enter__(self):
        for server in (self._inbox, self.auth, self.storage, self.firestore, self.tasks):
            self._running.enter_context(server)
        self._running.callback(self.trigger.courier.close)
        return self

    def __exit__(self, *_):
        self._running.close()

    def set_url(self, function, url):
        """For first_pass, verify_pass, upkeep, or rescore, which gets the events too."""
        assert function in self.urls and is_loopback(url)
        self.urls[function] = url
        self.trigger.target = self.urls["rescore"]

    @property
    def env(self):
        settings = {
            "BACKEND": "cloud",
            "PROJECT": PROJECT,
            "REGION": REGION,
            "BUCKET": BUCKET,
            "TASK_ACCOUNT": TASK_ACCOUNT,
            "FIRESTORE_HOST": self.firestore.host,
            "TASKS_HOST": self.tasks.host,
            "STORAGE_URL": self.storage.url,
            "AUTH_URL": self.auth.url,
            "FIREBASE_CERTIFICATES_URL": f"{self.auth.url}/certificates/firebase",
            "OIDC_CERTIFICATES_URL": f"{self.auth.url}/certificates/oidc",
        } | {f"{name.upper()}_URL": url for name, url in self.urls.items()}
        named = {f"CLAIMLINE_{name}": value for name, value in settings.items()}
        return named | {"NO_GCE_CHECK": "true"}

    def backends(self):
        with mock.patch.dict(os.environ, self.env):
            return Backends(General.load())

    def token_for(self, url):
        """The service's own identity, as the schedule or an event presents it."""
        return self.auth.oidc_token(TASK_ACCOUNT, url)

    def settle(self, timeout=60.0, horizon=float("inf")):
        """Wait until no task or event runs, or is due within `horizon` seconds."""

        def progress():
            return [(courier.delivered, len(courier.failures)) for courier in self.couriers]

        def idle():
            # A delivery that ends while we look may have queued more where we looked before.
            before = progress()
            return not any(c.busy(horizon) for c in self.couriers) and progress() == before

        wait_until(idle, timeout, "tasks and events to end")

    def _receive(self, request):
        if "ce-id" in request.headers:
            collection, id = changed_document(request.body, request.headers["Content-Type"])
            change = {"collection": collection, "id": id}
            task = Task(kind="rescore", name=request.headers["ce-id"], payload=change)
        else:
            task = Task.model_validate_json(request.body)
        self.received.append(task)
        if self.handle:
            self.handle(
                task
            )  # What it raises is printed and drops the connection, so it is retried.
        return Reply(status=204)

    @property
    def deliveries(self):
        """The HTTP requests behind `received`."""
        return self._inbox.requests
