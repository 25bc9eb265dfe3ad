"""Work for later. Tasks arrive at least once, in any order, and are retried until they succeed."""

from typing import Literal, Protocol

from claimline.method.model import Model

TaskKind = Literal["first_pass", "verify_pass", "rescore"]
"""Names the queue, and the function that serves it."""


class Task(Model):
    kind: TaskKind
    name: str
    """Any text. A second task of the same kind and name is dropped, even after the first ran."""
    payload: dict[str, str | int]
    """Ids only: never a key, a token or a user's text."""
    not_before: float | None = None
    """Seconds since the epoch."""


class Queue(Protocol):
    def add(self, task: Task) -> bool:
        """Queue a task, and return False if its name was taken. Raises `Unavailable`."""
