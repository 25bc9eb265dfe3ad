"""Times that cannot be taken as written: a timeline's origin, a slip, and a time among words."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from claimline.inputs.cues import Cue, between, time_to_say
from claimline.inputs.times import CLOCK, seconds_of
from claimline.method.constants import HOUR, MAX_VIDEO_SECONDS, MINUTE
from claimline.method.messages import message
from claimline.method.text import clock, shorten

_LATEST_FIRST_WORDS = 10 * MINUTE
_LONGEST_CUE = 2 * MINUTE
_SLOWEST = 4
_INSIDE = re.compile(rf" ?[\[(]({CLOCK})(?:[.,]\d{{1,3}})?[\])] ?")
_UNCLEAR = re.compile(rf"(?<=\[)(inaudible|crosstalk|unintelligible) {CLOCK}(?=\])", re.I)


def time_code(cues: list[Cue], *, edited: bool) -> float:
    """Return the time, in seconds, that sorted cues count from, or 0 if they have no such offset.

    Broadcasters start at 10:00:00, and may put a title card at 0 or just before. Editing suites
    start at 1:00:00, but so may the captions of a video's second hour unless they are `edited`.
    """
    first = cues[len(cues) > 2 and cues[0].start < MAX_VIDEO_SECONDS].start if cues else 0
    if first >= MAX_VIDEO_SECONDS + HOUR:
        return (first + MINUTE) // HOUR * HOUR
    hour = (cues[0].start + MINUTE) // HOUR * HOUR if cues and edited else 0
    return (
        hour if 0 < hour < MAX_VIDEO_SECONDS and cues[0].start - hour < _LATEST_FIRST_WORDS else 0
    )


def without_slips(cues: list[Cue]) -> tuple[list[Cue], list[str]]:
    """Mend the times that would stretch a video far past its other cues, and say which they were.

    The cues are in the file's order. Their words are all kept.
    """
    likely = [_is_likely(*each) for each in zip_longest([None, *cues[:-1]], cues, cues[1:]) if cues]
    ends = [max(cue.start, cue.end) for cue, is_so in zip(cues, likely, strict=True) if is_so]
    if 2 * len(ends) < len(cues) or not ends:
        return cues, []
    latest, mended, notes = max(ends) + MINUTE, list[Cue](), list[str]()
    for cue, after, is_likely in zip_longest(cues, cues[1:], likely):
        if not is_likely and max(cue.start, cue.end) > latest:
            written = between(clock(cue.start), clock(cue.end))
            late = cue.start > latest and (after or cue.end < cue.start)
            start = (mended[-1].end if mended else 0) if late else cue.start
            end = start + time_to_say(words := " ".join(cue.lines))
            cue = cue._replace(
                start=start, end=after.start if after and after.start > start else end
            )
            notes.append(
                message(
                    "cue.mistyped",
                    "The cue “{words}” is timed {written}, which looks mistyped. "
                    "It is taken as {taken}.",
                    words=shorten(words, 60),
                    written=written,
                    taken=between(clock(cue.start), clock(cue.end)),
                )
            )
        mended.append(cue)
    return mended, notes


def _is_likely(before: Cue | None, cue: Cue, after: Cue | None) -> bool:
    longest = _LONGEST_CUE + _SLOWEST * time_to_say(" ".join(cue.lines))
    if after and cue.start <= after.start and cue.end <= after.start + MINUTE:
        return True
    in_order = after and (not before or before.start <= after.start)
    strays = after and in_order and after.start < cue.start - _LATEST_FIRST_WORDS
    return not strays and -MINUTE < cue.end - cue.start < longest


def at_inner_times(cues: list[Cue]) -> Iterator[Cue]:
    """Divide each turn at the times that stand in its words, as Descript and Rev write them."""
    for cue, after in zip_longest(cues, cues[1:]):
        text, taken = _UNCLEAR.sub(r"\1", " ".join(cue.lines)), 0
        for found in _INSIDE.finditer(text):
            time = seconds_of(found[1])
            # "(3:16)" may be a verse, so one in round brackets has to fall within its turn.
            last = after.start if after else cue.end + (HOUR if "[" in found[0] else 0)
            if cue.start <= time <= last or (found[1].count(":") == 2 and time <= last):
                time = max(time, cue.start)
                if words := text[taken : found.start()]:
                    yield cue._replace(end=time, lines=(words,))
                end = cue.end if cue.end > time else time + time_to_say(text[found.end() :][:999])
                cue, taken = cue._replace(start=time, end=end), found.end()
        if text[taken:]:
            yield cue._replace(lines=(text[taken:],))
