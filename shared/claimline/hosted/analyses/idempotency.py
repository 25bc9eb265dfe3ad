"""A request that is sent again under the same key gets the first one's result."""

from dataclasses import dataclass

from claimline.errors import BadInput
from claimline.hosted.storage.records import REQUESTS, AnsweredRequest
from claimline.method.constants import DAY
from claimline.method.ids import digest
from claimline.ports.storage import Transaction


@dataclass(frozen=True)
class IdempotentRequest:
    """A request whose result is remembered under its idempotency key.

    Call both methods inside the transaction that does the work. With no key they do nothing.
    """

    account_id: str
    key: str | None
    fingerprint: str
    """A digest of what is asked, the route included."""

    def earlier(self, source: Transaction, now: float) -> str | None:
        found = REQUESTS.get(source, digest(self.account_id, self.key)) if self.key else None
        if found is None or found.expires_at <= now:
            return None
        if found.fingerprint != self.fingerprint:
            raise BadInput(
                "That Idempotency-Key was used for a different request.", code="key_reused"
            )
        return found.result

    def remember(self, transaction: Transaction, result: str, now: float) -> None:
        if self.key:
            record = AnsweredRequest(
                account_id=self.account_id,
                fingerprint=self.fingerprint,
                result=result,
                expires_at=now + DAY,
            )
            REQUESTS.put(transaction, digest(self.account_id, self.key), record)
