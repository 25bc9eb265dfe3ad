"""What each vote weighs. It rests on nothing that the audit export does not hold."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from claimline.method.constants import (
    ACCOUNTS_TO_WEIGH_VOTES,
    DAYS_TO_LAST,
    LEAD_TO_LAST,
    POINTS_FOR_A_HALF_VOTE,
    POINTS_FOR_A_QUARTER_VOTE,
    POINTS_LOST_FOR_A_REMOVAL,
)
from claimline.method.scoring.voting_groups import Side, voting_groups


class Contribution(NamedTuple):
    """One account's vote on a source, or its suggestion of one, which counts as a vote for it."""

    account: str
    side: Side
    day: date


@dataclass(frozen=True)
class History:
    """The votes and suggestions on public reports, without the votes of banned accounts."""

    votes: Sequence[Contribution]
    suggestions: Sequence[Contribution] = ()
    removed: Collection[str] = ()
    """The ids of sources that a moderator removed."""
    cleared: Mapping[str, str] = field(default_factory=dict)
    """By account: the case in which a moderator found that it is not part of a ring."""


@dataclass(frozen=True)
class Weights:
    points: Mapping[str, int]
    groups: Sequence[frozenset[str]]
    quarters: Mapping[tuple[str, str], int]
    """By account and source: how many quarters of a vote it weighs."""

    @property
    def is_a_large_site(self) -> bool:
        """Return whether enough accounts have standing for votes to be weighed.

        Groups do not count, or a ring could end a small site's simple rule by itself.
        """
        grouped = {account for group in self.groups for account in group}
        known = (
            a for a, points in self.points.items() if quarters_for(points) and a not in grouped
        )
        return sum(1 for _ in known) >= ACCOUNTS_TO_WEIGH_VOTES


def quarters_for(points: int) -> int:
    """Return a vote's weight in quarters.

    It is never a whole vote, so that no account or group makes a source count by itself.
    """
    return (points >= POINTS_FOR_A_QUARTER_VOTE) + (points >= POINTS_FOR_A_HALF_VOTE)


def weigh(history: History, today: date) -> Weights:
    points = _points(history, today)
    sides_of: defaultdict[str, set[Side]] = defaultdict(set)
    for each in (*history.votes, *history.suggestions):
        sides_of[each.account].add(each.side)
    groups = [g for g in voting_groups(sides_of) if not _is_cleared(g, history.cleared)]
    return Weights(points, groups, dict(_quarters(history, points, groups)))


def _points(history: History, today: date) -> dict[str, int]:
    """Count each account's points: one for each day, or each video if those are fewer, with a
    contribution that lasted.
    """
    net = Counter[str]()
    for vote in history.votes:
        net[vote.side.source_id] += vote.side.value
    lasted: defaultdict[str, list[Contribution]] = defaultdict(list)
    removals = Counter[str]()
    for own_vote, contributions in ((1, history.votes), (0, history.suggestions)):
        for each in contributions:
            _, source_id, value = each.side
            removed = source_id in history.removed
            removals[each.account] += removed and value > 0
            stands = value < 0 if removed else value * net[source_id] - own_vote >= LEAD_TO_LAST
            if stands and (today - each.day).days >= DAYS_TO_LAST:
                lasted[each.account].append(each)
    return {
        account: min(len({c.day for c in theirs}), len({c.side.video_id for c in theirs}))
        - POINTS_LOST_FOR_A_REMOVAL * removals[account]
        for account, theirs in lasted.items()
    }


def _is_cleared(group: frozenset[str], cleared: Mapping[str, str]) -> bool:
    cases = {cleared.get(account) for account in group}
    return len(cases) == 1 and None not in cases


def _quarters(
    history: History, points: Mapping[str, int], groups: Sequence[frozenset[str]]
) -> Iterator[tuple[tuple[str, str], int]]:
    """Yield each vote's weight in quarters.

    A group has one vote, as its majority and its weightiest member; none on its own source.
    """
    group_of = {account: number for number, group in enumerate(groups) for account in group}
    own = {(group_of.get(each.account), each.side.source_id) for each in history.suggestions}
    together: defaultdict[tuple[int, str], list[Contribution]] = defaultdict(list)
    for vote in history.votes:
        if vote.account in group_of:
            together[group_of[vote.account], vote.side.source_id].append(vote)
        else:
            yield (vote.account, vote.side.source_id), quarters_for(points.get(vote.account, 0))
    for (group, source_id), votes in together.items():
        lead = sum(vote.side.value for vote in votes)
        majority = [(points.get(v.account, 0), v.account) for v in votes if v.side.value * lead > 0]
        if majority and (group, source_id) not in own:
            most, account = max(majority)
            yield (account, source_id), quarters_for(most)
