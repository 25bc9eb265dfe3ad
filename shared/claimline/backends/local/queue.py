"""Tasks in a table of the database. A task that runs holds a short lease, which its worker
renews; when a process dies, its leases run out and its tasks are due again."""

import sqlite3
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from claimline.backends.local.database import Database
from claimline.method.constants import DAY
from claimline.ports.queue import Task, TaskKind

LEASE_SECONDS = 5.0
_NAME_KEPT_SECONDS = DAY
# A later attempt fences out an earlier one that comes back after losing its lease.
_HELD = "kind = ? AND name = ? AND attempts = ? AND due IS NOT NULL"


@dataclass(frozen=True)
class Lease:
    task: Task
    attempt: int

    @property
    def key(self) -> tuple[str, str, int]:
        return self.task.kind, self.task.name, self.attempt


def insert_task(connection: sqlite3.Connection, task: Task, now: float | None = None) -> bool:
    due = max(task.not_before or 0, time.time() if now is None else now)
    inserted = connection.execute(
        "INSERT OR IGNORE INTO tasks (kind, name, body, due) VALUES (?, ?, ?, ?)",
        (task.kind, task.name, task.model_dump_json(), due),
    )
    return inserted.rowcount == 1


class LocalQueue:
    """A task queue in a SQLite table. `add` is the port; the rest is for `Workers`."""

    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._clock = clock
        self.changed = database.tasks_changed

    def add(self, task: Task) -> bool:
        now = self._clock()
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM tasks WHERE finished < ?", (now - _NAME_KEPT_SECONDS,))
            added = insert_task(connection, task, now)
        self.changed.set()
        return added

    def seconds_until_due(self, kind: TaskKind) -> float | None:
        """Return the seconds until the next task of this kind is due, or None if none waits or
        runs.
        """
        with self._database.connection() as connection:
            (due,) = connection.execute(
                "SELECT min(due) FROM tasks WHERE kind = ? AND due IS NOT NULL", (kind,)
            ).fetchone()
        return None if due is None else max(0.0, due - self._clock())

    def take(self, kind: TaskKind) -> Lease | None:
        with self._database.transaction() as connection:
            now = self._clock()
            row = connection.execute(
                "SELECT rowid, body, attempts + 1 FROM tasks WHERE kind = ? AND due <= ? "
                "ORDER BY due LIMIT 1",
                (kind, now),
            ).fetchone()
            if row is None:
                return None
            rowid, body, attempt = row
            connection.execute(
                "UPDATE tasks SET due = ?, attempts = ? WHERE rowid = ?",
                (now + LEASE_SECONDS, attempt, rowid),
            )
        return Lease(Task.model_validate_json(body), attempt)

    def postpone(self, leases: Iterable[Lease], seconds: float) -> None:
        with self._database.transaction() as connection:
            due = self._clock() + seconds
            connection.executemany(
                f"UPDATE tasks SET due = ? WHERE {_HELD}", [(due, *lease.key) for lease in leases]
            )

    def finish(self, lease: Lease) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                f"UPDATE tasks SET due = NULL, body = '', finished = ? WHERE {_HELD}",
                (self._clock(), *lease.key),
            )
