"""Caption markup. Only known tags go, so that a spoken `x < 3 and y > 2` stays."""

import html
import html.entities
import re
import unicodedata

from claimline.inputs.cues import MAX_CHARACTERS, check_count

_STYLES = "b|big|c|del|div|em|font|i|ins|mark|p|ruby|s|small|span|strong|sub|sup|u"
_ATTRIBUTE = r"""\s{1,9}[\w:-]{1,40}\s?=\s?(?:"[^"<>]{0,200}"|'[^'<>]{0,200}'|[^\s"'<>]{1,80})"""
_TAG = re.compile(
    rf"</?(?:{_STYLES})(?:\.[\w.#-]{{1,200}})?(?:{_ATTRIBUTE}){{0,9}}\s?/?>"
    # A voice tag that names someone stays, for the speakers to be read from.
    r"|</?lang(?:[. \t][^<>]{0,200})?>|</v(?:\s[^<>]{0,200})?>|<v(?:\.[^\s<>]{0,200})?\s{0,9}>"
    r"|<[\d:]{3,9}[.,]\d{1,3}>"
    # A ruby annotation spells out the word before it; it is not said again.
    r"|<rt>[^<]{0,200}(?:</rt>)?"
    r"|\{\\[^{}]{1,200}\}|\{/?[biu]\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br\s?/?>", re.IGNORECASE)
_POWER = re.compile(r"(?<=\d)<sup>(?=[-−]?\d)", re.IGNORECASE)
# The semicolon is required: HTML's own rules would read `R&D&copy` as `R&D©`.
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,31});")
_UNSPOKEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u202a-\u202e]")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_HEAP = re.compile(r"[^\w\s\x00-\x7f]{32,}")


def without_markup(text: str) -> str:
    _check_size(text)
    text = _POWER.sub("^", _BREAK.sub(" ", text))
    return tidy(_ENTITY.sub(_character, _TAG.sub("", text)))


def tidy(text: str) -> str:
    """Put a text on one line with single spaces, and drop characters that only steer a display."""
    _check_size(text)
    text = _HEAP.sub(_without_accents, _HALF_CHARACTER.sub("\ufffd", _UNSPOKEN.sub("", text)))
    return " ".join(unicodedata.normalize("NFC", text).split())


def _check_size(text: str) -> None:
    check_count(len(text), MAX_CHARACTERS, "characters of speech")


def _without_accents(heap: re.Match[str]) -> str:
    """Drop a heap of combining marks.

    No language puts this many on a letter, and sorting them takes quadratic time.
    """
    return "".join(each for each in heap[0] if unicodedata.category(each)[0] != "M")


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape(f"&{name};")
    return html.entities.html5.get(f"{name};", entity[0].replace("&amp;", "&"))
