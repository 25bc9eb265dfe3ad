"""Connecting the browser extension to an account, and revoking it."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from claimline.api.dependencies import Body, Id, SignedIn, TheStore, Viewer, provided
from claimline.hosted.accounts import extensions
from claimline.hosted.accounts.accounts import require_full_account
from claimline.hosted.accounts.extensions import Extension
from claimline.method.model import Model
from claimline.ports.clock import Clock

router = APIRouter(prefix="/v1/me/extensions", tags=["account"])
TheClock = Annotated[Clock, provided(lambda service: service.clock)]


class NewExtension(Body):
    sha256: str = Field(pattern="^[0-9a-f]{64}$", description="Of a token that begins `clx_`.")
    name: str = Field("", max_length=60)


class Connected(Model):
    extensions: list[Extension]


@router.post("", status_code=201)
def connect_extension(
    store: TheStore, clock: TheClock, who: SignedIn, body: NewExtension
) -> Extension:
    """Connect a browser extension to your account, by the hash of its token.

    Its token can check, analyse, vote, suggest and appeal, and nothing else.
    """
    owner = require_full_account(who).id
    new = Extension(id=body.sha256, account_id=owner, name=body.name, connected_at=clock())
    return extensions.connect(store, new)


@router.get("")
def connected_extensions(store: TheStore, who: SignedIn) -> Connected:
    """List the extensions that are connected to your account, oldest first."""
    return Connected(extensions=extensions.connected_to(store, who.id))


@router.delete("/this", status_code=204)
def disconnect_extension(store: TheStore, who: Viewer) -> None:
    """Revoke the extension's token that this request carries."""
    extensions.revoke(store, who.id, who.extension_id or "")


@router.delete("/{extension_id}", status_code=204)
def revoke_extension(store: TheStore, who: SignedIn, extension_id: Id) -> None:
    """Revoke one of your extensions. Its token stops working at once."""
    extensions.revoke(store, who.id, extension_id)
