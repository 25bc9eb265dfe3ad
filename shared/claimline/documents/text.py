"""The small rules of text that every reader shares."""

import re
import unicodedata

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\ufeff\ud800-\udfff]")
COLOUR_CODE = re.compile(r"(?:\x1b|(?<!\\)\\u001[bB])\[[\d;]{0,20}m")
"""What a terminal adds to a copy, as it is or as JSON writes it."""
_ACCENTED = re.compile(".[\u0300-\u036f\u3099\u309a]{1,3}")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_PICTURE_DATA = re.compile(r"data:[\w/+.-]{1,60};base64,[\w+/=%]+")
_ADDRESS = re.compile(r'https?://[^\s<>"\ue000]+')


def one_line(text: str) -> str:
    """Put a text on one line, with single spaces, composed accents and no invisible characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", COLOUR_CODE.sub("", text))
    if not text.isascii():
        # A letter at a time, since sorting a heap of accents takes quadratic time.
        text = _ACCENTED.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)
    return " ".join(text.split())


def raised(text: str) -> str:
    """Convert a text to Unicode superscript characters.

    Flattened, 10⁶ would read as 106, and a note's mark as a digit.
    """
    return text.translate(_RAISED)


def superscript(text: str, after: str) -> str:
    """Convert raised text to superscript characters, or drop it if it is a footnote's letter or
    bracket.

    Left in, `450b` would read as billions.
    """
    if text.strip().startswith("[") or (after[-1:].isdigit() and text.strip() in tuple("abcd")):
        return ""
    return raised(text)


def without_pictures(text: str) -> str:
    """Remove the encoded data of pictures that are embedded in a text, which can dwarf
    its words.
    """
    return _PICTURE_DATA.sub("picture", text)


def addresses(text: str) -> list[str]:
    """Find the web addresses in a text, without the punctuation after them."""
    found = (each.rstrip(".,;:]'”") for each in _ADDRESS.findall(text))
    return [url[:-1] if url.endswith(")") and "(" not in url else url for url in found]


def is_title(text: str) -> bool:
    """Return whether a line looks like a title: short, with no full stop, and every longer word
    capitalised.
    """
    words = re.findall(r"[^\W\d_]{4,}", re.sub(r"\([^()]*\)", "", text))
    cased = bool(words) and all(word[0].isupper() for word in words)
    return cased and len(text.split()) <= 8 and not text.endswith(tuple('.?!,;"”]'))
