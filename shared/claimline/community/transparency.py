"""The public figures: appeals and reversals by quarter, and the spread of publishers cited."""

from collections import Counter
from datetime import datetime
from fractions import Fraction

from claimline.community.records import (
    CASES,
    CITATIONS,
    MARKS,
    Citations,
    Mark,
    moment,
    quarter_of,
)
from claimline.hosted.hub import Hub
from claimline.hosted.records import SUMMARIES
from claimline.method.constants import HOUR
from claimline.method.model import Model
from claimline.method.score import round_half_up
from claimline.ports.storage import Filter

_MARK = "citations"
_REPORTS_WORTH_KEEPING = 50
_KEPT_FOR = HOUR


class Quarter(Model):
    """Appeals count in the quarter in which they were sent."""

    quarter: str
    appeals: int
    upheld: int
    rejected: int
    open: int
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


def transparency(hub: Hub) -> Transparency:
    quarters = [_quarter(hub, name) for name in _quarters(hub)]
    reports = hub.store.count(SUMMARIES.name)
    counted_at, cited = _citations(hub)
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


def _quarters(hub: Hub) -> list[str]:
    now = quarter_of(hub.now())
    earliest = CASES.query(hub.store, order_by="quarter", limit=1)
    first = min(earliest[0].quarter or now, now) if earliest else now
    years = range(int(now[:4]), int(first[:4]) - 1, -1)
    names = (f"{year}-Q{number}" for year in years for number in (4, 3, 2, 1))
    return [name for name in names if first <= name <= now]


def _quarter(hub: Hub, name: str) -> Quarter:
    def count(*where: Filter) -> int:
        return hub.store.count(CASES.name, [("quarter", "==", name), *where])

    upheld, rejected = count(("outcome", "==", "upheld")), count(("outcome", "==", "rejected"))
    appeals = count()
    return Quarter(
        quarter=name,
        appeals=appeals,
        upheld=upheld,
        rejected=rejected,
        open=appeals - upheld - rejected,
        decided_late=count(("late", "==", True)),
        overturn_rate=_percent(upheld, upheld + rejected),
    )


def keep_citations(hub: Hub) -> None:
    """Anyone may ask for the figures, so upkeep keeps the sum once it is over many reports."""
    kept = MARKS.get(hub.store, _MARK)
    if kept and hub.now() - kept.at < _KEPT_FOR:
        return
    if kept or hub.store.count(CITATIONS.name) >= _REPORTS_WORTH_KEEPING:
        MARKS.put(hub.store, _MARK, Mark(at=hub.now(), citations=Citations(publishers=_sum(hub))))


def _citations(hub: Hub) -> tuple[float, dict[str, int]]:
    kept = MARKS.get(hub.store, _MARK)
    return (
        (kept.at, kept.citations.publishers) if kept and kept.citations else (hub.now(), _sum(hub))
    )


def _sum(hub: Hub) -> Counter[str]:
    cited = Counter[str]()
    for _, each in CITATIONS.scan(hub.store):
        cited.update(each.publishers)
    return cited


def _percent(part: int, whole: int) -> int | None:
    return round_half_up(Fraction(100 * part, whole)) if whole else None
