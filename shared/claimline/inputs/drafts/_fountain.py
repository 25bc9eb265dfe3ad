"""Fountain screenplays. Dialogue is said and centred text is shown. Action is direction.

screenplain parses the format, but loses line numbers and notes, and installs 27 MB to write PDFs.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from claimline.documents.blocks import link
from claimline.inputs.cues import check_count
from claimline.inputs.drafts._blocks import Block, addresses_in
from claimline.inputs.markup import without_markup

_SCENE = re.compile(r"^(?:(?:INT|EXT|EST|I/E)[./]|FADE IN:)", re.MULTILINE)
_CHARACTER = re.compile(
    r"(?:\A|\n\n)[ \t]*(?:@[^\n]{1,40}|[A-Z][A-Z\d .'-]{1,30}[A-Z\d])"
    r"(?: \([^()\n]{1,30}\))? ?\n(?=[ \t]*\S)"
)
_TITLE_PAGE = re.compile(r"\s*(?:title|credit|authors?|source|draft date|contact):", re.IGNORECASE)
_VOICE_OVER = re.compile(r"\((?:V\.O|O\.S)\.\)\s*$")
_BONEYARD = re.compile(r"/\*.*?\*/", re.DOTALL)
_NOTE = re.compile(r"\[\[(?:[^\n\[]|\[(?!\[)|\n(?! ?\n))*?\]\]")
_MOST_NOTES = 2000
# Stands for a line break inside something that was cut, so that later lines keep their numbers.
_CUT_BREAK = "\0"

_TITLE_LINE = re.compile(r"[^:]+:|\s{3}|\t")
_SECTION = re.compile(r"#{1,6}(?=[^#])")
_CENTRED = re.compile(r"\s*>(.*)<\s*")
_SCENE_HEADING = re.compile(r"\.[^.]|(?:INT|EXT|EST|INT/EXT|I/E)[ .]", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<!\\)\*(?=[^\s*])([^*]+)(?<![\s\\])\*|\b_(?=\S)([^_]+)(?<=\S)_\b")
_MOST_NESTED_EMPHASIS = 4


class _Line(NamedTuple):
    number: int
    text: str
    cited: tuple[str, ...]
    """The addresses in its notes, and in any notes that stand alone below it."""


def recognises(text: str) -> bool:
    """Return whether a text is a Fountain screenplay.

    A line in capitals may be only a title, so one more sign is wanted.
    """
    cues = _CHARACTER.findall(text)
    marked = _SCENE.search(text) or _TITLE_PAGE.match(text) or any(map(_VOICE_OVER.search, cues))
    return bool(cues and marked) or len(set(cues)) < len(cues)


def blocks(text: str) -> Iterator[Block]:
    """Yield a screenplay's sections, dialogue and centred text, and its action as directions.

    With no dialogue at all, the action is what is said.
    """
    check_count(text.count("/*") + text.count("[["), _MOST_NOTES, "notes")
    paragraphs = [lines for each in _paragraphs(text) if (lines := _without_notes(each))]
    if _TITLE_PAGE.match(text) and all(_TITLE_LINE.match(line.text) for line in paragraphs[0]):
        del paragraphs[0]
    found = [block for lines in paragraphs for block in _read(lines)]
    has_dialogue = any(block.kind == "speech" for block in found)
    for block in found:
        is_said = block.kind == "direction" and not has_dialogue
        yield block._replace(kind="speech") if is_said else block


def _paragraphs(text: str) -> Iterator[list[tuple[int, str]]]:
    """Yield each paragraph's numbered lines, without the boneyard. A note stays on one line."""
    text = text.replace(_CUT_BREAK, "")
    text = _BONEYARD.sub(lambda cut: _CUT_BREAK * cut[0].count("\n"), text)
    text = _NOTE.sub(lambda note: note[0].replace("\n", f" {_CUT_BREAK}"), text)
    numbered, number = [], 1
    for line in text.split("\n"):
        before_its_words = len(line) - len(line.lstrip(_CUT_BREAK))
        numbered.append((number + before_its_words, line.replace(_CUT_BREAK, "")))
        number += 1 + line.count(_CUT_BREAK)
    # In Fountain, a line of two spaces keeps a paragraph going.
    for is_blank, lines in groupby(numbered, lambda each: each[1] in ("", " ")):
        if not is_blank:
            yield list(lines)


def _without_notes(paragraph: list[tuple[int, str]]) -> list[_Line]:
    """Return the lines that have words, with their notes reduced to the addresses in them."""
    lines: list[_Line] = []
    for number, written in paragraph:
        notes = " ".join(note.strip("[] ") for note in _NOTE.findall(written))
        cited = tuple(addresses_in(notes)) if notes else ()
        if (text := _NOTE.sub("", written)).strip():
            lines.append(_Line(number, text, cited))
        elif lines:
            lines[-1] = lines[-1]._replace(cited=lines[-1].cited + cited)
    return lines


def _read(lines: list[_Line]) -> Iterator[Block]:
    """Yield a paragraph's blocks. A scene heading, a transition or a synopsis has none."""
    first = lines[0].text
    if first.startswith("=") or (len(lines) == 1 and _is_scene_or_transition(first)):
        return
    if all(_SECTION.match(line.text) or line.text.startswith("=") for line in lines):
        for line in lines:
            if _SECTION.match(line.text):
                yield Block(_numbered([line], "#"), "heading")
    elif all(_CENTRED.fullmatch(line.text) for line in lines):
        yield Block(
            _numbered(line._replace(text=line.text.strip()[1:-1]) for line in lines), "shown"
        )
    elif len(lines) > 1 and _is_character(first):
        speaker = _plain(first.partition("(")[0].strip().removeprefix("@").removesuffix("^"))
        yield Block(_numbered(_without_parentheticals(lines[1:])), speaker=speaker or None)
    else:
        yield Block(_numbered(lines, "!"), "direction")


def _is_scene_or_transition(line: str) -> bool:
    if line.startswith("!") or _CENTRED.fullmatch(line):
        return False
    is_transition = line.startswith(">") or (line.isupper() and line.endswith("TO:"))
    return is_transition or bool(_SCENE_HEADING.match(line))


def _is_character(line: str) -> bool:
    """Return whether a paragraph's first line names who speaks the rest of it."""
    if line.startswith("!") or line.endswith("  "):
        return False
    return line.startswith("@") or line.partition("(")[0].isupper()


def _without_parentheticals(lines: list[_Line]) -> Iterator[_Line]:
    inside = False
    for line in lines:
        inside = inside or line.text.lstrip().startswith("(")
        if not inside:
            yield line
        inside = inside and not line.text.rstrip().endswith(")")


def _numbered(lines: Iterable[_Line], marks: str = "") -> tuple[tuple[int, str], ...]:
    """Return each line's number and its plain words and links, without any leading `marks`."""
    return tuple(
        (line.number, words + "".join(map(link, line.cited)))
        for line in lines
        if (words := _plain(line.text.lstrip(marks)))
    )


def _plain(text: str) -> str:
    for _ in range(_MOST_NESTED_EMPHASIS):
        text = _EMPHASIS.sub(r"\1\2", text)
    return without_markup(text.replace("\\*", "*"))
