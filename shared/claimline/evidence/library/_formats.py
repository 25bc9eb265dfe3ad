"""Turning one file of a library into the texts that it holds."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from claimline.documents.blocks import Unreadable
from claimline.documents.footnote_marks import without_footnote_marks
from claimline.documents.sheets import sheets_in
from claimline.documents.tables import text_lines
from claimline.documents.text import one_line
from claimline.errors import BadInput, OutOfTime
from claimline.evidence.extract import Extract
from claimline.evidence.extract.pdf import NO_TEXT, PdfExtract, read_pdf
from claimline.evidence.extract.values import iso_date, titled_retracted
from claimline.evidence.library._folder import File
from claimline.evidence.library._table_files import is_a_table, read_tables, series_in
from claimline.evidence.library._text import is_heading, read_markdown, read_plain, unwrapped
from claimline.evidence.statistics.layout import About
from claimline.evidence.urls import canonical_url, doi_in, is_doi_link
from claimline.figures.series.series import Series
from claimline.language import detect
from claimline.method.constants import MAX_DOCUMENT_BYTES, MAX_PDF_BYTES, MB
from claimline.method.messages import Message, in_turn, message, sentences, table
from claimline.method.report.own_documents import own_address
from claimline.ports.evidence import NotASource, PageStart
from claimline.settings import extras
from claimline.system.files import read_bytes, read_text

KINDS = message(
    "library.kinds", "PDF, Word (.docx), Markdown, plain text, HTML, JSONL, CSV, Excel or ODS"
)
_MAX_JSONL_BYTES = 256 * MB
# A saved page can carry its pictures inside it, so it may be as large as a PDF.
_MAX_FILE_BYTES = MAX_PDF_BYTES
_MAX_PDF_PAGES = 2000
_MAX_SCANNED_PAGES = 100
TO_READ_SCANS = message(
    "library.for_scans", "To read scans, {command}", command=extras.command_for("media")
)
_STEP_BYTES = MB // 4
_PAGES_NAMED = 10
_JSONL = (".jsonl", ".ndjson")
_LINE_SHAPE = message(
    "jsonl.shape",
    "each line must be one object: {shape}.",
    shape='{"url": ..., "title": ..., "text": ...}',
)
_LACKS = table("library.lacks", {"title": "It has no title.", "text": "It has no text."})
_DATE_LEFT_OUT = message("jsonl.date", "Only its date is left out: write it as 2024-03-31.")


class Part(NamedTuple):
    """The text that one library file holds from one address.

    A document is all the parts that share a canonical URL.
    """

    canonical: str
    url: str
    title: str
    text: str
    date: str | None
    doi: str | None
    language: str | None
    page_starts: tuple[PageStart, ...] = ()
    scanned_pages: tuple[int, ...] = ()


@dataclass
class Contents:
    parts: list[Part] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    series: list[tuple[Part, Series]] = field(default_factory=list)
    """Each with the address and date of its table."""


class _Read(NamedTuple):
    extract: Extract
    page_starts: tuple[PageStart, ...] = ()
    warning: str = ""


def is_readable(file: File) -> bool:
    return file.path.suffix.lower() in (*_JSONL, *_READERS) or is_a_table(file)


def steps_in(file: File) -> int:
    """Return how many steps reading a file takes.

    A long JSONL file is read in steps, each of which an interruption leaves done.
    """
    is_jsonl = file.path.suffix.lower() in _JSONL
    return 1 + file.size() // _STEP_BYTES if is_jsonl else 1


def read_file(file: File, first_step: int, steps: int) -> Iterator[Contents]:
    """Read a library's file in resumable steps, and yield the contents found in each.

    A file or a line that cannot be used is left out.
    """
    try:
        if file.path.suffix.lower() in _JSONL:
            yield from _read_jsonl(file, first_step, steps)
        else:
            yield _read_table(file) if is_a_table(file) else _read_whole(file)
        return
    except NotASource as error:
        why = fault_in(file.name, str(error))
    except Unreadable as error:
        why = sentences(file.name, str(error))
    except BadInput as error:
        why = _by_its_name(str(error), file)
        why = why if why.startswith(file.name) else fault_in(file.name, why)
    yield Contents(left_out=[why])
    yield from (Contents() for _ in range(first_step + 1, steps))


def fault_in(place: str, why: str) -> str:
    """Put a file's name, or a place in it, before what is wrong there."""
    return message("library.about", "{place}: {why}", place=place, why=why)


