"""The dates of an archive, in whichever way its file writes them."""

import datetime
import re
from collections.abc import Sequence

from claimline.evidence.extract.dates import bare_date
from claimline.evidence.extract.values import iso_date

_FIGURES = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?:[T ,].*)?", re.ASCII)
_NAMED = re.compile(r"(\d\d?)[- ]([^\W\d]{3,9})[- ](\d{4}|\d\d)(?:[T ,].*)?")
_SERIAL = re.compile(r"[34]\d{4}(?:[.,]\d+)?", re.ASCII)
_SPREADSHEETS_DAY_ZERO = datetime.date(1899, 12, 30)


def read_dates(written: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """Convert a file's dates to ISO 8601, giving None and a warning for any that is unclear."""
    figures = [found for text in written if (found := _FIGURES.fullmatch(text))]
    orders = {int(f[1]) > 12 for f in figures if f[2] != "." and max(int(f[1]), int(f[3])) > 12}
    day_first = orders.pop() if len(orders) == 1 else None
    dates = [_date(text, day_first) for text in written]
    unclear = [text for text, date in zip(written, dates, strict=True) if text and not date]
    if not unclear:
        return dates, []
    others = f" and {len(unclear) - 1} more are" if unclear[1:] else " is"
    return dates, [
        f"the date {unclear[0][:40]!r}{others} ambiguous or unreadable, and left out. "
        "Write dates as 2024-03-31."
    ]


def _date(text: str, day_first: bool | None) -> str | None:
    if found := _FIGURES.fullmatch(text):
        one, other = int(found[1]), int(found[3])
        if max(one, other) > 12 or one == other:
            day_first = one > 12
        elif found[2] == ".":
            day_first = True
        day, month = (one, other) if day_first else (other, one)
        return None if day_first is None else iso_date(f"{_year(found[4])}-{month}-{day}")
    if found := _NAMED.fullmatch(text):
        return bare_date(f"{found[1]} {found[2]} {_year(found[3])}")
    if _SERIAL.fullmatch(text):
        return iso_date(str(_SPREADSHEETS_DAY_ZERO + datetime.timedelta(int(text[:5]))))
    return iso_date(text) or bare_date(text)


def _year(written: str) -> int:
    """Read a year of two or four figures.

    As in spreadsheets, two figures from 69 are in the last century.
    """
    return int(written) + (0 if len(written) == 4 else 1900 if int(written) > 68 else 2000)
