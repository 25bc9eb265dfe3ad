"""Which sentences of some documents bear most on a claim: by words, and by meaning if we can."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from claimline.evidence.split_text import SplitText, split
from claimline.language.stems import stems
from claimline.method.constants import RECEIPT_MAX_CHARS
from claimline.ports.engine import Embedder, Reranker

# A word in the title or the sentence before may be what this sentence's "it" stands for.
_NEIGHBOUR_WEIGHT = 0.5
_WORDS_AGAINST_MEANING = 0.3
# Of a longer document, only the sentences that share most words with the claim are embedded.
_EMBEDDED_WHOLE, _EMBEDDED_OF_LONGER = 250, 60
RERANKED = 16
_LEAST_SIMILARITY = 0.2
_NEAR_RELEVANCE = -2.0
_NEAR_THE_BEST = 2.5
_NEAR_SHARE_OF_WORDS = 0.5


class Text(NamedTuple):
    title: str
    text: str


class Ranked(NamedTuple):
    document: int
    sentence: int
    near: bool
    """Close enough to the claim to be worth a reader's time."""
    relevance: float = -math.inf
    """The reranker's log-odds, if it read this sentence."""
    similarity: float = 0.0
    """The cosine between its vector and the claim's."""


class MeaningModels(NamedTuple):
    embedder: Embedder
    reranker: Reranker


_Place = tuple[int, int]


class SentenceRanker:
    """Ranks sentences by how much they bear on a claim.

    With no models it ranks by words alone. A model loads only when a claim needs it.
    """

    def __init__(
        self, english: MeaningModels | None = None, multilingual: MeaningModels | None = None
    ) -> None:
        self._models = {True: english, False: multilingual}
        self.by_meaning = english is not None
        # One page often serves many claims.
        self._embed: Callable[..., bytes] = lru_cache(maxsize=512)(_embed)

    def rank(
        self, claim: str, texts: Sequence[Text], *, english: bool = True, reranked: int = RERANKED
    ) -> list[Ranked]:
        """Return every sentence, best first. `english` says that the claim and all texts are."""
        documents = [split(each.text) for each in texts]
        shares = word_shares(claim, documents, [each.title for each in texts])
        by_words = sorted(shares, key=lambda place: -shares[place])
        models = self._models[english]
        if models is None:
            return [Ranked(*place, shares[place] >= _NEAR_SHARE_OF_WORDS) for place in by_words]

        def titled(place: _Place) -> str:
            sentence = documents[place[0]].run(place[1], place[1])[:RECEIPT_MAX_CHARS]
            return with_title(texts[place[0]].title, sentence)

        similarity = self._similarities(claim, by_words, titled, models.embedder)
        close = [place for place in by_words if similarity.get(place, 0) >= _LEAST_SIMILARITY]
        close.sort(key=lambda place: -similarity[place] - _WORDS_AGAINST_MEANING * shares[place])
        # Each document's best has a turn, since a second source counts.
        firsts = {place[0]: place for place in reversed(close)}.values()
        shortlist = dict.fromkeys((*close[:reranked], *firsts))
        relevance = {place: models.reranker.relevance(claim, titled(place)) for place in shortlist}
        order = dict.fromkeys((*sorted(relevance, key=lambda p: -relevance[p]), *close, *by_words))
        best = max(relevance.values(), default=0.0)

        def is_near(place: _Place) -> bool:
            """Return whether a sentence is near enough to show.

            A page's title makes each of its sentences look relevant.
            """
            document, index = place
            own = documents[document].stems[index] & stems(claim) - stems(texts[document].title)
            least = _NEAR_RELEVANCE if own else max(_NEAR_RELEVANCE, best - _NEAR_THE_BEST)
            return relevance.get(place, -math.inf) >= least

        return [
            Ranked(*p, is_near(p), relevance.get(p, -math.inf), float(similarity.get(p, 0)))
            for p in order
        ]

    def _similarities(
        self, claim: str, by_words: list[_Place], text: Callable[[_Place], str], embedder: Embedder
    ) -> dict[_Place, float]:
        import numpy as np

        wanted = np.frombuffer(self._embed(embedder, (claim,)), "<f4")
        found: dict[_Place, float] = {}
        for document in {place[0] for place in by_words}:
            places = [place for place in by_words if place[0] == document]
            places = sorted(
                places[: None if len(places) <= _EMBEDDED_WHOLE else _EMBEDDED_OF_LONGER]
            )
            vectors = np.frombuffer(self._embed(embedder, tuple(map(text, places))), "<f4")
            found.update(zip(places, vectors.reshape(len(places), -1) @ wanted, strict=True))
        return found


def with_title(title: str, sentence: str) -> str:
    return f"{title}: {sentence}" if title else sentence


def word_shares(
    claim: str, documents: Sequence[SplitText], titles: Sequence[str]
) -> dict[_Place, float]:
    """Score how much of the claim each sentence holds, from 0 to 1. Rare words weigh most."""
    wanted = stems(claim)
    held = [[sentence & wanted for sentence in document.stems] for document in documents]
    frequency = Counter(stem for document in held for sentence in document for stem in sentence)
    count = sum(map(len, held))
    weight = {stem: math.log(2 + count / (1 + frequency[stem])) for stem in wanted}
    whole = math.fsum(weight.values()) or 1

    @cache
    def share(own: frozenset[str], around: frozenset[str]) -> float:
        near = math.fsum(weight[stem] for stem in around - own)
        return (math.fsum(weight[stem] for stem in own) + _NEIGHBOUR_WEIGHT * near) / whole

    shares = {}
    for number, (document, title) in enumerate(zip(held, titles, strict=True)):
        in_title, before = stems(title) & wanted, frozenset[str]()
        for index, own in enumerate(document):
            shares[number, index], before = share(own, in_title | before) if own else 0.0, own
    return shares


def _embed(embedder: Embedder, texts: tuple[str, ...]) -> bytes:
    return b"".join(embedder.embed(list(texts)))
