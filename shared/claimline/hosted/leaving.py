"""Taking an account's data away, and deleting it."""

from typing import Any

from claimline.errors import BadInput
from claimline.hosted import documents, ending
from claimline.hosted.hub import Hub
from claimline.hosted.records import (
    ACCOUNTS,
    ALIASES,
    ANALYSES,
    LEDGER,
    PASSAGES,
    REQUESTS,
    VIDEOS,
    Account,
    Filing,
    frame_use_key,
    temporary_key,
    video_key,
)
from claimline.hosted.tables import load_blob, transact
from claimline.method.report import Report
from claimline.pipeline.observe import frame_key
from claimline.ports.storage import Filter, Transaction

EXPORT_FORMAT = 1
_DELETED = BadInput("The account was deleted.", code="account_deleted")


def export(hub: Hub, who: Account) -> dict[str, Any]:
    """Everything that is stored under the account's id."""
    theirs: list[Filter] = [("account_id", "==", who.id)]
    entries = sorted((entry for _, entry in LEDGER.scan(hub.store, theirs)), key=lambda e: e.number)
    sections: dict[str, Any] = {
        "format": EXPORT_FORMAT,
        "account": who.model_dump(mode="json"),
        "ledger": [entry.model_dump(mode="json") for entry in entries],
        "analyses": [
            {"id": id, "video_id": each.video.id}
            | each.model_dump(include={"status", "created_at", "credits", "own_key"})
            for id, each in ANALYSES.scan(hub.store, theirs)
        ],
        "unlisted_reports": [
            {"video_id": each.video.id, "title": each.video.title} for each in _uploads(hub, who.id)
        ],
    }
    for more in hub.hooks.export_account:
        sections |= more(who.id)
    return sections


def delete_account(hub: Hub, account_id: str) -> None:
    """Public reports stay, with no trace of who paid. The sign-in goes last, so that a deletion
    which is cut short can be asked for again."""
    theirs: list[Filter] = [("account_id", "==", account_id)]
    for forget in hub.hooks.forget_account:
        forget(account_id)
    for filing in _uploads(hub, account_id):
        if _payers(hub, filing.video.id) <= {account_id}:
            _delete_upload(hub, filing)
    for id, analysis in ANALYSES.scan(hub.store, theirs):
        if analysis.own_key:
            ending.fail(hub, id, _DELETED)
        ANALYSES.change(hub.store, id, lambda old: old.but(account_id=None))
    for table in (REQUESTS.name, LEDGER.name):
        for id, _ in hub.store.query(table, theirs):
            hub.store.delete(table, id)
    ACCOUNTS.delete(hub.store, account_id)
    hub.identity.forget(account_id)


def _uploads(hub: Hub, account_id: str) -> list[Filing]:
    analyses = ANALYSES.scan(hub.store, [("account_id", "==", account_id)])
    filings = VIDEOS.get_many(hub.store, sorted({each.video.id for _, each in analyses}))
    return [filing for filing in filings if filing and filing.alias]


def _payers(hub: Hub, video_id: str) -> set[str]:
    """Those who send the same content share a report, and each may have paid for a version."""
    analyses = ANALYSES.query(hub.store, [("video_id", "==", video_id)])
    return {each.account_id for each in analyses if each.account_id and each.status != "failed"}


def _delete_upload(hub: Hub, filing: Filing) -> None:
    video_id = filing.video.id
    if filing.running:
        ending.fail(hub, filing.running, _DELETED)
    for forget in hub.hooks.forget_video:
        forget(video_id)
    analysis_ids = [id for id, _ in ANALYSES.scan(hub.store, [("video_id", "==", video_id)])]
    for analysis_id in analysis_ids:
        for id, _doc in hub.store.query(PASSAGES.name, [("analysis_id", "==", analysis_id)]):
            PASSAGES.delete(hub.store, id)
        for key in list(hub.blobs.keys(temporary_key(analysis_id, ""))):
            hub.blobs.delete(key)
    for key in list(hub.blobs.keys(video_key(video_id))):
        for frame in load_blob(hub.blobs, key, Report).observed.frames:
            hub.blobs.delete(frame_use_key(frame.sha256, video_id))
            if not any(hub.blobs.keys(frame_use_key(frame.sha256))):
                hub.blobs.delete(frame_key(frame.sha256))
        hub.blobs.delete(key)

    def unfile(transaction: Transaction) -> None:
        documents.withdraw(transaction, VIDEOS.get(transaction, video_id) or filing)
        VIDEOS.delete(transaction, video_id)
        ALIASES.delete(transaction, filing.alias or "")
        # Last, because they are how a deletion that was cut short finds the upload again.
        for analysis_id in analysis_ids:
            ANALYSES.delete(transaction, analysis_id)

    transact(hub.store, unfile)
