"""What each site's robots.txt lets us read (RFC 9309)."""

import functools
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import httpx
from protego import Protego

from claimline.errors import OutOfTime
from claimline.evidence.reader.addresses import Refused
from claimline.evidence.reader.fetch import TooManyRedirects, drain, follow, raise_if_passing
from claimline.evidence.reader.http import ROBOT_NAME, Garbled, Http, TooLarge
from claimline.method.constants import HOUR
from claimline.method.messages import message
from claimline.ports.budget import Budget

_MAX_SITES = 256
_MAX_BYTES = 512 * 1024
_KEEP_SECONDS = HOUR


@dataclass
class _Site:
    lock: threading.Lock = field(default_factory=threading.Lock)
    rules: Protego | None = None
    expires: float = 0.0


class Robots:
    def __init__(self, http: Http, approved: Callable[[httpx.URL], bool]) -> None:
        self._http = http
        self._approved = approved
        self._lock = threading.Lock()
        self._site = functools.lru_cache(_MAX_SITES)(lambda scheme, host: _Site())

    def allow(self, page: httpx.URL, budget: Budget) -> bool:
        """Return whether the site's robots.txt lets us fetch a page.

        Raises `Unavailable` when the site cannot say: that is no permission.
        """
        with self._lock:
            site = self._site(page.scheme, page.host)
        # One thread asks, and the others wait for its answer.
        if not site.lock.acquire(timeout=budget.timeout(HOUR)):
            raise OutOfTime(message("time_limit", "The time limit was reached."))
        try:
            if site.rules is None or time.monotonic() > site.expires:
                site.rules = Protego.parse(self._fetch(page, budget))
                site.expires = time.monotonic() + _KEEP_SECONDS
            return site.rules.can_fetch(str(page), ROBOT_NAME)
        finally:
            site.lock.release()

    def _fetch(self, page: httpx.URL, budget: Budget) -> str:
        def admit(url: httpx.URL) -> None:
            # The policy rules on pages, so it is asked about this page at that host.
            if not self._approved(page.copy_with(host=url.host)):
                raise Refused

        body = bytearray()
        link = str(page.join("/robots.txt"))
        # A file that is missing or out of reach forbids nothing; a long one is read in part.
        with (
            suppress(Refused, TooManyRedirects, TooLarge, Garbled),
            follow(self._http, link, "text/plain", admit, budget) as reply,
        ):
            raise_if_passing(reply)
            if reply.status != httpx.codes.OK:
                drain(reply)
                return ""
            for piece in reply.pieces(_MAX_BYTES):
                body += piece
        return body.decode("utf-8-sig", "replace")
