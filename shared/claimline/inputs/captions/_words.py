"""Captions that come a word or a token at a time, or that light up each word in turn."""

import re
from collections.abc import Iterable, Iterator

from claimline.inputs.cues import ADJOINING_SECONDS, MAX_SEGMENT_CHARS, Cue

_PAUSE_SECONDS = 1.5
_LEAST_STEPS = 3
_ENDS = re.compile(r"[.?!。？！][\"”’)]?$")
_SPECIAL_TOKEN = re.compile(r"\[_[A-Z]+_?\d*\]|<\|[\w.]+\|>")
_HIGHLIGHT = re.compile(r"<(?!i>)[a-z]|\{\\(?!i[01]\})", re.IGNORECASE)


def as_sentences(words: Iterable[Cue]) -> list[Cue]:
    """Join timed words into cues, which end with a sentence, a pause or a change of speaker."""
    cues: list[Cue] = []
    for word in (word for word in words if any(word.lines)):
        last = cues[-1] if cues else None
        if last and _goes_on(last, word):
            text = f"{last.lines[0]} {' '.join(word.lines)}"
            cues[-1] = last._replace(end=max(last.end, word.end), lines=(text,))
        else:
            cues.append(word._replace(lines=(" ".join(word.lines),), raw=""))
    return cues


def _goes_on(cue: Cue, word: Cue) -> bool:
    near = cue.start <= word.start <= cue.end + _PAUSE_SECONDS
    unfinished = len(cue.lines[0]) < MAX_SEGMENT_CHARS and not _ENDS.search(cue.lines[0])
    return near and unfinished and cue.speaker == word.speaker


def with_tokens_joined(cues: list[Cue]) -> list[Cue]:
    """Join cues into whole words, if the file has one of Whisper's tokens to a cue: ` 3`, `.`, `5`.

    A token that begins a word has a space before it, and any other has none.
    """
    texts = [cue.raw for cue in cues if cue.raw.strip()]
    spaced = sum(text.startswith(" ") for text in texts)
    phrases = sum(" " in text.strip() for text in texts)
    if len(texts) < 2 or 4 * spaced < len(texts) or 10 * phrases > len(texts):
        return cues
    words: list[Cue] = []
    apart = True
    for cue in cues:
        apart |= cue.raw.startswith(" ")
        if not (text := _SPECIAL_TOKEN.sub("", "".join(cue.lines))):
            continue
        if apart or len(words[-1].lines[0]) > MAX_SEGMENT_CHARS:
            words.append(cue._replace(lines=(text,)))
        else:
            words[-1] = words[-1]._replace(end=cue.end, lines=(words[-1].lines[0] + text,))
        apart = False
    return as_sentences(words)


def without_highlights(cues: list[Cue]) -> Iterator[Cue]:
    """Collapse the cues that show one line again for each word that is highlighted or added."""
    run: list[Cue] = []
    lit: set[str] = set()
    for cue in cues:
        # The same word lit twice means that the line is said again.
        if run and (cue.raw in lit or not _shows_again(run[-1], cue)):
            yield from _once(run)
            run, lit = [], set()
        run.append(cue)
        lit.update([cue.raw] if _HIGHLIGHT.search(cue.raw) else [])
    yield from _once(run)


def _shows_again(before: Cue, cue: Cue) -> bool:
    if cue.start - before.end > ADJOINING_SECONDS or cue.speaker != before.speaker:
        return False
    shown, text = " ".join(before.lines), " ".join(cue.lines)
    if text == shown:
        return cue.raw != before.raw and bool(_HIGHLIGHT.search(cue.raw + before.raw))
    return text.startswith(f"{shown} ") and " " not in text[len(shown) + 1 :]


def _once(run: list[Cue]) -> list[Cue]:
    """Collapse a run of cues that grow word by word into the last of them.

    Two cues alone may be a stammer, and are kept.
    """
    if len(run) < _LEAST_STEPS and not (run and run[0].lines == run[-1].lines):
        return run
    return [run[-1]._replace(start=run[0].start)]
