"""At-least-once delivery, as Cloud Tasks and Eventarc make it, and as badly as a test asks."""

import heapq
import itertools
import random
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Chaos:
    twice: float = 0.0
    """The share that is delivered twice: `True` for all."""
    shuffle: float = 0.0
    """Each delivery is late by up to this many seconds."""
    lose: float = 0.0
    """The share that is accepted and never delivered."""
    seed: int = 0


def is_loopback(url):
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")


class NotAccepted(Exception):
    def __init__(self, answer):
        super().__init__(f"HTTP {answer.status}: {answer.read()!r}")
        self.retry_after = float(answer.headers.get("Retry-After", 0))


def post(url, body, headers, timeout):
    """Raises unless the answer is a success. httpx would take time from the benchmarks."""
    assert is_loopback(url), "deliveries go to loopback only"
    address = urlsplit(url)
    target = address._replace(scheme="", netloc="").geturl() or "/"
    with closing(HTTPConnection(address.netloc, timeout=timeout)) as connection:
        connection.request("POST", target, body, headers)
        with connection.getresponse() as answer:
            if not 200 <= answer.status < 300:
                raise NotAccepted(answer)
            answer.read()


class Courier:
    """Calls each `send(retries)` when it is due, and again later for as long as it raises."""

    def __init__(self, chaos=None, concurrency=8, max_attempts=30, longest_back_off=2.0):
        self.chaos = chaos or Chaos()
        self.max_attempts = max_attempts
        self.longest_back_off = longest_back_off
        self.delivered = 0
        self.failures: list[Exception] = []
        self.given_up = self.lost = self.repeated = 0
        self._random = random.Random(self.chaos.seed)
        self._waiting = []
        self._order = itertools.count()
        self._running = 0
        self._paused = self._closed = False
        self._changed = threading.Condition()
        for _ in range(concurrency):
            threading.Thread(target=self._work, daemon=True).start()

    def add(self, send: Callable[[int], None], due=0.0):
        with self._changed:
            if self._random.random() < self.chaos.lose:
                self.lost += 1
                return
            again = self._random.random() < self.chaos.twice
            self.repeated += again
            for _ in range(1 + again):
                late = self._random.uniform(0, self.chaos.shuffle)
                self._schedule(max(due, time.time()) + late, send, 0)

    def pause(self, paused=True):
        with self._changed:
            self._paused = paused
            self._changed.notify_all()

    def busy(self, horizon=float("inf")):
        """Whether anything runs, or is due within `horizon` seconds."""
        with self._changed:
            soon = self._waiting and self._waiting[0][0] <= time.time() + horizon
            return bool(self._running or soon)

    def close(self):
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _schedule(self, due, send, retries):
        heapq.heappush(self._waiting, (due, next(self._order), send, retries))
        self._changed.notify()

    def _next(self):
        with self._changed:
            while not self._closed:
                if self._paused or not self._waiting:
                    self._changed.wait()
                elif (wait := self._waiting[0][0] - time.time()) > 0:
                    self._changed.wait(wait)
                else:
                    self._running += 1
                    # Another takes over the watch. Waking all would cost the benchmarks time.
                    self._changed.notify()
                    return heapq.heappop(self._waiting)[2:]
        return None

    def _work(self):
        while job := self._next():
            send, retries = job
            try:
                send(retries)
            except Exception as error:
                self._ended(send, retries, error)
            else:
                self._ended(send, retries, None)

    def _ended(self, send, retries, error):
        with self._changed:
            self._running -= 1
            if error is None:
                self.delivered += 1
                return
            self.failures.append(error)
            if retries + 1 >= self.max_attempts:
                self.given_up += 1
                return
            back_off = max(
                0.05 * 2**retries, error.retry_after if isinstance(error, NotAccepted) else 0
            )
            self._schedule(time.time() + min(back_off, self.longest_back_off), send, retries + 1)


def wait_until(condition, timeout=30.0, what="the condition"):
    """Polls, and returns the first true value. The timeout only keeps a failure from hanging."""
    give_up = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value
