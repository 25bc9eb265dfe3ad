"""WebVTT, SRT and SBV: a line of times, then lines of words.

Not pysubs2, which reads WebVTT's notes and cue names as speech, drops words beside the times, and
takes a line of broken times for words of the cue above. Here each line is kept, known to be
structure, or named in a warning.
"""

import re
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from claimline.inputs.cues import (
    MAX_CUES,
    Broken,
    Cue,
    Skipped,
    Track,
    check_count,
    check_written,
    cue_on,
    untimed,
)
from claimline.inputs.markup import without_markup
from claimline.method.messages import message

_TIME = r"(?:(\d{1,3}):)?(\d{1,3}):(\d{1,2})(?:[.,](\d{1,9})|:(\d{3}))?"
_ARROW = r"(?:[-–—]{1,3} ?(?:>|&gt;)|→)"
_TIMES = re.compile(rf"{_TIME}\s{{0,9}}{_ARROW}\s{{0,9}}{_TIME}(?:\s(.*))?")
_SBV_TIME = r"(\d{1,3}):(\d{1,2}):(\d{1,2})(?:\.(\d{1,9})|:(\d{3}))"
_SBV_TIMES = re.compile(rf"{_SBV_TIME} ?, ?{_SBV_TIME}()")
_MEANT_AS_TIMES = re.compile(
    rf"^[ \t]{{0,9}}(?:-?\w{{1,3}}:[\w:.,]{{1,20}}[ \t]{{0,9}}{_ARROW}"
    rf"|[\w:.,]{{0,20}}[ \t]{{0,9}}-->[ \t]{{0,9}}\d{{1,3}}:\d"
    r"|\d{1,3}:\w\w:\w\w[.,]\w{3}[ \t,]{1,9}\w{1,3}:\w)",
    re.MULTILINE,
)
_CUT_SHORT = re.compile(r"\d{1,3}:[\d:.,]{0,12}[ -]{0,4}")
_NUMBERED_TIME = re.compile(r"\s*\d{1,9}[ \t]*\n\d{1,3}:\d\d:\d\d,\d")
_SETTINGS = re.compile(r"(?:\s?(?:align|line|position|region|size|vertical|[XY][12]):\S+\s*){0,20}")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_HEADER_FIELD = re.compile(r"([\w-]{1,40})[:=](.*)")
_NUMBER = re.compile(r"\d{1,9}")
_WORD_TIME = re.compile(r"<[\d:]{3,9}\.\d{3}>")
_RECOGNISED_WORD = re.compile(r"\.\d{3}><c[.>]")


class _Line(NamedTuple):
    number: int
    text: str
    indented: bool


def recognises(text: str) -> bool:
    return _is_vtt(text) or bool(_MEANT_AS_TIMES.search(text) or _NUMBERED_TIME.match(text))


def read(text: str, skipped: Skipped) -> Track:
    vtt = _is_vtt(text)
    lines = [_Line(n, line.strip(), line[:1] == " ") for n, line in enumerate(text.split("\n"), 1)]
    found = ((at, times) for at, line in enumerate(lines) if (times := _times(line)))
    timed = list(islice(found, MAX_CUES + 1))
    check_count(len(timed), MAX_CUES, "cues")
    check_written(len(text) - sum(times.end() for _, times in timed))
    bounds = [at for at, _ in timed] + [len(lines)]
    head, counter = _without_label(lines[: bounds[0]], None, vtt, cue_follows=bool(timed))
    header = _header(head, vtt, skipped)
    cues = []
    for (_, times), (at, stop) in zip(timed, pairwise(bounds), strict=True):
        expected = None if counter is None else counter + 1
        body, counter = _without_label(
            lines[at + 1 : stop], expected, vtt, cue_follows=stop < len(lines)
        )
        with skipped:
            cues.append(_cue(times, lines[at], body, expected, vtt, skipped))
    # YouTube heads its files with `Kind`, and times single words only where it recognised them.
    automatic = "kind" in header and bool(_RECOGNISED_WORD.search(text))
    return Track(cues, header.get("language"), automatic)


