"""The words of one paragraph: its runs, fields, links, symbols and equations."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from claimline.documents import maths
from claimline.documents.blocks import link, unmarked
from claimline.documents.text import superscript
from claimline.documents.word import _styles
from claimline.documents.word._styles import Look, Styles
from claimline.documents.word.package import R, Relation, W

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
"""A text box is stored twice, the second time in this, for old versions of Word."""
REMOVED = (f"{W}del", f"{W}moveFrom")
_EQUATION = "{http://schemas.openxmlformats.org/officeDocument/2006/math}oMath"
_SKIPPED = {*REMOVED, FALLBACK, f"{W}pPr", f"{W}rPr", f"{W}sdtPr", f"{W}rt"}
_CHARACTERS = {
    f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-",
}  # fmt: skip
_NOTES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"?(https?://[^"\s]+)', re.IGNORECASE)
_MOST_OPEN_FIELDS = 20

Note = tuple[str, str]
"""Its kind and its id."""


@dataclass
class Words:
    parts: list[str] = field(default_factory=list)
    bold: bool = True
    boxes: list[Any] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


@dataclass
class _Field:
    code: list[str] = field(default_factory=list)
    shown: bool = False
    """Its code has ended, and what follows is its result."""


class Runs:
    """Reads the words of a Word file's paragraphs in order, since a field may run over several."""

    def __init__(
        self, styles: Styles, relations: Mapping[str, Relation], cited: Mapping[Note, list[str]]
    ) -> None:
        self._styles, self._relations, self._cited = styles, relations, cited
        self._fields: list[_Field] = []

    def words(self, paragraph: Any, look: Look) -> Words:
        self._add(paragraph, look, words := Words())
        # A code that never ends must not hide the rest of the document.
        self._fields = [each for each in self._fields if each.shown]
        return words

    def _add(self, parent: Any, look: Look, words: Words) -> None:
        for child in parent:
            if child.tag == f"{W}r":
                if len(child):
                    own = self._styles.look(child.find(f"{W}rPr"), "rStyle")
                    self._run(child, look | own, words)
            elif child.tag == _EQUATION:
                words.parts.append(unmarked(maths.of_markup(child)))
            elif child.tag not in _SKIPPED and not is_placeholder(child):
                before = len(words.parts)
                self._add(child, look, words)
                if len(words.parts) > before:
                    words.parts += map(link, self._addresses(child))

    def _addresses(self, element: Any) -> list[str]:
        if element.tag == f"{W}fldSimple":
            return _address_in(element.get(f"{W}instr", ""))
        relation = element.tag == f"{W}hyperlink" and self._relations.get(element.get(f"{R}id"))
        return [relation.target] if relation else []

    def _run(self, run: Any, look: Look, words: Words) -> None:
        seen = not _styles.is_unseen(look)
        for child in run:
            if child.tag in (f"{W}fldChar", f"{W}instrText"):
                words.parts += map(link, self._follow_field(child))
            elif not seen or not all(each.shown for each in self._fields):
                continue
            elif text := _characters(child, look):
                if _styles.is_raised(look):
                    text = superscript(text, after="".join(words.parts[-1:]))
                words.parts.append(text)
                words.bold &= text.isspace() or _styles.is_on(look, "b")
            elif child.tag in _NOTES:
                words.notes.append(note := (_NOTES[child.tag], child.get(f"{W}id")))
                words.parts += map(link, self._cited.get(note, []))
            elif child.tag == f"{W}ruby":
                self._add(child, look, words)
            elif len(child) and child.tag != f"{W}rPr":
                words.boxes += _boxes(child)

    def _follow_field(self, mark: Any) -> list[str]:
        """Track the start, code and end of a Word field, and return a hyperlink's address when its
        field ends.
        """
        step = mark.get(f"{W}fldCharType")
        if step == "begin":
            self._fields = [*self._fields[-_MOST_OPEN_FIELDS:], _Field()]
        elif self._fields and step == "end":
            return _address_in("".join(self._fields.pop().code))
        elif self._fields and step == "separate":
            self._fields[-1].shown = True
        elif self._fields:
            self._fields[-1].code.append(mark.text or "")
        return []


def is_placeholder(element: Any) -> bool:
    """Return whether a Word element is a content control that nobody has filled in."""
    return element.tag == f"{W}sdt" and element.find(f"{W}sdtPr/{W}showingPlcHdr") is not None


def _address_in(code: str) -> list[str]:
    return [found[1]] if (found := _HYPERLINK.match(code)) else []


def _characters(element: Any, look: Look) -> str:
    if element.tag == f"{W}t":
        return unmarked(_styles.in_font(element.text or "", look.get("rFonts", "")))
    if element.tag == f"{W}sym" and re.fullmatch(
        "[0-9a-fA-F]{1,4}", code := element.get(f"{W}char", "")
    ):
        return unmarked(_styles.in_font(chr(int(code, 16)), element.get(f"{W}font", "")))
    return _CHARACTERS.get(element.tag, "")


def _boxes(drawing: Any) -> Iterator[Any]:
    for child in drawing:
        if child.tag == f"{W}txbxContent":
            yield child
        elif child.tag != FALLBACK:
            yield from _boxes(child)
