"""Suggesting a source."""

from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from claimline.api.needs import Body, IdempotencyKey, SignedIn, TheHub
from claimline.community import suggesting
from claimline.method.model import Model
from claimline.method.source import Source

router = APIRouter(prefix="/v1/suggestions", tags=["community"])


class SuggestionRequest(Body):
    video_id: str = Field(max_length=128)
    passage_id: str = Field(max_length=128)
    url: str = Field(max_length=4096)
    stance: Literal["supports", "contradicts"]


class Allowance(Model):
    limit: int
    left: int


@router.post("", status_code=201)
def suggest_source(
    hub: TheHub, who: SignedIn, body: SuggestionRequest, key: IdempotencyKey = None
) -> Source:
    """The page is read and judged before the answer comes. 409 for a repeat; 422 for a rejection,
    whose `code` is the reason."""
    wanted = suggesting.Suggestion(**body.model_dump() | {"url": body.url.strip()})
    return suggesting.suggest(hub, who, wanted, key)


@router.get("/allowance")
def suggestion_allowance(hub: TheHub, who: SignedIn) -> Allowance:
    """How many checks the account has left, of those that it gets in any 24 hours."""
    return Allowance(limit=suggesting.CHECKS.limit, left=suggesting.CHECKS.left(hub, who.id))
