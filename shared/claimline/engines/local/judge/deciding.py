"""What each shortlisted sentence makes of a claim: a stance, a veto, or too little to say."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from claimline.engines.local.judge import vetoes, voice
from claimline.engines.local.judge.calibration import calibration
from claimline.engines.local.judge.roles import are_swapped
from claimline.engines.local.judge.scores import Comparison, Models, Side, family_of
from claimline.engines.local.judge.sentences import Sentence
from claimline.engines.local.judge.shortlist import comparisons, language_of, sentences_of
from claimline.engines.local.terms import share, terms
from claimline.method.source import Stance
from claimline.ports.budget import Budget
from claimline.ports.engine import JudgeRequest, Outcome, Veto

# The entailment model is nearly all of a check's time.
_BEST_READ = 3
_MOST_READ = 6
# In the reranker's log-odds. A sentence this far behind the best is almost never sure.
_FAR_BEHIND = 4.0
# The model finds conflict between texts that have nothing to do with each other.
_UNRELATED = -7.0
# A page's best sentence is read too, as a second source, if the reranker sees a bearing.
_RELEVANT = 0.0
# A myth is the claim only when it has most of the claim's words and plainly follows from it.
_MYTH_WORDS = 0.6
_MYTH_ENTAILED = 0.9


class Reading(NamedTuple):
    document: int
    sentence: str
    receipt: str
    outcome: Outcome

    @property
    def stance(self) -> Stance | None:
        return self.outcome if self.outcome == "supports" or self.outcome == "contradicts" else None


def read(
    claim: Sentence, case: JudgeRequest, models: Mapping[str, Models], budget: Budget
) -> list[Reading]:
    found = [each for document in case.exhibits for each in comparisons(claim, document, models)]
    found.sort(key=lambda each: -each.relevance)
    outcomes: dict[Comparison, Outcome] = {
        each: vetoes.first(vetoes.against_any_stance(claim, each.source, each.relation))
        or "not_read"
        for each in found
    }
    year_spoken = vetoes.year_of(case.video.published if case.video else None)
    chosen = worth_reading([each for each in found if outcomes[each] == "not_read"])
    for each in chosen:
        budget.timeout()
        side, veto = leaning(each, year_spoken)
        outcomes[each] = (veto or side) if is_sure(each, side, chosen) else "unsure"
    return [
        Reading(each.source.document.number, each.source.as_written, each.source.receipt, outcome)
        for each, outcome in outcomes.items()
    ]


def worth_reading(ranked: list[Comparison]) -> list[Comparison]:
    ranked = [each for each in ranked if each.relevance > _UNRELATED]
    firsts = {each.source.document.number: each for each in reversed(ranked)}.values()
    seconds = [each for each in ranked if each in firsts and each.relevance > _RELEVANT]
    close = [each for each in ranked if ranked[0].relevance - each.relevance < _FAR_BEHIND]
    return list(dict.fromkeys((*close[:_BEST_READ], *seconds)))[:_MOST_READ]


def leaning(comparison: Comparison, year_spoken: int | None) -> tuple[Side, Veto | None]:
    """The side that the model is nearer to, and what forbids taking it."""
    pair = comparison.claim, comparison.source, comparison.relation
    if comparison.forward.entailment > comparison.forward.contradiction:
        return "supports", vetoes.first(vetoes.against_support(*pair))
    return "contradicts", vetoes.first(vetoes.against_contradiction(*pair, year_spoken))


def is_sure(comparison: Comparison, side: Side, read: list[Comparison]) -> bool:
    return calibration(comparison.family)[side].is_sure(comparison.features(read))


def refutations(
    claim: Sentence, case: JudgeRequest, models: Mapping[str, Models], budget: Budget
) -> list[Reading]:
    """Where a page quotes the claim in order to call it false."""
    return list(_refutations(claim, case, models, budget))


def _refutations(
    claim: Sentence, case: JudgeRequest, models: Mapping[str, Models], budget: Budget
) -> Iterator[Reading]:
    language = claim.language
    for document in case.exhibits:
        if language_of(document, language) != language:
            continue
        for sentence in sentences_of(document):
            myth, quote = voice.refutation(sentence, language) or ("", "")
            is_close = share(claim.terms, set(terms(myth, language))) >= _MYTH_WORDS
            if not is_close or are_swapped(claim.text, myth, language):
                continue
            budget.timeout()
            if models[family_of(language)].infer(claim.text, myth).entailment >= _MYTH_ENTAILED:
                yield Reading(document.number, sentence.text, quote, "contradicts")
