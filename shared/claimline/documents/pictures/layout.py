"""Puts the lines that were read in a picture together into paragraphs, by where they stand."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from claimline.language.stems import COMMON_WORDS

# In heights of a line's box, which has a margin of its own.
_WIDEST_SPACE = 1.0
_WIDEST_LEADING = 0.7
_LEAST_SHARE_OF_HEIGHT = 0.6
_BULLET = re.compile(r"[•·▪●*–—-] |[•▪●]|\d{1,2}[.)] (?=\D)")
_BROKEN_WORD = re.compile(r"[^\W\d_]-$")


class Box(NamedTuple):
    """A rectangle in a picture, in pixels from the top left."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def shared_width(self, other: "Box") -> int:
        """Return how many pixels this box and another overlap from side to side.

        A gap is negative.
        """
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> int:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def is_level_with(self, other: "Box") -> bool:
        return self.shared_height(other) > min(self.height, other.height) / 2

    def around(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def scaled(self, times: float) -> "Box":
        return Box(*(round(side * times) for side in self))


class Printed(NamedTuple):
    """A line or paragraph of text that was read in a picture, with its box."""

    text: str
    box: Box
    doubtful: tuple[str, ...] = ()
    """The words of `text` that may be misread."""


def paragraphs(pieces: Iterable[Printed]) -> list[Printed]:
    """Group the pieces of text read in a picture into paragraphs, from the top down.

    Columns and labels stay apart.
    """
    found: list[list[Printed]] = []
    for line in _lines(pieces):
        above = next((each for each in reversed(found) if _is_under(each[-1], line)), None)
        if above and not _begins_anew(above[-1], line):
            above.append(line)
        else:
            bullet = _BULLET.match(line.text)
            found.append([line._replace(text=line.text[bullet.end() if bullet else 0 :].strip())])
    return [paragraph for lines in found if (paragraph := _joined(lines)).text]


def runs_on(text: str, following: str) -> bool:
    """Return whether a text's last sentence plainly continues in `following`."""
    if not text or text.rstrip("\"”’»') ").endswith(tuple(".!?")):
        return False
    is_open = text.endswith(",") or text.split()[-1].lower() in COMMON_WORDS
    # Some writers use no capitals at all, and then a small letter tells nothing.
    return (is_open and not _opens(following)) or (following[:1].islower() and not text.islower())


def _opens(line: str) -> bool:
    """Return whether a line begins as a sentence does, with a capital on a word such as "The"."""
    first = line.partition(" ")[0]
    return first.istitle() and first.lower() in COMMON_WORDS and not line.istitle()


def _lines(pieces: Iterable[Printed]) -> list[Printed]:
    """Join pieces of text that stand side by side into lines, since wide spaces make the detector
    part them.
    """
    rows: list[list[Printed]] = []
    for piece in sorted(pieces, key=lambda each: each.box.left):
        if row := next((each for each in rows if _is_beside(each[-1].box, piece.box)), None):
            row.append(piece)
        else:
            rows.append([piece])
    return sorted(map(_joined, rows), key=lambda line: line.box.top)


def _is_beside(left: Box, right: Box) -> bool:
    near = -left.shared_width(right) < _WIDEST_SPACE * min(left.height, right.height)
    return near and left.is_level_with(right)


def _is_under(above: Printed, line: Printed) -> bool:
    low, high = sorted((above.box.height, line.box.height))
    near = -above.box.shared_height(line.box) < _WIDEST_LEADING * high
    # Letters with no tall or deep strokes have a low box, so a wrapped line may differ more.
    alike = low > _LEAST_SHARE_OF_HEIGHT * high or runs_on(above.text, line.text)
    return near and alike and above.box.shared_width(line.box) > 0


def _begins_anew(above: Printed, line: Printed) -> bool:
    """Return whether a line starts a new paragraph: it is a list's item, or follows a heading or an
    account's name.
    """
    is_a_handle = above.text.split()[-1].startswith("@") or above.text.startswith("@")
    is_flush = abs(above.box.left - line.box.left) < line.box.height / 2
    stops_short = above.box.right - above.box.left < (line.box.right - line.box.left) / 2
    is_a_heading = is_flush and stops_short and not runs_on(above.text, line.text)
    return is_a_handle or is_a_heading or _opens(line.text) or bool(_BULLET.match(line.text))


def _joined(parts: list[Printed]) -> Printed:
    whole = parts[0]
    for part in parts[1:]:
        joint = "" if _BROKEN_WORD.search(whole.text) else " "
        text = f"{whole.text}{joint}{part.text}".strip()
        whole = Printed(text, whole.box.around(part.box), whole.doubtful + part.doubtful)
    return whole
