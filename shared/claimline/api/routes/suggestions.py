"""Suggesting a source."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from claimline.api.dependencies import Body, IdempotencyKey, Viewer, provided
from claimline.community.sources.suggesting import CHECKS, Suggestion, Suggestions
from claimline.method.model import Model
from claimline.method.report.source import Source

router = APIRouter(prefix="/v1/suggestions", tags=["community"])

TheSuggestions = Annotated[Suggestions, provided(lambda service: service.suggestions)]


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
    suggestions: TheSuggestions, who: Viewer, body: SuggestionRequest, key: IdempotencyKey = None
) -> Source:
    """Suggest a source for a passage.

    The page is read and judged before the answer comes. 409 for a repeat; 422 for a rejection,
    whose `code` is the reason.
    """
    wanted = Suggestion(**body.model_dump() | {"url": body.url.strip()})
    return suggestions.suggest(who, wanted, key)


@router.get("/allowance")
def suggestion_allowance(suggestions: TheSuggestions, who: Viewer) -> Allowance:
    """Say how many checks the account has left, of those that it gets in any 24 hours."""
    return Allowance(limit=CHECKS.limit, left=suggestions.checks_left(who))
