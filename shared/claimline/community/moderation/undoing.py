"""The one way to undo a line of the log: a ruling, a correction, a removal or a decision."""

from collections.abc import Sequence

from claimline.community.moderation.moderator import Moderator
from claimline.community.moderation.notices import SWITCHED_OFF_BY, in_order, undoings
from claimline.community.moderation.rulings import NO_SUCH_RULING
from claimline.community.records import ACTIONS, CASES, Action, moment, rulings_of
from claimline.community.sources.weighing import clear_group
from claimline.hosted.errors import NotFound
from claimline.hosted.storage.tables import transact
from claimline.method.claims.same_claim import same_claim
from claimline.method.rulings.correction import undoing_id
from claimline.pipeline.editing.deciding import refuse_if, undone
from claimline.ports.storage import Store, Transaction


def related(store: Store, action: Action) -> list[Action]:
    """List the log entries on the same video or account as an action, in order, among which any
    undoing would be.
    """
    field, value = (
        ("video_id", action.video_id) if action.video_id else ("account_id", action.account_id)
    )
    if value is None:
        undoing = ACTIONS.get(store, undoing_id(action.ruling_id or action.id))
        return [action, *filter(None, [undoing])]
    return in_order(each for _, each in ACTIONS.scan(store, [(field, "==", value)]))


def can_be_undone(store: Store, action: Action) -> bool:
    """Return whether a logged action is of a kind that can be undone.

    It may have been undone already.
    """
    if action.kind in SWITCHED_OFF_BY.values():
        return False
    if action.kind in SWITCHED_OFF_BY:
        return bool(action.video_id or action.account_id)
    if action.ruling or action.notice:
        return True
    case = (
        CASES.get(store, action.case_id)
        if action.kind == "case_closed" and action.case_id
        else None
    )
    return case is not None and (case.kind, case.outcome) == ("voting_group", "upheld")


def undo(moderator: Moderator, action_id: str, reason: str) -> Action:
    """Undo a logged action, and return it as it now stands.

    The reason is public wherever the action was.
    """
    store = moderator.store
    action = ACTIONS.get(store, action_id)
    if action is None or not can_be_undone(store, action):
        raise NotFound(NO_SUCH_RULING)
    others = related(store, action)
    refuse_if(action.id in undoings(others), "no_change")
    match action.kind:
        case "source_removed":
            moderator.mark_source(action.source_id or "", "removed", False, reason)
        case "source_locked":
            moderator.mark_source(action.source_id or "", "locked", False, reason)
        case "report_taken_down":
            moderator.take_down(action.video_id or "", False, reason)
        case "account_banned":
            moderator.ban(action.account_id or "", False, reason)
        case _:
            return _log_undoing(moderator, action, others, reason)
    return action


def _log_undoing(
    moderator: Moderator, action: Action, others: Sequence[Action], reason: str
) -> Action:
    if action.ruling:
        ruling = undone(action.ruling, rulings_of(others), reason, moment(moderator.now()))
        action = action.but(ruling=ruling)
    elif action.amendment:
        refuse_if(_is_built_on(action, others), "later_ruling")
        action = action.but(amended_version=0)
    group = action.case_id if action.video_id is None else None
    if group:
        clear_group(moderator.store, group)

    def work(transaction: Transaction) -> Action:
        refuse_if(ACTIONS.get(transaction, undoing_id(action.id)) is not None, "no_change")
        if group and (case := CASES.get(transaction, group)):
            CASES.put(transaction, group, case.but(undone=True))
        about = {"id": undoing_id(action.id), "video_id": action.video_id, "ruling_id": action.id}
        moderator.log(transaction, "ruling_undone", reason, **about)
        return ACTIONS.put(transaction, action.id, action)

    transact(moderator.store, work)
    if action.video_id:
        (moderator.amend if action.amendment else moderator.show)(action.video_id)
    return action


def _is_built_on(action: Action, others: Sequence[Action]) -> bool:
    """Return whether a later edit or ruling depends on this edit of a passage, which then cannot be
    undone.
    """
    if (amendment := action.amendment) is None:
        return False
    gone = undoings(others)
    later = [a for a in others if (a.at, a.id) > (action.at, action.id) and a.id not in gone]
    if any(a.amendment and a.amendment.passage_id == amendment.passage_id for a in later):
        return True
    was, now = amendment.before.claim, amendment.after.claim
    rests = (same_claim(a.ruling.seen.claim, now) for a in later if a.ruling)
    return not same_claim(was, now) and any(rests)
