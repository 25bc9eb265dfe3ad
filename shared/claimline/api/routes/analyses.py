"""Starting an analysis, and following it."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, Field, SecretStr

from claimline.api.dependencies import Id, IdempotencyKey, Said, TheStore, Viewer, provided
from claimline.errors import BadInput
from claimline.hosted.analyses.orders import Order, Orders
from claimline.hosted.analyses.progress import AnalysisStatus, Started, status_of
from claimline.hosted.analyses.starting import AnalysisStarter, Estimate
from claimline.hosted.storage.records import Account
from claimline.pipeline.inputs import MAX_TITLE_CHARS

router = APIRouter(prefix="/v1/analyses", tags=["analyses"])

Starter = Annotated[AnalysisStarter, provided(lambda service: service.starter)]
TheOrders = Annotated[Orders, provided(lambda service: service.orders)]


class Wanted(Said):
    """What to analyse: give one of `url`, `transcript` and `document`."""

    url: str | None = Field(
        None, max_length=4096, description="A YouTube link, or a media file's https address."
    )
    transcript: str | None = Field(None, description="The text of a caption file or a draft.")
    document: Base64Bytes | None = Field(
        None, strict=False, description="Any such file, Word, PDF or a picture, in base64."
    )
    since: str | None = Field(
        None,
        max_length=100,
        description="The video id of the draft's last version, to compare with.",
    )
    title: str | None = Field(
        None, max_length=MAX_TITLE_CHARS, description="For a transcript or a media file."
    )

    def order(self, orders: Orders, who: Account, *, own_key: bool) -> Order:
        if self.document is not None and self.transcript is not None:
            raise BadInput("Give either a transcript or a document.")
        sent = self.transcript if self.document is None else self.document
        occasion = self.occasion
        order = orders.admit(who, self.url, sent, self.title or "", own_key=own_key)
        return orders.revising(order.on(occasion), self.since)


class AnalysisRequest(Wanted):
    reanalyse: bool = Field(False, description="Run again, 24 hours or more after the last time.")
    max_credits: int | None = Field(
        None,
        ge=1,
        le=10**6,
        description="It is refused, or fails and is refunded, if it costs more.",
    )
    gemini_key: SecretStr | None = Field(
        None,
        strict=False,
        min_length=1,
        max_length=512,
        description="Your own key, in place of credits.",
    )


@router.post(
    "",
    status_code=202,
    responses={200: {"model": Started, "description": "It was stored, and nothing was charged."}},
)
def start_analysis(
    starter: Starter,
    orders: TheOrders,
    who: Viewer,
    body: AnalysisRequest,
    response: Response,
    key: IdempotencyKey = None,
) -> Started:
    """Charge for an analysis and queue it, without waiting for it to run.

    To join an analysis that is running costs nothing.
    """
    own_key = body.gemini_key is not None
    analysis = starter.start(
        body.order(orders, who, own_key=own_key),
        who,
        reanalyse=body.reanalyse,
        gemini_key=body.gemini_key.get_secret_value() if body.gemini_key else None,
        idempotency_key=key,
        max_credits=body.max_credits,
    )
    response.status_code = 200 if analysis.ended else 202
    response.headers["Location"] = f"{router.prefix}/{analysis.id}"
    return Started(id=analysis.id, video_id=analysis.video.id, status=analysis.status)


@router.post("/estimate")
def estimate_analysis(starter: Starter, orders: TheOrders, who: Viewer, body: Wanted) -> Estimate:
    """Say what an analysis would cost. Calls no model and stores nothing."""
    return starter.estimate(body.order(orders, who, own_key=False), who)


@router.get("/{analysis_id}")
def analysis_status(store: TheStore, analysis_id: Id) -> AnalysisStatus:
    """Say how far an analysis has got. This needs no account, since the id cannot be guessed."""
    return status_of(store, analysis_id)
