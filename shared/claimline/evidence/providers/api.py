"""What every provider's calls share: rate limit, deadline, bounded reply, and errors."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.request import getproxies, proxy_bypass

import httpx
from pydantic import BaseModel

from claimline.errors import RateLimited, Unavailable
from claimline.evidence.reader.http import Garbled, Http, Reply, TooLarge, time_limit
from claimline.evidence.reader.network import Network
from claimline.method.constants import MAX_PAGE_BYTES
from claimline.method.messages import message, sentences
from claimline.method.report.report import Usage
from claimline.ports.budget import Budget
from claimline.ports.evidence import RateLimiter

Shape = TypeVar("Shape", bound=BaseModel)
Parsed = TypeVar("Parsed")

_DEFAULT_PAUSE = 10.0
_LONGEST_WAIT = 60.0
_USUAL_CALL_SECONDS = 4.0


@dataclass(frozen=True)
class Access:
    """The rate limiter, contact address and time limits that all search providers share."""

    limiter: RateLimiter
    contact: str | None
    seconds: float
    """The most that one call may take."""
    max_wait: float
    """The most that a call waits for its turn."""


@dataclass(frozen=True)
class Service:
    """One search provider's name, rate limit and price."""

    name: str
    per_second: float
    at_once: int | None = None
    """How many calls may be open together, where its terms say."""
    price_usd: float = 0.0
    advice: Mapping[int, str] = field(default_factory=dict)
    """What the operator can do about an HTTP status."""


class NoSuchRecord(Unavailable):
    """Raised for a provider's 404, which is an answer to a look-up but a failure of a search."""


class Api:
    def __init__(self, service: Service, access: Access, base_url: str) -> None:
        self._service = service
        self._access = access
        # The operator chose this address, so it may be private and may need their proxy.
        self._http = Http(access.contact, Network(public_only=False), _usual_proxy(base_url))
        self._lanes = threading.Semaphore(service.at_once or sys.maxsize)
        self._paused_until = 0.0

    def call(
        self,
        request: httpx.Request,
        shape: type[Shape],
        budget: Budget,
        *,
        searches: int = 1,
        vital: bool = False,
    ) -> Shape:
        """Send one request within the provider's limits, and parse the reply.

        Raises as `SearchProvider.search` does.

        A `vital` call, which a passage cannot do without, waits for its turn as long as it can.
        """
        request.headers["Accept"] = "application/json"
        return self.read(request, shape.model_validate_json, budget, searches=searches, vital=vital)

    def read(
        self,
        request: httpx.Request,
        parse: Callable[[bytes], Parsed],
        budget: Budget,
        *,
        searches: int = 1,
        vital: bool = False,
    ) -> Parsed:
        """Send one request within the provider's limits, and give the reply's bytes to `parse`.

        `parse` raises `ValueError` if it cannot read it.
        """
        name, price = self._service.name, self._service.price_usd
        if price:
            budget.afford(price)
        with self._turn(budget, vital), time_limit(budget, self._access.seconds, name) as step:
            budget.spend(Usage(searches=searches))
            try:
                with self._http.send(request, step) as reply:
                    self._check(reply)
                    budget.spend(Usage(cost_usd=price))
                    return parse(b"".join(reply.pieces(MAX_PAGE_BYTES)))
            except (ValueError, Garbled, TooLarge):
                raise Unavailable(
                    message("search.garbled", "{who} sent a reply that cannot be read.", who=name)
                ) from None

    @contextmanager
    def _turn(self, budget: Budget, vital: bool) -> Iterator[None]:
        name, left = self._service.name, budget.timeout(_LONGEST_WAIT)
        # A turn with no time left for the call is wasted.
        patient = max(left / 2, left - _USUAL_CALL_SECONDS)
        waiting = budget.within(patient if vital else min(self._access.max_wait, left / 2))
        if (pause := self._paused_until - time.monotonic()) > 0:
            if not vital or pause > waiting.remaining:
                raise RateLimited(
                    message("search.paused", "{who} has asked for a pause.", who=name),
                    retry_after=pause,
                )
            time.sleep(pause)
        spent = RateLimited(
            message("search.limited", "{who} is at its rate limit.", who=name),
            retry_after=self._access.max_wait,
        )
        if not self._lanes.acquire(timeout=max(waiting.remaining, 0)):
            raise spent
        try:
            limiter = self._access.limiter
            wait = limiter.reserve(name, self._service.per_second, max(waiting.remaining, 0))
            if wait is None:
                raise spent
            time.sleep(max(wait, 0))
            yield
        finally:
            self._lanes.release()

    def _check(self, reply: Reply) -> None:
        if reply.status == httpx.codes.OK:
            return
        # The body is left out: some services quote the key in it.
        advice = self._service.advice.get(reply.status, "")
        why = sentences(
            message(
                "host.answered",
                "{host} answered {status}.",
                host=self._service.name,
                status=reply.status,
            ),
            advice,
        )
        pause = reply.retry_after
        if reply.status == httpx.codes.TOO_MANY_REQUESTS:
            pause = _DEFAULT_PAUSE if pause is None else pause
            self._paused_until = time.monotonic() + pause
            raise RateLimited(why, retry_after=pause)
        if reply.status == httpx.codes.NOT_FOUND:
            raise NoSuchRecord(why)
        if pause is not None:
            self._paused_until = time.monotonic() + pause
        raise Unavailable(why, retry_after=pause)


def _usual_proxy(base_url: str) -> str | None:
    url = httpx.URL(base_url)
    proxy = getproxies().get(url.scheme)
    if not proxy or url.host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(url.host):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    return proxy if proxy.startswith(("http://", "https://")) else None
