"""Every recorded reply and every finish reason, through the real client."""

import json
import logging

import pytest

from claimline.errors import (
    BadInput,
    BadReply,
    ClaimlineError,
    CutOff,
    EngineRefused,
    RateLimited,
    Unavailable,
)
from claimline.ports.budget import Budget
from tests.support.engines import CASE, READ, WATCH, chain_of
from tests.support.loopback import Reply
from tests.support.public_data import files
from tests.support.vendors.gemini import KEY, Ending, cut, error, events, passage

pytestmark = pytest.mark.filterwarnings("ignore:.* is not a valid (Finish|Blocked)Reason")

BAD_KEY = (EngineRefused, "bad_key", "Check GEMINI_API_KEY")
BLOCKED = (EngineRefused, "content_blocked", "Use another engine")
NO_MODEL = (EngineRefused, "unknown_model", "CLAIMLINE_GEMINI_MODEL")
NOT_ELIGIBLE = (EngineRefused, "not_eligible", "use another engine")
TOO_LONG = (CutOff, "cut_off", "shorter window")
EMPTY = (BadReply, "bad_reply", "was empty. Try again")
NOT_OURS = (BadReply, "bad_reply", "Try again")
"""The recorded successes answer other questions, which to us is a reply without passages."""

OUTCOMES = {
    "api-key": BAD_KEY,
    "error_bad_key": BAD_KEY,
    "finish-reason-safety": BLOCKED,
    "finish-reason-safety-no-content": BLOCKED,
    "only-prompt-feedback": BLOCKED,
    "prompt-blocked-safety": BLOCKED,
    "prompt-blocked-safety-with-message": BLOCKED,
    "unknown-enum-prompt-blocked": BLOCKED,
    "safety_settings": BLOCKED,
    "armor_prompt_template_text_gets_blocked": BLOCKED,
    "armor_response_template_real_block": BLOCKED,
    "generativelanguage-api-not-enabled": (EngineRefused, "api_disabled", "Turn it on"),
    "iam-permission-denied": (EngineRefused, "engine_refused", "key's permissions"),
    "unknown-model": NO_MODEL,
    "model-not-found": NO_MODEL,
    "invalid-location-url-not-found": NO_MODEL,
    "http-error": NOT_ELIGIBLE,
    "unsupported-user-location": NOT_ELIGIBLE,
    "quota-exceeded": (EngineRefused, "no_quota", "Turn on billing"),
    "vercel-429-retry-info": (RateLimited, "rate_limited", "Try again in 34 s"),
    "error_oversized_request": (RateLimited, "rate_limited", "CLAIMLINE_GEMINI_WINDOW_SECONDS"),
    "max_tokens": TOO_LONG,
    "max_tokens_thinking_model_empty_response": TOO_LONG,
    "with-message-no-content": (BadReply, "bad_reply", "stopped early (OTHER)"),
    "unknown-enum-finish-reason": (BadReply, "bad_reply", "FAKE_NEW_FINISH_REASON"),
    "empty-content": EMPTY,
    "malformed-content": EMPTY,
    "invalid-response": EMPTY,
}


def recorded(path):
    """The recording as a reply to a streamed call, and the tokens that it says were used."""
    if path.suffix == ".html":
        return Reply(path.read_text("utf-8"), status=404), 0
    body = json.loads(path.read_text("utf-8"))
    body = body[0]["response"] if isinstance(body, list) else body
    if isinstance(body, str):
        last = json.loads(body.rpartition("data: ")[2])
        return Reply(body.encode()), last["usageMetadata"]["totalTokenCount"]
    if "error" in body:
        return Reply(body, status=body["error"]["code"]), 0
    counts = body.get("usageMetadata", {})
    itemised = "candidatesTokenCount" in counts or "thoughtsTokenCount" in counts
    return events([body]), counts.get("totalTokenCount") if itemised else None


