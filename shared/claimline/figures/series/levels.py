"""Claims of a level: so much, at some time or on average."""

from claimline.figures.series.bands import Band, band_of
from claimline.figures.series.periods import YEAR
from claimline.figures.series.question import Amount, Question, Time
from claimline.figures.series.series import Scale
from claimline.figures.series.steps import History, Step, Undecided, kindest

# What a revision may explain. A figure with no date may also be newer than the table.
_REVISION, _REVISION_UNDATED = 0.05, 0.1
_REVISION_IN_POINTS = 0.5
_A_GENERATION = 25
_PERIODS_STILL_QUOTED = 2
_ROUND_FROM, _ROUNDEST = 100, 0.05
# A figure this far off is more likely in another unit than wrong, where one side names none.
_ANOTHER_UNIT = 5
_ANOTHER_SCALE = 100
# A spreadsheet shows 0.052 as 5.2%, and may be saved without the format.
_AS_A_SHARE = 70, 140


def rounding_of(amount: Amount) -> float:
    """Return how far the true value may be from a figure, in the figure's base unit."""
    figure = amount.figure
    if figure.measure == "percent" and figure.step > 1:
        # A fraction: eight in ten.
        return min(max(figure.step / 2, abs(figure.value) / 16), 5)
    if abs(figure.written) < _ROUND_FROM:
        return figure.step / 2
    return max(figure.step / 2, min(figure.last_digit / 2, _ROUNDEST * abs(figure.value)))


def in_the_unit_of(scale: Scale, amount: Amount, per: float | None, typical: float) -> float:
    """Return what turns the figure's base unit into the series' own."""
    figure, unit = amount.figure, scale.unit
    if figure.ends or figure.unit_offset or (per and not scale.per):
        raise Undecided
    if per and scale.per and figure.measure == "count":
        return scale.per / per
    if scale.is_percent and typical and _AS_A_SHARE[0] < figure.value / typical < _AS_A_SHARE[1]:
        raise Undecided
    if unit and unit.measure == figure.measure != "count":
        return 1 / unit.size
    if scale.is_percent or figure.measure in ("percent", "points", "times"):
        raise Undecided
    counts = figure.measure == "count" and not scale.per and (not unit or unit.measure == "count")
    if unit and figure.measure != "count":
        raise Undecided
    factor = 1 / unit.size if unit and counts else 1 / figure.unit_size
    most = _ANOTHER_SCALE if counts else _ANOTHER_UNIT
    sure = counts and unit is not None
    if not sure and not abs(typical) / most <= abs(figure.value * factor) <= abs(typical) * most:
        raise Undecided
    return factor


def level(
    question: Question, scale: Scale, history: History, amount: Amount, time: Time | None
) -> Step:
    period, dated = history.period_at(time), bool(time and time.period)
    if time and time.period and (period.months > YEAR or not _has_its_length(history, time)):
        return mean(question, scale, history, amount, period.first, period.end)
    steps = []
    for cell in history.at(period):
        band = _band(question, scale, amount, cell.value, dated=dated)
        near = history.around(cell, 1 if dated else _PERIODS_STILL_QUOTED)
        steps.append(
            Step("level", (cell,), band).weighed((c.value for c in near), between=not dated)
        )
    step = kindest(steps)
    # "It was 5%" does not say when.
    return step.at_best("supports") if question.past and time is None and period.months else step


def mean(
    question: Question, scale: Scale, history: History, amount: Amount, first: int, end: int
) -> Step:
    """Weigh a figure for a stretch of periods. Of anything but a rate, it may be their sum."""
    if not (question.average or scale.is_percent):
        raise Undecided
    cells = history.within(first, end)
    band = _band(question, scale, amount, cells[-1].value, dated=True)
    step = Step("mean", tuple(cells), band)
    if question.average:
        return step.weighed()
    return step.weighed((cell.value for cell in cells), between=True)


def at_any_time(question: Question, scale: Scale, history: History, amount: Amount) -> Step:
    """Return the closest cell of a generation, if even that is far from the figure."""
    last = history.latest
    cells = history.within(last.period.end - _A_GENERATION * YEAR, last.period.end)
    band = _band(question, scale, amount, last.value, dated=False)
    closest = min(cells, key=lambda cell: abs(cell.value - (band.said or 0)))
    step = Step("level", (closest,), band)
    return step.weighed((cell.value for cell in history.begun.values()), between=True).at_best(
        "contradicts"
    )


def _has_its_length(history: History, time: Time) -> bool:
    return any(time.period and period.months == time.period.months for period in history.cells)


def _band(question: Question, scale: Scale, amount: Amount, typical: float, *, dated: bool) -> Band:
    factor = in_the_unit_of(scale, amount, question.per, typical)
    value = amount.figure.value * factor
    least = min(_REVISION_IN_POINTS, abs(value) / 2) if scale.is_percent else 0
    revision = _REVISION if dated else _REVISION_UNDATED
    return band_of(value, rounding_of(amount) * factor, amount.bound, revision, least)
