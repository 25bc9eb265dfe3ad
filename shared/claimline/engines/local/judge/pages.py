"""A retrieved page as the judge reads it: its sentences, ranked for one claim."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from claimline.engines.local.models.nli import Inference
from claimline.evidence.ranking import Ranked, SentenceRanker, Text, with_title
from claimline.evidence.split_text import SplitText, split
from claimline.figures.quantities import Quantity, quantities
from claimline.language.terms import share, terms
from claimline.method.constants import RECEIPT_MAX_CHARS, RECEIPT_MAX_SENTENCES
from claimline.method.text import shorten

PASSAGE_SENTENCES = 5
_PASSAGE_CHARS = 1400
_TITLE_CHARS = 120
# A headline with this much of the claim would decide it, and no sentence would be the receipt.
_TITLE_SAYS_IT = 0.8

Sentences = tuple[int, ...]
"""Sentences of one page, by their places in it."""


class Models(NamedTuple):
    infer: Callable[[str, str, str], Inference]
    """Reads a premise and a hypothesis. Its first argument is the family of models."""
    ranker: SentenceRanker


@dataclass(frozen=True)
class Claim:
    text: str
    language: str
    context: str = ""

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text, self.language)

    @cached_property
    def figures(self) -> list[Quantity]:
        return quantities(self.text, self.language)


@dataclass(eq=False)
class Page:
    claim: Claim
    models: Models
    number: int
    headline: str
    body: str
    language: str
    fact_checker: bool = False

    @property
    def english(self) -> bool:
        return self.claim.language == self.language == "en"

    @property
    def family(self) -> str:
        """Return which set of models reads this page for this claim."""
        return "english" if self.english else "multilingual"

    @property
    def text(self) -> SplitText:
        return split(self.body)

    @cached_property
    def title(self) -> str:
        """Return the title that is read with the sentences: none, if it states the claim itself."""
        says_it = share(self.claim.terms, set(terms(self.headline, self.language)))
        return "" if says_it >= _TITLE_SAYS_IT else shorten(self.headline, _TITLE_CHARS)

    @cached_property
    def ranked(self) -> list[Ranked]:
        """Return the sentences that are short enough to be receipts, best first."""
        texts = [Text(self.headline, self.body)]
        found = self.models.ranker.rank(self.claim.text, texts, english=self.english)
        return [each for each in found if len(self.sentence(each.sentence)) <= RECEIPT_MAX_CHARS]

    @cached_property
    def best(self) -> Sentences:
        """Return the sentences that are read together, best first."""
        chosen: dict[str, int] = {}
        for each in self.ranked:
            sentence = self.sentence(each.sentence)
            if len(chosen) == PASSAGE_SENTENCES:
                break
            if sum(map(len, chosen)) + len(sentence) <= _PASSAGE_CHARS:
                chosen.setdefault(sentence, each.sentence)
        return tuple(chosen.values())

    @cached_property
    def context_similarity(self) -> float:
        """Return how near in meaning its nearest sentence is to the claim's context."""
        return self._similarity(self.claim.context)

    @cached_property
    def story_similarity(self) -> float:
        """Return how near its nearest sentence is to the context and the claim, read as one."""
        return self._similarity(f"{self.claim.context} {self.claim.text}")

    def _similarity(self, said: str) -> float:
        said, texts = " ".join(said.split()), [Text(self.headline, self.body)]
        found = self.models.ranker.rank(said, texts, english=self.english, reranked=0)
        return max((each.similarity for each in found), default=0)

    def sentence(self, place: int) -> str:
        return self.text.run(place, place)

    def joined(self, sentences: Iterable[int]) -> str:
        """Return these sentences as one paragraph, in the page's order."""
        return " ".join(_closed(self.sentence(place)) for place in sorted(sentences))

    def quotations(self, sentences: Iterable[int]) -> list[str]:
        """Return these sentences in the page's order, with neighbours as one quotation."""
        runs: list[list[int]] = []
        for place in sorted(sentences):
            if runs and runs[-1][-1] == place - 1 and self._is_quotable(runs[-1][0], place):
                runs[-1].append(place)
            else:
                runs.append([place])
        return [self.text.run(run[0], run[-1]) for run in runs]

    def _is_quotable(self, first: int, last: int) -> bool:
        run = self.text.run(first, last)
        is_short = last - first < RECEIPT_MAX_SENTENCES and len(run) <= RECEIPT_MAX_CHARS
        return is_short and "\n" not in run

    def premise(self, sentences: Iterable[int]) -> str:
        return with_title(self.title, self.joined(sentences))

    def infer(self, premise: str, hypothesis: str) -> Inference:
        return self.models.infer(self.family, premise, hypothesis)

    @property
    def terms(self) -> frozenset[str]:
        """Return the content words of the whole page."""
        return _terms_of(self.headline, self.body, self.language)


@lru_cache(maxsize=64)
def _terms_of(title: str, body: str, language: str) -> frozenset[str]:
    return frozenset(terms(f"{title}\n{body}", language))


def _closed(sentence: str) -> str:
    """End a heading or a caption with a full stop, so that it does not run into the
    next sentence.
    """
    return f"{sentence}." if re.search(r"\w$", sentence) else sentence