@pytest.mark.parametrize("path", [*files("gemini/**/*.json"), *files("gemini/**/*.html")])
@pytest.mark.slow
def test_every_recording_has_a_defined_outcome(gemini, gemini_engine, path):
    name = path.stem.removeprefix("unary-failure-")
    kind, code, advice = OUTCOMES[name] if name != path.stem else OUTCOMES.get(name, NOT_OURS)
    reply, tokens = recorded(path)
    gemini.fail = lambda _: reply
    budget = Budget()
    with pytest.raises(ClaimlineError) as caught:
        gemini_engine.cut(READ, budget)
    assert (type(caught.value), caught.value.code) == (kind, code)
    assert advice in str(caught.value)
    assert len(gemini.asked) == 1
    assert budget.meter.used.model_calls == (reply.status == 200)
    assert tokens in (None, budget.meter.used.tokens)


@pytest.mark.parametrize(
    ("reason", "kind", "code"),
    [
        ("RECITATION", BadReply, "recitation"),
        ("PROHIBITED_CONTENT", EngineRefused, "content_blocked"),
        ("SPII", EngineRefused, "content_blocked"),
        ("LANGUAGE", BadInput, "unsupported_language"),
        ("PUP_LIMITED_DISABLED", EngineRefused, "engine_refused"),
        ("MALFORMED_RESPONSE", BadReply, "bad_reply"),
    ],
)
def test_a_reply_that_was_stopped_is_not_used(gemini, gemini_engine, reason, kind, code):
    gemini.first_pass = lambda _: Ending(reason, json.dumps(cut([passage(0, 300)])))
    with pytest.raises(kind) as caught:
        gemini_engine.cut(READ, Budget())
    assert caught.value.code == code


def test_the_sdk_does_not_continue_a_reply_behind_our_back(gemini, gemini_engine):
    ending = {"finishReason": "CONTINUATION", "continuationToken": "bW9yZQ=="}
    gemini.first_pass = lambda _: events([{"candidates": [ending]}])
    with pytest.raises(CutOff):
        gemini_engine.cut(READ, Budget(10))
    assert len(gemini.asked) == 1


def test_a_blocked_page_fails_one_judgement_not_the_engine(gemini, gemini_engine):
    gemini.judge = lambda _: Ending("SAFETY")
    with pytest.raises(BadReply, match="content filter"):
        gemini_engine.judge(CASE, Budget())


@pytest.mark.parametrize(
    ("reply", "kind", "code"),
    [
        (error(403, "PERMISSION_DENIED", "No permission."), BadInput, "video_refused"),
        (error(400, "INVALID_ARGUMENT", "Invalid argument."), BadInput, "video_refused"),
        (error(400, message="Count exceeds the maximum number of tokens."), CutOff, "cut_off"),
        (error(401, "UNAUTHENTICATED"), EngineRefused, "bad_key"),
        (error(429, "RESOURCE_EXHAUSTED"), RateLimited, "rate_limited"),
        (Reply("<h1>Bad gateway</h1>", status=502), Unavailable, "unavailable"),
        (Reply("<h1>Sign in to the Wi-Fi</h1>"), Unavailable, "unavailable"),
        (Reply(b"data: {", headers={"Content-Length": "999"}), Unavailable, "unavailable"),
        (Reply(["odd", "body"], status=429), RateLimited, "rate_limited"),
    ],
)
def test_errors_that_have_no_recording(gemini, gemini_engine, reply, kind, code):
    gemini.fail = lambda _: reply
    with pytest.raises(kind) as caught:
        gemini_engine.cut(WATCH, Budget())
    assert caught.value.code == code


@pytest.mark.parametrize("status", [200, 400, 401, 403, 404, 429, 500])
def test_the_key_is_in_no_error_or_log_though_gemini_repeats_it(
    gemini, gemini_engine, caplog, status
):
    caplog.set_level(logging.DEBUG)
    details = [{"detail": f"Invalid API key: {KEY}"}]
    refusal = error(status, message=f"Consumer 'api_key:{KEY}' is suspended.", details=details)
    gemini.fail = lambda _: Reply(f"not JSON: {KEY}") if status == 200 else refusal
    with pytest.raises(ClaimlineError) as caught:
        gemini_engine.cut(READ, Budget())
    assert KEY not in chain_of(caught.value) + caplog.text
