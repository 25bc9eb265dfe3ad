"""Sign-in tokens made on this machine. Only their hashes are stored."""

import hashlib
import secrets

from claimline.ports.identity import Caller, NotSignedIn
from claimline.ports.storage import Store

_TOKENS = "tokens"


class LocalIdentity:
    def __init__(self, store: Store) -> None:
        self._store = store

    def issue(self, account_id: str) -> str:
        token = "clm_" + secrets.token_urlsafe(32)
        self._store.put(_TOKENS, _hashed(token), {"account_id": account_id})
        return token

    def verify(self, token: str) -> Caller:
        found = self._store.get(_TOKENS, _hashed(token))
        if found is None:
            raise NotSignedIn("This sign-in token is not known.")
        return Caller(id=found["account_id"])

    def forget(self, account_id: str) -> None:
        for hashed, _ in self._store.query(_TOKENS, [("account_id", "==", account_id)]):
            self._store.delete(_TOKENS, hashed)


class ClosedTaskGuard:
    """Refuses every request.

    Local workers call their handlers directly, so no request is ever a task.
    """

    def admit(self, token: str) -> None:
        raise NotSignedIn("This server takes no tasks over HTTP.")


def _hashed(token: str) -> str:
    # 256 random bits cannot be guessed, so a salt or a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
