"""Fountain screenplays. Dialogue is said and centred text is shown. Action is direction."""

import io
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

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
_NOTE = re.compile(r"\[\[.*?\]\]", re.DOTALL)
_MOST_NOTES = 2000


def recognises(text: str) -> bool:
    """Return whether a text is a Fountain screenplay.

    A line in capitals may be only a title, so one more sign is wanted.
    """
    cues = _CHARACTER.findall(text)
    marked = _SCENE.search(text) or _TITLE_PAGE.match(text) or any(map(_VOICE_OVER.search, cues))
    return bool(cues and marked) or len(set(cues)) < len(cues)


def blocks(text: str) -> Iterator[Block]:
    from screenplain.parsers.fountain import parse

    check_count(text.count("/*") + text.count("[["), _MOST_NOTES, "notes")
    lines = _Lines(_BONEYARD.sub(lambda cut: "\n" * cut[0].count("\n"), text))
    # Any first paragraph with a colon in each line would be taken for a title page.
    paragraphs = list(parse(io.StringIO(text.lstrip() if _TITLE_PAGE.match(text) else f"\n{text}")))
    has_dialogue = any(type(each).__name__.endswith("Dialog") for each in paragraphs)
    for each in paragraphs:
        match type(each).__name__:
            case "Section":
                yield Block(lines.numbered([each.text]), "heading")
            case "Dialog":
                yield _dialogue(each, lines)
            case "DualDialog":
                yield from (_dialogue(side, lines) for side in (each.left, each.right))
            case "Action" if each.centered:
                yield Block(lines.numbered(each.lines), "shown")
            case "Action" if not str(each.lines[0]).startswith("="):
                yield Block(lines.numbered(each.lines), "direction" if has_dialogue else "speech")


def _dialogue(dialog: Any, lines: "_Lines") -> Block:
    said = lines.numbered(text for is_parenthetical, text in dialog.blocks if not is_parenthetical)
    return Block(said, speaker=without_markup(str(dialog.character).partition("(")[0]) or None)


class _Lines:
    """The parser keeps neither line numbers nor notes, so each line is found again, in order."""

    def __init__(self, text: str) -> None:
        self._written = text.split("\n")
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)
        bare = _NOTE.sub(lambda note: "\n" * note[0].count("\n"), text)
        for number, line in enumerate(bare.split("\n"), start=1):
            self._numbers[_letters(line)].append(number)
        self._last = 0

    def numbered(self, lines: Iterable[object]) -> tuple[tuple[int, str], ...]:
        return tuple(self._found(str(line)) for line in lines if str(line).strip())

    def _found(self, line: str) -> tuple[int, str]:
        numbers = self._numbers[_letters(line)]
        later = numbers[bisect_right(numbers, self._last) :]
        self._last = later[0] if later else min(self._last + 1, len(self._written))
        written, *below = self._written[self._last - 1 : self._last + 1]
        notes = _NOTE.findall(written) + [each for each in below if _NOTE.fullmatch(each.strip())]
        cited = addresses_in(" ".join(note.strip("[] ") for note in notes))
        return self._last, without_markup(line) + "".join(map(link, cited))


def _letters(line: str) -> str:
    return re.sub(r"[\W_]", "", line).casefold()
