"""Text in rows and columns: a transcript if it has times and words, and otherwise no captions."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from claimline.errors import BadInput
from claimline.inputs.captions import _editing
from claimline.inputs.cues import (
    MAX_CUES,
    MAX_NAME,
    Broken,
    Cue,
    Skipped,
    Track,
    check_count,
    damaged,
)
from claimline.inputs.markup import tidy, without_markup
from claimline.inputs.times import CLOCK, seconds_of
from claimline.method.messages import message

_SEPARATORS = ",;\t"
_SAMPLE_CHARS, _SAMPLE_ROWS = 65_536, 20
_COLUMNS = {
    "start": re.compile(r"(?:start|begin|in)(?: ?time(?:code)?)?|time ?(?:code|stamp)?(?: in)?"),
    "end": re.compile(r"(?:end|out)(?: ?time(?:code)?)?|timecode out"),
    "text": re.compile(r"text|transcript(?:ion)?|dialog(?:ue)?|caption|subtitle|words"),
    "speaker": re.compile(r"speaker(?: name)?|name|character"),
}
_HEADING = re.compile(r"[^\W\d][\w ()%/#-]{0,39}")
_VALUE = re.compile(r"[-+−(]?[$€£]? ?\d[\d ,./'-]*(?:[T ]\d\d:[\d:.Z+]+)? ?[%$€£)]?")
_TIME = re.compile(rf"{CLOCK}(?:[.,]\d{{1,6}})?|\d{{1,9}}(?:[.,]\d{{1,9}})?")
_LONGEST_LABEL = 5


def read(text: str, skipped: Skipped) -> Track | None:
    """Read a table with a column of times and one of words. None for any other text."""
    for separator in _SEPARATORS:
        for line, row in _sample(text, separator):
            names = [" ".join(re.split(r"[\W_]+", cell.lower())).strip() for cell in row]
            columns = {
                key: at
                for key, pattern in _COLUMNS.items()
                for at, name in reversed(list(enumerate(names)))
                if pattern.fullmatch(name)
            }
            if {"start", "text"} <= columns.keys() and max(len(n.split()) for n in names) < 5:
                return _transcript(text, separator, line, columns, skipped)
    return None


def refuse_a_table(text: str) -> None:
    """Raise for rows of figures, which would be charged for and give no claim."""
    for mark in _SEPARATORS:
        tight = not text[:_SAMPLE_CHARS].partition(mark)[2].startswith(" ")
        if _is_a_table([row for _, row in _sample(text, mark)], tight=tight):
            problem = "is a table, not captions. Use VTT, SRT or plain text."
            raise BadInput(problem, code="not_captions")


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that holds something, with the line that it begins on."""
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise damaged(f"the quotation marks on line {line} do not pair up") from None


def _sample(text: str, separator: str) -> list[tuple[int, list[str]]]:
    return list(islice(_rows(text[:_SAMPLE_CHARS], separator), _SAMPLE_ROWS))


def _transcript(
    text: str, separator: str, heading: int, columns: dict[str, int], skipped: Skipped
) -> Track:
    # Whisper's tab-separated text quotes nothing.
    written = _rows(text, separator, strict=separator != "\t")
    rows = list(islice(((n, row) for n, row in written if n >= heading), MAX_CUES + 2))
    check_count(len(rows) - 1, MAX_CUES, "cues")
    (_, names), *rows = rows
    if columns["text"] == len(names) - 1:
        rows = [(n, [*row[: len(names) - 1], _rest(row, len(names), separator)]) for n, row in rows]
    cells = [
        (line, {key: row[at].strip() if at < len(row) else "" for key, at in columns.items()})
        for line, row in rows
    ]
    times = [row.get(key, "") for _, row in cells for key in ("start", "end")]
    rate = _editing.frame_rate(t for t in times if re.fullmatch(_editing.TIME_CODE, t))
    in_milliseconds = names == ["start", "end", "text"] and separator == "\t"
    per_second = 1000 if in_milliseconds and all(map(str.isdecimal, times)) else 1
    cues = []
    for line, row in cells:
        with skipped:
            start = _seconds(row["start"], rate, line) / per_second
            end = _seconds(row["end"], rate, line) / per_second if row.get("end") else -1
            speaker = _editing.speaker_named(tidy(row.get("speaker", "")[:MAX_NAME]))
            cues.append(Cue(start, end, (without_markup(row["text"]),), speaker=speaker))
    return Track(_editing.ended(cues))


def _rest(row: list[str], width: int, separator: str) -> str:
    """Rejoin a row's last column where unquoted separators have split it."""
    text, *more = [cell for cell in row[width - 1 :] if cell] or [""]
    for cell in more:
        in_a_figure = text[-1].isdigit() and re.match(r"\d{3}(?!\d)", cell)
        text += separator + ("" if in_a_figure else " ") + cell
    return text


def _seconds(time: str, rate: int, line: int) -> float:
    if re.fullmatch(_editing.TIME_CODE, time):
        return _editing.seconds_at(time, rate)
    if not _TIME.fullmatch(time):
        raise Broken(
            message(
                "cue.bad_time",
                "the time on line {line} cannot be read ({text})",
                line=line,
                text=repr(time[:60]),
            )
        )
    return seconds_of(time)


def _is_a_table(sample: list[list[str]], *, tight: bool) -> bool:
    """Return whether nearly all rows are as wide, and are labels and values, not sentences.

    `tight` says that no space follows the first separator, as one would in prose.
    """
    width = max(Counter(map(len, sample)).items(), key=lambda each: each[::-1], default=(0, 0))[0]
    rows = [row for row in sample if len(row) == width]
    if width < 2 or len(rows) < 2 or len(sample) - len(rows) > len(sample) // 4:
        return False
    columns = [[cell.strip() for cell in column] for column in zip(*rows[1:], strict=True)]
    values = sum(any(c) and all(_VALUE.fullmatch(cell) for cell in c if cell) for c in columns)
    labels = all(len(cell.split()) <= _LONGEST_LABEL for row in rows for cell in row)
    headed = all(_HEADING.fullmatch(cell) and len(cell.split()) < 4 for cell in rows[0])
    # Lines of speech have commas too, in "1,250,000 people" and in "Well, yes".
    spoken = all(row[-1].rstrip().endswith(tuple(".?!")) for row in rows[1:])
    if not spoken and (values > 1 or (values == 1 and labels)):
        return True
    return headed and (values > 0 or tight)
