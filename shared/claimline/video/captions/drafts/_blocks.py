"""What every format of draft is read into."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

_LINK = "\ue000"
_AUDIO = re.compile(
    r"\W*(?:audio|narrat\w+|voice|v\.?o\b|script|sound|dialog\w*|spoken|speech|words|voix|son\b)",
    re.I,
)
_SHOWN = re.compile(
    r"\W*(?:on.?screen text|text on.?screen|supers?|lower.thirds?|titles)\W*$", re.I
)
_SOURCES = re.compile(r"\W*(?:sources?|references?|citations?|links?)\W*$", re.I)
_VISUAL = re.compile(r"\W*(?:vid[eé]o|visual|picture|image|shot|b.roll|on.?screen)", re.I)

LINK = re.compile(f"{_LINK}([^{_LINK}]*){_LINK}")
"""Finds what `link` wrote."""

Kind = Literal["speech", "heading", "shown", "direction"]


class Block(NamedTuple):
    """A paragraph, a bullet or a cell's paragraph."""

    lines: tuple[tuple[int, str], ...]
    """Each with its number in the file, or in Word its paragraph's."""
    kind: Kind = "speech"
    """Of a direction, only any on-screen text counts."""
    speaker: str | None = None

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.lines).strip()


Cell = Sequence[Block]


def link(url: str) -> str:
    """Stands in the text, after the words that cite the address."""
    return f"{_LINK}{url.replace(_LINK, '')}{_LINK}"


def table_blocks(rows: Sequence[Sequence[Cell]]) -> Iterator[Block]:
    """A script's table gives its spoken column first, since what is shown leans on it."""
    heads = [" ".join(block.text for block in cell) for cell in rows[0]] if rows else []
    if any(len(head.split()) < 5 and (_AUDIO.match(head) or _VISUAL.match(head)) for head in heads):
        rows = rows[1:]
    else:
        heads = [""] * len(heads)
    spoken = [n for n, head in enumerate(heads) if _AUDIO.match(head)] or _spoken_columns(
        rows, heads
    )
    for row in rows:
        # A merged row names a part of the script.
        if len(row) == 1 < len(heads):
            yield from (b._replace(kind="heading") if is_title(b.text) else b for b in row[0])
            continue
        cells = list(enumerate(zip(heads, row, strict=False)))
        said = [block for n, (_, cell) in cells if n in spoken for block in cell]
        cited = " ".join(b.text for _, (head, cell) in cells if _SOURCES.match(head) for b in cell)
        yield from (_citing(block, cited) for block in said)
        for n, (head, cell) in cells:
            kind: Kind = "shown" if _SHOWN.match(head) else "direction"
            yield from (block._replace(kind=kind) for block in cell if n not in spoken)


def is_title(text: str) -> bool:
    """Short, with no full stop, and with every longer word in capitals or capitalised."""
    words = re.findall(r"[^\W\d_]{4,}", re.sub(r"\([^()]*\)", "", text))
    cased = bool(words) and all(word[0].isupper() for word in words)
    return cased and len(text.split()) <= 8 and not text.endswith(tuple('.?!,;"”]'))


def addresses_in(text: str) -> list[str]:
    from claimline.video.descriptions import listed_links

    return [each.url for each in listed_links(LINK.sub(r" \1 ", text))]


def _spoken_columns(rows: Sequence[Sequence[Cell]], heads: Sequence[str]) -> list[int]:
    """Beside a picture's column, or of two with no heading, the one with more in it; else all."""
    columns = [n for n, head in enumerate(heads) if not _VISUAL.match(head)]
    if len(heads) != 2 and len(columns) == len(heads):
        return columns

    def size(n: int) -> int:
        texts = (block.text for row in rows if n < len(row) for block in row[n])
        # By custom the sound is on the right.
        return sum(map(len, texts)) * (1 + n)

    return [max(columns, key=size)] if columns else []


def _citing(block: Block, cited: str) -> Block:
    *first, (number, last) = block.lines
    return block._replace(lines=(*first, (number, last + "".join(map(link, addresses_in(cited))))))
