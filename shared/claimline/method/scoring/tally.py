"""Where each claim of a report stands. `web/js/report/summary.js` is the client's twin."""

from collections.abc import Sequence
from typing import NamedTuple

from claimline.method.report.passage import Passage
from claimline.method.scoring.score import scored


class Tally(NamedTuple):
    """A report's claims, sorted into lists by result, each claim in exactly one."""

    contradicted: list[Passage]
    disputed: list[Passage]
    """Orange for another reason: it misleads, or sources or experts disagree."""
    open: list[Passage]
    signed_off: list[Passage]
    backed: list[Passage]
    repeats: list[Passage]

    @property
    def orange(self) -> list[Passage]:
        return [*self.contradicted, *self.disputed]


def tally(passages: Sequence[Passage]) -> Tally:
    claims = scored(passages)
    orange = [each for each in claims if each.colour == "orange"]
    return Tally(
        contradicted=[each for each in orange if each.label == "contradicted"],
        disputed=[each for each in orange if each.label != "contradicted"],
        open=[each for each in claims if each.is_open],
        signed_off=[each for each in claims if each.signed_off],
        backed=[each for each in claims if each.colour == "green"],
        repeats=[each for each in passages if each.checkable and each.repeat_of],
    )
