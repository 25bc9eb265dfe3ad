"""Claims that set two cells side by side: a change over time, or one place against another."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import inf

from claimline.figures.series.bands import Band, band_of, beyond
from claimline.figures.series.levels import in_the_unit_of, rounding_of
from claimline.figures.series.operations import Operation, result_of
from claimline.figures.series.periods import YEAR, Period
from claimline.figures.series.question import Amount, Question, Time
from claimline.figures.series.series import Cell, Scale
from claimline.figures.series.steps import History, Step, Undecided, kindest

Pair = tuple[Cell, Cell]

# A revision moves a difference by far more, in proportion, than it moves either end.
_REVISION, _REVISION_IN_PERCENT = 0.25, 1.0
_REVISION_OF_A_RATIO = 0.15
_FLAT_PERCENT, _DOUBT_PERCENT = 0.05, 1.0
_YEARS_OF_A_TREND = (1, 3, 5)


def between(
    question: Question, scale: Scale, pair: Pair, near: Sequence[Pair], amount: Amount | None
) -> Step:
    """Weigh what is said of the second cell against the first. `near` may explain a miss."""
    direction = question.direction or question.comparison
    positive = all(cell.value > 0 for cell in pair)
    readings: list[tuple[Operation, Band]] = []
    if amount is None:
        size = 100 if positive else max(abs(cell.value) for cell in pair) or 1
        band = beyond(direction, _DOUBT_PERCENT * size / 100, _FLAT_PERCENT * size / 100)
        readings.append(("change" if positive else "difference", band))
    elif amount.figure.measure == "times":
        readings += [("ratio", _ratio(amount, direction))] if positive else []
    elif direction:
        readings += _sizes(question, scale, pair, amount, direction)
    return kindest([
        Step(operation, pair, band).weighed(
            result_of(operation, [first.value, last.value])
            for first, last in near
            if operation == "difference" or first.value > 0
        )
        for operation, band in readings
    ])  # fmt: skip


def _ratio(amount: Amount, direction: int) -> Band:
    value, bound = amount.figure.value, amount.bound
    if value < 1 and bound in ("at_least", "at_most"):
        # "More than halved".
        bound = "at_most" if bound == "at_least" else "at_least"
    band = band_of(value, min(amount.figure.step, value / 5) / 2, bound, _REVISION_OF_A_RATIO)
    if bound == "nearly":
        band = band._replace(low=0.88 * value)
    if direction >= 0 or value < 1:
        return band
    # "Three times lower".
    low, high, far_low, far_high = (1 / each if each > 0 else inf for each in band[:4])
    return Band(high, low, far_high, far_low, 1 / value)


def _sizes(
    question: Question, scale: Scale, pair: Pair, amount: Amount, direction: int
) -> list[tuple[Operation, Band]]:
    """Return each reading of "by so much". Of a percentage, "by 2%" may mean two points."""
    figure, rounding = amount.figure, rounding_of(amount)

    def band(factor: float, least: float) -> Band:
        size = abs(figure.value) * factor
        return band_of(size, rounding * factor, amount.bound, _REVISION, least)

    def signed(found: Band) -> Band:
        # "By less than 5%" still says which way it went.
        return found._replace(low=max(found.low, 0)).times(direction)

    readings: list[tuple[Operation, Band]] = []
    if figure.measure == "percent" and all(cell.value > 0 for cell in pair):
        readings.append(("change", signed(band(1, _REVISION_IN_PERCENT))))
    least = _REVISION_IN_PERCENT * abs(pair[0].value) / 100
    if figure.measure in ("percent", "points"):
        return readings + ([("difference", signed(band(1, least)))] if scale.is_percent else [])
    factor = in_the_unit_of(scale, amount, question.per, pair[1].value - pair[0].value)
    return [("difference", signed(band(factor, least)))]


def change(question: Question, scale: Scale, history: History, amount: Amount | None) -> Step:
    start, end = ends_of(question.times)
    if start is None and not (end and end.period):
        return _with_no_start(question, scale, history, amount)
    first, last = _periods(history, start, end)
    if last.first <= first.first or (
        amount and question.yearly and last.first - first.first > YEAR
    ):
        raise Undecided
    if question.every_year:
        return _every_year(question, history.within(first.first, last.end), amount)
    exact = bool(end and end.period and (start is None or start.period))
    steps = []
    for pair in product(_cells(history, first, last), _cells(history, last, first)):
        near = [] if exact and not amount else list(product(*map(history.around, pair)))
        apart = [(one, other) for one, other in near if one.period < other.period]
        if pair[0].period < pair[1].period:
            steps.append(between(question, scale, pair, apart, amount))
    if len({step.outcome for step in steps}) > 1 and first.months != last.months:
        raise Undecided
    return kindest(steps)


def ends_of(times: Sequence[Time]) -> tuple[Time | None, Time | None]:
    """Return when a change began and when it ended, where the claim says."""
    starts = [time for time in times if time.role in ("start", "against")]
    ends = [time for time in times if time not in starts]
    ends = [time for time in ends if time.period or time.years_back] or ends[:1]
    if starts[1:] or ends[1:]:
        raise Undecided
    return next(iter(starts), None), next(iter(ends), None)


def _periods(history: History, start: Time | None, end: Time | None) -> tuple[Period, Period]:
    last = history.period_at(end)
    if start is None:
        if last.months > YEAR:
            return Period(last.first, YEAR), Period(last.end - YEAR, YEAR)
        return last.moved(-1), last
    if start.years_back and end and end.period:
        return Period(last.first - YEAR * start.years_back, last.months), last
    return history.period_at(start), last


def _cells(history: History, period: Period, other: Period) -> list[Cell]:
    """Return the cells that may stand for a period: in a monthly table, any month of a year."""
    if period.months > YEAR or (period.months != other.months and period not in history.cells):
        return history.within(period.first, period.end)
    if period.months == YEAR and all(each.months < YEAR for each in history.cells):
        return history.within(period.first, period.end)[-1:]
    return history.at(period)


def _every_year(question: Question, cells: list[Cell], amount: Amount | None) -> Step:
    if amount or cells[0].period.months != YEAR:
        raise Undecided
    years = len(cells) - 1
    operation: Operation = "rises" if question.direction > 0 else "falls"
    wrong_way = (
        (after.value - before.value) * question.direction
        < -abs(before.value) * _DOUBT_PERCENT / 100
        for before, after in pairwise(cells)
    )
    return Step(
        operation, tuple(cells), Band(years, years, years if any(wrong_way) else 0, years)
    ).weighed()


def _with_no_start(
    question: Question, scale: Scale, history: History, amount: Amount | None
) -> Step:
    """Decide only what holds whenever the speaker began to count."""
    last = history.latest
    if question.past or question.every_year or not last.period.months:
        raise Undecided
    earlier = [cell for cell in history.cells.values() if cell.period < last.period]
    if amount is None:
        starts = (
            Period(last.period.first - YEAR * n, last.period.months) for n in _YEARS_OF_A_TREND
        )
        steps = [between(question, scale, (history.at(p)[0], last), [], None) for p in starts]
        if len({step.outcome for step in steps}) > 1:
            raise Undecided
        return steps[-1]
    steps = [
        between(question, scale, (first, end), [], amount)
        for first in earlier
        for end in history.around(last)
        if first.period < end.period
    ]
    kindest(steps).at_best("contradicts")
    results = [step.result for step in steps]
    if min(results) <= steps[0].band.high and steps[0].band.low <= max(results):
        raise Undecided
    to_the_last = (step for step in steps if step.cells[1] == last)
    return min(
        to_the_last, key=lambda s: min(abs(s.result - s.band.low), abs(s.result - s.band.high))
    )


def comparison(
    question: Question, scale: Scale, subject: History, other: History, amount: Amount | None
) -> Step:
    if question.times[1:] or any(time.role != "at" for time in question.times):
        raise Undecided
    time = next(iter(question.times), None)
    period = min(subject.period_at(time), other.period_at(time))
    pair = other.at(period)[0], subject.at(period)[0]
    periods = [] if time and time.period and not amount else [period.moved(by) for by in (-1, 1)]
    near = [
        (other.begun[p], subject.begun[p])
        for p in periods
        if p in other.begun and p in subject.begun
    ]
    step = between(question, scale, pair, near, amount)
    return step.at_best("supports") if question.past and time is None and period.months else step
