"""A PDF as a source: its text, its pages, and what it says that it is."""

import re
from collections.abc import Iterator

from claimline.documents import pdf
from claimline.documents.blocks import Block, Unreadable
from claimline.documents.footnote_marks import without_footnote_marks
from claimline.documents.pdf.scans import read_scan
from claimline.documents.sheets import sheets_in
from claimline.documents.tables import text_lines
from claimline.evidence.extract import Extract
from claimline.evidence.extract._walls import refuse_retracted
from claimline.evidence.extract.dates import published_on
from claimline.evidence.extract.values import bare_doi, web_address
from claimline.method.messages import message
from claimline.ports.budget import Budget
from claimline.ports.evidence import NotASource, PageStart

NO_TEXT = message("pdf.no_text", "The PDF has no text layer: it may be a scan.")
_MAX_PAGES = 300
_MAX_SECONDS = 300
_SECONDS_TO_DRAW = 60
_LEAST_LETTERS_A_PAGE = 30
# A scanner's stamp is no sentence.
_SENTENCE = re.compile(r"(?: \w+){3}\.")
_NOT_A_TITLE = re.compile(
    r"^untitled|^\(?anonymous\)?$|^about:blank$|^microsoft \w+ - "
    r"|\.(?:docx?|pdf|html?|md|txt|odt|pptx?|indd|qxd|tex|dvi)$",
    re.I,
)
_ADDRESS = r"<?(https?://[^\s<>]+)>?"
_AT_THE_HEAD = re.compile(
    r"(?:(?:available(?: online)?|published(?: online)?|online) (?:at|from):? "
    rf"|(?:url|source|permalink|address): )?{_ADDRESS}",
    re.I,
)
# Lower down, "available at" is how a footnote cites another work. These forms are not.
_ANYWHERE = re.compile(
    rf"(?:downloaded from|this \w+ is available(?: online)? (?:at|from)):? {_ADDRESS}"
    rf"|{_ADDRESS} 1/\d+",
    re.I,
)
_HEAD_LINES = 10


class PdfExtract(Extract):
    page_starts: tuple[PageStart, ...] = ()
    page_count: int = 0
    """Of the whole file, however much of it was read."""
    scanned_pages: tuple[int, ...] = ()
    """Those whose text was read from their picture."""


def read_pdf(
    data: bytes,
    budget: Budget | None = None,
    *,
    file_title: str = "",
    max_pages: int = _MAX_PAGES,
    max_scans: int = 0,
) -> PdfExtract:
    """Extract a PDF's text and details. Raises `NotASource`, and `OutOfTime` if a budget is given.

    `file_title` stands in where the PDF stores no title and does not open with a heading.
    Up to `max_scans` pages with no text are read by their picture, which needs the `media` extra.
    """
    try:
        found = pdf.read(
            data, max_pages=max_pages, seconds=(budget or Budget()).timeout(_MAX_SECONDS)
        )
        scans = {n: read_scan(data, n, seconds=_SECONDS_TO_DRAW) for n in found.scans[:max_scans]}
    except Unreadable as error:
        raise NotASource(
            "unreadable", message("pdf.fault", "The PDF {fault}", fault=str(error))
        ) from None
    scans = {page: blocks for page, blocks in scans.items() if blocks}
    scanned = [block for blocks in scans.values() for block in blocks]
    # The few words that a scanned page has as text, such as a stamp, are in its picture too.
    printed = [block for block in found.blocks if not _pages_of(block) <= scans.keys()]
    blocks = sorted((*printed, *scanned), key=lambda block: min(_pages_of(block)))
    text, page_starts = _running_text(blocks if scans else found.blocks)
    info, page_count = found.fields, found.page_count
    pages = max(min(page_count, max_pages), 1)
    sparse = sum(map(str.isalpha, text)) < _LEAST_LETTERS_A_PAGE * pages
    if sparse and not _SENTENCE.search(text):
        raise NotASource("unreadable", NO_TEXT)
    first = list(map(without_footnote_marks, found.first_page))
    # One misread letter would make another address, so a scan states none.
    address = _own_address(first)
    if page_starts and (opening := scans.get(page_starts[0][1])):
        first = [block.text for block in opening]
    title = info.get("title", "")
    if not title or _NOT_A_TITLE.search(title):
        prose = first[0].endswith(".") or text.startswith(f"{first[0].rstrip('-')} ")
        title = file_title if file_title and prose else first[0]
    refuse_retracted([title, *first[:3]], "\n".join(first))
    return PdfExtract(
        title=title,
        text=text,
        date=next(filter(None, map(published_on, first)), None),
        doi=bare_doi(info.get("doi")),
        stated_url=web_address(info.get("url")) or web_address(address),
        page_starts=page_starts,
        page_count=page_count,
        scanned_pages=tuple(scans),
        tables=tuple(sheets_in(found.blocks)),
    )


def _pages_of(block: Block) -> set[int]:
    return {page for _, page, _ in _pieces([block])} or {0}


def _own_address(first_page: list[str]) -> str | None:
    for index, line in enumerate(first_page):
        found = _ANYWHERE.fullmatch(line)
        wrapped = index > 0 and first_page[index - 1].endswith((" at", " from", " see", ":", ","))
        if not found and index < _HEAD_LINES and not wrapped:
            found = _AT_THE_HEAD.fullmatch(line)
        if found:
            return "".join(found.groups("")).rstrip(".,")
    return None


def _running_text(blocks: list[Block]) -> tuple[str, tuple[PageStart, ...]]:
    """Return the text, one block a line, and where in it each page's words start."""
    parts: list[str] = []
    starts: list[PageStart] = []
    length = 0
    for joint, page, written in _pieces(blocks):
        if text := without_footnote_marks(written):
            joint = joint if parts else ""
            if not starts or starts[-1][1] != page:
                starts.append((length + len(joint), page))
            parts.append(joint + text)
            length += len(parts[-1])
    return "".join(parts), tuple(starts)


def _pieces(blocks: list[Block]) -> Iterator[tuple[str, int, str]]:
    """Yield a PDF's text in pieces, each with the separator before it and its page number."""
    for block in blocks:
        for at, line in enumerate(block.lines):
            yield " " if at else "\n", line.place, line.text
        for row in block.rows:
            page = next(each.lines[0].place for cell in row for each in cell.blocks)
            yield from (("\n", page, text) for text in text_lines([Block("table", rows=(row,))]))
