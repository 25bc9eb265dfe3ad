"""Logs as one JSON object a line, labelled with the analysis in hand and never with an account."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from claimline.errors import ClaimlineError
from claimline.hosted.errors import Busy
from claimline.ports.queue import Task

log = logging.getLogger(__name__)

_analysis_id: ContextVar[str | None] = ContextVar("analysis_id", default=None)
# Nothing else that a caller attaches to a record is written.
_FIELDS = ("analysis_id", "event", "code", "cost_usd", "counts")


@contextmanager
def about(analysis_id: str | None) -> Iterator[None]:
    token = _analysis_id.set(analysis_id)
    try:
        yield
    finally:
        _analysis_id.reset(token)


@contextmanager
def about_task(task: Task) -> Iterator[None]:
    with about(str(task.payload.get("analysis_id", "")) or None):
        try:
            yield
        except ClaimlineError as error:
            if not isinstance(error, Busy):
                facts = {"event": "task_failed", "code": error.code}
                log.warning("A %s task will be tried again.", task.kind, extra=facts)
            raise


class JsonLines(logging.Formatter):
    """Formats each log record as one JSON object, with the field names that Cloud Logging reads."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "severity": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            "analysis_id": _analysis_id.get(),
            "stack_trace": self.formatException(record.exc_info) if record.exc_info else None,
        } | {name: vars(record)[name] for name in _FIELDS if name in vars(record)}
        return json.dumps({name: value for name, value in line.items() if value is not None})


def log_as_json() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines())
    # Below WARNING, HTTP libraries log the address of every page and search.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("claimline").setLevel(logging.INFO)
