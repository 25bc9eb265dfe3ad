"""Waiting out a per-minute rate limit, where the deadline leaves room."""

import time
from collections.abc import Callable
from typing import TypeVar

from claimline.errors import RateLimited
from claimline.ports.budget import Budget

T = TypeVar("T")

_WAITS = 2
_LONGEST_WAIT = 70
_SECONDS_FOR_THE_CALL = 15


def retry_rate_limited(call: Callable[[], T], budget: Budget) -> T:
    """Only a wait that the vendor names is made, and only if the call would still fit after it."""
    for _ in range(_WAITS):
        try:
            return call()
        except RateLimited as error:
            room = min(_LONGEST_WAIT, budget.remaining - _SECONDS_FOR_THE_CALL)
            if error.retry_after is None or error.retry_after > room:
                raise
            time.sleep(error.retry_after)
    return call()
