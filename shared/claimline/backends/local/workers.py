"""Threads that run the local queue's tasks.

One dispatcher takes tasks, renews their leases and records how they ended. The other threads
only call the handler, so a lease cannot be renewed after its task was put back.
"""

import logging
import random
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Self, get_args

from claimline.backends.local.queue import LEASE_SECONDS, Lease, LocalQueue
from claimline.errors import ClaimlineError, Unavailable
from claimline.ports.queue import Task, TaskKind

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 12
_FIRST_BACK_OFF = 0.5
_LONGEST_BACK_OFF = 300.0
_POLL_SECONDS = 0.5  # For tasks that another process adds.
_HEARTBEAT_SECONDS = LEASE_SECONDS / 5


class Workers:
    """Runs up to `threads` tasks of each kind at once, so that no kind can starve another."""

    def __init__(self, queue: LocalQueue, handle: Callable[[Task], None], threads: int) -> None:
        self._queue = queue
        self._handle = handle
        self._threads = threads
        self._running: dict[tuple[str, str, int], Lease] = {}
        self._ended: deque[tuple[Lease, float | None]] = deque()
        self._renewed = 0.0
        self._stop_by: float | None = None
        self._dispatcher = threading.Thread(target=self._dispatch, name="dispatcher", daemon=True)

    def start(self) -> None:
        self._dispatcher.start()

    def stop(self, grace: float = 5.0) -> None:
        """Take no more tasks. Those still running after `grace` seconds are left to their lease."""
        self._stop_by = time.monotonic() + grace
        self._queue.changed.set()
        if self._dispatcher.is_alive():
            self._dispatcher.join()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _dispatch(self) -> None:
        while True:
            self._queue.changed.clear()
            pause = _POLL_SECONDS
            try:
                self._record_endings()
                self._renew_leases()
                if self._stop_by is None:
                    pause = min(self._fill(kind) for kind in get_args(TaskKind))
            except Exception as error:
                _log_failure("The queue", error)
            if self._stop_by is not None:
                left = self._stop_by - time.monotonic()
                if left <= 0 or not self._running:
                    return
                pause = min(pause, left)
            self._queue.changed.wait(pause)

    def _record_endings(self) -> None:
        while self._ended:
            lease, retry_in = self._ended[0]
            if retry_in is None:
                self._queue.finish(lease)
            else:
                self._queue.postpone([lease], retry_in)
            self._ended.popleft()
            del self._running[lease.key]

    def _renew_leases(self) -> None:
        # By the wall clock, as leases are: it runs on while a laptop sleeps.
        if self._running and abs(time.time() - self._renewed) >= _HEARTBEAT_SECONDS:
            self._queue.postpone(self._running.values(), LEASE_SECONDS)
            self._renewed = time.time()

    def _fill(self, kind: TaskKind) -> float:
        """Start the due tasks of one kind while threads are free, and return how long the
        dispatcher may sleep.
        """
        while sum(lease.task.kind == kind for lease in self._running.values()) < self._threads:
            wait = self._queue.seconds_until_due(kind)
            if wait != 0:
                return min(wait or _POLL_SECONDS, _POLL_SECONDS)
            if lease := self._queue.take(kind):
                threading.Thread(target=self._run, args=(lease,), name=kind, daemon=True).start()
                self._running[lease.key] = lease
        return _POLL_SECONDS

    def _run(self, lease: Lease) -> None:
        retry_in: float | None = _back_off(lease.attempt)
        try:
            # Counted when taken, so a task that kills its process is given up too.
            if lease.attempt > MAX_ATTEMPTS:
                log.error("A %s task was dropped after %d attempts.", lease.task.kind, MAX_ATTEMPTS)
            else:
                self._handle(lease.task)
            retry_in = None
        except Exception as error:
            _log_failure(f"Attempt {lease.attempt} at a {lease.task.kind} task", error)
            if isinstance(error, Unavailable) and error.retry_after:
                retry_in = max(error.retry_after, _back_off(lease.attempt))
        finally:
            self._ended.append((lease, retry_in))
            self._queue.changed.set()


def _back_off(attempt: int) -> float:
    return min(_LONGEST_BACK_OFF, _FIRST_BACK_OFF * 2.0 ** (attempt - 1)) * random.uniform(0.5, 1)


def _log_failure(what: str, error: Exception) -> None:
    if isinstance(error, ClaimlineError):
        log.warning("%s failed: %s", what, error)
    else:
        log.error("%s failed.", what, exc_info=error)
