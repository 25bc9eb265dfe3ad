"""A program that reads a PDF from its input, and writes where each word is printed as JSON.

PDFium runs in a process of its own, since it cannot share one between threads, be interrupted, or
be given a limit on memory. So that it starts quickly, this file imports nothing of ours.
"""

import base64
import json
import math
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from ctypes import addressof, c_double, c_float, c_int, create_string_buffer
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

_MAX_MEMORY = 1024**3
_FIELDS = ("Title", "URL", "url", "doi", "DOI")
_ACCENTS = dict(
    zip(
        "´`ˆ^¨˜~¸ˇ˚¯˘˙˝˛",
        "\u0301\u0300\u0302\u0302\u0308\u0303\u0303\u0327\u030c\u030a\u0304\u0306\u0307\u030b\u0328",
        strict=True,
    )
)
# PDFium's marks for a hyphen at the end of a line, and others' hyphens.
_HYPHENS = "\x02\ufffe\u00ad\u2010"
_THICKEST_RULE = 2.5
_LARGEST_DOT = 6
_MOST_SEGMENTS = 400
_CELL = 4
# About 170 dots an inch on A4, whatever size a page says that it is.
_SCAN_PIXELS = 2000

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


class _Pen(NamedTuple):
    id: int
    size: float
    turn: int
    """Degrees from upright."""
    bold: bool


@dataclass(slots=True)
class _Glyph:
    """A printed character.

    Its place is measured along and across its own line, whichever way that runs.
    """

    text: str
    left: float
    right: float
    baseline: float
    pen: _Pen
    spaced: bool
    link: str = ""


def main() -> None:
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(
            resource.RLIMIT_AS, (_MAX_MEMORY if most < 0 else min(most, _MAX_MEMORY), most)
        )
    try:
        pdf = pdfium.PdfDocument(sys.stdin.buffer.read())
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        print(json.dumps({"refused": "locked" if locked else "damaged"}))
        return
    if sys.argv[1] == "picture":
        print(json.dumps(_picture(pdf, int(sys.argv[2]))))
        return
    fields = {key.lower(): text for key in _FIELDS if (text := _field(pdf, key))}
    print(json.dumps({"fields": fields, "pages": len(pdf)}))
    for index in range(min(len(pdf), int(sys.argv[1]))):
        try:
            page = pdf[index]
            text = page.get_textpage()
        except pdfium.PdfiumError:
            print(json.dumps({"words": [], "rules": [], "dots": [], "pictured": True}))
            continue
        print(json.dumps(_page(pdf, page, text)))
        page.close()


def _picture(pdf: Any, number: int) -> dict[str, Any]:
    try:
        page = pdf[number - 1]
        bitmap = page.render(_SCAN_PIXELS / max(page.get_size()), grayscale=True)
    except (pdfium.PdfiumError, ValueError):
        return {}
    return {"height": bitmap.height, "grey": base64.b64encode(bitmap.buffer).decode()}


def _field(pdf: Any, key: str) -> str:
    size = raw.FPDF_GetMetaText(pdf, name := key.encode() + b"\0", None, 0)
    raw.FPDF_GetMetaText(pdf, name, buffer := create_string_buffer(size), size)
    return buffer.raw.decode("utf-16-le", "ignore").rstrip("\0")


def _page(pdf: Any, page: Any, text: Any) -> dict[str, Any]:
    drawn = list(page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]))
    boxes = [box for each in drawn if each.type == raw.FPDF_PAGEOBJ_PATH for box in _shapes(each)]
    rules = [box for box in boxes if min(_sides(box)) <= _THICKEST_RULE < max(_sides(box))]
    dots = [box for box in boxes if 2 < min(_sides(box)) > 0.8 * max(_sides(box)) < _LARGEST_DOT]
    glyphs = _with_accents(list(_drawn_once(_glyphs(text.raw))))
    rows = defaultdict(list)
    for glyph in glyphs:
        rows[round(glyph.baseline)].append(glyph)
    for left, bottom, right, top in (*rules, *_struck_by_notes(page)):
        if right - left > top - bottom:
            _strike(rows, left, right, (bottom + top) / 2)
    for (left, bottom, right, top), url in _links(pdf, page):
        inside = [
            g for y in rows if bottom - 2 <= y < top for g in rows[y] if left < _mid(g) < right
        ]
        for glyph in inside[-1:]:
            glyph.link = url
    return {
        "words": list(_words(glyphs)),
        "rules": rules,
        "dots": dots[:_MOST_SEGMENTS],
        "pictured": any(each.type == raw.FPDF_PAGEOBJ_IMAGE for each in drawn),
    }


