"""Plain text: paragraphs, bullets and titles, in lines that may be wrapped."""

import re
from collections.abc import Iterator

from claimline.documents.text import is_title
from claimline.inputs.drafts._blocks import Block
from claimline.inputs.markup import without_markup
from claimline.inputs.times import TIMED_TITLE

_BULLET = re.compile(r"(?:[-*•▪◦‣–]|\d{1,2}[.)]) (?=\S)")
_RULE = re.compile(r"[-=_*~]{3,}")
_ENDS = tuple('.?!"”]')


def blocks(text: str) -> Iterator[Block]:
    lines = [without_markup(line) for line in text.split("\n")]
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    punctuated = any(line.endswith(_ENDS) for line in lines)
    run: list[tuple[int, str]] = []
    around = zip(["", *lines], lines, [*lines[1:], ""], strict=False)
    for number, (above, line, below) in enumerate(around, start=1):
        if not line:
            continue
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        # A name above a turn, or a lone line of a talk that has no full stops, is no title.
        title = punctuated and not (above or below) and is_title(line) and not _is_spoken(line)
        # Copied captions have a blank line in the middle of a sentence.
        if run and (
            bullet or title or TIMED_TITLE.fullmatch(line) or (not above and not line[0].islower())
        ):
            yield Block(tuple(run))
            run = []
        if title:
            yield Block(((number, line),), "heading")
        else:
            run.append((number, line))
    if run:
        yield Block(tuple(run))


def _is_spoken(line: str) -> bool:
    label, colon, _ = line.partition(":")
    return line.startswith((">>", "(", "[")) or (bool(colon) and not re.search(r"\d$", label))
