"""The one request that each catalogue makes."""

import httpx

from claimline.errors import RateLimited, Unavailable
from claimline.method.messages import message
from claimline.ports.budget import Budget
from claimline.system.tls import trusted_roots

_TIMEOUT_SECONDS = 10


def get(
    url: str, query: dict[str, str], budget: Budget, headers: dict[str, str] | None = None
) -> httpx.Response:
    """Send a GET request to YouTube.

    Raises `Unavailable` for the failures that may pass; the caller reads any other reply.
    """
    try:
        timeout = budget.timeout(_TIMEOUT_SECONDS)
        reply = httpx.get(
            url, params=query, headers=headers, timeout=timeout, verify=trusted_roots()
        )
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        # The client's own message can quote a header, and so the key.
        raise Unavailable(
            message(
                "youtube.unreachable",
                "YouTube could not be reached ({cause}).",
                cause=type(error).__name__,
            )
        ) from None
    if reply.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise RateLimited(
            message("youtube.limited", "YouTube is limiting our requests. Try again later.")
        )
    if reply.is_server_error:
        raise unreadable(reply)
    return reply


def unreadable(reply: httpx.Response) -> Unavailable:
    return Unavailable(
        message(
            "youtube.unusable",
            "YouTube gave no usable answer (HTTP {status}).",
            status=reply.status_code,
        )
    )
