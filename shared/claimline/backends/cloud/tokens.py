"""Admits the calls that Cloud Tasks, Cloud Scheduler and Eventarc make as our own accounts."""

import json
import threading
import time
from collections.abc import Callable, Collection
from http import HTTPStatus

from google.auth import jwt, transport
from google.auth.exceptions import TransportError
from google.auth.transport import Response
from google.auth.transport.requests import Request
from google.oauth2 import id_token

from claimline.errors import Unavailable
from claimline.method.constants import MINUTE
from claimline.ports.identity import NotSignedIn

CLOCK_SKEW_SECONDS = 10
HTTP_SECONDS = 10
MALFORMED = (ValueError, TypeError, AttributeError, RecursionError)
"""What google-auth raises for a bad token, whose header and claims can be any JSON."""

_ISSUERS = ("https://accounts.google.com", "accounts.google.com")
_SIGNATURE_REMOVED = ".SIGNATURE_REMOVED_BY_GOOGLE"
_REFUSAL = "Only the service itself may call this."


class _KeptReply(transport.Request):
    """Fetches Google's keys at most once a minute, where the library would for each token."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._reply: Response | None = None
        self._fetched = 0.0

    def __call__(self, url: str, *_: object, **__: object) -> Response:
        with self._lock:
            if self._reply is None or self._clock() - self._fetched >= MINUTE:
                self._reply, self._fetched = _fetch(url), self._clock()
            return self._reply


class OidcTaskGuard:
    def __init__(
        self,
        accounts: Collection[str],
        urls: Collection[str],
        certificates_url: str,
        clock: Callable[[], float] = time.monotonic,
        *,
        behind_iam: bool = False,
    ) -> None:
        """Admit a token only if it is made out to one of `urls`, by one of `accounts`.

        `behind_iam` says that Cloud Run has checked the signature and the audience already. It may
        then remove the signature, and Eventarc's audience is an address with a hash in it, which
        a function cannot be told before it exists.
        """
        self._behind_iam = behind_iam
        self._accounts = list(accounts)
        self._audiences = [_audience(url) for url in urls]
        self._certificates_url = certificates_url
        self._certificates = _KeptReply(clock)

    def admit(self, token: str) -> None:
        try:
            claims = self._claims(token)
        except MALFORMED:
            raise NotSignedIn(_REFUSAL) from None
        if not (
            claims.get("iss") in _ISSUERS
            and (self._behind_iam or _audience(str(claims.get("aud"))) in self._audiences)
            and claims.get("email") in self._accounts
            and claims.get("email_verified") is True
        ):
            raise NotSignedIn(_REFUSAL)

    def _claims(self, token: str) -> dict[str, object]:
        if self._behind_iam and token.endswith(_SIGNATURE_REMOVED):
            unsigned = token.removesuffix(_SIGNATURE_REMOVED) + "."
            return dict(jwt.decode(unsigned, verify=False))  # type: ignore[no-untyped-call]
        claims = id_token.verify_token(
            token,
            self._certificates,
            certs_url=self._certificates_url,
            clock_skew_in_seconds=CLOCK_SKEW_SECONDS,
        )
        return dict(claims)


def _fetch(url: str) -> Response:
    try:
        reply: Response = Request()(url, timeout=HTTP_SECONDS)
        if reply.status == HTTPStatus.OK and json.loads(reply.data):
            return reply
        problem = f"status {reply.status}"
    except (TransportError, ValueError) as error:
        problem = type(error).__name__
    raise Unavailable(f"Google's certificates could not be fetched: {problem}.")


def _audience(url: str) -> str:
    """Return a function's address without its last slash, or the query that Eventarc adds."""
    return url.partition("?")[0].rstrip("/")
