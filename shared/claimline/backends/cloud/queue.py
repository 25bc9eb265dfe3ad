"""Tasks in Cloud Tasks: one queue and one function for each kind."""

import hashlib
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from google.api_core.exceptions import AlreadyExists
from google.cloud.tasks_v2 import CloudTasksClient, HttpMethod
from google.cloud.tasks_v2.services.cloud_tasks.transports import CloudTasksGrpcTransport

from claimline.backends.cloud.calls import CALL, emulator_channel, reaching, repeated
from claimline.method.constants import FIRST_PASS_SECONDS, MINUTE, VERIFY_PASS_SECONDS
from claimline.ports.queue import Task, TaskKind

_WORK_SECONDS: dict[TaskKind, int] = {
    "first_pass": FIRST_PASS_SECONDS,
    "verify_pass": VERIFY_PASS_SECONDS,
    "rescore": MINUTE,
}
# The queue's clock includes a cold start; without this it would resend work that still runs.
_START_SECONDS = 30
_NAMES_REMEMBERED = 256


@dataclass(frozen=True)
class Route:
    queue: str
    """`projects/…/locations/…/queues/…`"""
    url: str


class CloudTasksQueue:
    def __init__(
        self, route: Callable[[TaskKind], Route], account: str, emulator: str | None = None
    ) -> None:
        """Connect to Cloud Tasks.

        `route` is asked only about the kinds that are added, as a function sends only some.
        """
        self._route = route
        self._account = account
        # A burst of changes asks for one task many times, and each refusal is a billed call.
        self._taken: deque[str] = deque(maxlen=_NAMES_REMEMBERED)
        transport = (
            CloudTasksGrpcTransport(channel=emulator_channel(emulator)) if emulator else None
        )
        with reaching("Cloud Tasks"):
            self._client = CloudTasksClient(transport=transport)

    def add(self, task: Task) -> bool:
        route = self._route(task.kind)
        # Names allow few characters, and ones that share a prefix slow the queue down.
        name = hashlib.sha256(f"{task.kind}:{task.name}".encode()).hexdigest()
        if name in self._taken.copy():
            return False
        message = {
            "name": f"{route.queue}/tasks/{name}",
            "dispatch_deadline": {"seconds": _WORK_SECONDS[task.kind] + _START_SECONDS},
            "http_request": {
                "http_method": HttpMethod.POST,
                "url": route.url,
                "headers": {"Content-Type": "application/json"},
                "body": task.model_dump_json().encode(),
                "oidc_token": {"service_account_email": self._account, "audience": route.url},
            },
        }
        if task.not_before is not None:
            seconds, micros = divmod(math.ceil(task.not_before * 1e6), 10**6)
            message["schedule_time"] = {"seconds": seconds, "nanos": micros * 1000}
        request = {"parent": route.queue, "task": message}
        added = self._create(request)
        self._taken.append(name)
        return added

    def _create(self, request: dict[str, Any]) -> bool:
        with reaching("Cloud Tasks"):
            try:
                repeated(lambda: self._client.create_task(request, **CALL))
            except AlreadyExists:
                return False
        return True
