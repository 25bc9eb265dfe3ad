"""The small rules of text that every reader shares."""

import re

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\ufeff\ud800-\udfff]")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_PICTURE_DATA = re.compile(r"data:[\w/+.-]{1,60};base64,[\w+/=%]+")
_ADDRESS = re.compile(r'https?://[^\s<>"\ue000]+')


def one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def raised(text: str) -> str:
    """Write a superscript. Flattened, 10⁶ would read as 106, and a note's mark as a digit."""
    return text.translate(_RAISED)


def superscript(text: str, after: str) -> str:
    """Write what is raised after some text. A note's letter goes: `450b` reads as billions."""
    if text.strip().startswith("[") or (after[-1:].isdigit() and text.strip() in tuple("abcd")):
        return ""
    return raised(text)


def without_pictures(text: str) -> str:
    """Drop the data of pictures that are written into a text, which can dwarf its words."""
    return _PICTURE_DATA.sub("picture", text)


def addresses(text: str) -> list[str]:
    """Return the web addresses that are written out, without the punctuation after them."""
    found = (each.rstrip(".,;:]'”") for each in _ADDRESS.findall(text))
    return [url[:-1] if url.endswith(")") and "(" not in url else url for url in found]


def is_title(text: str) -> bool:
    """Short, with no full stop, and with every longer word in capitals or capitalised."""
    words = re.findall(r"[^\W\d_]{4,}", re.sub(r"\([^()]*\)", "", text))
    cased = bool(words) and all(word[0].isupper() for word in words)
    return cased and len(text.split()) <= 8 and not text.endswith(tuple('.?!,;"”]'))
