"""Deciding a case of any kind. Upholding one makes its change, or says in public why not."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from claimline.community.moderation.moderator import Moderator
from claimline.community.moderation.remedies import Subject, current_report
from claimline.community.records import (
    CASES,
    ActionKind,
    ModerationCase,
    Outcome,
    Remedy,
    find_standing,
    moment,
    source_record,
)
from claimline.community.sources.weighing import clear_group
from claimline.errors import BadInput
from claimline.hosted.errors import Conflict, NotFound
from claimline.hosted.storage.tables import transact
from claimline.method.messages import message, sentences, table
from claimline.method.rulings.correction import UPHELD
from claimline.method.rulings.overlay import Notice
from claimline.method.rulings.ruling import EditorRuling, RulingAction
from claimline.pipeline.editing.deciding import read_again, ruling_on
from claimline.ports.storage import Transaction

_RULINGS: dict[Remedy | None, RulingAction] = {
    "withdraw_colour": "withdraw_colour",
    "withdraw_source": "withdraw_source",
    "count_source": "change_stance",
}
_REFUSALS = table("cannot_decide", {
    "decided": "This case has been decided, or has lapsed.",
    "rejected": "A case that is rejected takes no remedy and no public correction.",
    "correction": "An upheld appeal needs a public correction.",
    "because": "Say why no change is needed. That is published with the report.",
    "both": "A reason for making no change cannot go with a remedy that makes one.",
})  # fmt: skip


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    reply: str
    """For the sender and the log. It is never published."""
    remedy: Remedy | None = None
    """None stands for the change that the case asks for."""
    correction: str | None = None
    """The public reason. An upheld appeal needs one."""
    no_change_because: str | None = None
    """Public: why the report can stay as it is."""


def decide(moderator: Moderator, case_id: str, decision: Decision) -> ModerationCase:
    """Close a moderation case and carry out its remedy, in one transaction.

    Sending it again does nothing.
    """
    case = _case(moderator.store, case_id)
    if case.outcome is None:
        _close(moderator, case, decision)
        case = _case(moderator.store, case_id)
    same_remedy = decision.remedy in (None, case.remedy)
    if (case.outcome, case.reply) != (decision.outcome, decision.reply) or not same_remedy:
        raise Conflict(_REFUSALS["decided"], code="already_decided")
    if (case.kind, case.outcome) == ("voting_group", "rejected"):
        clear_group(moderator.store, case.id)
    moderator.show(case.video_id)
    return case


def _close(moderator: Moderator, case: ModerationCase, decision: Decision) -> None:
    subject = Subject.of(case, current_report(moderator.publishing.outlines, case.video_id))
    remedy = _chosen(subject, decision)
    change = _change(moderator, subject, remedy, decision)
    notice = _notice(moderator, case, remedy, decision)
    kind: ActionKind = "appeal_upheld" if remedy and case.kind == "appeal" else "case_closed"
    video_id = None if case.kind == "voting_group" else case.video_id

    def work(transaction: Transaction) -> None:
        now = _case(transaction, case.id)
        if now.outcome:
            raise Conflict(_REFUSALS["decided"], code="already_decided")
        net = find_standing(transaction, case.source_id).votes.net if case.source_id else None
        about = {"video_id": video_id, "case_id": case.id, "notice": notice}
        logged = moderator.log(transaction, kind, decision.reply, **about)
        closed = now.but(
            outcome=decision.outcome,
            reply=decision.reply,
            decided_at=moderator.now(),
            net=net,
            remedy=remedy,
            change_id=change(transaction) if change else remedy and logged.id,
        )
        CASES.put(transaction, case.id, closed)

    try:
        if remedy == "take_down":
            moderator.publishing.take_down(case.video_id, work)
            moderator.close_flags(case.video_id)
        else:
            transact(moderator.store, work)
    except Conflict as error:
        # The same decision, sent twice at once, is no conflict: the caller compares the two.
        if error.code != "already_decided":
            raise


def _case(source: Transaction, case_id: str) -> ModerationCase:
    if (case := CASES.get(source, case_id)) is None:
        raise NotFound("There is no such case.")
    return case


def _chosen(subject: Subject, decision: Decision) -> Remedy | None:
    if decision.outcome == "rejected":
        if decision.remedy or decision.correction or decision.no_change_because:
            raise BadInput(_REFUSALS["rejected"])
        return None
    if subject.case.kind == "appeal" and not decision.correction:
        raise BadInput(_REFUSALS["correction"])
    offered = subject.remedies()
    remedy = decision.remedy or ("no_change" if decision.no_change_because else offered[0])
    if remedy not in offered:
        why = message(
            "remedy_unavailable",
            "That remedy does not apply to this case as its report stands now. These do: {names}.",
            names=list(offered),
        )
        raise Conflict(why, code="remedy_unavailable")
    if decision.no_change_because and remedy != "no_change":
        raise BadInput(_REFUSALS["both"])
    declined = remedy == "no_change" and offered[0] != "no_change"
    if declined and not decision.no_change_because:
        raise BadInput(_REFUSALS["because"])
    return remedy


def _change(
    moderator: Moderator, subject: Subject, remedy: Remedy | None, decision: Decision
) -> Callable[[Transaction], str | None] | None:
    """Return a function that records a remedy in a transaction and gives its log entry's id, or
    None if it needs none.
    """
    case, reason = subject.case, decision.correction or ""
    about: dict[str, Any] = {"case_id": case.id}
    if remedy in _RULINGS:
        ruling = _ruling(moderator, subject, _RULINGS[remedy], reason)
        return lambda transaction: moderator.log_ruling(transaction, ruling, **about).id
    if remedy == "take_down":
        about["video_id"] = case.video_id
        return lambda each: moderator.log(each, "report_taken_down", decision.reply, **about).id
    if remedy != "remove_source":
        return None
    kept = source_record(moderator.store, case.source_id or "")

    def remove(transaction: Transaction) -> str | None:
        action = moderator.mark_in(
            transaction, kept, "removed", True, reason, upholds=case.kind, **about
        )
        return action.id if action else None

    return remove


def _ruling(
    moderator: Moderator, subject: Subject, action: RulingAction, reason: str
) -> EditorRuling:
    report, passage, source = subject.report, subject.passage, subject.source
    assert report and passage, "Without them, no ruling is offered."
    ruling = ruling_on(report, passage, action, reason, moment(moderator.now()))
    if source and action != "withdraw_colour":
        stance = source.stance if action == "change_stance" else None
        ruling = ruling.but(source=read_again(passage, source.id, stance))
    return ruling.but(upholds=subject.case.kind)


def _notice(
    moderator: Moderator, case: ModerationCase, remedy: Remedy | None, decision: Decision
) -> Notice | None:
    """Make the public notice for an upheld case that changes nothing, or return None for
    any other.
    """
    if remedy not in ("no_change", "already_changed"):
        return None
    appeal = case.kind == "appeal"
    said = ["" if appeal else UPHELD[case.kind], decision.correction or ""]
    if because := decision.no_change_because:
        said += [message("no_change_needed", "The passage needs no change:"), because]
    ids = {"passage_id": case.passage_id, "source_id": case.source_id}
    kind = "appeal_upheld" if appeal else "case_upheld"
    return moderator.notice(kind, sentences(*said), case.anchor, **ids)
