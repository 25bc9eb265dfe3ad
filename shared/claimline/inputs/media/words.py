"""Recognised words, gathered into segments short enough to time a claim by."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from claimline.method.report.transcript import Segment

_SURE = 0.8
_MAX_SEGMENT_SECONDS = 8
_PAUSE_SECONDS = 1
_SENTENCE_PAUSE_SECONDS = 0.5
_NEARBY_WORDS = 6
_SENTENCE_ENDS = (".", "?", "!", "。", "？", "！")
_PUNCTUATION = " .,;:?!\"'()…“”«»¿¡。、，？！"
# Thai is the first of the scripts that put no spaces between words.
_UNSPACED_SCRIPTS = "\u0e00"


class Word(NamedTuple):
    start: float
    end: float
    text: str
    """With the space before it, if it has one."""
    probability: float


def segments_of(words: Iterable[Word]) -> Iterator[Segment]:
    run: list[Word] = []
    for word in _with_full_stops(_whole(words)):
        if run and _breaks(run, word):
            yield _segment(run)
            run = []
        run.append(word)
    if run:
        yield _segment(run)


def _whole(pieces: Iterable[Word]) -> list[Word]:
    """Join the pieces of each word.

    Whisper gives `3,000` as `3` and `,000`. A doubt about either is a doubt about the number.
    """
    words: list[Word] = []
    for piece in pieces:
        if not piece.text.strip():
            continue
        if words and not piece.text[0].isspace() and piece.text[0] < _UNSPACED_SCRIPTS:
            head = words.pop()
            probability = min(head.probability, piece.probability)
            piece = Word(head.start, piece.end, head.text + piece.text, probability)
        words.append(piece)
    return words


def _with_full_stops(words: list[Word]) -> Iterator[Word]:
    """Add full stops where Whisper left out all punctuation but still opened sentences with
    capitals.

    A punctuated prompt would stop that, but makes it skip speech and translate other languages.
    """
    for at, (word, after) in enumerate(pairwise(words)):
        nearby = words[max(0, at - _NEARBY_WORDS) : at + _NEARBY_WORDS]
        ends_sentence = (
            after.start - word.end >= _SENTENCE_PAUSE_SECONDS
            and after.text.strip()[0].isupper()
            and after.text.strip().partition("'")[0] != "I"
            and not any(each.text[-1] in _PUNCTUATION for each in nearby)
        )
        yield word._replace(text=f"{word.text}.") if ends_sentence else word
    yield from words[-1:]


def _breaks(run: list[Word], word: Word) -> bool:
    return (
        run[-1].text.endswith(_SENTENCE_ENDS)
        or word.start - run[-1].end > _PAUSE_SECONDS
        or word.end - run[0].start > _MAX_SEGMENT_SECONDS
    )


def _segment(run: list[Word]) -> Segment:
    doubtful = (word.text.strip(_PUNCTUATION) for word in run if word.probability < _SURE)
    return Segment(
        start=round(run[0].start, 2),
        end=round(max(run[0].start, run[-1].end), 2),
        text="".join(word.text for word in run).strip(),
        confidence=round(fmean(word.probability for word in run), 3),
        doubtful=tuple(dict.fromkeys(filter(None, doubtful))),
    )
