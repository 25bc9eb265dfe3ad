"""Figures, units and years, compared in code: the model does no arithmetic."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from claimline.engines.local.numerals import TOKEN, Numeral, read_numeral, token_at
from claimline.engines.local.terms import any_of, terms, word_set

Bound = Literal["exact", "about", "at_least", "at_most"]

YEAR = "year"
# How far off a figure said to be approximate may be and still agree.
_ROUGHLY = 0.07
# Figures closer than this may be two honest measurements, so neither refutes the other.
_CLEARLY_APART = 0.05
_CLEARLY_APART_IF_ROUGH = 0.2

_MEASURES: dict[str, dict[str, float]] = {
    "percent": {"%|percent|per cent|pct": 1},
    "points": {"percentage points?": 1},
    "area": {
        "(?:square|sq) (?:kilomet(?:er|re)s?|km)|km ?[2²]": 1e6,
        "(?:square|sq) mi(?:les?)?": 2.59e6,
        "(?:square|sq) met(?:er|re)s?": 1,
        "hectares?": 1e4,
        "acres?": 4046.86,
    },
    "speed": {"km / h|kilomet(?:er|re)s (?:per|an) hour": 1, "mph|miles (?:per|an) hour": 1.609},
    "length": {
        "millimet(?:er|re)s?|mm": 0.001,
        "centimet(?:er|re)s?|cm": 0.01,
        "met(?:er|re)s?|m": 1,
        "kilomet(?:er|re)s?|km": 1000,
        "inch(?:es)?": 0.0254,
        "f(?:ee|oo)?t": 0.3048,
        "mi(?:les?)?": 1609.344,
    },
    "mass": {"grams?": 0.001, "kilo(?:gram)?s?|kg": 1, "lbs?": 0.4536, "ton(?:ne)?s?": 1000},
    "volume": {"lit(?:er|re)s?": 1, "cubic met(?:er|re)s?": 1000},
    "power": {"kilowatts?|kw": 1e3, "megawatts?|mw": 1e6, "gigawatts?|gw": 1e9},
    "duration": {
        "seconds?": 1 / 3600,
        "minutes?": 1 / 60,
        "hours?": 1,
        "days?": 24,
        "weeks?": 168,
        "months?": 730.5,
        "years?": 8766,
        "decades?": 87660,
        "century|centuries": 876600,
    },
    # These two are not converted: a reading and a change would need different sums.
    "fahrenheit": {"(?:°|degrees?) f(?:ahrenheit)?": 1},
    "celsius": {"(?:°|degrees?) (?:c|celsius|centigrade)": 1},
    "$": {"dollars?": 1},
    "€": {"euros?": 1},
    "£": {"pounds?": 1},
    "times": {"times|fold": 1},
}
_UNITS = [
    (re.compile(f"(?:- )?(?:{spelling})(?= |$)"), measure, size)
    for measure, units in _MEASURES.items()
    for spelling, size in units.items()
]
_PEOPLE = frozenset(terms("people population"))
_MULTIPLES = {"twice": 2, "doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4}
_BOUNDS: tuple[tuple[Bound, re.Pattern[str]], ...] = (
    ("at_most", any_of("(?:no|not) more than|at most", after=" ?$")),
    ("at_least", any_of("(?:no|not) (?:less|fewer) than|at least", after=" ?$")),
    ("at_least", any_of("more than|over|above|exceed(?:s|ed|ing)?|upwards of", after=" ?$")),
    ("at_most", any_of("(?:less|fewer) than|under|below|up to|as (?:many|much) as", after=" ?$")),
    (
        "about",
        any_of(
            "about|around|roughly|approximately|nearly|almost|some|close to|estimated", after=" ?$"
        ),
    ),
)
MONTHS = word_set("""
    january february march april may june july august september october november december
    jan feb aug sep sept oct nov dec
