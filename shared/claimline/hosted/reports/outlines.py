"""What a report is made from: the first pass's outline, with its passages as they now stand."""

from dataclasses import dataclass

from claimline.hosted.storage import documents
from claimline.hosted.storage.records import (
    ANALYSES,
    PASSAGES,
    VIDEOS,
    Analysis,
    VideoRecord,
    with_details,
)
from claimline.hosted.storage.tables import load_blob
from claimline.method.messages import message
from claimline.method.report.report import Report
from claimline.ports.storage import Blobs, Store, Transaction

_STOP_NOTES = {
    "cost_cap": message("stopped.cost_cap", "Checking stopped at the cost cap for one analysis."),
    "not_configured": message(
        "stopped.not_configured", "Checking stopped because the server lacks a model or a setting."
    ),
    "engine_refused": message(
        "stopped.engine_refused",
        "Checking stopped because the model's provider refused further requests.",
    ),
}


@dataclass(frozen=True)
class Outlines:
    store: Store
    blobs: Blobs

    def current(self, video_id: str) -> Report:
        """Return the outline that a video's report is made from, with its transcript and without
        the community's changes.

        Raises `NotFound`.
        """
        record = VIDEOS.get(self.store, video_id)
        analysis = shown(self.store, record) if record and not record.taken_down else None
        if record is None or analysis is None:
            raise documents.missing(record)
        return self.of(analysis, record)

    def of(self, analysis: Analysis, record: VideoRecord) -> Report:
        outline = load_blob(self.blobs, analysis.outline or "", Report)
        rows = PASSAGES.scan(self.store, [("analysis_id", "==", analysis.id)])
        latest = {checked.passage.id: checked.passage for _, checked in rows}
        passages = [latest.get(passage.id, passage) for passage in outline.passages]
        over = analysis.finishing or analysis.ended
        if over:
            passages = [
                p.but(check="out_of_time") if p.needs_check and p.check == "pending" else p
                for p in passages
            ]
        return outline.but(
            status="complete" if over else "verifying",
            version=analysis.version,
            out_of_date=record.out_of_date and analysis.id == record.current,
            video=with_details(outline.video, record.video),
            passages=tuple(passages),
            usage=analysis.usage,
            notes=(*outline.notes, *([_STOP_NOTES[analysis.stopped]] if analysis.stopped else [])),
        )


def shown(source: Transaction, record: VideoRecord) -> Analysis | None:
    """Return the analysis that readers should see.

    A first analysis shows as it goes, and a later one only when it is over.
    """
    running = ANALYSES.get(source, record.running) if record.running else None
    if running and running.outline and (running.finishing or not record.current):
        return running
    return ANALYSES.get(source, record.current) if record.current else None
