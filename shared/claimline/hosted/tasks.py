"""Which use case runs each kind of task. A function imports only the one that it serves."""

import logging
from importlib import import_module

from claimline.errors import ClaimlineError
from claimline.hosted.errors import Busy
from claimline.hosted.hub import Hub
from claimline.hosted.logs import about
from claimline.ports.queue import Task, TaskKind

log = logging.getLogger(__name__)

# Each module has a function that is named after the kind.
_MODULES: dict[TaskKind, str] = {
    "first_pass": "cutting",
    "verify_pass": "verifying",
    "rescore": "publishing",
}


def run_task(hub: Hub, task: Task) -> None:
    """Raises when the task should be delivered again."""
    handle = getattr(import_module(f"claimline.hosted.{_MODULES[task.kind]}"), task.kind)
    with about(str(task.payload.get("analysis_id", "")) or None):
        try:
            handle(hub, task)
        except ClaimlineError as error:
            if not isinstance(error, Busy):
                facts = {"event": "task_failed", "code": error.code}
                log.warning("A %s task will be tried again.", task.kind, extra=facts)
            raise
