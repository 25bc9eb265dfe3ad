"""Errors as RFC 9457 problem documents, each with a stable code."""

import logging
import math
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from pydantic import Field
from starlette.responses import Response

from claimline.errors import BadInput, ClaimlineError, RateLimited, Unavailable
from claimline.hosted.errors import (
    Busy,
    Conflict,
    Forbidden,
    NoCredits,
    NotFound,
    TakenDown,
)
from claimline.method.messages import Message, message
from claimline.method.model import Model
from claimline.ports.identity import NotSignedIn

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_DEFAULT_WAIT_SECONDS = 30
# The first that fits decides.
_STATUSES: dict[type[ClaimlineError], int] = {
    NotSignedIn: 401,
    NoCredits: 402,
    Forbidden: 403,
    TakenDown: 410,
    NotFound: 404,
    Conflict: 409,
    # Not 429 or 503, on which Cloud Tasks slows the whole queue down.
    Busy: 409,
    RateLimited: 429,
    BadInput: 422,
}


class Problem(Model):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="One sentence that a user can act on.")
    code: str = Field(description="Stable: branch on this.")
    messages: dict[str, dict[str, Any]] = Field(
        default={}, description="Under `detail`, the `code` and `params` that translate it, if any."
    )


def problem(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    messages = {"detail": dict(detail.coded)} if isinstance(detail, Message) else {}
    # A detail can quote the request, which JSON allows to hold half of a surrogate pair.
    detail = detail.encode(errors="replace").decode()
    title = HTTPStatus(status).phrase
    body = Problem(title=title, status=status, detail=detail, code=code, messages=messages)
    headers = {"Cache-Control": "no-store", **(headers or {})}
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def problem_for(error: Exception) -> Response:
    if not isinstance(error, ClaimlineError):
        log.error("A request failed.", exc_info=error)
        detail = message("internal_error", "Something went wrong on our side.")
        return problem(500, "internal_error", detail)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if isinstance(error, Unavailable):
        wait = error.retry_after or _DEFAULT_WAIT_SECONDS
        headers["Retry-After"] = str(max(1, math.ceil(wait)))
    return problem(413 if error.code == "too_large" else status, error.code, str(error), headers)
