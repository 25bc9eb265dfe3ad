"""The exports of Otter, Teams, Zoom, Rev and Meet: turns with names and times, in text or Word."""

import re
from itertools import accumulate, islice, pairwise

from claimline.inputs.cues import MAX_CUES, Cue, Track, check_count, time_to_say
from claimline.inputs.markup import tidy, without_markup
from claimline.inputs.speakers import is_name
from claimline.inputs.times import CLOCK, seconds_of
from claimline.method.constants import DAY

_SPACE = r"[^\S\n]"
# `Ana Vell  0:03`, `[Ana Vell] 10:02:33`, `Ana Vell (00:03): words`, or Otter's time with no name.
_HEADING = re.compile(
    rf"^{_SPACE}{{0,9}}(?:(?:\[(?P<zoom>[^\]\n]{{1,80}})\]|(?P<name>[^\W\d][^\n:]{{0,79}}?):?)"
    rf"(?P<gap>{_SPACE}{{1,9}}))?(?P<bracket>[(\[])?(?P<time>{CLOCK})"
    rf"(?(bracket)[)\]](?::|{_SPACE}{{0,9}}$)|{_SPACE}{{0,9}}$)",
    re.MULTILINE,
)
_NOTICE = re.compile(
    r"Transcribed by https://otter\.ai|.{0,80}\b(?:started|stopped) transcription"
    r"|.{1,80} (?:joined|left) the meeting|.{1,80} a (?:commencé|arrêté) la transcription"
)
_MEET = re.compile(r"^This editable transcript was computer generated.*", re.MULTILINE)
_MEET_TIME = re.compile(
    rf"^(?:(?:Meeting|Transcription) ended after )?({CLOCK})[^\w\n]{{0,9}}$", re.MULTILINE
)
_MAX_TITLE_LINES = 12


def read(text: str) -> Track | None:
    """Parse a meeting's transcript, or return None if the text is not laid out as one."""
    if notice := _MEET.search(text):
        # Its documents have the notice under the list of attendees, or else at their end.
        head, below = text[: notice.start()], text[notice.end() :]
        first = _MEET_TIME.search(head)
        return _meet(below if below.strip() or not first else head[first.start() :])
    headings = list(islice(filter(_is_heading, _HEADING.finditer(text)), MAX_CUES + 1))
    named = [heading for heading in headings if heading["gap"]]
    if not named or 4 * len(named) < len(headings):
        return None
    check_count(len(headings), MAX_CUES, "cues")
    above = _lines(text[: headings[0].start()])
    stops = [heading.start() for heading in headings[1:]] + [len(text)]
    turns = [_lines(text[one.end() : stop]) for one, stop in zip(headings, stops, strict=True)]
    # One such line may be a verse or an appointment; a list of them with no words is an agenda.
    lone = len(named) == 1 and named[0]["gap"] == " " and (above or len(headings) > 1)
    if lone or len(above) > _MAX_TITLE_LINES or 2 * sum(map(bool, turns)) <= len(turns):
        return None
    # Zoom writes the time of day, which may pass midnight.
    origin = seconds_of(headings[0]["time"]) if headings[0]["zoom"] else 0
    starts = [origin + (seconds_of(heading["time"]) - origin) % DAY for heading in headings]
    # Above the first turn stand a title, a date, keywords and the names. A sentence may be speech.
    cues = [Cue(origin, starts[0], tuple(line for line in above if line[-1] in ".?!"))]
    for heading, lines, start, after in zip(headings, turns, starts, [*starts[1:], 0], strict=True):
        end = after if after > start else start + time_to_say(" ".join(lines))
        cues.append(Cue(start, end, lines, speaker=_name(heading) or None))
    return Track(cues, origin=origin, times_inside=True)


def _meet(text: str) -> Track:
    """Read Google Meet's turns, among which a time stands alone every five minutes."""
    first, *parts = _MEET_TIME.split(text)
    starts = [0.0, *map(seconds_of, parts[::2])]
    stretches = [_lines(each) for each in (first, *parts[1::2])]
    cues = []
    for lines, start, after in zip(stretches, starts, [*starts[1:], 0], strict=True):
        end = after if after > start else start + time_to_say(" ".join(lines))
        # Its turns share the time by their length.
        pace = (end - start) / max(sum(map(len, lines)), 1)
        times = accumulate((pace * len(line) for line in lines), initial=start)
        cues += [Cue(*span, (line,)) for span, line in zip(pairwise(times), lines, strict=True)]
    return Track(cues, automatic=True)


def _name(heading: re.Match[str]) -> str:
    return tidy(heading["zoom"] or heading["name"] or "")


def _is_heading(heading: re.Match[str]) -> bool:
    """Return whether a name and a time begin a speaker's turn.

    A wide gap sets any name apart. With one space, `We met at 10:30` is speech.
    """
    if heading["name"] is None:
        return bool(heading["zoom"]) or not heading["bracket"]
    return is_name(_name(heading)) or (heading["gap"] != " " and len(_name(heading).split()) < 4)


def _lines(text: str) -> tuple[str, ...]:
    lines = map(without_markup, text.split("\n"))
    return tuple(line for line in lines if line and not _NOTICE.fullmatch(line))
