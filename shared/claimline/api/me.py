"""The caller's own account."""

from typing import Annotated, Any, Self

from fastapi import APIRouter, Query, Response

from claimline.api.needs import PageSize, SignedIn, TheHub
from claimline.hosted import accounts, leaving, own_keys
from claimline.hosted.hub import Hub
from claimline.hosted.records import Account, Entry, Role
from claimline.method.model import Model

router = APIRouter(prefix="/v1/me", tags=["account"])


class Me(Model):
    id: str
    name: str
    credits: int
    adult: bool
    anonymous: bool
    roles: tuple[Role, ...]
    own_key_analyses_left: int

    @classmethod
    def of(cls, hub: Hub, who: Account) -> Self:
        left = own_keys.quota(hub).left(hub, who.id)
        return cls.model_validate(dict(who) | {"own_key_analyses_left": left})


class Ledger(Model):
    entries: list[Entry]
    next: int | None
    """The cursor of the next page."""


@router.get("")
def me(hub: TheHub, who: SignedIn) -> Me:
    """Who the token belongs to."""
    return Me.of(hub, who)


@router.post("/adult")
def attest_adult(hub: TheHub, who: SignedIn) -> Me:
    """State that you are 18 or older. Takes no body."""
    return Me.of(hub, accounts.attest_adult(hub, who))


@router.get("/ledger")
def ledger(
    hub: TheHub,
    who: SignedIn,
    limit: PageSize = 50,
    cursor: Annotated[int | None, Query(ge=1, le=2**53)] = None,
) -> Ledger:
    """Every grant, charge and refund, newest first."""
    entries = accounts.ledger(hub, who.id, limit, cursor)
    more = entries and entries[-1].number > 1
    return Ledger(entries=entries, next=entries[-1].number if more else None)


@router.get("/export")
def export_account(hub: TheHub, who: SignedIn, response: Response) -> dict[str, Any]:
    """Everything that is stored about the account."""
    response.headers["Content-Disposition"] = 'attachment; filename="claimline-account.json"'
    return leaving.export(hub, who)


@router.delete("", status_code=204)
def delete_account(hub: TheHub, who: SignedIn) -> None:
    """For good, with its credits, its ledger and its unlisted reports."""
    leaving.delete_account(hub, who.id)
