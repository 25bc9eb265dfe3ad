"""What every kind of document is read into."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from claimline.documents.text import one_line
from claimline.errors import BadInput

_MARK = "\ue000"
LINK = re.compile(f"{_MARK}([^{_MARK}]*){_MARK}")
"""Finds what `link` wrote."""

Kind = Literal["paragraph", "heading", "item", "table", "note", "code"]
"""An `item` is one of a list, and a `note` is a footnote or an endnote."""


class Unreadable(BadInput):
    """A document cannot be read. The message names the cause, and goes after the file's name."""

    code = "damaged_document"


class Line(NamedTuple):
    place: int
    """From 1: its line in Markdown, its paragraph in Word and HTML, and its page in a PDF."""
    text: str
    links: tuple[tuple[int, str], ...] = ()
    """Each address, with the offset in `text` at which the words that cite it end."""

    @property
    def marked(self) -> str:
        """Return the line's text with a `link` marker at each place where it cites an address."""
        cuts = [0, *(at for at, _ in self.links)]
        cited = zip(cuts, self.links, strict=False)
        return "".join(self.text[a:b] + link(url) for a, (b, url) in cited) + self.text[cuts[-1] :]


class Cell(NamedTuple):
    blocks: tuple["Block", ...] = ()
    continues: Literal["left", "above"] | None = None
    """A merged cell stands in each place that it covers. This says where it came from."""

    @property
    def text(self) -> str:
        return " ".join(filter(None, (block.text for block in self.blocks)))


Row = tuple[Cell, ...]


class Block(NamedTuple):
    kind: Kind
    lines: tuple[Line, ...] = ()
    rows: tuple[Row, ...] = ()
    """A table's cells, each under its own column. A table has no `lines`."""

    @property
    def text(self) -> str:
        cells = (cell for row in self.rows for cell in row if not cell.continues)
        return " ".join(filter(None, [n.text for n in self.lines] + [c.text for c in cells]))


class Contents(NamedTuple):
    blocks: list[Block]
    unread: tuple[str, ...] = ()
    """A sentence for each part that a reader would see, but that could not be read."""


def link(url: str) -> str:
    """Wrap an address in marker characters, so that it can travel inside a text after the words
    that cite it.
    """
    return f"{_MARK}{''.join(url.replace(_MARK, '').split())}{_MARK}"


def unmarked(text: str) -> str:
    """Remove the marker character from a document's text, so that none of it can pass for
    a `link`.
    """
    return text.replace(_MARK, "")


def line_of(place: int, marked: str) -> Line:
    """Make a `Line` from a text, tidying its spaces and taking out its `link` markers as links."""
    if _MARK not in marked:
        return Line(place, one_line(marked))
    parts, text, links, spaced = LINK.split(marked), "", [], False
    for words, url in zip(parts[::2], [*parts[1::2], ""], strict=True):
        if said := one_line(words):
            # The space before a citation's mark goes with it, in "tall [1]."
            apart = words[0].isspace() or (spaced and said[0] not in ".,;:!?)")
            text += (" " if text and apart else "") + said
        spaced = words[-1].isspace() if words else spaced
        if url:
            links.append((len(text), url))
    return Line(place, text, tuple(links))


def block_of(kind: Kind, lines: Iterable[tuple[int, str]]) -> list[Block]:
    """Make a list of one `Block` from numbered lines of text, or an empty list if they
    are blank.
    """
    kept = tuple(line for each in lines if (line := line_of(*each)).text or line.links)
    return [Block(kind, kept)] if kept else []
