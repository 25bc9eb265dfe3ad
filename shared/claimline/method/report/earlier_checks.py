"""Fact-checks published before. They are their publishers' findings, and colour nothing."""

from collections.abc import Iterable

from claimline.method.constants import MAX_EARLIER_CHECKS
from claimline.method.model import Model


class EarlierCheck(Model):
    url: str
    title: str = ""
    publisher: str
    date: str | None = None
    claim: str
    """In the publisher's wording."""
    rating: str = ""
    """The publisher's own, on that wording and date."""
    differs: bool = False
    """Its claim says the opposite of the passage, or has another figure."""


def first_few(checks: Iterable[EarlierCheck]) -> tuple[EarlierCheck, ...]:
    """Keep the first few distinct checks.

    One page may rate several claims, and is then listed for each.
    """
    distinct: dict[tuple[str, str], EarlierCheck] = {}
    for check in checks:
        distinct.setdefault((check.url, check.claim), check)
    return tuple(distinct.values())[:MAX_EARLIER_CHECKS]
