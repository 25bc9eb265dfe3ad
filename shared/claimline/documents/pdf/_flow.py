"""The order in which a PDF's lines are read, so that a sentence can cross a page unbroken."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low

from claimline.documents.blocks import Block
from claimline.documents.pdf._lines import SMALLER, Printed
from claimline.documents.pdf._unwrap import SENTENCE_END, Setting, paragraphs
from claimline.documents.tables import Spanning, table_of

_MARGIN = 2
_PAGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}(?=(?: (?:of|sur) | ?/ ?)\d+$|(?: [-–—])?$)")
# What a browser prints along the edges of a page, even of the only one.
_PRINTERS_MARK = re.compile(
    r"(?:https?|file)://\S+ \d+/\d+|\d{1,2}/\d{1,2}/\d{2,4}, \d{1,2}:\d\d(?: [AP]M)? .*"
    r"|Page \d+(?: of \d+)?"
)
_LONGEST_CELL = 6


def blocks_of(pages: list[list[Printed]]) -> list[Block]:
    setting = _setting(pages)
    body: list[Printed] = []
    notes: list[list[Printed]] = []
    for page in _without_furniture(pages, setting.size):
        cut = _start_of_footnotes(page, setting.size)
        body += page[:cut]
        notes.append(page[cut:])
    return [block for flow in (body, *notes) for block in _blocks(flow, setting)]


def _setting(pages: list[list[Printed]]) -> Setting:
    lines = [line for page in pages for each in page for line in _lines_in(each)]
    sizes = Counter[float]()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=1.0)
    # Only a sentence that runs on shows how far apart the lines of one paragraph are.
    steps = [a.baseline - b.baseline for a, b in pairwise(lines) if b.text[0].islower()]
    leading = median_low([step for step in steps if 0 < step < 3 * size] or [1.3 * size])
    words = {word.strip(".,;:()“”\"'").lower() for line in lines for word in line.text.split()}
    return Setting(size, leading, words)


def _lines_in(line: Printed) -> list[Printed]:
    return [each for row in line.cells for cell in row for each in cell.lines] or [line]


def _without_furniture(pages: list[list[Printed]], body_size: float) -> list[list[Printed]]:
    """Drop running heads and page numbers, which would land in the middle of a sentence."""
    edges = [_edges(page) for page in pages]
    shapes = ({_shape(page[at]) for at in edge} for page, edge in zip(pages, edges, strict=True))
    seen = Counter(shape for each in shapes for shape in each)
    often = max(2, len(pages) // 3)

    def is_furniture(line: Printed) -> bool:
        if line.cells:
            return False
        prose = line.text.endswith(".") and line.size >= SMALLER * body_size
        repeated = seen[_shape(line)] >= often and not prose and not _is_in_a_table(line)
        return repeated or bool(_PRINTERS_MARK.fullmatch(line.text))

    return [
        [line for at, line in enumerate(page) if at not in edge or not is_furniture(line)]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _edges(page: list[Printed]) -> set[int]:
    """Return the indexes of a page's first, last, highest and lowest lines, where running heads may
    be.
    """
    drawn = list(range(len(page)))
    placed = sorted(drawn, key=lambda at: page[at].baseline)
    return {*drawn[:_MARGIN], *drawn[-_MARGIN:], *placed[:1], *placed[-1:]}


def _is_in_a_table(line: Printed) -> bool:
    """Return whether a line looks like a table's row.

    A running head has its parts far apart, and a table's row has them near.
    """
    gaps = [after.left - piece.right for piece, after in pairwise(line.pieces)]
    return len(gaps) > 2 or (len(gaps) > 0 and 2 * line.size < max(gaps) < 8 * line.size)


def _shape(line: Printed) -> str:
    """Return the line with its page number blanked, so that a running head is the same on each
    page.
    """
    return _PAGE_NUMBER.sub("0", line.text)


def _start_of_footnotes(page: list[Printed], body_size: float) -> int:
    """Return the index where a page's small print begins, if it interrupts a sentence, or else the
    page's length.

    It is put off until the end of the document.
    """
    cut = len(page)
    while cut and page[cut - 1].size < SMALLER * body_size and not page[cut - 1].cells:
        cut -= 1
    return cut if cut and not SENTENCE_END.search(page[cut - 1].text) else len(page)


def _blocks(lines: list[Printed], setting: Setting) -> Iterator[Block]:
    prose: list[Printed] = []
    for shape, group in groupby(lines, lambda line: min(len(line.pieces), 2)):
        run = list(group)
        if shape != 1 and (table := _table(run) if shape else _ruled(run, setting)):
            yield from paragraphs(prose, setting)
            yield from table
            prose = []
        else:
            prose += run
    yield from paragraphs(prose, setting)


def _ruled(tables: list[Printed], setting: Setting) -> list[Block]:
    """Join ruled tables that follow one another into one table, which ran over several pages."""
    rows = [
        [Spanning(list(paragraphs(cell.lines, setting)), cell.columns, cell.rows) for cell in row]
        for table in tables
        for row in table.cells
    ]
    texts = [[block.text for cell in row for block in cell.blocks] for row in rows]
    # Its heading may be printed again on each page.
    return table_of(row for at, row in enumerate(rows) if not at or texts[at] != texts[0])


def _table(rows: list[Printed]) -> list[Block]:
    """Read a PDF's lines as a table if gaps run down through them all, or else return no blocks.

    Those in justified text do not.
    """
    # A heading over several columns would close the gaps between them.
    widest = max(len(row.pieces) for row in rows)
    pieces = [piece for row in rows if len(row.pieces) == widest for piece in row.pieces]
    starts: list[float] = []
    reached = float("-inf")
    for piece in sorted(pieces, key=lambda piece: piece.left):
        starts += [(piece.left + max(reached, piece.left - 99)) / 2] if piece.left > reached else []
        reached = max(reached, piece.right)
    running = sum(row.text[0].islower() for row in rows[1:]) * 2 >= len(rows)
    wordy = all(len(piece.line.text.split()) > _LONGEST_CELL for piece in pieces)
    figures = any(piece.line.text[:1].isdigit() for piece in pieces)
    if len(rows) < 2 or len(starts) < widest or wordy or (running and not figures):
        return []
    laid_out = []
    for row in rows:
        cells: list[list[Block]] = [[] for _ in starts]
        for piece in (piece for piece in row.pieces if piece.line.text):
            column = max(bisect_right(starts, (piece.left + piece.right) / 2) - 1, 0)
            cells[column].append(Block("paragraph", (piece.line,)))
        laid_out.append([Spanning(cell) for cell in cells])
    return table_of(laid_out)
