"""The words that say what a text is about, in English and French, with no model."""

import re
import unicodedata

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
# A crude stem that needs no language: "elected" meets "election".
_STEM_LETTERS = 5
_ACCENT = re.compile("[\u0300-\u036f]")


def keywords(text: str) -> frozenset[str]:
    """Stems without accents, and whole numbers without their commas."""
    found = WORD.findall(unicodedata.normalize("NFC", text).casefold())
    return frozenset(_stem(word) for word in found if word not in COMMON_WORDS)


def _stem(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")[:20]
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", word))
    return (plain.removesuffix("s") if len(plain) > 3 else plain)[:_STEM_LETTERS]
