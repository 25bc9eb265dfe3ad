"""What a first pass must achieve before any of it is used."""

from collections.abc import Iterable, Sequence

from claimline.method.constants import MAX_SECONDS_PER_PASSAGE, MIN_COVERAGE, MINUTE

Span = tuple[float, float]


def coverage(spans: Iterable[Span], duration: float) -> float:
    """Return the share of the video that lies inside at least one span."""
    covered = reached = 0.0
    for start, end in sorted(spans):
        end = min(end, duration)
        covered += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return covered / duration if duration > 0 else 0.0


def objection(spans: Sequence[Span], duration: float) -> str | None:
    """Say why a first pass is rejected, in words for the second attempt, or return None if it
    stands.
    """
    share = coverage(spans, duration)
    if share < MIN_COVERAGE:
        return (
            f"The passages covered {int(share * 100)}% of the video; "
            f"at least {MIN_COVERAGE:.0%} is needed."
        )
    if len(spans) * MAX_SECONDS_PER_PASSAGE < duration:
        return (
            f"There were {len(spans)} passages for {duration / MINUTE:.0f} minutes; "
            f"at least one per {MAX_SECONDS_PER_PASSAGE // MINUTE} minutes is needed."
        )
    return None
