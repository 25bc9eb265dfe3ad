"""Running a passage's searches and page reads side by side."""

import contextvars
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def side_by_side(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Run `work` on each item in a thread of its own, and return the results in order.

    Each call carries its own deadline.
    """
    if len(items) <= 1:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(len(items))
    try:
        # The context holds what log lines are labelled with.
        futures = [pool.submit(contextvars.copy_context().run, work, item) for item in items]
        wait(futures)
    finally:
        # Ctrl-C must not wait for a slow site.
        pool.shutdown(wait=False)
    return [future.result() for future in futures]
