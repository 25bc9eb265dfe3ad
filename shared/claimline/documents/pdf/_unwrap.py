"""A PDF's printed lines, joined back into paragraphs."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from claimline.documents.blocks import Block, Kind, block_of
from claimline.documents.pdf._lines import SMALLER, Printed

SENTENCE_END = re.compile(r"[.!?。！？][\"”’'»)\]]?[⁰¹²³⁴-⁹]{0,3}$")
_LIST_ITEM = re.compile(r"[-–*] |\(?\d{1,2}[.)] [A-Z]")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_NUMBERS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|twenty|thirty|forty|fifty|sixty|seventy"
    "|eighty|ninety|dix|vingt|trente|quarante|cinquante|soixante|quatre"
)
# These seldom begin a longer word, but for the endings that follow.
_OPENS_A_COMPOUND = re.compile(rf"{_NUMBERS}|low|high|long|short|well|self|half|full|year|mid")
_ENDING = re.compile(
    r"(?:teen|tieth|th|ty|fold|ly|er|est|ness|ish|ing|en|age|land|light|way|evity|itud|dle|night"
    r"|sion|sil|ant|anc|den|tat|nis|ur|uous|der|don|time|book|fall|cut|com|ième|aine)\w*"
)
_GOES_ON_LATER = ("and", "or", "to")
_MINUS = re.compile(r"(?:−|\b(?:is|was|were|of|to|at|from|by|reached|à|de) [-–])$")
_LONGEST_HEADING = 120


class Setting(NamedTuple):
    """The usual type size, line spacing and vocabulary of a PDF's running text."""

    size: float
    leading: float
    words: set[str]


def paragraphs(lines: list[Printed], setting: Setting) -> Iterator[Block]:
    run = lines[:1]
    for index, (previous, line) in enumerate(pairwise(lines), 1):
        # The column's width is judged nearby, since an abstract is often set wider than the body.
        width = max(len(each.text) for each in lines[max(index - 3, 0) : index + 2])
        if _is_set_apart(previous, line, setting) or _starts_block(previous.text, line.text, width):
            yield from _block(run, setting)
            run = []
        run.append(line)
    yield from _block(run, setting) if run else ()


def _is_set_apart(previous: Printed, line: Printed, setting: Setting) -> bool:
    numbers = [re.match(r"\(?(\d{1,3})[.)] ", each.text) for each in (previous, line)]
    if line.bulleted or (
        numbers[0] and numbers[1] and int(numbers[1][1]) == int(numbers[0][1]) + 1
    ):
        return True
    if line.text[0].islower() or previous.text.endswith(("-", ",")):
        return False
    smaller, larger = sorted((previous.size, line.size))
    step = (previous.baseline - line.baseline) * setting.size / larger
    spaced = previous.page == line.page and step > 1.3 * setting.leading
    return (
        spaced
        or smaller < SMALLER * larger
        or (
            previous.bold
            and not line.bold
            and step > 0
            and len(previous.text) < 0.7 * len(line.text)
        )
    )


def _starts_block(previous: str, line: str, width: int) -> bool:
    if line[0] == "•" or (_LIST_ITEM.match(line) and not previous[-1].islower()):
        return True
    if line[0].islower() or previous.endswith(("-", ",", "−")):
        return False
    ended = previous.endswith(":") or SENTENCE_END.search(previous)
    if ended and len(line) < width / 2 and line[-1].isalnum():
        return True  # A heading.
    # Had the paragraph gone on, the next word would have been set on the line before.
    filled = len(previous) + (0 if _UNSPACED.match(line) else len(line.split()[0]))
    return filled < width * (0.9 if ended else 0.7)


def _block(run: list[Printed], setting: Setting) -> list[Block]:
    """Join a PDF's printed lines into one paragraph, heading or list item.

    A word that is broken over two stays on the first.
    """
    pages = [(run[0].page, [run[0].line.marked])]
    for previous, line in pairwise(run):
        parts, text = pages[-1][1], line.line.marked
        joint = _joint(previous.text, line.text, setting.words)
        if joint is None:
            parts[-1] = "".join(parts[-1].rsplit("-", 1)) if parts[-1].endswith("-") else parts[-1]
        if line.page != pages[-1][0]:
            rest, _, text = ("", "", text) if joint else text.partition(" ")
            parts.append(rest)
            pages.append((line.page, parts := []))
        parts.append((joint or "") + text)
    first, last = run[0], run[-1].text
    stands_out = first.size * SMALLER > setting.size or all(line.bold for line in run)
    short = sum(len(line.text) for line in run) <= _LONGEST_HEADING and not last.endswith(".")
    listed = first.bulleted or _LIST_ITEM.match(first.text)
    kind: Kind = "heading" if stands_out and short else "item" if listed else "paragraph"
    return block_of(kind, [(page, "".join(parts)) for page, parts in pages])


def _joint(previous: str, line: str, words: set[str]) -> str | None:
    """Return what to put between two wrapped lines: a space, nothing, or None to drop the hyphen
    too.
    """
    if _UNSPACED.match(previous[-1]) and _UNSPACED.match(line):
        return ""
    if line[0].isdigit() and _MINUS.search(previous[-12:]):
        return ""
    if not previous.endswith(("-", "–")) or previous[-2:-1] in ("", " "):
        return " "
    if not (previous[-1] == "-" and previous[-2].isalpha() and line[0].islower()):
        return ""
    left, right = (
        w.strip(".,;:()“”\"'").lower() for w in (previous.split()[-1][:-1], line.split()[0])
    )
    if f"{left}-{right}" in words or left + right in words:
        return "" if f"{left}-{right}" in words else None
    if _OPENS_A_COMPOUND.fullmatch(left.rpartition("-")[2]):
        if right in _GOES_ON_LATER:
            return " "
        return (
            None if _ENDING.fullmatch(right) and not re.fullmatch(r"third\w?|three", right) else ""
        )
    # A compound is broken at one of its own hyphens: "state-of-" and "the-art".
    return "" if "-" in left or (left in words and len(left) > 3 and "-" in right) else None
