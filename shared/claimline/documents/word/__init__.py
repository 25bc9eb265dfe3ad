"""A Word document as its page shows it, with tracked changes accepted.

Not mammoth or docx2python: both read text that a style hides, lose or garble equations, and give
no paragraph's number to put a comment at.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from claimline.documents import maths
from claimline.documents.blocks import Block, Contents, Kind, Unreadable, block_of
from claimline.documents.tables import Spanning, table_of
from claimline.documents.text import addresses, is_title, one_line
from claimline.documents.word import _styles
from claimline.documents.word._runs import FALLBACK, REMOVED, Note, Runs, Words, is_placeholder
from claimline.documents.word._styles import Styles, value
from claimline.documents.word.package import Package, W
from claimline.method.messages import message

_PARAGRAPH = f"{W}p"
_MAX_PARAGRAPHS = 200_000
_NOT_READ = {
    "aFChunk": message(
        "unread.embedded",
        "A document that is embedded in this one was not read. Save it again in Word.",
    ),
    "diagramData": message("unread.diagram", "The words of a SmartArt diagram were not read."),
}


def read(package: Package) -> Contents:
    """Read a Word file into blocks: the body, with each text box after its paragraph, and then the
    notes.

    Raises `Unreadable`.
    """
    body, relations = package.body(), package.relations(package.main)
    parts = {relation.kind: relation.target for relation in relations.values()}
    styles = Styles(package.xml(parts.get("styles")))
    notes = dict(_notes(package, parts, styles))
    cited = {note: _cited_in(blocks) for note, blocks in notes.items()}
    numbers = {each: n for n, each in enumerate(paragraphs_of(body), start=1)}
    reader = _Reader(styles, Runs(styles, relations, cited), numbers)
    blocks = reader.blocks(body)
    for note, place in reader.notes.items():
        blocks += block_of("note", [(place, each.text) for each in notes.get(note, [])])
    return Contents(blocks, tuple(why for kind, why in _NOT_READ.items() if kind in parts))


def stored_title(package: Package) -> str:
    about = package.xml(package.related("", "core-properties"))
    return "" if about is None else one_line(about.findtext("{*}title") or "")


def paragraphs_of(body: Any) -> list[Any]:
    """List a Word body's paragraphs in the order that numbers them, with empty ones and those in
    tables.
    """
    copies = {each for fallback in body.iter(FALLBACK) for each in fallback.iter(_PARAGRAPH)}
    found = [each for each in body.iter(_PARAGRAPH) if each not in copies]
    if len(found) > _MAX_PARAGRAPHS:
        raise Unreadable(
            message(
                "file.many_paragraphs",
                "is over the limit of {limit:,} paragraphs.",
                limit=_MAX_PARAGRAPHS,
            ),
            code="too_large",
        )
    return found


def runs_of(paragraph: Any) -> list[Any]:
    """Return a paragraph's own runs, without those that a tracked change removes."""
    runs = paragraph.iter(f"{W}r")
    return [run for run in runs if next(run.iterancestors(_PARAGRAPH, *REMOVED)) is paragraph]


def _notes(
    package: Package, parts: Mapping[str, str], styles: Styles
) -> Iterator[tuple[Note, list[Block]]]:
    for kind in ("footnote", "endnote"):
        if (root := package.xml(name := parts.get(f"{kind}s", ""))) is not None:
            reader = _Reader(styles, Runs(styles, package.relations(name), {}), {})
            yield from (((kind, note.get(f"{W}id")), reader.blocks(note)) for note in root)


def _cited_in(note: list[Block]) -> list[str]:
    linked = [url for block in note for line in block.lines for _, url in line.links]
    return list(dict.fromkeys(linked + addresses(" ".join(block.text for block in note))))


class _Reader:
    def __init__(self, styles: Styles, runs: Runs, numbers: Mapping[Any, int]) -> None:
        self._styles, self._runs, self._numbers = styles, runs, numbers
        self.notes: dict[Note, int] = {}
        """Each note that is referred to, with the paragraph that does so."""

    def blocks(self, parent: Any) -> list[Block]:
        blocks: list[Block] = []
        held, place = Words(), 0
        children = list(_inside(parent, _PARAGRAPH, f"{W}tbl"))
        for child, following in zip(children, [*children[1:], None], strict=False):
            if child.tag != _PARAGRAPH:
                blocks += table_of(self._rows(child))
                continue
            settings = child.find(f"{W}pPr")
            look = self._styles.look(settings, "pStyle")
            words = self._runs.words(child, look)
            place = place if held.parts else self._numbers.get(child, 0)
            self.notes |= dict.fromkeys(words.notes, place)
            held.parts += words.parts
            held.boxes += words.boxes
            held.bold &= words.bold
            if _runs_on(settings) and following is not None and following.tag == _PARAGRAPH:
                continue
            blocks += [] if _styles.is_contents(look) else _paragraph(held, look, place)
            blocks += [block for box in held.boxes for block in self.blocks(box)]
            held = Words()
        return blocks

    def _rows(self, table: Any) -> list[list[Spanning]]:
        rows: list[list[Spanning]] = []
        merging: dict[int, tuple[list[Spanning], int]] = {}
        for row in _inside(table, f"{W}tr"):
            if row.find(f"{W}trPr/{W}del") is not None:
                continue
            column = _count(value(row.find(f"{W}trPr"), "gridBefore"))
            rows.append(cells := [Spanning((), column)] if column else [])
            for cell in _inside(row, f"{W}tc"):
                settings = cell.find(f"{W}tcPr")
                width, blocks = _count(value(settings, "gridSpan")) or 1, self.blocks(cell)
                if (
                    value(settings, "vMerge") in ("", "continue")
                    and column in merging
                    and not blocks
                ):
                    above, at = merging[column]
                    above[at] = above[at]._replace(rows=above[at].rows + 1)
                else:
                    merging[column] = cells, len(cells)
                    cells.append(Spanning(blocks, width))
                column += width
        return rows


def _inside(parent: Any, *tags: str) -> Iterator[Any]:
    """Yield an element's children with these tags, looking through content controls and tracked
    changes.
    """
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in (*REMOVED, FALLBACK) and len(child) and not _is_unsaid(child):
            yield from _inside(child, *tags)


def _is_unsaid(control: Any) -> bool:
    gallery = value(control.find(f"{W}sdtPr/{W}docPartObj"), "docPartGallery")
    # An empty control around a cell or a row still holds a place in its table.
    in_a_table = control.getparent().tag in (f"{W}tr", f"{W}tbl")
    return gallery == "Table of Contents" or (is_placeholder(control) and not in_a_table)


def _runs_on(settings: Any) -> bool:
    """Return whether a paragraph joins the next: its end was deleted, or it is a drop cap."""
    if settings is None:
        return False
    frame = settings.find(f"{W}framePr")
    drop_cap = frame is not None and frame.get(f"{W}dropCap", "none") != "none"
    return drop_cap or any(settings.find(f"{W}rPr/{tag}") is not None for tag in REMOVED)


def _paragraph(words: Words, look: _styles.Look, place: int) -> list[Block]:
    kind: Kind = "item" if "numPr" in look else "paragraph"
    found = block_of(kind, [(place, line) for line in maths.joined(words.parts).split("\n")])
    text = found[0].text if found else ""
    if _styles.is_heading(look) or (words.bold and ":" not in text and is_title(text)):
        return [block._replace(kind="heading") for block in found]
    return found


def _count(stated: str | None) -> int:
    return (
        int(stated) if stated and stated.isascii() and stated.isdigit() and len(stated) < 4 else 0
    )
