"""Ports that build their real adapter at the first call.

Most use cases are handed these three and seldom call them, and importing a Google client library
is much of a function's cold start.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from claimline.ports.identity import Caller, Identity
from claimline.ports.queue import Queue, Task
from claimline.ports.storage import Blobs


@dataclass
class LazyBlobs:
    real: Callable[[], Blobs]

    def write(self, key: str, chunks: Iterable[bytes]) -> None:
        self.real().write(key, chunks)

    def read(self, key: str) -> Iterator[bytes] | None:
        return self.real().read(key)

    def exists(self, key: str) -> bool:
        return self.real().exists(key)

    def delete(self, key: str) -> None:
        self.real().delete(key)

    def keys(self, prefix: str = "") -> Iterator[str]:
        return self.real().keys(prefix)


@dataclass
class LazyQueue:
    real: Callable[[], Queue]

    def add(self, task: Task) -> bool:
        return self.real().add(task)


@dataclass
class LazyIdentity:
    real: Callable[[], Identity]

    def verify(self, token: str) -> Caller:
        return self.real().verify(token)

    def forget(self, account_id: str) -> None:
        self.real().forget(account_id)
