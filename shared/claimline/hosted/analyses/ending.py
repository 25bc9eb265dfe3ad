"""The two ways that an analysis ends, and what each gives back."""

import logging
from dataclasses import dataclass

from claimline.errors import ClaimlineError, EngineRefused, Unavailable
from claimline.hosted.accounts.accounts import Accounts
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.billing import spending
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import (
    ANALYSES,
    OWN_KEYS,
    VIDEOS,
    Analysis,
    Now,
    VideoRecord,
    temporary_key,
)
from claimline.hosted.storage.tables import transact
from claimline.method.constants import DAY, METHOD_VERSION, MINUTE
from claimline.method.messages import message
from claimline.ports.storage import Blobs, Store, Transaction

log = logging.getLogger(__name__)

MEDIA = "media"
_MAX_RETRIES = 6
_KEY_REFUSED = message(
    "own_key_not_accepted",
    "Gemini did not accept your key. Check that you copied all of it. This used none of today’s "
    "analyses.",
)


@dataclass(frozen=True, kw_only=True)
class Endings:
    store: Store
    blobs: Blobs
    now: Now
    accounts: Accounts
    own_key_quota: Quota
    stale_days: float

    def finish_in(
        self, transaction: Transaction, analysis: Analysis, record: VideoRecord, *, unchecked: bool
    ) -> VideoRecord:
        """Mark an analysis complete, and return the video's record with it as the current one.

        If passages were left unchecked, a retry is scheduled.
        """
        again = unchecked and analysis.stopped != "cost_cap" and analysis.retries < _MAX_RETRIES
        due_at = self.now() + MINUTE * 4**analysis.retries if again else None
        ANALYSES.put(
            transaction,
            analysis.id,
            analysis.but(status="complete", finishing=False, due_at=due_at),
        )
        if analysis.ended:
            return record
        _release(transaction, analysis)
        return record.but(
            current=analysis.id,
            running=None,
            version=analysis.version,
            method_version=METHOD_VERSION,
            analysed_at=analysis.created_at,
            out_of_date=False,
            stale_at=self.now() + self.stale_days * DAY if record.listed else None,
        )

    def fail_in(self, transaction: Transaction, analysis_id: str, error: ClaimlineError) -> bool:
        """Mark an analysis as failed and refund it, leaving any earlier report up.

        Returns False if it had already ended.
        """
        analysis = ANALYSES.get(transaction, analysis_id)
        if analysis is None or analysis.ended:
            return False
        _release(transaction, analysis)
        key_refused = isinstance(error, EngineRefused) and error.code != "content_blocked"
        if analysis.own_key and error.code == "bad_key":
            error = EngineRefused(_KEY_REFUSED, code=error.code)
        nothing_done = key_refused or isinstance(error, Unavailable)
        if analysis.own_key and analysis.account_id and nothing_done:
            self.own_key_quota.give_back_in(transaction, analysis.account_id, analysis.created_at)
        failed = self.accounts.refund(transaction, analysis).but(
            status="failed",
            reason=str(error),
            code=error.code,
            due_at=None,
            waiting=(),
            checking=(),
            finishing=False,
        )
        ANALYSES.put(transaction, analysis_id, failed)
        if record := VIDEOS.get(transaction, analysis.video.id):
            kept = record if record.current else documents.withdraw(transaction, record)
            VIDEOS.put(transaction, analysis.video.id, kept.but(running=None))
        return True

    def fail(self, analysis_id: str, error: ClaimlineError) -> None:
        if transact(self.store, lambda transaction: self.fail_in(transaction, analysis_id, error)):
            self.after_failure(analysis_id, error)

    def after_failure(self, analysis_id: str, error: ClaimlineError) -> None:
        # Not the message, which can quote a user's address.
        log.warning("The analysis failed.", extra={"event": "analysis_failed", "code": error.code})
        self.blobs.delete(temporary_key(analysis_id, MEDIA))


def _release(transaction: Transaction, analysis: Analysis) -> None:
    if analysis.own_key:
        OWN_KEYS.delete(transaction, analysis.id)
    spending.book(transaction, analysis.created_at, reserved=-analysis.reserved_usd)
