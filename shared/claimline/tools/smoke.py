"""Checks a running service from outside, as its clients see it."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Protocol
from urllib.parse import quote

from claimline.errors import Unavailable
from claimline.method.constants import FIRST_PASS_SECONDS
from claimline.method.model import Model
from claimline.method.report.report import Report

_POLL_SECONDS = 1
# Between them, these reach every function that needs a sign-in.
_CLOSED = (
    ("GET", "/v1/me"),
    ("GET", "/v1/admin/spend"),
    ("POST", "/v1/analyses"),
    ("POST", "/v1/suggestions"),
    ("PUT", "/v1/votes/none"),
)
_CAPTIONS = "WEBVTT\n\n00:00.000 --> 00:06.000\nThe Eiffel Tower was completed in 1889.\n"


class Check(Model):
    name: str
    passed: bool
    detail: str = ""


class _Wrong(Exception):
    """The service answered, but not as it should."""


class Reply(Protocol):
    status_code: int

    @property
    def headers(self) -> Mapping[str, str]: ...
    @property
    def content(self) -> bytes: ...
    def json(self) -> Any: ...


Send = Callable[..., Reply]
"""Takes a method and a path, and perhaps `json` and `headers`. Raises `Unavailable`."""


def run_checks(send: Send, page_headers: Iterable[str], token: str | None) -> Iterator[Check]:
    trials: dict[str, Callable[[Send], str | None]] = {
        "health": _health,
        "web client": partial(_web_client, page_headers),
        "API description": _description,
        "configuration": _configuration,
        "newest report": _newest_report,
        "missing report": _missing_report,
        **{
            f"{method} {path} is closed": partial(_closed, method, path) for method, path in _CLOSED
        },
    }
    if token:
        trials["analysis"] = partial(_analysis, token)
    for name, trial in trials.items():
        try:
            yield Check(name=name, passed=True, detail=trial(send) or "")
        except _Wrong as error:
            yield Check(name=name, passed=False, detail=str(error))
        except (ValueError, LookupError, TypeError):
            yield Check(name=name, passed=False, detail="The answer is not in Claimline's format.")
        except Unavailable as error:
            yield Check(name=name, passed=False, detail=str(error))
            if name == "health":
                return


def _ask(send: Send, method: str, path: str, status: int, **more: Any) -> Reply:
    reply = send(method, path, **more)
    is_problem = reply.headers.get("content-type", "").startswith("application/problem+json")
    if reply.status_code != status:
        why = f" {str(reply.json()['detail'])[:200]}" if is_problem else ""
        raise _Wrong(f"{method} {path} gave {reply.status_code}, not {status}.{why}")
    if status >= 400 and not is_problem:
        raise _Wrong(f"The {status} for {path} did not come from the API.")
    if status >= 400 and "no-store" not in reply.headers.get("cache-control", ""):
        raise _Wrong(f"A cache may keep the {status} for {path}, and give it to others.")
    return reply


def _health(send: Send) -> None:
    if _ask(send, "GET", "/v1/health", 200).json()["status"] != "ok":
        raise _Wrong("It says that it is not well.")


def _web_client(expected: Iterable[str], send: Send) -> None:
    sent = _ask(send, "GET", "/", 200).headers
    # Not their values, which another version of the service may have changed.
    if absent := [name for name in expected if name not in sent]:
        raise _Wrong(f"The page comes without {', '.join(absent)}.")


def _description(send: Send) -> str:
    return f"{len(_ask(send, 'GET', '/v1/openapi.json', 200).json()['paths'])} paths."


def _configuration(send: Send) -> str:
    config = _ask(send, "GET", "/v1/config", 200).json()
    if config["sign_in"] == "firebase" and "apiKey" not in (config["firebase"] or {}):
        raise _Wrong("Nobody can sign in: CLAIMLINE_FIREBASE_WEB_CONFIG has no apiKey.")
    paused = " New analyses are paused." if config["paused"] else ""
    return f"The engine is {str(config['engine']['name'])[:40]}.{paused}"


def _newest_report(send: Send) -> str:
    videos = _ask(send, "GET", "/v1/videos?limit=1", 200).json()["videos"]
    if not videos:
        return "The store answers, and has no public report yet."
    path = f"/v1/videos/{quote(videos[0]['video']['id'], safe='')}"
    reply = _ask(send, "GET", path, 200)
    if Report.model_validate_json(reply.content).status == "complete":
        _ask(send, "GET", path, 304, headers={"If-None-Match": reply.headers["etag"]})
    return path


def _missing_report(send: Send) -> None:
    _ask(send, "GET", f"/v1/videos/u{secrets.token_hex(16)}", 404)


def _closed(method: str, path: str, send: Send) -> None:
    body: object = None if method == "GET" else {}
    for headers in ({}, {"Authorization": "Bearer not-a-token"}):
        _ask(send, method, path, 401, json=body, headers=headers)


def _analysis(token: str, send: Send) -> str:
    """Run one small analysis through every queue.

    It has a new title each time, or the stored report would be the answer.
    """
    body = {"transcript": _CAPTIONS, "title": f"Smoke test {secrets.token_hex(4)}"}
    headers = {"Authorization": f"Bearer {token}"}
    began = time.monotonic()
    state = _ask(send, "POST", "/v1/analyses", 202, json=body, headers=headers).json()
    while state["status"] != "complete":
        if state["status"] == "failed":
            raise _Wrong(f"It failed: {str(state['reason'])[:200]}")
        if time.monotonic() - began > FIRST_PASS_SECONDS:
            raise _Wrong(f"After {FIRST_PASS_SECONDS} s it has not ended. Look at the queues.")
        time.sleep(_POLL_SECONDS)
        state = _ask(send, "GET", f"/v1/analyses/{quote(state['id'], safe='')}", 200).json()
    path = f"/v1/videos/{quote(state['video_id'], safe='')}"
    report = Report.model_validate_json(_ask(send, "GET", path, 200).content)
    if unchecked := [passage.check for passage in report.passages if passage.needs_check]:
        raise _Wrong(f"It ended with its claim unchecked ({unchecked[0]}).")
    return f"Complete in {time.monotonic() - began:.0f} s: {path}"
