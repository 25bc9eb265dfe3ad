"""What writers put in a script that nobody says: citations, directions and on-screen text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from claimline.video.captions.drafts._blocks import LINK, Block, addresses_in, link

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
_ADDRESS = re.compile(r"(?<!\S)[(<\[]?https?://\S+")
_LABEL = re.compile(
    rf" ?[(\[](?:(?:sources?|see|ref) ?:? ?)?((?:{LINK.pattern}[ ,;]{{0,2}})+)[)\]]", re.I
)
_MARK = re.compile(r" ?\[\^?(\d{1,3})\]")
_NOTE = re.compile(r"\[\^?(\d{1,3})\]:? ")
_SOURCE_LINE = re.compile(r"\(?sources? ?:", re.IGNORECASE)
_SOURCES = re.compile(
    r"(?:sources?|notes|links|(?P<surely>references|bibliography|footnotes)) ?:?", re.I
)


class Script(NamedTuple):
    blocks: list[Block]
    """Speech, headings and what is shown, with each citation as a `link`."""
    source_list: str


def script_of(blocks: Iterable[Block]) -> Script:
    body, listed, notes = _without_sources(list(blocks))
    parts = (part for block in body for part in _parts(block, notes))
    return Script(list(parts), "\n".join(["Sources", *listed]) if listed else "")


def _without_sources(
    blocks: Sequence[Block],
) -> tuple[list[Block], list[str], dict[str, list[str]]]:
    """The lines under a heading such as Sources, and numbered notes wherever they stand."""
    body: list[Block] = []
    listed: list[str] = []
    notes: dict[str, list[str]] = {}
    in_the_list = False
    for at, block in enumerate(blocks):
        in_the_list &= block.kind != "heading"
        kept: list[tuple[int, str]] = []
        for number, line in block.lines:
            cited = addresses_in(line) if "://" in line else []
            if (note := _NOTE.match(line)) and (cited or in_the_list):
                notes[note[1]] = cited
            elif not kept and _opens_a_list(line, blocks, at):
                in_the_list = True
            elif in_the_list:
                listed.append(LINK.sub(r" \1 ", line))
            else:
                kept.append((number, line))
        body += [block._replace(lines=tuple(kept))] if kept else []
    # A list's own numbers have been taken for bullets by now.
    entries = filter(None, map(addresses_in, listed))
    return body, listed, {str(n): cited for n, cited in enumerate(entries, start=1)} | notes


def _opens_a_list(line: str, blocks: Sequence[Block], at: int) -> bool:
    """A part about a river may be headed Sources too, so an address has to follow soon."""
    if not (found := _SOURCES.fullmatch(line)):
        return False
    return bool(found["surely"]) or any("://" in block.text for block in blocks[at : at + 4])


def _parts(block: Block, notes: Mapping[str, list[str]]) -> Iterator[Block]:
    """What is shown during a paragraph comes after it, so that no sentence is cut in two."""
    said, shown = [], []
    for number, written in block.lines:
        line = _with_links(written, notes)
        shown += [(number, found[found.lastindex or 0]) for found in _SHOWN.finditer(line)]
        said.append((number, " ".join(_DIRECTION.sub("", _SHOWN.sub("", line)).split())))
    if block.kind != "direction":
        yield block._replace(lines=tuple(said))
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
    if _SOURCE_LINE.match(line) and LINK.search(line):
        return "".join(found[0] for found in LINK.finditer(line))
    line = _LABEL.sub(r"\1", line)
    return _MARK.sub(lambda mark: "".join(map(link, notes.get(mark[1], []))), line)
