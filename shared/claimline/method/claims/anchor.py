"""Finding spoken words in a transcript, so that times come from it and not from a model."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from claimline.language.negation import negations
from claimline.language.text import words
from claimline.method.report.transcript import Segment, Transcript

# A model that listened writes down a few words otherwise than the captions do.
_MIN_LIKENESS = 85
_MIN_CHARS_FOR_LIKENESS = 25
# Of two such places, the one near the model's time is taken unless the other is clearly better.
_NEARBY_SECONDS = 60
_CLEARLY_BETTER = 3
_EDGE_LETTERS = 8
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_NUMBER_WORDS = re.compile(
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|third|quarter|"
    "(thir|four|for|fif|six|seven|eigh|nine|twen)(teen|ty)|hundred|thousand|[mb]illion|trillion"
)
_COMMON_OPENERS = frozenset(
    "a an and but he i if in it its now on our she so that the their there these they this "
    "those we well what when you".split()
)


class Spoken(NamedTuple):
    """Words as the transcript has them, and when they were said."""

    start: float
    end: float
    text: str
    unclear: bool
    """A number or name among them was doubtfully heard."""
    misquoted: bool
    """The quote that was looked for has another figure than these words, or the opposite sense."""
    speaker: str | None = None
    turns: tuple["Spoken", ...] = ()
    """Each speaker's part, where the words are not all one speaker's."""


class Word(NamedTuple):
    text: str
    start: float
    end: float
    doubtful: bool
    speaker: str | None


class _Match(NamedTuple):
    score: float
    start: int
    end: int


class Finder:
    def __init__(self, transcript: Transcript) -> None:
        self._words = [word for segment in transcript.segments for word in timed_words(segment)]
        self._offsets: list[int] = []
        parts, length = [], 0
        for word in self._words:
            self._offsets.append(length)
            parts.append(_letters(word.text))
            length += len(parts[-1])
        self._letters = "".join(parts)

    def find(self, quote: str, near: float, speaker: str | None = None) -> Spoken | None:
        """Find where a quote was said, or return None.

        Of several places, the speaker's nearest to `near` wins.
        """
        wanted = _letters(quote)
        if not wanted:
            return None
        places = [self._spoken(at, at + len(wanted), quote) for at in self._exactly(wanted)]
        if places:
            return min(
                places, key=lambda at: (at.misquoted, at.speaker != speaker, abs(at.start - near))
            )
        rough = self._roughly(wanted, near)
        return None if rough is None else self._spoken(*rough, quote)

    def _exactly(self, wanted: str) -> Iterator[int]:
        at = self._letters.find(wanted)
        while at >= 0:
            yield at
            at = self._letters.find(wanted, at + len(wanted))

    def _roughly(self, wanted: str, near: float) -> tuple[int, int] | None:
        anywhere = self._likest(wanted, 0, len(self._letters))
        if anywhere is None:
            return None
        start, end = (self._offset_at(near + side * _NEARBY_SECONDS) for side in (-1, 1))
        nearby = self._likest(wanted, max(0, start - len(wanted)), end + len(wanted))
        best = nearby if nearby and nearby.score + _CLEARLY_BETTER > anywhere.score else anywhere
        return self._fitted(wanted, best)

    def _fitted(self, wanted: str, match: _Match) -> tuple[int, int]:
        """Move a rough match's edges to the quote's first and last letters, since a word more or
        less shifts them.
        """
        slack = len(wanted) * (100 - _MIN_LIKENESS) // 100 + _EDGE_LETTERS
        head, tail = wanted[:_EDGE_LETTERS], wanted[-_EDGE_LETTERS:]
        first = self._letters.find(head, max(0, match.start - slack), match.start + slack)
        last = self._letters.rfind(tail, max(0, match.end - slack), match.end + slack)
        return match.start if first < 0 else first, match.end if last < 0 else last + len(tail)

    def _likest(self, wanted: str, start: int, end: int) -> _Match | None:
        letters = self._letters[start:end]
        if not _MIN_CHARS_FOR_LIKENESS <= len(wanted) <= len(letters) * 1.2:
            return None
        from rapidfuzz.fuzz import partial_ratio_alignment

        found = partial_ratio_alignment(wanted, letters, score_cutoff=_MIN_LIKENESS)
        if found is None:
            return None
        return _Match(found.score, start + found.dest_start, start + found.dest_end)

    def _offset_at(self, time: float) -> int:
        position = bisect_left(self._words, time, key=lambda word: word.start)
        return self._offsets[position] if position < len(self._words) else len(self._letters)

    def _spoken(self, start: int, end: int, quote: str) -> Spoken:
        first, last = (bisect_right(self._offsets, at) - 1 for at in (start, end - 1))
        said = self._words[first : last + 1]
        text = " ".join(word.text for word in said)
        misquoted = _figures_conflict(quote, text) or _opposed(quote, text)
        runs = [list(run) for _, run in groupby(said, key=lambda word: word.speaker)]
        turns = tuple(_run(run, misquoted) for run in runs) if len(runs) > 1 else ()
        return _run(said, misquoted)._replace(turns=turns)


def _run(said: list[Word], misquoted: bool) -> Spoken:
    return Spoken(
        start=round(said[0].start, 2),
        end=round(max(word.end for word in said), 2),
        text=" ".join(word.text for word in said),
        unclear=any(word.doubtful and _is_number_or_name(word.text) for word in said),
        misquoted=misquoted,
        speaker=said[0].speaker,
    )


def _figures_conflict(quote: str, said: str) -> bool:
    """Return whether a model's quote and the transcript's words each have a figure that the other
    lacks.

    `20` against `twenty` is no conflict.
    """
    ours, theirs = (
        [re.sub("[.,]", "", figure) for figure in _FIGURE.findall(text)] for text in (quote, said)
    )
    regrouped = "".join(ours) == "".join(theirs)
    return not regrouped and bool(set(ours) - set(theirs)) and bool(set(theirs) - set(ours))


def _opposed(quote: str, said: str) -> bool:
    return bool(negations(quote)) != bool(negations(said))


def _letters(text: str) -> str:
    """Join a text's words without spaces, so that scripts written without them are found too."""
    return "".join(words(text))


def timed_words(segment: Segment) -> Iterator[Word]:
    """Yield a segment's words with their times, sharing its time out evenly over its characters."""
    doubtful = {_letters(word) for word in segment.doubtful}
    pace = (segment.end - segment.start) / max(1, len(segment.text))
    for found in re.finditer(r"\S+", segment.text):
        start, end = (segment.start + pace * offset for offset in found.span())
        word = found.group()
        unsure = bool(doubtful) and not doubtful.isdisjoint((_letters(word), *words(word)))
        yield Word(word, start, end, unsure, segment.speaker)


def _is_number_or_name(word: str) -> bool:
    if any(character.isdigit() for character in word):
        return True
    if any(_NUMBER_WORDS.fullmatch(part) for part in words(word)):
        return True
    return word != word.lower() and _letters(word).split("'")[0] not in _COMMON_OPENERS
