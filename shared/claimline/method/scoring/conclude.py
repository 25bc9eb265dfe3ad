"""From the facts of an analysis to the report that readers see."""

from collections.abc import Sequence

from claimline.method.claims.revision import draft_changes
from claimline.method.report.earlier_checks import first_few
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.speakers import speaker_totals
from claimline.method.scoring.assessment import for_readers
from claimline.method.scoring.remarks import remarks
from claimline.method.scoring.risk import risk
from claimline.method.scoring.score import score
from claimline.method.scoring.uncertainty import uncertainty
from claimline.method.scoring.votes import with_standing


def conclude(outline: Report) -> Report:
    """Turn an outline into a report, by computing its colours, score, risk and notes afresh.

    Concluding a concluded report changes nothing. Keep the outline: the result has no proposals,
    and no nearest sentences where there is a colour.
    """
    passages = _assessed(outline.passages)
    report = outline.but(
        passages=passages,
        score=score(passages),
        changes=draft_changes(passages) if outline.since else None,
        speakers=speaker_totals(passages),
        unplaced_sources=tuple(
            with_standing(s).but(counted=False) for s in outline.unplaced_sources
        ),
    )
    return report.but(risk=risk(report), uncertainty=uncertainty(report))


def _assessed(passages: Sequence[Passage]) -> tuple[Passage, ...]:
    by_id = {passage.id: passage for passage in passages}
    assessed = (
        for_readers(_with_result_of(by_id.get(passage.repeat_of or ""), passage))
        for passage in passages
    )
    return tuple(passage.but(remarks=remarks(passage)) for passage in assessed)


def _with_result_of(first: Passage | None, repeat: Passage) -> Passage:
    if first is None:
        return repeat
    return repeat.but(
        check=first.check,
        too_recent=first.too_recent,
        unclear=first.unclear,
        unknown_subject=first.unknown_subject,
        unmeasured_language=first.unmeasured_language,
        sources=first.sources,
        nearest=first.nearest,
        trail=first.trail,
        reused_from=first.reused_from,
        checked_before=first_few((*repeat.checked_before, *first.checked_before)),
        withdrawn=first.withdrawn,
        signed_off=first.signed_off,
    )
