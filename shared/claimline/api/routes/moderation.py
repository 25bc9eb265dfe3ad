"""The moderators' queue, their actions and the audit log."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import Field, StringConstraints

from claimline.api.dependencies import Body, Id, IdempotencyKey, PageSize, SignedIn, provided
from claimline.api.routes.appeals import TheAppeals, Words
from claimline.api.routing import CHANGED_HEADER
from claimline.community.moderation import deciding, review
from claimline.community.moderation.moderator import Edit, Moderator
from claimline.community.moderation.review import DecidedCase, LogEntry, QueuedCase, SourceFile
from claimline.community.records import Outcome, Remedy
from claimline.hosted.accounts import accounts
from claimline.method.constants import MAX_CLAIM_CHARS
from claimline.method.model import Model
from claimline.method.report.passage import Kind

router = APIRouter(prefix="/v1/moderation", tags=["moderation"])


def _moderator(
    moderator: Annotated[Callable[[str], Moderator], provided(lambda service: service.moderator)],
    who: SignedIn,
) -> Moderator:
    return moderator(accounts.require_role(who, "moderator").id)


Acting = Annotated[Moderator, Depends(_moderator)]
Cursor = Annotated[str | None, Query(max_length=128)]
Claim = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CLAIM_CHARS)
]


class CaseQueue(Model):
    cases: list[QueuedCase]
    overdue: int
    next: str | None
    """The cursor of the next page."""


class Decision(Body):
    outcome: Outcome
    reply: Words = Field(description="Shown to the sender alone.")
    remedy: Remedy | None = Field(
        None, description="One of the case's `remedies`. Default: the first of them."
    )
    correction: Words | None = Field(
        None, description="The public reason for upholding it. An appeal needs one."
    )
    no_change_because: Words | None = Field(
        None, description="Public: why the report can stay as it is. It implies `no_change`."
    )


class Toggle(Body):
    on: bool = Field(
        description=f"False undoes it. `{CHANGED_HEADER}: false` means that it was so."
    )
    reason: Words


class PassageEdit(Body):
    """A moderator's changes to a passage.

    A field that is left out stays as it is; with only a reason, the passage is just checked again.
    """

    claim: Claim | None = None
    kind: Kind | None = None
    start: float | None = Field(None, ge=0)
    end: float | None = Field(None, ge=0)
    reason: Words


class AuditLog(Model):
    actions: list[LogEntry]
    next: str | None


@router.get("/queue")
def moderation_queue(
    acting: Acting, appeals: TheAppeals, limit: PageSize = 50, cursor: Cursor = None
) -> CaseQueue:
    """List the open appeals and the cases that the method has referred, the soonest due first."""
    cases, following = review.queue(acting.publishing.outlines, limit, cursor)
    return CaseQueue(cases=cases, overdue=appeals.count_overdue(), next=following)


@router.get("/cases/{case_id}")
def case_file(acting: Acting, case_id: Id) -> QueuedCase:
    """Return one case, with the remedies that apply to it now."""
    return review.case_file(acting.publishing.outlines, case_id)


@router.put("/cases/{case_id}/decision")
def decide_case(acting: Acting, case_id: Id, body: Decision) -> DecidedCase:
    """Close the case. Upholding it carries out a remedy, and the answer says what changed."""
    case = deciding.decide(acting, case_id, deciding.Decision(**body.model_dump()))
    return review.decided(acting.publishing.outlines, case)


@router.get("/sources/{source_id}")
def source_file(
    acting: Acting, source_id: Id, limit: PageSize = 100, cursor: Cursor = None
) -> SourceFile:
    """Return a source with its author and voters, for looking into organised voting."""
    return review.source_file(acting.store, source_id, limit, cursor)


@router.put("/sources/{source_id}/removed", status_code=204)
def remove_source(acting: Acting, source_id: Id, body: Toggle) -> Response:
    """Remove a source from its report, or restore it. The reason is public."""
    return _switched(acting.mark_source(source_id, "removed", body.on, body.reason))


@router.put("/sources/{source_id}/locked", status_code=204)
def lock_source(acting: Acting, source_id: Id, body: Toggle) -> Response:
    """Close voting on a source, or open it again. The reason is public."""
    return _switched(acting.mark_source(source_id, "locked", body.on, body.reason))


@router.post("/videos/{video_id}/passages/{passage_id}/corrections", status_code=204)
def correct_passage(
    acting: Acting, video_id: Id, passage_id: Id, body: PassageEdit, key: IdempotencyKey = None
) -> None:
    """Correct a passage and have it checked again, at no charge. The reason is public."""
    edit = Edit(**body.model_dump(exclude={"reason"}))
    acting.correct(video_id, passage_id, edit, body.reason, key)


@router.put("/videos/{video_id}/taken-down", status_code=204)
def take_report_down(acting: Acting, video_id: Id, body: Toggle) -> Response:
    """Hide a report, or restore it. While it is hidden readers get 410, and nothing is deleted."""
    return _switched(acting.take_down(video_id, body.on, body.reason))


@router.put("/accounts/{account_id}/banned", status_code=204)
def ban_account(
    acting: Acting,
    account_id: Annotated[str, Path(max_length=128, pattern="^[!-~]+$")],
    body: Toggle,
) -> Response:
    """Ban an account, or lift its ban.

    A banned account's votes stop counting, and it can neither vote nor suggest.
    """
    return _switched(acting.ban(account_id, body.on, body.reason))


@router.get("/log")
def audit_log(acting: Acting, limit: PageSize = 50, cursor: Cursor = None) -> AuditLog:
    """List every moderator's action, newest first."""
    entries, following = review.audit_log(acting.store, limit, cursor)
    return AuditLog(actions=entries, next=following)


def _switched(changed: bool) -> Response:
    return Response(status_code=204, headers={CHANGED_HEADER: str(changed).lower()})
