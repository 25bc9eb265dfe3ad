"""Having the judge read one address for one passage, at the operator's cost."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from claimline.errors import Unavailable
from claimline.hosted.billing.spending import DailySpending
from claimline.method.constants import MINUTE
from claimline.method.report.passage import Passage
from claimline.method.report.report import Video
from claimline.method.report.source import Source
from claimline.ports.budget import Budget, Meter

if TYPE_CHECKING:
    from claimline.pipeline.second_pass.verifying import Verifier

_SECONDS = 45


@dataclass(frozen=True)
class SourceChecker:
    verifier: Callable[[], "Verifier"]
    spending: DailySpending
    cost_cap_usd: float

    def refuse_unless_open(self) -> None:
        if self.spending.is_paused():
            message = "The checking of sources is paused. Try again later."
            raise Unavailable(message, code="paused", retry_after=10 * MINUTE)
        self.spending.refuse_past_the_cap()

    def examine(self, url: str, passage: Passage, video: Video) -> Source:
        """Read an address and judge it against a passage, booking the cost to the operator."""
        verifier = self.verifier()
        with self.booked() as budget:
            return verifier.examine(url, passage, video, budget)

    @contextmanager
    def booked(self) -> Iterator[Budget]:
        """Yield a budget, and add what is spent of it to the day's spending, even if the work
        fails.
        """
        meter = Meter(self.cost_cap_usd)
        try:
            yield Budget(_SECONDS, meter)
        finally:
            if cost := meter.used.cost_usd:
                self.spending.add(cost)
