"""Caption files, transcripts and drafts, recognised by their content."""

import csv
import re

from claimline.errors import BadInput
from claimline.files import decode
from claimline.method.constants import MAX_CAPTION_BYTES, MB
from claimline.method.transcript import Transcript
from claimline.video.captions import (
    _blocks,
    _json,
    _meetings,
    _speakers,
    _styled,
    _text,
    _xml,
    drafts,
)
from claimline.video.captions._cues import (
    MAX_CUES,
    Skipped,
    Track,
    check_count,
    check_written,
    damaged,
    transcript_of,
)

__all__ = ["read_captions"]

_ZIP = b"PK\x03\x04"
_MAX_LINES = 4 * MAX_CUES
# Each tag, attribute, entity or JSON value comes with one of these, and costs a step to read.
_MARKS = "<=&{[,"
_MAX_MARKS = 6 * MAX_CUES
_COLOUR_CODE = re.compile(r"(?:\x1b|(?<!\\)\\u001[bB])\[[\d;]{0,20}m")
_TABLE_SAMPLE = 65_536
_HEADING = re.compile(r"[^\W\d][\w ()%/#-]{0,39}")
_FENCE = re.compile(r"```\w{0,20}(?=\n)")
_STRAY_STRUCTURE = re.compile(
    r'"(?:tStartMs|utf8|start|from|timestamp)": ?["\d\[]|<(?:text start|p t|p begin)="'
)
_OTHER_FORMATS = {
    "a PDF": re.compile(r"%PDF-"),
    "an RTF document": re.compile(r"\{\\rtf"),
    "a web page": re.compile(r"<(?:!doctype html|html|head|body)\b", re.IGNORECASE),
    "a playlist": re.compile(r"#EXTM3U|ffconcat version"),
    "in MicroDVD format": re.compile(r"\{\d+\}\{\d*\}"),
    "in Scenarist format": re.compile(r"Scenarist_SCC"),
}


def read_captions(data: bytes | str, name: str = "The file") -> Transcript:
    """Raises `BadInput`, in one line that begins with `name`, for anything else."""
    raw = data.encode(errors="replace") if isinstance(data, str) else data
    if len(raw) > MAX_CAPTION_BYTES:
        raise BadInput(
            f"{name} is over the limit of {MAX_CAPTION_BYTES // MB} MB.", code="too_large"
        )
    text = None if raw.startswith(_ZIP) else decode(raw, name)
    skipped = Skipped()
    try:
        if text is None:
            track = _word(raw, skipped)
        else:
            track = _timed(text := _unwrapped(text), skipped) or drafts.read(text, name)
        return transcript_of(track, skipped, _speakers.attributed)
    except BadInput as error:
        # The readers say what is wrong; only we know what the file is called.
        raise BadInput(f"{name} {error}", code=error.code) from None


def _unwrapped(text: str) -> str:
    """Without what a terminal or a chat window adds to a copy. Lines keep their numbers."""
    text = _COLOUR_CODE.sub("", text, count=_MAX_MARKS)
    if fence := _FENCE.match(text):
        return text[fence.end() :].rstrip().removesuffix("```")
    return text


def _word(data: bytes, skipped: Skipped) -> Track:
    from claimline.video.captions.drafts import word

    with word.opened(data) as document:
        text = "\n".join(paragraph.text for paragraph in word.paragraphs_of(document))
        # A two-column script may have a column of times, which are only a plan.
        timed = _meetings.read(text) if word.has_a_table(document) else _timed(text, skipped)
        return timed or word.read(document)


def _timed(text: str, skipped: Skipped) -> Track | None:
    """None for a text with no times."""
    opening = text.lstrip()[:200]
    if not opening:
        raise BadInput("is empty.", code="empty_file")
    for kind, signature in _OTHER_FORMATS.items():
        if signature.match(opening):
            raise BadInput(
                f"is {kind}, which cannot be read as captions. Use VTT, SRT or plain text.",
                code="not_captions",
            )
    check_count(sum(map(text.count, _MARKS)), _MAX_MARKS, "tags and values")
    if _styled.recognises(text):
        return _styled.read(text, skipped)
    if _xml.recognises(text):
        return _xml.read(text, skipped)
    if _json.recognises(opening):
        return _json.read(text, skipped)
    check_count(text.count("\n"), _MAX_LINES, "lines")
    if _blocks.recognises(text):
        return _blocks.read(text, skipped)
    if _STRAY_STRUCTURE.search(text):
        raise damaged("it holds JSON or XML captions, but does not begin as they do")
    check_written(len(text.rstrip()))
    if _is_a_table(text):
        raise BadInput("is a table, not captions. Use VTT, SRT or plain text.", code="not_captions")
    return _meetings.read(text) or _text.read(text, skipped)


def _is_a_table(text: str) -> bool:
    """A row of short headings with no space after their separators, over rows as wide."""
    lines = text.lstrip()[:_TABLE_SAMPLE].splitlines()[:10]
    for separator in ",;\t":
        heading, *rows = filter(None, csv.reader(lines, delimiter=separator))
        short = all(_HEADING.fullmatch(cell) for cell in heading)
        if short and len(heading) > 1 and rows and {len(row) for row in rows[:9]} == {len(heading)}:
            return True
    return False
