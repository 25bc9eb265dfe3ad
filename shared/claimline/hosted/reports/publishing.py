"""From the stored facts of a video to the one document that readers get."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from claimline.hosted.errors import NotFound
from claimline.hosted.reports import finding
from claimline.hosted.reports.outlines import Outlines, shown
from claimline.hosted.storage import documents
from claimline.hosted.storage.documents import Published
from claimline.hosted.storage.records import (
    ANALYSES,
    PENDING_PUBLICATIONS,
    SUMMARIES,
    VIDEOS,
    Analysis,
    Now,
    PendingPublication,
    Summary,
    VideoRecord,
    version_key,
    without_details,
)
from claimline.hosted.storage.tables import save_blob, transact
from claimline.method.ids import sha256
from claimline.method.report.report import Report
from claimline.method.scoring.conclude import conclude
from claimline.method.views.sharing import for_others
from claimline.ports.queue import Queue, Task
from claimline.ports.storage import Blobs, Store, Transaction
from claimline.settings.service import ServiceSettings

if TYPE_CHECKING:
    from claimline.hosted.analyses.ending import Endings

log = logging.getLogger(__name__)

# The machine that runs a task may have its clock a little ahead of the one that queued it.
_SKEW_SHARE = 0.1


@dataclass(frozen=True, kw_only=True)
class Publishing:
    store: Store
    blobs: Blobs
    queue: Queue
    now: Now
    settings: ServiceSettings
    outlines: Outlines
    endings: Callable[[], "Endings"]
    overlay: Callable[[Report], Report]
    """Adds to an outline just before it is concluded. It may be called twice."""

    def bucket_end(self, buckets: float = 1) -> float:
        """Return the time at which the one task for all changes in the current time bucket should
        run.
        """
        seconds = self.settings.publish_seconds
        closes = (math.floor(self.now() / (seconds * buckets)) + 1) * seconds * buckets
        return closes + seconds * _SKEW_SHARE

    def request(self, video_id: str, *, buckets: float = 1) -> None:
        """Queue a publication of the video's report, after a change is committed.

        All requests in one time bucket share one task.
        """
        due = self.bucket_end(buckets)
        name = f"{video_id}.{due:.3f}"
        task = Task(kind="rescore", name=name, payload={"video_id": video_id}, not_before=due)
        if self.queue.add(task):
            PENDING_PUBLICATIONS.put(
                self.store,
                name,
                PendingPublication(video_id=video_id, due_at=due + self.settings.stall_seconds),
            )

    def publish(self, video_id: str) -> None:
        """Rebuild the video's report from stored facts and write it.

        Each call first takes a ticket number, so a slow call cannot overwrite a newer one.
        """
        taken = transact(self.store, lambda transaction: _take_ticket(transaction, video_id))
        if taken is None:
            return
        record, analysis = taken
        outline = self.outlines.of(analysis, record)
        report = self._for_readers(outline)
        published = Published.of(report, listed=record.listed)
        unchecked = any(passage.unfinished for passage in outline.passages)
        if record.current not in (None, analysis.id):
            self._keep_version(record)

        def commit(transaction: Transaction) -> bool:
            latest = VIDEOS.get(transaction, video_id)
            if latest is None or latest.published >= record.ticket:
                return False
            if analysis.id not in (latest.current, latest.running):
                return False
            now = ANALYSES.get(transaction, analysis.id) if analysis.finishing else None
            if now and now.finishing and now.wave == analysis.wave:
                latest = self.endings().finish_in(transaction, now, latest, unchecked=unchecked)
            if not latest.taken_down and latest.etag != published.etag:
                latest = documents.write(transaction, latest, published, record.ticket)
                if latest.listed:
                    SUMMARIES.put(transaction, video_id, _summary(report))
                else:
                    documents.unlist(transaction, video_id)
            if latest.is_public:
                finding.keep(transaction, report)
            VIDEOS.put(transaction, video_id, latest.but(published=record.ticket))
            return now is not None and not now.ended

        with documents.written_ahead(self.store, record, published):
            completed = transact(self.store, commit)
        if completed:
            facts = {"event": "analysis_complete", "analysis_id": analysis.id}
            log.info(
                "The analysis is complete.", extra=facts | {"cost_usd": analysis.usage.cost_usd}
            )

    def publish_pending(self, name: str, video_id: str) -> None:
        """Publish a report that `request` asked for, and clear the request.

        Its task calls this, or upkeep if that was lost.
        """
        self.publish(video_id)
        PENDING_PUBLICATIONS.delete(self.store, name)

    def take_down(
        self, video_id: str, also: Callable[[Transaction], object] = lambda _: None
    ) -> None:
        """Hide a report from readers at once, in one transaction with what `also` writes.

        Nothing is lost, and no analysis of the video starts until it is put back.
        """

        def work(transaction: Transaction) -> VideoRecord:
            record = VIDEOS.get(transaction, video_id)
            if record is None:
                raise documents.missing(None)
            also(transaction)
            # No fence: a publication that is under way may be the one that completes an analysis.
            hidden = documents.withdraw(transaction, record).but(published=record.published)
            VIDEOS.put(transaction, video_id, hidden.but(taken_down=True))
            return record

        documents.sweep(self.store, video_id, transact(self.store, work).published)

    def put_back(self, video_id: str) -> None:
        if VIDEOS.change(self.store, video_id, lambda record: record.but(taken_down=False)) is None:
            raise documents.missing(None)
        self.publish(video_id)

    def _for_readers(self, outline: Report) -> Report:
        report = for_others(conclude(self.overlay(outline)))
        return report.but(observed=report.observed.but(segments=()))

    def _keep_version(self, record: VideoRecord) -> None:
        """Archive the outgoing report as readers last saw it, before a new analysis replaces it."""
        try:
            old = documents.read(self.store, record.video.id).report()
        except NotFound:
            # It is taken down, and may be put back: make it again from its facts.
            outgoing = ANALYSES.get(self.store, record.current or "")
            if outgoing is None:
                return
            old = self._for_readers(self.outlines.of(outgoing, record))
        if old.version == record.version:
            bare = old.but(video=without_details(old.video))
            save_blob(self.blobs, version_key(record.video.id, old.version), bare)


def _take_ticket(transaction: Transaction, video_id: str) -> tuple[VideoRecord, Analysis] | None:
    record = VIDEOS.get(transaction, video_id)
    analysis = shown(transaction, record) if record else None
    if record is None or analysis is None:
        return None
    return VIDEOS.put(transaction, video_id, record.but(ticket=record.ticket + 1)), analysis


def _summary(report: Report) -> Summary:
    return Summary(
        video=report.video.but(chapters=()),
        status=report.status,
        analysed_at=report.analysed_at,
        version=report.version,
        out_of_date=report.out_of_date,
        score=report.score,
        url_sha256=sha256(report.video.url or ""),
        id_sha256=sha256(report.video.id),
    )
