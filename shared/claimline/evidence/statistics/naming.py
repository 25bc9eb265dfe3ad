"""The words of a series' name: those that a claim must have, and those that it may."""

import re
from functools import lru_cache
from typing import NamedTuple

from claimline.figures.series.series import Series, scale_of
from claimline.language.places import WORLD, mentions
from claimline.language.statistics import glossed, stems_of, vocabulary

# Says who made it, on what basis or how it is broken down, and not what it measures.
_BESIDE_THE_POINT = re.compile(
    r"\((?:[^()]*\b(?:source|estimates?|database|dollars)\b[^()]*|(?-i:[A-Z]{2,5}))\)"
    r"|\b(?:by|selon|par) (?:(?:sex|gender|age|region|state|country|countries|"
    r"territory|year|fuel|industry|"
    r"target|severity|sexe|âge|pays|région|group|type|class|town|area|district|and|or|et)\b[, ]*)+"
    r"|\b(?:19|20)\d\d\b(?:[-–/]\d+)?|, (?:constant|current) .*",
    re.IGNORECASE,
)
_OF_SOMETHING_ELSE = re.compile(r"\bper [\d, ]+ \w+|% age \d+\+|watt[- ]hours?", re.IGNORECASE)
OF_CHANGE = frozenset({"inflat", "growth"})
_EITHER = frozenset({"male", "femal"})


class Naming(NamedTuple):
    needed: frozenset[str]
    allowed: frozenset[str]
    narrowing: frozenset[str]
    """Those, anywhere in its headings, that make it the series of a part: youth, per head."""
    places: frozenset[str]
    """The codes of those that its headings name."""


def measure_of(series: Series) -> str:
    """Return what it measures, as a sentence would call it."""
    title = " ".join(_BESIDE_THE_POINT.sub(" ", series.title).replace("()", "").split())
    is_per = " per " in series.unit and " per " not in title and not series.scale.per
    return f"{title} ({series.unit})" if is_per else title


def naming_of(series: Series) -> Naming:
    is_a_share = series.scale.is_percent or bool(series.scale.per)
    return naming(series.name, series.unit, series.heading, series.places_are, is_a_share)


@lru_cache(maxsize=16384)
def naming(
    name: str, unit: str, heading: str = "", places_are: str = "", is_a_share: bool | None = None
) -> Naming:
    words = vocabulary()
    if is_a_share is None:
        is_a_share = (scale := scale_of(unit, name)).is_percent or bool(scale.per)
    core = glossed(_BESIDE_THE_POINT.sub(" ", _OF_SOMETHING_ELSE.sub(" ", name)))
    named = [each for each in mentions(core) if each.place != WORLD]
    for each in reversed(named):
        core = core[: each.start] + core[each.end :]
    needed = stems_of(core) - words.optional
    is_a_share = is_a_share and needed.isdisjoint(OF_CHANGE)
    if is_a_share:
        needed = needed - words.of_shares or needed
    everything = stems_of(name) | stems_of(heading) | stems_of(_OF_SOMETHING_ELSE.sub(" ", unit))
    narrowing = everything & words.narrowing
    return Naming(
        needed=needed,
        allowed=everything
        | stems_of(f"{unit} {places_are}")
        | (words.of_shares if is_a_share else frozenset()),
        narrowing=narrowing - _EITHER
        if narrowing >= _EITHER and not needed & _EITHER
        else narrowing,
        places=frozenset(each.place for each in mentions(glossed(f"{heading}, {name}"))),
    )
