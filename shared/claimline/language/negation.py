"""The words that turn a statement round. A text's language need not be known."""

from functools import lru_cache

from claimline.language.cues import cues
from claimline.language.packs import languages_with
from claimline.language.stems import keywords
from claimline.language.text import normalise, words

_WITHOUT_A_PACK = frozenset("nicht kein keine nunca não".split())
_NEGATED_WORDS = 4


def negations(text: str) -> int:
    """Count the words that negate a statement or call it false."""
    return sum(map(_turns, words(text)))


def are_opposed(one: str, other: str) -> bool:
    """Return whether one text denies what the other says, or says it with the opposite word."""
    # "Did not support" and "opposed" turn the same sentence round twice.
    return _one_denies(one, other) != _opposite_words(normalise(one), normalise(other))


@lru_cache(maxsize=20_000)
def _turns(word: str) -> bool:
    packs = map(cues, languages_with("cues"))
    listed = (cue for pack in packs for cue in (pack.negation, pack.refutation))
    return word in _WITHOUT_A_PACK or any(cue.fullmatch(word) for cue in listed)


def _one_denies(one: str, other: str) -> bool:
    """Return whether just one of two texts negates a word that both use."""
    shared = keywords(one) & keywords(other)
    return bool(_negated(one) & shared) != bool(_negated(other) & shared)


def _negated(text: str) -> frozenset[str]:
    said = words(text)
    after = (said[at + 1 :][:_NEGATED_WORDS] for at, word in enumerate(said) if _turns(word))
    return keywords(" ".join(word for run in after for word in run))


def _opposite_words(one: str, other: str) -> bool:
    sides = [
        {(bool(up.search(text)), bool(down.search(text))) for text in (one, other)}
        for language in languages_with("cues")
        for up, down in cues(language).opposites
    ]
    return {(True, False), (False, True)} in sides
