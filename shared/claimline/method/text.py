"""Text as the method compares it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

_SAME = str.maketrans(
    dict.fromkeys("‘’‚‛‹›", "'")
    | dict.fromkeys("“”„‟«»", '"')
    # Soft hyphens and zero-width marks are layout, not words.
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
# `\w` leaves out vowel signs, and so would cut a Hindi or Thai word into its consonants.
MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
_WORD = re.compile(rf"\w[\w{MARKS}]*(?:['.,]\w[\w{MARKS}]*)*")
_NEGATIONS = frozenset(
    "no not never nor cannot false falsely myth untrue wrongly deny denied denies "
    "ne pas jamais aucun aucune faux nicht kein keine nunca não".split()
)
_BLOCK = re.compile(r"[^\n]+")
_LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)


def normalise(text: str) -> str:
    """The same words, whatever their white space, quotation marks or Unicode form."""
    # NFC, not NFKC: the latter would read 10² as 102.
    return " ".join(unicodedata.normalize("NFC", text.translate(_SAME)).split())


def words(text: str) -> list[str]:
    """Lower-case words and numbers. `3.5` and `don't` stay whole."""
    return _WORD.findall(normalise(text).casefold())


def negations(text: str) -> int:
    """How many of its words turn a statement round."""
    return sum(w in _NEGATIONS or w.endswith("n't") or w.startswith("n'") for w in words(text))


def sentence_spans(text: str, language: str = "en") -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends. A line break ends a block, and so a sentence."""
    from sentencex import get_sentence_boundaries

    for block in _BLOCK.finditer(text):
        for found in get_sentence_boundaries(language, block.group()):
            sentence = found["text"]
            if stripped := sentence.strip():
                start = block.start() + found["start_index"] + sentence.index(stripped)
                yield start, start + len(stripped)


def sentences(text: str, language: str = "en") -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]


def clock(seconds: float) -> str:
    """`4:05`, or `1:04:05` past the hour."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def listed(names: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def counted(number: int, noun: str) -> str:
    """`1 claim`, `2 claims`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def shorten(text: str, limit: int) -> str:
    """On one line, and cut at a word if it is over the limit."""
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0] + "…"


def without_links(text: str) -> str:
    """For a model's prose: an address in it was not checked, and may not exist."""
    return _LINK.sub("[link removed]", text)
