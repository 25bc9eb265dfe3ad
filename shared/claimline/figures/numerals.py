"""Numbers as people write and say them: `1.5 billion`, `two thirds`, `nineteen thirty six`."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from claimline.figures.number_text import NumberText

_WORD = re.compile(r"[^\W\d_¹²³⁰-⁹¼-¾⅐-⅞]+")
_ONE_SIGN = re.compile("[¼-¾⅐-⅞]")
_FRACTION = re.compile(
    rf" ?(?P<sign>{_ONE_SIGN.pattern})|[ -](?P<over>[1-9])[/⁄](?P<under>[2-9]|16)(?![\d/])"
)
_MAX_DIGITS = 24
_FRACTION_STEP = 0.1
_YEARS = range(1000, 2201)


class Numeral(NamedTuple):
    start: int
    end: int
    value: float
    step: float = 1
    """The size of its last stated digit: 0.1 for `3.4`, 100,000 for `1.2 million`."""
    kind: Literal["cardinal", "ordinal", "share"] = "cardinal"
    """A share's value is a percentage."""
    spoken: bool = False
    may_be_year: bool = False


def numerals(text: NumberText) -> Iterator[Numeral]:
    """Yield the numbers in a text, in order, with none inside another."""
    pieces = sorted(
        (*_in_digits(text), *_in_words(text), *_without_a_number(text)),
        key=lambda piece: (piece.start, -piece.end),
    )
    end = 0
    for index, piece in enumerate(pieces):
        if piece.start < end:
            continue
        rest = [each for each in pieces[index + 1 : index + 5] if each.start >= piece.end]
        number = _completed(text, piece, rest)
        if number.kind == "share":
            number = _share_of_a_scale(text, number)
        end = number.end
        yield number


def _completed(text: NumberText, first: Numeral, rest: Sequence[Numeral]) -> Numeral:
    if first.kind != "cardinal":
        return first
    if rest and rest[0].start == first.end + 1 and text.at(first.start, text.word("one")):
        # In "a hundred and twelve", text2num has read all but the article.
        whole = rest[0]._replace(start=first.start)
        if whole.kind == "cardinal":
            return _scaled(text, whole)
    return _spoken_year(text, first, rest) or _share(text, first, rest) or _scaled(text, first)


@cache
def _digits(thousands: str, decimals: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<mark>[ {thousands}])\d{{3}}(?:(?P=mark)\d{{3}})*(?!\d)"
    if "," in thousands:
        # In lakhs and crores: 1,25,00,000.
        grouped = rf"[1-9]\d?(?:,\d\d)+,\d{{3}}(?!\d)|{grouped}"
    return re.compile(
        rf"(?P<whole>{grouped}|\d+|(?<!\S)(?=\.\d))(?:[{decimals}](?P<decimals>\d+))?"
    )


def _in_digits(text: NumberText) -> Iterator[Numeral]:
    marks = (text.data.get(key, ",.") for key in ("thousands_marks", "decimal_marks"))
    for found in _digits(*marks).finditer(text.text):
        if len(found.group()) > _MAX_DIGITS:
            continue
        whole, decimals = re.sub(r"\D", "", found["whole"]), found["decimals"] or ""
        number = Numeral(*found.span(), float(f"{whole}.{decimals}0"), 10 ** -len(decimals))
        suffix = text.after(number.end, "ordinal")
        if not decimals and (fraction := _fraction_at(text, number.end)):
            size, end = fraction
            yield number._replace(end=end, value=number.value + size, step=_FRACTION_STEP)
        elif suffix and suffix.group()[0].isalpha():
            yield number._replace(end=suffix.end(), kind="ordinal")
        else:
            yield number._replace(may_be_year=len(found.group()) == 4 and number.value in _YEARS)


def _fraction_at(text: NumberText, place: int) -> tuple[float, int] | None:
    """Read the fraction of a number such as `1¼` or `1 1/4`, and return its value and where it
    ends, or None.
    """
    found = _FRACTION.match(text.text, place)
    if found is None:
        return None
    size = (
        unicodedata.numeric(found["sign"])
        if found["sign"]
        else int(found["over"]) / int(found["under"])
    )
    return (size, found.end()) if size < 1 else None


class _Token:
    """Presents a word in the interface that text2num reads."""

    def __init__(self, source: NumberText, word: re.Match[str]) -> None:
        self.source, self.word = source, word

    def text(self) -> str:
        return self.word.group().lower()

    def nt_separated(self, previous: "_Token") -> bool:
        return self.source.text[previous.word.end() : self.word.start()].strip() not in ("", "-")

    def not_a_number_part(self) -> bool:
        return self.source.at(self.word.start(), self.source.word("no_number")) is not None


