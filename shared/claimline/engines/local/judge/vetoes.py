"""Where code overrules the model. Each veto answers a fault that the model is known to have."""

from collections.abc import Iterator

from claimline.engines.local.judge.reading import Reading
from claimline.engines.local.judge.roles import are_swapped
from claimline.engines.local.judge.subject import Fit
from claimline.engines.local.judge.voice import why_not_asserted
from claimline.figures.quantities import Quantity
from claimline.ports.engine import Veto

_LISTED, _MOST_LISTED = ("count", "times", "ordinal"), 3


def against(reading: Reading, fit: Fit) -> Iterator[Veto]:
    """Yield each reason why this reading may give no colour, the cheapest first."""
    page, claim = reading.page, reading.page.claim
    for place in reading.receipt:
        if veto := why_not_asserted(page, place):
            yield veto
    if fit.speaks_of_a_rival(reading.receipt):
        yield "another_subject"
    said = page.joined(reading.receipt)
    if claim.language == page.language and are_swapped(claim.text, said, claim.language):
        yield "swapped_roles"
    if reading.side == "supports":
        if not all(_is_left_to_the_model(figure, reading) for figure in reading.unmet):
            yield "figures"
    else:
        compared = [f for f in reading.unmet if any(map(f.comparable, reading.figures))]
        # Two roundings of one figure.
        if compared and not reading.clashes:
            yield "figures"


def _is_left_to_the_model(figure: Quantity, reading: Reading) -> bool:
    """A source bears out "twice" or "two sons" by listing them, with no figure to compare."""
    is_small = figure.measure in _LISTED and figure.value <= _MOST_LISTED
    return is_small and not any(map(figure.comparable, reading.figures))
