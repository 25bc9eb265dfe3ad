"""Years, quarters and months, as tables write them."""

import re
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from claimline.language.statistics import plain

YEAR = 12
_YEAR = r"(?P<year>1\d{3}|2[01]\d\d)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er)?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:yr|year |fy ?)?{_YEAR}(?:\.0| \[yr\d+\])?",
        rf"{_YEAR}[ -]?[qt](?P<quarter>[1-4])",
        rf"[qt](?P<quarter>[1-4])[ -]?{_YEAR}",
        rf"{_YEAR}(?:[-/.]| ?m)(?P<month>0[1-9]|1[0-2])(?:[-/.][0-3]\d(?:[ t][\d:.z+]+)?)?",
        rf"(?P<month>0?[1-9]|1[0-2])[/-]{_YEAR}",
        rf"(?:{_DAY}[ -])?(?P<name>[a-z]{{3,9}})\.?,?[ -]{_YEAR}",
        rf"(?P<name>[a-z]{{3,9}})\.? {_DAY},? {_YEAR}",
        rf"{_YEAR}[ -](?P<name>[a-z]{{3,9}})\.?",
        rf"{_YEAR} ?[-–/] ?(?P<next>\d\d|\d{{4}})",
    )
]


class Period(NamedTuple):
    first: int
    """Months since the start of year 0."""
    months: int
    """None at all, for a table that gives no period."""

    @classmethod
    def year_of(cls, year: int) -> "Period":
        return cls(year * YEAR, YEAR)

    @classmethod
    def straddling(cls, year: int) -> "Period":
        """Return a financial or school year. Where it begins is not known, so take the middle."""
        return cls(year * YEAR + YEAR // 2, YEAR)

    @property
    def end(self) -> int:
        return self.first + self.months

    @property
    def year(self) -> int:
        return self.first // YEAR

    @property
    def label(self) -> str:
        year, month = divmod(self.first, YEAR)
        if self.months == YEAR:
            return f"{year}/{(year + 1) % 100:02}" if month else str(year)
        return {1: f"{year}-{month + 1:02}", 3: f"{year}-Q{month // 3 + 1}"}.get(self.months, "")

    def moved(self, steps: int) -> "Period":
        return Period(self.first + steps * self.months, self.months)

    def has_ended(self, day: date) -> bool:
        return self.end <= month_of(day)


TIMELESS = Period(0, 0)


def month_of(day: date) -> int:
    return day.year * YEAR + day.month - 1


@lru_cache(maxsize=16384)
def period_of(label: str) -> Period | None:
    """Return the period that a label names. A day stands for its month."""
    text = plain(label).strip()
    for found in filter(None, (form.fullmatch(text) for form in _FORMS)):
        parts, year = found.groupdict(), int(found["year"])
        if "next" in parts:
            follows = int(parts["next"]) in (year + 1, (year + 1) % 100)
            return Period.straddling(year) if follows else None
        if "quarter" in parts:
            return Period(year * YEAR + 3 * int(parts["quarter"]) - 3, 3)
        if len(parts) == 1:
            return Period.year_of(year)
        month = int(parts["month"]) if "month" in parts else month_named(parts["name"])
        return Period(year * YEAR + month - 1, 1) if month else None
    return None


def month_named(name: str) -> int | None:
    return _months().get(plain(name).rstrip("."))


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {"sept": 9} | {
        plain(name).rstrip("."): number
        for language in ("en", "fr")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
