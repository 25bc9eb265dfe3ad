"""Waiting out a per-minute rate limit, where the deadline leaves room."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from claimline.errors import RateLimited
from claimline.ports.budget import Budget

if TYPE_CHECKING:
    from tenacity import RetryCallState

T = TypeVar("T")

_ATTEMPTS = 3
_LONGEST_WAIT = 70
_SECONDS_FOR_THE_CALL = 15


def retry_rate_limited(call: Callable[[], T], budget: Budget) -> T:
    """Make a call, and retry it after a rate limit if the vendor names a wait and the budget has
    room for it.
    """
    from tenacity import Retrying, stop_after_attempt

    def fits(state: "RetryCallState") -> bool:
        return (
            0 < _named_wait(state) <= min(_LONGEST_WAIT, budget.remaining - _SECONDS_FOR_THE_CALL)
        )

    return Retrying(retry=fits, wait=_named_wait, stop=stop_after_attempt(_ATTEMPTS), reraise=True)(
        call
    )


def _named_wait(state: "RetryCallState") -> float:
    error = state.outcome and state.outcome.exception()
    return (error.retry_after or 0) if isinstance(error, RateLimited) else 0
