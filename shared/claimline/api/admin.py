"""The operator's controls."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from claimline.api.me import Me
from claimline.api.needs import Body, Id, IdempotencyKey, SignedIn, TheHub
from claimline.errors import BadInput
from claimline.hosted import accounts, spending
from claimline.hosted.records import Entry, Role
from claimline.hosted.spending import DaySpend
from claimline.method.constants import DAY
from claimline.method.model import Model


def _operator(who: SignedIn) -> None:
    accounts.require_role(who, "operator")


router = APIRouter(prefix="/v1/admin", tags=["operator"], dependencies=[Depends(_operator)])


class Grant(Body):
    account_id: str = Field(min_length=1, max_length=128, pattern=r"^[!-~]+$")
    credits: int = Field(ge=1, le=accounts.MAX_GRANT)
    reference: str | None = Field(
        None,
        min_length=1,
        max_length=255,
        description="The payment's id. Default: the Idempotency-Key. One grants once, for ever.",
    )
    note: str = Field("", max_length=200)


class Roles(Body):
    roles: list[Role] = Field(max_length=10)


class Pause(Body):
    paused: bool


class Spending(Model):
    paused: bool
    daily_cap_usd: float
    days: list[DaySpend]


@router.post("/grants")
def grant_credits(hub: TheHub, body: Grant, key: IdempotencyKey = None) -> Entry:
    """For a payment system to call, as often as it likes."""
    reference = body.reference or key
    if not reference:
        raise BadInput("A grant needs a reference, or an Idempotency-Key.")
    return accounts.grant(hub, body.account_id, body.credits, reference, body.note)


@router.put("/accounts/{account_id}/roles")
def set_roles(hub: TheHub, account_id: Id, body: Roles) -> Me:
    """These roles take the place of the account's."""
    if not account_id.isascii():
        raise BadInput("That is not an account's id.")
    return Me.of(hub, accounts.set_roles(hub, account_id, body.roles))


@router.put("/pause")
def set_pause(hub: TheHub, body: Pause) -> Pause:
    """Stop new analyses, or allow them again. Those that are running finish."""
    spending.pause(hub, body.paused)
    return body


@router.get("/spend")
def spend(hub: TheHub, days: Annotated[int, Query(ge=1, le=spending.DAYS_KEPT)] = 7) -> Spending:
    """By UTC day, today first."""
    return Spending(
        paused=spending.is_paused(hub),
        daily_cap_usd=hub.settings.daily_cap_usd,
        days=[spending.spend_on(hub, hub.now() - ago * DAY) for ago in range(days)],
    )
