"""What votes do to a source."""

from claimline.method.constants import MAX_COUNTING_TIER, VOTES_TO_COUNT, VOTES_TO_DISPUTE
from claimline.method.report.source import Source


def with_standing(source: Source) -> Source:
    """Return the source with `counted` and `disputed` set from its tier, receipt and votes."""
    net = source.votes.net
    # The analysis's own sources count until a moderator removes them:
    # three accounts must not be able to erase a refutation.
    accepted = source.origin != "community" or source.by_editor or net >= VOTES_TO_COUNT
    counted = accepted and has_receipt(source) and source.tier <= MAX_COUNTING_TIER
    disputed = net <= VOTES_TO_DISPUTE and not source.reviewed
    return source.but(counted=counted and not source.withdrawn, disputed=disputed)


def has_receipt(source: Source) -> bool:
    return source.state == "verified" and source.receipt is not None
