"""The community's part in an account's export and deletion."""

import secrets
from functools import partial
from typing import Any

from claimline.community import appeals, voting
from claimline.community.records import (
    ACTIONS,
    BANS,
    CASES,
    CITED,
    ERRANDS,
    STANDINGS,
    SUGGESTED,
    SUGGESTIONS,
    VOTES,
    Ballot,
    moment,
)
from claimline.hosted.hub import Hub
from claimline.method.constants import DAY
from claimline.method.ids import digest
from claimline.ports.storage import Filter, Transaction

_BLANK_KEPT = 7 * DAY


def export_account(hub: Hub, account_id: str) -> dict[str, Any]:
    theirs: list[Filter] = [("account_id", "==", account_id)]
    return {
        "votes": [
            ballot.model_dump(include={"video_id", "source_id", "value"})
            | {"at": moment(ballot.cast_at).isoformat()}
            for _, ballot in VOTES.scan(hub.store, theirs)
        ],
        "suggested_sources": [
            {"video_id": kept.video_id} | kept.source.model_dump(include={"id", "url", "stance"})
            for _, kept in SUGGESTIONS.scan(hub.store, theirs)
        ],
        "appeals": [each.model_dump(mode="json") for each in appeals.sent_by(hub, account_id)],
        "banned": voting.is_banned(hub.store, account_id),
        "bans": [
            {"kind": action.kind, "reason": action.reason, "at": moment(action.at).isoformat()}
            for _, action in ACTIONS.scan(hub.store, theirs)
        ],
    }


def forget_account(hub: Hub, account_id: str) -> None:
    """Its votes go. Its sources stay without an author, and its appeals without their words."""
    theirs: list[Filter] = [("account_id", "==", account_id)]
    for id, ballot in VOTES.scan(hub.store, theirs):
        hub.store.transact(partial(_blank, id, ballot, hub.now()))
    for id, _ in SUGGESTIONS.scan(hub.store, theirs):
        SUGGESTIONS.change(hub.store, id, lambda kept: kept.but(account_id=None))
    for id, _case in CASES.scan(hub.store, theirs):
        CASES.change(hub.store, id, lambda case: case.but(account_id=None, text=""))
    for id, _action in ACTIONS.scan(hub.store, theirs):
        ACTIONS.change(hub.store, id, lambda action: action.but(account_id=None))
    BANS.change(hub.store, digest(account_id), lambda ban: ban.but(account_id=None))


def forget_video(hub: Hub, video_id: str) -> None:
    for table in (VOTES, SUGGESTIONS, SUGGESTED, CITED, STANDINGS, CASES, ACTIONS):
        for id, _ in hub.store.query(table.name, [("video_id", "==", video_id)]):
            hub.store.delete(table.name, id)
    ERRANDS.delete(hub.store, video_id)


def _blank(id: str, ballot: Ballot, now: float, transaction: Transaction) -> None:
    """A deletion leaves upkeep nothing to find, so a blank that names nobody takes its place."""
    VOTES.delete(transaction, id)
    blank = ballot.but(
        account_id=None, value=0, counts=0, cast_at=now, at=now, expires_at=now + _BLANK_KEPT
    )
    VOTES.put(transaction, voting.ballot_id(ballot.source_id, secrets.token_hex()), blank)
