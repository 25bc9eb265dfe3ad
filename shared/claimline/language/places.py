"""Countries and groups of them, by any of their names."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from claimline.language.packs import language_data, languages_with
from claimline.language.statistics import plain

WORLD = "001"
Name = tuple[str, ...]

_PART = re.compile(r"[^\W_]+")
_SAME = {"saint": "st", "and": "", "the": ""}
_LONGEST_NAME = 8
_NO_COUNTRIES = ("EU", "EZ", "UN", "QO", "ZZ", "XA", "XB", "AQ")
# In small letters these are other words.
_ONLY_IN_CAPITALS = {("us",), ("eu",), ("ue",), ("u", "s")}
_AROUND_A_LABEL = re.compile(
    r"\s+(?:[-–]\s.*|\(?total\)?|\((?:country|from|until|\d)[^)]*\))$", re.I
)


class Mention(NamedTuple):
    place: str
    start: int
    end: int


def name_of(label: str) -> Name:
    """Return a name as it is compared: its words, without case, accents or punctuation."""
    return tuple(filter(None, map(_part, _PART.findall(label))))


def mentions(text: str, names: Mapping[Name, str] | None = None) -> Iterator[Mention]:
    """Yield each of these names in the text, the longest first. By default, the known places."""
    names = _codes() if names is None else names
    parts = [(word, found) for found in _PART.finditer(text) if (word := _part(found.group()))]
    at = 0
    while at < len(parts):
        for end in range(min(at + _LONGEST_NAME, len(parts)), at, -1):
            name = tuple(word for word, _ in parts[at:end])
            span = parts[at][1].start(), parts[end - 1][1].end()
            if name in names and (name not in _ONLY_IN_CAPITALS or text[slice(*span)].isupper()):
                yield Mention(names[name], *span)
                at = end - 1
                break
        at += 1


@lru_cache(maxsize=8192)
def code_of(label: str) -> str | None:
    """Return the code of the place that a table's label names, if it is a known one."""
    return _codes().get(name_of(label)) or _codes().get(name_of(_AROUND_A_LABEL.sub("", label)))


def english_name(code: str) -> str:
    """Return what a country or a group is called."""
    from babel import Locale

    return str(Locale("en").territories.get(code, code))


def is_country(code: str | None) -> bool:
    return code is not None and len(code) == 2 and code.isalpha() and code not in _NO_COUNTRIES


def members(group: str, year: int) -> frozenset[str]:
    """Return the countries of a group in one year. It is empty for the world, and for a country."""
    listed = language_data("en", "places")["groups"].get(group, "").split()
    spans = (
        (code, *years.partition("-")[::2]) for code, _, years in (m.partition(":") for m in listed)
    )
    return frozenset(c for c, first, last in spans if int(first or 0) <= year <= int(last or year))


def _part(word: str) -> str:
    return _SAME.get(word := plain(word), word)


@cache
def _codes() -> dict[Name, str]:
    from babel import Locale

    codes: dict[Name, str] = {}
    for language in languages_with("places"):
        codes |= {name_of(name): code for code, name in Locale(language).territories.items()}
    for language in languages_with("places"):
        for entry in re.split(r"[;\n]", language_data(language, "places")["names"].strip()):
            code, _, names = entry.strip().partition(" ")
            for name in names.split("|"):
                endings = (
                    ("",) if name.isupper() else ("s", "e", "es") if language == "fr" else ("s",)
                )
                for ending in ("", *endings):
                    codes.setdefault(name_of(name + ending), code)
    return codes
