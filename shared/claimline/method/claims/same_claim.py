"""Whether two wordings are one claim. Whatever is not known to be harmless makes a difference.

Repeats, reuse, the card cache, a draft's versions, recurring claims and carried rulings all ask
here.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from claimline.figures.quantities import YEAR, Quantity, in_digits, quantities
from claimline.language.detection import likeliest_pack
from claimline.language.negation import are_opposed, negations
from claimline.language.stems import rough_stem
from claimline.language.terms import stop_words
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
# "The most votes" are more than anyone else's, and "most votes" are over half.
_CHANGED_BY_THE = frozenset("most few least little majority last next".split())
_VERB = re.compile(r"\w{2,}(?:ed|ing)|said|says|told|thought|knew|found|saw|won|lost")
_OPENS_A_CLAUSE = frozenset(
    "that who which whose when while after before because if to and but had he she they it".split()
)
_LONGEST_SYMBOL = 3
_YEAR = re.compile(r"[12]\d{3}")
_SMALL = frozenset(
    "a and are as at be been by for from had has have in is it its of on that this to was were "
    "with".split()
)
_OPEN_ENDED = frozenset(
    "since now today currently still yet ever ago has have is are depuis aujourd'hui actuellement "
    "toujours maintenant est sont".split()
)
_LEAST_LIKENESS = 0.5


class _Wording(NamedTuple):
    bare: frozenset[str]
    """The words, without a possessive ending."""
    stems: frozenset[str]
    digits: frozenset[str]
    """The words that hold a digit."""
    names: frozenset[str]


class _Figures(NamedTuple):
    values: frozenset[str]
    """Each with its scale and unit, so that 5 million is not 5 billion."""
    has_a_year: bool


def same_claim(one: str, other: str) -> bool:
    """Return whether two wordings are so surely one claim that a receipt for one may colour the
    other.
    """
    return claim_key(one) == claim_key(other)


def claim_key(claim: str, context: str = "") -> str:
    """Return a key that two claims share if, and only if, they are the same claim in the same
    context.
    """
    return "\n".join(" ".join(_words(each)) for each in (claim, context) if each)


def same_context(one: str, other: str) -> bool:
    """Return whether two claims lean on the same words. If not, they are two claims."""
    return _words(one) == _words(other)


def wording_key(claim: str, context: str = "") -> str:
    """Return a key that is equal for one claim in one context, and seldom otherwise."""
    leans_on = [" ".join(_words(context))] if context else []
    return digest(*sorted(_words(claim)), *leans_on)[:20]


def stems_of(claim: str) -> frozenset[str]:
    return _read(claim).stems


def names_its_period(claim: str) -> bool:
    """Return whether a claim gives its own year, and so means the same whenever it is said."""
    return _figures(claim).has_a_year and _read(claim).bare.isdisjoint(_OPEN_ENDED)


def likeness(one: str, other: str) -> float:
    """Score from 0 to 1 whether one claim may be the other reworded, or a part of it.

    It is zero where they differ in a number, a name or a negation, or have few words in common. No
    score is enough to pass on a receipt.
    """
    a, b = _read(one), _read(other)
    names_agree = a.names <= b.bare or b.names <= a.bare
    shared = len(a.stems & b.stems)
    if not (shared and names_agree) or shared < _LEAST_LIKENESS * min(len(a.stems), len(b.stems)):
        return 0.0
    ours, theirs = _figures(one).values, _figures(other).values
    if not (ours <= theirs or theirs <= ours):
        return 0.0
    if negations(normalise(one)) != negations(normalise(other)) or are_opposed(one, other):
        return 0.0
    return shared / len(a.stems | b.stems)


class Sketch(NamedTuple):
    """The sets of names, words and digits by which `resemblance` compares two claims.

    A caller keeps it, since a long draft outgrows our cache.
    """

    names: frozenset[str]
    bare: frozenset[str]
    words: frozenset[str]
    digits: frozenset[str]


def sketch_of(claim: str) -> Sketch:
    wording = _read(claim)
    words = frozenset(stem for stem in wording.stems if not stem[0].isdigit())
    return Sketch(wording.names, wording.bare, words, wording.digits)


def resemblance(a: Sketch, b: Sketch) -> float:
    """Score up to 1 whether one claim may be the other after an edit, even one that changed its
    point.
    """
    if a.names and b.names and a.names.isdisjoint(b.bare):
        return 0.0
    # A figure is what an edit most often mends, so it only breaks a tie.
    words = 2 * len(a.words & b.words) / max(1, len(a.words) + len(b.words))
    return words - 0.1 * len(a.digits ^ b.digits) / max(1, len(a.digits | b.digits))


def same_figures(one: str, other: str) -> bool:
    return _figures(one).values == _figures(other).values


def shared_words(claim: str, text: str) -> int:
    return len(_read(claim).stems & _read(text).stems)


# Room for two versions of the longest draft: going round a smaller cache would miss every time.
@lru_cache(maxsize=16_384)
def _words(claim: str) -> tuple[str, ...]:
    """Normalise a claim to a sequence of words that all its harmless rewordings share."""
    language = likeliest_pack(claim)
    text = in_digits(normalise(claim), language)
    tokens = _TOKEN.findall(text.replace("per cent", "percent").replace("n't", " not"))
    plain = [_plain(token, before, language) for before, token in pairwise(("", *tokens))]
    pairs = pairwise((*plain, ""))
    return _with_its_date_last([w for w, after in pairs if w != "the" or after in _CHANGED_BY_THE])


@lru_cache(maxsize=4096)
def _read(claim: str) -> _Wording:
    said = normalise(claim)
    bare = frozenset(word.removesuffix("'s") for word in _words(claim))
    capitalised = {t.casefold().removesuffix("'s") for t in _TOKEN.findall(said) if t[0].isupper()}
    return _Wording(
        bare=bare,
        stems=frozenset(map(rough_stem, bare - _SMALL)),
        digits=frozenset(word for word in bare if any(map(str.isdigit, word))),
        names=(bare & capitalised) - _SMALL - _FRONTED,
    )


@lru_cache(maxsize=4096)
def _figures(claim: str) -> _Figures:
    """Read the figures in a claim.

    This is apart from `_words`, since it takes far longer and few callers need it.
    """
    figures = quantities(normalise(claim), likeliest_pack(claim))
    # The digits of a name, as in Apollo 11, are no figure, but tell two claims apart too.
    values = frozenset((*_read(claim).digits, *map(_figure, figures)))
    return _Figures(values, any(each.measure == YEAR for each in figures))


def _figure(figure: Quantity) -> str:
    """Return a key for a figure, from its value and what it measures.

    Only the next word tells a year from a count, as in "number 1000 is" and "number 1000 stands",
    so here the two are alike.
    """
    return f"{figure.value:.12g} {'count' if figure.measure == YEAR else figure.measure}"


def _plain(token: str, before: str, language: str) -> str:
    word = token.casefold()
    if language == "en" and _THOUSANDS.fullmatch(token):
        return token.replace(",", "")
    if word in _SYNONYMS:
        return _SYNONYMS[word]
    # A milliwatt is mW, and a megawatt MW.
    is_a_symbol = before[-1:].isdigit() and len(token) <= _LONGEST_SYMBOL
    return token if is_a_symbol and (len(word) == 1 or word not in stop_words(language)) else word


def _with_its_date_last(words: list[str]) -> tuple[str, ...]:
    """Return `In 1936 it opened` as `It opened in 1936`, if only one verb can have the date."""
    opening, rest = words[:2], words[2:]
    is_dated = len(words) > 3 and opening[0] in _FRONTED and _YEAR.fullmatch(opening[1])
    is_simple = (
        _OPENS_A_CLAUSE.isdisjoint(rest[1:]) and sum(map(bool, map(_VERB.fullmatch, rest))) <= 1
    )
    return (*rest, *opening) if is_dated and is_simple else tuple(words)
