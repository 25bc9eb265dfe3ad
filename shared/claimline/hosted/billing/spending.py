"""The operator's money: what each day has cost, its cap, and the pause switch."""

import logging
import random
from dataclasses import dataclass
from datetime import UTC, date, datetime

from claimline.errors import ClaimlineError, RateLimited, Unavailable
from claimline.hosted.storage.records import SPEND, SWITCHES, Now, Spend, Switch
from claimline.hosted.storage.tables import transact
from claimline.method.constants import DAY, MINUTE
from claimline.method.model import Model
from claimline.method.report.report import Usage
from claimline.ports.budget import Meter
from claimline.ports.storage import Store, Transaction

log = logging.getLogger(__name__)

DAYS_KEPT = 90
_NEAR_THE_CAP = 0.8
_SHARDS = 8
_SWITCH = "analyses"


class DaySpend(Model):
    day: date
    spent_usd: float
    reserved_usd: float
    """The estimated cost of analyses that began on this day and still run."""


class Spending(Model):
    paused: bool
    daily_cap_usd: float
    days: list[DaySpend]


class OperatorMeter(Meter):
    """A meter that also counts the operator's share: a user's own key pays for the model, but not
    for search.
    """

    def __init__(self, cap_usd: float, used: Usage | None = None, *, own_key: bool) -> None:
        super().__init__(cap_usd, used)
        self._own_key = own_key
        self._costs: list[float] = []

    def add(self, usage: Usage) -> None:
        super().add(usage)
        by_the_model = bool(usage.model_calls or usage.tokens) and not usage.searches
        if not (self._own_key and by_the_model):
            self._costs.append(usage.cost_usd)

    @property
    def operator_usd(self) -> float:
        return sum(self._costs)


def book(transaction: Transaction, at: float, *, spent: float = 0, reserved: float = 0) -> None:
    """Add spent or reserved dollars to the operator's total for the day of `at`.

    The day's total is spread over shards, so none is hot.
    """
    if not spent and not reserved:
        return
    shard = f"{random.randrange(_SHARDS)}.{_day(at)}"
    old = SPEND.get(transaction, shard) or Spend(expires_at=at + DAYS_KEPT * DAY)
    new = old.but(spent_usd=old.spent_usd + spent, reserved_usd=old.reserved_usd + reserved)
    SPEND.put(transaction, shard, new)


@dataclass(frozen=True)
class DailySpending:
    store: Store
    now: Now
    cap_usd: float

    def spend_on(self, at: float) -> DaySpend:
        found = SPEND.get_many(self.store, [f"{shard}.{_day(at)}" for shard in range(_SHARDS)])
        shards = [shard for shard in found if shard]
        return DaySpend(
            day=_day(at),
            spent_usd=round(sum(shard.spent_usd for shard in shards), 6),
            reserved_usd=max(0.0, round(sum(shard.reserved_usd for shard in shards), 6)),
        )

    def add(self, usd: float) -> None:
        transact(self.store, lambda transaction: book(transaction, self.now(), spent=usd))

    def overview(self, days: int) -> Spending:
        recent = [self.spend_on(self.now() - ago * DAY) for ago in range(days)]
        return Spending(paused=self.is_paused(), daily_cap_usd=self.cap_usd, days=recent)

    def is_paused(self) -> bool:
        return (SWITCHES.get(self.store, _SWITCH) or Switch()).paused

    def pause(self, paused: bool) -> None:
        SWITCHES.put(self.store, _SWITCH, Switch(paused=paused))

    def refuse_if_paused(self) -> None:
        if self.is_paused():
            raise Unavailable(
                "New analyses are paused. Stored reports can still be read.",
                code="paused",
                retry_after=10 * MINUTE,
            )

    def refuse_past_the_cap(self, estimate_usd: float = 0.0) -> None:
        """Raise if the day's spending would pass its cap.

        Call it before anything that may cost the operator money.
        """
        now = self.now()
        today = self.spend_on(now)
        if today.spent_usd + today.reserved_usd + estimate_usd > self.cap_usd:
            raise RateLimited(
                "The service has reached its spending cap for today. Try again tomorrow (UTC).",
                code="daily_cap",
                retry_after=DAY - now % DAY,
            )

    def warn_if_near_the_cap(self) -> None:
        today = self.spend_on(self.now())
        usd = today.spent_usd + today.reserved_usd
        if usd > _NEAR_THE_CAP * self.cap_usd:
            facts = {"event": "spend_high", "cost_usd": usd}
            log.warning("Today's spending is near its cap.", extra=facts)


def _day(at: float) -> date:
    return datetime.fromtimestamp(at, UTC).date()


def alert_of_refusal(error: ClaimlineError) -> None:
    """Log that the engine refused the operator's key, since every analysis will fail until they
    act.
    """
    log.warning("The engine refused.", extra={"event": "engine_refused", "code": error.code})
