"""What writers put in a script that nobody says: citations, directions and on-screen text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from claimline.documents.blocks import LINK, link
from claimline.inputs.drafts._blocks import (
    Block,
    addresses_in,
    may_be_a_claim,
    states_something,
    untimed,
)
from claimline.inputs.drafts._sources import without_sources
from claimline.inputs.times import TIMED_TITLE

_ON_SCREEN = (
    r"(?:on[- ]?screen(?: text)?|text(?: on[- ]?screen)?|super|lower[- ]third|title card|chyron"
    r"|graphic|gfx|à l['’]écran|incrustation)"
)
_SHOWN = re.compile(
    rf"(?i:\[{_ON_SCREEN} ?:([^][]{{1,1000}})\]|\({_ON_SCREEN} ?:([^()]{{1,1000}})\))"
    rf"|^(?=[^a-z]{{4}}|On.?screen)(?i:{_ON_SCREEN}) ?:(.*)"
)
_DIRECTION = re.compile(
    r"\[\[.{0,1000}?\]\]|\[(?:[A-Z][A-Z/ -]{1,30}|[Nn]ote|[Tt]odo|[Bb]-[Rr]oll) ?:[^][]{0,1000}\]"
    r"|\[(?:B-ROLL|CUT TO|TODO|SHOW|INSERT)\b[^][]{0,1000}\]"
    r"|^(?:TODO|FIXME|NOTE TO SELF|B-ROLL|SFX|VISUALS?|CUT TO|SHOT) ?:.*|^// .*"
)
# A speaker's turn may be put in brackets too, and is said.
_TURN = re.compile(
    r"\[(?!(?:NOTES?|TODO|FIXME|B-ROLL|SFX|VFX|MUSIC|SOUND|VISUALS?|VIDEO|IMAGE|PHOTO|FOOTAGE|CLIP"
    r"|ANIMATION|MAP|CHART|SHOT|SHOW|INSERT|SCENE|CAMERA|CUT|EDITOR|SOURCE)\b)"
    r"([A-Z][A-Z/ .()-]{1,30} ?:[^][]{0,1000}[.!?][\"”]?)\]"
)
_AUTHOR = r"(?:(?:van|von|de|der|la) ){0,2}[A-ZÀ-Þ][^\W\d][\w'’-]{0,30}"
_WORK = (
    r"(?!(?:Jan|Febr)uary|March|April|May\b|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
    r"|Spring|Summer|Autumn|Fall|Winter|Since|Until|Before|After|In\b|From\b|Born|Died)"
    rf"{_AUTHOR}(?:(?:,? (?:and|&|et) |, | ){_AUTHOR}){{0,5}}(?: et al\.?,?|,|(?= \d{{4}}\)[.,;]))"
    r" (?:1[6-9]|20)\d\d[a-z]?(?:(?:, ?pp?\.|:) ?\d{1,5}(?:[-–]\d{1,5})?)?"
)
# "(Okoro et al., 2019)" would put a second year into the claim.
_CITATION = re.compile(
    rf" ?\((?:(?:see|cf\.|e\.g\.,?) )?{_WORK}(?:; {_WORK}){{0,9}}\)"
    r"|(?<=et al\.) \(\d{4}[a-z]?\)| ?\[(?:-?@[^][]{1,200}|citation needed)\]"
)
_ADDRESS = re.compile(r"(?<!\S)[(<\[]?https?://\S+")
_LABEL = re.compile(
    rf" ?[(\[](?:(?:sources?|see|ref) ?:? ?)?((?:{LINK.pattern}[ ,;]{{0,2}})+)[)\]]", re.I
)
_SEE = re.compile(rf"[,;] (?:see|source):? (?={LINK.pattern})", re.IGNORECASE)
_MARK = re.compile(r" ?\[\^?(\d{1,3}(?:[,–-] ?\d{1,3}){0,9})\]")
_SOURCE_LINE = re.compile(r"\(?sources? ?:", re.IGNORECASE)


class Script(NamedTuple):
    blocks: list[Block]
    """Speech, headings and what is shown, with each citation as a `link`."""
    source_list: str
    unsaid: list[int]
    """The places of directions, notes, code and sources."""


def script_of(blocks: Iterable[Block]) -> Script:
    body, listed, notes, unsaid = without_sources([h for b in blocks for h in _under_a_time(b)])
    parts = [part for block in body for part in _parts(block, notes, unsaid)]
    source_list = "\n".join(["Sources", *(text for _, text in listed)]) if listed else ""
    return Script(parts, source_list, sorted(set(unsaid)))


def _under_a_time(block: Block) -> Iterator[Block]:
    """Make a heading of a first line such as `0:30 The dam`."""
    first, rest = block.lines[:1], block.lines[1:]
    timed = block.kind == "speech" and first and TIMED_TITLE.fullmatch(first[0][1])
    if timed and timed["title"][-1].isalnum() and not (rest and rest[0][1][:1].islower()):
        yield Block(first, "heading")
        block = block._replace(lines=rest)
    if block.lines:
        yield block


def _parts(block: Block, notes: Mapping[str, list[str]], unsaid: list[int]) -> Iterator[Block]:
    """Split a block into what is said and what is shown.

    What is shown comes after, so that no sentence is cut in two.
    """
    said, shown = [], []
    for number, written in block.lines:
        line = _with_links(untimed(written) if block.kind == "heading" else written, notes)
        shown += [(number, found[found.lastindex or 0]) for found in _SHOWN.finditer(line)]
        line = _SHOWN.sub("", line)
        words, directions = _DIRECTION.subn("", _TURN.sub(r"\1", line))
        if directions or (block.kind == "direction" and line.strip()):
            unsaid.append(number)
        said.append((number, " ".join(words.split())))
    if block.kind != "direction":
        yield (block := block._replace(lines=tuple(said)))
    if block.kind == "heading" and states_something(block.text):
        yield block._replace(kind="speech")
    for number, text in shown:
        yield Block(((number, text.strip(' "“”')),), "shown")


def _with_links(line: str, notes: Mapping[str, list[str]]) -> str:
    def written_out(found: re.Match[str]) -> str:
        cited = addresses_in(found[0].lstrip("(<["))
        opened = found[0][0] if found[0][0] in "([" else ""
        tail = re.search(r"[)\].,;]*$", found[0].rpartition(cited[0])[2] if cited else found[0])
        return opened + link(cited[0] if cited else "") + (tail[0] if tail else "")

    if "://" in line:
        line = _ADDRESS.sub(written_out, line)
    if _SOURCE_LINE.match(line) and (links := list(LINK.finditer(line))):
        # What follows the last address may be the script again.
        after = line[links[-1].end() :].lstrip(").,; ")
        if not may_be_a_claim(line[: links[-1].start()].partition(":")[2].rstrip("( .")):
            line = "".join(each[0] for each in links) + (
                f" {after}" if states_something(after) else ""
            )
    line = _CITATION.sub("", _LABEL.sub(r"\1", _SEE.sub("", line)))

    def cited(mark: re.Match[str]) -> str:
        return "".join(link(url) for n in re.findall(r"\d+", mark[1]) for url in notes.get(n, []))

    return _MARK.sub(cited, line)
