"""A WebVTT track that shows each claim's label over the video while it is being made."""

import html

from claimline.method.report.passage import Passage
from claimline.method.text import shorten
from claimline.method.views.teen import TeenPassage
from claimline.render import words
from claimline.render._outside import one_line, timestamp
from claimline.render.locales import told

_STYLE = """STYLE
::cue(.green) { color: #8fe0ae; }
::cue(.orange) { color: #ffb870; }
::cue(.grey) { color: #d9d9d9; }"""
# At the top, clear of the video's own captions.
_PLACE = "line:0"
_LINE_CHARS = 160
_SHORTEST_CUE = 1.0


def track(view: words.View) -> str:
    claims = sorted((p for p in view.passages if p.checkable), key=lambda passage: passage.start)
    notes = [*words.warnings(view), words.colophon(view), *map(told, view.uncertainty)]
    blocks = ["WEBVTT", _STYLE, *map(_cue, claims), "\n".join(["NOTE", *map(_text, notes)])]
    return "\n\n".join(blocks) + "\n"


def _cue(passage: Passage) -> str:
    end = max(passage.end, passage.start + _SHORTEST_CUE)
    said = shorten(passage.claim or "", _LINE_CHARS)
    claim = _text(words.pair(passage.speaker, said) if passage.speaker else said)
    if isinstance(passage, TeenPassage):
        # The question comes before the answer, and a cue cannot wait to be asked.
        lines = [claim, _text(told(passage.question.text))]
    else:
        label = f"{words.MARKS[passage.colour]} {words.phrase(passage)}"
        why = _text(shorten(told(passage.explanation), _LINE_CHARS))
        lines = [f"<c.{passage.colour}><b>{label}</b></c> — {claim}", why]
    timing = f"{timestamp(passage.start)} --> {timestamp(end)} {_PLACE}"
    return "\n".join(filter(None, [timing, *lines]))


def _text(text: str) -> str:
    """Escape a text for a cue. Escaping `>` also keeps out the arrow that would start a new one."""
    return html.escape(one_line(text), quote=False)
