"""Claims of a rank among places, or of a record among periods."""

from math import ceil, inf

from claimline.figures.series.bands import Band
from claimline.figures.series.changes import ends_of
from claimline.figures.series.operations import Operation, result_of
from claimline.figures.series.periods import YEAR, Period
from claimline.figures.series.question import Question
from claimline.figures.series.series import Cell, Series
from claimline.figures.series.steps import History, Step, Undecided
from claimline.language.places import WORLD, is_country, members

# No table has every country. A small group must be whole, and a large one nearly so.
_COUNTRIES_OF_THE_WORLD = 150
_WHOLE_UP_TO, _NEARLY_WHOLE = 30, 0.9
_TO_REFUTE = 2 / 3
_YEARS_BEHIND = 5
_FEWEST = 3
_A_FEW, _UPPER_PART = 0.1, 0.34
# Values this close may change places at the next revision.
_NECK_AND_NECK = 0.03
_YEARS_OF_HISTORY = 30


def rank(question: Question, series: Series, history: History) -> Step:
    if question.times[1:] or any(time.role != "at" for time in question.times):
        raise Undecided
    time = next(iter(question.times), None)
    dated = bool(time and time.period)
    subject = history.at(history.period_at(time))[0]
    labels, needed = _group(question, series, subject)
    others = [series.facts(label) for label in labels if label != subject.place]

    def field(cell: Cell) -> tuple[Cell, ...]:
        """Return a cell and the other places' cells to rank it against.

        Surveys are not made every year, so with no date each place has its latest.
        """
        periods = [cell.period.moved(-n) for n in range(1 if dated else _YEARS_BEHIND + 1)]
        found = (next((facts[p] for p in periods if p in facts), None) for facts in others)
        return cell, *sorted(filter(None, found), key=lambda c: -question.extreme * c.value)

    cells = field(subject)
    # More countries could only push it further down.
    enough = _TO_REFUTE * needed if needed > _WHOLE_UP_TO and question.group else needed
    if len(cells) < max(enough, _FEWEST):
        raise Undecided
    near = [] if dated else [field(cell) for cell in history.around(subject)]
    step = _weighed(question, cells, [each for each in near if len(each) >= enough])
    if len(cells) < needed and (step.result <= step.band.far_high or not question.group_is_named):
        raise Undecided
    if not question.group_is_named:
        # First of all is first of any group that was meant, but last of all is not last of each.
        return step.at_best("supports")
    return (
        step.at_best("supports") if question.past and not time and subject.period.months else step
    )


def _group(question: Question, series: Series, subject: Cell) -> tuple[list[str], int]:
    """Return the labels of the places to rank, and how many must have a value."""
    if question.group == "":
        labels = [label for label in series.values if label != series.whole]
        needed = len(labels)
    elif question.group == WORLD:
        labels = [label for code, label in series.codes.items() if is_country(code)]
        needed = _COUNTRIES_OF_THE_WORLD
    else:
        codes = members(question.group or "", subject.period.year or question.as_of.year)
        labels = [series.codes[code] for code in sorted(codes) if code in series.codes]
        needed = len(codes) if len(codes) <= _WHOLE_UP_TO else ceil(_NEARLY_WHOLE * len(codes))
    if series.nested or subject.place not in labels:
        raise Undecided
    return labels, needed


def record(question: Question, history: History) -> Step:
    start, end = ends_of(question.times)
    subject = history.at(history.period_at(end))[0]
    period = subject.period
    alike = [cell for each, cell in history.begun.items() if each.months == period.months]
    if start is None:
        first = alike[0].period.first
        if not period.months or period.first - first < _YEARS_OF_HISTORY * YEAR:
            raise Undecided
    else:
        # "The highest since 2008" leaves 2008 out: it was higher then.
        since = start.period or Period(period.first - YEAR * start.years_back, period.months)
        first = since.end
        history.within(first, period.end)

    def field(cell: Cell) -> tuple[Cell, ...]:
        rivals = (c for c in alike if first <= c.period.first and c.period < cell.period)
        return cell, *sorted(rivals, key=lambda c: -question.extreme * c.value)

    cells = field(subject)
    if len(cells) < 2:
        raise Undecided
    dated = bool(end and end.period)
    near = (
        []
        if dated
        else [field(cell) for cell in history.around(subject) if cell.period.first > first]
    )
    step = _weighed(question, cells, near)
    if dated and start is None and step.outcome == "supports":
        # "It peaked in 2010" speaks of the years since then too, and "hit a record" does not.
        later = [c.value for c in history.cells.values() if c.period > period]
        if any(question.extreme * (value - subject.value) > 0 for value in later):
            raise Undecided
    return step.at_best("supports") if question.past and end is None else step


def _weighed(question: Question, cells: tuple[Cell, ...], near: list[tuple[Cell, ...]]) -> Step:
    operation: Operation = "highest" if question.extreme > 0 else "lowest"
    place = question.rank or 1
    if not question.one_of:
        band = Band(place, place, place - place // 3, place + place // 3)
    elif question.rank:
        band = Band(1, place, -inf, place + place // 3)
    else:
        few = max(min(_FEWEST, len(cells) // 2), round(_A_FEW * len(cells)))
        band = Band(1, few, -inf, max(few + 1, _UPPER_PART * len(cells)))
    values = [cell.value for cell in cells]
    results = [result_of(operation, [cell.value for cell in each]) for each in near]
    results += [
        result_of(operation, [values[0] * (1 + by), *values[1:]])
        for by in (-_NECK_AND_NECK, _NECK_AND_NECK)
    ]
    return Step(operation, cells, band).weighed(results, between=True)
