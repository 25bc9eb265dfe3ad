"""Who says each passage, and what came of each speaker's claims."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby

from claimline.language.text import normalise, words
from claimline.method.claims.anchor import Word, timed_words
from claimline.method.report.passage import Passage
from claimline.method.report.report import SpeakerTotals
from claimline.method.report.transcript import Transcript

# Passages' times are rounded to this.
_HUNDREDTH = 0.01


def speaker_totals(passages: Sequence[Passage]) -> tuple[SpeakerTotals, ...]:
    """Total each speaker's assessed passages, in order of first speaking, which ranks nobody.

    A claim counts once for each person who makes it, however often they do.
    """
    spoken: dict[str, list[Passage]] = {}
    for passage in passages:
        if passage.speaker:
            spoken.setdefault(passage.speaker, []).append(passage)
    return tuple(_totals(name, theirs) for name, theirs in spoken.items())


def _totals(name: str, passages: Sequence[Passage]) -> SpeakerTotals:
    claims = {p.repeat_of or p.id: p.colour for p in passages if p.checkable}
    colours = Counter(claims.values())
    return SpeakerTotals(
        name=name,
        checkable=len(claims),
        coloured=len(claims) - colours["grey"],
        green=colours["green"],
        orange=colours["orange"],
        grey=colours["grey"],
    )


def with_every_turn(placed: Sequence[Passage], transcript: Transcript | None) -> list[Passage]:
    """Add a passage for each turn's opening words where the engine gave none.

    A passage runs until the next begins, so without these it would run into another's turn.
    """
    added = []
    starts = sorted((passage.speaker or "", passage.start) for passage in placed)
    for speaker, turn in turns(transcript) if transcript else ():
        at = bisect_left(starts, (speaker or "", turn[0].start - _HUNDREDTH))
        first = next((when for who, when in starts[at : at + 1] if who == speaker), math.inf)
        opening = [word for word in turn if word.start < first - _HUNDREDTH]
        if speaker and words(quote := " ".join(word.text for word in opening)):
            start, end = round(opening[0].start, 2), round(opening[-1].end, 2)
            said = Passage(id="", start=start, end=end, kind="none", quote=quote, speaker=speaker)
            added.append(said.but(kind="question") if quote.endswith("?") else said)
    return [*placed, *added]


def turns(transcript: Transcript) -> Iterator[tuple[str | None, list[Word]]]:
    """Yield each unbroken run of one speaker's words."""
    spoken = (word for segment in transcript.segments for word in timed_words(segment))
    return ((who, list(run)) for who, run in groupby(spoken, key=lambda word: word.speaker))


def named_only_by(placed: Sequence[Passage], material: str) -> list[Passage]:
    """Replace each speaker's name that `material` does not hold with a number, since it is a
    model's guess.
    """
    known = set(words(material))
    names = dict.fromkeys(passage.speaker for passage in placed if passage.speaker)
    numbered = (name for n in count(1) if (name := f"Speaker {n}") not in names)
    shown = {name: name if _is_given(name, known) else next(numbered) for name in names}
    return [passage.but(speaker=shown.get(passage.speaker or "")) for passage in placed]


def is_numbered(speaker: str) -> bool:
    word, _, number = normalise(speaker).partition(" ")
    return word.casefold() == "speaker" and number.isdecimal()


def _is_given(name: str, known: set[str]) -> bool:
    return is_numbered(name) or all({word, f"{word}'s"} & known for word in words(name))
