"""SubStation (ASS and SSA) and SAMI, read by pysubs2."""

import re
import warnings
from itertools import pairwise

from claimline.inputs.cues import (
    MAX_CUES,
    MAX_NAME,
    Broken,
    Cue,
    Skipped,
    Track,
    check_count,
    check_written,
)
from claimline.inputs.markup import tidy
from claimline.method.messages import message

# It warns of margins and layers that it cannot read, and we use neither.
warnings.filterwarnings("ignore", category=RuntimeWarning, module="pysubs2")

_SAMI = re.compile(r"\s*<sami\b", re.IGNORECASE)
_SUBSTATION = re.compile(r"^\s{0,9}\[(?:Script Info|Events)\]", re.IGNORECASE | re.MULTILINE)
_SYNC = re.compile(r"(?=<sync\b)", re.IGNORECASE)
_DIALOGUE = re.compile(r"^(?=[ \t]{0,9}Dialogue:)", re.MULTILINE)


def recognises(text: str) -> bool:
    return bool(_SAMI.match(text) or _SUBSTATION.search(text, 0, 4096))


def read(text: str, skipped: Skipped) -> Track:
    """Parse SAMI or SubStation captions a cue at a time, since the library refuses a whole file for
    one bad cue and names no line.
    """
    sami = bool(_SAMI.match(text))
    head, *entries = (_SYNC if sami else _DIALOGUE).split(text, MAX_CUES + 1)
    check_count(len(entries), MAX_CUES, "cues")
    check_written(len(text))
    kind = "sami" if sami else "ssa" if "Marked=" in text else "ass"
    cues, line = [], head.count("\n") + 1
    for entry in entries:
        with skipped:
            cues.append(_cue(f"{entry}</sync>" if sami else entry.partition("\n")[0], kind, line))
        line += entry.count("\n")
    if sami:
        # A cue is shown until the next, which may be blank.
        cues[:-1] = [cue._replace(end=after.start) for cue, after in pairwise(cues)]
    # Where every line has the same name, it is a style or a placeholder.
    named = len({cue.speaker for cue in cues} - {None}) > 1
    return Track(cues if named else [cue._replace(speaker=None) for cue in cues])


def _cue(entry: str, kind: str, line: int) -> Cue:
    from pysubs2 import SSAFile

    try:
        [event] = SSAFile.from_string(entry, kind)
        words = "" if event.is_drawing else event.plaintext
        start, end = event.start / 1000, event.end / 1000
    except (ValueError, KeyError, OverflowError, AssertionError):
        raise Broken(
            message(
                "cue.bad_line",
                "the cue on line {line} cannot be read ({text})",
                line=line,
                text=repr(entry.strip()[:60]),
            )
        ) from None
    lines = tuple(map(tidy, words.split("\n")))
    return Cue(start, end, lines, speaker=tidy(event.name[:MAX_NAME]) or None, raw=event.text)
