"""Runs blocking checks one at a time, so that the server can report on them and cancel them."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")
Tell = Callable[[int, str], Awaitable[None]]
"""Given a count that only rises, as the protocol asks, and what is being done."""


class _Cancelled(BaseException):
    """Raised to stop a cancelled check as Ctrl-C would: past every error handler, with its work
    saved.
    """


class Turns:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1)
        self._listener: Callable[[str], None] = lambda _: None

    def progress(self, step: str, done: float, total: float | None) -> None:
        """Report a check's progress to the MCP call that is running it.

        Raises if that call was cancelled.
        """
        self._listener(f"{step}: {done / total:.0%}" if total else step)

    async def run(self, work: Callable[[], _Result], tell: Tell) -> _Result:
        loop, cancelled = asyncio.get_running_loop(), threading.Event()
        steps: asyncio.Queue[str | None] = asyncio.Queue()

        def listen(step: str) -> None:
            if cancelled.is_set():
                raise _Cancelled
            loop.call_soon_threadsafe(steps.put_nowait, step)

        def take_turn() -> _Result:
            self._listener = listen
            return work()

        result = loop.run_in_executor(self._worker, take_turn)
        result.add_done_callback(lambda _: steps.put_nowait(None))
        count, last = 0, ""
        try:
            while (step := await steps.get()) is not None:
                if step != last:
                    count, last = count + 1, step
                    await tell(count, step)
            return await result
        finally:
            cancelled.set()
            result.cancel()
