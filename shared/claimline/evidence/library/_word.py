"""A Word document's visible words: its paragraphs and tables, with tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.run import Run

from claimline.evidence.extract import Extract
from claimline.evidence.extract.footnote_marks import without_footnote_marks
from claimline.evidence.extract.values import one_line, raised
from claimline.evidence.library._text import is_heading
from claimline.method.constants import MB
from claimline.ports.evidence import NotASource

_MAX_UNPACKED_BYTES = 100 * MB
# Parsed, markup takes many times its size in memory.
_MAX_MARKUP_BYTES = 30 * MB
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".emf", ".wmf")
# A text box is stored twice, the second time as a fallback for old versions of Word.
_BLOCKS = "(.//w:p | .//w:tr)[not(ancestor::w:tr or ancestor::*[local-name()='Fallback'])]"
_PARAGRAPH = qn("w:p")
_REMOVED = (qn("w:del"), qn("w:moveFrom"))


def read_word(data: bytes, file_title: str) -> Extract:
    """It never states an address: a link in it is a citation. Raises `NotASource`."""
    try:
        _refuse_a_bomb(data)
        document = docx.Document(io.BytesIO(data))
        blocks = list(filter(None, _blocks(document)))
        stored = one_line(document.core_properties.title)
    except NotASource:
        raise
    except Exception:  # A damaged file can make the parser raise nearly anything.
        raise NotASource("unreadable", "The Word file is damaged or needs a password.") from None
    # The stored title is often a template's, so the one on the page comes first.
    if len(blocks) > 1 and is_heading(blocks[0]):
        return Extract(title=blocks[0], text="\n".join(blocks[1:]))
    # python-docx makes up this title for a file that stores none.
    title = stored if stored not in ("", "Word Document") else file_title
    return Extract(title=title, text="\n".join(blocks))


def _refuse_a_bomb(data: bytes) -> None:
    """`zipfile` never unpacks more than an entry declares."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
    markup = sum(e.file_size for e in entries if not e.filename.lower().endswith(_PICTURES))
    if markup > _MAX_MARKUP_BYTES or sum(e.file_size for e in entries) > _MAX_UNPACKED_BYTES:
        raise NotASource("unreadable", "The Word file is too large once unpacked.")


def _blocks(document: Any) -> Iterator[str]:
    for block in document.element.body.xpath(_BLOCKS):
        if block.tag == _PARAGRAPH:
            yield _words(block, document)
            continue
        cells = [
            one_line(" ".join(_words(paragraph, document) for paragraph in cell.iter(_PARAGRAPH)))
            for cell in block.xpath("w:tc | w:sdt/w:sdtContent/w:tc")
        ]
        yield " | ".join(cells) if any(cells) else ""


def _words(paragraph: Any, document: Any) -> str:
    """Not `Paragraph.text`, which flattens superscripts and leaves out tracked insertions."""
    text = ""
    for element in paragraph.iter(qn("w:r")):
        if next(element.iterancestors(_PARAGRAPH, *_REMOVED)) is not paragraph:
            continue
        run = Run(element, document)
        fonts = [run.font, run.style.font] if element.style else [run.font]
        if not any(font.hidden or font.strike or font.double_strike for font in fonts):
            text += raised(run.text) if any(font.superscript for font in fonts) else run.text
    return without_footnote_marks(one_line(text))
