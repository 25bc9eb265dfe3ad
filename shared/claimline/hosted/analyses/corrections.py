"""Changing one passage of a finished report, and having it checked again at no charge."""

from collections.abc import Iterator
from dataclasses import dataclass

from claimline.hosted.analyses.batches import Batches
from claimline.hosted.errors import Conflict, NotFound
from claimline.hosted.reports.outlines import Outlines, shown
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import (
    ANALYSES,
    PASSAGES,
    VIDEOS,
    Analysis,
    PassageRecord,
    passage_key,
)
from claimline.hosted.storage.tables import load_blob, transact
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Trail
from claimline.ports.storage import Store, Transaction

# So that a report which stopped at its cost cap can still be corrected.
_RECHECK_USD = 0.25


@dataclass(frozen=True, kw_only=True)
class Corrections:
    store: Store
    outlines: Outlines
    publishing: Publishing
    batches: Batches

    def first_cut(self, video_id: str) -> tuple[Passage, ...]:
        """Return the shown analysis's passages as the first pass left them."""
        record = VIDEOS.get(self.store, video_id)
        analysis = shown(self.store, record) if record else None
        if analysis is None:
            raise documents.missing(record)
        return load_blob(self.outlines.blobs, analysis.outline or "", Report).passages

    def replace_passage(self, video_id: str, passage: Passage) -> None:
        """Put `passage` in place of the one with its id, drop the old sources, and have it checked
        again.
        """
        outline = self.outlines.current(video_id)
        changed = [_unchecked(each) for each in _affected(outline, passage)]

        def work(transaction: Transaction) -> Analysis:
            record = VIDEOS.get(transaction, video_id)
            analysis = shown(transaction, record) if record else None
            if analysis is None or not analysis.ended or analysis.version != outline.version:
                raise Conflict("The video is being analysed. Try again when that has ended.")
            for each in changed:
                _put(transaction, analysis, each)
            ids = {each.id for each in changed}
            analysis = analysis.but(
                waiting=tuple(id for id in analysis.waiting if id not in ids),
                cap_usd=max(analysis.cap_usd, analysis.usage.cost_usd + _RECHECK_USD),
                retries=0,
            )
            to_check = [each.id for each in changed if each.needs_check]
            return ANALYSES.put(
                transaction, analysis.id, self.batches.with_work(analysis, to_check)
            )

        analysis = transact(self.store, work)
        self.publishing.publish(video_id)
        self.batches.advance(analysis)


def _affected(outline: Report, new: Passage) -> Iterator[Passage]:
    old = next((passage for passage in outline.passages if passage.id == new.id), None)
    if old is None:
        raise NotFound("This report has no such passage.")
    if (new.claim, new.kind) == (old.claim, old.kind):
        yield new
        return
    yield new.but(repeat_of=None, queries=(), proposals=())
    # Its repeats still say the old claim, so they must not share the new one's result.
    repeats = [passage for passage in outline.passages if passage.repeat_of == new.id]
    for repeat in repeats:
        yield repeat.but(repeat_of=None if repeat is repeats[0] else repeats[0].id)


def _unchecked(passage: Passage) -> Passage:
    return passage.but(check="pending", sources=(), nearest=(), trail=Trail(), too_recent=False)


def _put(transaction: Transaction, analysis: Analysis, passage: Passage) -> None:
    key = passage_key(analysis.id, passage.id)
    old = PASSAGES.get(transaction, key) or PassageRecord(analysis_id=analysis.id, passage=passage)
    if passage.id in analysis.checking and old.wave < analysis.wave:
        # The open batch's result would be for the old words, so the batch need not wait for it.
        old = PassageRecord(analysis_id=analysis.id, passage=passage, wave=analysis.wave)
    PASSAGES.put(transaction, key, old.but(passage=passage, stopped=None))
