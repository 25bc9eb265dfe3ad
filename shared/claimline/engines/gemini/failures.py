"""What each of Gemini's errors and endings means for us, and what the user can do about it."""

import re
from typing import Any

from google.genai import errors, types
from pydantic import SecretStr

from claimline.engines.chat.model import CONTENT_BLOCKED, quoted
from claimline.errors import (
    BadInput,
    BadReply,
    ClaimlineError,
    CutOff,
    EngineRefused,
    RateLimited,
    Unavailable,
)
from claimline.method.messages import message, sentences

AT_THE_LIMIT = ("MAX_TOKENS", "CONTINUATION")
_ORDINARY = ("STOP", "FINISH_REASON_UNSPECIFIED", *AT_THE_LIMIT)
_FILTERED = (
    "SAFETY",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "IMAGE_SAFETY",
    "IMAGE_PROHIBITED_CONTENT",
    "MODEL_ARMOR",
    "ESCALATION",
)
_DELAY = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?)s")


def of_response(response: types.GenerateContentResponse, key: SecretStr) -> ClaimlineError | None:
    """Return the failure that a successful HTTP reply reports, if it reports one."""
    feedback = response.prompt_feedback
    if feedback and (feedback.block_reason or feedback.block_reason_message):
        reason = feedback.block_reason.value if feedback.block_reason else "unnamed filter"
        return _blocked(quoted(reason, key))
    ending = finish_reason(response)
    if ending is None or ending in _ORDINARY:
        return None
    if ending in _FILTERED:
        return _blocked(ending)
    if ending == "LANGUAGE":
        return BadInput(
            message(
                "gemini.language",
                "Gemini does not support this language. Try captions in another language.",
            ),
            code="unsupported_language",
        )
    if ending == "PUP_LIMITED_DISABLED":
        return EngineRefused(
            message(
                "gemini.restricted",
                "Google has limited this account under its use policy. Check it in Google AI "
                "Studio.",
            )
        )
    if ending == "RECITATION":
        return BadReply(
            message(
                "gemini.recitation",
                "Gemini stopped because its reply quoted too much published text. Try again, "
                "or use another engine.",
            ),
            code="recitation",
        )
    return BadReply(
        message(
            "gemini.stopped", "Gemini stopped early ({why}). Try again.", why=quoted(ending, key)
        )
    )


def finish_reason(response: types.GenerateContentResponse) -> str | None:
    reason = response.candidates[0].finish_reason if response.candidates else None
    return str(reason.value) if reason else None


def of_exception(error: Exception, key: SecretStr, *, with_media: bool) -> ClaimlineError:
    """Turn an SDK error into one of ours.

    Raise it outside the `except` block, since Gemini's errors can repeat the key.
    """
    if isinstance(error, ClaimlineError):
        return error
    if isinstance(error, errors.APIError):
        return _of_status(error, quoted(error.message, key), with_media)
    # The SDK wraps neither its transport's errors nor its own on meeting a broken reply.
    return Unavailable(
        message(
            "gemini.unreachable",
            "Gemini could not be reached, or its reply broke off ({cause}). Check the network "
            "and CLAIMLINE_GEMINI_BASE_URL, and try again.",
            cause=type(error).__name__,
        )
    )


def _blocked(reason: str) -> EngineRefused:
    return EngineRefused(
        message(
            "gemini.blocked",
            "Gemini's content filter blocked this material ({why}). Use another engine for it.",
            why=reason,
        ),
        code=CONTENT_BLOCKED,
    )


def _of_status(error: errors.APIError, said: str, with_media: bool) -> ClaimlineError:
    status = error.code if isinstance(error.code, int) else 500
    if refusal := _of_money(status, said):
        return refusal
    if status == 429:
        return _of_quota(error)
    if status >= 500 or status in (408, 499) or "allowed deadline" in said:
        return Unavailable(
            message(
                "gemini.unavailable",
                "Gemini is unavailable for now (HTTP {status}). Try again shortly.",
                status=status,
            )
        )
    if refusal := _of_account(error, said):
        return refusal
    if status == 413 or "exceeds the maximum number of tokens" in said:
        return CutOff(
            message(
                "gemini.too_much",
                "This is more than Gemini can take in. Lower CLAIMLINE_GEMINI_WINDOW_SECONDS.",
            )
        )
    # Google documents no code for a private or unreadable video; these two are the candidates.
    if with_media and status in (400, 403):
        return BadInput(
            message(
                "gemini.video",
                "Gemini could not take this video ({said}). It must be public on YouTube, or "
                "a file in a common format, and the key must be allowed to use it. Or give a "
                "caption file.",
                said=said,
            ),
            code="video_refused",
        )
    return EngineRefused(
        message(
            "gemini.refused",
            "Gemini refused the request (HTTP {status}: {said}). Check the key's permissions, "
            "CLAIMLINE_GEMINI_MODEL and CLAIMLINE_GEMINI_THINKING.",
            status=status,
            said=said,
        )
    )


