"""A page's printed lines, with what is raised told from what stands on the line."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from claimline.documents.blocks import Line, line_of, link, unmarked
from claimline.documents.text import superscript

SMALLER = 0.9
_LEAST_RISE = 0.15
_LEAST_GUTTER = 0.9
_LEAST_PROSE = 5
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_NUMBER = re.compile(r"[0-9]{1,5}")
_BULLET = re.compile("[•▪◦●■\uf0b7\uf0a7]")
_MARKER = re.compile(r"\W|\(?\w{1,2}[.)]|\[\d+\]|\d+(?:\.\d+)+\.")


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    spaced: bool
    """A space or a gap comes before it."""
    link: str


class Piece(NamedTuple):
    """Words between two wide gaps, which may be a table's cell."""

    line: Line
    left: float
    right: float


class Printed(NamedTuple):
    line: Line
    size: float
    baseline: float
    bold: bool
    pieces: list[Piece]
    bulleted: bool
    cells: Sequence[Sequence["Ruled"]] = ()
    """Of a ruled table, which stands among the lines as its first one."""

    @property
    def text(self) -> str:
        return self.line.text

    @property
    def page(self) -> int:
        return self.line.place


class Ruled(NamedTuple):
    """A cell of a ruled table, with how many columns and rows it covers."""

    lines: list[Printed]
    columns: int
    rows: int


def printed_lines(page: int, words: list[Word], dots: Sequence[Sequence[float]]) -> list[Printed]:
    """Group a page's words into lines.

    `dots` are the boxes of small shapes, since a browser draws its bullets.
    """
    lines = (_printed(page, row, dots) for row in _without_line_numbers(_rows(words)) if row)
    return [line for line in lines if line.text]


def _rows(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for before, word in pairwise([None, *words]):
        if before and word and _is_beside(before, word):
            rows[-1].append(word)
        elif word:
            rows.append([word])
    return rows


def _is_beside(before: Word, word: Word) -> bool:
    return abs(word.baseline - before.baseline) < 0.6 * max(word.size, before.size)


def _without_line_numbers(rows: list[list[Word]]) -> list[list[Word]]:
    """Drop the numbers that count a manuscript's lines, in either margin."""
    columns: defaultdict[tuple[int, int], list[Word]] = defaultdict(list)
    for row in rows:
        for word, beside in (
            ((row[0], row[1:2]), (row[-1], row[-2:-1])) if row[1:] else [(row[0], [])]
        ):
            if _NUMBER.fullmatch(word.text) and all(_gap(word, b) > 0.6 * b.size for b in beside):
                # They may be set flush left or flush right.
                columns[0, round(word.left / 3)].append(word)
                columns[1, round(word.right / 3)].append(word)
    prose = {round(row[1].baseline / 2): row for row in rows if _is_prose(row)}
    numbers = {word for column in columns.values() if _counts(column, prose) for word in column}
    return [[word for word in row if word not in numbers] for row in rows] if numbers else rows


def _counts(column: list[Word], prose: dict[int, list[Word]]) -> bool:
    """Return whether a column of numbers counts the lines of a text: they rise evenly beside
    running prose.

    Those of a table or a list do not.
    """
    steps = [int(below.text) - int(above.text) for above, below in pairwise(column)]
    if not steps or max(steps.count(1), steps.count(5)) < 0.8 * len(steps):
        return False
    heights = (round(word.baseline / 2) for word in column)
    beside = [
        row for at in heights if (row := prose.get(at) or prose.get(at - 1) or prose.get(at + 1))
    ]
    opening = (next((w.text for w in row if w not in column and w.text), "") for row in beside)
    years = all(1500 < int(word.text) < 2100 for word in column)
    runs_on = any(word[:1].islower() for word in opening)
    return 4 * len(beside) >= len(column) and (runs_on or (len(column) > 2 and not years))


def _is_prose(row: list[Word]) -> bool:
    gaps = (_gap(a, b) > 2 * b.size for a, b in pairwise(row[1:-1]))
    return sum(word.text[:1].isalpha() for word in row) >= _LEAST_PROSE and not any(gaps)


def _gap(one: Word, other: Word) -> float:
    return max(other.left - one.right, one.left - other.right)


def _printed(page: int, row: list[Word], dots: Sequence[Sequence[float]]) -> Printed:
    main = max(row, key=lambda word: (any(map(str.isalpha, word.text)), round(word.size)))
    typed = len(row) > 1 and _BULLET.fullmatch(row[0].text)
    row = row[1:] if typed else row
    drawn = any(
        0 < row[0].left - right < 2 * main.size and -1 < bottom - main.baseline < main.size / 2
        for _, bottom, right, _ in dots
    )
    groups = [[row[0]]]
    for before, word in pairwise(row):
        marker = before is row[0] and _MARKER.fullmatch(before.text)
        if _gap(before, word) > _LEAST_GUTTER * main.size and not marker:
            groups.append([])
        groups[-1].append(word)
    pieces = [
        Piece(
            line_of(page, "".join(_written(g, main))),
            min(w.left for w in g),
            max(w.right for w in g),
        )
        for g in groups
    ]
    line = line_of(page, " ".join(piece.line.marked for piece in pieces))
    bold = all(word.bold for word in row)
    return Printed(
        line=line,
        size=main.size,
        baseline=main.baseline,
        bold=bold,
        pieces=pieces,
        bulleted=bool(typed or drawn),
    )


def _written(words: list[Word], main: Word) -> Iterator[str]:
    for before, word in zip([None, *words], words, strict=False):
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), word.text)
        spaced, close = word.spaced, before is not None and _gap(before, word) < 0.2 * main.size
        # A table's cell may stand higher than the next, but is then neither smaller nor close.
        if word.baseline - main.baseline > _LEAST_RISE * main.size and (
            word.size < SMALLER * main.size or close
        ):
            text, spaced = superscript(text, before.text if before else ""), spaced and not close
        yield " " * spaced + unmarked(text) + (link(word.link) if word.link else "")
