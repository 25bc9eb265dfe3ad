"""What the judge knows of one language: the patterns and lists of its `judge.toml`."""

import re
from functools import cache

from claimline.engines.local.language_data import language_data, languages_with
from claimline.language.terms import terms
from claimline.language.text import words


def is_measured(language: str) -> bool:
    """Return whether a language has calibrated scores, without which it gets no colours."""
    return language in languages_with("judge")


@cache
def cue(language: str, name: str) -> re.Pattern[str]:
    """Compile a named pattern from a language's `judge.toml`, to match in any case.

    Line breaks are only layout, and a missing cue matches nothing.
    """
    source = language_data(language, "judge").get("cues", {}).get(name, "(?!)")
    return re.compile(re.sub(r"\n *", "", source), re.IGNORECASE)


@cache
def listed(language: str, name: str) -> frozenset[str]:
    return frozenset(language_data(language, "judge").get("words", {}).get(name, "").split())


@cache
def listed_terms(language: str, name: str) -> frozenset[str]:
    return frozenset(terms(" ".join(listed(language, name)), language))


def kinds_in(text: str, language: str) -> set[str]:
    """Return the kinds of landmark, such as dam or bridge, that a text mentions, named alike in
    every language.
    """
    said, kinds = set(words(text)), language_data(language, "judge").get("kinds", {})
    return {kind for kind, names in kinds.items() if not said.isdisjoint(names.split())}
