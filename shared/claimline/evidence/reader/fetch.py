"""Following a stranger's link, with every hop checked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import httpx

from claimline.errors import RateLimited, Unavailable
from claimline.evidence.reader.addresses import plain_url
from claimline.evidence.reader.http import Garbled, Http, Reply, TooLarge
from claimline.evidence.reader.network import Network
from claimline.method.constants import MAX_REDIRECTS
from claimline.method.messages import message
from claimline.ports.budget import Budget

_REDIRECTS = {301, 302, 303, 307, 308}
_WORTH_DRAINING = 16384


class TooManyRedirects(Exception):
    pass


def guarded_http(contact: str | None, proxy: str | None) -> Http:
    """Build an HTTP client that reaches only public addresses.

    With a proxy we dial nothing else, and checking where a name leads becomes its job.
    """
    return Http(contact, Network(public_only=proxy is None), proxy)


@contextmanager
def follow(
    http: Http, link: str, accept: str, admit: Callable[[httpx.URL], None], budget: Budget
) -> Iterator[Reply]:
    """Fetch a link, and yield the reply at the end of its redirects.

    `admit` raises to stop a hop before it is made.
    """
    url = plain_url(link)
    for _ in range(MAX_REDIRECTS + 1):
        admit(url)
        with http.send(httpx.Request("GET", url, headers={"Accept": accept}), budget) as reply:
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                yield reply
                return
            drain(reply)
            url = plain_url(reply.headers["Location"], url)
    raise TooManyRedirects


def drain(reply: Reply) -> None:
    """Read a short body that we have no use for, so that its connection can be used again."""
    if "Content-Length" in reply.headers and not reply.announces_more_than(_WORTH_DRAINING):
        with suppress(TooLarge, Garbled, Unavailable):
            b"".join(reply.pieces(_WORTH_DRAINING))


def raise_if_passing(reply: Reply) -> None:
    """Raise for an HTTP status that may be temporary: a rate limit, a timeout or a server error."""
    host = reply.url.host
    if reply.status == httpx.codes.TOO_MANY_REQUESTS:
        raise RateLimited(
            message("host.limited", "{host} asks for fewer requests.", host=host),
            retry_after=reply.retry_after,
        )
    if reply.status == httpx.codes.REQUEST_TIMEOUT or httpx.codes.is_server_error(reply.status):
        raise Unavailable(
            message("host.answered", "{host} answered {status}.", host=host, status=reply.status),
            retry_after=reply.retry_after,
        )
