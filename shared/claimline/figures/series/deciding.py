"""Deciding a claim from a series: which sums it calls for, and what they come to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from claimline.figures.series.changes import between, change, comparison, ends_of
from claimline.figures.series.levels import at_any_time, level, mean
from claimline.figures.series.periods import YEAR
from claimline.figures.series.question import Amount, Question, Time
from claimline.figures.series.ranks import rank, record
from claimline.figures.series.series import Series
from claimline.figures.series.steps import History, Outcome, Step, Undecided

_OPPOSITE: dict[Outcome, Outcome] = {
    "supports": "contradicts",
    "contradicts": "supports",
    "close": "close",
}


class Decision(NamedTuple):
    outcome: Outcome
    steps: tuple[Step, ...]


def decide(question: Question, series: Series) -> Decision | None:
    """Return None where the series cannot say, or the claim is of no form that is understood."""
    if not (question.is_clear and question.asks_something and question.places):
        return None
    try:
        steps = _steps(question, series)
    except Undecided:
        return None
    outcomes = {step.outcome for step in steps}
    outcome: Outcome = "supports" if outcomes == {"supports"} else "close"
    outcome = "contradicts" if "contradicts" in outcomes else outcome
    if question.negated:
        return None if steps[1:] else Decision(_OPPOSITE[outcome], tuple(steps))
    return Decision(outcome, tuple(steps))


def _steps(question: Question, series: Series) -> list[Step]:
    histories = [History(series, place, question) for place in question.places]
    if question.every_year and not question.direction:
        raise Undecided
    if question.since_an_event or question.in_a_term:
        return [_whenever(question, series, histories)]
    if histories[1:]:
        return _of_several_places(question, series, histories)
    history, amounts = histories[0], question.amounts
    if question.extreme:
        return _of_an_extreme(question, series, history)
    if question.of_all_time or question.group is not None:
        raise Undecided
    sizes = [each for each in amounts if each.figure.measure == "times"]
    if not (question.direction or question.comparison or sizes):
        return _of_levels(question, series, history, amounts)
    # French says "de" for both "by" and "from".
    ends = [each for each in amounts if each.role != "plain"] if _has_an_end(amounts) else []
    sizes = [each for each in amounts if each not in ends]
    # With both ends given, "average" is part of the measure's name.
    is_of_a_mean = question.average and not ends[1:]
    if sizes[1:] or is_of_a_mean or (question.comparison and not ends_of(question.times)[0]):
        raise Undecided
    if ends:
        return _from_and_to(question, series, history, ends, next(iter(sizes), None))
    return [change(question, series.scale, history, next(iter(sizes), None))]


def _whenever(question: Question, series: Series, histories: list[History]) -> Step:
    """Refute a figure that the series never came near. With no date, none can be confirmed."""
    others = (
        histories[1:],
        question.times,
        question.extreme,
        question.comparison,
        question.negated,
    )
    if any(others) or len(question.amounts) != 1:
        raise Undecided
    history, amount = histories[0], question.amounts[0]
    if amount.role == "to" or not (question.direction or amount.figure.measure == "times"):
        return at_any_time(question, series.scale, history, amount)
    if question.in_a_term:
        raise Undecided
    return change(replace(question, past=False), series.scale, history, amount)


def _has_an_end(amounts: Sequence[Amount]) -> bool:
    return any(each.role == "to" for each in amounts)


def _of_several_places(question: Question, series: Series, histories: list[History]) -> list[Step]:
    amounts = question.amounts
    if question.extreme or question.direction or question.of_all_time:
        raise Undecided
    if question.comparison or any(each.figure.measure == "times" for each in amounts):
        if amounts[1:] or (amounts and histories[2:]):
            raise Undecided
        amount = next(iter(amounts), None)
        return [comparison(question, series.scale, histories[0], o, amount) for o in histories[1:]]
    if len(amounts) != len(histories) or question.times[1:]:
        raise Undecided
    return [
        step
        for history, amount in zip(histories, amounts, strict=True)
        for step in _of_levels(question, series, history, [amount])
    ]


def _of_an_extreme(question: Question, series: Series, history: History) -> list[Step]:
    over_time = question.of_all_time or any(time.role == "start" for time in question.times)
    if over_time == (question.group is not None) or question.amounts[1:] or question.comparison:
        raise Undecided
    if question.direction and not (over_time and all(a.role == "to" for a in question.amounts)):
        raise Undecided
    if question.direction and question.direction != question.extreme:
        raise Undecided
    step = record(question, history) if over_time else rank(question, series, history)
    time = ends_of(question.times)[1]
    return [step, *(level(question, series.scale, history, a, time) for a in question.amounts)]


def _of_levels(
    question: Question, series: Series, history: History, amounts: Sequence[Amount]
) -> list[Step]:
    times, scale = question.times, series.scale
    if amounts[1:]:
        paired = _paired(amounts, times)
        return [level(question, scale, history, amount, time) for amount, time in paired]
    start, end = ends_of(times)
    if start is None:
        return [level(question, scale, history, amounts[0], end)]
    if not question.average or start.role != "start":
        raise Undecided
    last = history.period_at(end)
    first = start.period.first if start.period else last.end - YEAR * start.years_back
    return [mean(question, scale, history, amounts[0], first, last.end)]


def _paired(amounts: Sequence[Amount], times: Sequence[Time]) -> list[tuple[Amount, Time]]:
    """Return each figure with its time. "To 6 from 4, between 2010 and 2020" crosses them."""
    if len(amounts) != len(times):
        raise Undecided
    if [each.role for each in amounts] == ["to", "from"] and times[0].role == "start":
        amounts = amounts[::-1]
    return list(zip(amounts, times, strict=True))


def _from_and_to(
    question: Question, series: Series, history: History, ends: list[Amount], size: Amount | None
) -> list[Step]:
    scale, times = series.scale, list(question.times)
    if not ends[1:]:
        start, end = ends_of(times)
        steps = [level(question, scale, history, ends[0], end)]
        if start or size or (end and end.period):
            steps.append(change(question, scale, history, size))
        elif steps[0].outcome != "supports":
            raise Undecided
        return steps
    if len(times) == 1:
        # The figure that has no time is the present one, unless the time is its own.
        was = next(each for each in ends if each.role != "to" or each is ends[-1])
        follows = min(
            ends,
            key=lambda a: (times[0].at < a.figure.span[0], abs(times[0].at - a.figure.span[0])),
        )
        if times[0].role != "start" and follows is not was:
            raise Undecided
        times = [times[0], Time(None, "at", 0)][:: 1 if ends[0] is was else -1]
        times = [time._replace(role="at") for time in times]
    steps = [
        level(replace(question, past=False), scale, history, *each) for each in _paired(ends, times)
    ]
    if any(step.operation != "level" for step in steps) and size:
        raise Undecided
    first, last = sorted((step.cells[0] for step in steps), key=lambda cell: cell.period)[:2]
    if all(step.operation == "level" for step in steps):
        steps.append(between(question, scale, (first, last), [], size))
    return steps
