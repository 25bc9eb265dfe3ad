"""Holds an editor's rulings to today's sources, so that none keeps a colour from a deleted file."""

from collections.abc import Callable

from claimline.evidence.statistics.receipts import is_in
from claimline.method.report.own_documents import is_own_document, own_publisher
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Source, Trail
from claimline.method.rulings.carrying import lapsed, source_given_by
from claimline.method.rulings.placing import place_rulings, with_rulings, without_rulings
from claimline.method.rulings.ruling import CheckedClaim, EditorRuling
from claimline.method.scoring.conclude import conclude
from claimline.pipeline.second_pass.reading import Reading


def rests_on_sources(report: Report) -> bool:
    return any(not each.undone and (each.source or each.corrected) for each in report.rulings)


def on_todays_sources(
    report: Report, reading: Reading, check: Callable[[Passage], Passage]
) -> Report:
    """Suspend each of a report's rulings whose source has gone or no longer counts.

    A claim that was corrected on another analysis is given to `check`. The stored rulings stay as
    they are, so one comes back with its source.
    """
    placed = place_rulings(without_rulings(report), report.rulings)
    passages = {passage.id: passage for passage in placed.passages}

    def today(ruling: EditorRuling, passage_id: str | None) -> EditorRuling:
        if ruling.undone or passage_id is None:
            return ruling
        if has_lost_its_source(ruling, reading):
            return lapsed(ruling, reading.clock())
        seen = tuple(each for each in ruling.seen.sources if _counts(each, reading))
        ruling = ruling.but(seen=ruling.seen.but(sources=seen))
        if ruling.corrected is None:
            return ruling
        made_here = (ruling.video_id, ruling.analysed_at) == (report.video.id, report.analysed_at)
        if made_here and all(_counts(each, reading) for each in ruling.corrected.sources):
            return ruling
        afresh = passages[passage_id].but(
            claim=ruling.corrected.claim, check="pending", sources=(), nearest=(), trail=Trail()
        )
        return ruling.but(corrected=CheckedClaim.of(check(afresh.but(queries=(), proposals=()))))

    return conclude(with_rulings(report, [today(*place) for place in placed.places]))


def has_lost_its_source(ruling: EditorRuling, reading: Reading) -> bool:
    source = source_given_by(ruling)
    return source is not None and not _counts(source, reading)


def _counts(source: Source, reading: Reading) -> bool:
    """Return whether a check made now could still cite a source, with the same words and no lower
    tier.
    """
    url, receipt = source.url, source.receipt
    saved = reading.library(url) if reading.library else None
    if receipt is None or reading.is_a_version(url):
        return False
    if source.figures:
        tables = reading.tables.tables_at(url) if reading.tables else []
        saved = next((t.document for t in tables if is_in(t.series, source.figures)), None)
    if saved is None and (receipt.private or reading.reader is None):
        return False
    if (
        saved
        and not source.figures
        and not all(each.quote in saved.text for each in receipt.quotations)
    ):
        return False
    trusted = saved is not None and saved.trusted
    if is_own_document(url):
        return own_publisher(url, trusted=trusted).tier <= source.tier
    publisher = reading.policy.admission(url, trusted=trusted).publisher
    return publisher is not None and publisher.tier <= source.tier
