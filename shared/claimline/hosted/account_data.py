"""Taking an account's data away, and deleting it."""

from dataclasses import dataclass
from typing import Any, Protocol

from claimline.errors import BadInput
from claimline.hosted import documents
from claimline.hosted.ending import Endings
from claimline.hosted.extensions import EXTENSIONS, connected_to
from claimline.hosted.records import (
    ACCOUNTS,
    ALIASES,
    ANALYSES,
    LEDGER,
    PASSAGES,
    REQUESTS,
    VIDEOS,
    Account,
    VideoRecord,
    frame_use_key,
    temporary_key,
    video_key,
)
from claimline.hosted.tables import load_blob, transact
from claimline.method.report import Report
from claimline.pipeline.observe import frame_key
from claimline.ports.identity import Identity
from claimline.ports.storage import Blobs, Filter, Store, Transaction

EXPORT_FORMAT = 1
_DELETED = BadInput("The account was deleted.", code="account_deleted")


class OtherData(Protocol):
    """What another package stores about accounts and videos. Each call may be made twice."""

    def export_account(self, account_id: str) -> dict[str, Any]: ...

    def forget_account(self, account_id: str) -> None: ...

    def forget_video(self, video_id: str) -> None: ...


@dataclass(frozen=True)
class AccountData:
    store: Store
    blobs: Blobs
    identity: Identity
    endings: Endings
    community: OtherData

    def export(self, who: Account) -> dict[str, Any]:
        """Everything that is stored under the account's id."""
        theirs: list[Filter] = [("account_id", "==", who.id)]
        entries = sorted(
            (entry for _, entry in LEDGER.scan(self.store, theirs)), key=lambda e: e.number
        )
        sections: dict[str, Any] = {
            "format": EXPORT_FORMAT,
            "account": who.model_dump(mode="json"),
            "ledger": [entry.model_dump(mode="json") for entry in entries],
            "extensions": [e.model_dump(mode="json") for e in connected_to(self.store, who.id)],
            "analyses": [
                {"id": id, "video_id": each.video.id}
                | each.model_dump(include={"status", "created_at", "credits", "own_key"})
                for id, each in ANALYSES.scan(self.store, theirs)
            ],
            "unlisted_reports": [
                {"video_id": each.video.id, "title": each.video.title}
                for each in self._uploads(who.id)
            ],
        }
        return sections | self.community.export_account(who.id)

    def delete(self, account_id: str) -> None:
        """Public reports stay, with no trace of who paid. The sign-in goes last, so that a deletion
        which is cut short can be asked for again."""
        theirs: list[Filter] = [("account_id", "==", account_id)]
        self.community.forget_account(account_id)
        for record in self._uploads(account_id):
            if self._payers(record.video.id) <= {account_id}:
                self._delete_upload(record)
        for id, analysis in ANALYSES.scan(self.store, theirs):
            if analysis.own_key:
                self.endings.fail(id, _DELETED)
            ANALYSES.change(self.store, id, lambda old: old.but(account_id=None))
        for table in (REQUESTS.name, LEDGER.name, EXTENSIONS.name):
            for id, _ in self.store.query(table, theirs):
                self.store.delete(table, id)
        ACCOUNTS.delete(self.store, account_id)
        self.identity.forget(account_id)

    def _uploads(self, account_id: str) -> list[VideoRecord]:
        analyses = ANALYSES.scan(self.store, [("account_id", "==", account_id)])
        records = VIDEOS.get_many(self.store, sorted({each.video.id for _, each in analyses}))
        return [record for record in records if record and record.alias]

    def _payers(self, video_id: str) -> set[str]:
        """Those who send the same content share a report, and each may have paid for a version."""
        analyses = ANALYSES.query(self.store, [("video_id", "==", video_id)])
        return {each.account_id for each in analyses if each.account_id and each.status != "failed"}

    def _delete_upload(self, record: VideoRecord) -> None:
        video_id = record.video.id
        if record.running:
            self.endings.fail(record.running, _DELETED)
        self.community.forget_video(video_id)
        analysis_ids = [id for id, _ in ANALYSES.scan(self.store, [("video_id", "==", video_id)])]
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
            ALIASES.delete(transaction, record.alias or "")
            # Last, because they are how a deletion that was cut short finds the upload again.
            for analysis_id in analysis_ids:
                ANALYSES.delete(transaction, analysis_id)

        transact(self.store, delete_records)
