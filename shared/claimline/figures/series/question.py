"""What a claim asks of a series. Each word is either understood or handed back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, NamedTuple

from claimline.figures.quantities import Quantity, quantities
from claimline.figures.series.bands import Bound
from claimline.figures.series.periods import YEAR, Period
from claimline.language.cues import Cue
from claimline.language.statistics import counts, statistics_cues

Role = Literal["at", "start", "end", "against"]
_FISCAL = re.compile(r"\b((?:19|20)\d\d)[-–/]((?:19|20)?\d\d)\b")
_POINTS = re.compile(r" ?(?:points?|pts?)\b")
_ORDINAL = re.compile(r"(\d{1,3})(?:st|nd|rd|th|e|ème)")
_LOOK_BACK = 30


class Time(NamedTuple):
    period: Period | None
    """None is the present."""
    role: Role
    at: int
    years_back: int = 0
    """For a time that is counted back from the latest period."""
    said: str = ""
    """The claim's words for it, where they name no date: last year."""


class Amount(NamedTuple):
    figure: Quantity
    bound: Bound
    role: Literal["from", "to", "plain"]
    said: str
    """The claim's words for the figure."""


class Unread:
    """A text from which each part is struck out as it is understood."""

    def __init__(self, text: str) -> None:
        self.whole = self.text = text

    def strike(self, start: int, end: int) -> None:
        self.text = self.text[:start] + "|" * (end - start) + self.text[end:]

    def has(self, start: int, end: int) -> bool:
        return "|" not in self.text[start:end]

    def take(self, cue: Cue) -> list[re.Match[str]]:
        found = list(cue.finditer(self.text))
        for each in found:
            self.strike(*each.span())
        return found

    def take_before(self, place: int, cue: Cue, gap: int = 0) -> bool:
        """Strike the cue out if it comes before the place, with at most `gap` words between."""
        for found in reversed(list(cue.finditer(self.text, max(place - _LOOK_BACK, 0), place))):
            if len(self.whole[found.end() : place].split()) <= gap:
                self.strike(*found.span())
                return True
        return False


@dataclass(frozen=True)
class Question:
    as_of: date
    times: tuple[Time, ...]
    amounts: tuple[Amount, ...]
    direction: int
    """Of a change: 1 for up, -1 for down, 0 where none is spoken of."""
    comparison: int
    """The same, of the first thing named against the second."""
    extreme: int
    """The same, of a rank or a record."""
    rank: int
    one_of: bool
    """It is among the first `rank`, or with no such number, among the first few."""
    any_other: bool
    of_all_time: bool
    every_year: bool
    yearly: bool
    """A figure in it may be for each year, and not for the whole span."""
    average: bool
    per: float | None
    negated: bool
    past: bool
    since_an_event: bool
    in_a_term: bool
    """Like the last, it dates the claim by something whose date is not known."""
    is_clear: bool
    """False where its cues pull two ways."""
    recounts: bool = False
    """It has a verb in the past, so an old table of one event may be what it means."""
    places: tuple[str, ...] = ()
    """The labels of those that it names, in its order."""
    group: str | None = None
    """The code of the group that it ranks in. Empty for all the places of a table."""
    group_is_named: bool = True

    @property
    def asks_something(self) -> bool:
        return bool(self.amounts or self.direction or self.comparison or self.extreme)


