"""How cues become a transcript, with each word once and at a possible time."""

import re
from collections.abc import Iterator
from itertools import pairwise

from claimline.errors import BadInput
from claimline.inputs.captions import _times, _words
from claimline.inputs.cues import (
    ADJOINING_SECONDS,
    MAX_CHARACTERS,
    MAX_CUES,
    Cue,
    Skipped,
    Track,
    check_count,
    check_length,
    damaged,
)
from claimline.inputs.speakers import attributed
from claimline.method.messages import message
from claimline.method.report.transcript import Segment, Transcript
from claimline.method.text import clock

# Rolling captions hold a finished line for 10 ms before it scrolls up.
_FLASH_SECONDS = 0.05
_MAX_ROLLING_LINES = 4
_MAX_WARNINGS = 10
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8}){0,3}")


def transcript_of(track: Track, skipped: Skipped, *, fetched: bool) -> Transcript:
    """Turn parsed cues into a transcript, with repeats removed, times mended and speakers named.

    The times of captions that were `fetched` are those of their video.
    """
    check_count(len(track.cues), MAX_CUES, "cues")
    cues = [cue for cue in _words.with_tokens_joined(track.cues) if any(cue.lines)]
    timed = track.timing != "estimated"
    cues, slips = _times.without_slips(cues) if timed and not fetched else (cues, [])
    cues.sort(key=lambda cue: cue.start)
    # What is left of a file that is mostly broken would pass for the whole video.
    if len(skipped) > len(cues):
        raise damaged(skipped[0])
    origin = track.origin or _times.time_code(cues, edited=not fetched)
    check_length(max((max(cue.start, cue.end) for cue in cues), default=0) - origin)
    said = list(_said_once(list(_words.without_highlights(cues)))) if timed else cues
    spoken = sum(len(" ".join(cue.lines)) for cue in said)
    check_count(spoken, MAX_CHARACTERS, "characters of speech")
    # Untimed text has its speakers already: their names take no time to say.
    said = attributed(said) if timed else said
    said = list(_times.at_inner_times(said)) if track.times_inside else said
    check_length(max((cue.end for cue in said), default=0) - origin)
    segments = tuple(
        Segment(
            start=round(max(cue.start - origin, 0), 3),
            end=round(max(cue.start - origin, cue.end - origin, 0), 3),
            text=" ".join(cue.lines),
            speaker=cue.speaker,
            written=cue.written,
        )
        for cue in sorted(said, key=lambda cue: cue.start)
    )
    if not any(character.isalnum() for segment in segments for character in segment.text):
        raise BadInput("holds no captions.", code="no_captions")
    language = (track.language or "").strip()
    return Transcript(
        segments=segments,
        timing=track.timing,
        language=language.replace("_", "-") if _LANGUAGE.fullmatch(language) else None,
        automatic=track.automatic,
        source_list=track.source_list,
        warnings=(*track.unread, *_warnings(skipped, origin), *slips[:_MAX_WARNINGS], *track.notes),
        unread=(*track.unread, *_warnings(skipped, 0)),
    )


def _warnings(skipped: Skipped, origin: float) -> Iterator[str]:
    yield from (
        message("cue.skipped", "A cue was skipped: {problem}.", problem=problem)
        for problem in skipped[:_MAX_WARNINGS]
    )
    if len(skipped) > _MAX_WARNINGS:
        yield message("cue.all_skipped", "In all, {n} cues were skipped.", n=len(skipped))
    if origin:
        yield message(
            "cue.origin",
            "The file's times count from {time}, which is taken as the video's start.",
            time=clock(origin),
        )


def _said_once(cues: list[Cue]) -> Iterator[Cue]:
    rolling = _rolls(cues)
    before = None
    for cue in cues:
        carried = _carried(before, cue, rolling) if before else 0
        if lines := tuple(filter(None, cue.lines[carried:])):
            yield cue._replace(lines=lines)
        before = cue


def _rolls(cues: list[Cue]) -> bool:
    """Return whether captions roll, repeating each cue's last lines in the next.

    Where they do not, a repeat was really said twice.
    """
    scrolled = 0
    for before, cue in pairwise(cues):
        if _overlap(before, cue, len(cue.lines) - 1):
            if cue.word_timed or _is_flash(before):
                return True
            scrolled += 1
    return scrolled > 0 and 3 * scrolled >= len(cues) - 1


def _carried(before: Cue, cue: Cue, rolling: bool) -> int:
    """Count the opening lines of a cue that only repeat the cue before."""
    count = len(cue.lines)
    # Styled captions draw a cue twice over, once for its outline.
    if cue.lines == before.lines and cue.start == before.start and _is_timed(cue):
        return count
    if _is_flash(cue):
        return _overlap(before, cue, count)
    if not rolling:
        return 0
    return _overlap(before, cue, count - 1 if cue.word_timed or count > 1 else count)


def _overlap(before: Cue, cue: Cue, at_most: int) -> int:
    if cue.start - before.end > ADJOINING_SECONDS:
        return 0
    for count in range(min(at_most, _MAX_ROLLING_LINES), 0, -1):
        if before.lines[-count:] == cue.lines[:count]:
            return count
    return 0


def _is_timed(cue: Cue) -> bool:
    return cue.end > cue.start


def _is_flash(cue: Cue) -> bool:
    return _is_timed(cue) and cue.end - cue.start <= _FLASH_SECONDS
