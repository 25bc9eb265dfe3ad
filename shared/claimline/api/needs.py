"""What a route can ask for: the service, the caller, and the parameters that routes share."""

from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict

from claimline.hosted import accounts
from claimline.hosted.hub import Hub
from claimline.hosted.records import Account
from claimline.ports.identity import NotSignedIn

_bearer = HTTPBearer(auto_error=False, description="A Firebase ID token, or a local token.")


class Body(BaseModel):
    """The base of request bodies. A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


async def _hub(request: Request) -> Hub:
    hub: Hub = request.app.state.hub
    return hub


TheHub = Annotated[Hub, Depends(_hub)]


def _signed_in(
    hub: TheHub, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Account:
    if bearer is None:
        raise NotSignedIn("Sign in, and send the token as `Authorization: Bearer TOKEN`.")
    return accounts.signed_in(hub, bearer.credentials)


SignedIn = Annotated[Account, Depends(_signed_in)]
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
