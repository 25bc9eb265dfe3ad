"""Upkeep's part in standing: weighing every vote afresh, and telling moderators of groups."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

from claimline.community.records import (
    CASES,
    LATEST,
    STANDINGS,
    SUGGESTIONS,
    VOTERS,
    VOTES,
    WEIGHINGS,
    ModerationCase,
    Voter,
    Weighing,
    moment,
    vote_id,
    votes_are_weighed,
)
from claimline.hosted.storage.records import SUMMARIES, Account, Now
from claimline.hosted.storage.tables import transact
from claimline.method.constants import APPEAL_TRIAGE, DAY, QUARTER
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.method.scoring.voting_groups import Side
from claimline.method.standing import Contribution, History, Weights, quarters_for, weigh
from claimline.ports.storage import Store, Transaction
from claimline.settings.service import VoteRule

_WRITES_PER_COMMIT = 200
_SOURCES_AS_EVIDENCE = 20
# No video has this id, so it finds the cases of groups.
_GROUPS = "voting groups"


class OwnStanding(Model):
    points: int
    weight: float
    """Of a vote on a public report: 1 where votes are not weighed."""
    weighed: bool
    in_a_group: bool


def own_standing(store: Store, who: Account) -> OwnStanding:
    voter, weighed = VOTERS.get(store, who.id) or Voter(), votes_are_weighed(store)
    weight = QUARTER * quarters_for(voter.points) if weighed else 1
    return OwnStanding(
        points=voter.points, weight=weight, weighed=weighed, in_a_group=voter.group is not None
    )


def history_in(store: Store) -> tuple[History, dict[tuple[str, str], int]]:
    """Load the history of votes and suggestions on public reports, and what each vote
    now weighs.
    """
    public = {id for id, _ in SUMMARIES.scan(store)}
    votes, quarters = [], {}
    for _, vote in VOTES.scan(store):
        if vote.account_id and vote.counts and vote.video_id in public:
            side = Side(vote.video_id, vote.source_id, vote.counts)
            votes.append(Contribution(vote.account_id, side, moment(vote.cast_at).date()))
            quarters[vote.account_id, vote.source_id] = vote.quarters
    suggestions = [
        Contribution(kept.account_id, Side(kept.video_id, id, 1), moment(kept.at).date())
        for id, kept in SUGGESTIONS.scan(store)
        if kept.account_id and kept.video_id in public
    ]
    removed = {id for id, each in STANDINGS.scan(store) if each.removed and each.video_id in public}
    cleared = {id: voter.cleared_in for id, voter in VOTERS.scan(store) if voter.cleared_in}
    return History(votes, suggestions, removed, cleared), quarters


@dataclass(frozen=True, kw_only=True)
class VoteWeigher:
    store: Store
    now: Now
    rule: VoteRule
    every_seconds: float
    request_recount: Callable[[str], None]

    def run_if_due(self) -> None:
        last, now = WEIGHINGS.get(self.store, LATEST) or Weighing(), self.now()
        if self.rule == "equal" and not last.in_force:
            return
        switched = self.rule == ("equal" if last.in_force else "standing")
        if not switched and now - last.at < DAY:
            changed = self.store.query(VOTES.name, [("at", ">", last.at)], limit=1)
            if now - last.at < self.every_seconds or not changed:
                return
        history, stored = history_in(self.store)
        weights = weigh(history, moment(now).date())
        # Once on, it stays on: no ring can bring the simple rule back by getting accounts grouped.
        large = last.in_force or weights.is_a_large_site
        in_force = self.rule == "standing" or (self.rule == "auto" and large)
        self._keep_voters(weights, self._cases(history, weights.groups if in_force else []))
        if in_force:
            self._keep_weights(weights, stored)
        # Only now, so that no source is counted from weights that are half written.
        WEIGHINGS.put(self.store, LATEST, Weighing(at=self.now(), in_force=in_force))
        if in_force != last.in_force:
            for source_id in {vote.side.source_id for vote in history.votes}:
                self.request_recount(source_id)

    def _keep_weights(self, weights: Weights, stored: dict[tuple[str, str], int]) -> None:
        changed = [key for key, old in stored.items() if weights.quarters.get(key, 0) != old]

        def write(keys: Sequence[tuple[str, str]], transaction: Transaction) -> None:
            for account, source_id in keys:
                if vote := VOTES.get(transaction, id := vote_id(source_id, account)):
                    quarters = weights.quarters.get((account, source_id), 0)
                    VOTES.put(transaction, id, vote.but(quarters=quarters, at=self.now()))

        for at in range(0, len(changed), _WRITES_PER_COMMIT):
            transact(self.store, partial(write, changed[at : at + _WRITES_PER_COMMIT]))

    def _keep_voters(self, weights: Weights, case_of: dict[str, str]) -> None:
        stored = dict(VOTERS.scan(self.store))
        for id in stored.keys() | weights.points.keys() | case_of.keys():
            changes = {"points": weights.points.get(id, 0), "group": case_of.get(id)}
            if id not in stored:
                VOTERS.put(self.store, id, Voter().but(**changes))
            elif stored[id] != stored[id].but(**changes):
                VOTERS.change(self.store, id, methodcaller("but", **changes))

    def _cases(self, history: History, groups: Sequence[frozenset[str]]) -> dict[str, str]:
        """Open a case for each voting group, and return each member's case id.

        A group that has changed gets a new case, and its old one lapses.
        """
        now = self.now()
        wanted = {digest("group", *sorted(group))[:32]: group for group in groups}
        cases = dict(CASES.scan(self.store, [("video_id", "==", _GROUPS)]))
        for id, case in cases.items():
            if id not in wanted and not case.outcome:
                CASES.put(self.store, id, case.but(outcome="lapsed", decided_at=now))
        for id, group in wanted.items():
            if id not in cases or cases[id].outcome == "lapsed":
                sides = Counter(vote.side for vote in history.votes if vote.account in group)
                shared = [side.source_id for side, n in sides.most_common() if n > 1]
                case = ModerationCase(
                    id=id,
                    kind="voting_group",
                    video_id=_GROUPS,
                    version=0,
                    shared_sources=tuple(shared[:_SOURCES_AS_EVIDENCE]),
                    at=now,
                    due_at=now + APPEAL_TRIAGE,
                )
                CASES.put(self.store, id, case)
        return {account: id for id, group in wanted.items() for account in group}


def clear_group(store: Store, case_id: str) -> None:
    """Record a moderator's finding that a group's members are separate people.

    The next upkeep weighs their votes again.
    """
    for id, _ in VOTERS.scan(store, [("group", "==", case_id)]):
        VOTERS.change(store, id, lambda voter: voter.but(cleared_in=case_id))
    WEIGHINGS.change(store, LATEST, lambda weighing: weighing.but(at=0.0))
