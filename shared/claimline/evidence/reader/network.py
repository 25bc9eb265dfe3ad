"""Sockets that keep to a deadline and, where asked, reach public addresses only."""

import socket
import ssl
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import httpcore

from claimline.evidence.reader.addresses import Refused, is_public
from claimline.method.messages import message
from claimline.ports.budget import Budget

Resolver = Callable[[str], list[str]]

_CONNECT_SECONDS = 5.0
_SILENCE_SECONDS = 60.0
# An HTTP library's timeout starts again with each byte, so a slow drip never trips it.
# Pooled connections outlive a request, so the deadline travels beside the call.
_budget: ContextVar[Budget] = ContextVar("budget")


@contextmanager
def until(budget: Budget) -> Iterator[None]:
    """Make sockets in this block raise `OutOfTime` or time out once the budget's time is up."""
    token = _budget.set(budget)
    try:
        yield
    finally:
        _budget.reset(token)


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class Network(httpcore.NetworkBackend):
    """Opens connections, resolving each name once and dialling that answer, so that a second cannot
    redirect us.

    TLS is started above this layer with the name, which keeps SNI and the certificate check.
    """

    def __init__(
        self,
        *,
        public_only: bool,
        resolver: Resolver = system_resolver,
        sockets: httpcore.NetworkBackend | None = None,
    ) -> None:
        self._public_only = public_only
        self._resolver = resolver
        self._sockets = sockets or httpcore.SyncBackend()

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        addresses = self._resolve(host)
        if self._public_only and not all(map(is_public, addresses)):
            raise Refused(message("host.private", "{host} is not at a public address.", host=host))
        failure: Exception = httpcore.ConnectError()
        for address in _families_in_turn(addresses):
            try:
                seconds = _budget.get().timeout(_CONNECT_SECONDS)
                return _Stream(self._sockets.connect_tcp(address, port, seconds))
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                failure = error
        raise failure

    def _resolve(self, host: str) -> list[str]:
        seconds = _budget.get().timeout(_SILENCE_SECONDS)
        answer: Future[list[str]] = Future()

        def ask() -> None:
            try:
                answer.set_result(self._resolver(host))
            except (OSError, UnicodeError):
                answer.set_result([])

        # The system's resolver takes no timeout.
        threading.Thread(target=ask, daemon=True).start()
        try:
            return answer.result(seconds)
        except TimeoutError:
            raise httpcore.ConnectTimeout from None


def _families_in_turn(addresses: list[str]) -> list[str]:
    """Put one IPv4 and one IPv6 address first.

    Where IPv6 is broken, trying all its addresses first would use up the time.
    """
    firsts = {":" in address: address for address in reversed(addresses)}.values()
    return sorted(addresses, key=lambda address: address not in firsts)


class _Stream(httpcore.NetworkStream):
    def __init__(self, inner: httpcore.NetworkStream) -> None:
        self._inner = inner

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._inner.read(max_bytes, _budget.get().timeout(_SILENCE_SECONDS))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._inner.write(buffer, _budget.get().timeout(_SILENCE_SECONDS))

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        # Not `timeout()`: raising here would leave the socket open, and timing out closes it.
        seconds = min(max(_budget.get().remaining, 0.001), _SILENCE_SECONDS)
        return _Stream(self._inner.start_tls(ssl_context, server_hostname, seconds))

    def close(self) -> None:
        self._inner.close()

    def get_extra_info(self, info: str) -> Any:
        return self._inner.get_extra_info(info)