def read_question(unread: Unread, language: str, as_of: date) -> Question:
    """Strike out of the text all that says when, how much and which way."""
    cues, take = statistics_cues(language), unread.take
    figures = quantities(unread.whole, language)
    past, than = bool(cues.past.search(unread.text)), bool(cues.than.search(unread.text))
    per = [_number(found["base"], language) for found in take(cues.per)]
    of_all_time = list(cues.of_all_time.finditer(unread.text))
    lowest, highest, one_of = take(cues.lowest), take(cues.highest), take(cues.one_of)
    for found in of_all_time:
        unread.strike(*found.span())
    every_year = bool(take(cues.every_year))
    times = [*_relative_times(unread, language, as_of), *_dates(unread, figures, language)]
    since_an_event, in_a_term = bool(take(cues.since_an_event)), bool(take(cues.term_of_office))
    ranks = take(cues.ranks)
    rank, top = _rank(unread, figures, language) if lowest or highest or ranks else (0, False)
    amounts = tuple(_amounts(unread, figures, language))
    negations = take(cues.negation)
    up, down = take(cues.up), take(cues.down)
    lesser, greater = (take(cues.lesser), take(cues.greater)) if than else ([], [])
    take(cues.than)
    any_other = bool(take(cues.any_other))
    comparison = bool(greater) - bool(lesser)
    extreme = bool(highest or (rank and not lowest)) - bool(lowest)
    moves = up or down
    # "It fell to its lowest" is a record of the level, and "its biggest fall" is not.
    reaches = all(unread.take_before(each.start(), cues.to_value, 2) for each in highest + lowest)
    pairs: tuple[object, ...] = (
        up and down,
        greater and lesser,
        highest and lowest,
        negations[1:],
        per[1:],
    )
    pairs += (moves if comparison or not reaches else [],)
    return Question(
        as_of=as_of,
        times=tuple(sorted(times, key=lambda time: time.at)),
        amounts=amounts,
        direction=bool(up) - bool(down),
        comparison=0 if any_other else comparison,
        extreme=extreme or (comparison if any_other else 0),
        rank=rank,
        one_of=bool(one_of) or top,
        any_other=any_other,
        of_all_time=bool(of_all_time),
        every_year=every_year,
        yearly=bool(cues.yearly.search(unread.whole)),
        average=bool(take(cues.average)),
        per=per[0] if per else None,
        negated=bool(negations),
        past=past,
        since_an_event=since_an_event,
        in_a_term=in_a_term,
        is_clear=not any(pairs) and all(per),
    )


def as_a_rate(question: Question) -> Question | None:
    """Return "it grew by 3% in 2019" as a level of its growth, if it is of one year's change."""
    amounts, times = question.amounts, question.times
    if len(amounts) != 1 or times[1:] or question.extreme or question.comparison:
        return None
    (amount,) = amounts
    of_a_year = times[0].role == "at" and times[0].period if times else question.yearly
    if not of_a_year or amount.role != "plain" or amount.figure.measure != "percent":
        return None
    if times and times[0].period and times[0].period.months != YEAR:
        return None
    if question.direction < 0:
        if amount.bound not in ("exact", "about"):
            return None
        figure = replace(amount.figure, value=-abs(amount.figure.value))
        amount = amount._replace(figure=figure, said=f"-{amount.said}")
    return replace(question, direction=0, amounts=(amount,))


def _number(words: str | None, language: str) -> float:
    """Return the number that a cue's words stand for: one if there are none, 0 if it is not one."""
    words = (words or "").strip().lower()
    known = counts(language)
    if listed := known.get(words) or known.get(words.removesuffix("s")):
        return listed
    if digits := re.fullmatch(r"[\d,\s]+", words):
        return float(re.sub(r"\D", "", digits.group()) or 0)
    found = quantities(f"{words} %", language) if words != "one" else []
    return found[0].value if found else float(words in ("", "one"))


def _relative_times(unread: Unread, language: str, as_of: date) -> Iterator[Time]:
    cues = statistics_cues(language)
    for cue, year in ((cues.last_year, as_of.year - 1), (cues.this_year, as_of.year)):
        for found in unread.take(cue):
            role = _role(unread, found.start(), language)
            yield Time(Period.year_of(year), role, found.start(), said=found.group().lower())
    for cue in (cues.ago, cues.recent, cues.within, cues.long):
        for found in list(cue.finditer(unread.text)):
            years = round(_number(found["count"], language) * _number(found["unit"], language))
            if 0 < years < 1000:
                unread.strike(*found.span())
                role = _role(unread, found.start(), language) if cue is cues.ago else "start"
                yield Time(None, role, found.start(), years)
    for found in unread.take(cues.now):
        yield Time(None, "at", found.start())


