"""The moment check where a report has the answer already."""

from claimline.method.report.card import Card
from claimline.method.report.report import Report
from claimline.method.views import moment
from claimline.pipeline.moments.claim_check import SpokenClaim, occasion_of


class ReportedClaim(SpokenClaim):
    video_id: str
    passage_id: str
    card: Card


def reported_claims(report: Report | None, at: float) -> list[ReportedClaim] | None:
    """Return a report's claims around a moment, each with its card, or None if no
    report covers it.
    """
    if report is None or not moment.covers(report, at):
        return None
    return [
        ReportedClaim.model_validate(
            dict(passage)
            | occasion_of(report.video)
            | {
                "video_id": report.video.id,
                "passage_id": passage.id,
                "card": moment.card_of(passage, report),
            }
        )
        for passage in moment.claims_at(report.passages, at)
    ]