def _by_its_name(why: str, file: File) -> str:
    """Replace the file's path with its name in the library, which a report may show."""
    text = why.replace(str(file.path), file.name)
    if not isinstance(why, Message):
        return text
    params = {k: file.name if v == str(file.path) else v for k, v in why.coded["params"].items()}
    return Message.of(text, {"code": why.coded["code"], "params": params})


def _read_whole(file: File) -> Contents:
    extract, page_starts, warning = _READERS[file.path.suffix.lower()](file)
    # A DOI alone names no publisher.
    if extract.stated_url and not is_doi_link(extract.stated_url):
        part = _published(extract)
    else:
        address = own_address(file.name)
        part = _part(address, address, extract.but(doi=None))
    warnings = [fault_in(file.name, warning)] if warning else []
    tables = series_in(extract.tables, About(extract.title))
    warnings += [fault_in(file.name, why) for why in tables.not_understood]
    series = [(part, each) for each in tables.series]
    scanned = extract.scanned_pages if isinstance(extract, PdfExtract) else ()
    return Contents(
        [part._replace(page_starts=page_starts, scanned_pages=scanned)], warnings, series
    )


def _read_table(file: File) -> Contents:
    tables = read_tables(file)
    if not (tables.series or tables.not_understood):
        raise NotASource("unreadable", message("library.no_table", "It holds no table of figures."))
    canonical = canonical_url(tables.url) if tables.url and not is_doi_link(tables.url) else None
    url = tables.url.partition("#")[0] if tables.url and canonical else own_address(file.name)
    part = Part(
        canonical=canonical or url,
        url=url,
        title=file.title,
        text="",
        date=None,
        doi=None,
        language=None,
    )
    warnings = [fault_in(file.name, why) for why in tables.not_understood]
    return Contents([], warnings, [(part, each) for each in tables.series])


def _published(extract: Extract) -> Part:
    url = extract.stated_url or ""
    if (canonical := canonical_url(url)) is None:
        raise NotASource(
            "invalid_url",
            message("library.bad_address", "Its address is not a plain http or https one."),
        )
    if is_doi_link(url):
        raise NotASource(
            "no_publisher",
            message("library.only_a_doi", "It states a DOI, but no address at its publisher."),
        )
    extract = extract.but(doi=extract.doi or doi_in(url))
    return _part(canonical, url.strip().partition("#")[0], extract)


def _part(canonical: str, url: str, extract: Extract) -> Part:
    if not extract.text or not extract.title:
        raise NotASource("unreadable", _LACKS["title" if extract.text else "text"])
    if titled_retracted(extract.title):
        raise NotASource(
            "retracted", message("library.retracted", "Its title says that it has been retracted.")
        )
    # In doubt it is English: any other answer costs the user a download.
    language = detect(extract.text, "en")
    return Part(
        canonical=canonical,
        url=url,
        title=extract.title,
        text=extract.text,
        date=extract.date,
        doi=extract.doi,
        language=language,
    )


