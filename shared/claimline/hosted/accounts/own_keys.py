"""A user's own Gemini key, which is kept encrypted for as long as its analysis runs."""

import base64
import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from claimline.errors import EngineRefused, NotConfigured
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.storage.records import OWN_KEYS, Analysis, Now, SealedKey
from claimline.method.constants import DAY
from claimline.ports.storage import Store

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

    from claimline.ports.engine import Engine


@dataclass(frozen=True)
class OwnKeys:
    store: Store
    now: Now
    quota: Quota
    secret: Callable[[], str | None]
    """None where users' own keys are not accepted."""
    engine_for: Callable[[str | None], AbstractContextManager["Engine"]]
    """An engine for one task: on a user's key, or with None on the operator's."""

    def left(self, account_id: str) -> int:
        return self.quota.left(self.store, account_id, self.now())

    def seal(self, analysis_id: str, key: str) -> SealedKey:
        sealed = self._cipher(analysis_id).encrypt(key.encode()).decode()
        with self.engine_for(key):  # Refuses what cannot be a key, without calling the model.
            return SealedKey(sealed=sealed, expires_at=self.now() + DAY)

    def key_of(self, analysis: Analysis) -> str | None:
        """Return the user's decrypted key for a running analysis, or None if the operator pays or
        it has ended.
        """
        if not analysis.own_key or analysis.ended:
            return None
        from cryptography.fernet import InvalidToken

        stored = OWN_KEYS.get(self.store, analysis.id)
        try:
            return self._cipher(analysis.id).decrypt(stored.sealed if stored else "").decode()
        except (InvalidToken, NotConfigured):
            raise EngineRefused("Your key is no longer held. Start the analysis again.") from None

    def _cipher(self, analysis_id: str) -> "Fernet":
        """Derive the cipher for one analysis, so that its sealed key is of no use to another."""
        secret = self.secret()
        if secret is None:
            raise NotConfigured(
                "This service does not accept your own key.", code="own_key_refused"
            )
        from cryptography.fernet import Fernet

        derived = hashlib.sha256(f"{analysis_id}:{secret}".encode()).digest()
        return Fernet(base64.urlsafe_b64encode(derived))
