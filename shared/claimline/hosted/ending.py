"""The two ways that an analysis ends, and what each gives back."""

import logging

from claimline.errors import ClaimlineError, Unavailable
from claimline.hosted import accounts, documents, own_keys, spending
from claimline.hosted.hub import Hub
from claimline.hosted.records import (
    ANALYSES,
    OWN_KEYS,
    VIDEOS,
    Analysis,
    Filing,
    temporary_key,
)
from claimline.hosted.tables import transact
from claimline.method.constants import DAY, METHOD_VERSION, MINUTE
from claimline.ports.storage import Transaction

log = logging.getLogger(__name__)

MEDIA = "media"
_MAX_RETRIES = 6


def finish_in(
    hub: Hub, transaction: Transaction, analysis: Analysis, filing: Filing, *, unchecked: bool
) -> Filing:
    """The report that is being published is this analysis's last word, for now."""
    again = unchecked and analysis.stopped != "cost_cap" and analysis.retries < _MAX_RETRIES
    due_at = hub.now() + MINUTE * 4**analysis.retries if again else None
    ANALYSES.put(
        transaction, analysis.id, analysis.but(status="complete", finishing=False, due_at=due_at)
    )
    if analysis.ended:
        return filing
    _release(transaction, analysis)
    return filing.but(
        current=analysis.id,
        running=None,
        version=analysis.version,
        method_version=METHOD_VERSION,
        analysed_at=analysis.created_at,
        out_of_date=False,
        stale_at=hub.now() + hub.settings.stale_days * DAY if filing.listed else None,
    )


def fail_in(hub: Hub, transaction: Transaction, analysis_id: str, error: ClaimlineError) -> bool:
    """Refund it, and leave any earlier report up. False if it had already ended."""
    analysis = ANALYSES.get(transaction, analysis_id)
    if analysis is None or analysis.ended:
        return False
    _release(transaction, analysis)
    if analysis.own_key and analysis.account_id and isinstance(error, Unavailable):
        own_keys.quota(hub).give_back_in(transaction, analysis.account_id, analysis.created_at)
    failed = accounts.refund(hub, transaction, analysis).but(
        status="failed",
        reason=str(error),
        code=error.code,
        due_at=None,
        waiting=(),
        checking=(),
        finishing=False,
    )
    ANALYSES.put(transaction, analysis_id, failed)
    if filing := VIDEOS.get(transaction, analysis.video.id):
        kept = filing if filing.current else documents.withdraw(transaction, filing)
        VIDEOS.put(transaction, analysis.video.id, kept.but(running=None))
    return True


def fail(hub: Hub, analysis_id: str, error: ClaimlineError) -> None:
    if transact(hub.store, lambda transaction: fail_in(hub, transaction, analysis_id, error)):
        after_failure(hub, analysis_id, error)


def after_failure(hub: Hub, analysis_id: str, error: ClaimlineError) -> None:
    # Not the message, which can quote a user's address.
    log.warning("The analysis failed.", extra={"event": "analysis_failed", "code": error.code})
    hub.blobs.delete(temporary_key(analysis_id, MEDIA))


def _release(transaction: Transaction, analysis: Analysis) -> None:
    if analysis.own_key:
        OWN_KEYS.delete(transaction, analysis.id)
    spending.book(transaction, analysis.created_at, reserved=-analysis.reserved_usd)
