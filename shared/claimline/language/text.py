"""Text as it is compared: its words, whatever their layout."""

import re
import unicodedata

_SAME = str.maketrans(
    dict.fromkeys("‘’‚‛‹›", "'")
    | dict.fromkeys("“”„‟«»", '"')
    # Soft hyphens and zero-width marks are layout, not words.
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
# `\w` leaves out vowel signs, and so would cut a Hindi or Thai word into its consonants.
MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
_WORD = re.compile(rf"\w[\w{MARKS}]*(?:['.,]\w[\w{MARKS}]*)*")


def normalise(text: str) -> str:
    """Return a text with one form of white space, quotation marks and Unicode."""
    # NFC, not NFKC: the latter would read 10² as 102.
    return " ".join(unicodedata.normalize("NFC", text.translate(_SAME)).split())


def words(text: str) -> list[str]:
    """Split a text into lower-case words and numbers. `3.5` and `don't` stay whole."""
    return _WORD.findall(normalise(text).casefold())
