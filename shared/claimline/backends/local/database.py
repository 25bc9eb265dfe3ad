"""The one SQLite file that the store and the queue share, between threads and processes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from claimline.backends.rules import FORMAT, check_format
from claimline.errors import ClaimlineError, NotConfigured, Unavailable
from claimline.system.files import PRIVATE_FILE, make_private_folder

_BUSY_SECONDS = 30
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE documents (
    collection TEXT NOT NULL,
    id TEXT NOT NULL,
    sort_keys TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (collection, id)
);
CREATE TABLE tasks (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    due REAL,               -- While it runs, the end of its lease. NULL once it has finished.
    attempts INTEGER NOT NULL DEFAULT 0,
    finished REAL,
    PRIMARY KEY (kind, name)
);
CREATE INDEX tasks_due ON tasks (kind, due) WHERE due IS NOT NULL;
CREATE INDEX tasks_finished ON tasks (finished) WHERE finished IS NOT NULL;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: list[sqlite3.Connection] = []
        # SQLite makes rival writers poll; within a process a lock hands over at once.
        self._write_lock = threading.RLock()
        self._writing = False
        self.tasks_changed = threading.Event()
        """Wakes this process's workers. Those of other processes poll."""
        try:
            make_private_folder(path.parent)
            # The switch to WAL fails at once, without waiting, if another process is making it.
            with FileLock(path.with_suffix(".lock"), _BUSY_SECONDS, PRIVATE_FILE):
                path.touch(PRIVATE_FILE)
                self._prepare()
        except OSError as error:
            reason = error.strerror or "it is in use"
            raise NotConfigured(
                f"The data folder {path.parent} cannot be used: {reason}."
            ) from None

    def _prepare(self) -> None:
        with self.connection() as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            check_format(version, str(self._path))
            connection.execute("PRAGMA journal_mode = WAL")
            if version == 0:
                connection.executescript(_SCHEMA)

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._borrow()
            try:
                yield connection
            finally:
                connection.rollback()
                self._idle.append(connection)
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._write_lock, self.connection() as connection:
            if self._writing:
                raise ValueError("inside a transaction, write only through that transaction")
            self._writing = True
            try:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
                connection.commit()
            finally:
                self._writing = False

    def add_index(self, statement: str) -> bool:
        """Create an index.

        Returns False inside this thread's own transaction, for which it would wait in vain.
        """
        with self._write_lock:
            if self._writing:
                return False
            with self.transaction() as connection:
                connection.execute(statement)
        return True

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _borrow(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            connection = sqlite3.connect(
                self._path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        # With WAL, a power cut may lose the last commits but cannot damage the file.
        connection.execute("PRAGMA synchronous = NORMAL")
        # A deleted account or key must not linger in free pages.
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    def _explained(self, error: sqlite3.DatabaseError) -> ClaimlineError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return Unavailable(
                f"{self._path} is damaged ({error}). Move it aside and restore a backup.",
                code="damaged_database",
            )
        return Unavailable(f"The database {self._path} cannot be used: {error}.")
