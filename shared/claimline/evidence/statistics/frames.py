"""Finding the tables in a sheet: the lines above each, its headings, its rows and its notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from claimline.documents.sheets import Value
from claimline.evidence.statistics.headings import period_in, text_of
from claimline.evidence.statistics.numbers import is_missing, is_number

Row = list[Value]

_ABOUT_THE_TABLE = re.compile(
    r".*:|title|titre|unit(?:s|é| of measure)?|(?:data )?source(?: dataset id)?"
    r"|dataset|cdid|preunit|url"
    r"|(?:important )?notes?|(?:last )?updated?(?: date)?|release date|next release|time frequency",
    re.IGNORECASE,
)
_MOST_HEADER_ROWS = 5


@dataclass
class Frame:
    above: list[str] = field(default_factory=list)
    header: list[Row] = field(default_factory=list)
    rows: list[tuple[str, Row]] = field(default_factory=list)
    """Each with the line that heads its part of the table."""
    below: list[str] = field(default_factory=list)

    def headings(self) -> list[list[str]]:
        """Return each column's headings, from the top. A blank goes on from its left neighbour."""
        width = max(map(len, self.header))
        levels = [[*map(text_of, row), *[""] * (width - len(row))] for row in self.header]
        for upper, lower in pairwise(levels):
            for x in range(1, width):
                if not upper[x] and lower[x] and (x > 1 or lower[0]):
                    upper[x] = upper[x - 1] if x > 1 else ""
        return [list(dict.fromkeys(filter(None, column))) for column in zip(*levels, strict=True)]


def frames_in(rows: Sequence[Row]) -> Iterator[Frame]:
    frame, section = Frame(), ""
    for row in rows:
        filled = [cell for cell in dict.fromkeys(row) if cell != ""]
        if not filled or (frame.rows and row in frame.header and not frame.below):
            continue
        if line := _line(row, filled, frame):
            section = line if frame.header else ""
            (frame.below if frame.header else frame.above).append(line)
        elif not frame.header or (not frame.rows and _goes_on(frame, row)):
            frame.header.append(row)
        elif frame.rows and _starts_another(frame, row):
            title = frame.above[:-1] + frame.below[-1:]
            yield Frame(frame.above, frame.header, frame.rows, frame.below[:-1])
            frame, section = Frame(title, [row]), ""
        elif not frame.rows and _is_wider(frame, row):
            frame.above += [" ".join(map(text_of, filter(None, each))) for each in frame.header]
            frame.above += frame.below
            frame.header, frame.below, section = [row], [], ""
        else:
            frame.rows.append((section, row))
            frame.below = []
    if frame.rows:
        yield frame


def _line(row: Row, filled: list[Value], frame: Frame) -> str:
    """Return the row as one line of text, if it is a title or a note and no part of the grid."""
    first = text_of(filled[0])
    if len(filled) == 1:
        spans_columns = (
            row[0] == "" and not frame.rows and (frame.header or row.count(filled[0]) > 1)
        )
        is_a_bare_row = frame.header and (is_number(filled[0]) or period_in(filled[0])) and row[1:]
        return "" if spans_columns or is_a_bare_row else first
    if len(filled) == 2 and _ABOUT_THE_TABLE.fullmatch(first) and not is_number(filled[1]):
        return f"{first.rstrip(': ')}: {filled[1]}"
    return ""


def _goes_on(frame: Frame, row: Row) -> bool:
    """Return whether a row is one more of headings."""
    last = frame.header[-1]
    if len(frame.header) == _MOST_HEADER_ROWS or frame.below:
        return False
    if any(is_number(cell) and not period_in(cell) for cell in row):
        return False
    if row[0] in ("", last[0]):
        return True
    words = [cell for cell in row[1:] if not is_missing(cell)]
    has_spans = last[0] == "" and any(b in ("", a) for a, b in pairwise(last[1:]))
    return (
        has_spans
        and len(words) > 1
        and not period_in(row[0])
        and not any(map(period_in, last[1:]) if all(map(period_in, words)) else ())
    )


def _is_wider(frame: Frame, row: Row) -> bool:
    """Return whether these are the headings, and those so far were a title with commas in it."""
    if any(is_number(cell) and not period_in(cell) for cell in row) or period_in(row[0]):
        return False
    width = max(sum(cell != "" for cell in each) for each in frame.header)
    named = sum(not is_missing(cell) for cell in row)
    return named > width + (frame.header[-1][0] == "") or (
        named == width == len(row) and not any(map(period_in, row))
    )


def _starts_another(frame: Frame, row: Row) -> bool:
    """Return whether it has headings where the last row had numbers."""
    if row == frame.header[0]:
        return True
    if period_in(row[0]) or any(is_number(cell) and not period_in(cell) for cell in row):
        return False
    last = frame.rows[-1][1]
    over = [b for a, b in zip(last, row, strict=False) if is_number(a) and not period_in(a)]
    over = [cell for cell in over if not is_missing(cell)]
    if not over:
        return False
    years = [found[0].first for cell in over if (found := period_in(cell))]
    if len(years) == len(over):
        in_steps = len({b - a for a, b in pairwise(years)}) == 1 and years[0] != years[1]
        return in_steps and (row[0] in ("", frame.header[-1][0]) or bool(frame.below))
    return not any(map(is_number, row)) and (len(over) > 1 or bool(frame.below))
