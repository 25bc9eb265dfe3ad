"""How long each step may take, and what an error in it means, whichever scheduler runs it.

A scheduler asks `limits` for its deadlines, checks each passage through `check_passage`, and asks
`may_pass` whether a first pass that failed is worth another try. It catches no errors of its own.
"""

import logging
import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from claimline.errors import (
    ClaimlineError,
    EngineRefused,
    NotConfigured,
    OutOfTime,
    OverBudget,
    Unavailable,
)
from claimline.method.constants import FIRST_PASS_SECONDS, SECOND_PASS_SECONDS, VERIFY_PASS_SECONDS
from claimline.method.messages import message
from claimline.method.report.passage import Passage
from claimline.method.report.source import Rejection
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine

log = logging.getLogger(__name__)

Scheduler = Literal["one_process", "local_queue", "cloud_queue"]


class Limits(NamedTuple):
    """The time limits of the steps, in seconds. Infinity means no limit."""

    window: float
    passage: float
    second_pass: float


# A task stops early enough to save its work.
_TASK = Limits(FIRST_PASS_SECONDS - 40, VERIFY_PASS_SECONDS - 10, SECOND_PASS_SECONDS)
# Room to wait out a free key's limit, which a queue does by trying the task again later.
_PROCESS = Limits(FIRST_PASS_SECONDS, 4 * VERIFY_PASS_SECONDS, SECOND_PASS_SECONDS)


def limits(engine: Engine, scheduler: Scheduler = "one_process") -> Limits:
    """Return the time limits for an engine and scheduler.

    The local engine has none, unless the cloud would cut it off anyway.

    It costs nothing, its first call may include a download, and a second try on a busy machine
    would be no quicker. Searches and page reads still have deadlines of their own.
    """
    if engine.info.runs_here and scheduler != "cloud_queue":
        return Limits(math.inf, math.inf, math.inf)
    return _PROCESS if scheduler == "one_process" else _TASK


class Outcome(NamedTuple):
    passage: Passage
    stop: OverBudget | EngineRefused | NotConfigured | None = None
    """Every other passage would meet this too, so the scheduler starts no more of them."""


def check_passage(
    passage: Passage, budget: Budget, verify: Callable[[Passage, Budget], Passage]
) -> Outcome:
    """Verify one passage, turning any error into an outcome so that it does not hold up the rest.

    A passage that failed still `needs_check`, so the next run or upkeep tries it again.
    """
    unchecked = passage.but(check="out_of_time")
    try:
        return Outcome(verify(passage, budget) if budget.remaining > 0 else unchecked)
    except OutOfTime:
        return Outcome(unchecked)
    except (OverBudget, EngineRefused, NotConfigured) as error:
        return Outcome(unchecked, error)
    except Exception as error:
        ours = isinstance(error, ClaimlineError)
        # Only our own messages are known to hold no key.
        unexpected = message("unexpected", "unexpected {kind}.", kind=type(error).__name__)
        why = message(
            "passage_failed", "A passage failed: {why}", why=str(error) if ours else unexpected
        )
        log.error(why, exc_info=not ours)
        trail = passage.trail.but(rejected=(Rejection(reason="not_read", detail=why),))
        return Outcome(passage.but(check="search_unavailable", trail=trail))


def may_pass(error: Exception) -> bool:
    """Return whether an error in the first pass may be temporary, so that it should keep its
    checkpoint and be retried.
    """
    return isinstance(error, Unavailable | OutOfTime) or not isinstance(error, ClaimlineError)
