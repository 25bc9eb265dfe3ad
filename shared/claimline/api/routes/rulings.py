"""Editors' rulings. They read pages and check claims, so the function that can serves them."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import ConfigDict, Field

from claimline.api.dependencies import Body, Id, IdempotencyKey, SignedIn, provided
from claimline.community.moderation.owners_rulings import OwnersRulings
from claimline.community.moderation.review import LogEntry, log_entry
from claimline.community.moderation.rulings import Rulings
from claimline.community.moderation.undoing import undo
from claimline.hosted.storage.records import Account
from claimline.method.rulings.ruling import EditorRuling
from claimline.pipeline.editing.deciding import Reason, RulingRequest

router = APIRouter(prefix="/v1/rulings", tags=["moderation"])


def _rulings(
    rulings: Annotated[Callable[[str], Rulings], provided(lambda service: service.rulings)],
    who: SignedIn,
) -> Rulings:
    return rulings(who.id)


def _moderates(who: Account) -> bool:
    return "moderator" in who.roles


Acting = Annotated[Rulings, Depends(_rulings)]


class NewRuling(RulingRequest):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=False)

    video_id: str = Field(max_length=128)
    passage_id: str = Field(max_length=128)


class Undo(Body):
    reason: Reason = Field(description="Public.")


@router.post("", status_code=201)
def make_ruling(
    acting: Acting, who: SignedIn, body: NewRuling, key: IdempotencyKey = None
) -> EditorRuling:
    """Rule on a passage, as a moderator or as the sender of an upload.

    It shows at once, and holds in later analyses. Only a receipt ever gives a colour.
    """
    request = RulingRequest.model_validate(dict(body))
    editor = acting if _moderates(who) else OwnersRulings(acting, who)
    return editor.rule(body.video_id, body.passage_id, request, key)


@router.put("/{ruling_id}/undone")
def undo_ruling(
    acting: Acting, who: SignedIn, ruling_id: Id, body: Undo
) -> EditorRuling | LogEntry:
    """Undo a ruling, by a correction's `ruling_id` or the id of any line of the log that is
    `in_force`.

    The report goes on saying that it was made, and says that it was undone. The sender of an
    upload can undo their own.
    """
    if not _moderates(who):
        OwnersRulings(acting, who).require_their_own(ruling_id)
    action = undo(acting.moderator, ruling_id, body.reason)
    return action.ruling or log_entry(acting.moderator.store, action)
