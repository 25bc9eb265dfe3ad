"""The figures in a text, compared in code: the model does no arithmetic."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from claimline.figures.dates import dates
from claimline.figures.number_text import NumberText
from claimline.figures.numerals import Numeral, numerals
from claimline.figures.quantity import YEAR, Bound, Quantity
from claimline.figures.units import CURRENCIES, Unit, unit_at, unit_named
from claimline.language.terms import continues_a_name, terms, word_set

__all__ = ["MONTHS", "YEAR", "Quantity", "in_digits", "quantities", "reworded"]

MONTHS = word_set("""
    january february march april may june july august september october november december
    jan feb aug sep sept oct nov dec
""")
_BOUNDS: dict[str, Bound] = {
    "not_at_least": "at_most",
    "not_at_most": "at_least",
    "at_least": "at_least",
    "at_most": "at_most",
    "about": "about",
}
_NO_FIGURES = re.compile(
    r"""\[(?:[a-z]{1,4}\ )?\d{1,3}(?:[,–-]\ ?\d{1,3})*\]  # a footnote mark: [3], [note 3], [3, 4]
    | (?<=[^\W\d]{3}[.,)"”])\d{1,3}(?![\w%])(?![.,]\d)  # one that lost its raising: people.3
    | \b\d{1,2}(?::\d\d)+  # a time of day
    | \b(?:https?://|www\.)\S+""",
    re.VERBOSE,
)
_MINUS = re.compile(r"(?:^|(?<=[\s(]))(?<!\d )[-−–]$")
_WORDS_AFTER = r"[^\W\d]+(?:'[^\W\d]+)?(?: [^\W\d]+)?"
# Stands for what is counted in every language, so it is no word of any.
_PEOPLE = "#people"
_LONGEST_KEPT = 2000
_INCHES = 12
_HEIGHT = re.compile(r"""\b(?P<feet>[1-9])['′] ?(?P<inches>1[01]|\d)(?:["”″]|'')""")
_WORDS_BEFORE_A_PERIOD = r"(?:[^\W\d]+ ){0,2}?"


def quantities(text: str, language: str = "en") -> list[Quantity]:
    """List the figures in a text, in order.

    A language with no data still has its digits and symbols read.
    """
    return list((_kept if len(text) <= _LONGEST_KEPT else _read)(text, language))


def reworded(
    claim: str, source: str, claim_language: str = "en", source_language: str = "en"
) -> str:
    """Return the claim with each figure that the source bears out put in the source's own words."""
    stated = quantities(source, source_language)
    for figure in reversed(quantities(claim, claim_language)):
        if figure.is_date or figure.bound in ("at_least", "at_most"):
            continue
        matching = [other for other in stated if figure.borne_out_by(other)]
        if matching and figure.measure not in ("times", "ordinal"):
            start, end = min(matching, key=lambda other: abs(other.value - figure.value)).span
            claim = claim[: figure.span[0]] + source[start:end] + claim[figure.span[1] :]
    return claim


def in_digits(text: str, language: str = "en") -> str:
    """Return the text with each number that has words in it, such as `5 million`, in digits."""
    for number in reversed(list(numerals(NumberText(text, language)))):
        if number.kind == "cardinal" and any(map(str.isalpha, text[number.start : number.end])):
            digits = f"{number.value:.9f}".rstrip("0").rstrip(".")
            text = text[: number.start] + digits + text[number.end :]
    return text


def _read(written: str, language: str) -> tuple[Quantity, ...]:
    text = NumberText(_NO_FIGURES.sub(lambda mark: "|" * len(mark.group()), written), language)
    numbers = [number for number in numerals(text) if not _is_no_figure(text, number)]
    figures = filter(None, (_figure(text, number) for number in numbers))
    taken: set[int] = set()
    found = []
    for figure in (
        *dates(text, numbers),
        *_heights(text),
        *figures,
        *_multiples(text),
        *_quarters(text),
    ):
        if taken.isdisjoint(places := range(*figure.span)):
            taken.update(places)
            found.append(_with_its_period(text, replace(figure, language=language)))
    return tuple(_with_ranges(text, sorted(found, key=lambda figure: figure.span)))


# One sentence is compared with many.
_kept = lru_cache(maxsize=4096)(_read)


def _is_no_figure(text: NumberText, number: Numeral) -> bool:
    """Return whether a number is part of a word (CO2), a set phrase or a time of day."""
    glued = text.text[max(number.start - 1, 0) : number.start].isalpha()
    return bool(
        (glued and not text.up_to(number.start, "|".join(CURRENCIES.values())))
        or text.at(number.start, text.word("idioms"))
        or (number.value <= 24 and text.after(number.end, "clock"))
    )


def _figure(text: NumberText, number: Numeral) -> Quantity | None:
    if number.kind == "ordinal":
        return _ordinal(text, number)
    number, unit = _with_unit(text, number)
    start, end = number.start, number.end
    if unit.measure == "count" and _counts_nothing(text, number):
        return None
    value = number.value
    if below := text.after(end, "below_zero"):
        value, end = -value, below.end()
    elif sign := text.before(start, "minus") or _MINUS.search(text.text, max(start - 1, 0), start):
        value, start = -value, sign.start()
    return Quantity(
        value=value * unit.size + unit.offset,
        step=number.step * unit.size,
        measure=unit.measure,
        counted=_counted(text, start, end),
        bound=_bound(text, start, end),
        span=(start, end),
        unit_size=unit.size,
        unit_offset=unit.offset,
    )


def _ordinal(text: NumberText, number: Numeral) -> Quantity | None:
    """Read an ordinal as a figure, but not the `first` of "at first" or of "the First
    World War".
    """
    span = start, end = number.start, number.end
    if number.spoken and (text.text[start:end].istitle() or not text.before(start, "ordinal")):
        return None
    if not number.spoken and continues_a_name(text.text, start, text.language):
        return None
    return Quantity(
        value=number.value,
        step=1,
        measure="ordinal",
        counted=_counted(text, start, end),
        bound="exact",
        span=span,
    )


def _with_unit(text: NumberText, number: Numeral) -> tuple[Numeral, Unit]:
    """Find a number's unit, and return the number, its span widened over the unit, and the unit."""
    if number.kind == "share":
        return _share_of_a_unit(text, number)
    scale, scale_end = text.valued(number.end, "money_scales") or (1, number.end)
    money = number._replace(end=scale_end, value=number.value * scale, step=number.step * scale)
    for currency, symbol in CURRENCIES.items():
        if sign := text.at(scale_end, f"(?:{symbol})(?! ?\\d)"):
            return money._replace(end=sign.end()), Unit(currency)
        if sign := text.up_to(number.start, f"(?<!\\d )[a-z]{{0,2}}(?:{symbol})"):
            return money._replace(start=sign.start()), Unit(currency)
    found = unit_at(text, text.past(number.end, "of") if number.step > 1 else number.end)
    if found is None:
        return number, Unit("count")
    unit, end = found
    if text.at(number.end, text.word("pounds")) and text.before(number.start, "weight"):
        unit = unit_named("pound")
    if unit == unit_named("foot") and (inches := text.after(end, "inches")):
        more = next(numerals(NumberText(inches["inches"], text.language))).value / _INCHES
        return number._replace(end=inches.end(), value=number.value + more, step=1 / _INCHES), unit
    if half := text.after(end, "and_a_half"):
        return number._replace(end=half.end(), value=number.value + 0.5, step=0.5), unit
    return number._replace(end=end), unit


def _share_of_a_unit(text: NumberText, share: Numeral) -> tuple[Numeral, Unit]:
    """Give a share its unit. `Half an hour` is a duration, and `half of the homes` a percentage."""
    if found := unit_at(text, text.past(share.end, "of_a")):
        unit, end = found
        return share._replace(end=end, value=share.value / 100, step=share.step / 100), unit
    return share, Unit("percent")


def _counts_nothing(text: NumberText, number: Numeral) -> bool:
    """Return whether a number is the `one` of "one of them", or part of a name: Apollo 11, 3D,
    Ocean's Eleven.
    """
    written = text.text[number.start : number.end]
    if number.spoken:
        named = written.istitle() and continues_a_name(text.text, number.start, text.language)
        return number.value == 1 or named
    if text.text[number.end : number.end + 1].isalpha():
        return True
    return written.isdecimal() and continues_a_name(text.text, number.start, text.language)


def _bound(text: NumberText, start: int, end: int) -> Bound:
    before = (bound for key, bound in _BOUNDS.items() if text.before(start, key))
    after = (bound for key, bound in _BOUNDS.items() if text.after(end, key))
    return next(before, None) or next(after, "exact")


def _counted(text: NumberText, start: int, end: int) -> frozenset[str]:
    """Return the stems of what a number counts. "A population of 500" and "500 people" count the
    same thing.
    """
    after = text.at(end, _WORDS_AFTER)
    words = frozenset(terms(after.group(), text.language) if after else ())
    people = terms(text.word("people"), text.language)
    if not words.isdisjoint(people) or (not words and text.before(start, "population")):
        return words | {_PEOPLE}
    return words


def _with_its_period(text: NumberText, figure: Quantity) -> Quantity:
    if figure.is_date:
        return figure
    start, end = figure.span
    if figure.bound != "exact":
        bounds = filter(None, (text.before(start, key) for key in _BOUNDS))
        start = min((each.start() for each in bounds), default=start)
    for name, words in text.data.get("periods", {}).items():
        if found := text.at(end, f"{_WORDS_BEFORE_A_PERIOD}(?:{words})"):
            return replace(figure, per=unit_named(name).size, phrase=(start, found.end()))
    return replace(figure, phrase=(start, end))


def _heights(text: NumberText) -> Iterator[Quantity]:
    """Yield each height in a text that is written in feet and inches with marks, such as 5'11."""
    foot = unit_named("foot").size
    for found in _HEIGHT.finditer(text.text):
        metres = foot * (int(found["feet"]) + int(found["inches"]) / _INCHES)
        bound = _bound(text, *found.span())
        yield Quantity(
            value=metres,
            step=foot / _INCHES,
            measure="length",
            counted=frozenset(),
            bound=bound,
            span=found.span(),
            unit_size=foot,
        )


def _quarters(text: NumberText) -> Iterator[Quantity]:
    """Yield each quarter of a year that a text writes like `Q3`, as an ordinal."""
    for found in text.every(text.word("quarter")):
        counted = frozenset(terms("quarter", text.language))
        yield Quantity(
            value=int(found.group()[1]),
            step=1,
            measure="ordinal",
            counted=counted,
            bound="exact",
            span=found.span(),
        )


def _multiples(text: NumberText) -> Iterator[Quantity]:
    for word, value in text.data.get("multiples", {}).items():
        for found in text.every(word):
            yield Quantity(
                value=value,
                step=0.2,
                measure="times",
                counted=frozenset(),
                bound="about",
                span=found.span(),
            )


def _with_ranges(text: NumberText, found: list[Quantity]) -> list[Quantity]:
    """Mark neighbouring figures that are the ends of a range.

    In "10 to 20 percent" the unit belongs to both.
    """
    for index in range(len(found) - 1):
        low, high = found[index : index + 2]
        between = text.text[text.past(low.span[1], "range") : high.span[0]]
        linked = text.after(low.span[1], "range") is not None
        if between.strip() not in (("",) if linked else ("-", "–", "—")):
            continue
        if low.measure == "count" and high.measure != "ordinal":
            low = _in_the_unit_of(text, low, high)
        if low.measure == high.measure and low.measure != "ordinal":
            ends = min(low.value, high.value), max(high.period or (low.value, high.value))
            found[index : index + 2] = replace(low, ends=ends), replace(high, ends=ends)
    return found


def _in_the_unit_of(text: NumberText, low: Quantity, high: Quantity) -> Quantity:
    if high.is_date:
        # "From 27 to 14 BC" and "3 to 5 May", but not "rose from 12 to 2000".
        if high.measure == "day" or (high.value < 0 and not high.period):
            return replace(high, value=low.value * (-1 if high.value < 0 else 1), span=low.span)
        return low
    size = high.unit_size
    # "Two to three million".
    for word in re.finditer(r"[^\W\d]+", text.text[slice(*high.span)]):
        scale, _ = text.valued(high.span[0] + word.start(), "scales") or (1, 0)
        if scale >= 1000 and abs(low.value * size * scale) < abs(high.value):
            size *= scale
    value = low.value * size + high.unit_offset
    return replace(high, value=value, step=low.step * size, span=low.span, phrase=low.phrase)