def _of_money(status: int, said: str) -> EngineRefused | None:
    """Return our error for a Gemini reply that reports a spending cap or used-up credit, or None.

    Only their words tell these from a rate limit, and no wait will mend them.
    """
    if status == 429 and re.search("spend(ing)? cap", said):
        return EngineRefused(
            message(
                "gemini.cap",
                "This key's project has reached its monthly spending cap. Raise the cap in "
                "Google AI Studio, or wait for next month.",
            ),
            code="spending_cap",
        )
    if status == 402 or (status == 429 and "prepayment credits" in said):
        return EngineRefused(
            message(
                "gemini.no_credit",
                "This key's prepaid Gemini credit is used up. Add some in Google AI Studio.",
            ),
            code="no_credit",
        )
    return None


def _of_account(error: errors.APIError, said: str) -> EngineRefused | None:
    reasons = [str(detail.get("reason")) for detail in _details(error)]
    if error.code == 401 or any(reason.startswith("API_KEY_") for reason in reasons):
        return EngineRefused(
            message(
                "gemini.bad_key",
                "Gemini did not accept the API key. Check GEMINI_API_KEY, or the key that you "
                "gave.",
            ),
            code="bad_key",
        )
    if "SERVICE_DISABLED" in reasons:
        return EngineRefused(
            message(
                "gemini.api_off",
                "The Generative Language API is off in this key's project. Turn it on in the "
                "Google Cloud console, then try again.",
            ),
            code="api_disabled",
        )
    if error.code == 404:
        return EngineRefused(
            message(
                "gemini.no_model",
                "Gemini has no such model for this key. Set CLAIMLINE_GEMINI_MODEL to a "
                "current one, and check CLAIMLINE_GEMINI_BASE_URL if it is set.",
            ),
            code="unknown_model",
        )
    if error.status == "FAILED_PRECONDITION":
        return EngineRefused(
            message(
                "gemini.not_eligible",
                "Gemini is not available to this account or location ({said}). Turn on "
                "billing for the key's project, or use another engine.",
                said=said,
            ),
            code="not_eligible",
        )
    return None


def _of_quota(error: errors.APIError) -> ClaimlineError:
    details = _details(error)
    quotas = [quota for detail in details for quota in _objects(detail.get("violations"))]
    quotas += _objects([detail.get("metadata") for detail in details])
    names = " ".join(str(quota.get("quotaId") or quota.get("quota_limit")) for quota in quotas)
    if any("0" in (quota.get("quotaValue"), quota.get("quota_limit_value")) for quota in quotas):
        return EngineRefused(
            message(
                "gemini.no_quota",
                "This key has no Gemini quota for this model or region. Turn on billing for "
                "its project, or set CLAIMLINE_GEMINI_MODEL to another model.",
            ),
            code="no_quota",
        )
    # A daily quota comes with a retry delay of seconds too, which is no use.
    if "PerDay" in names:
        return EngineRefused(
            message(
                "gemini.daily_quota",
                "This key's daily Gemini quota is used up. Try again tomorrow, or raise the quota.",
            ),
            code="daily_quota",
        )
    delays = (_DELAY.fullmatch(str(detail.get("retryDelay"))) for detail in details)
    delay = next((float(found[1]) for found in delays if found), None)
    advice: str = (
        message("gemini.wait", "Try again in {seconds} s.", seconds=f"{delay:.0f}")
        if delay
        else message("gemini.wait_a_minute", "Try again in a minute.")
    )
    if "InputTokens" in names:
        advice = sentences(
            advice,
            message(
                "gemini.lower_window", "If it happens again, lower CLAIMLINE_GEMINI_WINDOW_SECONDS."
            ),
        )
    return RateLimited(
        message("gemini.limited", "Gemini's rate limit was reached. {advice}", advice=advice),
        retry_after=delay,
    )


def _details(error: errors.APIError) -> list[dict[str, Any]]:
    body = error.details.get("error") if isinstance(error.details, dict) else None
    return _objects(body.get("details")) if isinstance(body, dict) else []


def _objects(values: Any) -> list[dict[str, Any]]:
    return (
        [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []
    )
