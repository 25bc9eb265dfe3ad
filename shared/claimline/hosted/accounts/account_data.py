"""Taking an account's data away, and deleting it."""

from dataclasses import dataclass
from typing import Any, Protocol

from claimline.hosted.accounts.extensions import EXTENSIONS, connected_to
from claimline.hosted.analyses.own_analyses import OwnAnalyses, OwnAnalysis
from claimline.hosted.billing.purchases import Purchases
from claimline.hosted.errors import NotFound
from claimline.hosted.reports.reading import Reports
from claimline.hosted.storage.records import (
    ACCOUNTS,
    ANALYSES,
    LEDGER,
    REQUESTS,
    UPLOADS,
    Account,
)
from claimline.ports.identity import Identity
from claimline.ports.storage import Filter, Store

EXPORT_FORMAT = 1


class OtherData(Protocol):
    """Exports and deletes what another package stores about an account.

    Each call may be made twice.
    """

    def export_account(self, account_id: str) -> dict[str, Any]: ...

    def forget_account(self, account_id: str) -> None: ...


@dataclass(frozen=True, kw_only=True)
class AccountData:
    store: Store
    identity: Identity
    analyses: OwnAnalyses
    reports: Reports
    community: OtherData
    purchases: Purchases

    def export(self, who: Account) -> dict[str, Any]:
        """Return everything that is stored under the account's id."""
        theirs: list[Filter] = [("account_id", "==", who.id)]
        entries = sorted(
            (entry for _, entry in LEDGER.scan(self.store, theirs)), key=lambda e: e.number
        )
        sections: dict[str, Any] = {
            "format": EXPORT_FORMAT,
            "account": who.model_dump(mode="json"),
            "ledger": [entry.model_dump(mode="json") for entry in entries],
            "extensions": [e.model_dump(mode="json") for e in connected_to(self.store, who.id)],
            "purchases": [
                each.model_dump(
                    mode="json", include={"id", "created_at", "pack", "payment", "credited"}
                )
                for each in self.purchases.of(who.id)
            ],
            "analyses": [
                {"id": id, "video_id": each.video.id}
                | each.model_dump(include={"status", "created_at", "credits", "own_key"})
                for id, each in ANALYSES.scan(self.store, theirs)
            ],
            "unlisted_reports": [self._upload(a) for a in self.analyses.of(who.id) if a.upload],
        }
        return sections | self.community.export_account(who.id)

    def delete(self, account_id: str) -> None:
        """Delete an account with its ledger, votes and uploads.

        Public reports stay, with no trace of who paid. The sign-in goes last, so that a deletion
        which is cut short can be asked for again.
        """
        theirs: list[Filter] = [("account_id", "==", account_id)]
        self.community.forget_account(account_id)
        self.purchases.forget_account(account_id)
        for each in self.analyses.of(account_id):
            self.analyses.let_go(account_id, each.video_id)
        for table in (REQUESTS.name, LEDGER.name, EXTENSIONS.name, UPLOADS.name):
            for id, _ in self.store.query(table, theirs):
                self.store.delete(table, id)
        ACCOUNTS.delete(self.store, account_id)
        self.identity.forget(account_id)

    def _upload(self, upload: OwnAnalysis) -> dict[str, Any]:
        """Describe an upload for the export, with its whole report and transcript if they still
        exist.
        """
        about: dict[str, Any] = {"video_id": upload.video_id, "title": upload.title}
        try:
            return about | {"report": self.reports.whole(upload.video_id).model_dump(mode="json")}
        except NotFound:
            return about | {"report": None}
