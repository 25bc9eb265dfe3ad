"""Several videos that were checked together, and the claims that recur in them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import not_
from typing import Self

from pydantic import Field

from claimline.method.claims.same_claim import (
    likeness,
    same_claim,
    same_context,
    same_figures,
    stems_of,
)
from claimline.method.model import Model
from claimline.method.report.passage import Colour, Passage
from claimline.method.report.report import Report, Video

# Enough to list two wordings together. Each keeps its own words and its own colour.
_LIKENESS_TO_RECUR = 0.75
_RAREST_STEMS = 3


class Appearance(Model):
    """A claim, with the video, time and speaker of one place where it was made."""

    video_id: str
    title: str
    url: str | None = None
    passage_id: str
    start: float
    speaker: str | None = None
    claim: str
    context: str = Field(default="", exclude_if=not_)
    colour: Colour

    @classmethod
    def of(cls, passage: Passage, video: Video) -> Self:
        where = {"video_id": video.id, "title": video.title, "url": video.url}
        return cls.model_validate(dict(passage) | where | {"passage_id": passage.id})


class RecurringClaim(Model):
    claim: str
    """As it was first worded."""
    videos: int
    appearances: tuple[Appearance, ...]


class Failure(Model):
    input: str
    reason: str


class Batch(Model):
    reports: tuple[Report, ...]
    failed: tuple[Failure, ...]
    recurring: tuple[RecurringClaim, ...]


def appearances(report: Report) -> list[Appearance]:
    """List a report's claims for comparing with other videos', leaving out those whose subject is
    unknown.
    """
    claims = (p for p in report.passages if p.checkable and not p.unknown_subject)
    return [Appearance.of(passage, report.video) for passage in claims]


def recurring(reports: Iterable[Report]) -> tuple[RecurringClaim, ...]:
    """Find the claims that more than one video makes, the most widespread first."""
    groups: list[list[Appearance]] = []
    holding: defaultdict[str, list[int]] = defaultdict(list)
    for each in (each for report in reports for each in appearances(report)):
        stems = sorted(stems_of(each.claim), key=lambda stem: (len(holding[stem]), stem))
        near = sorted({number for stem in stems[:_RAREST_STEMS] for number in holding[stem]})
        if group := next((groups[n] for n in near if _recurs(groups[n][0], each)), None):
            group.append(each)
            continue
        for stem in stems:
            holding[stem].append(len(groups))
        groups.append([each])
    found = (claim for claim in map(_recurring, groups) if claim.videos > 1)
    return tuple(sorted(found, key=lambda claim: -claim.videos))


def _recurs(first: Appearance, later: Appearance) -> bool:
    if not same_context(first.context, later.context):
        return False
    one, other = first.claim, later.claim
    alike = same_figures(one, other) and likeness(one, other) >= _LIKENESS_TO_RECUR
    return alike or same_claim(one, other)


def _recurring(group: Sequence[Appearance]) -> RecurringClaim:
    videos = len({each.video_id for each in group})
    return RecurringClaim(claim=group[0].claim, videos=videos, appearances=tuple(group))
