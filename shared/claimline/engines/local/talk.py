"""How people talk in one language: the lists and patterns of its `talk.toml`."""

import re
from functools import cache
from typing import Any

from claimline.engines.local.language_data import language_data, languages_with

_NEVER = "(?!)"


def is_known(language: str) -> bool:
    return language in languages_with("talk")


def table(language: str, name: str) -> dict[str, Any]:
    return dict(language_data(language, "talk").get(name, {}))


@cache
def cue(language: str, name: str) -> re.Pattern[str]:
    """Compile the pattern at `section.key` in a language's `talk.toml`, to match in any case.

    One that the language lacks matches nothing.

    Line breaks are only layout, `<section.key>` stands for another pattern, and the words of a
    pattern are whole unless its key ends in `_raw`.
    """
    source = _source(language, name)
    whole = source if name.endswith("_raw") else rf"(?<!\w)(?:{source})(?:(?!\w)|(?<=\W))"
    return re.compile(whole, re.IGNORECASE)


@cache
def word_list(language: str, name: str) -> frozenset[str]:
    return frozenset(text_at(language, name).split())


@cache
def groups(language: str, section: str) -> dict[str, str]:
    """Map each word in a section of `talk.toml` to the name of the first list that has it."""
    lists = reversed(table(language, section).items())
    return {word: key for key, words in lists for word in words.split()}


def contracted(text: str, language: str) -> str:
    """Apply a language's contractions to a text that we have put together: "de le" becomes "du"."""
    for apart, joined in table(language, "contractions").items():
        text = re.sub(apart, joined, text)
    return text


def text_at(language: str, name: str) -> str:
    section, key = name.split(".")
    return str(table(language, section).get(key, ""))


def _source(language: str, name: str) -> str:
    source = re.sub(r"\n *", "", text_at(language, name)) or _NEVER
    return re.sub(r"<(\w+\.\w+)>", lambda other: f"(?:{_source(language, other[1])})", source)
