"""The evidence score."""

import math
from collections.abc import Sequence
from fractions import Fraction

from claimline.method.constants import EXPECTED_SOURCES
from claimline.method.report.passage import Passage
from claimline.method.report.report import Score
from claimline.method.report.source import Source
from claimline.method.scoring.assessment import counted_sources, provisional_sources


def round_half_up(value: Fraction) -> int:
    """Round a half upwards, where `round` would send 62.5 to 62."""
    return math.floor(value + Fraction(1, 2))


def scored(passages: Sequence[Passage]) -> list[Passage]:
    """Return the checkable passages without repeats, so that each claim is scored once."""
    return [passage for passage in passages if passage.checkable and not passage.repeat_of]


def score(passages: Sequence[Passage]) -> Score:
    """Compute the evidence score of assessed passages."""
    claims = scored(passages)
    coloured = [counted_sources(passage) for passage in claims if passage.colour != "grey"]
    hoped = coloured + [provisional_sources(passage) for passage in claims if passage.provisional]
    supporting, contradicting = _tally(coloured, True), _tally(coloured, False)
    return Score(
        evidence=_percent(supporting, len(coloured)),
        contradiction=_percent(contradicting, len(coloured)),
        provisional=_percent(_tally(hoped, True), len(hoped)),
        expected=EXPECTED_SOURCES * len(coloured),
        supporting=supporting,
        contradicting=contradicting,
        coloured=len(coloured),
        checkable=len(claims),
    )


def _tally(passages: Sequence[Sequence[Source]], supports: bool) -> int:
    return sum(
        min(EXPECTED_SOURCES, sum((source.stance == "supports") == supports for source in sources))
        for sources in passages
    )


def _percent(sources: int, passages: int) -> int | None:
    if passages == 0:
        return None
    return round_half_up(Fraction(100 * sources, EXPECTED_SOURCES * passages))
