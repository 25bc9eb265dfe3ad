"""Tables: laying merged cells out, naming the columns, and writing the rows as text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from claimline.documents.blocks import Block, Cell, Row
from claimline.documents.text import one_line

MAX_COLUMNS = 64
"""No cell is spread past this column, so a small file cannot claim a vast table."""
_LONGEST_REPEATED = 80
_LONGEST_NAME = 8
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d(?:[-–/]\d{2,4})?\b|\b[QH][1-4]\b")
_OPENS_WITH_A_FIGURE = re.compile(r"[^\w(]*\d")


class Spanning(NamedTuple):
    """A table's cell as its file writes it: once, with how many columns and rows it covers."""

    blocks: Sequence[Block]
    columns: int = 1
    rows: int = 1


def table_of(written: Iterable[Iterable[Spanning]]) -> list[Block]:
    """Make a table in which a merged cell stands in every place that it covers."""
    rows: list[Row] = []
    until: dict[int, int] = {}
    for at, cells in enumerate(written):
        row: list[Cell] = []
        for cell in (*cells, None):
            while until.get(len(row), 0) > at and len(row) < len(rows[-1]):
                above = rows[-1][len(row)]
                row.append(above if above.continues else Cell(above.blocks, "above"))
            if cell is None:
                break
            columns = range(len(row), min(len(row) + cell.columns, MAX_COLUMNS))
            until |= dict.fromkeys(columns if cell.rows > 1 else (), at + cell.rows)
            row.append(first := Cell(tuple(cell.blocks)))
            row += [Cell(first.blocks, "left")] * (len(columns) - 1)
        rows.append(tuple(row))
    filled = tuple(row for row in rows if any(cell.blocks for cell in row))
    return [Block("table", rows=filled)] if filled else []


def is_banner(row: Row) -> bool:
    """Return whether a row is one cell from edge to edge, which names the table or a part of it."""
    return all(cell.continues == "left" for cell in row[1:])


def is_figure(text: str) -> bool:
    """Return whether a cell gives an amount. A year alone names a row or a column."""
    return bool(_OPENS_WITH_A_FIGURE.match(_YEAR.sub("x", text)))


def column_names(rows: Sequence[Row]) -> tuple[list[str], range]:
    """Find a table's heading rows, and return each column's name and those rows.

    Both are empty if it has none.
    """
    first = next((at for at, row in enumerate(rows) if not is_banner(row)), len(rows))
    end = first
    while end < len(rows) - 1 and _names_columns(rows[end]):
        end += 1
        # A name over several columns has theirs below it.
        if not any(cell.continues == "left" for cell in rows[end - 1]):
            break
    columns = zip(*rows[first:end], strict=False)
    names = [" ".join(dict.fromkeys(filter(None, (c.text for c in each)))) for each in columns]
    return names, range(first, end)


def _names_columns(row: Row) -> bool:
    texts = [cell.text for cell in row]
    return not any(
        is_figure(text) or len(text.split()) > _LONGEST_NAME or re.search(r"\w{4}[.!]$", text)
        for text in texts
    )


def text_lines(blocks: Iterable[Block]) -> Iterator[str]:
    """Turn a document's blocks into lines of plain text: one for each block but code, and each row
    of a table.
    """
    for block in blocks:
        if block.kind == "table":
            rows = (" | ".join(cell_texts(row)).strip("| ") for row in block.rows)
            yield from filter(None, map(one_line, rows))
        elif block.kind != "code" and (text := block.text):
            yield text


def cell_texts(row: Row) -> list[str]:
    """Return the text of each cell in a table's row.

    A merged cell is repeated if it is a short name.
    """
    if is_banner(row):
        return ["" if row[0].continues else row[0].text]
    return ["" if cell.continues and _is_long(cell) else cell.text for cell in row]


def _is_long(cell: Cell) -> bool:
    return len(cell.blocks) > 2 or len(cell.text) > _LONGEST_REPEATED
