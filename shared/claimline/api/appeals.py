"""An account's own appeals and votes."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field, StringConstraints

from claimline.api.needs import Body, Id, IdempotencyKey, SignedIn, TheHub
from claimline.community import appeals, voting
from claimline.community.appeals import Appeal
from claimline.community.records import Capacity
from claimline.community.voting import OwnVotes
from claimline.method.model import Model

router = APIRouter(prefix="/v1", tags=["community"])

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


class AppealRequest(Body):
    """With neither a passage nor a source, it is about the report as a whole."""

    video_id: str = Field(max_length=128)
    passage_id: str | None = Field(None, min_length=1, max_length=128)
    source_id: str | None = Field(None, min_length=1, max_length=128)
    capacity: Capacity = Field(description="As whom you write. It is not verified.")
    text: Words


class Appeals(Model):
    appeals: list[Appeal]


@router.post("/appeals", status_code=201)
def send_appeal(
    hub: TheHub, who: SignedIn, body: AppealRequest, key: IdempotencyKey = None
) -> Appeal:
    """Flag an assessment. Only you and the moderators see what you write."""
    return Appeal.of(appeals.send(hub, who, appeals.Flag(**body.model_dump()), key))


@router.get("/appeals")
def own_appeals(hub: TheHub, who: SignedIn) -> Appeals:
    """Yours, newest first, with their outcomes."""
    return Appeals(appeals=appeals.sent_by(hub, who.id))


@router.get("/appeals/{appeal_id}")
def own_appeal(hub: TheHub, who: SignedIn, appeal_id: Id) -> Appeal:
    """One of yours."""
    return Appeal.of(appeals.own(hub, who, appeal_id))


@router.get("/me/votes")
def own_votes(
    hub: TheHub, who: SignedIn, video_id: Annotated[str, Query(max_length=128)]
) -> OwnVotes:
    """Your votes on one video's sources, and which of the sources you suggested."""
    return voting.own_votes(hub, who, video_id)