def _glyphs(text: Any) -> Iterator[_Glyph]:
    x, y, box = c_double(), c_double(), raw.FS_RECTF()
    pen, spaced = _Pen(0, 0, 0, False), False
    for index in range(raw.FPDFText_CountChars(text)):
        character = chr(min(raw.FPDFText_GetUnicode(text, index), sys.maxunicode))
        if character.isspace() or not (drawn := raw.FPDFText_GetTextObject(text, index)):
            # Where PDFium sees a new line, there may be only a raised figure.
            spaced |= character not in "\r\n"
            continue
        if addressof(drawn.contents) != pen.id:
            pen = _pen(text, index, drawn)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetLooseCharBox(text, index, box)
        place = {
            0: (box.left, box.right, y.value),
            90: (box.bottom, box.top, -x.value),
            180: (-box.right, -box.left, -y.value),
            270: (-box.top, -box.bottom, x.value),
        }.get(pen.turn)
        # What runs aslant is a watermark.
        if place and math.isfinite(sum(place) + pen.size):
            yield _Glyph("-" if character in _HYPHENS else character, *place, pen, spaced)
            spaced = False


def _pen(text: Any, index: int, drawn: Any) -> _Pen:
    raw.FPDFText_GetMatrix(text, index, matrix := raw.FS_MATRIX())
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    # The text under a scan is a little askew.
    turn = round(angle / 90) * 90 % 360 if abs((angle + 45) % 90 - 45) < 15 else -1
    raw.FPDFText_GetFontInfo(text, index, name := create_string_buffer(128), 128, c_int())
    return _Pen(addressof(drawn.contents), size or 1, turn, b"bold" in name.value.lower())


def _drawn_once(glyphs: Iterator[_Glyph]) -> Iterator[_Glyph]:
    """Drop characters that a PDF draws again almost in the same place, to look bold or to cast a
    shadow.
    """
    seen: dict[tuple[str, float, float], _Glyph] = {}
    last, again = 0, False
    for glyph in glyphs:
        column, row, near = glyph.left // _CELL, glyph.baseline // _CELL, 0.12 * glyph.pen.size
        if again or glyph.pen.id != last:
            cells = product(
                (glyph.text,), (column - 1, column, column + 1), (row - 1, row, row + 1)
            )
            again = any(
                abs(other.left - glyph.left) < near > abs(other.baseline - glyph.baseline)
                for other in filter(None, map(seen.get, cells))
            )
        last = glyph.pen.id
        if not again:
            seen[glyph.text, column, row] = glyph
            yield glyph


def _with_accents(glyphs: list[_Glyph]) -> list[_Glyph]:
    """Put each accent that is drawn by itself, as TeX does, on the letter under it."""
    for at, accent in enumerate(glyphs):
        if accent.text not in _ACCENTS:
            continue
        for letter in (*glyphs[at + 1 : at + 2], *glyphs[max(at - 1, 0) : at]):
            level = abs(letter.baseline - accent.baseline) < 0.6 * letter.pen.size
            if level and letter.text.isalpha() and letter.left < _mid(accent) < letter.right:
                whole = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
                letter.text, accent.text = unicodedata.normalize("NFC", whole), ""
                if glyphs[at + 1 : at + 2] == [letter]:
                    letter.spaced = accent.spaced
                break
    return [glyph for glyph in glyphs if glyph.text]


