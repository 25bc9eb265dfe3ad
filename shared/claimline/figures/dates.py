"""Days, months, years, decades and centuries. A full date is one figure for each of its parts."""

import re
from collections.abc import Iterator, Sequence

from claimline.figures.number_text import NumberText
from claimline.figures.numerals import Numeral
from claimline.figures.quantity import YEAR, Bound, Quantity
from claimline.figures.units import unit_at
from claimline.language.terms import continues_a_name, terms

_ISO = re.compile(r"\b(?P<year>[12]\d{3})-(?P<month>[01]\d)-(?P<day>[0-3]\d)\b")
_SLASHED = re.compile(r"\b(?P<first>[0-3]?\d)([/.])(?P<second>[0-3]?\d)\2(?P<year>[12]\d{3})\b")
_ROMAN = [tens + units for tens in ("", "X", "XX") for units in
          ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")]  # fmt: skip
_ROMAN_NUMERAL = re.compile(r"\b[IVX]{1,5}", re.IGNORECASE)
_BOUNDS: dict[str, Bound] = {"later": "at_least", "earlier": "at_most", "about": "about"}
# "The sixties" are those of the last century.
_LAST_CENTURY = 1900


def dates(text: NumberText, numbers: Sequence[Numeral]) -> Iterator[Quantity]:
    """Yield the dates in a text, surest readings first. A later one may overlap them."""
    yield from _in_digits(text)
    yield from _decades(text, numbers)
    yield from _centuries(text, numbers)
    yield from _days_and_months(text, numbers)
    yield from _years(text, numbers)


def _date(measure: str, value: float, span: tuple[int, int]) -> Quantity:
    return Quantity(
        value=value, step=1, measure=measure, counted=frozenset(), bound="exact", span=span
    )


def _year(text: NumberText, span: tuple[int, int], first: float, years: int = 0) -> Quantity:
    """Make the `Quantity` for a year in a text, or for a period from `first` that runs `years`
    more.
    """
    start, end = span
    if era := text.after(end, "before_our_era"):
        first, end = -first - years, era.end()
    bounds = (bound for key, bound in _BOUNDS.items() if text.before(start, key))
    bound: Bound = next(bounds, "exact")
    period = (first, first + years) if years else None
    return Quantity(
        value=first,
        step=years or 1,
        measure=YEAR,
        counted=frozenset(),
        bound=bound,
        span=(start, end),
        period=period,
    )


def _in_digits(text: NumberText) -> Iterator[Quantity]:
    for found in _ISO.finditer(text.text):
        yield from (_date(part, int(found[part]), found.span(part)) for part in found.groupdict())
    for found in _SLASHED.finditer(text.text):
        # In English, 3/4/1961 is in March or April by the writer's country.
        day_first = text.data.get("day_first") or int(found["first"]) > 12
        if not day_first and int(found["second"]) <= 12:
            yield _date(YEAR, int(found["year"]), found.span())
            continue
        groups = ("first", "second", "year") if day_first else ("second", "first", "year")
        for measure, group in zip(("day", "month", YEAR), groups, strict=True):
            yield _date(measure, int(found[group]), found.span(group))


def _decades(text: NumberText, numbers: Sequence[Numeral]) -> Iterator[Quantity]:
    for found in text.every(text.word("decade")):
        yield _decade(text, found.span(), int(found["tens"]))
    for number in numbers:
        if not number.spoken:
            continue
        if number.value in range(11, 21) and (tens := text.valued(number.end, "decades")):
            yield _decade(text, (number.start, tens[1]), 100 * number.value + tens[0])
        elif number.value % 10 == 0 and text.up_to(number.start, text.word("spoken_decade")):
            yield _decade(text, (number.start, number.end), number.value)
    for word, tens_alone in text.data.get("decades", {}).items():
        for found in text.every(word) if tens_alone else ():
            # "In her sixties" is an age.
            if text.up_to(found.start(), text.word("the_decade")):
                yield _decade(text, found.span(), tens_alone)


def _decade(text: NumberText, span: tuple[int, int], first: float) -> Quantity:
    if first < 100:
        first += _LAST_CENTURY
    # "The 1800s" are a hundred years, and "the 2000s" ten.
    return _year(text, span, first, 99 if first % 100 == 0 and first < 2000 else 9)


def _centuries(text: NumberText, numbers: Sequence[Numeral]) -> Iterator[Quantity]:
    ordinals = [(each.start, each.end, each.value) for each in numbers if each.kind == "ordinal"]
    for found in _ROMAN_NUMERAL.finditer(text.text):
        if found.group().upper() in _ROMAN and (suffix := text.after(found.end(), "ordinal")):
            ordinals.append((found.start(), suffix.end(), _ROMAN.index(found.group().upper())))
    # From the right, so that the first of "the 18th and 19th centuries" can lean on the second.
    next_start = -1
    for start, end, value in sorted(ordinals, reverse=True):
        century, link = text.after(end, "century"), text.after(end, "range")
        if century or (link and link.end() + 1 == next_start):
            next_start = start
            # People disagree on which century 1900 is in, so it is in both.
            yield _year(text, (start, century.end() if century else end), 100 * (value - 1), 100)


def _days_and_months(text: NumberText, numbers: Sequence[Numeral]) -> Iterator[Quantity]:
    days = [each for each in numbers if each.kind != "share" and each.value in range(1, 32)]
    before = {text.past(day.end, "day_of") + 1: day for day in days}
    after = {day.start: day for day in days}
    years = {each.start for each in numbers if each.may_be_year}
    for month, name in enumerate(text.data.get("words", {}).get("months", ()), 1):
        for found in text.every(name):
            start, end = found.span()
            day = before.get(start) or after.get(text.past(end, "day_of") + 1)
            if day and day.start > start and unit_at(text, day.end):
                day = None
            with_year = not years.isdisjoint((end + 1, end + 2, text.past(end, "day_of") + 1))
            # "By June Carter" names a person.
            led = text.before(start, "date") and not text.at(end, "(?-i:[A-Z][a-z]+)")
            doubtful = text.at(start, text.word("doubtful_months"))
            sure_day = day and (not doubtful or day.kind == "ordinal" or day.start > start)
            if with_year or led or sure_day:
                yield _date("month", month, (start, end))
                if day:
                    yield _date("day", day.value, (day.start, day.end))


def _years(text: NumberText, numbers: Sequence[Numeral]) -> Iterator[Quantity]:
    previous = None
    for number in numbers:
        span = start, end = number.start, number.end
        if number.kind != "cardinal":
            continue
        if previous and end - start == 2 and text.text[previous.end : start] in ("-", "–", "/"):
            # 1914-18.
            year = previous.value // 100 * 100 + number.value
            yield _date(YEAR, year if year > previous.value else year + 100, span)
        elif _is_year(text, number):
            yield _year(text, span, number.value)
        previous = number if number.may_be_year else None


def _follows_a_month(text: NumberText, place: int) -> bool:
    months = "|".join(text.data.get("words", {}).get("months", ()))
    return text.up_to(place, rf"(?:{months})(?: \d\d?\w*,?)?") is not None


def _is_year(text: NumberText, number: Numeral) -> bool:
    start, end = number.start, number.end
    if text.after(end, "before_our_era") or text.after(end, "our_era"):
        return True
    if text.before(start, "our_era"):
        return True
    early = number.value in range(100, 1000) and text.before(start, "early_year")
    if not (number.may_be_year or early) or text.up_to(start, "\\w*[$€£]"):
        return False
    if unit_at(text, end):
        return False
    word = text.at(end, r"[^\W\d]+")
    counts = bool(word and terms(word.group(), text.language))
    if early:
        return not counts and not text.after(end, "day_of")
    if text.before(start, "date"):
        return True
    # "It had 2000 visitors", but "the 1994 elections".
    if counts and start and text.at(end, text.word("plural")) and not text.before(start, "owner"):
        return continues_a_name(text.text, start, text.language) or _follows_a_month(text, start)
    rough = any(text.before(start, key) for key in ("about", "at_least", "at_most"))
    return not (text.at(end, text.word("people")) or (rough and counts))
