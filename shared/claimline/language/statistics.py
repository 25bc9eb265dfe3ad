"""How a language speaks of statistics: its `statistics.toml`."""

import re
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from claimline.language.cues import Cue, compiled
from claimline.language.packs import language_data, languages_with
from claimline.language.stems import snowball_stem
from claimline.language.text import normalise

_WORD = re.compile(r"\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+")
_NOT_WORDS = ("aside", "new_statement")
_ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class StatisticsCues:
    frame: Cue
    """Says where a figure is from, and is no part of it."""
    emphasis: Cue
    """Says how the speaker feels about a figure, and nothing that a table could test."""
    lead_in: Cue
    """May be only a way of saying what follows: it is a scandal that."""
    epithet: Cue
    """May be only a comment on the figure that follows: a pitiful 10%."""
    aside: Cue
    """Ends a statement that stands without what follows."""
    new_statement: Cue
    """Ends a text whose next words stand without it. "At midday," and "wind, hydro, and" do not."""
    reported: Cue
    """Makes what follows someone else's words."""
    from_abroad: Cue
    """People whom a nationality gives an origin, and not a place: Syrian refugees."""
    since_an_event: Cue
    term_of_office: Cue
    negation: Cue
    past: Cue
    up: Cue
    down: Cue
    greater: Cue
    lesser: Cue
    than: Cue
    highest: Cue
    lowest: Cue
    of_all_time: Cue
    one_of: Cue
    top: Cue
    ranks: Cue
    any_other: Cue
    every_year: Cue
    yearly: Cue
    average: Cue
    nearly: Cue
    above: Cue
    below: Cue
    from_value: Cue
    to_value: Cue
    per: Cue
    """The base of a rate: per 100,000."""
    start: Cue
    end: Cue
    against: Cue
    """Leads up to the period that another is compared with."""
    now: Cue
    last_year: Cue
    this_year: Cue
    recent: Cue
    """This and the next three give a `count` of some `unit` of years."""
    within: Cue
    long: Cue
    ago: Cue
    quarter: Cue


class Vocabulary(NamedTuple):
    """Stems, of all languages together: a claim and its table need not share one."""

    optional: frozenset[str]
    harmless: frozenset[str]
    of_shares: frozenset[str]
    narrowing: frozenset[str]
    percentages: frozenset[str]
    measures: frozenset[str]


class Word(NamedTuple):
    stem: str
    start: int
    end: int


def speaks_of_statistics(language: str) -> bool:
    return language in languages_with("statistics")


@cache
def statistics_cues(language: str) -> StatisticsCues:
    written = language_data(language, "statistics")["cues"]
    found = {name: compiled(pattern) for name, pattern in written.items()}
    return StatisticsCues(**found | {name: re.compile(written[name]) for name in _NOT_WORDS})


def counts(language: str) -> Mapping[str, int]:
    """Return the words that stand for a number in a cue, and are not numerals."""
    return dict(language_data(language, "statistics")["counts"])


@cache
def glossary_version() -> str:
    """Return what changes whenever the stems of a name might, for those who store them."""
    parts = ("statistics", "places")
    packs = [language_data(code, part) for part in parts for code in languages_with(part)]
    return f"{zlib.crc32(repr(packs).encode()):08x}"


@cache
def vocabulary() -> Vocabulary:
    packs = [language_data(each, "statistics") for each in languages_with("statistics")]
    lists = (" ".join(pack[name] for pack in packs) for name in Vocabulary._fields)
    return Vocabulary(*(frozenset(word.stem for word in words_in(each)) for each in lists))


@lru_cache(maxsize=4096)
def glossed(text: str, language: str | None = None) -> str:
    """Return the text with the glossary's one word for each thing. With no language, try all."""
    text = normalise(text)
    others = [each for each in languages_with("statistics") if language in (None, each)]
    for code in (*(each for each in others if each != "en"), "en"):
        for pattern, word in _glossary(code):
            text = pattern.sub(word, text)
    return text


def words_in(text: str) -> Iterator[Word]:
    for found in _WORD.finditer(text):
        yield Word(_stem(found.group()), *found.span())


def stems_of(name: str) -> frozenset[str]:
    """Return the stems of a name or heading in any language, after the glossary."""
    return frozenset(word.stem for word in words_in(glossed(name)))


def plain(word: str) -> str:
    """Return it in lower case, with no accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold()))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # One stemmer for all, so that a word meets itself. English takes off French plurals too.
    return word if word[0].isdigit() else snowball_stem(plain(word), "english")


@cache
def _glossary(language: str) -> list[tuple[Cue, str]]:
    return [
        (re.compile(rf"(?<!\w)(?:{pattern})(?:(?<= )|(?!\w))", re.IGNORECASE), word)
        for pattern, word in language_data(language, "statistics")["glossary"]
    ]
