"""The public figures: appeals and reversals by quarter, and the spread of publishers cited."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from claimline.community.records import (
    CASES,
    CITATIONS,
    UPKEEP_RUNS,
    Citations,
    UpkeepRun,
    moment,
    quarter_of,
)
from claimline.hosted.storage.records import SUMMARIES, Now
from claimline.method.constants import HOUR
from claimline.method.model import Model
from claimline.method.scoring.score import round_half_up
from claimline.ports.storage import Filter, Store

_MARK = "citations"
_REPORTS_WORTH_KEEPING = 50
_KEPT_FOR = HOUR


class Quarter(Model):
    """The figures for the appeals that were sent in one quarter."""

    quarter: str
    appeals: int
    upheld: int
    rejected: int
    open: int
    lapsed: int
    """Their report was deleted before they were decided."""
    decided_late: int
    overturn_rate: int | None
    """Upheld, as a percentage of those decided."""


class Cited(Model):
    publisher: str
    citations: int
    share: float
    """Of all citations, from 0 to 1."""


class Transparency(Model):
    quarters: list[Quarter]
    """Newest first, back to the first appeal."""
    reports: int
    appeals_per_100_reports: int | None
    publishers: list[Cited]
    """Verified sources in the public reports, the most cited publisher first."""
    publishers_counted_at: datetime


@dataclass(frozen=True)
class PublicFigures:
    store: Store
    now: Now

    def transparency(self) -> Transparency:
        quarters = [self._quarter(name) for name in self._quarters()]
        reports = self.store.count(SUMMARIES.name)
        counted_at, cited = self._citations()
        total = sum(cited.values())
        return Transparency(
            quarters=quarters,
            reports=reports,
            appeals_per_100_reports=_percent(sum(each.appeals for each in quarters), reports),
            publishers=[
                Cited(publisher=name, citations=number, share=round(number / total, 4))
                for name, number in sorted(cited.items(), key=lambda pair: (-pair[1], pair[0]))
            ],
            publishers_counted_at=moment(counted_at),
        )

    def _quarters(self) -> list[str]:
        now = quarter_of(self.now())
        earliest = CASES.query(self.store, order_by="quarter", limit=1)
        first = min(earliest[0].quarter or now, now) if earliest else now
        years = range(int(now[:4]), int(first[:4]) - 1, -1)
        names = (f"{year}-Q{number}" for year in years for number in (4, 3, 2, 1))
        return [name for name in names if first <= name <= now]

    def _quarter(self, name: str) -> Quarter:
        def count(*where: Filter) -> int:
            return self.store.count(CASES.name, [("quarter", "==", name), *where])

        upheld, rejected = count(("outcome", "==", "upheld")), count(("outcome", "==", "rejected"))
        appeals, lapsed = count(), count(("outcome", "==", "lapsed"))
        return Quarter(
            quarter=name,
            appeals=appeals,
            upheld=upheld,
            rejected=rejected,
            open=appeals - upheld - rejected - lapsed,
            lapsed=lapsed,
            decided_late=count(("late", "==", True)),
            overturn_rate=_percent(upheld, upheld + rejected),
        )

    def keep_citations(self) -> None:
        """Store the count of citations by publisher, once there are so many reports that summing
        them on each request would be slow.
        """
        kept = UPKEEP_RUNS.get(self.store, _MARK)
        if kept and self.now() - kept.at < _KEPT_FOR:
            return
        if kept or self.store.count(CITATIONS.name) >= _REPORTS_WORTH_KEEPING:
            UPKEEP_RUNS.put(
                self.store,
                _MARK,
                UpkeepRun(at=self.now(), citations=Citations(publishers=self._sum())),
            )

    def _citations(self) -> tuple[float, dict[str, int]]:
        kept = UPKEEP_RUNS.get(self.store, _MARK)
        return (
            (kept.at, kept.citations.publishers)
            if kept and kept.citations
            else (self.now(), self._sum())
        )

    def _sum(self) -> Counter[str]:
        cited = Counter[str]()
        for _, each in CITATIONS.scan(self.store):
            cited.update(each.publishers)
        return cited


def _percent(part: int, whole: int) -> int | None:
    return round_half_up(Fraction(100 * part, whole)) if whole else None
