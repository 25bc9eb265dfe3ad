"""What a route can ask for: a use case, the caller, and the parameters that routes share."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from claimline.hosted.accounts import accounts
from claimline.hosted.errors import Forbidden
from claimline.hosted.storage.records import Account
from claimline.method.report.occasion import Occasion
from claimline.ports.identity import Identity, NotSignedIn
from claimline.ports.storage import Store
from claimline.wiring.service import Service

_bearer = HTTPBearer(auto_error=False, description="A Firebase ID token, or a local token.")


class Body(BaseModel):
    """The base of request bodies. A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Said(Body):
    """The base of request bodies with words to check, which may give their date and language."""

    as_of: str | None = Field(
        None, max_length=40, description="The day on which the words were said, as 2024-03-31."
    )
    language: str | None = Field(None, max_length=40, description="The language spoken, as `fr`.")

    @property
    def occasion(self) -> Occasion:
        return Occasion.of(self.as_of, self.language)


def provided(pick: Callable[[Service], object]) -> Any:
    """Make a FastAPI dependency that hands a route one part of the service.

    `pick` runs on the event loop, so it must not wait on a network.
    """

    async def dependency(request: Request) -> object:
        return pick(request.app.state.service)

    return Depends(dependency)


TheStore = Annotated[Store, provided(lambda service: service.store)]


def _signed_in(
    identity: Annotated[Identity, provided(lambda service: service.identity)],
    store: TheStore,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Account:
    if bearer is None:
        raise NotSignedIn("Sign in, and send the token as `Authorization: Bearer TOKEN`.")
    return accounts.signed_in(identity, store, bearer.credentials)


async def _sign_in_later(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Callable[[], Account]:
    service: Service = request.app.state.service
    return lambda: _signed_in(service.identity, service.store, bearer)


Viewer = Annotated[Account, Depends(_signed_in)]
"""For the few routes that an extension's token may use too."""


async def _in_person(who: Viewer) -> Account:
    if who.extension_id:
        raise Forbidden("The extension cannot do this. Use the web client.", code="extension_token")
    return who


SignedIn = Annotated[Account, Depends(_in_person)]
SignIn = Annotated[Callable[[], Account], Depends(_sign_in_later)]
"""For a route that needs an account only for some answers."""
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=255,
        description="Send a request again under the same key, within a day, for the same result.",
    ),
]
Id = Annotated[str, Path(max_length=128)]
PageSize = Annotated[int, Query(ge=1, le=100)]
