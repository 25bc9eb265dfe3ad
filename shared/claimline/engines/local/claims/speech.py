"""A transcript as timed sentences, whether or not it is punctuated."""

import bisect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from claimline.engines.local.claims.breaks import binds_forward, ends_are_sentences, sentence_starts
from claimline.language.sentences import sentence_spans
from claimline.method.report.transcript import Segment, Written

# A pause ends a sentence, unless the words plainly run on; a silence ends it whatever they do.
_PAUSE_SECONDS = 1.5
_SILENCE_SECONDS = 8.0
# A caption that is left on screen does not mean that its words took that long.
_SLOWEST_SECONDS_PER_WORD = 2.0
_MAX_SECONDS = 60.0
_MAX_WORDS = 90
_MAX_CHARS = 900
_MAX_UNPUNCTUATED_WORDS = 40
# What the start of a caption adds to the odds of a new sentence, by how the captions were cut.
_CUT_TO_WIDTH = 0.3
_CUT_BY_SENTENCE = 13.0

_LIST_MARKER = re.compile(r"\d{1,2}\.")
_ENDS_SENTENCE = re.compile(r"[.!?…][\"'”’)\]]*$")


@dataclass(frozen=True)
class Sentence:
    text: str
    """Word for word as in the transcript."""
    start: float
    end: float
    guessed: bool = False
    """No punctuation marked it, so it may be part of a sentence, or parts of two."""
    speaker: str | None = None
    written: Written | None = None


class _Word(NamedTuple):
    text: str
    start: float
    end: float
    opens_caption: bool
    speaker: str | None
    written: Written | None
    """On the first word of a draft's sentence."""


def spoken_sentences(segments: Sequence[Segment], language: str = "en") -> list[Sentence]:
    found = []
    captions = [texts for segment in segments if (texts := segment.text.split())]
    by_sentence = ends_are_sentences(captions, language)
    for stretch in _stretches([word for segment in segments for word in _words(segment)], language):
        for sentence in _punctuated(stretch, language):
            shown = sentence[0].written and sentence[0].written.shown
            guessed = _runs_on(sentence) and not (shown and len(sentence) < _MAX_UNPUNCTUATED_WORDS)
            parts = _guessed(sentence, language, by_sentence=by_sentence) if guessed else [sentence]
            for part in parts:
                text = " ".join(word.text for word in part)
                first, end = part[0], part[-1].end
                found.append(
                    Sentence(
                        text=text,
                        start=first.start,
                        end=end,
                        guessed=guessed,
                        speaker=first.speaker,
                        written=first.written,
                    )
                )
    return found


def _words(segment: Segment) -> Iterator[_Word]:
    texts = segment.text.split()
    pace = min((segment.end - segment.start) / max(len(texts), 1), _SLOWEST_SECONDS_PER_WORD)
    for index, text in enumerate(texts):
        start = segment.start + index * pace
        written = None if index else segment.written
        yield _Word(
            text=text,
            start=start,
            end=start + pace,
            opens_caption=index == 0,
            speaker=segment.speaker,
            written=written,
        )


def _stretches(words: list[_Word], language: str) -> list[list[_Word]]:
    cuts = [index + 1 for index, pair in enumerate(pairwise(words)) if _breaks(*pair, language)]
    return [words[start:end] for start, end in pairwise([0, *cuts, len(words)]) if start < end]


def _breaks(word: _Word, following: _Word, language: str) -> bool:
    gap = following.start - word.end
    runs_on = word.text.endswith(",") or binds_forward(word.text, language)
    new_speaker = following.text.startswith(">>") or following.speaker != word.speaker
    new_block = bool(following.written and following.written.opens)
    return new_speaker or new_block or gap >= (_SILENCE_SECONDS if runs_on else _PAUSE_SECONDS)


def _punctuated(words: list[_Word], language: str) -> list[list[_Word]]:
    offsets = list(accumulate((len(word.text) + 1 for word in words), initial=0))
    spans = sentence_spans(" ".join(word.text for word in words), language)
    starts = {bisect.bisect_left(offsets, start) for start, _ in spans}
    # The "2." of a numbered list belongs to what follows it.
    markers = {start for start in starts if _LIST_MARKER.fullmatch(words[start - 1].text)}
    starts -= {start for start in markers if start - 1 in starts}
    cuts = sorted({0, len(words)} | starts)
    return [words[start:end] for start, end in pairwise(cuts)]


def _runs_on(words: list[_Word]) -> bool:
    if len(words) > _MAX_WORDS or words[-1].end - words[0].start > _MAX_SECONDS:
        return True
    if sum(len(word.text) + 1 for word in words) > _MAX_CHARS:
        return True
    if any(word.text.endswith(",") for word in words):
        return False
    unmarked = words[0].text == words[0].text.lower() and not _ENDS_SENTENCE.search(words[-1].text)
    return unmarked or len(words) > _MAX_UNPUNCTUATED_WORDS


def _guessed(words: list[_Word], language: str, *, by_sentence: bool) -> list[list[_Word]]:
    at_a_caption, inside = (
        (_CUT_BY_SENTENCE, -_CUT_BY_SENTENCE) if by_sentence else (_CUT_TO_WIDTH, 0)
    )
    hints = [0.0] + [
        (at_a_caption if word.opens_caption else inside) + 3 * min(max(word.start - last.end, 0), 1)
        for last, word in pairwise(words)
    ]
    starts = sentence_starts([word.text for word in words], hints, language)
    parts = [words[start:end] for start, end in pairwise([*starts, len(words)])]
    return [piece for part in parts for piece in _within_a_minute(part)]


def _within_a_minute(words: list[_Word]) -> list[list[_Word]]:
    if len(words) < 2 or words[-1].end - words[0].start <= _MAX_SECONDS:
        return [words]
    middle = len(words) // 2
    return _within_a_minute(words[:middle]) + _within_a_minute(words[middle:])
