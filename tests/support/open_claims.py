"""A hosted service whose judge leaves some claims for an editor to close."""

from tests.support.service import Hosted, claim
from tests.support.vendors.gemini import finding, quote_best_sentences

WRONG, MENDED = claim(1), claim(1, 999)
NEAR = claim(2)
"""Its page says the same, but the judge takes no side."""
UNSOURCED = "Cheese exports from Norvik reached 4,000 tonnes."


class OpenClaims(Hosted):
    def __enter__(self):
        super().__enter__()
        self.world.document(3)
        self.world.gemini.judge = _unsure_of_one
        return self


def _unsure_of_one(asked):
    if asked.claim == NEAR:
        return [finding(each.number, None) for each in asked.exhibits]
    return quote_best_sentences(asked)
