"""An account's analyses: listing them, and letting one go."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from claimline.errors import BadInput
from claimline.hosted.analyses.ending import Endings
from claimline.hosted.errors import Conflict, NotFound
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import (
    ALIASES,
    ANALYSES,
    PASSAGES,
    UPLOADS,
    VIDEOS,
    VideoRecord,
    frame_use_key,
    temporary_key,
    video_key,
)
from claimline.hosted.storage.tables import load_blob, transact
from claimline.method.ids import digest
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.report import Report, Status
from claimline.pipeline.first_pass.observe import frame_key
from claimline.ports.storage import Blobs, Filter, Store, Transaction

DELETED = BadInput("The account was deleted.", code="account_deleted")


class VideoData(Protocol):
    def forget_video(self, video_id: str) -> None: ...


class OwnAnalysis(Model):
    video_id: str
    title: str
    status: Status
    at: datetime
    upload: bool
    """Its report is deleted once nobody who sent it keeps it. Any other stays."""


@dataclass(frozen=True, kw_only=True)
class OwnAnalyses:
    store: Store
    blobs: Blobs
    endings: Endings
    community: VideoData

    def of(self, account_id: str) -> list[OwnAnalysis]:
        """List an account's analyses, one for each video, newest first."""
        theirs: list[Filter] = [("account_id", "==", account_id)]
        times = [(a.created_at, a.video.id) for _, a in ANALYSES.scan(self.store, theirs)]
        times += [(each.at, each.video_id) for _, each in UPLOADS.scan(self.store, theirs)]
        latest = {video_id: at for at, video_id in sorted(times)}
        found = (
            OwnAnalysis(
                video_id=record.video.id,
                title=record.video.title,
                status=self._status(record),
                at=datetime.fromtimestamp(latest[record.video.id], UTC),
                upload=record.alias is not None,
            )
            for record in filter(None, VIDEOS.get_many(self.store, list(latest)))
        )
        return sorted(found, key=lambda each: each.at, reverse=True)

    def delete(self, account_id: str, video_id: str) -> None:
        record = VIDEOS.get(self.store, video_id)
        if record is None or all(each.video_id != video_id for each in self.of(account_id)):
            raise NotFound("You have no such analysis.")
        # It would be refunded, though its results can be read as they come.
        if record.running:
            raise Conflict(message("still_running", "It is being analysed. Delete it afterwards."))
        self.let_go(account_id, video_id)

    def let_go(self, account_id: str, video_id: str) -> None:
        """Unlink an account from a video, and delete the report if it is an upload that nobody else
        keeps.

        It is safe to repeat, since the link goes last.
        """
        here: list[Filter] = [("video_id", "==", video_id)]
        record, analyses = VIDEOS.get(self.store, video_id), dict(ANALYSES.scan(self.store, here))
        # Before uploads were noted, only paying showed that someone had sent it.
        keepers = {each.account_id for each in analyses.values() if each.status != "failed"}
        keepers |= {each.account_id for _, each in UPLOADS.scan(self.store, here)}
        if record and record.alias and keepers <= {account_id, None}:
            self._delete_upload(record, list(analyses))
        for id, analysis in analyses.items():
            if analysis.account_id == account_id:
                if analysis.own_key:
                    self.endings.fail(id, DELETED)
                ANALYSES.change(self.store, id, lambda old: old.but(account_id=None))
        UPLOADS.delete(self.store, digest(account_id, video_id))

    def _status(self, record: VideoRecord) -> Status:
        running = ANALYSES.get(self.store, record.running) if record.running else None
        return running.status if running else "complete" if record.current else "failed"

    def _delete_upload(self, record: VideoRecord, analysis_ids: list[str]) -> None:
        video_id = record.video.id
        if record.running:
            self.endings.fail(record.running, DELETED)
        self.community.forget_video(video_id)
        for analysis_id in analysis_ids:
            for id, _doc in self.store.query(PASSAGES.name, [("analysis_id", "==", analysis_id)]):
                PASSAGES.delete(self.store, id)
            for key in list(self.blobs.keys(temporary_key(analysis_id, ""))):
                self.blobs.delete(key)
        for key in list(self.blobs.keys(video_key(video_id))):
            for frame in load_blob(self.blobs, key, Report).observed.frames:
                self.blobs.delete(frame_use_key(frame.sha256, video_id))
                if not any(self.blobs.keys(frame_use_key(frame.sha256))):
                    self.blobs.delete(frame_key(frame.sha256))
            self.blobs.delete(key)

        def delete_records(transaction: Transaction) -> None:
            documents.withdraw(transaction, VIDEOS.get(transaction, video_id) or record)
            VIDEOS.delete(transaction, video_id)
            for alias in filter(None, (record.alias, record.sent_as)):
                ALIASES.delete(transaction, alias)
            # Last, because they are how a deletion that was cut short finds the upload again.
            for analysis_id in analysis_ids:
                ANALYSES.delete(transaction, analysis_id)

        transact(self.store, delete_records)
        documents.sweep(self.store, video_id)
