"""What a claim was taken to ask of a series, as one plain English sentence.

It has the claim's own figures and none of the table's. A judge that finds the two to mean the same
has vouched for the series and for the reading at once.
"""

from collections.abc import Sequence

from claimline.figures.series.question import Amount, Question, Time
from claimline.language.places import WORLD, code_of, english_name

_BOUNDS = {
    "exact": "",
    "about": "about ",
    "nearly": "nearly ",
    "at_least": "more than ",
    "at_most": "less than ",
}
_ROLES = {"at": "in", "start": "since", "end": "to", "against": "compared with"}


def worded(question: Question, measure: str) -> str:
    """Return the sentence. `measure` is what the series is called."""
    place, *others = ("the world" if code_of(p) == WORLD else p for p in question.places)
    subject = f"{measure} in {place}" if place else measure
    amounts, times = question.amounts, question.times
    is_past = any(time.period and time.role in ("at", "end") for time in times)
    verb = ("was" if is_past or question.past else "is") + " not" * question.negated
    if question.extreme:
        said = f"{verb} {_rank(question)}"
        said += "".join(f", at {_amount(each, question)}" for each in amounts)
    elif others and not (question.comparison or _is_a_multiple(amounts)):
        pairs = zip(question.places, amounts, strict=False)
        subject = measure
        said = f"{verb} " + " and ".join(f"{_amount(a, question)} in {p}" for p, a in pairs)
    elif others or question.comparison:
        way = {1: "higher than", -1: "lower than", 0: "as high as"}[question.comparison]
        size = "".join(f"{_amount(each, question)} " for each in amounts)
        said = f"{verb} {size}{way}" + " and".join(f" in {each}" for each in others)
    elif question.direction or _is_a_multiple(amounts):
        said = _change(question, is_past=is_past)
    else:
        said = f"{verb} {'on average ' * question.average}"
        said += " and ".join(_amount(each, question) for each in amounts)
    when = [_time(time, question) for time in times]
    if len(amounts) == len(times) > 1 and not (others or question.extreme):
        # Each figure has its own time.
        for amount, time in zip(amounts, times, strict=True):
            figure = _amount(amount, question)
            said = said.replace(figure, f"{figure} {_time(time._replace(role='at'), question)}", 1)
        when = []
    sentence = " ".join(filter(None, (subject, said, *when)))
    return f"{sentence[0].upper()}{sentence[1:]}."


def _is_a_multiple(amounts: Sequence[Amount]) -> bool:
    return any(each.figure.measure == "times" for each in amounts)


def _amount(amount: Amount, question: Question) -> str:
    per = f" per {question.per:,.0f}" if question.per else ""
    return f"{_BOUNDS[amount.bound]}{amount.said}{per}"


def _rank(question: Question) -> str:
    end = "highest" if question.extreme > 0 else "lowest"
    if question.one_of:
        place = f"among the {question.rank} {end}" if question.rank else f"one of the {end}"
    else:
        place = f"the {_ordinal(question.rank)} {end}" if question.rank > 1 else f"the {end}"
    if question.group and question.group_is_named:
        place += f" in {'the world' if question.group == WORLD else english_name(question.group)}"
    return place + " ever" * question.of_all_time


def _ordinal(number: int) -> str:
    endings = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _change(question: Question, *, is_past: bool) -> str:
    verbs = ("rose", "risen") if question.direction >= 0 else ("fell", "fallen")
    said = f"has not {verbs[1]}" if question.negated else verbs[0] if is_past else f"has {verbs[1]}"
    for each in question.amounts:
        if each.figure.measure == "times" and each.said.endswith("ed"):
            said = f"has {'not ' * question.negated}{_amount(each, question)}"
        else:
            said += f" {'by' if each.role == 'plain' else each.role} {_amount(each, question)}"
    return said + " every year" * question.every_year


def _time(time: Time, question: Question) -> str:
    if time.years_back:
        if time.role == "start":
            return f"in the last {time.years_back} years"
        return f"{'compared with ' * (time.role == 'against')}{time.years_back} years ago"
    if time.period is None:
        return "now"
    role = _ROLES[time.role]
    if time.role == "start" and any(each.role == "end" for each in question.times):
        role = "from"
    elif time.role == "against" and question.comparison:
        role = "in"
    if time.said:
        return time.said if time.role == "at" else f"{role} {time.said}"
    return f"{role} {time.period.label or f'the {time.period.year}s'}"
