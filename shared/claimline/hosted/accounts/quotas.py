"""So many uses in any 24 hours. A quota keeps times alone, under a hashed name."""

from dataclasses import dataclass

from claimline.errors import RateLimited
from claimline.hosted.storage.records import QUOTAS, QuotaUses
from claimline.hosted.storage.tables import transact
from claimline.method.constants import DAY
from claimline.method.ids import digest
from claimline.ports.storage import Store, Transaction


@dataclass(frozen=True)
class Quota:
    """A limit on how often one account may do something in any 24 hours.

    It is exact under simultaneous requests. When the store is down it raises, and so refuses.
    """

    what: str
    """Names the quota, in the plural, as its refusal will: "moment checks"."""
    limit: int

    def take(self, store: Store, who: str, now: float) -> float:
        """Use one of the account's slots, and return its time for `give_back`.

        Raises `RateLimited`, with the wait, when none is left.
        """
        transact(store, lambda transaction: self.take_in(transaction, who, now))
        return now

    def give_back(self, store: Store, who: str, slot: float) -> None:
        transact(store, lambda transaction: self.give_back_in(transaction, who, slot))

    def left(self, store: Store, who: str, now: float) -> int:
        return max(0, self.limit - len(self._times(store, who, now)))

    def take_in(self, transaction: Transaction, who: str, now: float) -> None:
        self.refuse_if_spent(transaction, who, now)
        self._save(transaction, who, sorted([*self._times(transaction, who, now), now]))

    def refuse_if_spent(self, source: Transaction, who: str, now: float) -> None:
        times = self._times(source, who, now)
        if len(times) >= self.limit:
            raise RateLimited(
                f"The limit of {self.limit} {self.what} in 24 hours is reached.",
                code="quota_spent",
                retry_after=times[-self.limit] + DAY - now if self.limit else DAY,
            )

    def give_back_in(self, transaction: Transaction, who: str, slot: float) -> None:
        times = self._times(transaction, who, slot)
        if slot in times:
            times.remove(slot)
            self._save(transaction, who, times)

    def _times(self, source: Transaction, who: str, now: float) -> list[float]:
        uses = QUOTAS.get(source, digest(self.what, who))
        return [time for time in (uses.times if uses else ()) if time > now - DAY]

    def _save(self, transaction: Transaction, who: str, times: list[float]) -> None:
        uses = QuotaUses(times=tuple(times), expires_at=max(times, default=0.0) + DAY)
        QUOTAS.put(transaction, digest(self.what, who), uses)
