"""Stems: a rough one that needs no language, and Snowball's where the language is known."""

import re
import unicodedata
from functools import lru_cache

from claimline.language.text import words

COMMON_WORDS = frozenset(
    """
    a about an and are as at be been but by can did do does for from had has have he her his i if
    in into is it its not of on or s she so t than that the their them there these they this to
    was we were what when which who will with would you
    au aux ce ces d dans de des du elle en est et il ils l la le les ne ont ou par pas pour qu que
    qui se sont sur un une à avait avec c cet cette elles était été être j leur leurs lui m n sa
    ses y
    """.split()
)
WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
_STEM_LETTERS = 5
_ACCENT = re.compile("[\u0300-\u036f]")
# Thai, Japanese and Chinese put no spaces between words, so pairs of characters stand for them.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def stems(text: str) -> frozenset[str]:
    """Return the rough stems of a text's words, in any script."""
    pairs = (run[at : at + 2] for run in _UNSPACED.findall(text) for at in range(len(run) - 1))
    return frozenset((*pairs, *map(rough_stem, words(_UNSPACED.sub(" ", text)))))


def keywords(text: str) -> frozenset[str]:
    """Return the rough stems of a text's words, leaving out the commonest, such as "the"."""
    found = WORD.findall(unicodedata.normalize("NFC", text).casefold())
    return frozenset(rough_stem(word) for word in found if word not in COMMON_WORDS)


@lru_cache(maxsize=50_000)
def rough_stem(word: str) -> str:
    """Cut a lower-case word to its first letters, so that "elected" matches "election"."""
    if word[0].isdigit():
        return word.replace(",", "")[:20]
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", word))
    return (plain.removesuffix("s") if len(plain) > 3 else plain)[:_STEM_LETTERS]


@lru_cache(maxsize=50_000)
def snowball_stem(word: str, algorithm: str) -> str:
    import snowballstemmer

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer(algorithm).stemWord(word))
