"""The community's part in an account's export and deletion."""

import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any

from claimline.community.moderation.appeals import Appeals
from claimline.community.records import (
    ACTIONS,
    BANS,
    CASES,
    CITED,
    PENDING_CARRY_OVERS,
    STANDINGS,
    SUGGESTED_NAMES,
    SUGGESTIONS,
    VOTERS,
    VOTES,
    ModerationCase,
    Voter,
    VoteRecord,
    moment,
    vote_id,
)
from claimline.community.sources.voting import is_banned
from claimline.hosted.storage.records import Now
from claimline.method.constants import DAY
from claimline.method.ids import digest
from claimline.ports.storage import Filter, Store, Transaction

_BLANK_KEPT = 7 * DAY


@dataclass(frozen=True)
class CommunityData:
    store: Store
    now: Now
    appeals: Appeals

    def export_account(self, account_id: str) -> dict[str, Any]:
        theirs: list[Filter] = [("account_id", "==", account_id)]
        return {
            "votes": [
                vote.model_dump(include={"video_id", "source_id", "value"})
                | {"at": moment(vote.cast_at).isoformat()}
                for _, vote in VOTES.scan(self.store, theirs)
            ],
            "suggested_sources": [
                {"video_id": kept.video_id}
                | kept.source.model_dump(include={"id", "url", "stance"})
                for _, kept in SUGGESTIONS.scan(self.store, theirs)
            ],
            "appeals": [each.model_dump(mode="json") for each in self.appeals.sent_by(account_id)],
            "standing": (VOTERS.get(self.store, account_id) or Voter()).model_dump(),
            "banned": is_banned(self.store, account_id),
            "bans": [
                {"kind": action.kind, "reason": action.reason, "at": moment(action.at).isoformat()}
                for _, action in ACTIONS.scan(self.store, theirs)
            ],
        }

    def forget_account(self, account_id: str) -> None:
        """Delete an account's votes.

        Its sources stay without an author, and its appeals without their words.
        """
        theirs: list[Filter] = [("account_id", "==", account_id)]
        for id, vote in VOTES.scan(self.store, theirs):
            self.store.transact(partial(_blank, id, vote, self.now()))
        for id, _ in SUGGESTIONS.scan(self.store, theirs):
            SUGGESTIONS.change(self.store, id, lambda kept: kept.but(account_id=None))
        for id, _case in CASES.scan(self.store, theirs):
            CASES.change(self.store, id, lambda case: case.but(account_id=None, text=""))
        for id, _action in ACTIONS.scan(self.store, theirs):
            ACTIONS.change(self.store, id, lambda action: action.but(account_id=None))
        VOTERS.delete(self.store, account_id)
        BANS.change(self.store, digest(account_id), lambda ban: ban.but(account_id=None))

    def forget_video(self, video_id: str) -> None:
        for table in (VOTES, SUGGESTIONS, SUGGESTED_NAMES, CITED, STANDINGS, ACTIONS):
            for id, _ in self.store.query(table.name, [("video_id", "==", video_id)]):
                self.store.delete(table.name, id)
        for id, case in CASES.scan(self.store, [("video_id", "==", video_id)]):
            if case.kind == "appeal":
                CASES.put(self.store, id, _only_for_counting(case, self.now()))
            else:
                CASES.delete(self.store, id)
        PENDING_CARRY_OVERS.delete(self.store, video_id)


def _blank(id: str, vote: VoteRecord, now: float, transaction: Transaction) -> None:
    """Replace a vote with a blank that names nobody.

    A plain deletion would leave upkeep nothing to recount from.
    """
    VOTES.delete(transaction, id)
    blank = vote.but(
        account_id=None, value=0, counts=0, cast_at=now, at=now, expires_at=now + _BLANK_KEPT
    )
    VOTES.put(transaction, vote_id(vote.source_id, secrets.token_hex()), blank)


def _only_for_counting(case: ModerationCase, now: float) -> ModerationCase:
    """Strip an appeal down to what the public figures need, with nothing of its report or its
    sender.
    """
    kept = case.model_dump(include={"id", "kind", "version", "at", "due_at"})
    outcome, decided_at = case.outcome or "lapsed", case.decided_at or now
    return ModerationCase(**kept, video_id="", outcome=outcome, decided_at=decided_at)
