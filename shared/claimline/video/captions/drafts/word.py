"""A Word draft: its paragraphs, tables, links and footnotes, with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from docx.text.run import Run
from lxml.etree import LxmlError

from claimline.errors import BadInput
from claimline.method.constants import MAX_CAPTION_BYTES, MB
from claimline.video.captions._cues import MAX_CUES, Track, check_count, check_length
from claimline.video.captions._markup import tidy
from claimline.video.captions._text import time_to_say
from claimline.video.captions.drafts._blocks import (
    Block,
    addresses_in,
    is_title,
    link,
    table_blocks,
)
from claimline.video.captions.drafts._speech import track_of

_PARAGRAPH, _TABLE = qn("w:p"), qn("w:tbl")
_REMOVED = (qn("w:del"), qn("w:moveFrom"))
# A text box is stored twice, the second time as a fallback for old versions of Word.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name()='Fallback'])]"
_HEADING = re.compile(r"heading|title|subtitle", re.IGNORECASE)
_TYPED_BULLET = re.compile(r"^(?:[-*•–]|\d{1,2}[.)]) ")
_FIELD = re.compile(r'HYPERLINK "([^"]+)"')
# A broken archive fails in the zip, in its XML, or where a part is missing.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    LxmlError,
    LookupError,
    ValueError,
    TypeError,
    RuntimeError,
    EOFError,
    AttributeError,
    OSError,
)


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    """The document. An error's words go after the file's name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
        if size > MAX_CAPTION_BYTES:
            limit = f"{MAX_CAPTION_BYTES // MB} MB"
            raise BadInput(f"unpacks to over the limit of {limit}.", code="too_large")
        yield docx.Document(io.BytesIO(data))
    except BadInput:
        raise
    except _DAMAGE:
        problem = "is a zip archive, but not a Word document that can be read."
        raise BadInput(problem, code="not_captions") from None


def paragraphs_of(document: Any) -> list[Any]:
    """In the order that numbers them, from 1: empty ones and those of tables too."""
    found = list(document.element.body.xpath(_PARAGRAPHS))
    check_count(len(found), MAX_CUES, "paragraphs")
    return found


def runs_of(paragraph: Any, document: Any) -> list[Run]:
    """Those that a reader sees, and that are not struck out."""
    own = (
        r
        for r in paragraph.iter(qn("w:r"))
        if next(r.iterancestors(_PARAGRAPH, *_REMOVED)) is paragraph
    )
    runs = (Run(element, document) for element in own)
    return [r for r in runs if not (r.font.hidden or r.font.strike or r.font.double_strike)]


def has_a_table(document: Any) -> bool:
    return bool(document.element.body.xpath("./w:tbl[w:tr/w:tc[2]]"))


def read(document: Any) -> Track:
    check_length(time_to_say("".join(document.element.body.xpath(".//w:t/text()"))) / 2)
    return track_of(_Reader(document).blocks(document.element.body))


class _Reader:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._numbers = {each: n for n, each in enumerate(paragraphs_of(document), start=1)}
        self._headings = {s.style_id for s in document.styles if _HEADING.match(s.name or "")}
        self._notes = dict(self._footnotes())

    def blocks(self, parent: Any) -> Iterator[Block]:
        for child in parent:
            if child.tag == _TABLE:
                rows = [row.findall(qn("w:tc")) for row in child.findall(qn("w:tr"))]
                yield from table_blocks([[list(self.blocks(c)) for c in row] for row in rows])
            elif child in self._numbers:
                yield from self._paragraph(child)
            else:
                yield from self.blocks(child)

    def _paragraph(self, element: Any) -> Iterator[Block]:
        runs = runs_of(element, self._document)
        lines = [tidy(line) for line in "".join(map(self._words, runs)).split("\n")]
        text = " ".join(lines).strip()
        bold = all(run.bold for run in runs if run.text.strip()) and ":" not in text
        if element.style in self._headings or (bold and is_title(text)):
            yield Block(((self._numbers[element], text),), "heading")
        elif text:
            yield Block(tuple((self._numbers[element], _TYPED_BULLET.sub("", x)) for x in lines))

    def _words(self, run: Run) -> str:
        element = run.element
        text = run.text
        if run.font.superscript and text.strip().isdigit():
            # A typed footnote mark, or a power. Either way it is no digit of the figure before it.
            text = f"[{text.strip()}]"
        cited = _FIELD.findall(" ".join(element.xpath("w:instrText/text()")))
        for kind in ("footnote", "endnote"):
            for id in element.xpath(f"w:{kind}Reference/@w:id"):
                cited += self._notes.get((kind, id), [])
        if element.getnext() is None and (id := element.getparent().get(qn("r:id"))):
            cited.append(self._document.part.rels[id].target_ref)
        return text + "".join(map(link, cited))

    def _footnotes(self) -> Iterator[tuple[tuple[str, str], list[str]]]:
        for relation in self._document.part.rels.values():
            kind = relation.reltype.rpartition("/")[2].removesuffix("s")
            if kind not in ("footnote", "endnote") or relation.is_external:
                continue
            part = relation.target_part
            for note in parse_xml(part.blob):
                ids = (each.get(qn("r:id")) for each in note.iter(qn("w:hyperlink")))
                targets = [part.rels[id].target_ref for id in ids if id]
                words = "".join(each.text or "" for each in note.iter(qn("w:t"), qn("w:instrText")))
                yield (kind, note.get(qn("w:id"))), addresses_in(" ".join([*targets, words]))
