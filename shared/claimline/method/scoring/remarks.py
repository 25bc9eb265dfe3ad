"""What a writer should know of a claim besides its colour. None of it changes a result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from claimline.method.messages import message
from claimline.method.report.passage import Citation, Passage
from claimline.method.report.refusals import REFUSALS

_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "milliard": 1e9, "trillion": 1e12}
_FIGURE = re.compile(
    r"(?:\b(?P<least>over|more than|at least|above|upwards of|plus de|au moins) "
    r"|\b(?P<most>under|(?:less|fewer) than|at most|below|moins de) )?"
    r"[$£€]?(?<![\w.,])(?P<digits>\d{1,3}(?:[,\u00a0\u202f ]\d{3}){1,5}|\d{1,15})"
    r"(?P<decimals>\.\d{1,9})?"
    rf"(?: (?P<scale>{'|'.join(_SCALES)})s?\b)?(?= ?(?P<unit>%|\w{{0,4}}))",
    re.IGNORECASE,
)
_TIMES_OUT = 3


class _Figure(NamedTuple):
    words: str
    value: float
    unit: str
    side: int
    """1 for "over", -1 for "under", and 0 for a plain figure."""


_READ_IN_VAIN = ("no_stance", "no_receipt", "figures", "another_measure", "stale_source")


def remarks(passage: Passage) -> tuple[str, ...]:
    return (*filter(None, map(_of_a_citation, passage.citations)), *_technicality(passage))


def _of_a_citation(cited: Citation) -> str | None:
    if cited.stance == "contradicts":
        return message(
            "cited.contradicts",
            "The page that is cited for this contradicts it: {url}",
            url=cited.url,
        )
    if cited.stance == "qualifies" or cited.refused in _READ_IN_VAIN:
        return message(
            "cited.silent",
            "We found no sentence that bears this out in the page that is cited for it: {url}",
            url=cited.url,
        )
    if cited.refused == "not_read":
        return message(
            "cited.unread", "The page that is cited for this was not read: {url}", url=cited.url
        )
    if cited.refused:
        why = REFUSALS.get(cited.refused, "")
        return message(
            "cited.unused",
            "The page that is cited for this could not be used. {why} {url}",
            why=why,
            url=cited.url,
        )
    return None


def _technicality(passage: Passage) -> Iterator[str]:
    """Yield a remark if a green claim's bound holds, but its source's figure is several times
    beyond it.
    """
    if passage.colour != "green":
        return
    backing = (s.receipt for s in passage.sources if s.counted and s.stance == "supports")
    stated = [each for receipt in backing if receipt for each in _figures(receipt.whole)]
    for bound in _figures(passage.claim or ""):
        same = [each for each in stated if each.unit == bound.unit and each.value]
        if (
            bound.side
            and bound.value
            and same
            and all((each.value / bound.value) ** bound.side >= _TIMES_OUT for each in same)
        ):
            yield message(
                "technicality",
                "This is true only on a technicality: it says “{claimed}”, "
                "and the source says “{stated}”.",
                claimed=bound.words,
                stated=same[0].words,
            )


def _figures(text: str) -> Iterator[_Figure]:
    for found in _FIGURE.finditer(text):
        number = float(re.sub(r"\D", "", found["digits"]) + (found["decimals"] or ""))
        scale = _SCALES.get((found["scale"] or "").lower(), 1)
        side = bool(found["least"]) - bool(found["most"])
        # "Metres" and "meters" begin alike.
        yield _Figure(found[0], number * scale, found["unit"].lower()[:3], side)
