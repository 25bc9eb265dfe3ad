"""A rate limit that all workers share through the store.

Time is cut into slots of one request each, and a booking writes only its own slot's document,
so no document is hot. Slots are reused in a ring, so their number is bounded. Where the limit is
faster than the store can book, a slot holds several requests, all for the process that booked it.
"""

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

from claimline.errors import Unavailable
from claimline.method.constants import HOUR, MINUTE
from claimline.ports.storage import Doc, Store, Transaction

log = logging.getLogger(__name__)

_SLOTS = "rate_slots"
_RING = 4096
_LOOK_AHEAD = 8
_WIDEST_SPREAD = 64
_SHORTEST_SLOT = 0.1
_BOOKING_SECONDS = 1.0  # How long the store may take over a booking.
_RIVALS_REMEMBERED = 10.0
_ROUNDING = 1e-4


@dataclass(frozen=True)
class _Limit:
    name: str
    per_second: float

    @property
    def interval(self) -> float:
        """Return the length of a slot, in seconds."""
        return max(1, math.floor(self.per_second * _SHORTEST_SLOT)) / self.per_second

    def id(self, slot: int) -> str:
        # Firestore slows down on ids that count upwards, so the digits are reversed.
        return f"{str(slot % _RING)[::-1]}:{self.interval:g}:{self.name}"

    def slots(self, start: float, end: float) -> range:
        first, last = math.floor(start / self.interval), math.floor(end / self.interval)
        return range(first, last + 1)[: _RING // 2]

    def room(self, slot: int, booked: Mapping[int, float], now: float) -> float | None:
        """Return the earliest time in a slot at which a call keeps its distance from those booked
        either side, or None.
        """
        at = max(now, slot * self.interval, booked.get(slot - 1, -math.inf) + self.interval)
        latest = min((slot + 1) * self.interval, booked.get(slot + 1, math.inf) - self.interval)
        return at if slot not in booked and at <= latest + _ROUNDING else None


class StoreRateLimiter:
    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self._store = store
        self._clock = clock
        self._booking_took = 0.0
        self._turns: dict[str, threading.Lock] = {}
        self._unused: dict[_Limit, tuple[float, float]] = {}
        """The first and last moment at which a request may still go in our latest slot."""
        self._crowded_until: dict[_Limit, float] = {}

    def reserve(self, name: str, per_second: float, max_wait: float) -> float | None:
        longest_wait = min(max(max_wait, 0), HOUR) + _BOOKING_SECONDS
        give_up = self._clock() + longest_wait
        # Waiting here is far cheaper than this process's threads competing in the store.
        turn = self._turns.setdefault(name, threading.Lock())
        if not turn.acquire(timeout=longest_wait):
            return None
        try:
            at = self._next_moment(_Limit(name, per_second), max_wait, give_up)
        except Unavailable as error:
            log.warning("No request to %s was booked: %s", name, error)
            return None
        finally:
            turn.release()
        return None if at is None else max(0.0, at - self._clock())

    def _next_moment(self, limit: _Limit, max_wait: float, give_up: float) -> float | None:
        gap, now = 1 / limit.per_second, self._clock()
        first, last = self._unused.get(limit, (math.inf, 0))
        at = max(first, now)
        if at > min(last, now + max_wait) + _ROUNDING:
            booked = self._book_without_looking(limit, max_wait)
            if booked is None:
                booked = self._book_a_free_slot(limit, max_wait, give_up)
            if booked is None:
                return None
            at, last = booked, booked + limit.interval - gap
        self._unused[limit] = at + gap, last
        return at

    def _book_without_looking(self, limit: _Limit, max_wait: float) -> float | None:
        """Try to book one of the next two slots without reading ahead, which halves the store
        calls.

        It is not tried for a while after a rival has been met.
        """
        now = self._clock()
        if now < self._crowded_until.get(limit, 0):
            return None
        ours_until, _ = self._unused.get(limit, (now, 0))
        slots = limit.slots(max(now, ours_until), now + max_wait)[:2]
        if not slots:
            return None
        at = self._store.transact(partial(self._book_the_first, limit, slots, max_wait))
        if at is None:
            self._crowded_until[limit] = now + _RIVALS_REMEMBERED
        return at

    def _book_a_free_slot(self, limit: _Limit, max_wait: float, give_up: float) -> float | None:
        """Book the first free slot, or after losing one, any of the next few.

        Returns None on giving up.

        Rivals that all chased the first would hold each other up until it had passed, and then do
        the same with the next.
        """
        taken: set[int] = set()
        booked: dict[int, float] = {}
        spread, lead, first_try = 1, 0.0, True
        while (now := self._clock()) < give_up:
            end = min(now + max_wait, give_up)
            untried = (s for s in limit.slots(min(now + lead, end), end) if s not in taken)
            slots = list(islice(untried, max(spread, _LOOK_AHEAD)))
            if not slots:
                break
            booked |= _bookings(slots, self._store.get_many(_SLOTS, list(map(limit.id, slots))))
            # At a high rate, the nearest slots pass before the store can book one.
            looked = self._clock()
            lead, soon = looked - now, min(looked + self._booking_took, end)
            taken.update(slot for slot in slots if limit.room(slot, booked, soon) is None)
            if free := [slot for slot in slots if slot not in taken]:
                slot = random.choice(free[:spread])
                at = self._store.transact(partial(self._book, limit, slot, max_wait))
                lead = self._clock() - now
                self._booking_took = min(self._clock() - looked, _SHORTEST_SLOT)
                if at is not None:
                    return at
                taken.add(slot)
                # A first slot that was nearly over when it was chosen is no sign of rivals.
                if not first_try or self._clock() < (slot + 1) * limit.interval:
                    spread = min(spread * _LOOK_AHEAD, _WIDEST_SPREAD)
                first_try = False
        return None

    def _book(
        self, limit: _Limit, slot: int, max_wait: float, transaction: Transaction
    ) -> float | None:
        """Book one slot and return its moment, or None if it is taken.

        A worker that has lost the slot leaves before it locks the neighbours.
        """
        if _bookings([slot], [transaction.get(_SLOTS, limit.id(slot))]):
            return None
        return self._book_the_first(limit, range(slot, slot + 1), max_wait, transaction)

    def _book_the_first(
        self, limit: _Limit, slots: range, max_wait: float, transaction: Transaction
    ) -> float | None:
        """Book the first of the slots that has room and return its moment, or None."""
        around = range(slots.start - 1, slots.stop + 1)
        names = [(_SLOTS, limit.id(slot)) for slot in around]
        booked = _bookings(around, transaction.get_together(names))
        # Read last: workers that a slow store held up would otherwise book the past, and all go.
        now = self._clock()
        for slot in slots:
            at = limit.room(slot, booked, now)
            if at is not None and at <= now + max_wait + _ROUNDING:
                doc = {"slot": slot, "at": at, "expires_at": at + limit.interval + MINUTE}
                transaction.put(_SLOTS, limit.id(slot), doc)
                return at
        return None


def _bookings(slots: Iterable[int], docs: Iterable[Doc | None]) -> dict[int, float]:
    """Return the moment that is booked in each slot.

    A document left from an earlier lap of the ring books nothing.
    """
    pairs = zip(slots, docs, strict=True)
    return {slot: doc["at"] for slot, doc in pairs if doc is not None and doc["slot"] == slot}
