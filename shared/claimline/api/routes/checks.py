"""The moment check. No idempotency record is kept: it would tie an account to a claim."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from claimline.api.dependencies import Body, Said, SignIn, TheStore, provided
from claimline.hosted.analyses.moments import MomentChecks, card_in_report, claims_in_report
from claimline.inputs.captions import read_captions
from claimline.method.constants import MAX_CLAIM_CHARS, MAX_VIDEO_SECONDS
from claimline.method.model import Model
from claimline.method.report.card import Card
from claimline.method.report.occasion import Occasion
from claimline.method.report.transcript import Segment, Transcript
from claimline.pipeline.moments.claim_check import AskedClaim, SpokenClaim
from claimline.pipeline.moments.reported_claims import ReportedClaim

router = APIRouter(prefix="/v1/checks", tags=["moment checks"])

# Built on demand, so that an answer from a report needs no engine.
Moments = Annotated[
    Callable[[], MomentChecks], provided(lambda service: lambda: service.moment_checks)
]
_ACCOUNT_OPTIONAL: dict[str, Any] = {"security": [{}]}


class Cue(Body):
    start: float = Field(ge=0, le=MAX_VIDEO_SECONDS)
    end: float = Field(ge=0, le=MAX_VIDEO_SECONDS)
    text: str


class Moment(Said):
    """A time in a video, with its `captions`, or its `video_id` or `url`, or both."""

    at: float = Field(ge=0, le=MAX_VIDEO_SECONDS, description="Seconds from the video's start.")
    captions: str | list[Cue] | None = Field(
        None,
        description="The captions around that time: a caption file's text, or a list of cues.",
    )
    video_id: str | None = Field(None, max_length=128)
    url: str | None = Field(None, max_length=4096, description="A YouTube link.")


class Claims(Model):
    claims: list[ReportedClaim | SpokenClaim]


class Chosen(Said):
    claim: str = Field(description="One sentence, of 1,000 characters at most.")
    context: str = Field(
        "", max_length=MAX_CLAIM_CHARS, description="The earlier words that it leans on, as listed."
    )
    speaker: str | None = Field(None, max_length=200, description="Who said it.")
    unclear: bool = Field(False, description="As the list of claims gave it.")
    quote: str | None = Field(
        None, description="Ignored, so that a listed claim can be sent whole."
    )
    start: float | None = Field(None, description="Ignored likewise.")
    card: dict[str, Any] | None = Field(None, description="Ignored likewise.")
    video_id: str | None = Field(
        None, max_length=128, description="If its report holds the claim, the report answers."
    )
    passage_id: str | None = Field(None, max_length=128, description="In that report.")


@router.post("/claims", openapi_extra=_ACCOUNT_OPTIONAL)
def claims_at_a_moment(moments: Moments, store: TheStore, who: SignIn, body: Moment) -> Claims:
    """List up to five factual claims from 60 seconds before the moment to 10 after.

    Where a report covers it they are the report's, each with its card, and no account is needed.
    """
    video, occasion = body.video_id or body.url, body.occasion
    found = claims_in_report(store, video, body.at, has_captions=bool(body.captions))
    if found is not None and all(_is_as_of(each.card, occasion) for each in found):
        return Claims(claims=[*found])
    account = who()
    spoken = moments().claims_at(account, body.at, _transcript(body.captions), video, occasion)
    return Claims(claims=[*spoken])


@router.post("", openapi_extra=_ACCOUNT_OPTIONAL)
def check_a_claim(moments: Moments, store: TheStore, who: SignIn, body: Chosen) -> Card:
    """Check one claim and return its card.

    If a report already has the claim, that answers, and no account is needed.
    """
    occasion = body.occasion
    reported = card_in_report(store, body.video_id, body.passage_id, body.claim, body.context)
    if reported and _is_as_of(reported, occasion):
        return reported
    account = who()
    return moments().check(account, AskedClaim.model_validate(dict(body) | dict(occasion)))


def _is_as_of(card: Card, occasion: Occasion) -> bool:
    """Return whether a report's card is for the day that was asked about, if any was."""
    return occasion.as_of in (None, card.as_of)


def _transcript(captions: str | list[Cue] | None) -> Transcript | None:
    if not captions:
        return None
    if isinstance(captions, str):
        return read_captions(captions, "`captions`", fetched=True)
    cues = sorted(captions, key=lambda cue: cue.start)
    segments = (Segment(start=c.start, end=max(c.start, c.end), text=c.text) for c in cues)
    return Transcript(segments=tuple(segments))