def _in_words(text: NumberText) -> Iterator[Numeral]:
    if "number_words" not in text.data:
        return
    from text_to_num import find_numbers

    tokens = [_Token(text, word) for word in _WORD.finditer(text.text)]
    for found in find_numbers(tokens, text.data["number_words"], 0):
        first, last = tokens[found.start].word, tokens[found.end - 1].word
        number = Numeral(first.start(), last.end(), found.value, spoken=True)
        if found.is_ordinal:
            yield number._replace(kind="ordinal")
        elif decimals := re.search(r"[.,](\d+)", found.text):
            yield number._replace(step=10 ** -len(decimals[1]))
        elif not _is_vague(text, first):
            scale, _ = text.valued(last.start(), "scales") or (1, 0)
            dated = scale == 1 or text.before(number.start, "date") is not None
            yield number._replace(step=scale, may_be_year=dated and found.value in _YEARS)


def _is_vague(text: NumberText, first: re.Match[str]) -> bool:
    """Return whether a large scale word has no number, as in `several million`.

    `Cent` and `mille` are numbers by themselves.
    """
    scale, _ = text.valued(first.start(), "scales") or (0, 0)
    return scale > 1000 and not text.up_to(first.start(), text.word("one"))


def _without_a_number(text: NumberText) -> Iterator[Numeral]:
    """Yield the amounts that have no number word: `half`, `½`, and the article of `a million` or `a
    fifth`.
    """
    for found in text.every(text.word("half")):
        yield Numeral(*found.span(), 50, 5, "share", spoken=True)
    for found in _ONE_SIGN.finditer(text.text):
        yield Numeral(*found.span(), 100 * unicodedata.numeric(found.group()), 3, "share")
    for found in text.every(text.word("one")):
        one = Numeral(*found.span(), 1, spoken=True)
        if text.valued(one.end, "scales") or _share(text, one, ()):
            yield one


def _spoken_year(text: NumberText, century: Numeral, rest: Sequence[Numeral]) -> Numeral | None:
    if not (century.spoken and rest and rest[0].spoken and rest[0].kind == "cardinal"):
        return None
    # "Ten thirty" is more often a time of day.
    if century.value not in range(10 if text.before(century.start, "date") else 13, 21):
        return None
    oh = text.after(century.end, "oh")
    adjacent = text.text[oh.end() if oh else century.end : rest[0].start].strip() in ("", "-")
    if not adjacent or rest[0].value not in (range(1, 10) if oh else range(10, 100)):
        return None
    # In "July twenty nineteen sixty nine" the year begins a word later.
    if _spoken_year(text, rest[0], rest[1:]) and not century.value == rest[0].value == 20:
        return None
    value = 100 * century.value + rest[0].value
    return century._replace(end=rest[0].end, value=value, may_be_year=True)


def _share(text: NumberText, count: Numeral, rest: Sequence[Numeral]) -> Numeral | None:
    if text.after(count.end, "quarters_of_a_year") or (
        text.after(count.end, "quarters") and text.before(count.start, "quarters_of_a_year")
    ):
        return None
    if part := text.valued(count.end, "parts"):
        parts, end = part
        ends_there = not text.at(end, r"[^\W\d]+") or text.after(end, "fraction")
        if count.value < parts and (ends_there or count.value > 1 or parts == 2):
            return count._replace(end=end, value=100 * count.value / parts, step=3, kind="share")
    link = text.after(count.end, "out_of")
    slash = text.text[count.end : count.end + 1] == "/"
    if not rest or not (link or slash):
        return None
    whole = rest[0]
    between = text.text[link.end() if link else count.end + 1 : whole.start]
    if between.strip(" -") or whole.may_be_year or whole.kind != "cardinal":
        return None
    whole = _scaled(text, whole)
    if not 0 < count.value < min(whole.value, 10) or (slash and whole.value > 10):
        return None
    percent = 100 * count.value / whole.value
    return count._replace(end=whole.end, value=percent, step=percent / 10, kind="share")


def _share_of_a_scale(text: NumberText, share: Numeral) -> Numeral:
    """Turn a share into a number if a scale follows it, as in `a quarter of a million`."""
    if scale := text.valued(text.past(share.end, "of_a"), "scales"):
        size, end = scale
        return Numeral(share.start, end, size * share.value / 100, size / 20, spoken=True)
    return share


def _scaled(text: NumberText, number: Numeral) -> Numeral:
    number = _and_a_half(text, number)
    while number.value < 10**_MAX_DIGITS and (scale := text.valued(number.end, "scales")):
        size, end = scale
        scaled = number._replace(end=end, value=number.value * size, step=number.step * size)
        number = _and_a_half(text, scaled._replace(may_be_year=False))
    return number


def _and_a_half(text: NumberText, number: Numeral) -> Numeral:
    if half := text.after(number.end, "and_a_half"):
        step = number.step / 2
        return number._replace(end=half.end(), value=number.value + step, step=step)
    if fraction := text.valued(number.end, "and_a_fraction"):
        size, end = fraction
        value, step = number.value + size * number.step, _FRACTION_STEP * number.step
        return number._replace(end=end, value=value, step=step)
    return number
