"""The caller's own account."""

from typing import Annotated, Any, Self

from fastapi import APIRouter, Query, Response

from claimline.api.dependencies import Id, PageSize, SignedIn, Viewer, provided
from claimline.hosted.accounts.account_data import AccountData
from claimline.hosted.accounts.accounts import Accounts
from claimline.hosted.accounts.own_keys import OwnKeys
from claimline.hosted.analyses.own_analyses import OwnAnalysis
from claimline.hosted.reports.owners_view import OwnersView
from claimline.hosted.storage.records import Account, Entry, Role
from claimline.method.model import Model
from claimline.method.report.report import Report

router = APIRouter(prefix="/v1/me", tags=["account"])

TheAccounts = Annotated[Accounts, provided(lambda service: service.accounts)]
TheOwnKeys = Annotated[OwnKeys, provided(lambda service: service.own_keys)]
TheView = Annotated[OwnersView, provided(lambda service: service.owners_view)]
TheData = Annotated[AccountData, provided(lambda service: service.account_data)]


class Me(Model):
    id: str
    name: str
    credits: int
    adult: bool
    anonymous: bool
    roles: tuple[Role, ...]
    own_key_analyses_left: int

    @classmethod
    def of(cls, own_keys: OwnKeys, who: Account) -> Self:
        left = own_keys.left(who.id)
        return cls.model_validate(dict(who) | {"own_key_analyses_left": left})


class Analyses(Model):
    analyses: list[OwnAnalysis]


class Ledger(Model):
    entries: list[Entry]
    next: int | None
    """The cursor of the next page."""


@router.get("")
def me(own_keys: TheOwnKeys, who: Viewer) -> Me:
    """Return the account that the token belongs to."""
    return Me.of(own_keys, who)


@router.post("/adult")
def attest_adult(accounts: TheAccounts, own_keys: TheOwnKeys, who: Viewer) -> Me:
    """State that you are 18 or older. Takes no body."""
    return Me.of(own_keys, accounts.attest_adult(who).but(roles=who.roles))


@router.get("/ledger")
def ledger(
    accounts: TheAccounts,
    who: SignedIn,
    limit: PageSize = 50,
    cursor: Annotated[int | None, Query(ge=1, le=2**53)] = None,
) -> Ledger:
    """List your grants, charges and refunds, newest first."""
    entries = accounts.ledger(who.id, limit, cursor)
    more = entries and entries[-1].number > 1
    return Ledger(entries=entries, next=entries[-1].number if more else None)


@router.get("/analyses")
def own_analyses(data: TheData, who: SignedIn) -> Analyses:
    """List what you have had analysed or have uploaded, newest first."""
    return Analyses(analyses=data.analyses.of(who.id))


@router.get("/analyses/{video_id}")
def own_report(view: TheView, who: SignedIn, video_id: Id, response: Response) -> Report:
    """Return the report of your upload, with what others are not shown: the words cut from the last
    version, for as long as that exists, and the names of your documents that it set aside.
    """
    response.headers["Cache-Control"] = "private, no-store"
    return view.report(who, video_id)


@router.delete("/analyses/{video_id}", status_code=204)
def delete_analysis(data: TheData, who: SignedIn, video_id: Id) -> None:
    """Remove an analysis from your list.

    An upload's report is deleted with it, and any other stays.
    """
    data.analyses.delete(who.id, video_id)


@router.get("/export")
def export_account(data: TheData, who: SignedIn, response: Response) -> dict[str, Any]:
    """Download everything that is stored about the account."""
    response.headers["Content-Disposition"] = 'attachment; filename="claimline-account.json"'
    return data.export(who)


@router.delete("", status_code=204)
def delete_account(data: TheData, who: SignedIn) -> None:
    """Delete your account for good, with its credits, its ledger and its unlisted reports."""
    data.delete(who.id)
