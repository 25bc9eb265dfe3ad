"""A user's own Gemini key, which is kept encrypted for as long as its analysis runs."""

import base64
import hashlib
from typing import TYPE_CHECKING

from claimline.errors import EngineRefused, NotConfigured
from claimline.hosted.hub import Hub
from claimline.hosted.quotas import Quota
from claimline.hosted.records import OWN_KEYS, Analysis, SealedKey
from claimline.method.constants import DAY

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def quota(hub: Hub) -> Quota:
    return Quota("analyses with your own key", hub.settings.own_key_analyses)


def seal(hub: Hub, analysis_id: str, key: str) -> SealedKey:
    sealed = _cipher(hub, analysis_id).encrypt(key.encode()).decode()
    return SealedKey(sealed=sealed, expires_at=hub.now() + DAY)


def key_of(hub: Hub, analysis: Analysis) -> str | None:
    """None when the operator pays, as for anything left over after the analysis has ended."""
    if not analysis.own_key or analysis.ended:
        return None
    from cryptography.fernet import InvalidToken

    stored = OWN_KEYS.get(hub.store, analysis.id)
    try:
        return _cipher(hub, analysis.id).decrypt(stored.sealed if stored else "").decode()
    except (InvalidToken, NotConfigured):
        raise EngineRefused("Your key is no longer held. Start the analysis again.") from None


def _cipher(hub: Hub, analysis_id: str) -> "Fernet":
    """One for each analysis, so that a sealed key is of no use under another's name."""
    secret = hub.own_key_secret
    if secret is None:
        raise NotConfigured("This service does not accept your own key.", code="own_key_refused")
    from cryptography.fernet import Fernet

    derived = hashlib.sha256(f"{analysis_id}:{secret}".encode()).digest()
    return Fernet(base64.urlsafe_b64encode(derived))
