"""Finding, among thousands of series, the few whose names a claim comes closest to."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

from claimline.language.statistics import vocabulary

Key = TypeVar("Key", int, str)

_A_MISSING_WORD = 0.6
_ALL_ITS_WORDS = 100.0


class Entry(NamedTuple):
    needed: frozenset[str]
    allowed: frozenset[str]


class Hit(NamedTuple):
    score: float
    share: float
    """How much of the series' name the claim has, from 0 to 1. Rare words weigh most."""


class Catalogue(Generic[Key]):
    def __init__(self, entries: Mapping[Key, Entry]) -> None:
        self._entries: Mapping[Key, Entry] = entries
        self._by_word: dict[str, list[Key]] = defaultdict(list)
        for key, entry in entries.items():
            for word in entry.needed:
                self._by_word[word].append(key)
        used = Counter(word for entry in entries.values() for word in entry.allowed | entry.needed)
        self._weights = {word: math.log(2 + len(entries) / count) for word, count in used.items()}

    def closest(
        self, stems: frozenset[str], most: int, usable: Callable[[Key], bool] = lambda _: True
    ) -> dict[Key, Hit]:
        """Return the best first. A name that the claim has in full comes before any other."""
        telling = stems - vocabulary().harmless
        keys = {key for word in stems for key in self._by_word.get(word, ())}
        hits = {key: self._hit(self._entries[key], stems, telling) for key in keys if usable(key)}
        return {key: hits[key] for key in heapq.nlargest(most, sorted(hits), key=hits.__getitem__)}

    def _hit(self, entry: Entry, stems: frozenset[str], telling: frozenset[str]) -> Hit:
        weigh = self._weights.__getitem__
        found = math.fsum(map(weigh, entry.needed & stems))
        missing = math.fsum(map(weigh, entry.needed - stems))
        besides = math.fsum(map(weigh, (entry.allowed - entry.needed) & telling))
        score = found + besides - _A_MISSING_WORD * missing + (0 if missing else _ALL_ITS_WORDS)
        return Hit(score, found / (found + missing))
