"""`claimline user`: accounts, their tokens, credits and roles."""

import secrets
from typing import Annotated

import typer

from claimline.backends.local.identity import LocalIdentity
from claimline.cli.console import AsJson, DataDir, Offline, out, plain, print_json
from claimline.errors import BadInput
from claimline.hosted.accounts import accounts, extensions
from claimline.hosted.storage.records import ACCOUNTS, Account
from claimline.tools import local_accounts
from claimline.wiring.service import Service

user = typer.Typer(help="Manage the service's accounts.", rich_markup_mode=None)

_Who = Annotated[str, typer.Argument(metavar="ACCOUNT", help="Its id, or a local account's name.")]


@user.command()
def add(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    adult: Annotated[bool, typer.Option("--adult", help="They are 18 or older.")] = False,
    credits: Annotated[int, typer.Option(min=0, max=accounts.MAX_GRANT, metavar="N")] = 0,
    role: Annotated[list[str] | None, typer.Option(help="moderator or operator.")] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
    offline: Offline = False,
) -> None:
    """Make a local account, and print its token. The token cannot be shown again."""
    service = Service(data_dir=data_dir, offline=offline)
    identity = local_identity(service)
    account_id = local_accounts.add(service.accounts, name, role or (), credits, adult=adult)
    _show_token(account_id, identity.issue(account_id), as_json)


@user.command()
def token(
    who: _Who, as_json: AsJson = False, data_dir: DataDir = None, offline: Offline = False
) -> None:
    """Give a local account a new token. Its old ones stop working, and so do its extensions'."""
    service = Service(data_dir=data_dir, offline=offline)
    identity, account_id = local_identity(service), _found(service, who)
    identity.forget(account_id)
    extensions.revoke_all(service.store, account_id)
    _show_token(account_id, identity.issue(account_id), as_json)


@user.command()
def credits(
    who: _Who,
    amount: Annotated[int, typer.Argument(metavar="N", min=1, max=accounts.MAX_GRANT)],
    as_json: AsJson = False,
    data_dir: DataDir = None,
    offline: Offline = False,
) -> None:
    """Grant credits to an account."""
    service = Service(data_dir=data_dir, offline=offline)
    account_id = _found(service, who)
    service.accounts.grant(account_id, amount, secrets.token_hex(16))
    _show(accounts.account(service.store, account_id), as_json)


@user.command()
def roles(
    who: _Who,
    names: Annotated[list[str] | None, typer.Argument(metavar="[ROLE]...")] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
    offline: Offline = False,
) -> None:
    """Set an account's roles: moderator, operator, both or none."""
    service = Service(data_dir=data_dir, offline=offline)
    _show(
        service.accounts.set_roles(_found(service, who), local_accounts.named_roles(names or ())),
        as_json,
    )


@user.command("list")
def list_accounts(
    as_json: AsJson = False, data_dir: DataDir = None, offline: Offline = False
) -> None:
    """Show every account."""
    found = [
        account for _, account in ACCOUNTS.scan(Service(data_dir=data_dir, offline=offline).store)
    ]
    if as_json:
        print_json([account.model_dump(mode="json") for account in found])
        return
    for account in found:
        _show(account, as_json=False)


@user.command()
def delete(
    who: _Who, as_json: AsJson = False, data_dir: DataDir = None, offline: Offline = False
) -> None:
    """Delete an account, with its credits, its ledger and its unlisted reports."""
    service = Service(data_dir=data_dir, offline=offline)
    account_id = _found(service, who)
    service.account_data.delete(account_id)
    if as_json:
        print_json({"id": account_id})
    else:
        out.print(plain(f"Deleted {account_id}."))


def local_identity(service: Service) -> LocalIdentity:
    if service.is_cloud:
        raise BadInput("On the cloud back end, people sign in through Firebase Auth.")
    return LocalIdentity(service.store)


def _found(service: Service, who: str) -> str:
    # A Firebase account has no record here until something about it changes.
    return who if service.is_cloud else local_accounts.find(service.store, who)


def _show_token(account_id: str, token: str, as_json: bool) -> None:
    if as_json:
        print_json({"id": account_id, "token": token})
    else:
        out.print(f"Account: {account_id}\nToken:   {token}", soft_wrap=True)


def _show(account: Account, as_json: bool) -> None:
    if as_json:
        print_json(account)
        return
    marks = ", ".join([f"credits: {account.credits}", *["adult"] * account.adult, *account.roles])
    out.print(plain(f"{account.id}  {account.name}  ({marks})"), soft_wrap=True)
