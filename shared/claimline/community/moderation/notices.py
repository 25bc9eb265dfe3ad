"""What a report says of a moderator's action on a source."""

from claimline.community.records import Action, ActionKind
from claimline.method.messages import message, sentences
from claimline.method.overlay import Notice


def of_a_source(kind: ActionKind, publisher: str, reason: str) -> str | None:
    """Never its title, which may be the abuse. A publisher's name comes from our own list."""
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
    return sentences(what[kind], reason) if kind in what else None


def as_published(action: Action, notice: Notice, publisher: str | None) -> Notice:
    """An earlier release stored the source's title in the text, so that is written afresh."""
    text = of_a_source(action.kind, publisher or "", action.reason) or notice.correction.text
    return notice.but(correction=notice.correction.but(id=action.id, text=text))
