"""How far an analysis has got."""

from claimline.hosted.analyses.batches import ended_count
from claimline.hosted.errors import NotFound
from claimline.hosted.storage.records import ANALYSES
from claimline.method.model import Model
from claimline.method.report.report import Status
from claimline.ports.storage import Store


class Started(Model):
    id: str
    video_id: str
    status: Status


class Progress(Model):
    seconds_cut: float
    duration: float | None
    checked: int
    checkable: int
    """Distinct claims that can be looked up. Zero until the first pass has ended."""


class AnalysisStatus(Started):
    progress: Progress
    reason: str | None
    """Why it failed."""
    code: str | None


def status_of(store: Store, analysis_id: str) -> AnalysisStatus:
    analysis = ANALYSES.get(store, analysis_id)
    if analysis is None:
        raise NotFound("There is no such analysis.")
    running = len(analysis.checking) - ended_count(store, analysis) if analysis.checking else 0
    left = 0 if analysis.status == "complete" else len(analysis.waiting) + running
    return AnalysisStatus(
        id=analysis.id,
        video_id=analysis.video.id,
        status=analysis.status,
        progress=Progress(
            seconds_cut=analysis.reached,
            duration=analysis.video.duration,
            checked=max(0, analysis.to_check - left),
            checkable=analysis.to_check,
        ),
        reason=analysis.reason,
        code=analysis.code,
    )
