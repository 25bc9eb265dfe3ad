"""A draft's own list of sources, told from the words around it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimline.documents.blocks import LINK
from claimline.inputs.drafts._blocks import Block, addresses_in, is_sentence, may_be_a_claim

_NOTE = re.compile(r"\[\^?(\d{1,3})\]:? ")
_MARK = re.compile(r"(?<=.)\[\^?(\d{1,3})(?:[,–-] ?(\d{1,3}))*\]")
_HEADING = re.compile(
    r"(?:(?P<one>source)|sources|(?P<loosely>notes|links)"
    r"|(?P<surely>r[eé]f[eé]rences|bibliograph(?:y|ie)|footnotes|works cited)) ?:?",
    re.IGNORECASE,
)
_BIBLIOGRAPHIC = re.compile(
    r"^[A-Z][\w'’-]+, [A-Z]\.|\bet al\.(?! [a-z])|\((?:\d{4}[a-z]?|n\.d\.)\)[.,:]"
    r"|\bpp?\. ?\d|\b(?:doi:|ISBN)"
    r"|\d\(\d+\)[,:]|[.,] .{1,200}[^\d\s], \d{4}\.?$|[”»]$"
)
_ADDRESS = re.compile(r"https?://\S+")
_LONGEST_LABEL = 12

_Lines = list[tuple[int, str]]


class Sources(NamedTuple):
    body: list[Block]
    listed: _Lines
    notes: dict[str, list[str]]
    """What each numbered mark cites."""
    places: list[int]
    """Of all that was taken out of the body."""


def without_sources(blocks: Sequence[Block]) -> Sources:
    """Take out the entries under a heading such as Sources, and numbered notes that are cited."""
    found = Sources([], [], {}, [])
    marks = {n for b in blocks for _, line in b.lines for m in _MARK.findall(line) for n in m}
    heading: re.Match[str] | None = None
    for at, block in enumerate(blocks):
        heading = None if block.kind == "heading" else heading
        kept: _Lines = []
        for lines in _entries(block.lines):
            text = " ".join(line for _, line in lines)
            if (opens := _HEADING.fullmatch(text)) and _opens_a_list(opens, blocks[at : at + 4]):
                # An address under `Source:` is that of the sentence above.
                heading = None if opens["one"] and block.kind != "heading" else opens
                continue
            note = _NOTE.match(text)
            if note and note[1] in marks and (heading or "://" in text):
                found.notes[note[1]] = addresses_in(text)
            elif heading and _is_an_entry(text, heading, blocks[at + 1 : at + 2]):
                found.listed.append((lines[0][0], LINK.sub(r" \1 ", text)))
            else:
                kept += lines
                continue
            found.places.extend(place for place, _ in lines)
        found.body.extend([block._replace(lines=tuple(kept))] if kept else [])
    # A list's own numbers have been taken for bullets by now.
    for n, cited in enumerate(filter(None, (addresses_in(text) for _, text in found.listed)), 1):
        found.notes.setdefault(str(n), cited)
    return found


def _entries(lines: Sequence[tuple[int, str]]) -> Iterator[_Lines]:
    """Group the lines that were wrapped, so that an entry or a sentence is judged whole."""
    run: _Lines = []
    for place, line in lines:
        alone = _HEADING.fullmatch(line)
        # A wrapped sentence may have "links" or "sources" on a line of its own.
        if run and (_NOTE.match(line) or (alone and line[0].isupper())):
            yield run
            run = []
        run.append((place, line))
        if alone or "://" in line or is_sentence(line):
            yield run
            run = []
    if run:
        yield run


def _opens_a_list(heading: re.Match[str], near: Sequence[Block]) -> bool:
    """Return whether a heading begins the draft's list of sources.

    A part about a river may be headed Sources too, so an address has to follow soon.
    """
    return bool(heading["surely"]) or any("://" in block.text for block in near)


def _is_an_entry(text: str, heading: re.Match[str], following: Sequence[Block]) -> bool:
    """Return whether a line under a Sources heading is a citation, and not a possible claim.

    In doubt it is a claim, since a checked citation costs less than a lost claim.
    """
    words = _ADDRESS.sub("", LINK.sub("", text)).strip(" -–—:(),")
    if _BIBLIOGRAPHIC.search(words):
        return True
    if not is_sentence(words):
        if may_be_a_claim(words):
            return False
        labels = any(_ADDRESS.match(LINK.sub(r"\1", block.text)) for block in following)
        return "://" in text or (labels and len(words.split()) <= _LONGEST_LABEL)
    # A short title may end in a full stop, before its address.
    written_out = _ADDRESS.search(LINK.sub("", text))
    return bool(written_out) and not heading["loosely"] and len(words.split()) < 6
