"""The accounts that an operator makes and finds by name, where there is no Firebase Auth."""

import secrets
from collections.abc import Iterable
from typing import get_args

from claimline.errors import BadInput
from claimline.hosted.accounts.accounts import MAX_GRANT, Accounts
from claimline.hosted.storage.records import ACCOUNTS, OWNER, Account, Role
from claimline.language.text import normalise
from claimline.ports.storage import Store

_MAX_NAME_CHARS = 100


def add(accounts: Accounts, name: str, roles: Iterable[str], credits: int, *, adult: bool) -> str:
    """Create a named account, and return its id."""
    name = normalise(name.encode(errors="replace").decode())
    if not 0 < len(name) <= _MAX_NAME_CHARS:
        raise BadInput(f"A name has 1 to {_MAX_NAME_CHARS} characters.")
    new = Account(id=f"u{secrets.token_hex(10)}", name=name, adult=adult, roles=named_roles(roles))
    ACCOUNTS.put(accounts.store, new.id, new)
    if credits:
        accounts.grant(new.id, credits, f"opening:{new.id}")
    return new.id


def owner(accounts: Accounts) -> Account:
    """Create or return the account of whoever runs `serve`. Its credits are granted only once."""
    accounts.grant(OWNER, MAX_GRANT, f"opening:{OWNER}")
    return accounts.update(OWNER, lambda old: old.but(name=OWNER, adult=True, roles=get_args(Role)))


def find(store: Store, id_or_name: str) -> str:
    if ACCOUNTS.get(store, id_or_name):
        return id_or_name
    ids = [id for id, account in ACCOUNTS.scan(store) if account.name == id_or_name]
    if len(ids) != 1:
        found = f"{len(ids)} accounts are" if ids else "No account is"
        raise BadInput(
            f"{found} called {id_or_name[:40]!r}. `claimline user list` shows their ids."
        )
    return ids[0]


def named_roles(names: Iterable[str]) -> tuple[Role, ...]:
    known: tuple[Role, ...] = get_args(Role)
    if unknown := sorted(set(names) - set(known)):
        raise BadInput(f"There is no role called {unknown[0][:40]!r}. Choose {' or '.join(known)}.")
    return tuple(role for role in known if role in names)
