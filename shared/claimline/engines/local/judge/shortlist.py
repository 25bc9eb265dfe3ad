"""Which sentences are worth the entailment model's time, which is nearly all of a check's."""

from collections.abc import Mapping

from claimline.engines.local.judge.cues import is_measured
from claimline.engines.local.judge.scores import Comparison, Models, family_of
from claimline.engines.local.judge.sentences import Sentence, every_sentence, read_source
from claimline.engines.local.terms import terms
from claimline.language import detect
from claimline.ports.engine import NumberedDocument, SentenceInContext


def comparisons(
    claim: Sentence, document: NumberedDocument, models: Mapping[str, Models]
) -> list[Comparison]:
    """The document's sentences that may bear on the claim, the most relevant first."""
    language = language_of(document, claim.language)
    if not is_measured(language):
        return []
    family = family_of(claim.language, language)
    found = (
        Comparison(claim, read_source(sentence, document, language), models[family])
        for sentence in sentences_of(document)
        if language != claim.language or _shares_a_word(claim, sentence, document)
    )
    return sorted(found, key=lambda each: -each.relevance)


def sentences_of(document: NumberedDocument) -> tuple[SentenceInContext, ...]:
    return tuple(every_sentence(document)) if document.best is None else document.best


def language_of(document: NumberedDocument, expected: str) -> str:
    return document.language or detect(" ".join(document.excerpts), expected) or expected


def _shares_a_word(
    claim: Sentence, sentence: SentenceInContext, document: NumberedDocument
) -> bool:
    text = f"{document.title}. {sentence.before}{sentence.text}"
    return not set(claim.terms).isdisjoint(terms(text, claim.language))
