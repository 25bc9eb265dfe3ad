"""Telling a footnote's mark from a power. Both are raised figures, and only one is the text's."""

import re
import unicodedata

_FIGURES = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARK = re.compile(rf"(?<=[^\s(⁺⁻{_FIGURES}]) ?[{_FIGURES}]+(?:[,⁻] ?[{_FIGURES}]+)*")
# What powers are written on: ten, one figure, one letter, or a unit of length.
_BASE = re.compile(r"(?:(?<![\w.,])(?:10|\d|[a-zα-ω])|(?<![^\W\d])(?:[cdkmµμ]?m|ft|mi|yd))$")
_LONGEST_BASE = 3


def without_footnote_marks(text: str) -> str:
    """Remove raised footnote marks, keeping powers and other notation.

    A model's tokenizer flattens raised figures, so to a judge even `450²` reads 4502.
    """
    return _MARK.sub(lambda mark: mark.group() if _is_notation(mark) else "", text)


def with_marks_in_brackets(text: str) -> str:
    """Rewrite each raised footnote mark as `[2]`, by which a draft finds the note that it cites."""

    def bracketed(mark: re.Match[str]) -> str:
        numbers = re.findall(f"[{_FIGURES}]+", mark.group())
        return "".join(f"[{unicodedata.normalize('NFKC', each)}]" for each in numbers)

    return _MARK.sub(lambda mark: mark.group() if _is_notation(mark) else bracketed(mark), text)


def _is_notation(mark: re.Match[str]) -> bool:
    text, start, end = mark.string, mark.start(), mark.end()
    if mark.group().startswith(" "):
        return text[end : end + 1].isalpha()  # An isotope: ¹⁴C.
    in_a_sum = text[end : end + 2].lstrip().startswith(("=", "+", "×", "⁺", "⁻"))
    return in_a_sum or _BASE.search(text, max(start - _LONGEST_BASE, 0), start) is not None
