"""Cloud Tasks on loopback, for Google's real client. IAM is not modelled."""

import re
import threading

from google.cloud import tasks_v2
from grpc import StatusCode

from tests.support.delivery import Courier, is_loopback, post
from tests.support.grpc_server import GrpcServer, require

_ID = re.compile(r"[A-Za-z0-9_-]{1,500}")


class CloudTasksServer(GrpcServer):
    """`queues` are full names. `sign(email, audience)` mints a task's OIDC token.

    `couriers` has each queue's deliveries by its short name, and `created` every accepted task.
    """

    def __init__(self, queues, sign, chaos=None, concurrency=8):
        self.couriers = {_last(queue): Courier(chaos, concurrency) for queue in queues}
        self.created = {}
        self._queues = list(queues)
        self._sign = sign
        self._lock = threading.Lock()
        methods = {"CreateTask": (tasks_v2.CreateTaskRequest.pb(), self._create, False)}
        super().__init__("google.cloud.tasks.v2.CloudTasks", methods)

    def __exit__(self, *_):
        super().__exit__()
        for courier in self.couriers.values():
            courier.close()

    def _create(self, request):
        task = request.task
        queue, _, id = task.name.partition("/tasks/")
        require(request.parent in self._queues, "Queue does not exist.", StatusCode.NOT_FOUND)
        require(queue == request.parent and _ID.fullmatch(id), "Invalid task name.")
        require(task.ByteSize() <= 100_000, "Task size too large.")
        require(is_loopback(task.http_request.url), "This server delivers to loopback only.")
        require(task.http_request.http_method == tasks_v2.HttpMethod.POST, "Only POST is modelled.")
        require(15 <= _deadline(task) <= 1800, "The dispatch deadline must be 15 s to 30 min.")
        with self._lock:
            require(task.name not in self.created, "The name is taken.", StatusCode.ALREADY_EXISTS)
            self.created[task.name] = task
        due = task.schedule_time.ToMicroseconds() / 1e6
        self.couriers[_last(queue)].add(lambda retries: self._deliver(task, retries), due)
        return task

    def _deliver(self, task, retries):
        http = task.http_request
        headers = {"Content-Type": "application/octet-stream", **http.headers} | {
            "User-Agent": "Google-Cloud-Tasks",
            "X-CloudTasks-QueueName": task.name.split("/")[5],
            "X-CloudTasks-TaskName": _last(task.name),
            "X-CloudTasks-TaskRetryCount": str(retries),
        }
        if http.HasField("oidc_token"):
            audience = http.oidc_token.audience or http.url
            token = self._sign(http.oidc_token.service_account_email, audience)
            headers["Authorization"] = f"Bearer {token}"
        post(http.url, http.body, headers, timeout=_deadline(task))


def _deadline(task):
    return task.dispatch_deadline.seconds or 600


def _last(name):
    return name.rpartition("/")[2]