def _shapes(path: Any) -> Iterator[Box]:
    """Yield the box of each shape that a path draws, and of each side of a large outline."""
    if (count := raw.FPDFPath_CountSegments(path)) > _MOST_SEGMENTS:
        return
    matrix, holder = path.get_matrix(), path.container
    while holder:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    raw.FPDFPath_GetDrawMode(path, c_int(), stroked := c_int())
    raw.FPDFPageObj_GetStrokeWidth(path, width := c_float())
    # A thick stroke is a highlighter's.
    if stroked.value and width.value * math.hypot(matrix.c, matrix.d) > _THICKEST_RULE:
        return
    shapes: list[list[tuple[float, float]]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x := c_float(), y := c_float())
        if not shapes or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in shapes:
        outline = stroked.value and max(_sides(_box(shape))) > 2 * _LARGEST_DOT
        boxes = map(_box, pairwise(shape)) if outline else [_box(shape)]
        yield from (box for box in boxes if math.isfinite(sum(box)))


def _box(points: Sequence[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _sides(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def _struck_by_notes(page: Any) -> Iterator[Box]:
    """Yield the lines that a reader's strike-out tool has drawn."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for number in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, number, at := raw.FS_QUADPOINTSF())
                middle = (at.y1 + at.y2 + at.y3 + at.y4) / 4
                yield min(at.x1, at.x2, at.x3), middle, max(at.x1, at.x2, at.x3), middle
        raw.FPDFPage_CloseAnnot(note)


def _strike(rows: dict[int, list[_Glyph]], left: float, right: float, height: float) -> None:
    crossed = [
        glyph
        for row in range(int(height) - 20, int(height) + 1)
        for glyph in rows.get(row, ())
        if left < _mid(glyph) < right and 0.12 < (height - glyph.baseline) / glyph.pen.size < 0.55
    ]
    # A line that runs far past the words is a chart's or a form's.
    if crossed and all(glyph.pen.turn == 0 for glyph in crossed):
        length = max(g.right for g in crossed) - min(g.left for g in crossed)
        if right - left < length + 3 * crossed[0].pen.size:
            for glyph in crossed:
                glyph.text = ""


def _links(pdf: Any, page: Any) -> Iterator[tuple[Box, str]]:
    at, link, box = c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, at, link):
        if (action := raw.FPDFLink_GetAction(link)) and raw.FPDFLink_GetAnnotRect(link, box):
            raw.FPDFAction_GetURIPath(pdf, action, url := create_string_buffer(4096), 4096)
            if url.value.startswith(b"http"):
                bottom, top = sorted((box.bottom, box.top))
                yield (box.left, bottom, box.right, top), url.value.decode(errors="ignore")


def _words(glyphs: list[_Glyph]) -> Iterator[list[Any]]:
    """Group a page's characters into words, and yield each as the fields of `_lines.Word`.

    What is struck out gives a word with no text.
    """
    word: list[Any] = []
    before = None
    for glyph in glyphs:
        pen = glyph.pen
        gap = max(glyph.left - before.right, before.left - glyph.right) if before else 0
        spaced = glyph.spaced or gap > 0.2 * pen.size
        if (
            before
            and not (spaced or before.link or bool(before.text) != bool(glyph.text))
            and abs(before.baseline - glyph.baseline)
            < 0.1 * pen.size
            > abs(before.pen.size - pen.size)
        ):
            word[:3] = word[0] + glyph.text, min(word[1], glyph.left), max(word[2], glyph.right)
            word[-1] = glyph.link
        else:
            yield from [word] if word else []
            word = [glyph.text, glyph.left, glyph.right, glyph.baseline, pen.size, pen.bold]
            word += spaced, glyph.link
        before = glyph
    yield from [word] if word else []


def _mid(glyph: _Glyph) -> float:
    return (glyph.left + glyph.right) / 2


if __name__ == "__main__":
    main()
