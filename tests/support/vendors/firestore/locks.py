"""Pessimistic transactions. A read takes a shared lock. A commit waits for older transactions
that read what it writes, and aborts younger ones, so nothing deadlocks."""

import itertools
import time
from dataclasses import dataclass, field

from grpc import StatusCode

from tests.support.grpc_server import require


@dataclass(eq=False)
class _Transaction:
    age: int
    read: set[str] = field(default_factory=set)
    used: float = field(default_factory=time.monotonic)


class Locks:
    """Every method is called with `condition` held."""

    def __init__(self, condition, idle_seconds):
        self._condition = condition
        self._idle_seconds = idle_seconds
        self._serial = itertools.count(1)
        self._open = {}

    def begin(self, retry_of=b""):
        serial = next(self._serial)
        age = int(retry_of.split(b"/")[0]) if retry_of else serial
        id = b"%d/%d" % (age, serial)
        self._open[id] = _Transaction(age)
        return id

    def read(self, id, names):
        self._alive(id).read.update(names)

    def make_way(self, id, names):
        """Returns once `id` may write; it must do so without letting go of the condition."""
        while True:
            writer = self._alive(id)
            rivals = {
                other: reader
                for other, reader in self._open.items()
                if other != id and not reader.read.isdisjoint(names)
            }
            # One that has gone quiet belongs to a killed process.
            active_since = time.monotonic() - self._idle_seconds
            if not any(r.age < writer.age and r.used > active_since for r in rivals.values()):
                break
            self._condition.wait(self._idle_seconds / 10)
        for other in rivals:
            self.end(other)

    def end(self, id):
        if self._open.pop(id, None):
            self._condition.notify_all()

    def _alive(self, id):
        require(id in self._open, "Too much contention on these documents.", StatusCode.ABORTED)
        self._open[id].used = time.monotonic()
        return self._open[id]
