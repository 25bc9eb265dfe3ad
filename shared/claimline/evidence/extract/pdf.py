"""Reading a PDF's text layer."""

import io
import logging
import re

from pypdf import DocumentInformation, PdfReader

from claimline.documents.text import one_line
from claimline.errors import OutOfTime
from claimline.evidence.extract import Extract
from claimline.evidence.extract._dates import published_on
from claimline.evidence.extract._pdf_flow import running_text
from claimline.evidence.extract._pdf_lines import Line, printed_lines
from claimline.evidence.extract._walls import refuse_retracted
from claimline.evidence.extract.values import bare_doi, web_address
from claimline.ports.budget import Budget
from claimline.ports.evidence import NotASource, PageStart

# pypdf reports each flaw that it works round; with no handler they would land on stderr.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

_MAX_PAGES = 300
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


def read_pdf(
    data: bytes, budget: Budget | None = None, *, file_title: str = "", max_pages: int = _MAX_PAGES
) -> PdfExtract:
    """Raises `NotASource`, and `OutOfTime` if a budget is given.

    `file_title` stands in where the PDF stores no title and does not open with a heading.
    """
    pages, page_count, info = _parse(data, budget or Budget(), max_pages)
    text, page_starts = running_text(pages)
    sparse = sum(map(str.isalpha, text)) < _LEAST_LETTERS_A_PAGE * max(len(pages), 1)
    if sparse and not _SENTENCE.search(text):
        raise NotASource("unreadable", "The PDF has no text layer: it may be a scan.")
    first = [line.text for line in next(page for page in pages if page)]
    title = info.get("/title", "")
    if not title or _NOT_A_TITLE.search(title):
        prose = first[0].endswith(".") or text.startswith(f"{first[0].rstrip('-')} ")
        title = file_title if file_title and prose else first[0]
    refuse_retracted([title, *first[:3]], "\n".join(first))
    return PdfExtract(
        title=title,
        text=text,
        date=next(filter(None, map(published_on, first)), None),
        doi=bare_doi(info.get("/doi")),
        stated_url=web_address(info.get("/url")) or web_address(_own_address(first)),
        page_starts=page_starts,
        page_count=page_count,
    )


def _own_address(first_page: list[str]) -> str | None:
    for index, line in enumerate(first_page):
        found = _ANYWHERE.fullmatch(line)
        wrapped = index > 0 and first_page[index - 1].endswith((" at", " from", " see", ":", ","))
        if not found and index < _HEAD_LINES and not wrapped:
            found = _AT_THE_HEAD.fullmatch(line)
        if found:
            return "".join(found.groups("")).rstrip(".,")
    return None


def _parse(
    data: bytes, budget: Budget, max_pages: int
) -> tuple[list[list[Line]], int, dict[str, str]]:
    """Each page's lines, how many pages there are, and the file's metadata."""
    try:
        reader = PdfReader(io.BytesIO(data))
        pages = [
            printed_lines(page, number, budget)
            for number, page in enumerate(reader.pages[:max_pages], start=1)
        ]
        info = reader.metadata or DocumentInformation()
        return pages, len(reader.pages), {key.lower(): one_line(str(info[key])) for key in info}
    except OutOfTime:
        raise
    except Exception:  # A damaged file can make the parser raise nearly anything.
        raise NotASource("unreadable", "The PDF is damaged or needs a password.") from None
