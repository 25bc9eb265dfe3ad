"""Where the sentences of a text start and end."""

import re
from collections.abc import Iterable, Iterator

_BLOCK = re.compile(r"[^\n]+")
# A document's language is not always known, and its sentences must not depend on that. So these
# hold for every language, and list only abbreviations that are no word in English or French.
_NEVER_LAST = re.compile(r"(?<![\w.°'’-])(?:(?<!\d )MM?|Mmes?|Mlles?|Mgr|Pr|Ste?|[Cc]f|av|apr?)\.$")
_BEFORE_A_NUMBER = re.compile(
    r"\b(?:approx|appr|env|ca|c|vol|chap|pp?|fig|max|min|avg|janv|févr?|avr|juil|déc)\.$",
    re.IGNORECASE,
)
_MAYBE_LAST = re.compile(r"(?:\b[A-ZÉ]|\b(?:approx|env|etc|hab|incl|esp|resp|ex|éd))\.$")
_LONGEST_ABBREVIATION = 10
# The library takes the "m." of "40 m. It opened" for an initial, and "me." for the state of Maine.
_MISSED_END = re.compile(
    r"(?P<sentence>(?:\d\s?(?:[mgtlsh]|[kcm]m|kg|ft|mi|in|lbs?|oz|ha|min|sec|°\s?[CF])"
    r"| (?:me|no|ill|art|arc|fed|fig|may|miss|ore|con|ok|OK|Fed|May))\.)"
    r"[^\S\n]+(?=[A-ZÀ-Ý](?:[a-zà-ÿ'’]|\s))"
)


def sentence_spans(text: str, language: str = "en") -> Iterator[tuple[int, int]]:
    """Yield where each sentence starts and ends. A line break ends a block, and so a sentence."""
    for start, end in _joined(text, unmended_sentence_spans(text, language)):
        opening = start
        for stop in _MISSED_END.finditer(text, start, end):
            yield opening, stop.end("sentence")
            opening = stop.end()
        yield opening, end


def _joined(text: str, spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and _runs_on(text, joined[-1][1], start):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined


def _runs_on(text: str, end: int, next_start: int) -> bool:
    """Return whether the full stop before `end` only closes an abbreviation."""
    if "\n" in text[end:next_start]:
        return False
    since, following = max(end - _LONGEST_ABBREVIATION, 0), text[next_start]
    return bool(
        _NEVER_LAST.search(text, since, end)
        or (following.isdigit() and _BEFORE_A_NUMBER.search(text, since, end))
        or ((following.islower() or following in "-,;)") and _MAYBE_LAST.search(text, since, end))
    )


def unmended_sentence_spans(text: str, language: str = "en") -> Iterator[tuple[int, int]]:
    """Yield where each sentence starts and ends as sentencex cuts them, without our corrections.

    Receipts in reports of the first release are such sentences.
    """
    from sentencex import get_sentence_boundaries

    for block in _BLOCK.finditer(text):
        for found in get_sentence_boundaries(language, block.group()):
            sentence = found["text"]
            if stripped := sentence.strip():
                start = block.start() + found["start_index"] + sentence.index(stripped)
                yield start, start + len(stripped)


def sentences(text: str, language: str = "en") -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]
