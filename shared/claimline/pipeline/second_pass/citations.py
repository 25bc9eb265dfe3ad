"""What became of each address that a draft cites for a sentence."""

from collections.abc import Mapping, Sequence

from claimline.evidence.urls import canonical_url
from claimline.method.report.passage import Citation, Passage
from claimline.method.report.source import Rejection, Source


def settled(
    passage: Passage,
    led_to: Mapping[str, str],
    sources: Sequence[Source],
    rejected: Sequence[Rejection],
) -> tuple[Citation, ...]:
    """Mark each address that a draft cites with its page's stance, or with why it was refused.

    `led_to` gives the address of the page that was read, for each address that was tried.
    """
    pages = {canonical_url(tried): canonical_url(read) for tried, read in led_to.items()}
    stances = {canonical_url(source.url): source.stance for source in sources}
    reasons = {canonical_url(each.url or ""): each.reason for each in rejected}

    def outcome(url: str) -> Citation:
        page = pages.get(cited := canonical_url(url), cited)
        if page in stances:
            return Citation(url=url, stance=stances[page])
        return Citation(url=url, refused=reasons.get(page, "not_read"))

    return tuple(outcome(each.url) for each in passage.citations)
