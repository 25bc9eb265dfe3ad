"""What every format is read into, and how that becomes a transcript with each word once."""

import math
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from claimline.errors import BadInput
from claimline.method.constants import HOUR, MAX_VIDEO_SECONDS, MINUTE
from claimline.method.text import clock
from claimline.method.transcript import Segment, Timing, Transcript, Written

# Rolling captions hold a finished line for 10 ms before it scrolls up.
_FLASH_SECONDS = 0.05
_ADJOINING_SECONDS = 0.25
_MAX_ROLLING_LINES = 4
_MAX_WARNINGS = 10
# These two bound the time and memory that a file can claim.
MAX_CUES = 100_000
"""Two for each word that four hours of fast speech hold."""
MAX_CHARACTERS = 1_000_000
"""Four times what four hours of speech hold."""
MAX_NAME = 200
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8}){0,3}")


class Cue(NamedTuple):
    start: float
    end: float
    lines: tuple[str, ...]
    """Free of markup. An empty first line means that the cue opens on a cleared screen."""
    word_timed: bool = False
    """Its last line times each word, so those words are being said now."""
    speaker: str | None = None
    written: Written | None = None


class Track(NamedTuple):
    cues: list[Cue]
    language: str | None = None
    automatic: bool = False
    timing: Timing = "captions"
    origin: float = 0
    """When the video starts, where the format counts by a time code or the time of day."""
    source_list: str = ""
    notes: tuple[str, ...] = ()
    """What was left out on purpose or adjusted, as sentences for the user."""
    unread: tuple[str, ...] = ()
    """What could not be read, likewise."""


class Broken(Exception):
    """One cue cannot be read. The message says which."""


class Skipped(list[str]):
    """What was wrong with each cue that was left out. `with skipped:` guards the reading of one."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, Broken):
            self.append(str(error))
            check_count(len(self), MAX_CUES, "cues")
        return isinstance(error, Broken)


def damaged(problem: str) -> BadInput:
    return BadInput(f"is damaged: {problem}.", code="damaged_captions")


def check_length(seconds: float) -> None:
    if seconds > MAX_VIDEO_SECONDS:
        raise BadInput(
            f"runs past the limit of {MAX_VIDEO_SECONDS // HOUR} hours.", code="too_long"
        )


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise BadInput(f"is over the limit of {limit:,} {things}.", code="too_large")


def check_written(characters: int) -> None:
    """Before tags and rolling repeats are taken out, which leaves a tenth of some files."""
    check_count(characters, 5 * MAX_CHARACTERS, "characters of speech and markup")


def stated_time(value: object, where: str) -> float:
    """A number from an attribute or a JSON field, which must be a possible time."""
    try:
        number = float(value) if isinstance(value, str | int | float) else math.nan
    except (ValueError, OverflowError):
        number = math.nan
    if not 0 <= number < math.inf:
        raise Broken(f"{where} has no readable time")
    return number


def ended_by_the_next(cues: list[Cue]) -> list[Cue]:
    """YouTube times how long a line is shown, which runs on while the next one is said."""
    spoken = [cue for cue in cues if any(cue.lines)]
    return [
        cue._replace(end=after.start) if cue.start < after.start < cue.end else cue
        for cue, after in pairwise(spoken)
    ] + spoken[-1:]


def transcript_of(
    track: Track, skipped: Skipped, attribute: Callable[[list[Cue]], list[Cue]]
) -> Transcript:
    check_count(len(track.cues), MAX_CUES, "cues")
    cues = sorted((cue for cue in track.cues if any(cue.lines)), key=lambda cue: cue.start)
    # What is left of a file that is mostly broken would pass for the whole video.
    if len(skipped) > len(cues):
        raise damaged(skipped[0])
    origin = track.origin or _time_code(cues)
    check_length(max((max(cue.start, cue.end) for cue in cues), default=0) - origin)
    said = list(_said_once(cues))
    spoken = sum(len(" ".join(cue.lines)) for cue in said)
    check_count(spoken, MAX_CHARACTERS, "characters of speech")
    # Untimed text has its speakers already: their names take no time to say.
    said = said if track.timing == "estimated" else attribute(said)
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
        warnings=(*track.unread, *_warnings(skipped, origin), *track.notes),
        unread=(*track.unread, *_warnings(skipped, 0)),
    )


def _time_code(cues: list[Cue]) -> float:
    """Broadcasters start a programme at 10:00:00, and may put a title card at 0 or just before."""
    first = cues[len(cues) > 2 and cues[0].start < MAX_VIDEO_SECONDS].start if cues else 0
    return (first + MINUTE) // HOUR * HOUR if first >= MAX_VIDEO_SECONDS + HOUR else 0


def _warnings(skipped: Skipped, origin: float) -> Iterator[str]:
    yield from (f"A cue was skipped: {problem}." for problem in skipped[:_MAX_WARNINGS])
    if len(skipped) > _MAX_WARNINGS:
        yield f"In all, {len(skipped)} cues were skipped."
    if origin:
        yield f"The file's times count from {clock(origin)}, which is taken as the video's start."


def _said_once(cues: list[Cue]) -> Iterator[Cue]:
    rolling = _rolls(cues)
    before = None
    for cue in cues:
        carried = _carried(before, cue, rolling) if before else 0
        if lines := tuple(filter(None, cue.lines[carried:])):
            yield cue._replace(lines=lines)
        before = cue


def _rolls(cues: list[Cue]) -> bool:
    """Whether lines scroll from cue to cue. Where they do not, a repeat was really said twice."""
    scrolled = 0
    for before, cue in pairwise(cues):
        if _overlap(before, cue, len(cue.lines) - 1):
            if cue.word_timed or _is_flash(before):
                return True
            scrolled += 1
    return scrolled > 0 and 3 * scrolled >= len(cues) - 1


def _carried(before: Cue, cue: Cue, rolling: bool) -> int:
    """How many of a cue's first lines are only still on the screen."""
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
    if cue.start - before.end > _ADJOINING_SECONDS:
        return 0
    for count in range(min(at_most, _MAX_ROLLING_LINES), 0, -1):
        if before.lines[-count:] == cue.lines[:count]:
            return count
    return 0


def _is_timed(cue: Cue) -> bool:
    return cue.end > cue.start


def _is_flash(cue: Cue) -> bool:
    return _is_timed(cue) and cue.end - cue.start <= _FLASH_SECONDS
