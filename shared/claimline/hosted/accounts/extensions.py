"""Tokens for the browser extension. It makes its own, and we are only ever given the hash."""

from datetime import datetime

from claimline.hosted.errors import Conflict, NotFound
from claimline.hosted.storage.tables import Table
from claimline.method.ids import sha256
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.ports.identity import NotSignedIn
from claimline.ports.storage import Store, Transaction

TOKEN_PREFIX = "clx_"
_MAX_CONNECTED = 20


class Extension(Model):
    id: str
    """The SHA-256 of its token."""
    account_id: str
    name: str
    connected_at: datetime


EXTENSIONS = Table("extensions", Extension, ("account_id",))


def holding(store: Store, token: str) -> Extension:
    if (found := EXTENSIONS.get(store, sha256(token))) is None:
        raise NotSignedIn("This extension is not connected, or was revoked.")
    return found


def connected_to(store: Store, account_id: str) -> list[Extension]:
    found = EXTENSIONS.query(store, [("account_id", "==", account_id)])
    return sorted(found, key=lambda each: each.connected_at)


def connect(store: Store, new: Extension) -> Extension:
    if len(connected_to(store, new.account_id)) >= _MAX_CONNECTED:
        why = message("many_extensions", "{n} are connected. Revoke one first.", n=_MAX_CONNECTED)
        raise Conflict(why)

    def work(transaction: Transaction) -> Extension:
        old = EXTENSIONS.get(transaction, new.id)
        if old and old.account_id != new.account_id:
            raise Conflict("That token is in use.")
        return old or EXTENSIONS.put(transaction, new.id, new)

    return store.transact(work)


def revoke(store: Store, account_id: str, id: str) -> None:
    found = EXTENSIONS.get(store, id)
    if found is None or found.account_id != account_id:
        raise NotFound("You have no such extension.")
    EXTENSIONS.delete(store, id)


def revoke_all(store: Store, account_id: str) -> None:
    for each in connected_to(store, account_id):
        EXTENSIONS.delete(store, each.id)
