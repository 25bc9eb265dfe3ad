"""What every request passes through: a limit on its body, and errors turned into problems."""

import re
import traceback
from collections.abc import Mapping
from itertools import islice

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimline.api.problems import problem_for
from claimline.errors import BadInput
from claimline.method.constants import MAX_BODY_BYTES, MB

_HEADERS = {b"x-content-type-options": b"nosniff", b"cache-control": b"no-store"}
# One that never closes runs to the end, so that no byte is looked at twice.
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_MAX_STRINGS = 32


class RequestGuard:
    def __init__(self, app: ASGIApp, large: Mapping[str, int]) -> None:
        self._app = app
        self._large = large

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
            if scope["method"] != "GET":
                limit = self._large.get(scope["path"], MAX_BODY_BYTES)
                receive = await _read_ahead(scope, receive, limit)
            await self._app(scope, receive, sending)
        except Exception as error:
            if started:
                raise
            answer = problem_for(error)
            _let_go(error)
            await answer(scope, receive, sending)


def _let_go(error: BaseException | None) -> None:
    """An error that came from a thread is in a cycle with its frames, which hold the body.
    Refused bodies would pile up until the next full collection."""
    while error is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


async def _read_ahead(scope: Scope, receive: Receive, limit: int) -> Receive:
    """Counted as it arrives, since a body need not announce its length."""
    too_large = _over(limit)
    announced = Headers(scope=scope).get("content-length", "")
    if announced.isdecimal() and int(announced) > limit:
        raise too_large
    messages: list[Message] = []
    size = 0
    while not messages or messages[-1].get("more_body"):
        messages.append(await receive())
        size += len(messages[-1].get("body", b""))
        if size > limit:
            raise too_large
    if size > MAX_BODY_BYTES:
        body = b"".join(message.get("body", b"") for message in messages)
        if not _is_only_long_text(body):
            raise _over(MAX_BODY_BYTES, "body, but for its transcript,")
        messages = [{**messages[-1], "body": body}]
    messages.reverse()

    async def again() -> Message:
        return messages.pop() if messages else await receive()

    return again


def _is_only_long_text(body: bytes) -> bool:
    """JSON is parsed before its sender is known, and 20 MB of `{},` would fill 500 MB."""
    # With a zero byte it would be read as UTF-16, where these quotation marks may not be any.
    if b"\0" in body:
        return False
    strings = islice(_STRING.finditer(body), _MAX_STRINGS)
    return len(body) - sum(found.end() - found.start() for found in strings) <= MAX_BODY_BYTES


def _over(limit: int, what: str = "body") -> BadInput:
    shown = f"{limit // MB} MB" if limit >= MB else f"{limit // 1024} KB"
    return BadInput(f"The request's {what} is over the limit of {shown}.", code="too_large")
