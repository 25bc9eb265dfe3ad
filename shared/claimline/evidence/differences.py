"""Whether a claim that was checked before says the opposite of a sentence, or has another figure.

It reads words, with no model, so it gives the same answer on every engine. It only adds a warning.
"""

import re
from decimal import Decimal

from claimline.language.text import negations, normalise, words
from claimline.method.keywords import keywords

_SCALES = {"thousand": 3, "million": 6, "billion": 9, "milliard": 9, "trillion": 12}
_FIGURE = re.compile(
    rf"(?<![\w.])(\d{{1,15}}(?:\.\d{{1,15}})?)(?: (1(?:000){{1,4}}|{'|'.join(_SCALES)})s?\b)?"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_PERCENT = re.compile(r"\b(?:per cent|pour cent)\b")
_YEARS = range(1800, 2101)
_NEGATED_WORDS = 4
_OPPOSITES = [
    tuple(re.compile(rf"\b(?:{side})\b", re.IGNORECASE) for side in pair)
    for pair in (
        (
            r"ris(?:e|es|en|ing)|rose|increas\w+|gr[eo]w\w*|gain\w*|rais\w+|doubled|added|created|"
            r"up|augment\w+|hausse",
            r"fall\w*|fell|decreas\w+|declin\w+|drop\w*|shr[aiu]nk\w*|los(?:t|es|ing)|reduc\w+|"
            r"cut(?:s|ting)?|lowered|halved|down|baiss\w+|diminu\w+",
        ),
        ("more|higher|larger|bigger|above|plus", "less|fewer|lower|smaller|below|moins"),
        ("highest|largest|biggest|best", "lowest|smallest|worst"),
        (r"support(?:s|ed)?|backed|favou?r\w*|voted for", r"oppos\w+|against|contre"),
        ("won|wins", "lost|loses"),
        ("legal|allow(?:s|ed)|approved|passed", "illegal|ban(?:s|ned)|rejected|vetoed"),
        ("safe|effective", "unsafe|dangerous|ineffective"),
        ("succe(?:eded|ss)", "fail(?:ed|ure)"),
        ("surplus", "deficit"),
        ("before|avant", "after|après"),
        ("opened", "closed"),
    )
]


def differs(said: str, checked: str, language: str | None) -> bool:
    # "Did not support" and "opposed" turn the same sentence round twice.
    opposite = _one_denies(said, checked) != _opposite_words(said, checked)
    return opposite or _other_figures(said, checked, "fr" if language == "fr" else "en")


def _one_denies(one: str, other: str) -> bool:
    """Only a negation of something that both speak of."""
    shared = keywords(one) & keywords(other)
    return bool(_negated(one) & shared) != bool(_negated(other) & shared)


def _negated(text: str) -> frozenset[str]:
    said = words(text)
    after = (said[at + 1 :][:_NEGATED_WORDS] for at, word in enumerate(said) if negations(word))
    return keywords(" ".join(word for run in after for word in run))


def _opposite_words(one: str, other: str) -> bool:
    sides = [
        {(bool(up.search(text)), bool(down.search(text))) for text in (one, other)}
        for up, down in _OPPOSITES
    ]
    return {(True, False), (False, True)} in sides


def _other_figures(one: str, other: str, language: str) -> bool:
    """Each has a year, or an amount, that the other lacks."""
    pairs = zip(_figures(one, language), _figures(other, language), strict=True)
    return any(ours - theirs and theirs - ours for ours, theirs in pairs)


def _figures(text: str, language: str) -> tuple[set[Decimal], set[Decimal]]:
    from text_to_num import alpha2digit

    text = _PERCENT.sub("%", normalise(text).lower())
    if language == "fr":
        text = re.sub(r"(?<=\d) (?=\d{3}\b)", "", text)
    # A lone "one" is as often a pronoun as a figure.
    digits = alpha2digit(text, language, 2)
    digits = digits.replace(",", ".") if language == "fr" else _THOUSANDS.sub("", digits)
    years, amounts = set(), set()
    for number, scale in _FIGURE.findall(digits):
        if not scale and number.isdigit() and int(number) in _YEARS:
            years.add(Decimal(number))
        else:
            amounts.add(Decimal(number).scaleb(_SCALES.get(scale, max(len(scale) - 1, 0))))
    return years, amounts
