"""Dates such as 01/02/2024, which only the others in their table can give an order."""

import re
from collections.abc import Sequence

from claimline.evidence.statistics.frames import Row
from claimline.figures.series.periods import YEAR

_DAY = re.compile(r"(\d\d?)([/.-])(\d\d?)\2([12]\d{3})(?: \d\d?:\d\d(?::\d\d)?)?")
_ROWS_SAMPLED = 100


def with_months(rows: Sequence[Row]) -> Sequence[Row]:
    """Return the rows with each such date as 2024-02, or unchanged if the order is in doubt."""
    if not _days_in(rows[:_ROWS_SAMPLED]):
        return rows
    days = _days_in(rows)
    at = _place_of_the_month(list(days.values()))
    if at is None:
        return rows
    months: dict[object, str] = {cell: f"{day[2]}-{day[at]:02}" for cell, day in days.items()}
    return [[months.get(cell, cell) for cell in row] for row in rows]


def _days_in(rows: Sequence[Row]) -> dict[str, tuple[int, int, int]]:
    found = (_DAY.fullmatch(cell) for row in rows for cell in row if isinstance(cell, str))
    return {each[0]: (int(each[1]), int(each[3]), int(each[4])) for each in found if each}


def _place_of_the_month(days: Sequence[tuple[int, int, int]]) -> int | None:
    firsts, seconds, years = map(set, zip(*days, strict=True))
    possible = [at for at, parts in enumerate((firsts, seconds)) if max(parts) <= YEAR]
    if len(possible) == 1 or all(first == second for first, second, _ in days):
        return next(iter(possible), None)
    # No table gives only the first days of January, year after year.
    if possible and len(years) > 1:
        for at, (months, others) in enumerate(((firsts, seconds), (seconds, firsts))):
            if others == {1} and len(months) > 1:
                return at
    return None
