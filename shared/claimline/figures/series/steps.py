"""One sum on some cells, weighed against what was claimed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from claimline.figures.series.bands import Band
from claimline.figures.series.operations import Operation, result_of
from claimline.figures.series.periods import TIMELESS, YEAR, Period, month_of
from claimline.figures.series.question import Question, Time
from claimline.figures.series.series import Cell, Series

Outcome = Literal["supports", "contradicts", "close"]

# How old the latest period may be, and still stand for the present.
_STALE_PERIODS, _STALE_MONTHS = 3, 12


class Undecided(Exception):
    """The series cannot answer this: it lacks a cell, or is in another unit."""


@dataclass(frozen=True)
class Step:
    operation: Operation
    cells: tuple[Cell, ...]
    band: Band
    outcome: Outcome = "close"

    @property
    def result(self) -> float:
        return result_of(self.operation, [cell.value for cell in self.cells])

    def weighed(self, neighbours: Iterable[float] = (), *, between: bool = False) -> "Step":
        """Return it with its outcome. A neighbour that agrees turns a miss into a close call.

        With `between`, so does any value that lies between the neighbours.
        """
        band, results = self.band, [self.result, *neighbours]
        if band.agrees(self.result):
            return replace(self, outcome="supports")
        explained = any(map(band.agrees, results)) or not band.is_far_from(self.result)
        spanned = between and min(results) <= band.high and band.low <= max(results)
        return replace(self, outcome="close" if explained or spanned else "contradicts")

    def at_best(self, *outcomes: Outcome) -> "Step":
        """Return it, unless its outcome is one that the claim's wording leaves in doubt."""
        if self.outcome not in outcomes:
            raise Undecided
        return self


def kindest(steps: Sequence[Step]) -> Step:
    """Return the best for the speaker, of the readings that their words allow."""
    if not steps:
        raise Undecided
    return min(steps, key=lambda step: ("supports", "close", "contradicts").index(step.outcome))


class History:
    """One place's cells, as they stood on the day of the claim."""

    def __init__(self, series: Series, place: str, question: Question) -> None:
        self.as_of = as_of = question.as_of
        self._recounts = question.recounts and not question.times
        now = month_of(as_of)
        # A period that had begun decides nothing, but may explain a miss.
        self.begun = {p: cell for p, cell in series.facts(place).items() if p.first <= now}
        self.cells = {p: cell for p, cell in self.begun.items() if p.has_ended(as_of)}
        if not self.cells:
            raise Undecided

    @property
    def latest(self) -> Cell:
        cell = self.cells[max(self.cells, key=lambda period: (period.end, period.months))]
        oldest = max(_STALE_PERIODS * cell.period.months, _STALE_MONTHS)
        is_an_event = cell.period == TIMELESS or (self._recounts and len(self.begun) == 1)
        if not is_an_event and month_of(self.as_of) - cell.period.end > oldest:
            raise Undecided
        return cell

    def period_at(self, time: Time | None) -> Period:
        if time and time.period:
            return time.period
        latest = self.latest.period
        return Period(latest.first - YEAR * (time.years_back if time else 0), latest.months)

    def at(self, period: Period) -> list[Cell]:
        """Return the cell of a period, or those of the two years that a financial year spans."""
        if period in self.cells:
            return [self.cells[period]]
        halves = (Period(period.first + by, YEAR) for by in (-YEAR // 2, YEAR // 2))
        found = [self.cells[p] for p in halves if p in self.cells and period.months == YEAR]
        if not found:
            raise Undecided
        return found

    def within(self, first: int, end: int) -> list[Cell]:
        """Return the cells that fill these months, of one length and with no gap."""
        inside = [c for p, c in self.cells.items() if first <= p.first and p.end <= end]
        for months in sorted({cell.period.months for cell in inside}, reverse=True):
            found = [cell for cell in inside if cell.period.months == months]
            if months and months * len(found) == end - first:
                return found
        raise Undecided

    def around(self, cell: Cell, back: int = 1) -> list[Cell]:
        periods = (cell.period.moved(by) for by in range(-back, 2))
        return [self.begun[period] for period in periods if period in self.begun]