""")


@dataclass(frozen=True)
class Quantity:
    value: float
    """In the base unit of its measure."""
    step: float
    measure: str
    """`length`, `year`, `day`, or `count` where no unit is known."""
    counted: frozenset[str]
    """For a count, the words after it."""
    bound: Bound
    span: tuple[int, int]
    """Where the figure and its unit stand in the text."""
    unit_size: float = 1
    ends: tuple[float, float] | None = None
    """Both ends, where this is one end of a range."""

    @property
    def is_date(self) -> bool:
        return self.measure in (YEAR, "day")

    def comparable(self, other: "Quantity") -> bool:
        if self.measure != other.measure:
            return False
        return self.measure != "count" or bool(self.counted & other.counted)

    def borne_out_by(self, stated: "Quantity") -> bool:
        """Whether a source's figure makes this one, a claim's, a fair thing to say."""
        if self.measure != stated.measure:
            # "2000 people" may have been taken for a year.
            return {self.measure, stated.measure} == {YEAR, "count"} and self.value == stated.value
        if self.is_date or math.isclose(self.value, stated.value):
            return math.isclose(self.value, stated.value)
        if self.bound == "at_least":
            return stated.value > self.value and stated.bound != "at_most"
        if self.bound == "at_most":
            return stated.value < self.value and stated.bound != "at_least"
        slack = self.step / 2
        if self.unit_size != stated.unit_size:
            slack = max(slack, min(stated.step / 2, abs(self.value) * _ROUGHLY))
        if self.bound == "about":
            slack = max(slack, abs(self.value) * _ROUGHLY)
        return abs(self.value - stated.value) <= slack

    def clashes_with(self, stated: "Quantity") -> bool:
        """Whether the two cannot both be fair accounts of one thing."""
        if not self.comparable(stated) or self.borne_out_by(stated) or stated.borne_out_by(self):
            return False
        if self.is_date:
            return True
        pairs = (self, stated), (stated, self)
        if any(a.ends and a.ends[0] <= b.value <= a.ends[1] for a, b in pairs):
            return False
        rough = "about" in (self.bound, stated.bound)
        apart = _CLEARLY_APART_IF_ROUGH if rough else _CLEARLY_APART
        if self.bound == stated.bound and self.bound in ("at_least", "at_most"):
            return False
        return not math.isclose(self.value, stated.value, rel_tol=apart)


def quantities(text: str, language: str = "en") -> list[Quantity]:
    matches = list(TOKEN.finditer(text))
    tokens = [match.group().lower() for match in matches]
    found: list[Quantity] = []
    index = 0
    while index < len(tokens):
        numeral = read_numeral(tokens, index)
        if tokens[index] in _MULTIPLES:
            value = _MULTIPLES[tokens[index]]
            found.append(Quantity(value, 0.2, "times", frozenset(), "about", matches[index].span()))
        if numeral is None or _is_no_figure(text, matches[index].start(), tokens, index, numeral):
            index += 1
            continue
        quantity, index = _quantity(matches, tokens, index, numeral)
        found.append(quantity)
    return _with_range_units(found, text)


def reworded(
    claim: str, source: str, claim_language: str = "en", source_language: str = "en"
) -> str:
    """The claim with each figure that the source bears out put in the source's own words."""
    stated = quantities(source, source_language)
    for figure in reversed(quantities(claim, claim_language)):
        if figure.is_date or figure.bound in ("at_least", "at_most"):
            continue
        matching = [other for other in stated if figure.borne_out_by(other)]
        if matching and figure.measure != "times":
            start, end = min(matching, key=lambda other: abs(other.value - figure.value)).span
            claim = claim[: figure.span[0]] + source[start:end] + claim[figure.span[1] :]
    return claim


def _is_no_figure(text: str, at: int, tokens: Sequence[str], index: int, numeral: Numeral) -> bool:
    """Part of a name (CO2), a footnote mark, or the "one" of "one of them"."""
    if text[max(at - 1, 0) : at].isalpha() or (
        tokens[index] == "2" and _before(tokens, index, "co")
    ):
        return True
    if _before(tokens, index, "[") and token_at(tokens, numeral.end) == "]":
        return True
    lone_one = tokens[index] == "one" and numeral.end == index + 1
    return lone_one and _unit(tokens, numeral.end) is None


def _before(tokens: Sequence[str], index: int, word: str) -> bool:
    return token_at(tokens, index - 1) == word


def _unit(tokens: Sequence[str], index: int) -> tuple[str, float, int] | None:
    following = " ".join(tokens[index : index + 4])
    for spelling, measure, size in _UNITS:
        if match := spelling.match(following):
            return measure, size, index + len(match.group().split())
    return None


def _quantity(
    matches: Sequence[re.Match[str]], tokens: Sequence[str], start: int, numeral: Numeral
) -> tuple[Quantity, int]:
    measure, size, end = "count", 1.0, numeral.end
    if token_at(tokens, start - 1) in ("$", "€", "£"):
        start -= 1
        measure = tokens[start]
    elif numeral.is_share:
        measure = "percent"
    elif unit := _unit(tokens, end):
        measure, size, end = unit
    elif numeral.may_be_year:
        measure = YEAR
    elif numeral.value <= 31 and _beside_a_month(tokens, start, end):
        measure = "day"
    lead_in = " ".join(tokens[max(start - 3, 0) : start])
    bound: Bound = next((name for name, words in _BOUNDS if words.search(lead_in)), "exact")
    if token_at(tokens, start - 1) in ("minus", "−"):
        numeral = numeral._replace(value=-numeral.value)
    counted = _counted(tokens, start, end)
    span = matches[start].start(), matches[end - 1].end()
    value, step = numeral.value * size, numeral.step * size
    return Quantity(value, step, measure, counted, bound, span, size), end


def _counted(tokens: Sequence[str], start: int, end: int) -> frozenset[str]:
    """The words after a count. "A population of 500" and "500 people" count the same thing."""
    words = frozenset(terms(" ".join(tokens[end : end + 2])))
    named_before = not words and "population" in tokens[max(start - 6, 0) : start]
    return words | _PEOPLE if named_before or words & _PEOPLE else words


def _beside_a_month(tokens: Sequence[str], start: int, end: int) -> bool:
    after = [word for word in tokens[end : end + 3] if word not in ("st", "nd", "rd", "th", "of")]
    return any(word in MONTHS for word in (token_at(tokens, start - 1), *after[:1]))


def _with_range_units(found: list[Quantity], text: str) -> list[Quantity]:
    """In "10 to 20 percent" the unit belongs to both, and each is only one end of a range."""
    for index in range(len(found) - 1):
        low, high = found[index : index + 2]
        joined = text[low.span[1] : high.span[0]].strip() in ("to", "-", "–", "and", "or")
        if not joined or high.is_date or low.measure not in ("count", high.measure):
            continue
        if low.measure == "count":
            size = high.unit_size
            low = replace(high, value=low.value * size, step=low.step * size, span=low.span)
        ends = min(low.value, high.value), max(low.value, high.value)
        found[index : index + 2] = replace(low, ends=ends), replace(high, ends=ends)
    return found
