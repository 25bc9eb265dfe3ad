"""Reads a chat completion, streamed or whole, and the errors that servers send in its place."""

import json
import re
from collections.abc import Iterator
from typing import Any

import httpx
from httpx_sse import EventSource
from pydantic import BaseModel, SecretStr, ValidationError

from claimline.engines.chat.model import CONTENT_BLOCKED, Piece, Tokens, quoted
from claimline.errors import (
    BadReply,
    ClaimlineError,
    CutOff,
    EngineRefused,
    RateLimited,
    Unavailable,
)
from claimline.method.constants import MB
from claimline.method.messages import message

_STREAM = "text/event-stream"
_MAX_BODY_BYTES = 4 * MB
# Each token comes in an event of some 300 bytes.
_MAX_STREAM_BYTES = 64 * MB
_TOO_LONG = re.compile(r"context[ _](size|length|window)", re.IGNORECASE)


class UnwantedParameter(EngineRefused):
    def __init__(self, name: str) -> None:
        super().__init__(
            message("server.parameter", "The model server refused `{name}`.", name=name)
        )
        self.name = name


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    delta: _Message | None = None
    message: _Message | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


def pieces(response: httpx.Response, key: SecretStr | None) -> Iterator[Piece]:
    if response.status_code != httpx.codes.OK:
        wait = response.headers.get("retry-after", "")
        retry_after = float(wait) if wait.isdecimal() else None
        raise _failure(response.status_code, _error_in(_body(response)), key, retry_after)
    streamed = _STREAM in response.headers.get("content-type", "")
    blocked = False
    for data in _events(response) if streamed else [_body(response)]:
        chunk = _chunk(data)
        if chunk.error:
            code = chunk.error.get("code") if isinstance(chunk.error, dict) else None
            raise _failure(code if isinstance(code, int) else 500, chunk.error, key)
        choice = chunk.choices[0] if chunk.choices else _Choice()
        said = choice.delta or choice.message or _Message()
        blocked |= bool(said.refusal) or choice.finish_reason == "content_filter"
        usage = chunk.usage
        tokens = Tokens(usage.prompt_tokens, usage.completion_tokens) if usage else None
        yield Piece(said.content or "", tokens, choice.finish_reason == "length")
    # Only now, because the count of tokens comes last.
    if blocked:
        raise EngineRefused(
            message(
                "model.refused",
                "The model refused this material. Use another model or engine for it.",
            ),
            code=CONTENT_BLOCKED,
        )


def _events(response: httpx.Response) -> Iterator[str]:
    # The library sets no limit of its own on a line that never ends.
    body = _bounded(response, _MAX_STREAM_BYTES)
    source = EventSource(httpx.Response(200, headers={"content-type": _STREAM}, content=body))
    return (event.data for event in source.iter_sse() if event.data.strip() not in ("", "[DONE]"))


def _body(response: httpx.Response) -> bytes:
    return b"".join(_bounded(response, _MAX_BODY_BYTES))


def _bounded(response: httpx.Response, limit: int) -> Iterator[bytes]:
    for block in response.iter_bytes():
        if (limit := limit - len(block)) < 0:
            raise _not_a_completion()
        yield block


def _chunk(data: str | bytes) -> _Chunk:
    try:
        return _Chunk.model_validate_json(data)
    except ValidationError:
        pass  # Its message quotes the body, which may repeat the key.
    raise _not_a_completion()


def _not_a_completion() -> BadReply:
    return BadReply(
        message(
            "server.not_chat",
            "The model server's reply was not a chat completion. Check CLAIMLINE_OPENAI_BASE_URL.",
        )
    )


def _error_in(body: bytes) -> Any:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return parsed.get("error", parsed) if isinstance(parsed, dict) else None


def _failure(
    status: int, error: Any, key: SecretStr | None, retry_after: float | None = None
) -> ClaimlineError:
    fields = error if isinstance(error, dict) else {"message": error}
    said = quoted(fields.get("message"), key)
    if status in (401, 403):
        return EngineRefused(
            message(
                "server.bad_key",
                "The model server did not accept the key. Check CLAIMLINE_OPENAI_API_KEY.",
            ),
            code="bad_key",
        )
    if status == 404:
        return EngineRefused(
            message(
                "server.no_model",
                "The model server has no such model or path ({said}). Check "
                "CLAIMLINE_OPENAI_MODEL, and that CLAIMLINE_OPENAI_BASE_URL ends in /v1.",
                said=said,
            ),
            code="unknown_model",
        )
    if status == 402 or fields.get("code") == "insufficient_quota":
        return EngineRefused(
            message("server.no_credit", "The model server's account has no credit left."),
            code="no_quota",
        )
    if status == 429:
        return RateLimited(
            message(
                "server.limited", "The model server's rate limit was reached. Try again shortly."
            ),
            retry_after=retry_after,
        )
    if status == 413 or _TOO_LONG.search(said):
        return CutOff(
            message(
                "server.too_much",
                "This is more than the model's context holds. Give the server a larger "
                "context, or lower CLAIMLINE_OPENAI_WINDOW_SECONDS or "
                "CLAIMLINE_OPENAI_MAX_TOKENS.",
            )
        )
    for name in ("max_tokens", "temperature") if status == 400 else ():
        if "support" in said and (fields.get("param") == name or f"'{name}'" in said):
            return UnwantedParameter(name)
    if status >= 500 or status == 408:
        return Unavailable(
            message(
                "server.failed",
                "The model server failed (HTTP {status}: {said}). Try again shortly.",
                status=status,
                said=said,
            ),
            retry_after=retry_after,
        )
    return EngineRefused(
        message(
            "server.refused",
            "The model server refused the request (HTTP {status}: {said}). Check "
            "CLAIMLINE_OPENAI_BASE_URL, and that the server supports replies to a JSON "
            "schema.",
            status=status,
            said=said,
        )
    )
