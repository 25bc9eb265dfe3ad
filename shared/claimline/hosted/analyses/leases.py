"""One worker at a time, and a fence against the one that was thought dead and is not."""

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from claimline.errors import Unavailable
from claimline.hosted.errors import Busy
from claimline.hosted.storage.records import LEASES, LeaseRecord, Now
from claimline.hosted.storage.tables import transact
from claimline.method.constants import DAY
from claimline.ports.storage import Name, Store, T, Transaction

_RENEWALS_PER_LEASE = 3


class Lease:
    """One worker's exclusive hold on a piece of work.

    Entering raises `Busy` while another holds it. It is short, and renewed while held.
    """

    def __init__(self, store: Store, now: Now, seconds: float, name: str) -> None:
        self._store, self._now, self._seconds, self._name = store, now, seconds, name
        self._over = threading.Event()
        self.holder = secrets.token_hex(8)
        self.had_lapsed = False
        """Whether an earlier holder let it run out, and did not give it up."""

    def __enter__(self) -> Self:
        if not LEASES.put_if_new(self._store, self._name, self._record()):
            transact(self._store, self._take)
        threading.Thread(target=self._keep, name="lease", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._over.is_set():
            self._over.set()
            with suppress(Unavailable):  # Then it runs out by itself.
                self.commit(lambda _: None, last=True)

    def let_lapse(self) -> None:
        """Stop renewing the lease, and let it expire instead of releasing it."""
        self._over.set()

    def is_taken(self) -> bool:
        return self._left(LEASES.get(self._store, self._name)) > 0

    def commit(
        self, work: Callable[[Transaction], T], *, last: bool = False, ahead: Sequence[Name] = ()
    ) -> T:
        """Run `work` only if the lease is still ours. `last` gives it up in the same step."""

        def fenced(transaction: Transaction) -> T:
            held = LEASES.get(transaction, self._name)
            if held is None or held.holder != self.holder:
                raise Busy("Another worker has taken this work over.")
            if last:
                LEASES.delete(transaction, self._name)
            return work(transaction)

        result = transact(self._store, fenced, [(LEASES.name, self._name), *ahead])
        if last:
            self._over.set()
        return result

    def _left(self, held: LeaseRecord | None) -> float:
        return 0.0 if held is None else held.until - self._now()

    def _take(self, transaction: Transaction) -> None:
        held = LEASES.get(transaction, self._name)
        if held and held.holder == self.holder:
            return  # We took it, and the answer was lost.
        self.had_lapsed = held is not None
        if (left := self._left(held)) > 0:
            raise Busy("Another worker has this work.", retry_after=left)
        self._extend(transaction)

    def _extend(self, transaction: Transaction) -> None:
        LEASES.put(transaction, self._name, self._record())

    def _record(self) -> LeaseRecord:
        until = self._now() + self._seconds
        return LeaseRecord(holder=self.holder, until=until, expires_at=until + DAY)

    def _keep(self) -> None:
        while not self._over.wait(self._seconds / _RENEWALS_PER_LEASE):
            with suppress(Unavailable):
                self.commit(self._extend)


@dataclass(frozen=True)
class Leases:
    store: Store
    now: Now
    seconds: float

    def named(self, name: str) -> Lease:
        return Lease(self.store, self.now, self.seconds, name)

    def release_all(self) -> None:
        """Delete every lease, when a server starts where one was killed.

        A holder that still lives can no longer commit.
        """
        for name, _ in LEASES.scan(self.store):
            LEASES.delete(self.store, name)
