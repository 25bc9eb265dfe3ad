"""The order in which a PDF's lines are read, so that a sentence can cross a page unbroken."""

import re
from collections import Counter
from itertools import groupby, islice

from claimline.evidence.extract._pdf_lines import SMALLER, Line
from claimline.evidence.extract._unwrap import paragraphs
from claimline.ports.evidence import PageStart

_MARGIN = 2
_PAGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}(?=(?: (?:of|sur) | ?/ ?)\d+$|(?: [-–—])?$)")
_ENDS_A_SENTENCE = re.compile(r"[.!?。！？][\"”’'»)\]]?$")
# Joining lines adds and drops only spaces and hyphens.
_KEPT = re.compile(r"[^\s-]")


def running_text(pages: list[list[Line]]) -> tuple[str, tuple[PageStart, ...]]:
    """One block a line, and where in that the text of each page starts."""
    body_size = _commonest_size(pages)
    body: list[Line] = []
    notes: list[list[Line]] = []
    for page in _without_furniture(pages, body_size):
        cut = _start_of_footnotes(page, body_size)
        body += page[:cut]
        notes.append(page[cut:])
    flows = (body, *notes)
    text = "\n".join(block for flow in flows for block in paragraphs([n.text for n in flow]))
    return text, _page_starts(text, [line for flow in flows for line in flow])


def _commonest_size(pages: list[list[Line]]) -> float:
    sizes = Counter[float]()
    for line in (line for page in pages for line in page):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def _without_furniture(pages: list[list[Line]], body_size: float) -> list[list[Line]]:
    """Running heads and page numbers would land in the middle of a sentence."""
    edges = [{_shape(line) for line in page[:_MARGIN] + page[-_MARGIN:]} for page in pages]
    seen = Counter(shape for edge in edges for shape in edge)
    often = max(2, len(pages) // 3)

    def is_furniture(line: Line) -> bool:
        prose = line.text.endswith(".") and line.size >= SMALLER * body_size
        return seen[_shape(line)] >= often and not prose

    return [
        [
            line
            for index, line in enumerate(page)
            if _MARGIN <= index < len(page) - _MARGIN or not is_furniture(line)
        ]
        for page in pages
    ]


def _shape(line: Line) -> str:
    """The line without its page number. More figures than that, and it is a table's row."""
    return _PAGE_NUMBER.sub("0", line.text)


def _start_of_footnotes(page: list[Line], body_size: float) -> int:
    """Small print under an unfinished sentence is put off until the end of the document."""
    cut = len(page)
    while cut and page[cut - 1].size < SMALLER * body_size:
        cut -= 1
    return cut if cut and not _ENDS_A_SENTENCE.search(page[cut - 1].text) else len(page)


def _page_starts(text: str, lines: list[Line]) -> tuple[PageStart, ...]:
    characters = _KEPT.finditer(text)
    starts = []
    for page, run in groupby(lines, key=lambda line: line.page):
        count = sum(len(_KEPT.findall(line.text)) for line in run)
        if found := list(islice(characters, count)):
            starts.append((found[0].start(), page))
    return tuple(starts)
