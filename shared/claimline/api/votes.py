"""Voting on a source."""

from typing import cast

from fastapi import APIRouter
from pydantic import Field

from claimline.api.needs import Body, Id, SignedIn, TheHub
from claimline.community import voting
from claimline.community.records import Value
from claimline.method.model import Model

router = APIRouter(prefix="/v1/votes", tags=["community"])


class VoteRequest(Body):
    # Not a Literal, which would take `true` for 1.
    value: int = Field(ge=-1, le=1, description="1 for, -1 against, 0 to withdraw.")


class Voted(Model):
    source_id: str
    value: Value


@router.put("/{source_id}")
def vote(hub: TheHub, who: SignedIn, source_id: Id, body: VoteRequest) -> Voted:
    """Takes the place of the account's earlier vote. The report's totals follow in seconds."""
    value = cast(Value, body.value)
    voting.vote(hub, who, source_id, value)
    return Voted(source_id=source_id, value=value)
