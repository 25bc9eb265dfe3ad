"""One HTTP exchange, bounded in time and size.

Requests go straight to the connection pool, not through `httpx.Client`, which would keep cookies
between users, inflate a reply without limit and log each address, claim and all.
"""

import ssl
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from urllib.parse import quote

import httpcore
import httpx

from claimline.errors import OutOfTime, Unavailable
from claimline.evidence.reader.network import Network, until
from claimline.method.constants import DAY
from claimline.method.messages import message
from claimline.ports.budget import Budget
from claimline.system.tls import trusted_roots

ROBOT_NAME = "Claimline"

_PIECE = 65536
_IDLE_CONNECTIONS = 32
_IDLE_SECONDS = 20.0
_FAILURES = (
    httpcore.NetworkError,
    httpcore.ProtocolError,
    httpcore.ProxyError,
    httpcore.TimeoutException,
)


class TooLarge(Exception):
    pass


class Garbled(Exception):
    """The reply's compression is unknown or broken."""


def user_agent(contact: str | None) -> str:
    reach = f"; {quote(contact.strip(), safe='@+:/')}" if contact else ""
    return f"{ROBOT_NAME}/{version('claimline')} (fact-checking bot{reach})"


@contextmanager
def time_limit(budget: Budget, seconds: float, who: str) -> Iterator[Budget]:
    """Yield a budget of at most `seconds` for one request.

    If only that runs out, raise `Unavailable`, blaming `who`.
    """
    try:
        yield budget.within(seconds)
    except OutOfTime:
        budget.timeout()
        raise Unavailable(
            message(
                "host.slow", "{who} took more than {seconds:g} seconds.", who=who, seconds=seconds
            )
        ) from None


@contextmanager
def _exchanging(host: str, budget: Budget) -> Iterator[None]:
    # The library's own message is left out: it can quote a header, and so a key.
    try:
        with until(budget):
            yield
    except _FAILURES as error:
        budget.timeout()
        if error.args and isinstance(error.args[0], ssl.SSLCertVerificationError):
            raise Unavailable(
                message("host.certificate", "The certificate of {host} is not valid.", host=host)
            ) from None
        if isinstance(error, httpcore.ConnectError | httpcore.ProxyError):
            raise Unavailable(
                message("host.unreachable", "{host} could not be reached.", host=host)
            ) from None
        raise Unavailable(
            message("host.broke_off", "{host} did not finish its answer.", host=host)
        ) from None


class Reply:
    def __init__(self, url: httpx.URL, response: httpcore.Response, budget: Budget) -> None:
        self.url = url
        self.status = response.status
        self.headers = httpx.Headers(response.headers)
        self._response = response
        self._budget = budget
        label = Message()
        label["Content-Type"] = self.headers.get("Content-Type", "application/octet-stream")[:200]
        self.media_type = label.get_content_type()
        self.charset = label.get_content_charset()

    @property
    def retry_after(self) -> float | None:
        value = self.headers.get("Retry-After", "").strip()[:64]
        if value.isascii() and value.isdigit():
            return min(float(value), DAY)
        try:
            date = parsedate_tz(value)
            return min(max(mktime_tz(date) - time.time(), 0), DAY) if date else None
        except (ValueError, OverflowError):
            return None

    def pieces(self, limit: int) -> Iterator[bytes]:
        """Yield the body, decompressed. Raises `TooLarge` instead of passing `limit`."""
        coding = self.headers.get("Content-Encoding", "").strip().lower()
        if coding in ("gzip", "x-gzip", "deflate"):
            pieces = _inflated(self._received())
        elif coding in ("", "identity"):
            pieces = self._received()
        else:
            raise Garbled
        size = 0
        for piece in pieces:
            size += len(piece)
            if size > limit:
                raise TooLarge
            yield piece

    def announces_more_than(self, limit: int) -> bool:
        length = self.headers.get("Content-Length", "")
        return length.isdecimal() and int(length) > limit

    def _received(self) -> Iterator[bytes]:
        stream = self._response.iter_stream()
        while True:
            with _exchanging(self.url.host, self._budget):
                piece = next(stream, None)
            if piece is None:
                return
            yield piece


def _inflated(pieces: Iterator[bytes]) -> Iterator[bytes]:
    either_header = zlib.MAX_WBITS | 32
    inflater = zlib.decompressobj(either_header)
    try:
        for piece in pieces:
            while piece:
                if inflater.eof:
                    inflater = zlib.decompressobj(either_header)
                yield inflater.decompress(piece, _PIECE)
                piece = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        yield inflater.flush()
    except zlib.error:
        raise Garbled from None
    if not inflater.eof:
        raise Garbled


class Http:
    """An HTTP client that is thread-safe and keeps connections open.

    It follows no redirect and never tries again.
    """

    def __init__(
        self,
        contact: str | None,
        network: Network,
        proxy: str | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._headers = {"User-Agent": user_agent(contact), "Accept-Encoding": "gzip"}
        self._pool = httpcore.ConnectionPool(
            ssl_context=tls or trusted_roots(),
            proxy=_proxy(proxy) if proxy else None,
            # Callers' threads bound the connections; a queue here would wait past the deadline.
            max_connections=None,
            max_keepalive_connections=_IDLE_CONNECTIONS,
            keepalive_expiry=_IDLE_SECONDS,
            network_backend=network,
        )

    @contextmanager
    def send(self, request: httpx.Request, budget: Budget) -> Iterator[Reply]:
        """Send one request, and yield its reply.

        Raises `Unavailable`, `OutOfTime`, or the network's `Refused`.
        """
        url, headers = request.url, httpx.Headers(self._headers)
        headers.update(request.headers)
        target = httpcore.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        outgoing = httpcore.Request(
            request.method, target, headers=headers.raw, content=request.content
        )
        budget.timeout()
        with _exchanging(url.host, budget):
            response = self._pool.handle_request(outgoing)
        try:
            yield Reply(url, response, budget)
        finally:
            response.close()


def _proxy(address: str) -> httpcore.Proxy:
    proxy = httpx.Proxy(address)
    return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth)
