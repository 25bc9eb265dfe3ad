"""Deciding a case. An upheld appeal changes its passage, or says in public why it need not."""

from dataclasses import dataclass

from claimline.community.moderation.moderator import Moderator
from claimline.community.records import CASES, ModerationCase, Outcome, find_standing, moment
from claimline.community.sources.weighing import clear_group
from claimline.errors import BadInput
from claimline.hosted import documents
from claimline.hosted.errors import Conflict, NotFound
from claimline.hosted.tables import transact
from claimline.method.carry_over import ClaimFinder
from claimline.method.messages import message, sentences
from claimline.method.ruling import EditorRuling
from claimline.pipeline.ruling import ruling_on
from claimline.ports.storage import Transaction


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    reply: str
    """For the sender."""
    correction: str | None = None
    """Public. An upheld appeal needs one."""
    no_change_because: str | None = None
    """Public: why the passage of an upheld appeal can stay as it is."""


def decide(moderator: Moderator, case_id: str, decision: Decision) -> ModerationCase:
    outcome, reply, correction = decision.outcome, decision.reply, decision.correction
    unchanged = decision.no_change_because
    withdrawal = None
    if correction and unchanged:
        because = message("no_change_needed", "The passage needs no change:")
        correction = sentences(correction, because, unchanged)
    elif correction:
        withdrawal = _withdrawal(moderator, _case(moderator.store, case_id))

    def work(transaction: Transaction) -> ModerationCase:
        case = _case(transaction, case_id)
        if (case.outcome, case.reply) == (outcome, reply):
            return case
        if case.outcome:
            raise Conflict("This case has been decided, or has lapsed.", code="already_decided")
        overturned = case.kind == "appeal" and outcome == "upheld"
        if overturned != bool(correction) or (unchanged and not overturned):
            raise BadInput("An upheld appeal needs a public correction, and nothing else has one.")
        ids = {"passage_id": case.passage_id, "source_id": case.source_id}
        moderator.log(
            transaction,
            "appeal_upheld" if overturned else "case_closed",
            reply,
            video_id=None if case.kind == "voting_group" else case.video_id,
            case_id=case.id,
            notice=moderator.notice("appeal_upheld", correction, case.anchor, **ids)
            if correction
            else None,
        )
        if withdrawal:
            moderator.log_ruling(transaction, withdrawal)
        net = find_standing(transaction, case.source_id).votes.net if case.source_id else None
        decided = case.but(outcome=outcome, reply=reply, decided_at=moderator.now(), net=net)
        return CASES.put(transaction, case_id, decided)

    case = transact(moderator.store, work)
    if (case.kind, case.outcome) == ("voting_group", "rejected"):
        clear_group(moderator.store, case.id)
    moderator.show(case.video_id)
    return case


def _case(source: Transaction, case_id: str) -> ModerationCase:
    if (case := CASES.get(source, case_id)) is None:
        raise NotFound("There is no such case.")
    return case


def _withdrawal(moderator: Moderator, case: ModerationCase) -> EditorRuling | None:
    """A colour that was found wrong does not stay up because nobody gave a ruling."""
    try:
        report = documents.read(moderator.store, case.video_id).report()
    except NotFound:
        return None
    passage = next((each for each in report.passages if each.id == case.passage_id), None)
    if passage is None or passage.colour == "grey" or report.version != case.version:
        return None
    since = (each for each in passage.corrections if each.at >= moment(case.at))
    if any(not each.undone and each.kind != "appeal_upheld" for each in since):
        return None
    first, now = ClaimFinder(report.passages).first(passage), moment(moderator.now())
    return ruling_on(report, first, "withdraw_colour", "An appeal against it was upheld.", now)
