"""A text, and what its language's `numbers.toml` finds on either side of a place in it."""

import re
from functools import cache
from typing import Any

from claimline.language.packs import language_data

# One character for one, so that places in the text stay the same.
_PLAIN = str.maketrans(
    dict.fromkeys("’‘", "'")
    | dict.fromkeys("\u00a0\u2007\u2009\u200a\u202f", " ")
    | dict.fromkeys("\u2010\u2011", "-")
    | {"º": "°"}
)
_GAP = r"[\s-]{0,3}"
# A superscript after a word is a footnote mark, and no part of it.
WORD_END = r"(?:(?<=')|(?![^\W¹²³⁰-⁹]))"
_LOOK_BACK = 60
_RAISED_POINT = re.compile(r"(?<=\d)[·⋅∙](?=\d)")


class NumberText:
    def __init__(self, text: str, language: str) -> None:
        self.text = _RAISED_POINT.sub(".", text.translate(_PLAIN))
        self.language = language
        self.data: dict[str, Any] = language_data(language, "numbers")

    def word(self, key: str) -> str:
        return str(self.data.get("words", {}).get(key, ""))

    def at(self, place: int, pattern: str) -> re.Match[str] | None:
        """Match a pattern against the words that come just after an offset in the text."""
        return _compiled(_GAP, pattern, WORD_END).match(self.text, place)

    def up_to(self, place: int, pattern: str) -> re.Match[str] | None:
        """Match a pattern against the words that come just before an offset in the text."""
        leading = _compiled(r"(?<!\w)", pattern, _GAP + "$")
        return leading.search(self.text, max(place - _LOOK_BACK, 0), place)

    def every(self, pattern: str) -> list[re.Match[str]]:
        return list(_compiled(r"(?<!\w)", pattern, WORD_END).finditer(self.text))

    def after(self, place: int, key: str) -> re.Match[str] | None:
        return self.at(place, self.data.get("after", {}).get(key, ""))

    def before(self, place: int, key: str) -> re.Match[str] | None:
        return self.up_to(place, self.data.get("before", {}).get(key, ""))

    def past(self, place: int, key: str) -> int:
        """Skip the language's words for `key` if they follow an offset, and return the
        new offset.
        """
        found = self.after(place, key)
        return found.end() if found else place

    def valued(self, place: int, table: str) -> tuple[float, int] | None:
        """Look the next word up in one of the language's tables, and return its value and where it
        ends, or None.
        """
        for pattern, value in self.data.get(table, {}).items():
            if found := self.at(place, pattern):
                return float(value), found.end()
        return None


@cache
def _compiled(before: str, pattern: str, after: str) -> re.Pattern[str]:
    spaced = re.sub(r"\n *", "", pattern).replace(" ", r"[\s-]")
    return re.compile(f"{before}(?:{spaced or '(?!)'}){after}", re.IGNORECASE)
