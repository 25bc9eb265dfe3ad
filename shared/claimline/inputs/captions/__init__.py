"""Caption files, transcripts and drafts, recognised by their content."""

import re
from collections.abc import Iterable, Iterator

from claimline.documents.blocks import Block, Contents, Unreadable
from claimline.documents.text import COLOUR_CODE, without_pictures
from claimline.errors import BadInput, OutOfTime
from claimline.inputs.captions import (
    _blocks,
    _editing,
    _json,
    _meetings,
    _styled,
    _tables,
    _text,
    _xml,
)
from claimline.inputs.captions._transcript import transcript_of
from claimline.inputs.cues import (
    MAX_CUES,
    Skipped,
    Track,
    check_count,
    check_written,
    damaged,
)
from claimline.inputs.times import TIMED_TITLE
from claimline.method.constants import MAX_CAPTION_BYTES, MAX_DOCUMENT_BYTES, MB
from claimline.method.messages import message
from claimline.method.report.transcript import Transcript, Unit
from claimline.system.files import decode

__all__ = ["read_captions", "size_limit"]

_ZIP = b"PK\x03\x04"
_PDF = b"%PDF-"
_MAX_PAGES = 300
_PDF_SECONDS = 30
_OLD_WORD = b"\xd0\xcf\x11\xe0"
_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]{0,200}>\s*+)?(?:<!--.{0,2000}?-->\s*+){0,5}+"
    r"<(?:!doctype html|html|head|body)\b",
    re.IGNORECASE | re.DOTALL,
)
_MAX_LINES = 4 * MAX_CUES
# Each tag, attribute, entity or JSON value comes with one of these, and costs a step to read.
_MARKS = "<=&{[,"
_MAX_MARKS = 6 * MAX_CUES
_FENCE = re.compile(r"```\w{0,20}(?=\n)")
_STRAY_STRUCTURE = re.compile(
    r'"(?:tStartMs|utf8|start|start_time|from|timestamp)": ?["\d\[]|<(?:text start|p t|p begin)="'
)
_OTHER_FORMATS = {
    "an RTF document": re.compile(r"\{\\rtf"),
    "a web archive (MHTML)": re.compile(r"From: <Saved by|MIME-Version:|Snapshot-Content-Loc"),
    "a shortcut to a web page": re.compile(
        r"(?:\[\{?[\w-]+\}?\]\n(?:\w+=.*\n)+)?\[(?:InternetShortcut|Desktop Entry)\]"
    ),
    "a playlist": re.compile(r"#EXTM3U|ffconcat version"),
    "in MicroDVD format": re.compile(r"\{\d+\}\{\d*\}"),
    "in Scenarist format": re.compile(r"Scenarist_SCC"),
}


def read_captions(
    data: bytes | str, name: str = "The file", *, fetched: bool = False
) -> Transcript:
    """Read captions or a draft. Raises `BadInput`, in one line that begins with `name`.

    Captions that were `fetched` for a video keep their times, and a web page is then an error's.
    """
    raw = data.encode(errors="replace") if isinstance(data, str) else data
    if len(raw) > (limit := size_limit(raw)):
        raise BadInput(f"{name} is over the limit of {limit // MB} MB.", code="too_large")
    skipped = Skipped()
    try:
        track = _document(raw, skipped) or _of_text(raw, name, skipped, fetched)
        return transcript_of(track, skipped, fetched=fetched)
    except BadInput as error:
        # The readers say what is wrong; only we know what the file is called.
        raise BadInput(f"{name} {error}", code=error.code) from None


def size_limit(head: bytes) -> int:
    """Return the size limit for a file, going by its first bytes.

    Word files and PDFs may be larger, since their pictures are not read.
    """
    return MAX_DOCUMENT_BYTES if head.startswith((_ZIP, _PDF)) else MAX_CAPTION_BYTES


def _document(raw: bytes, skipped: Skipped) -> Track | None:
    """Read a Word file or a PDF, or return None for any other file."""
    if raw.startswith((_ZIP, _OLD_WORD)):
        return _word(raw, skipped)
    return _pdf(raw, skipped) if raw[:64].lstrip(b"\xef\xbb\xbf \r\n").startswith(_PDF) else None


