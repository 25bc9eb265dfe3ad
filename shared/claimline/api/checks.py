"""The moment check. No idempotency record is kept: it would tie an account to a claim."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import AliasChoices, Field

from claimline.api.dependencies import Body, SignedIn, provided
from claimline.hosted.moments import MomentChecks
from claimline.method.card import Card
from claimline.method.constants import MAX_VIDEO_SECONDS
from claimline.method.model import Model
from claimline.method.transcript import Segment, Transcript
from claimline.pipeline.claim_check import SpokenClaim
from claimline.video.captions import read_captions

router = APIRouter(prefix="/v1/checks", tags=["moment checks"])

Moments = Annotated[MomentChecks, provided(lambda service: service.moment_checks)]


class Cue(Body):
    start: float = Field(ge=0, le=MAX_VIDEO_SECONDS)
    end: float = Field(ge=0, le=MAX_VIDEO_SECONDS)
    text: str


class Moment(Body):
    """A time, and `captions` or else one of `video_id` and `url`."""

    at: float = Field(ge=0, le=MAX_VIDEO_SECONDS, description="Seconds from the video's start.")
    captions: str | list[Cue] | None = Field(
        None,
        validation_alias=AliasChoices("captions", "transcript"),
        description="The captions around that time: a caption file's text, or a list of cues.",
    )
    video_id: str | None = Field(None, max_length=128)
    url: str | None = Field(None, max_length=4096, description="A YouTube link.")


class Claims(Model):
    claims: list[SpokenClaim]


class Chosen(Body):
    claim: str = Field(description="One sentence that stands alone, of 1,000 characters at most.")
    unclear: bool = Field(False, description="As the list of claims gave it.")
    quote: str | None = Field(
        None, description="Ignored, so that a listed claim can be sent whole."
    )
    start: float | None = Field(None, description="Ignored likewise.")


@router.post("/claims")
def claims_at_a_moment(moments: Moments, who: SignedIn, body: Moment) -> Claims:
    """Up to five factual claims from 60 seconds before the moment to 10 after."""
    video = body.video_id or body.url
    return Claims(claims=moments.claims_at(who, body.at, _transcript(body.captions), video))


@router.post("")
def check_a_claim(moments: Moments, who: SignedIn, body: Chosen) -> Card:
    """Search for one claim, and give its card."""
    return moments.check(who, body.claim, unclear=body.unclear)


def _transcript(captions: str | list[Cue] | None) -> Transcript | None:
    if not captions:
        return None
    if isinstance(captions, str):
        return read_captions(captions, "`captions`")
    cues = sorted(captions, key=lambda cue: cue.start)
    segments = (Segment(start=c.start, end=max(c.start, c.end), text=c.text) for c in cues)
    return Transcript(segments=tuple(segments))
