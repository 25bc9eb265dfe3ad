"""An account's own appeals and votes."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field, StringConstraints

from claimline.api.dependencies import (
    Body,
    Id,
    IdempotencyKey,
    SignedIn,
    TheStore,
    Viewer,
    provided,
)
from claimline.community.moderation import appeals as community_appeals
from claimline.community.moderation.appeals import Appeal, NewAppeal
from claimline.community.records import Capacity
from claimline.community.sources.voting import OwnVotes, Voting
from claimline.community.sources.weighing import OwnStanding, own_standing
from claimline.method.model import Model

router = APIRouter(prefix="/v1", tags=["community"])

TheAppeals = Annotated[community_appeals.Appeals, provided(lambda service: service.appeals)]

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


class AppealRequest(Body):
    """An appeal against a passage or a source. With neither, it is about the report as a whole."""

    video_id: str = Field(max_length=128)
    passage_id: str | None = Field(None, min_length=1, max_length=128)
    source_id: str | None = Field(None, min_length=1, max_length=128)
    capacity: Capacity = Field(description="As whom you write. It is not verified.")
    text: Words
    abuse: bool = Field(False, description="It reports abuse, and not a wrong assessment.")


class Appeals(Model):
    appeals: list[Appeal]


@router.post("/appeals", status_code=201)
def send_appeal(
    appeals: TheAppeals, who: Viewer, body: AppealRequest, key: IdempotencyKey = None
) -> Appeal:
    """Send the moderators an appeal against a report, a passage or a source.

    Only you and the moderators see what you write.
    """
    return Appeal.of(appeals.send(who, NewAppeal(**body.model_dump()), key))


@router.get("/appeals")
def own_appeals(appeals: TheAppeals, who: SignedIn) -> Appeals:
    """List your appeals, newest first, with their outcomes."""
    return Appeals(appeals=appeals.sent_by(who.id))


@router.get("/appeals/{appeal_id}")
def own_appeal(appeals: TheAppeals, who: SignedIn, appeal_id: Id) -> Appeal:
    """Return one of your appeals."""
    return Appeal.of(appeals.own(who, appeal_id))


@router.get("/me/votes")
def own_votes(
    voting: Annotated[Voting, provided(lambda service: service.voting)],
    who: Viewer,
    video_id: Annotated[str, Query(max_length=128)],
) -> OwnVotes:
    """List your votes on one video's sources, and which of the sources you suggested."""
    return voting.own_votes(who, video_id)


@router.get("/me/standing")
def standing(store: TheStore, who: SignedIn) -> OwnStanding:
    """Return your points, and what your vote weighs."""
    return own_standing(store, who)