def _pdf(data: bytes, skipped: Skipped) -> Track:
    from claimline.documents import pdf

    try:
        found = pdf.read(data, max_pages=_MAX_PAGES, seconds=_PDF_SECONDS)
    except OutOfTime:
        raise BadInput(f"takes over {_PDF_SECONDS} seconds to read.", code="too_large") from None
    check_count(found.page_count, _MAX_PAGES, "pages")
    if not found.blocks:
        raise Unreadable("has no text layer: it may be a scan.")
    scans = ", ".join(map(str, found.scans))
    unread = (
        (
            message(
                "unread.scans",
                "Pages with no text, which may be scans, were not read: {pages}.",
                pages=scans,
            ),
        )
        if scans
        else ()
    )
    return _of_document(Contents(found.blocks, unread), "page", skipped)


def _of_text(raw: bytes, name: str, skipped: Skipped, fetched: bool) -> Track:
    try:
        text = _unwrapped(decode(raw))
    except BadInput as error:
        raise BadInput("is binary, not text.", code=error.code) from None
    if _PAGE.match(text) or (name.lower().endswith((".html", ".htm")) and text.lstrip()[:1] == "<"):
        if not fetched and (page := _page(raw)):
            return page
        raise BadInput("is a web page with no article or captions in it.", code="not_captions")
    if timed := _timed(text, skipped):
        return timed
    from claimline.inputs import drafts

    return drafts.read(text, name)


def _page(raw: bytes) -> Track | None:
    from claimline.documents import html
    from claimline.documents.html.saved import page_text
    from claimline.inputs import drafts

    blocks = html.linked_article(html.parse(page_text(raw, None)))
    has_prose = any(
        block.rows or len(block.text.split()) > 3 or "。" in block.text for block in blocks
    )
    return drafts.of_document(Contents(blocks), "paragraph") if has_prose else None


def _unwrapped(text: str) -> str:
    """Remove what a terminal or a chat window adds to a copied text. Lines keep their numbers."""
    text = COLOUR_CODE.sub("", without_pictures(text), count=_MAX_MARKS)
    if fence := _FENCE.match(text):
        return text[fence.end() :].rstrip().removesuffix("```")
    return text


def _word(data: bytes, skipped: Skipped) -> Track:
    from claimline.documents import word
    from claimline.documents.word.package import Package

    contents = word.read(Package(data, _MAX_MARKS))
    return _of_document(contents, "paragraph", skipped)


def _of_document(contents: Contents, unit: Unit, skipped: Skipped) -> Track:
    """Read a transcript that was saved as a document by its times, and any other as a draft."""
    from claimline.inputs import drafts

    blocks = contents.blocks
    text = "\n".join(_lines(blocks))
    if not text.strip():
        raise BadInput("is empty.", code="empty_file")
    if any(block.kind == "heading" and TIMED_TITLE.fullmatch(block.text) for block in blocks):
        timed = None
    elif any(len(row) > 1 for block in blocks for row in block.rows):
        # A two-column script may have a column of times, which are only a plan.
        timed = _meetings.read(text)
    else:
        timed = _timed(text, skipped)
    if timed:
        return timed._replace(unread=contents.unread)
    return drafts.of_document(contents, unit)


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    last = 0
    for block in blocks:
        cells = (cell for row in block.rows for cell in row if not cell.continues)
        yield from (line for cell in cells for line in _lines(cell.blocks))
        for line in block.lines if block.kind != "note" else ():
            # An empty paragraph parts one cue from the next.
            yield from [""] * (0 < last < line.place - 1)
            yield line.text
            last = line.place


def _timed(text: str, skipped: Skipped) -> Track | None:
    """Parse a text in whichever timed format it has, or return None if it has no times."""
    opening = text.lstrip()[:200]
    if not opening:
        raise BadInput("is empty.", code="empty_file")
    for kind, signature in _OTHER_FORMATS.items():
        if signature.match(opening):
            raise BadInput(
                f"is {kind}, which cannot be read as captions. Use VTT, SRT or plain text.",
                code="not_captions",
            )
    check_count(sum(map(text.count, _MARKS)), _MAX_MARKS, "tags and values")
    if _styled.recognises(text):
        return _styled.read(text, skipped)
    if _xml.recognises(text):
        return _xml.read(text, skipped)
    if _json.recognises(opening):
        return _json.read(text, skipped)
    check_count(text.count("\n"), _MAX_LINES, "lines")
    if track := _editing.read(text, skipped):
        return track
    if _blocks.recognises(text):
        return _blocks.read(text, skipped)
    if _STRAY_STRUCTURE.search(text):
        raise damaged("it holds JSON or XML captions, but does not begin as they do")
    check_written(len(text.rstrip()))
    if track := _tables.read(text, skipped):
        return track
    track = _meetings.read(text) or _text.read(text, skipped)
    if track is None:
        _tables.refuse_a_table(text)
    return track