def _read_jsonl(file: File, first_step: int, steps: int) -> Iterator[Contents]:
    unit, lines = _lines(read_text(file.path, _MAX_JSONL_BYTES))
    if not any(map(str.strip, lines)):
        raise NotASource("unreadable", message("library.empty", "It is empty."))
    for step in range(first_step, steps):
        contents = Contents()
        for index in range(len(lines) * step // steps, len(lines) * (step + 1) // steps):
            if lines[index].strip():
                _add_line(
                    contents, lines[index], in_turn([file.name, sentences(unit, str(index + 1))])
                )
        yield contents


def _lines(text: str) -> tuple[str, list[str]]:
    """Split a JSONL text into records, and say what to call them.

    Some exports write one array in place of lines.
    """
    if text.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return message("jsonl.item", "item"), [
                json.dumps(item) for item in json.loads(text, strict=False)
            ]
    # Not splitlines(): that also breaks at separators which JSON allows inside a string.
    return message("unit.line", "line"), text.split("\n")


def _add_line(contents: Contents, line: str, where: str) -> None:
    try:
        record = _record(line)
    except ValueError as error:
        contents.left_out.append(fault_in(where, str(error)))
        return
    stated_date = str(record.get("date") or "").strip()
    extract = Extract(
        title=one_line(record["title"]),
        text=unwrapped(record["text"]),
        date=iso_date(stated_date),
        stated_url=record["url"],
    )
    try:
        contents.parts.append(_published(extract))
    except NotASource as error:
        contents.left_out.append(fault_in(where, str(error)))
    if stated_date and not extract.date:
        contents.left_out.append(fault_in(where, _DATE_LEFT_OUT))


def _record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.strip(), strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(
            message(
                "jsonl.invalid",
                "not valid JSON ({cause} at column {column}); {shape}",
                cause=error.msg.removesuffix(" at"),
                column=error.colno,
                shape=_LINE_SHAPE,
            )
        ) from None
    except RecursionError:
        raise ValueError(_LINE_SHAPE) from None
    if not isinstance(record, dict):
        raise ValueError(_LINE_SHAPE)
    for key in ("url", "title", "text"):
        if key not in record:
            raise ValueError(message("jsonl.missing", '"{key}" is missing.', key=key))
        if not isinstance(record[key], str):
            raise ValueError(message("jsonl.not_text", '"{key}" must be a string.', key=key))
    return record


def _html(file: File) -> _Read:
    from claimline.evidence.extract.html import read_saved_page

    page = read_saved_page(read_bytes(file.path, _MAX_FILE_BYTES))
    return _Read(page.but(title=page.title or file.title, text=without_footnote_marks(page.text)))


def _pdf(file: File) -> _Read:
    data = read_bytes(file.path, _MAX_FILE_BYTES)
    scans = _MAX_SCANNED_PAGES if extras.is_installed("media") else 0
    remedy = "" if scans else TO_READ_SCANS
    try:
        pdf = read_pdf(data, file_title=file.title, max_pages=_MAX_PDF_PAGES, max_scans=scans)
    except NotASource as error:
        raise NotASource(
            error.reason, sentences(str(error), remedy if str(error) == NO_TEXT else "")
        ) from None
    except OutOfTime:
        raise NotASource(
            "unreadable", message("pdf.slow", "The PDF takes too long to read.")
        ) from None
    warning = ""
    if pdf.page_count > _MAX_PDF_PAGES:
        warning = message(
            "library.first_pages", "Only its first {n} pages are read.", n=_MAX_PDF_PAGES
        )
    elif blank := sorted({*range(1, pdf.page_count + 1)} - {page for _, page in pdf.page_starts}):
        named = ", ".join(map(str, blank[:_PAGES_NAMED])) + (", …" if blank[_PAGES_NAMED:] else "")
        warning = sentences(
            message(
                "library.scans",
                "Only its pages with no text, which may be scans, are left out: {pages}.",
                pages=named,
            ),
            remedy,
        )
    return _Read(pdf, pdf.page_starts, warning)


def _word(file: File) -> _Read:
    """Read a Word file. It never states an address: a link in it is a citation."""
    from claimline.documents import word
    from claimline.documents.word.package import Package

    package = Package(read_bytes(file.path, MAX_DOCUMENT_BYTES))
    blocks, unread = word.read(package)
    lines = list(map(without_footnote_marks, text_lines(blocks)))
    # The stored title is often a template's, so the one on the page comes first.
    if len(lines) > 1 and is_heading(lines[0]):
        title = lines.pop(0)
    # python-docx makes up this title for a file that stores none.
    elif (title := word.stored_title(package)) in ("", "Word Document"):
        title = file.title
    extract = Extract(title=title, text="\n".join(lines), tables=tuple(sheets_in(blocks)))
    return _Read(extract, warning=sentences(*unread))


def _markdown(file: File) -> _Read:
    extract, unread = read_markdown(read_text(file.path, _MAX_FILE_BYTES), file.title)
    return _Read(extract, warning=sentences(*unread))


def _plain(file: File) -> _Read:
    return _Read(read_plain(read_text(file.path, _MAX_FILE_BYTES), file.title))


_READERS: dict[str, Callable[[File], _Read]] = {
    ".html": _html,
    ".htm": _html,
    ".xhtml": _html,
    ".mhtml": _html,
    ".mht": _html,
    ".pdf": _pdf,
    ".docx": _word,
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _plain,
}
