"""What every request passes through: a limit on its body, and errors turned into problems."""

import re
import traceback
from collections.abc import Mapping
from contextlib import nullcontext
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO

import anyio
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimline.api.problems import problem_for
from claimline.errors import BadInput
from claimline.method.constants import LARGE_UPLOAD_BYTES, MAX_BODY_BYTES, MB

_HEADERS = {b"x-content-type-options": b"nosniff", b"cache-control": b"no-store"}
# One that never closes runs to the end, so that no byte is looked at twice.
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_MAX_STRINGS = 32


class RequestGuard:
    def __init__(self, app: ASGIApp, large: Mapping[str, int]) -> None:
        self._app = app
        self._large = large
        self._turn = anyio.Semaphore(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = False

        async def sending(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                given = dict(message["headers"])
                usual = [(name, value) for name, value in _HEADERS.items() if name not in given]
                message["headers"] = [*message["headers"], *usual]
            await send(message)

        try:
            if scope["method"] == "HEAD":
                # Uptime monitors and link checkers ask this way. The server leaves the body out.
                scope = {**scope, "method": "GET"}
            if scope["method"] == "GET":
                await self._app(scope, receive, sending)
            else:
                await self._with_its_body(scope, receive, sending)
        except Exception as error:
            if started:
                raise
            answer = problem_for(error)
            _let_go(error)
            await answer(scope, receive, sending)

    async def _with_its_body(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Read the request's body within its limit, then run the app.

        A parsed body takes many times its size, so large ones wait on disk and take turns.
        """
        with SpooledTemporaryFile(LARGE_UPLOAD_BYTES) as body:
            await _read(scope, receive, self._large.get(scope["path"], MAX_BODY_BYTES), body)
            async with self._turn if body.tell() > LARGE_UPLOAD_BYTES else nullcontext():
                await self._app(scope, _replaying(body, receive), send)


def _let_go(error: BaseException | None) -> None:
    """Clear an error's frames, which hold the request's body.

    An error from a thread is in a cycle with them, so refused bodies would pile up until the next
    full collection.
    """
    while error is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


async def _read(scope: Scope, receive: Receive, limit: int, into: IO[bytes]) -> None:
    """Copy the request's body to a file, and refuse it past `limit`.

    It is counted as it arrives, since it need not announce its length.
    """
    announced = Headers(scope=scope).get("content-length", "")
    if announced.isdecimal() and int(announced) > limit:
        raise _over(limit)
    more = True
    while more:
        message = await receive()
        into.write(message.get("body", b""))
        if into.tell() > limit:
            raise _over(limit)
        more = message.get("more_body", False)


def _replaying(file: IO[bytes], receive: Receive) -> Receive:
    file.seek(0)
    body = file.read()
    if len(body) > MAX_BODY_BYTES and not _is_only_long_text(body):
        raise _over(MAX_BODY_BYTES, "body, but for its transcript,")
    messages: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return messages.pop() if messages else await receive()

    return again


def _is_only_long_text(body: bytes) -> bool:
    """Return whether a large body is large only because of its strings.

    JSON is parsed before its sender is known, and 20 MB of `{},` would fill 500 MB.
    """
    # With a zero byte it would be read as UTF-16, where these quotation marks may not be any.
    if b"\0" in body:
        return False
    strings = islice(_STRING.finditer(body), _MAX_STRINGS)
    return len(body) - sum(found.end() - found.start() for found in strings) <= MAX_BODY_BYTES


def _over(limit: int, what: str = "body") -> BadInput:
    shown = f"{limit // MB} MB" if limit >= MB else f"{limit // 1024} KB"
    return BadInput(f"The request's {what} is over the limit of {shown}.", code="too_large")
