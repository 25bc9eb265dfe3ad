"""Voting on a source."""

from typing import Annotated, cast

from fastapi import APIRouter
from pydantic import Field

from claimline.api.dependencies import Body, Id, Viewer, provided
from claimline.community.records import VoteValue
from claimline.community.sources.voting import Voting
from claimline.method.model import Model

router = APIRouter(prefix="/v1/votes", tags=["community"])

TheVoting = Annotated[Voting, provided(lambda service: service.voting)]


class VoteRequest(Body):
    # Not a Literal, which would take `true` for 1.
    value: int = Field(ge=-1, le=1, description="1 for, -1 against, 0 to withdraw.")


class Voted(Model):
    source_id: str
    value: VoteValue


@router.put("/{source_id}")
def vote(voting: TheVoting, who: Viewer, source_id: Id, body: VoteRequest) -> Voted:
    """Vote on a source, in place of your earlier vote. The report's totals follow in seconds."""
    value = cast(VoteValue, body.value)
    voting.vote(who, source_id, value)
    return Voted(source_id=source_id, value=value)
