"""Elements as blocks. It knows HTML's tags, and those in which the extractor gives an article."""

import re
from collections.abc import Iterator
from typing import Any

from claimline.documents.blocks import Block, Kind, block_of, link, unmarked
from claimline.documents.tables import Spanning, table_of

_KINDS: dict[str, Kind] = {
    "li": "item",
    "item": "item",
    "head": "heading",
    **{f"h{level}": "heading" for level in range(1, 7)},
}
_BLOCKS = frozenset(_KINDS) | frozenset(
    "p div body section article main header footer nav aside blockquote quote ul ol list dl dt dd "
    "figure figcaption caption details summary address center form pre hr lb tr row".split()
)
_ROWS, _CELLS = ("tr", "row"), ("td", "th", "cell")
_NOTES = re.compile(r"\b(?:doc-)?(?:foot|end)notes?\b")
_MOST_SPANNED = 1000


def blocks_in(element: Any, places: Iterator[int]) -> list[Block]:
    """Read an HTML element into blocks, numbering them from `places`."""
    walk = _Walk(places)
    walk.enter(element, "paragraph")
    walk.end_block("paragraph")
    return walk.blocks


def written_rows(table: Any) -> list[list[Any]]:
    """Return a table's own cells, row by row, without those of a table inside it."""
    rows = (row for row in table.iter(*_ROWS) if next(row.iterancestors("table")) is table)
    return [[cell for cell in row if cell.tag in _CELLS] for row in rows]


def span(cell: Any, name: str) -> int:
    stated = re.match(r"\s*([0-9]{1,4})", cell.get(name, ""))
    # A cell with `rowspan="0"` reaches the end of its table.
    return (int(stated[1]) or (_MOST_SPANNED if name == "rowspan" else 1)) if stated else 1


class _Walk:
    def __init__(self, places: Iterator[int]) -> None:
        self.blocks: list[Block] = []
        self._places = places
        self._parts: list[str] = []

    def enter(self, element: Any, kind: Kind) -> None:
        tag = element.tag
        if tag == "table" and not _lays_out(element):
            self.end_block(kind)
            self._table(element)
            return
        is_block = tag in _BLOCKS or tag in _CELLS
        inner = _kind(element, kind) if is_block else kind
        if is_block:
            self.end_block(kind)
        self._add("\n" if tag == "br" else "", element.text)
        for child in element:
            self.enter(child, inner)
            self._add("", child.tail)
        if tag == "a" and element.get("href", "").startswith(("http://", "https://")):
            self._parts.append(link(element.get("href")))
        if is_block:
            self.end_block(inner)

    def end_block(self, kind: Kind) -> None:
        text, self._parts = "".join(self._parts), []
        if text.strip():
            place = next(self._places)
            self.blocks += block_of(kind, [(place, line) for line in text.split("\n")])

    def _add(self, mark: str, text: str | None) -> None:
        if mark or text:
            self._parts.append(mark + unmarked(text or "").replace("\n", " "))

    def _table(self, table: Any) -> None:
        for child in table:
            if child.tag not in (*_ROWS, "thead", "tbody", "tfoot") and not _has_rows(child):
                self.blocks += blocks_in(child, self._places)
        self.blocks += table_of(
            [
                Spanning(
                    blocks_in(cell, self._places), span(cell, "colspan"), span(cell, "rowspan")
                )
                for cell in row
            ]
            for row in written_rows(table)
        )


def _has_rows(element: Any) -> bool:
    return next(element.iter(*_ROWS), None) is not None


def _lays_out(table: Any) -> bool:
    """Return whether a table only arranges the page, as in old sites and in e-mail."""
    inside = table.iterdescendants("table", "h1")
    return table.get("role") == "presentation" or next(inside, None) is not None


def _kind(element: Any, outer: Kind) -> Kind:
    if outer == "note" or _NOTES.search(f"{element.get('role', '')} {element.get('class', '')}"):
        return "note" if element.tag in ("section", "aside", "div", "ol", "li", "p") else outer
    if element.tag == "pre" and element.find("code") is not None:
        return "code"
    return _KINDS.get(element.tag, outer)
