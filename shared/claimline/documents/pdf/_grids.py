"""Tables that are ruled: which cell each word is in, however its text wraps or its cells merge."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from claimline.documents.pdf._lines import Printed, Ruled, Word, printed_lines

Box = Sequence[float]
"""Left, bottom, right and top."""

_SAME_RULE = 3
_MOST_RULES = 5000


class _Frame(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


def page_lines(page: int, words: list[Word], rules: list[Box], dots: list[Box]) -> list[Printed]:
    """Group a PDF page's words into lines, with each ruled table as a single line.

    `dots` may be the bullets of a list.
    """
    lines: list[Printed] = []
    loose: list[Word] = []
    for enclosed, group in groupby(_framed(words, rules), lambda each: each[0] is not None):
        framed = list(group)
        if enclosed and (table := _table(page, framed)):
            lines += [*printed_lines(page, loose, dots), table]
            loose = []
        else:
            loose += [word for _, word in framed]
    return lines + printed_lines(page, loose, dots)


def _framed(words: list[Word], rules: list[Box]) -> Iterator[tuple[_Frame | None, Word]]:
    """Yield each word with the table cell around it, formed by the nearest rules on four sides, or
    None.
    """
    rules = rules if len(rules) <= _MOST_RULES else []
    upright = sorted(((a + c) / 2, b, d) for a, b, c, d in rules if d - b > c - a)
    level = [((b + d) / 2, a, c) for a, b, c, d in rules if d - b <= c - a]

    @cache
    def walls(y: int) -> list[float]:
        return [x for x, bottom, top in upright if bottom <= y <= top]

    @cache
    def floors(left: float, right: float) -> list[float]:
        # An underline does not reach from wall to wall.
        return sorted(y for y, a, b in level if a - _SAME_RULE <= left and right <= b + _SAME_RULE)

    for word in words:
        xs = walls(y := round(word.baseline + word.size / 4)) if upright else []
        frame = None
        if 0 < (at := bisect_left(xs, (word.left + word.right) / 2)) < len(xs):
            ys = floors(xs[at - 1], xs[at])
            if 0 < (row := bisect_left(ys, y)) < len(ys):
                frame = _Frame(xs[at - 1], ys[row - 1], xs[at], ys[row])
        yield frame, word


def _table(page: int, framed: list[tuple[_Frame | None, Word]]) -> Printed | None:
    inside: dict[_Frame, list[Word]] = {}
    for frame, word in framed:
        inside.setdefault(frame or _Frame(0, 0, 0, 0), []).append(word)
    columns = _distinct([frame.left for frame in inside])
    tops = _distinct([-frame.top for frame in inside])
    if len(columns) < 2 or len(tops) < 2 or len(columns) * len(tops) > 4 * _MOST_RULES:
        return None
    grid: list[list[Ruled | None]] = [[Ruled([], 1, 1) for _ in columns] for _ in tops]
    for frame, words in inside.items():
        across, down = (
            _covered(columns, frame.left, frame.right),
            _covered(tops, -frame.top, -frame.bottom),
        )
        places = [(y, x) for y in down for x in across]
        # Frames that overlap are a drawing's, and no table's.
        if not places or any((cell := grid[y][x]) is None or cell.lines for y, x in places):
            return None
        for y, x in places:
            grid[y][x] = None
        grid[down[0]][across[0]] = Ruled(printed_lines(page, words, []), len(across), len(down))
    cells = [[cell for cell in row if cell is not None] for row in grid]
    first = next((line for row in cells for cell in row for line in cell.lines), None)
    return first and first._replace(pieces=[], cells=cells)


def _distinct(places: list[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > _SAME_RULE:
            kept.append(place)
    return kept


def _covered(starts: list[float], start: float, end: float) -> range:
    return range(bisect_left(starts, start - _SAME_RULE), bisect_left(starts, end - _SAME_RULE))
