"""What every format is read into."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from claimline.errors import BadInput
from claimline.method.constants import HOUR, MAX_VIDEO_SECONDS
from claimline.method.messages import message
from claimline.method.report.transcript import Timing, Written

ADJOINING_SECONDS = 0.25
MAX_SEGMENT_CHARS = 240
# About 150 words a minute. A Chinese, Japanese or Korean character takes as long as three letters.
_CHARACTERS_PER_SECOND = 15
_SYLLABLE = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
# These two bound the time and memory that a file can claim.
MAX_CUES = 100_000
"""Two for each word that four hours of fast speech hold."""
MAX_CHARACTERS = 1_000_000
"""Four times what four hours of speech hold."""
MAX_NAME = 200


class Cue(NamedTuple):
    start: float
    end: float
    lines: tuple[str, ...]
    """Free of markup. An empty first line means that the cue opens on a cleared screen."""
    word_timed: bool = False
    """Its last line times each word, so those words are being said now."""
    speaker: str | None = None
    written: Written | None = None
    raw: str = ""
    """Its words as the file has them, with any markup and the space before them."""


class Track(NamedTuple):
    cues: list[Cue]
    language: str | None = None
    automatic: bool = False
    timing: Timing = "captions"
    origin: float = 0
    """When the video starts, where the format counts by a time code or the time of day."""
    source_list: str = ""
    times_inside: bool = False
    """A turn may have further times among its words."""
    notes: tuple[str, ...] = ()
    """What was left out on purpose or adjusted, as sentences for the user."""
    unread: tuple[str, ...] = ()
    """What could not be read, likewise."""


class Broken(Exception):
    """One cue cannot be read. The message says which."""


class Skipped(list[str]):
    """Collects why each broken cue was left out.

    Inside `with skipped:`, a `Broken` is recorded and not raised.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, Broken):
            self.append(str(error))
            check_count(len(self), MAX_CUES, "cues")
        return isinstance(error, Broken)


def cue_on(line: int) -> str:
    return message("cue.on_line", "the cue on line {line}", line=line)


def untimed(where: str, words: str) -> str:
    return message(
        "cue.untimed", "{where} has no times ({text})", where=where, text=repr(words[:60])
    )


def between(first: str, last: str) -> str:
    return message("between", "{first} to {last}", first=first, last=last)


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
    """Refuse a text that is too long even with its tags and rolling repeats, which can be nine
    tenths of a file.
    """
    check_count(characters, 5 * MAX_CHARACTERS, "characters of speech and markup")


def stated_time(value: object, where: str) -> float:
    """Read a time from an attribute or a JSON field, or raise `Broken` if it is not a
    possible one.
    """
    try:
        number = float(value) if isinstance(value, str | int | float) else math.nan
    except (ValueError, OverflowError):
        number = math.nan
    if not 0 <= number < math.inf:
        raise Broken(message("cue.no_time", "{where} has no readable time", where=where))
    return number


def ended_by_the_next(cues: list[Cue]) -> list[Cue]:
    """End each cue where the next begins.

    YouTube times how long a line is shown, which runs on while the next one is said.
    """
    spoken = [cue for cue in cues if any(cue.lines)]
    return [
        cue._replace(end=after.start) if cue.start < after.start < cue.end else cue
        for cue, after in pairwise(spoken)
    ] + spoken[-1:]


def time_to_say(words: str) -> float:
    return (len(words) + 1 + 2 * len(_SYLLABLE.findall(words))) / _CHARACTERS_PER_SECOND
