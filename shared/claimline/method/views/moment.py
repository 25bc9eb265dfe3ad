"""What a report says about a moment. `web/js/report/nearby.js` is the client's twin."""

from collections.abc import Iterable

from claimline.method.constants import MOMENT_AFTER, MOMENT_BEFORE, MOMENT_MAX_CLAIMS
from claimline.method.report.card import Card
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report


def covers(report: Report, at: float) -> bool:
    return any(0 <= at <= passage.end + MOMENT_AFTER for passage in report.passages)


def claims_at(passages: Iterable[Passage], at: float) -> list[Passage]:
    """List the claims around a moment, likeliest first: one whose printed time this is, then back
    in time, then what follows.
    """

    def rank(passage: Passage) -> tuple[int, float]:
        # Times are printed rounded down, so 6:21 must find the claim that starts at 6:21.4.
        group = 0 if int(passage.start) == int(at) else 1 if passage.start <= at else 2
        return group, abs(passage.start - at)

    distinct: dict[str, Passage] = {}
    for passage in sorted(passages, key=rank):
        near = passage.start <= at + MOMENT_AFTER and passage.end >= at - MOMENT_BEFORE
        if passage.checkable and near:
            distinct.setdefault(passage.repeat_of or passage.id, passage)
    return list(distinct.values())[:MOMENT_MAX_CLAIMS]


def card_of(passage: Passage, report: Report) -> Card:
    """Make a published passage's card, without assessing it again."""
    about = {"language": report.video.language, "limits": report.engine.limits}
    return Card.model_validate(dict(passage) | about | {"as_of": report.as_of})
