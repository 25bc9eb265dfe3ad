"""An archive's rows, as spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

_SEPARATORS = ",;\t|"
_LINES_ABOVE = 20
_MOST_LINES_A_ROW = 200


class Table(NamedTuple):
    headings: list[str]
    separator: str
    first_line: int
    """The index of the line below the headings."""


def table_in(lines: Sequence[str], are_headings: Callable[[list[str]], bool]) -> Table | None:
    """Find the row of headings, below any title."""
    for at, line in enumerate(islice(filter(None, lines), _LINES_ABOVE)):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if are_headings(cells):
                return Table(cells, separator, lines.index(line, at) + 1)
    return None


def rows_of(lines: Sequence[str], table: Table, warnings: list[str]) -> Iterator[dict[str, str]]:
    """Yield each row of a table as a dict, keyed by its headings.

    One with an unclosed quotation mark is named and left out.
    """
    at = table.first_line
    while at < len(lines):
        cells, length = _row_at(lines, at, table)
        if cells is None:
            warnings.append(f"line {at + 1} is left out: a quotation mark in it is not closed.")
        elif any(map(str.strip, cells)) and cells != table.headings:
            # Of two columns with one heading, the first counts.
            yield dict(reversed(list(zip(table.headings, cells, strict=False))))
        at += length


def _row_at(lines: Sequence[str], at: int, table: Table) -> tuple[list[str] | None, int]:
    """Return a row's cells and how many lines they take, or None if it would swallow other rows."""
    following = (f"{lines[n]}\n" for n in range(at, min(at + _MOST_LINES_A_ROW, len(lines))))
    reader = csv.reader(following, delimiter=table.separator, skipinitialspace=True)
    cells = next(reader)
    row_end = re.compile(rf"{re.escape(table.separator)} ?\"?https?://.*\n|\n\Z")
    swallows = any(
        row_end.search(cell) and cell.count(table.separator) >= len(table.headings) - len(cells)
        for cell in cells
        if "\n" in cell and table.separator in cell
    )
    return (None, 1) if swallows else (cells, reader.line_num)
