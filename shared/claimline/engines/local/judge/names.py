"""Whether two names are one thing's, and whether they are easily taken for each other."""

import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz import fuzz

from claimline.engines.local.judge.cues import listed
from claimline.engines.local.language_data import language_data
from claimline.engines.local.terms import stop_words

Name = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s\b")
_ELIDED = re.compile(r"\b[dl]['’](?=\w)")
_NUMERAL = re.compile(r"[ivx]{1,5}|\d+")
# "Londres" and "London", "Liberté" and "Liberty".
_ALIKE_ACROSS_LANGUAGES = 76
_SHARED_START = 4


def words_of(text: str, language: str) -> Name:
    """Without accents, capitals, titles or small words. The "I" of "Darius I" stays."""
    found: list[str] = []
    for word in _WORD.findall(_ELIDED.sub("", _POSSESSIVE.sub("", text))):
        word = word.lower()
        word = "i" if word in listed(language, "the_first") else word
        if (word == "i" and found) or not (
            word in stop_words(language) or word in listed(language, "not_part_of_a_name")
        ):
            found.append("".join(filter(str.isalnum, unicodedata.normalize("NFKD", word))))
    return tuple(found)


def name_in(phrase: str, language: str) -> Name:
    """The "Ada Quill" of "the young engineer Ada Quill"."""
    words = _ELIDED.sub("", phrase).split()
    start = next((at for at in range(len(words)) if _opens_a_name(words[at:], language)), 0)
    return words_of(" ".join(words[start:]), language) or words_of(phrase, language)


def kinds_in(phrase: str, language: str) -> frozenset[str]:
    known = language_data(language, "judge").get("kinds", {})
    said = set(_WORD.findall(phrase.lower()))
    return frozenset(kind for kind, words in known.items() if said.intersection(words.split()))


def _opens_a_name(words: Sequence[str], language: str) -> bool:
    described = any(word.islower() and words_of(word, language) for word in words[1:-1])
    return words[0][0].isupper() and not (described and words[-1][0].isupper())


def are_the_same(one: Name, other: Name, *, translated: bool = False) -> bool:
    """ "Quill" is "Ada Quill", and she is "Ada May Quill"; "Little Orrin Dam" is no "Orrin Dam"."""
    short, long = sorted((one, other), key=len)
    if not short or _are_numbered_apart(one, other):
        return False
    if translated:
        return _covered(short, long) or (len(short) == len(long) and _covered(long, short))
    short, long = _singular(short), _singular(long)
    if not set(short) <= set(long):
        return False
    if len(short) == 1:
        return short[0] in (long[0], long[-1])
    return short[0] == long[0] or len(short) == len(long)


def look_alike(one: Name, other: Name) -> bool:
    """Two dams, two Henrys or two Quills."""
    shares_an_end = bool(one and other) and (one[0] == other[0] or one[-1] == other[-1])
    return shares_an_end and not are_the_same(one, other)


def is_among(name: Name, words: Name, *, translated: bool = False) -> bool:
    if translated:
        return bool(name) and _covered(name, words)
    return bool(name) and set(_singular(name)) <= set(_singular(words))


def _singular(words: Name) -> Name:
    return tuple(word.removesuffix("s") for word in words)


def _are_numbered_apart(one: Name, other: Name) -> bool:
    first, second = ({w for w in name[1:] if _NUMERAL.fullmatch(w)} for name in (one, other))
    return bool(first and second) and first.isdisjoint(second)


def _covered(name: Name, words: Name) -> bool:
    return all(any(_is_cognate(word, other) for other in words) for word in name)


def _is_cognate(one: str, other: str) -> bool:
    if one == other or min(len(one), len(other)) <= _SHARED_START:
        return one == other
    return one[:_SHARED_START] == other[:_SHARED_START] or (
        fuzz.ratio(one, other) >= _ALIKE_ACROSS_LANGUAGES
    )
