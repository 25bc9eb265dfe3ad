"""Whether two sentences on one matter say opposite things, or give different figures."""

from claimline.figures.quantities import Quantity, quantities
from claimline.language.negation import are_opposed


def differs(one: str, other: str, language: str | None) -> bool:
    ours, theirs = (quantities(each, "fr" if language == "fr" else "en") for each in (one, other))
    return are_opposed(one, other) or any(
        _lacks(ours, theirs, is_date) and _lacks(theirs, ours, is_date) for is_date in (True, False)
    )


def _lacks(ours: list[Quantity], theirs: list[Quantity], is_date: bool) -> bool:
    return any(
        not any(each.borne_out_by(other) or other.borne_out_by(each) for other in theirs)
        for each in ours
        if each.is_date == is_date
    )
