"""Whether two sentences on one matter say opposite things, or give different figures."""

from claimline.figures.quantities import Quantity, quantities
from claimline.language.negation import are_opposed


def differs(one: str, other: str, language: str | None) -> bool:
    ours, theirs = _figures(one, language), _figures(other, language)
    return are_opposed(one, other) or any(
        _lacks(ours, theirs, is_date) and _lacks(theirs, ours, is_date) for is_date in (True, False)
    )


def bears_out(source: str, claim: str, language: str | None) -> bool:
    """Return whether each figure of the claim is in the source, in some unit or rounding."""
    stated = _figures(source, language)
    return all(any(map(each.borne_out_by, stated)) for each in _figures(claim, language))


def _figures(text: str, language: str | None) -> list[Quantity]:
    return quantities(text, "fr" if language == "fr" else "en")


def _lacks(ours: list[Quantity], theirs: list[Quantity], is_date: bool) -> bool:
    return any(
        not any(each.borne_out_by(other) or other.borne_out_by(each) for other in theirs)
        for each in ours
        if each.is_date == is_date
    )
