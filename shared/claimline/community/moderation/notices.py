"""What a report says of moderators' actions, and which of those have been undone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from claimline.community.records import Action, ActionKind, moment
from claimline.method.messages import message, sentences
from claimline.method.rulings.correction import UPHELD, Undoing
from claimline.method.rulings.overlay import Notice

SWITCHED_OFF_BY: Mapping[ActionKind, ActionKind] = {
    "source_removed": "source_restored",
    "source_locked": "source_unlocked",
    "report_taken_down": "report_put_back",
    "account_banned": "ban_lifted",
}


def in_order(actions: Iterable[Action]) -> list[Action]:
    return sorted(actions, key=lambda action: (action.at, action.id))


def undoings(actions: Sequence[Action]) -> dict[str, Action]:
    """Map the id of each moderator's action that has been undone to the action that undid it.

    `actions` are in order.
    """
    undone: dict[str, Action] = {}
    switched_on: dict[tuple[ActionKind, str | None], str] = {}
    for action in actions:
        target = action.source_id or action.account_id or action.video_id
        if action.kind in SWITCHED_OFF_BY:
            switched_on[SWITCHED_OFF_BY[action.kind], target] = action.id
        elif id := action.ruling_id or switched_on.pop((action.kind, target), None):
            undone[id] = action
    return undone


def of_a_source(action: Action, publisher: str) -> str | None:
    """Return the public notice of an action on a source.

    It names the publisher from our own list, and never the title, which may be the abuse.
    """
    what: dict[ActionKind, str] = {
        "source_removed": message("marked.removed", "Removed a source ({who}).", who=publisher),
        "source_restored": message("marked.restored", "Restored a source ({who}).", who=publisher),
        "source_locked": message(
            "marked.locked", "Closed voting on a source ({who}).", who=publisher
        ),
        "source_unlocked": message(
            "marked.unlocked", "Reopened voting on a source ({who}).", who=publisher
        ),
    }
    if action.kind not in what:
        return None
    return sentences(what[action.kind], UPHELD.get(action.upholds or "", ""), action.reason)


def published(actions: Sequence[Action], publishers: Mapping[str, str]) -> Iterator[Notice]:
    """Yield the public notices of moderators' actions, except rulings, which write their own."""
    undone = undoings(actions)
    for action in actions:
        if (notice := action.notice) is None:
            continue
        # An earlier release stored the source's title in the text, so that is written afresh.
        text = of_a_source(action, publishers.get(action.source_id or "", ""))
        said = notice.correction.but(
            id=action.id,
            ruling_id=None if action.kind in SWITCHED_OFF_BY.values() else action.id,
            text=text or notice.correction.text,
            undone=action.id in undone,
        )
        yield notice.but(correction=said)
        if (by := undone.get(action.id)) and by.kind == "ruling_undone":
            what = message("correction_undone", "This correction was undone: {it}", it=said.text)
            undoing = Undoing(at=moment(by.at), reason=by.reason)
            yield notice.but(correction=said.undone_by(undoing, what))
