"""A document's blocks as a script: what is said, and of a table which part."""

import re
from collections.abc import Iterable, Iterator, Sequence

from claimline.documents import blocks as document
from claimline.documents.blocks import Cell, Row, link
from claimline.documents.footnote_marks import with_marks_in_brackets
from claimline.documents.tables import column_names, is_banner, is_figure
from claimline.documents.text import is_title
from claimline.inputs.drafts._blocks import (
    Block,
    Kind,
    addresses_in,
    is_sentence,
    states_something,
)
from claimline.inputs.markup import tidy
from claimline.inputs.times import CLOCK

_AUDIO = re.compile(
    r"\W*(?:audio|narrat\w+|voice|v\.?o\b|script|sound|dialog\w*|spoken|speech|words|voix|son\b)",
    re.I,
)
_SHOWN = re.compile(
    r"\W*(?:on.?screen text|text on.?screen|supers?|lower.thirds?|titles)\W*$", re.I
)
_SOURCES = re.compile(r"\W*(?:sources?|references?|citations?|links?)\W*$", re.I)
_VISUAL = re.compile(r"\W*(?:vid[eé]o|visual|picture|image|shot|b.roll|on.?screen)", re.I)
_TYPED_BULLET = re.compile(r"^(?:[-*–] (?!\d)|\d{1,2}[.)] (?=[^\W\d])|[•▪◦●■] ?)")
_TIME = re.compile(rf"{CLOCK}(?: ?[-–] ?{CLOCK})?")
_LEAST_PROSE = 8
_ROWS_ABOVE_A_SCRIPT = 4


def blocks(read: Iterable[document.Block]) -> Iterator[Block]:
    for block in read:
        if block.kind == "table":
            yield from _table(block.rows)
            continue
        lines = [(n.place, with_marks_in_brackets(tidy(n.marked))) for n in block.lines]
        kind: Kind = "heading" if block.kind == "heading" else "speech"
        if block.kind == "note" or (block.kind == "code" and not _is_fenced_prose(block)):
            kind = "direction"
        if kind == "speech":
            lines = [(place, _TYPED_BULLET.sub("", line)) for place, line in lines]
        yield Block(tuple(lines), kind)


def _is_fenced_prose(code: document.Block) -> bool:
    return any(n.text[0].isalpha() and is_sentence(n.text) for n in code.lines if n.text)


def _table(rows: Sequence[Row]) -> Iterator[Block]:
    heads, heading, spoken = _script_columns(rows)
    if not spoken:
        heads, heading = column_names(rows)
    for at, row in enumerate(rows):
        if is_banner(row) or at < heading.start:
            # A merged row names a part of the script.
            for block in (block for cell in row for block in _said(cell)):
                titled = len(row) > 1 and is_title(block.text)
                yield block._replace(kind="heading") if titled else block
        elif at in heading:
            yield from (b for cell in row if states_something(cell.text) for b in _said(cell))
        else:
            named = [*heads, *[""] * (len(row) - len(heads))]
            cells = list(zip(named, row, strict=False))
            cited = " ".join(b.text for h, cell in cells if _SOURCES.match(h) for b in _said(cell))
            links = "".join(map(link, addresses_in(cited)))
            for block in _script_row(cells, spoken) if spoken else _data_row(cells):
                *first, (place, last) = block.lines
                cites = block.kind in ("speech", "cell")
                yield block._replace(lines=(*first, (place, last + links))) if cites else block


def _script_columns(rows: Sequence[Row]) -> tuple[list[str], range, list[int]]:
    """Return a two-column script's headings, their row, and which columns are spoken."""
    for at, row in enumerate(rows[:_ROWS_ABOVE_A_SCRIPT]):
        heads = [cell.text for cell in row]
        if is_banner(row) or any(len(head.split()) > 4 or is_sentence(head) for head in heads):
            continue
        below = rows[at + 1 :]
        texts = [
            [r[n].text for r in below if n < len(r) and not is_banner(r)] for n in range(len(row))
        ]
        # "Shots" or "Words" may as well head a column of figures.
        worded = [n for n in range(len(row)) if any(len(text.split()) > 2 for text in texts[n])]
        spoken = [n for n in worded if _AUDIO.match(heads[n])]
        beside = [n for n in worded if not _VISUAL.match(heads[n])]
        pictures = (texts[n] for n, head in enumerate(heads) if _VISUAL.match(head))
        if not spoken and beside and any(not all(map(is_figure, each)) for each in pictures):
            spoken = [max(beside, key=lambda n: sum(map(len, texts[n])))]
        if spoken:
            return heads, range(at, at + 1), spoken
    return [], range(0), []


def _script_row(cells: Sequence[tuple[str, Cell]], spoken: Sequence[int]) -> Iterator[Block]:
    """Yield the blocks of one row of a two-column script: the spoken cell first, since what is
    shown leans on it.
    """
    yield from (block for n, (_, cell) in enumerate(cells) if n in spoken for block in _said(cell))
    for n, (head, cell) in enumerate(cells):
        kind: Kind = "shown" if _SHOWN.match(head) else "direction"
        yield from (block._replace(kind=kind) for block in _said(cell) if n not in spoken)


def _data_row(cells: Sequence[tuple[str, Cell]]) -> Iterator[Block]:
    """Turn a table's row into statements: a sentence as it stands, and any other value with its
    row's and column's name.
    """
    names: list[str] = []
    naming, unused = True, list[Block]()
    filled = [(head, cell) for head, cell in cells if cell.blocks and cell.continues != "left"]
    for at, (head, cell) in enumerate(filled):
        said, text = list(_said(cell)), cell.text
        if _SOURCES.match(head) or (at == 0 and _TIME.fullmatch(text)):
            unused += said
        elif len(text.split()) >= _LEAST_PROSE or (states_something(text) and not is_figure(text)):
            yield from said
        elif naming and at < len(filled) - 1 and (at == 0 or _names_too(text, head)):
            names.append(tidy(text))
            unused += said
        else:
            naming, unused = False, []
            value = " ".join(block.text for block in blocks(cell.blocks))
            label = ", ".join(filter(None, (*names, tidy(head))))
            place = next((block.lines[0][0] for block in blocks(cell.blocks)), 0)
            if place and any(map(str.isalnum, text)):
                yield Block(((place, f"{label}: {value}" if label else value),), "cell")
    yield from (block._replace(kind="direction") for block in unused)


def _names_too(text: str, head: str) -> bool:
    """Return whether a cell after the first is still part of its row's name, as a year is after a
    town.
    """
    dates = re.match(r"(?:year|date|period|quarter|month|année)\b", head, re.IGNORECASE)
    return bool(dates) or not re.search(r"\d", text)


def _said(cell: Cell) -> Iterator[Block]:
    """Yield a cell's blocks. Those of a merged cell are said once, where it begins."""
    return blocks(() if cell.continues else cell.blocks)
