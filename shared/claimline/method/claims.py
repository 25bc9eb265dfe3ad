"""Whether two wordings are one claim. Whatever is not known to be harmless makes a difference."""

import re
from functools import lru_cache
from typing import NamedTuple

from claimline.language.text import normalise
from claimline.method.ids import digest

_TOKEN = re.compile(r"(?<!\w)[-−+]?\.?\d+(?:[.,]\d+)*|\w+(?:'\w+)*|[^\w\s.,;:!\"'()-]")
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+")
_SYNONYMS = {
    word: group.split()[0]
    for group in (
        "a an",
        "about approximately roughly",
        "began started",
        "built constructed",
        "completed finished",
        "fell decreased declined",
        "kilometres kilometers km",
        "metres meters",
        "percent %",
        "rose increased",
        "supplies provides",
    )
    for word in group.split()
}
_FRONTED = frozenset("in on at since during".split())
_NEGATIONS = frozenset("no not never none nobody nothing neither nor cannot without".split())
_SMALL = frozenset(
    "a and are as at be been by for from had has have in is it its of on that this to was were "
    "with".split()
)
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")
_OPEN_ENDED = frozenset(
    "since now today currently still yet ever ago has have is are depuis aujourd'hui actuellement "
    "toujours maintenant est sont".split()
)
_STEM_CHARS = 5
_LEAST_LIKENESS = 0.5


class _Wording(NamedTuple):
    words: tuple[str, ...]
    bare: frozenset[str]
    """The words, without a possessive ending."""
    stems: frozenset[str]
    figures: frozenset[str]
    names: frozenset[str]
    negations: int


def same_claim(one: str, other: str) -> bool:
    """Sure enough for a receipt that was judged for one to colour the other."""
    first, second = _read(one).words, _read(other).words
    return first == second or _fronts(first, second) or _fronts(second, first)


def same_context(one: str, other: str) -> bool:
    """Return whether two claims lean on the same words. If not, they are two claims."""
    return _read(one).words == _read(other).words


def wording_key(claim: str, context: str = "") -> str:
    """Return a key that is equal for one claim in one context, and seldom otherwise."""
    leans_on = [" ".join(_read(context).words)] if context else []
    return digest(*sorted(_read(claim).words), *leans_on)[:20]


def stems_of(claim: str) -> frozenset[str]:
    return _read(claim).stems


def names_its_period(claim: str) -> bool:
    """Whether it means the same whenever it is said."""
    wording = _read(claim)
    return any(map(_YEAR.fullmatch, wording.figures)) and wording.bare.isdisjoint(_OPEN_ENDED)


def likeness(one: str, other: str) -> float:
    """Up to 1 where one may be the other reworded, or a part of it. Never enough for a receipt.

    Zero where they differ in a number, a name or a negation, or have few words in common.
    """
    a, b = _read(one), _read(other)
    figures_agree = a.figures <= b.figures or b.figures <= a.figures
    names_agree = a.names <= b.bare or b.names <= a.bare
    shared = len(a.stems & b.stems)
    if not (shared and figures_agree and names_agree and a.negations == b.negations):
        return 0.0
    if shared < _LEAST_LIKENESS * min(len(a.stems), len(b.stems)):
        return 0.0
    return shared / len(a.stems | b.stems)


def resemblance(one: str, other: str) -> float:
    """Up to 1 where one may be the other after an edit, which may have changed its very point."""
    a, b = _read(one), _read(other)
    if a.names and b.names and a.names.isdisjoint(b.bare):
        return 0.0
    # A figure is what an edit most often mends, so it only breaks a tie.
    ours, theirs = ({s for s in each.stems if not s[0].isdigit()} for each in (a, b))
    words = 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))
    return words - 0.1 * len(a.figures ^ b.figures) / max(1, len(a.figures | b.figures))


def same_figures(one: str, other: str) -> bool:
    return _read(one).figures == _read(other).figures


def shared_words(claim: str, text: str) -> int:
    return len(_read(claim).stems & _read(text).stems)


def _fronts(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """`In 1936 it opened` is `It opened in 1936`."""
    if not one or len(one) != len(other) or one[0] not in _FRONTED:
        return False
    return any(one[at:] + one[:at] == other for at in range(2, len(one)))


@lru_cache(maxsize=4096)
def _read(claim: str) -> _Wording:
    text = normalise(claim).replace("per cent", "percent").replace("n't", " not")
    tokens = [token for token in _TOKEN.findall(text) if token.casefold() != "the"]
    words = tuple(_plain(token) for token in tokens)
    bare = frozenset(word.removesuffix("'s") for word in words)
    capitalised = {_plain(token).removesuffix("'s") for token in tokens if token[0].isupper()}
    return _Wording(
        words=words,
        bare=bare,
        stems=frozenset(word[:_STEM_CHARS] for word in bare - _SMALL),
        figures=frozenset(word for word in words if any(map(str.isdigit, word))),
        names=frozenset(capitalised - _SMALL - _FRONTED),
        negations=sum(word in _NEGATIONS for word in words),
    )


def _plain(token: str) -> str:
    word = token.replace(",", "") if _THOUSANDS.fullmatch(token) else token.casefold()
    return _SYNONYMS.get(word, word)
