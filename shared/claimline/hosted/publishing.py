"""From the stored facts of a video to the one document that readers get."""

import logging
import math

from claimline.hosted import documents
from claimline.hosted.documents import Published
from claimline.hosted.ending import finish_in
from claimline.hosted.errors import NotFound
from claimline.hosted.hub import Hub
from claimline.hosted.records import (
    ANALYSES,
    OWED,
    PASSAGES,
    SUMMARIES,
    VIDEOS,
    Analysis,
    Filing,
    Owed,
    Summary,
    video_key,
    with_details,
    without_details,
)
from claimline.hosted.tables import load_blob, save_blob, transact
from claimline.method.conclude import conclude
from claimline.method.ids import sha256
from claimline.method.report import Report
from claimline.ports.queue import Task
from claimline.ports.storage import Transaction

log = logging.getLogger(__name__)

# The machine that runs a task may have its clock a little ahead of the one that queued it.
_SKEW_SHARE = 0.1
_STOP_NOTES = {
    "cost_cap": "Checking stopped at the cost cap for one analysis.",
    "engine_refused": "Checking stopped because the model's provider refused further requests.",
}


def request_publication(hub: Hub, video_id: str, *, patience: float = 1) -> None:
    """Call after committing a change. All requests in one time bucket share one task."""
    seconds = hub.settings.publish_seconds * patience
    closes = (math.floor(hub.now() / seconds) + 1) * seconds
    name = f"{video_id}.{closes:.3f}"
    due = closes + hub.settings.publish_seconds * _SKEW_SHARE
    task = Task(kind="rescore", name=name, payload={"video_id": video_id}, not_before=due)
    if hub.queue.add(task):
        OWED.put(hub.store, name, Owed(video_id=video_id, due_at=due + hub.settings.stall_seconds))


def rescore(hub: Hub, task: Task) -> None:
    """Either a requested publication, or word that a watched document has changed."""
    if "video_id" in task.payload:
        publish(hub, str(task.payload["video_id"]))
        OWED.delete(hub.store, task.name)
        return
    for changed in hub.hooks.changed:
        changed(str(task.payload["collection"]), str(task.payload["id"]))


def current_draft(hub: Hub, video_id: str) -> Report:
    """What the report is made from, before the overlay; transcript included. Raises `NotFound`."""
    filing = VIDEOS.get(hub.store, video_id)
    analysis = shown(hub.store, filing) if filing and not filing.taken_down else None
    if filing is None or analysis is None:
        raise documents.missing(filing)
    return draft_of(hub, analysis, filing)


def shown(source: Transaction, filing: Filing) -> Analysis | None:
    """A first analysis shows as it goes. A later one waits until it is over."""
    running = ANALYSES.get(source, filing.running) if filing.running else None
    if running and running.draft and (running.finishing or not filing.current):
        return running
    return ANALYSES.get(source, filing.current) if filing.current else None


def draft_of(hub: Hub, analysis: Analysis, filing: Filing) -> Report:
    draft = load_blob(hub.blobs, analysis.draft or "", Report)
    rows = PASSAGES.scan(hub.store, [("analysis_id", "==", analysis.id)])
    latest = {checked.passage.id: checked.passage for _, checked in rows}
    passages = [latest.get(passage.id, passage) for passage in draft.passages]
    over = analysis.finishing or analysis.ended
    if over:
        passages = [
            p.but(check="out_of_time") if p.needs_check and p.check == "pending" else p
            for p in passages
        ]
    return draft.but(
        status="complete" if over else "verifying",
        version=analysis.version,
        out_of_date=filing.out_of_date and analysis.id == filing.current,
        video=with_details(draft.video, filing.video),
        passages=tuple(passages),
        usage=analysis.usage,
        notes=(*draft.notes, *([_STOP_NOTES[analysis.stopped]] if analysis.stopped else [])),
    )


def publish(hub: Hub, video_id: str) -> None:
    """Now. The ticket is taken before anything is read, so a later ticket has the later facts."""
    taken = transact(hub.store, lambda transaction: _take_ticket(transaction, video_id))
    if taken is None:
        return
    filing, analysis = taken
    draft = draft_of(hub, analysis, filing)
    report = _for_readers(hub, draft)
    published = Published.of(report, listed=filing.listed)
    unchecked = any(passage.needs_check for passage in draft.passages)
    if filing.current not in (None, analysis.id):
        _keep_version(hub, filing)

    def commit(transaction: Transaction) -> bool:
        latest = VIDEOS.get(transaction, video_id)
        if latest is None or latest.published >= filing.ticket:
            return False
        if analysis.id not in (latest.current, latest.running):
            return False
        now = ANALYSES.get(transaction, analysis.id) if analysis.finishing else None
        if now and now.finishing and now.wave == analysis.wave:
            latest = finish_in(hub, transaction, now, latest, unchecked=unchecked)
        if not latest.taken_down and latest.etag != published.etag:
            latest = documents.write(transaction, latest, published)
            if latest.listed:
                SUMMARIES.put(transaction, video_id, _summary(report))
            else:
                SUMMARIES.delete(transaction, video_id)
        VIDEOS.put(transaction, video_id, latest.but(published=filing.ticket))
        return now is not None and not now.ended

    if transact(hub.store, commit):
        facts = {"event": "analysis_complete", "analysis_id": analysis.id}
        log.info("The analysis is complete.", extra=facts | {"cost_usd": analysis.usage.cost_usd})


def take_down(hub: Hub, video_id: str) -> None:
    """At once. Nothing is lost, and no analysis of the video starts until it is put back."""

    def work(transaction: Transaction) -> None:
        filing = VIDEOS.get(transaction, video_id)
        if filing is None:
            raise documents.missing(None)
        # No fence: a publication that is under way may be the one that completes an analysis.
        hidden = documents.withdraw(transaction, filing).but(published=filing.published)
        VIDEOS.put(transaction, video_id, hidden.but(taken_down=True))

    transact(hub.store, work)


def put_back(hub: Hub, video_id: str) -> None:
    if VIDEOS.change(hub.store, video_id, lambda filing: filing.but(taken_down=False)) is None:
        raise documents.missing(None)
    publish(hub, video_id)


def version_key(video_id: str, version: int) -> str:
    return video_key(video_id, f"version-{version}")


def _take_ticket(transaction: Transaction, video_id: str) -> tuple[Filing, Analysis] | None:
    filing = VIDEOS.get(transaction, video_id)
    analysis = shown(transaction, filing) if filing else None
    if filing is None or analysis is None:
        return None
    return VIDEOS.put(transaction, video_id, filing.but(ticket=filing.ticket + 1)), analysis


def _for_readers(hub: Hub, draft: Report) -> Report:
    report = conclude(hub.hooks.overlay(draft))
    return report.but(observed=report.observed.but(segments=()))


def _keep_version(hub: Hub, filing: Filing) -> None:
    """The outgoing report, as readers last saw it."""
    try:
        old = documents.read(hub.store, filing.video.id).report()
    except NotFound:
        # It is taken down, and may be put back: make it again from its facts.
        outgoing = ANALYSES.get(hub.store, filing.current or "")
        if outgoing is None:
            return
        old = _for_readers(hub, draft_of(hub, outgoing, filing))
    if old.version == filing.version:
        bare = old.but(video=without_details(old.video))
        save_blob(hub.blobs, version_key(filing.video.id, old.version), bare)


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
