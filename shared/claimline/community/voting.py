"""One vote per account per source. A vote writes its own document and nothing else."""

from functools import partial

from claimline.community.records import (
    BANS,
    STANDINGS,
    SUGGESTIONS,
    VOTES,
    Ballot,
    Ban,
    Value,
    kept_source,
)
from claimline.hosted import accounts, documents
from claimline.hosted.errors import Conflict, Forbidden, NotFound
from claimline.hosted.hub import Hub
from claimline.hosted.records import VIDEOS, Account
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.ports.storage import Filter, Transaction


class OwnVotes(Model):
    votes: dict[str, Value]
    """By source id."""
    suggested: list[str]
    """The ids of the sources that the reader suggested, and so cannot vote on."""
    can_vote: bool


def vote(hub: Hub, who: Account, source_id: str, value: Value) -> None:
    accounts.require_full_account(who)
    # Read outside the transaction: every voter reads these, and none should hold a lock on them.
    kept = kept_source(hub.store, source_id)
    filing, standing = VIDEOS.get(hub.store, kept.video_id), STANDINGS.get(hub.store, source_id)
    if filing is None or filing.taken_down:
        raise documents.missing(filing)
    if standing and standing.removed:
        raise NotFound("A moderator has removed this source.", code="source_removed")
    if standing and standing.locked:
        raise Conflict("A moderator has closed voting on this source.", code="source_locked")
    if kept.account_id == who.id:
        raise Forbidden("You cannot vote on a source that you suggested.", code="own_source")

    def work(transaction: Transaction) -> None:
        refuse_if_banned(transaction, who.id)
        now = hub.now()
        ballot = Ballot(
            source_id=source_id,
            video_id=kept.video_id,
            account_id=who.id,
            value=value,
            counts=value,
            cast_at=now,
            at=now,
        )
        VOTES.put(transaction, ballot_id(source_id, who.id), ballot)

    hub.store.transact(work)


def own_votes(hub: Hub, who: Account, video_id: str) -> OwnVotes:
    theirs: list[Filter] = [("account_id", "==", who.id), ("video_id", "==", video_id)]
    return OwnVotes(
        votes={
            each.source_id: each.value for _, each in VOTES.scan(hub.store, theirs) if each.value
        },
        suggested=[id for id, _ in SUGGESTIONS.scan(hub.store, theirs)],
        can_vote=not who.anonymous and not is_banned(hub.store, who.id),
    )


def ballot_id(source_id: str, voter: str) -> str:
    """Begins with the source's id, since the event of a change gives us only this."""
    return f"{source_id}.{digest(source_id, voter)[:32]}"


def source_of(ballot_id: str) -> str:
    return ballot_id.partition(".")[0]


def is_banned(source: Transaction, account_id: str) -> bool:
    ban = BANS.get(source, digest(account_id))
    return ban is not None and ban.banned


def refuse_if_banned(source: Transaction, account_id: str) -> None:
    if is_banned(source, account_id):
        raise Forbidden("A moderator has banned this account from taking part.", code="banned")


def begin_ban(transaction: Transaction, account_id: str, banned: bool, now: float) -> None:
    """Or lift one. Call `finish_ban` after the commit; upkeep does if that is cut short."""
    BANS.put(transaction, digest(account_id), Ban(banned=banned, account_id=account_id, at=now))


def finish_ban(hub: Hub, account_id: str) -> None:
    """Make each vote of the account count, or not, as its ban now stands."""
    begun = BANS.get(hub.store, digest(account_id))

    def reweigh(id: str, transaction: Transaction) -> None:
        banned, ballot = is_banned(transaction, account_id), VOTES.get(transaction, id)
        if ballot and ballot.counts != (counts := 0 if banned else ballot.value):
            VOTES.put(transaction, id, ballot.but(counts=counts, at=hub.now()))

    for id, _ in VOTES.scan(hub.store, [("account_id", "==", account_id)]):
        hub.store.transact(partial(reweigh, id))
    BANS.change(
        hub.store, digest(account_id), lambda ban: ban.but(account_id=None) if ban == begun else ban
    )


def finish_bans(hub: Hub) -> None:
    for ban in BANS.query(hub.store, [("unfinished", "==", True)]):
        finish_ban(hub, ban.account_id or "")
