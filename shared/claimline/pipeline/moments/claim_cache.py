"""Cards for claims that were checked recently. It knows no account and no video."""

from dataclasses import dataclass

from claimline.method.claims.same_claim import claim_key
from claimline.method.constants import CLAIM_CACHE_SECONDS, HOUR
from claimline.method.ids import digest
from claimline.method.report.card import Card
from claimline.pipeline.moments.claim_check import AskedClaim
from claimline.ports.clock import Clock
from claimline.ports.storage import Transaction

COLLECTION = "cards"
FORMAT = 1


@dataclass(frozen=True)
class ClaimCache:
    store: Transaction
    setup: str
    """Changes with the engine, the method, and what is searched."""
    clock: Clock

    def get(self, asked: AskedClaim) -> Card | None:
        kept = self.store.get(COLLECTION, self._id(asked))
        if kept is None or kept["format"] != FORMAT or kept["expires_at"] <= self._now():
            return None
        return Card.model_validate_json(kept["body"])

    def put(self, asked: AskedClaim, card: Card) -> None:
        if card.final:
            # To the hour, so that it cannot be matched with the moment that a quota was used.
            expires_at = (self._now() + CLAIM_CACHE_SECONDS) // HOUR * HOUR
            kept = {"format": FORMAT, "expires_at": expires_at, "body": card.model_dump_json()}
            self.store.put(COLLECTION, self._id(asked), kept)

    def _id(self, asked: AskedClaim) -> str:
        told = asked.unclear, asked.speaker, asked.as_of, asked.language
        return digest(self.setup, claim_key(asked.claim, asked.context), *told)

    def _now(self) -> float:
        return self.clock().timestamp()
