"""One vote per account per source. A vote writes its own document and nothing else."""

from dataclasses import dataclass
from functools import partial

from claimline.community.records import (
    BANS,
    STANDINGS,
    SUGGESTIONS,
    VOTERS,
    VOTES,
    Ban,
    VoteRecord,
    VoteValue,
    source_record,
    vote_id,
)
from claimline.hosted.accounts.accounts import require_full_account
from claimline.hosted.errors import Conflict, Forbidden, NotFound
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import VIDEOS, Account, Now
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.method.standing import quarters_for
from claimline.ports.storage import Filter, Store, Transaction


class OwnVotes(Model):
    votes: dict[str, VoteValue]
    """By source id."""
    suggested: list[str]
    """The ids of the sources that the reader suggested, and so cannot vote on."""
    can_vote: bool


@dataclass(frozen=True)
class Voting:
    store: Store
    now: Now

    def vote(self, who: Account, source_id: str, value: VoteValue) -> None:
        require_full_account(who)
        # Read outside the transaction: every voter reads these, and none should lock them.
        kept = source_record(self.store, source_id)
        record, standing = (
            VIDEOS.get(self.store, kept.video_id),
            STANDINGS.get(self.store, source_id),
        )
        if record is None or record.taken_down:
            raise documents.missing(record)
        if standing and standing.removed:
            raise NotFound("A moderator has removed this source.", code="source_removed")
        if standing and standing.locked:
            raise Conflict("A moderator has closed voting on this source.", code="source_locked")
        if kept.account_id == who.id:
            raise Forbidden("You cannot vote on a source that you suggested.", code="own_source")

        # Which member carries a group's one vote is left to the next weighing.
        voter = VOTERS.get(self.store, who.id)
        quarters = quarters_for(voter.points) if voter and not voter.group else 0

        def work(transaction: Transaction) -> None:
            refuse_if_banned(transaction, who.id)
            now = self.now()
            vote = VoteRecord(
                source_id=source_id,
                video_id=kept.video_id,
                account_id=who.id,
                value=value,
                counts=value,
                quarters=quarters,
                cast_at=now,
                at=now,
            )
            VOTES.put(transaction, vote_id(source_id, who.id), vote)

        self.store.transact(work)

    def own_votes(self, who: Account, video_id: str) -> OwnVotes:
        theirs: list[Filter] = [("account_id", "==", who.id), ("video_id", "==", video_id)]
        return OwnVotes(
            votes={
                each.source_id: each.value
                for _, each in VOTES.scan(self.store, theirs)
                if each.value
            },
            suggested=[id for id, _ in SUGGESTIONS.scan(self.store, theirs)],
            can_vote=not who.anonymous and not is_banned(self.store, who.id),
        )

    def finish_ban(self, account_id: str) -> None:
        """Make each vote of the account count, or not, as its ban now stands."""
        begun = BANS.get(self.store, digest(account_id))

        def reweigh(id: str, transaction: Transaction) -> None:
            banned, vote = is_banned(transaction, account_id), VOTES.get(transaction, id)
            if vote and vote.counts != (counts := 0 if banned else vote.value):
                VOTES.put(transaction, id, vote.but(counts=counts, at=self.now()))

        for id, _ in VOTES.scan(self.store, [("account_id", "==", account_id)]):
            self.store.transact(partial(reweigh, id))
        BANS.change(
            self.store,
            digest(account_id),
            lambda ban: ban.but(account_id=None) if ban == begun else ban,
        )

    def finish_bans(self) -> None:
        for ban in BANS.query(self.store, [("unfinished", "==", True)]):
            self.finish_ban(ban.account_id or "")


def is_banned(source: Transaction, account_id: str) -> bool:
    ban = BANS.get(source, digest(account_id))
    return ban is not None and ban.banned


def refuse_if_banned(source: Transaction, account_id: str) -> None:
    if is_banned(source, account_id):
        raise Forbidden("A moderator has banned this account from taking part.", code="banned")


def begin_ban(transaction: Transaction, account_id: str, banned: bool, now: float) -> None:
    """Record that an account is banned, or no longer is.

    Call `finish_ban` after the commit; upkeep does if that is cut short.
    """
    BANS.put(transaction, digest(account_id), Ban(banned=banned, account_id=account_id, at=now))
