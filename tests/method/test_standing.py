from datetime import date, timedelta

import pytest

from claimline.method.scoring.voting_groups import Side
from claimline.method.standing import Contribution, History, weigh

TODAY = date(2026, 6, 1)


def vote(account, video, value=1, days_ago=20):
    side = Side(f"video {video}", f"source {video}", value)
    return Contribution(account, side, TODAY - timedelta(days_ago))


def with_a_crowd(votes):
    """Two passers-by are for each source, so that a vote for it lasts."""
    videos = {each.side.video_id.split()[1] for each in votes}
    return [*votes, *(vote(f"passer-by {v}.{n}", v) for v in videos for n in (1, 2))]


@pytest.mark.parametrize(("videos", "quarters"), [(2, 0), (3, 1), (7, 1), (8, 2), (40, 2)])
def test_weight_follows_the_contributions_that_lasted_and_stops_at_a_half(videos, quarters):
    votes = [vote("ada", n, days_ago=20 + n) for n in range(videos)]
    weights = weigh(History(with_a_crowd(votes)), TODAY)
    assert (weights.points["ada"], weights.quarters["ada", "source 0"]) == (videos, quarters)


@pytest.mark.parametrize(
    ("votes", "points"),
    [
        ([vote("ada", n) for n in range(9)], 1),
        ([vote("ada", n, days_ago=n) for n in range(14)], 0),
        ([vote("ada", n, -1, days_ago=20 + n) for n in range(9)], 0),
    ],
    ids=["all in one day", "too recent", "against the others"],
)
def test_standing_cannot_be_hurried(votes, points):
    assert weigh(History(with_a_crowd(votes)), TODAY).points.get("ada", 0) == points


def test_a_vote_that_nobody_shares_earns_nothing():
    alone = [vote("ada", n, days_ago=20 + n) for n in range(9)]
    assert weigh(History(alone), TODAY).points == {}


def test_backing_a_source_that_was_removed_costs_points():
    votes = with_a_crowd([vote("ada", n, days_ago=20 + n) for n in range(9)])
    assert weigh(History(votes, removed={"source 0"}), TODAY).points["ada"] == 8 - 5


RING = [f"ring {n}" for n in range(5)]
OTHERS = [vote(f"reader {n}", f"other{n}") for n in range(2000)]
TOGETHER = [vote(name, n, days_ago=20 + n) for name in RING for n in range(9)]


def test_accounts_that_vote_together_count_as_one():
    weights = weigh(History(OTHERS + TOGETHER), TODAY)
    assert weights.groups == [frozenset(RING)]
    assert sum(weights.quarters.get((name, "source 0"), 0) for name in RING) == 2


def test_a_group_has_no_vote_on_a_members_source():
    weights = weigh(History(OTHERS + TOGETHER, suggestions=[vote(RING[0], 0)]), TODAY)
    assert not any(weights.quarters.get((name, "source 0")) for name in RING)


def test_a_class_that_votes_all_the_way_down_one_report_is_no_group():
    sides = [Side("lesson", f"source {n}", 1) for n in range(30)]
    votes = [Contribution(f"pupil {n}", side, TODAY) for n in range(25) for side in sides]
    assert weigh(History(OTHERS + votes), TODAY).groups == []


def test_a_cleared_group_is_found_again_when_it_grows():
    cleared = dict.fromkeys(RING, "case")
    assert weigh(History(OTHERS + TOGETHER, cleared=cleared), TODAY).groups == []
    del cleared[RING[0]]
    assert weigh(History(OTHERS + TOGETHER, cleared=cleared), TODAY).groups == [frozenset(RING)]
