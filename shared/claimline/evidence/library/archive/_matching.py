"""Which checks are near enough to a sentence to be shown. docs/accuracy.md has the measurements.

Meaning alone takes any claim on the topic; the rare words that two claims share tell them apart.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from claimline.evidence.library.archive._index import Index, wording
from claimline.language.stems import keywords
from claimline.method.constants import MAX_EARLIER_CHECKS
from claimline.ports.archive import Match
from claimline.ports.engine import Embedder

_WORDS_SHARE = 0.5
_LEAST_WITH_MEANING = 0.37
_LEAST_BY_WORDS = 0.38
# Once the best is good enough, one that falls just short is as likely to be the right one.
_RUNNER_UP_SLACK = 0.1
_LEAST_SHARED_WORDS = 2
_SHORTLIST = 20
# By words alone, a sentence's rarest are followed this far, however large the archive.
_MAX_LOOKED_AT = 200
# A few checks say nothing about which words are rare, so they are weighed as if among this many.
_LEAST_ARCHIVE = 500
_SENTENCES_AT_ONCE = 128


class Matcher:
    """Matches one talk's sentences against the archive. `hidden` checks are never matched."""

    def __init__(self, index: Index, hidden: set[int]) -> None:
        self._index, self._hidden = index, hidden
        self._size = max(index.size(), _LEAST_ARCHIVE)
        self._holding = cache(index.holding)
        self._weights_of = cache(lambda number: self._weights(wording(index.check(number))))

    def by_meaning(self, sentences: Sequence[str], embedder: Embedder) -> Iterator[list[Match]]:
        for sentence, nearest in zip(sentences, self._nearest(sentences, embedder), strict=True):
            said = self._weights(sentence)
            scored = [
                ((1 - _WORDS_SHARE) * cosine + _WORDS_SHARE * self._overlap(said, number), number)
                for cosine, number in nearest
            ]
            yield self._best(scored, _LEAST_WITH_MEANING)

    def by_words(self, sentences: Sequence[str]) -> Iterator[list[Match]]:
        for said in map(self._weights, sentences):
            shared: Counter[int] = Counter()
            for word in sorted(said, key=lambda word: (-said[word], word)):
                room = _MAX_LOOKED_AT - len(shared)
                holders = self._holding(word)[: max(room, 0)]
                shared.update(number for number in holders if number not in self._hidden)
            scored = [
                (self._overlap(said, number), number)
                for number, _ in shared.most_common(_SHORTLIST)
                if len(said.keys() & self._weights_of(number).keys()) >= _LEAST_SHARED_WORDS
            ]
            yield self._best(scored, _LEAST_BY_WORDS)

    def _nearest(
        self, sentences: Sequence[str], embedder: Embedder
    ) -> Iterator[list[tuple[float, int]]]:
        import numpy as np

        stored = list(self._index.vectors(embedder))
        checks = np.frombuffer(b"".join(stored), "<f4").reshape(len(stored), -1)
        said = np.frombuffer(b"".join(embedder.embed(list(sentences))), "<f4")
        said = said.reshape(-1, checks.shape[1])
        depth = min(_SHORTLIST, len(checks))
        for at in range(0, len(said), _SENTENCES_AT_ONCE):
            cosines = said[at : at + _SENTENCES_AT_ONCE] @ checks.T
            cosines[:, list(self._hidden)] = -1
            for row, best in zip(cosines, np.argpartition(-cosines, depth - 1), strict=True):
                yield [(float(row[number]), int(number)) for number in best[:depth]]

    def _weights(self, text: str) -> dict[str, float]:
        """Return each word's rarity in the archive, as a vector of length one."""
        rarity = {
            word: math.log((self._size + 2) / (len(self._holding(word)) + 1))
            for word in keywords(text)
        }
        length = math.hypot(*rarity.values())
        return {word: weight / length for word, weight in rarity.items()}

    def _overlap(self, said: dict[str, float], number: int) -> float:
        checked = self._weights_of(number)
        return sum(weight * checked.get(word, 0) for word, weight in said.items())

    def _best(self, scored: list[tuple[float, int]], least: float) -> list[Match]:
        ranked = sorted(scored, key=lambda pair: (-pair[0], pair[1]))[:MAX_EARLIER_CHECKS]
        if not ranked or ranked[0][0] < least:
            return []
        return [
            Match(likeness, self._index.check(number))
            for likeness, number in ranked
            if likeness >= least - _RUNNER_UP_SLACK
        ]