def _is_vtt(text: str) -> bool:
    return text.lstrip()[:6].upper() == "WEBVTT"


def _times(line: _Line) -> re.Match[str] | None:
    """Match a cue's line of times.

    Times that cannot be read match too, since they still end the cue above.
    """
    text = line.text
    if ":" not in text:
        return None
    return _TIMES.fullmatch(text) or _SBV_TIMES.fullmatch(text) or _MEANT_AS_TIMES.match(text)


def _seconds(fields: tuple[str | None, ...], line: _Line) -> float:
    hours, minutes, seconds = (int(field or 0) for field in fields[:3])
    if seconds > 59 or (fields[0] and minutes > 59):
        raise _unreadable(line)
    return hours * 3600 + minutes * 60 + seconds + float(f"0.{fields[3] or fields[4] or 0}")


def _without_label(
    lines: list[_Line], expected: int | None, vtt: bool, *, cue_follows: bool
) -> tuple[list[_Line], int | None]:
    """Take the next cue's number or name off the end of some lines, and return the rest and the
    number.
    """
    last = next((at for at in reversed(range(len(lines))) if lines[at].text), None)
    if last is None:
        return lines, None
    number = int(lines[last].text) if _NUMBER.fullmatch(lines[last].text) else None
    apart = last > 0 and not lines[last - 1].text
    adjoins = cue_follows and last == len(lines) - 1
    if number is None:
        is_label = vtt and apart and adjoins
    else:
        opens_file = cue_follows and lines[last].number == last + 1
        is_label = (apart and adjoins) or opens_file or (number == expected and (apart or adjoins))
    return (lines[:last], number) if is_label else (lines, None)


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    return [list(run) for filled, run in groupby(lines, lambda line: bool(line.text)) if filled]


def _header(lines: list[_Line], vtt: bool, skipped: Skipped) -> dict[str, str]:
    for index, (first, *_) in enumerate(_paragraphs(lines)):
        known = index == 0 or _NOT_A_CUE.match(first.text) or _HEADER_FIELD.match(first.text)
        if not (vtt and known):
            skipped.append(_untimed(first))
    fields = (_HEADER_FIELD.match(line.text) for line in lines)
    return {field[1].lower(): field[2] for field in fields if field}


def _cue(
    times: re.Match[str],
    line: _Line,
    body: list[_Line],
    next_number: int | None,
    vtt: bool,
    skipped: Skipped,
) -> Cue:
    if times.re is _MEANT_AS_TIMES:
        raise _unreadable(line)
    after_times = (times[11] or "").strip()
    settings = _SETTINGS.match(after_times)
    written = [after_times[settings.end() if settings else 0 :]]
    for paragraph in _paragraphs(body):
        first = paragraph[0]
        if first.number > line.number + 1:
            if vtt and _NOT_A_CUE.match(first.text):
                continue
            lost_times = first.text == str(next_number) and len(paragraph) > 1
            if lost_times or (any(written) and _CUT_SHORT.fullmatch(first.text)):
                skipped.append(_untimed(first))
                break
        written += (each.text for each in paragraph)
    words = tuple(filter(None, map(without_markup, written)))
    cleared = ("",) if body and not body[0].text and len(words) == 1 else ()
    return Cue(
        start=_seconds(times.groups()[:5], line),
        end=_seconds(times.groups()[5:10], line),
        lines=cleared + words,
        word_timed=bool(_WORD_TIME.search(written[-1])),
        raw=" " * any(each.indented for each in body[:1]) + " ".join(filter(None, written)),
    )


def _unreadable(line: _Line) -> Broken:
    return Broken(
        message(
            "cue.bad_times",
            "the times on line {line} cannot be read ({text})",
            line=line.number,
            text=repr(line.text[:60]),
        )
    )


def _untimed(line: _Line) -> str:
    return untimed(cue_on(line.number), line.text)
