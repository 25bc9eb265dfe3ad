"""From a draft's blocks to sentences, each with its line, its sources and a likely time."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from claimline.documents.blocks import LINK
from claimline.inputs.cues import MAX_SEGMENT_CHARS, Cue, Track, between, check_length, time_to_say
from claimline.inputs.drafts._blocks import Block
from claimline.inputs.drafts._marks import script_of
from claimline.inputs.speakers import attributed
from claimline.language.sentences import sentence_spans
from claimline.method.messages import in_turn, message, table
from claimline.method.report.transcript import Unit, Written

_UNITS = table("unit", {
    "line": "line", "lines": "lines",
    "paragraph": "paragraph", "paragraphs": "paragraphs",
    "page": "page", "pages": "pages",
})  # fmt: skip
_MOST_NAMED = 30
_LOOSE_LINK = re.compile(rf" +(?={LINK.pattern})")


def track_of(blocks: Iterable[Block], unit: Unit | None = None) -> Track:
    """Turn a draft's blocks into cues, one a sentence, with estimated times.

    `unit` is what its places count, if not lines.
    """
    script = script_of(blocks)
    cues: list[Cue] = []
    heading = None
    for block in _by_speaker(script.blocks):
        if block.kind == "heading":
            heading = " ".join(LINK.sub("", block.text).split()) or heading
        elif not LINK.sub("", block.text).strip(" .,;") and cues and (last := cues[-1].written):
            # Only addresses, which are the source of the sentence before.
            links = (*last.links, *filter(None, LINK.findall(block.text)))
            cues[-1] = cues[-1]._replace(written=last.but(links=links))
        else:
            for words, written in _sentences(block):
                start = cues[-1].end if cues else 0.0
                check_length(end := start + time_to_say(words))
                written, heading = written.but(heading=heading, unit=unit), None
                cues.append(Cue(start, end, (words,), speaker=block.speaker, written=written))
    notes = (_left_out(script.unsaid, unit),) if script.unsaid else ()
    return Track(cues, timing="estimated", source_list=script.source_list, notes=notes)


def _left_out(places: Sequence[int], unit: Unit | None) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(places), lambda n: n[1] - n[0])]
    named = [
        between(str(run[0]), str(run[-1])) if run[1:] else str(run[0]) for run in runs[:_MOST_NAMED]
    ]
    which = in_turn(named)
    if runs[_MOST_NAMED:]:
        which = message("and_others", "{some} and others", some=which)
    return message(
        "not_narration",
        "Directions, notes, code and listed sources are not checked: {unit} {which}.",
        unit=_UNITS[f"{unit or 'line'}{'s' if places[1:] else ''}"],
        which=which,
    )


def _by_speaker(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield each block of speech, without its labels, and divided where the speaker changes."""
    places = [
        (at, number, line)
        for at, block in enumerate(blocks)
        for number, line in block.lines
        if block.kind == "speech" and not block.speaker and line
    ]
    # A cue's time is only its place in that list, which dividing it leaves as it is.
    said = attributed([Cue(n, n, (line,)) for n, (*_, line) in enumerate(places)])
    turns: dict[int, list[Block]] = {}
    for (at, speaker), cues in groupby(said, lambda cue: (places[int(cue.start)][0], cue.speaker)):
        lines = tuple((places[int(cue.start)][1], " ".join(cue.lines)) for cue in cues)
        turns.setdefault(at, []).append(Block(lines, speaker=speaker))
    for at, block in enumerate(blocks):
        yield from turns.get(at, []) if block.kind == "speech" and not block.speaker else [block]


def _sentences(block: Block) -> Iterator[tuple[str, Written]]:
    lines = [(number, _LOOSE_LINK.sub("", line)) for number, line in block.lines if line]
    bare = [LINK.sub("", line) for _, line in lines]
    starts = list(accumulate((len(line) + 1 for line in bare), initial=0))
    links = []
    for start, (_, line) in zip(starts, lines, strict=False):
        parts = LINK.split(line)
        places = accumulate(map(len, parts[::2]))
        links += [(start + at, url) for at, url in zip(places, parts[1::2], strict=False) if url]
    text = " ".join(bare)
    spans = [(0, len(text))] if block.kind == "cell" else list(sentence_spans(text))
    # A link belongs to the sentence that it follows or is in.
    cited: dict[int, list[str]] = {}
    for at, url in links:
        cited.setdefault(max(0, bisect_right(spans, at - 1, key=lambda s: s[0]) - 1), []).append(
            url
        )
    for n, (at, end) in enumerate(spans):
        for part in textwrap.wrap(text[at:end], MAX_SEGMENT_CHARS, break_on_hyphens=False):
            at = max(at, text.find(part, at))
            yield (
                " ".join(part.split()),
                Written(
                    line=lines[bisect_right(starts, at) - 1][0],
                    opens=at == spans[0][0],
                    shown=block.kind == "shown",
                    links=tuple(dict.fromkeys(cited.get(n, ()))),
                ),
            )
            at += len(part)
