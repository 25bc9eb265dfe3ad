"""What a text is about: its content words, and the names among them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from claimline.language.packs import language_data
from claimline.language.stems import rough_stem, snowball_stem
from claimline.language.text import MARKS, normalise

# An apostrophe ends a word, which is all that elision ("l'eau", "qu'il") and "dam's" need.
_TOKEN = re.compile(rf"[^\W\d_](?:[^\W_]|[{MARKS}])*")
# The 11 of Apollo 11, if a name comes before it; not the start of 11,000 or 11 %.
_TOKEN_OR_NUMBER = re.compile(rf"{_TOKEN.pattern}|\b\d{{1,3}}\b(?![.,:\s]\d|\s?[%°€$])")
_LAST_WORD = re.compile(r"(?<!\w)([^\W\d_]+)([ -])$")
_LONGEST_WORD = 30
_ACCENTS = re.compile("[\u0300-\u036f]")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
# With no list of stop words and no stemmer, short words are dropped and long ones cut.
_SHORTEST_UNLISTED = 4


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(phrases: str, *, before: str = r"\b", after: str = r"\b") -> re.Pattern[str]:
    """Compile a pattern that matches one of some `|`-separated patterns, in any case.

    Line breaks are only layout.
    """
    choices = re.sub(r"\n *", "", phrases)
    return re.compile(f"{before}(?:{choices}){after}", re.IGNORECASE)


@cache
def stop_words(language: str) -> frozenset[str]:
    return word_set(language_data(language, "words").get("stop_words", ""))


def terms(text: str, language: str = "en") -> list[str]:
    """Return the stems of the content words, in order, each once. Numbers count only in names."""
    tokens = _content(_spelled_out(text, language), language)
    found = (_stem(token.group(), language) for token in tokens)
    return list(dict.fromkeys(found))


def names(text: str, language: str = "en") -> list[frozenset[str]]:
    """Find the proper names in a text, by their capitals, and return each as a set of stems.

    A lone first word proves nothing by its capital.
    """
    runs: list[list[str]] = []
    spelled = _spelled_out(text, language)
    if spelled.isupper():
        return []
    end = -2
    for token in _content(spelled, language):
        word = token.group()
        if word == word.lower() and not word.isdecimal():
            continue
        if spelled[max(end, 0) : token.start()] in (" ", "-") and runs:
            runs[-1].append(word)
        else:
            runs.append([word])
        end = token.end()
    opening = _TOKEN.search(spelled)
    if runs and opening and runs[0] == [opening.group()] and opening.group().istitle():
        del runs[0]
    return [frozenset(_stem(word, language) for word in run) for run in runs]


def continues_a_name(text: str, place: int, language: str) -> bool:
    """Return whether a number at that place is part of a name, as in Apollo 11 and COVID-19."""
    found = _LAST_WORD.search(text, max(place - _LONGEST_WORD, 0), place)
    if found is None or (found[1].lower() in stop_words(language) and found[2] == " "):
        return False
    listed = language_data(language, "numbers").get("words", {})
    no_name = "|".join((listed.get("no_name", ""), *listed.get("months", ())))
    return found[1][0].isupper() and not re.fullmatch(no_name, found[1], re.IGNORECASE)


def share(wanted: list[str], present: set[str] | frozenset[str]) -> float:
    return sum(term in present for term in wanted) / len(wanted) if wanted else 0.0


def _content(text: str, language: str) -> Iterator[re.Match[str]]:
    for token in _TOKEN_OR_NUMBER.finditer(text):
        if token.group().isdecimal():
            if continues_a_name(text, token.start(), language):
                yield token
        elif _is_content(token.group(), language):
            yield token


def _spelled_out(text: str, language: str) -> str:
    return _rewritten(normalise(text), language, "abbreviations")


def _rewritten(text: str, language: str, rules: str) -> str:
    for pattern, replacement in language_data(language, "words").get(rules, ()):
        text = re.sub(pattern, replacement, text)
    return text


def _is_content(token: str, language: str) -> bool:
    if len(token) < 2:
        return False
    if listed := stop_words(language):
        return token.lower() not in listed
    return len(token) >= _SHORTEST_UNLISTED or not token.islower()


@lru_cache(maxsize=50_000)
def _stem(token: str, language: str) -> str:
    stem = _regular_stem(token.lower(), language)
    return _same_stems(language).get(stem, stem)


@cache
def _same_stems(language: str) -> dict[str, str]:
    listed = language_data(language, "words").get("same_words", "").split()
    groups = [[_regular_stem(word, language) for word in group.split("/")] for group in listed]
    return {stem: group[0] for group in groups for stem in group}


def _regular_stem(word: str, language: str) -> str:
    data = language_data(language, "words")
    word = _rewritten(word.translate(_LIGATURES), language, "spellings")
    if "stemmer" not in data:
        return rough_stem(word)
    if not data.get("stemmer_needs_accents"):
        word = _unaccented(word)
    return _unaccented(snowball_stem(word, data["stemmer"]))


def _unaccented(word: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word))
