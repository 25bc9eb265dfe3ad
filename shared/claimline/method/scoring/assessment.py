"""A passage's colour, verdict and label, from its sources and how its search went."""

from collections.abc import Sequence

from claimline.method.constants import MAX_COUNTING_TIER, MAX_NEAREST
from claimline.method.report.passage import Colour, GreyReason, Label, Passage
from claimline.method.report.source import Nearest, Source
from claimline.method.scoring.explanation import explain
from claimline.method.scoring.independence import independent
from claimline.method.scoring.verdict import confidence, row_of
from claimline.method.scoring.votes import has_receipt, with_standing


def assess(passage: Passage) -> Passage:
    """Return the passage with every derived field computed afresh."""
    passage = passage.but(sources=tuple(with_standing(source) for source in passage.sources))
    if passage.unknown_subject:
        # It is never searched, so there is nothing to wait for.
        passage = passage.but(check="done")
    counted = counted_sources(passage) if _may_have_a_colour(passage) else []
    own = [source for source in counted if source.origin != "community" or source.by_editor]
    deciding = own or counted
    row = row_of(deciding)
    if row is None or _misheard(passage, row.colour):
        reason, label = _kind_of_grey(passage)
        passage = passage.but(
            colour="grey",
            grey_reason=reason,
            provisional=_provisional(passage),
            verdict="UNVERIFIABLE",
            confidence=None,
            label=label,
            by_community=False,
        )
    else:
        passage = passage.but(
            **row._asdict(),
            grey_reason=None,
            provisional=None,
            confidence=confidence(row.verdict, deciding),
            by_community=not own,
            signed_off=None,
        )
    return passage.but(explanation=explain(passage, deciding))


def for_readers(passage: Passage) -> Passage:
    """Assess a passage, and drop what only an outline keeps: proposals, and nearest sentences
    beside a colour.
    """
    passage = assess(passage)
    # A proposal holds a model's unchecked links and publishers, which no reader is shown.
    return passage.but(proposals=(), nearest=_nearest_to_show(passage))


def counted_sources(passage: Passage) -> list[Source]:
    """Return the independent sources that count.

    A tie goes to an editor's, then to the analysis's.
    """
    counted = (source for source in passage.sources if source.counted)
    return independent(sorted(counted, key=lambda s: (s.origin == "community", not s.by_editor)))


def provisional_sources(passage: Passage) -> list[Source]:
    """Return the sources that would count if every proposed one were borne out."""
    proposed = (s for s in passage.sources if s.state == "proposed" and s.tier <= MAX_COUNTING_TIER)
    return independent([*counted_sources(passage), *proposed])


def _nearest_to_show(passage: Passage) -> tuple[Nearest, ...]:
    if passage.colour != "grey" or not passage.checkable or passage.withdrawn:
        return ()
    # A sentence that is shown with a stance cannot also be shown as not judged.
    receipts = (s.receipt for s in passage.sources if s.receipt and s.origin != "community")
    judged = {each.quote for receipt in receipts for each in receipt.quotations}
    return tuple(each for each in passage.nearest if each.quote not in judged)[:MAX_NEAREST]


def _may_have_a_colour(passage: Passage) -> bool:
    barred = passage.unknown_subject or passage.unmeasured_language or passage.withdrawn
    return passage.checkable and not barred


def _misheard(passage: Passage, colour: Colour) -> bool:
    """Return whether a claim must lose its colour because its words may have been misheard or
    misread.

    A source may contradict only our mishearing, and what may be misread gets neither colour.
    """
    return passage.unclear and (colour == "orange" or passage.on_screen is not None)


def _provisional(passage: Passage) -> Colour | None:
    row = row_of(provisional_sources(passage)) if _may_have_a_colour(passage) else None
    return None if row is None or _misheard(passage, row.colour) else row.colour


def _kind_of_grey(passage: Passage) -> tuple[GreyReason, Label]:
    if not passage.checkable:
        return "not_a_claim", "could_not_verify"
    if passage.withdrawn or any(s.withdrawn and s.origin != "community" for s in passage.sources):
        return "withdrawn", "could_not_verify"
    if passage.unknown_subject:
        return "unknown_subject", "could_not_verify"
    if passage.unclear:
        return "unclear_speech", "could_not_verify"
    if passage.check == "pending":
        return "out_of_time", "could_not_verify"
    if passage.check != "done":
        return passage.check, "could_not_verify"
    if passage.unmeasured_language:
        return "unmeasured_language", "could_not_verify"
    reasons = {entry.reason for entry in passage.trail.rejected}
    if reasons & {"close_call", "stale_source"}:
        return "close_call" if "close_call" in reasons else "stale_source", "could_not_verify"
    context = _context(passage.sources)
    if any(source.stance == "supports" for source in context):
        return "context_only", "plausible_unproven"
    if passage.too_recent and not context:
        return "too_recent", "could_not_verify"
    label: Label = "unsupported" if passage.trail.searched_widely else "could_not_verify"
    if context:
        return "context_only", label
    # One label for both, or a nearest sentence would move the risk.
    return "judge_unsure" if passage.nearest else "nothing_found", label


def _context(sources: Sequence[Source]) -> list[Source]:
    own = (source for source in sources if source.origin != "community")
    return [source for source in own if source.tier > MAX_COUNTING_TIER and has_receipt(source)]