def _dates(unread: Unread, figures: list[Quantity], language: str) -> Iterator[Time]:
    cues = statistics_cues(language)
    for found in list(_FISCAL.finditer(unread.text)):
        if int(found[2]) in (int(found[1]) + 1, (int(found[1]) + 1) % 100):
            unread.strike(*found.span())
            role = _role(unread, found.start(), language)
            yield Time(Period.straddling(int(found[1])), role, found.start())
    parts = [
        (found.span(), 3 * int(found["digit"] or _number(found["word"], language)) - 3, 3)
        for found in cues.quarter.finditer(unread.text)
    ] + [(each.span, int(each.value) - 1, 1) for each in figures if each.measure == "month"]
    for year in (each for each in figures if each.measure == "year" and unread.has(*each.span)):
        start, end = year.span
        first, last = map(int, year.period or (year.value, year.value))
        period = Period(first * YEAR, (last - first + 1) * YEAR)
        for (part_start, part_end), month, months in parts:
            if 0 <= start - part_end <= len(" of "):
                start, period = part_start, Period(first * YEAR + month, months)
        unread.strike(start, end)
        role = _role(unread, start, language)
        if year.ends and role == "at":
            role = "start" if year.value == year.ends[0] else "end"
        yield Time(period, role, start)


def _role(unread: Unread, place: int, language: str) -> Role:
    cues = statistics_cues(language)
    if unread.take_before(place, cues.against):
        return "against"
    article = unread.whole[:place].lower().endswith((" the ", " les "))
    if unread.take_before(place, cues.start, article):
        return "start"
    return "end" if unread.take_before(place, cues.end) else "at"


def _rank(unread: Unread, figures: list[Quantity], language: str) -> tuple[int, bool]:
    """Return the place that is claimed, and whether it is the last of a top few."""
    for figure in figures:
        if unread.has(*figure.span) and unread.take_before(
            figure.span[0], statistics_cues(language).top
        ):
            unread.strike(*figure.span)
            return int(figure.value), True
    for found in re.finditer(r"\w+", unread.text):
        digits = _ORDINAL.fullmatch(found.group())
        place = int(digits[1]) if digits else counts(language).get(found.group().lower(), 0)
        if digits or (place and re.search("(?:st|nd|rd|th|ème|er)$", found.group())):
            unread.strike(*found.span())
            return place, False
    return 0, False


def _amounts(unread: Unread, figures: list[Quantity], language: str) -> Iterator[Amount]:
    cues = statistics_cues(language)
    for figure in figures:
        start, end = figure.span
        if figure.is_date or figure.measure == "ordinal" or not unread.has(start, start + 1):
            continue
        if figure.measure == "count" and (points := _POINTS.match(unread.text, end)):
            figure, end = replace(figure, measure="points"), points.end()
        unread.strike(start, end)
        bound: Bound = figure.bound
        spoken: dict[Bound, Cue] = {
            "nearly": cues.nearly,
            "at_least": cues.above,
            "at_most": cues.below,
        }
        for name, cue in spoken.items():
            if unread.take_before(start, cue):
                bound = name
                break
        if figure.bound in ("at_least", "at_most") and figure.measure != "times":
            bound = "nearly" if bound == "nearly" else figure.bound
            unread.strike((figure.phrase or figure.span)[0], start)
        gap = 0 if bound == "exact" else 2
        said = unread.whole[start:end]
        if unread.take_before(start, cues.to_value, gap):
            yield Amount(replace(figure, ends=None), bound, "to", said)
        elif unread.take_before(start, cues.from_value, gap):
            yield Amount(replace(figure, ends=None), bound, "from", said)
        else:
            yield Amount(figure, bound, "plain", said)
