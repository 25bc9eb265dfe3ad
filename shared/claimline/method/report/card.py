"""The answer to "was that true?" for one claim."""

from collections.abc import Sequence

from claimline.method.messages import message
from claimline.method.model import Worded
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.method.report.passage import (
    Check,
    Colour,
    Confidence,
    GreyReason,
    Label,
    Passage,
    Verdict,
)
from claimline.method.report.source import Nearest, Source, Stance, Trail
from claimline.method.rulings.correction import Correction
from claimline.method.scoring.assessment import for_readers
from claimline.method.scoring.verdict import row_for


class Card(Worded):
    prose = ("explanation", "limits")

    claim: str
    context: str = ""
    verdict: Verdict
    confidence: Confidence | None
    explanation: str
    sources: tuple[Source, ...] = ()
    nearest: tuple[Nearest, ...] = ()
    checked_before: tuple[EarlierCheck, ...] = ()
    corrections: tuple[Correction, ...] = ()
    language: str | None = None
    """The claim's."""
    as_of: str | None = None
    """The ISO date that it is judged as of."""
    colour: Colour | None = None
    """None for the one verdict without a receipt: the judge's sources could not be shown."""
    label: Label = "could_not_verify"
    grey_reason: GreyReason | None = None
    check: Check = "done"
    trail: Trail = Trail()
    limits: tuple[str, ...] = ()
    """What the engine that judged it cannot do."""

    @property
    def final(self) -> bool:
        """Return whether the card may be cached: no outage cut it short, and it does not lack its
        receipts.
        """
        return self.check == "done" and self.colour is not None and not self.trail.search_was_down


def card(passage: Passage, stray: Sequence[Stance] = ()) -> Card:
    """Make the card of a checked passage.

    `stray` are the judge's stances when none of its numbers matched a document.
    """
    passage = for_readers(passage)
    implied = row_for(stray)
    if implied is not None and not passage.sources and not passage.unmeasured_language:
        return Card(
            claim=passage.claim or "",
            context=passage.context,
            verdict=implied.verdict,
            confidence="LOW" if implied.verdict in ("TRUE", "FALSE") else None,
            explanation=message(
                "stray_verdict",
                "The judge reached this verdict, but its sources could not be shown: none matched "
                "a document that we retrieved. It has no receipt, so do not rely on it.",
            ),
            trail=passage.trail,
        )
    return Card.model_validate(dict(passage) | {"claim": passage.claim or ""})
