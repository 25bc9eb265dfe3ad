"""Answers that a CDN may share are given again for a second, without asking the store.

Every edge of a CDN misses by itself, and a popular video would otherwise make its report a hot
document. So is an unlisted report, but only in a rush of readers: otherwise its deletion takes
effect at once. Nothing here says who asked.
"""

import time
from collections import Counter
from collections.abc import Callable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimline.method.constants import MB

_SECONDS = 1.0
_MAX_BYTES = 8 * MB
_BYTES_PER_ENTRY = 2048
_ASKS_IN_A_RUSH = 25
_VARY = (b"accept-encoding", b"if-none-match", b"origin")


class ShortCache:
    """Middleware that caches public responses for a second.

    Runs on the event loop alone, so it needs no lock.
    """

    def __init__(self, app: ASGIApp, clock: Callable[[], float] = time.monotonic) -> None:
        self._app = app
        self._clock = clock
        self._answers: dict[bytes, list[Message]] = {}
        self._asked = Counter[bytes]()
        self._size = 0
        self._until = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET":
            await self._app(scope, receive, send)
            return
        if (now := self._clock()) >= self._until:
            self._answers, self._size, self._until = {}, 0, now + _SECONDS
            self._asked.clear()
        varying = (b":".join(header) for header in scope["headers"] if header[0] in _VARY)
        key = b"\n".join((scope["raw_path"], scope["query_string"], *varying))
        for message in self._answers.get(key) or await self._ask(key, scope, receive):
            await send(dict(message))

    async def _ask(self, key: bytes, scope: Scope, receive: Receive) -> list[Message]:
        # An answer belongs to the second in which it was asked for, however long it takes.
        answers = self._answers
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        state = scope["state"] = dict(scope.get("state", {}))
        await self._app(scope, receive, keep)
        if state.get("same_for_everyone"):
            self._asked[key] += 1
        size = _BYTES_PER_ENTRY + len(key) + sum(len(each.get("body", b"")) for each in messages)
        caching = dict(messages[0]["headers"]).get(b"cache-control", b"")
        shared = b"s-maxage" in caching or self._asked[key] >= _ASKS_IN_A_RUSH
        if shared and key not in answers and self._size + size <= _MAX_BYTES:
            answers[key] = messages
            self._size += size
        return messages
