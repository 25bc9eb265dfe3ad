"""The operator's controls."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from claimline.api.dependencies import Body, Id, IdempotencyKey, SignedIn, provided
from claimline.api.routes.me import Me, TheAccounts, TheOwnKeys
from claimline.errors import BadInput
from claimline.hosted.accounts.accounts import MAX_GRANT, require_role
from claimline.hosted.billing.spending import DAYS_KEPT, DailySpending, Spending
from claimline.hosted.storage.records import Entry, Role


def _operator(who: SignedIn) -> None:
    require_role(who, "operator")


router = APIRouter(prefix="/v1/admin", tags=["operator"], dependencies=[Depends(_operator)])

TheSpending = Annotated[DailySpending, provided(lambda service: service.spending)]


class Grant(Body):
    account_id: str = Field(min_length=1, max_length=128, pattern=r"^[!-~]+$")
    credits: int = Field(ge=1, le=MAX_GRANT)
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


@router.post("/grants")
def grant_credits(accounts: TheAccounts, body: Grant, key: IdempotencyKey = None) -> Entry:
    """Add credits to an account.

    A repeated reference grants nothing more, so a payment system may retry.
    """
    reference = body.reference or key
    if not reference:
        raise BadInput("A grant needs a reference, or an Idempotency-Key.")
    return accounts.grant(body.account_id, body.credits, reference, body.note)


@router.put("/accounts/{account_id}/roles")
def set_roles(accounts: TheAccounts, own_keys: TheOwnKeys, account_id: Id, body: Roles) -> Me:
    """Replace an account's roles with those in the request."""
    if not account_id.isascii():
        raise BadInput("That is not an account's id.")
    return Me.of(own_keys, accounts.set_roles(account_id, body.roles))


@router.put("/pause")
def set_pause(spending: TheSpending, body: Pause) -> Pause:
    """Stop new analyses, or allow them again. Those that are running finish."""
    spending.pause(body.paused)
    return body


@router.get("/spend")
def spend(spending: TheSpending, days: Annotated[int, Query(ge=1, le=DAYS_KEPT)] = 7) -> Spending:
    """Return the operator's spending by UTC day, today first."""
    return spending.overview(days)
