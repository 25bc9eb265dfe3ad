"""Text with a time before each line, as YouTube's transcript panel gives it."""

import re
from itertools import islice, zip_longest

from claimline.inputs.cues import (
    MAX_CUES,
    Cue,
    Skipped,
    Track,
    check_count,
    time_to_say,
)
from claimline.inputs.markup import without_markup
from claimline.inputs.speakers import is_name
from claimline.inputs.times import CLOCK, TIMED_TITLE, seconds_of
from claimline.method.messages import message

_MAX_LINES_PER_STAMP = 4

_TIME = rf"{CLOCK}(?:[.,]\d{{1,3}})?"
_RANGE = rf"(?P<start>{_TIME})(?: ?(?:-->|[-–—]) ?(?P<end>{_TIME}))?"
_INDENT = r"^[^\S\n]{0,40}"
_SEPARATOR = r"(?: ?[-–—:|](?=\s))?"
_BRACKETED = re.compile(rf"{_INDENT}[*]{{0,2}}[\[(]{_RANGE}[\])][*]{{0,2}}{_SEPARATOR}", re.M)
_RUN_ON = re.compile(rf"[\[(]{_RANGE}[\])]{_SEPARATOR}")
_ALONE = re.compile(rf"{_INDENT}{_RANGE}[^\S\n]*$", re.M)
_LEADING = re.compile(rf"{_INDENT}{_RANGE}(?![\d:]\d){_SEPARATOR}", re.M)
# The panel spells each time out for screen readers, and a copy brings that along with no spaces:
# `1:051 minute, 5 secondsthe lake`. After 1 the unit is singular, so an `s` there is speech.
_UNIT = (
    r"(?:1\s(?:hour|heure|hora|Stunde|minut[eo]|Minute|second(?:e(?=\s|$))?|segundo|Sekunde)"
    r"|\d{1,2}\s(?:(?:hour|heure|hora|minut[eo]|seconde?|segundo)s|(?:Stunde|Minute|Sekunde)n)"
    r"|0\sseconde)"
)
_SPELT_OUT = re.compile(
    rf"{_INDENT}(?P<start>{CLOCK})(?P<end>)\s{{0,3}}"
    rf"{_UNIT}(?:(?:,| et| y| und| and) {_UNIT}){{0,2}}",
    re.M,
)
_AFTER_A_NAME = re.compile(
    rf"^\*{{0,2}}(?P<name>[^\W\d][^\n:*]{{0,60}})(?::\*{{0,2}}|\*\*:) "
    rf"(?P<time>[\[(]{_TIME}[\])]) ?",
    re.M,
)
_BROKEN_STAMP = re.compile(rf"{_INDENT}\[\d{{1,3}}:[\w:.]{{0,12}}(?:\]|\s|$)", re.M)
_PANEL_HEADING = re.compile(
    r"transcript(?:ion)?|search (?:in video|transcript)|in this video|chapters|timeline"
    r"|follow along using the transcript\.|show transcript|toggle timestamps",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(r"^[a-z]|^Speaker \w+$|[.,:;…]$")
_PANEL_CHAPTER = re.compile(r"\nChapter \d{1,3}: [^\n]{1,120}\Z")
_PANEL_FOOTER = re.compile(r"\n[^\n]{1,40} \(auto-generated\)\Z")


def read(text: str, skipped: Skipped) -> Track | None:
    """Parse plain text with time stamps, or return None if it has none."""
    text = _AFTER_A_NAME.sub(_time_first, text.rstrip())
    stamps = _stamps(text)
    return _stamped(text, stamps, skipped) if stamps and not _head_a_script(text, stamps) else None


def _time_first(turn: re.Match[str]) -> str:
    return f"{turn['time']} {turn['name']}: " if is_name(turn["name"]) else turn[0]


def _head_a_script(text: str, stamps: list[re.Match[str]]) -> bool:
    """Return whether a text's times are only in a script's headings, such as `0:30 The dam`, each
    over its own prose.
    """
    titles = set()
    for stamp, after in zip_longest(stamps, stamps[1:]):
        line, _, below = text[stamp.start() : after and after.start()].strip().partition("\n")
        timed, prose = TIMED_TITLE.fullmatch(line.replace("*", "").strip()), below.strip()
        if not (timed and prose and re.search(r"[.!?]", prose)) or prose[0].islower():
            return False
        title = timed["title"]
        # A name that comes back is a speaker's.
        if title in titles or len(title.split()) > 8 or _NO_TITLE.search(title):
            return False
        titles.add(title)
    return True


def _stamps(text: str) -> list[re.Match[str]]:
    """Find the times in the one style that the text keeps to.

    Any other is something that was said.
    """
    found = {
        style: list(islice(style.finditer(text), MAX_CUES + 1))
        for style in (_SPELT_OUT, _BRACKETED, _ALONE, _LEADING, _RUN_ON)
    }
    most = max(map(len, found.values()))
    check_count(most, MAX_CUES, "cues")
    if not most:
        return []
    style = next(style for style, stamps in found.items() if len(stamps) >= 0.8 * most)
    # Turns that begin with a time may have more times inside them.
    stamps = found[_BRACKETED if style is _RUN_ON and len(found[_BRACKETED]) > 1 else style]
    style = stamps[0].re
    lines = sum(1 for line in text.split("\n") if line.strip())
    opens = not text[: stamps[0].start()].strip()
    if opens and (len(stamps) > 1 or style is not _LEADING):
        return stamps
    regular = len(stamps) > 1 and len(stamps) * _MAX_LINES_PER_STAMP >= lines
    return stamps if regular and stamps[0].start() < len(text) / 2 and style is not _RUN_ON else []


def _stamped(text: str, stamps: list[re.Match[str]], skipped: Skipped) -> Track | None:
    if stamps[0].re is _BRACKETED and (whole := _without_broken(text, skipped)) != text:
        return read(whole, skipped)
    footer = _PANEL_FOOTER.search(text, stamps[-1].end())
    stops = [stamp.start() for stamp in stamps[1:]] + [footer.start() if footer else len(text)]
    starts = [seconds_of(stamp["start"]) for stamp in stamps]
    # What stands above the first time may be a title or may be speech, so it is kept.
    above = map(without_markup, text[: stamps[0].start()].split("\n"))
    opening = "\n".join(["", *(line for line in above if not _PANEL_HEADING.fullmatch(line))])
    cues = [Cue(0, starts[0], (without_markup(_PANEL_CHAPTER.sub("", opening.rstrip())),))]
    for stamp, stop, start, after in zip(stamps, stops, starts, [*starts[1:], -1], strict=True):
        words = _spoken(text[stamp.end() : stop])
        if stamp["end"]:
            end = seconds_of(stamp["end"])
        else:
            end = after if after >= start else start + time_to_say(words)
        cues.append(Cue(start, end, (words,)))
    return Track(cues, automatic=bool(footer), times_inside=True)


def _without_broken(text: str, skipped: Skipped) -> str:
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if (stamp := _BROKEN_STAMP.match(line)) and not _BRACKETED.match(line):
            skipped.append(
                message(
                    "cue.bad_time",
                    "the time on line {line} cannot be read ({text})",
                    line=at + 1,
                    text=repr(stamp[0].strip()),
                )
            )
            lines[at] = ""
    return "\n".join(lines)


def _spoken(text: str) -> str:
    # A chapter's heading follows the words of a cue; it is never all of them.
    first, newline, rest = text.strip().partition("\n")
    return without_markup(first + _PANEL_CHAPTER.sub("", newline + rest))
