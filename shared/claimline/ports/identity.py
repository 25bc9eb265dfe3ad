"""Who is calling."""

from typing import Protocol

from claimline.errors import ClaimlineError
from claimline.method.model import Model


class NotSignedIn(ClaimlineError):
    code = "not_signed_in"


class Caller(Model):
    id: str
    anonymous: bool = False


class Identity(Protocol):
    def verify(self, token: str) -> Caller:
        """Return whose token this is.

        Raises `NotSignedIn` for a bad token, and `Unavailable` when it cannot tell.
        """

    def forget(self, account_id: str) -> None:
        """Delete the sign-in, so that its tokens stop working."""


class TaskGuard(Protocol):
    def admit(self, token: str) -> None:
        """Raise `NotSignedIn` unless the token is the service's own identity."""
