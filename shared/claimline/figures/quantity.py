"""A figure, and when two agree or clash. It is the same in every language."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from claimline.figures.units import TEMPERATURE

Bound = Literal["exact", "about", "at_least", "at_most"]

YEAR = "year"
# How far off a figure said to be approximate may be and still agree.
_ROUGHLY = 0.07
_ROUGHLY_IN_YEARS = 10
# "Two million" is a rounding of 2.4 million, but too coarse a one to be called confirmed.
_ROUNDING = 0.1
# Figures closer than this may be two honest measurements, so neither refutes the other.
_CLEARLY_APART = 0.05
_CLEARLY_APART_IF_ROUGH = 0.2
# "2000 homes" may have been taken for a year, and "40 degrees" names no scale.
_MISTAKABLE = ({YEAR, "count"}, {"degrees", TEMPERATURE})
_COGNATE_LETTERS = 4


@dataclass(frozen=True)
class Quantity:
    value: float
    """In the base unit of its measure. Years before our era are negative."""
    step: float
    measure: str
    """`length`, `percent`, `year`, `month`, `day`, `ordinal`, or `count` where no unit is known."""
    counted: frozenset[str]
    """For a count or an ordinal, the words after it."""
    bound: Bound
    span: tuple[int, int]
    """Where the figure and its unit stand in the text."""
    unit_size: float = 1
    ends: tuple[float, float] | None = None
    """Both ends, where this is one end of a range."""
    period: tuple[float, float] | None = None
    """The first and last year of a decade or a century."""
    unit_offset: float = 0
    language: str = "en"
    per: float | None = None
    """The period that it is for, in hours: a month, in "$900 a month"."""
    phrase: tuple[int, int] | None = None
    """Its span, with the words that bound it and its period."""

    @property
    def is_date(self) -> bool:
        return self.measure in (YEAR, "month", "day")

    def comparable(self, other: "Quantity") -> bool:
        if self.measure != other.measure:
            return False
        if self.measure == "ordinal" and not (self.counted or other.counted):
            return True
        if self.measure not in ("count", "ordinal"):
            return True
        # Across languages, only words that look alike are known to count the same thing.
        letters = None if self.language == other.language else _COGNATE_LETTERS
        return any(a[:letters] == b[:letters] for a in self.counted for b in other.counted)

    def borne_out_by(self, stated: "Quantity") -> bool:
        """Return whether a source's figure confirms this one, a claim's, allowing for units, bounds
        and rounding.
        """
        if self.measure != stated.measure:
            mistakable = {self.measure, stated.measure} in _MISTAKABLE
            exact = not (self.period or stated.period)
            return mistakable and exact and math.isclose(self.written, stated.written)
        if self.is_date:
            return self._date_borne_out_by(stated)
        if self.measure == "ordinal":
            return self.value == stated.value
        if self._size_borne_out_by(stated):
            return True
        # A rise of 1 °C is one of 1.8 °F, and the figure does not say whether it is a rise.
        return (
            self.unit_offset != stated.unit_offset
            and self.bound in ("exact", "about")
            and self._as_change()._size_borne_out_by(stated._as_change())
        )

    def clashes_with(self, stated: "Quantity") -> bool:
        """Return whether this figure and a source's are comparable, and too far apart for both to
        be true.
        """
        if not self.comparable(stated) or self.borne_out_by(stated) or stated.borne_out_by(self):
            return False
        if self._spans(stated) or stated._spans(self):
            return False
        if self.is_date:
            (first, last), (other_first, other_last) = self._dates, stated._dates
            return last < other_first or other_last < first
        if self.measure == "ordinal":
            return True
        if self.bound == stated.bound and self.bound in ("at_least", "at_most"):
            return False
        if abs(self.value - stated.value) < max(self.step, stated.step) / 2:
            return False
        rough = "about" in (self.bound, stated.bound)
        apart = _CLEARLY_APART_IF_ROUGH if rough else _CLEARLY_APART
        return not math.isclose(self.value, stated.value, rel_tol=apart)

    @property
    def written(self) -> float:
        """Return the number in the unit that it was written in, and not the base unit."""
        return (self.value - self.unit_offset) / self.unit_size

    @property
    def last_digit(self) -> float:
        """Return the place value of the figure's last digit that is not a zero: 100, for 1,500."""
        whole = f"{abs(self.written):.0f}"
        zeros = len(whole) - len(whole.rstrip("0")) if self.step >= self.unit_size else 0
        return max(self.step, 10.0**zeros * self.unit_size)

    def _as_change(self) -> "Quantity":
        return replace(self, value=self.value - self.unit_offset, unit_offset=0)

    def _spans(self, other: "Quantity") -> bool:
        """Return whether the other figure lies within this one's range.

        Two ranges of years can disagree about an end; a year within a range cannot.
        """
        if self.ends is None or (self.is_date and other.ends):
            return False
        return self.ends[0] <= other.value <= self.ends[1]

    @property
    def _dates(self) -> tuple[float, float]:
        """Return the earliest and latest that this date allows."""
        first, last = self.period or (self.value, self.value)
        if self.bound == "about":
            return first - _ROUGHLY_IN_YEARS, last + _ROUGHLY_IN_YEARS
        return (
            -math.inf if self.bound == "at_most" else first,
            math.inf if self.bound == "at_least" else last,
        )

    def _date_borne_out_by(self, stated: "Quantity") -> bool:
        if (self.value, self.period) == (stated.value, stated.period):
            return {self.bound, stated.bound} != {"at_least", "at_most"}
        (first, last), (stated_first, stated_last) = self._dates, stated._dates
        return first <= stated_first and stated_last <= last

    def _size_borne_out_by(self, stated: "Quantity") -> bool:
        if math.isclose(self.value, stated.value, abs_tol=1e-9):
            return True
        if self.bound == "at_least":
            return stated.value > self.value and stated.bound != "at_most"
        if self.bound == "at_most":
            return stated.value < self.value and stated.bound != "at_least"
        slack = min(self.step / 2, max(abs(self.value) * _ROUNDING, self.unit_size / 2))
        if self.unit_size != stated.unit_size:
            slack = max(slack, min(stated.step / 2, abs(self.value) * _ROUGHLY))
        if self.bound == "about":
            slack = max(slack, abs(self.value) * _ROUGHLY)
        return abs(self.value - stated.value) <= slack
