"""Starting an analysis, and following it."""

from fastapi import APIRouter, Response
from pydantic import Field, SecretStr

from claimline.api.needs import Body, Id, IdempotencyKey, SignedIn, TheHub
from claimline.hosted import starting, waves
from claimline.hosted.errors import NotFound
from claimline.hosted.orders import MAX_TITLE_CHARS, order_for
from claimline.hosted.records import ANALYSES
from claimline.hosted.starting import Estimate
from claimline.method.model import Model
from claimline.method.report import Status

router = APIRouter(prefix="/v1/analyses", tags=["analyses"])


class Wanted(Body):
    """One of `url` and `transcript`."""

    url: str | None = Field(
        None, max_length=4096, description="A YouTube link, or a media file's https address."
    )
    transcript: str | None = Field(None, description="The text of a caption file.")
    title: str | None = Field(
        None, max_length=MAX_TITLE_CHARS, description="For a transcript or a media file."
    )


class AnalysisRequest(Wanted):
    reanalyse: bool = Field(False, description="Run again, 24 hours or more after the last time.")
    gemini_key: SecretStr | None = Field(
        None,
        strict=False,
        min_length=1,
        max_length=512,
        description="Your own key, in place of credits.",
    )


class Started(Model):
    id: str
    video_id: str
    status: Status


class Progress(Model):
    seconds_cut: float
    duration: float | None
    checked: int
    checkable: int
    """Distinct claims. Zero until the first pass has ended."""


class AnalysisStatus(Started):
    progress: Progress
    reason: str | None
    """Why it failed."""
    code: str | None


@router.post(
    "",
    status_code=202,
    responses={200: {"model": Started, "description": "It was stored, and nothing was charged."}},
)
def start_analysis(
    hub: TheHub,
    who: SignedIn,
    body: AnalysisRequest,
    response: Response,
    key: IdempotencyKey = None,
) -> Started:
    """Charge, queue and answer at once. To join an analysis that is running costs nothing."""
    analysis = starting.start(
        hub,
        order_for(hub, body.url, body.transcript, body.title or ""),
        who,
        reanalyse=body.reanalyse,
        gemini_key=body.gemini_key.get_secret_value() if body.gemini_key else None,
        idempotency_key=key,
    )
    response.status_code = 200 if analysis.ended else 202
    response.headers["Location"] = f"{router.prefix}/{analysis.id}"
    return Started(id=analysis.id, video_id=analysis.video.id, status=analysis.status)


@router.post("/estimate")
def estimate_analysis(hub: TheHub, _: SignedIn, body: Wanted) -> Estimate:
    """What it would cost. Calls no model and stores nothing."""
    return starting.estimate(hub, order_for(hub, body.url, body.transcript, body.title or ""))


@router.get("/{analysis_id}")
def analysis_status(hub: TheHub, analysis_id: Id) -> AnalysisStatus:
    """Needs no account: the id cannot be guessed."""
    analysis = ANALYSES.get(hub.store, analysis_id)
    if analysis is None:
        raise NotFound("There is no such analysis.")
    checked, checkable = waves.progress(hub, analysis)
    return AnalysisStatus(
        id=analysis.id,
        video_id=analysis.video.id,
        status=analysis.status,
        progress=Progress(
            seconds_cut=analysis.reached,
            duration=analysis.video.duration,
            checked=checked,
            checkable=checkable,
        ),
        reason=analysis.reason,
        code=analysis.code,
    )
