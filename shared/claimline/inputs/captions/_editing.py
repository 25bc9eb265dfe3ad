"""The transcripts of editing suites, such as Premiere Pro and Resolve, which count in frames."""

import re
from collections.abc import Iterable
from itertools import islice, zip_longest

from claimline.inputs.cues import (
    MAX_CUES,
    Broken,
    Cue,
    Skipped,
    Track,
    check_count,
    check_written,
    time_to_say,
)
from claimline.inputs.markup import without_markup
from claimline.inputs.speakers import is_name
from claimline.inputs.times import seconds_of
from claimline.method.messages import message

TIME_CODE = r"\d{1,2}[:;][0-5]\d[:;][0-5]\d[:;]\d\d(?!\d)"
_SPACE = r"[^\S\n]{0,9}"
_STAMP = re.compile(
    rf"^{_SPACE}(?:\d{{1,6}}\n)?[\[(]?(?:(?P<start>{TIME_CODE})"
    rf"(?:{_SPACE}(?:-->|[-–—])?{_SPACE}(?P<end>{TIME_CODE}))?[\])]?(?: ?[-–:|](?=\s))?"
    r"|(?P<broken>\w\w(?:[:;]\w{1,3}){3}.*))",
    re.MULTILINE,
)
_RATES = (25, 30, 50, 60, 100)
_NOBODY = ("Unknown", "Inconnu")
_MOST_LINES_A_STAMP = 8


def read(text: str, skipped: Skipped) -> Track | None:
    """Parse an editing suite's transcript, or return None unless its lines begin with
    time codes.
    """
    stamps = list(islice(_STAMP.finditer(text), MAX_CUES + 1))
    check_count(len(stamps), MAX_CUES, "cues")
    if 2 * sum(bool(stamp["start"]) for stamp in stamps) < max(len(stamps), 1):
        return None
    check_written(len(text))
    above = _lines(text[: stamps[0].start()])
    if above and (len(stamps) < 2 or len(above) > _MOST_LINES_A_STAMP):
        return None
    rate = frame_rate(code for stamp in stamps for code in stamp.group("start", "end") if code)
    turns = [_lines(text[a.end() : b and b.start()]) for a, b in zip_longest(stamps, stamps[1:])]
    named = 2 * sum(len(lines) > 1 and _names(lines[0]) for lines in turns) > len(turns)
    cues = []
    for stamp, lines in zip(stamps, turns, strict=True):
        with skipped:
            if stamp["broken"]:
                raise Broken(
                    message(
                        "cue.bad_code",
                        "the time code {text} cannot be read",
                        text=repr(stamp["broken"][:60]),
                    )
                )
            name = lines[0] if named and lines and _names(lines[0]) else None
            start = seconds_at(stamp["start"], rate)
            end = seconds_at(stamp["end"], rate) if stamp["end"] else -1
            cues.append(Cue(start, end, lines[bool(name) :], speaker=speaker_named(name)))
    # What stands above the first time may be a title or may be speech, so it is kept.
    return Track([Cue(cues[0].start, cues[0].start, above), *ended(cues)])


def frame_rate(codes: Iterable[str]) -> int:
    """Guess the frame rate of some time codes, as the lowest usual one that fits.

    A wrong one errs by less than a second.
    """
    highest = max((max(int(code[-2:]), 29 * (";" in code)) for code in codes), default=0)
    return next(rate for rate in _RATES if rate > highest)


def seconds_at(code: str, rate: int) -> float:
    return seconds_of(code[:-3].replace(";", ":")) + int(code[-2:]) / rate


def speaker_named(name: str | None) -> str | None:
    return None if not name or name in _NOBODY else name


def ended(cues: list[Cue]) -> list[Cue]:
    """Give each cue with no stated end, marked by a negative one, the next cue's start as
    its end.
    """
    return [
        cue if cue.end >= 0 else cue._replace(end=_end(cue, after))
        for cue, after in zip_longest(cues, cues[1:])
    ]


def _end(cue: Cue, after: Cue | None) -> float:
    spoken = cue.start + time_to_say(" ".join(cue.lines))
    return after.start if after and after.start >= cue.start else spoken


def _names(line: str) -> bool:
    return is_name(line) and len(line.split()) < 5 and line[-1] not in ",;"


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(without_markup, text.split("\n"))))
