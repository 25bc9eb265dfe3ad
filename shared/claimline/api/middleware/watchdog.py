"""Ending a function's process when it is stuck, so that the platform starts another."""

import asyncio
import signal

from starlette.types import ASGIApp, Receive, Scope, Send

_BEAT_SECONDS = 1


def ended_if_stuck(app: ASGIApp, seconds: float) -> ASGIApp:
    """Have the kernel end the process once it has computed for `seconds` and served nothing.

    A parser can hold the interpreter for ever on a page or a file. The timer counts processor
    time, so an instance that is idle or paused is never taken for one that is stuck.
    """
    beating = False

    def beat() -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        asyncio.get_running_loop().call_later(_BEAT_SECONDS, beat)

    async def watched(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal beating
        if not beating:
            beating = True
            beat()
        await app(scope, receive, send)

    return watched
