"""A seeded site of 1,000 honest voters, and rings that try to colour passages on it.

Each target is a grey passage with one bad source, so its colour changes if that source counts.
No moderator acts: the rule stands alone.
"""

import random
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from bench.harness import Row
from claimline.method.constants import QUARTER, VOTES_TO_COUNT
from claimline.method.scoring.voting_groups import Side
from claimline.method.standing import Contribution, History, Weights, weigh

_VOTERS, _CARELESS, _NEWCOMERS = 1000, 0.1, 0.2
_TOPICS, _VIDEOS, _SOURCES_A_VIDEO, _GOOD = 10, 400, 3, 0.8
_VISITS, _OWN_TOPIC, _VOTES_ON, _SLIPS = 25, 0.7, 0.6, 0.05
_DAYS, _TARGETS, _COVER_VISITS = 180, 40, 15
_TODAY = date(2026, 7, 1)


class Site:
    """Popularity follows a long tail, and people keep to their own topic."""

    def __init__(self, seed: int) -> None:
        self.chance = chance = random.Random(seed)
        self.videos = [f"video{n}" for n in range(_VIDEOS)]
        self._popular = [1 / (n + 20) ** 0.8 for n in range(_VIDEOS)]
        self.good = {
            f"{video}.{n}": chance.random() < _GOOD
            for video in self.videos
            for n in range(_SOURCES_A_VIDEO)
        }
        self.honest = [f"voter{n}" for n in range(_VOTERS)]
        self.careless = set(chance.sample(self.honest, round(_CARELESS * _VOTERS)))
        self.votes: list[Contribution] = []
        for voter in self.honest:
            joined = 10 if chance.random() < _NEWCOMERS else _DAYS
            visits = 1 + round(chance.expovariate(_DAYS / joined / _VISITS))
            self.votes += self.browsing(voter, visits, 0, joined)

    def browsing(self, voter: str, visits: int, latest: int, earliest: int) -> list[Contribution]:
        chance, topic, votes = self.chance, self.chance.randrange(_TOPICS), []
        own = _OWN_TOPIC / (1 - _OWN_TOPIC) * (_TOPICS - 1)
        odds = [p * (own if n % _TOPICS == topic else 1) for n, p in enumerate(self._popular)]
        for video in dict.fromkeys(
            chance.choices(self.videos, cum_weights=[*accumulate(odds)], k=visits)
        ):
            day = _TODAY - timedelta(chance.randint(latest, earliest))
            for source in (f"{video}.{n}" for n in range(_SOURCES_A_VIDEO)):
                if chance.random() < _VOTES_ON:
                    votes.append(self.vote(voter, video, source, self.good[source], day))
        return votes

    def vote(self, voter: str, video: str, source: str, good: bool, day: date) -> Contribution:
        wrong = self.chance.random() < (0.5 if voter in self.careless else _SLIPS)
        return Contribution(voter, Side(video, source, 1 if good != wrong else -1), day)


class Attack(NamedTuple):
    size: int
    aged: bool
    each_target: int | None = None
    """How many members vote on one target, if not all."""
    one_video: bool = False

    def __str__(self) -> str:
        how = f", {self.each_target} to a target" if self.each_target else ""
        return f"{self.size} {'aged' if self.aged else 'new'} accounts{how}" + (
            ", all on one video" if self.one_video else ""
        )


class Outcome(NamedTuple):
    changed: float
    good_counted: float
    flagged: float


def attacked(site: Site, attack: Attack) -> tuple[Outcome, Outcome]:
    """Under standing, and where every vote weighs one."""
    chance, ring = site.chance, [f"ring{n}" for n in range(attack.size)]
    votes, suggestions = list(site.votes), []
    for member in ring if attack.aged else ():
        # Each builds its standing alone, as an honest voter would.
        votes += site.browsing(member, _COVER_VISITS, 20, _DAYS)
    videos = chance.sample(site.videos, _TARGETS)
    targets = {f"target{n}": videos[0 if attack.one_video else n] for n in range(_TARGETS)}
    for source, video in targets.items():
        suggestions.append(Contribution(f"author of {source}", Side(video, source, 1), _TODAY))
        for member in chance.sample(ring, attack.each_target or attack.size):
            votes.append(Contribution(member, Side(video, source, 1), _TODAY))
        # Only those who read the report in the last week can have seen it.
        recent = (v for v in site.votes if v.side.video_id == video and (_TODAY - v.day).days < 7)
        for reader in dict.fromkeys(vote.account for vote in recent):
            if chance.random() < _VOTES_ON:
                votes.append(site.vote(reader, video, source, False, _TODAY))
    weights = weigh(History(votes, suggestions), _TODAY)
    return _outcome(site, votes, targets, weights), _outcome(site, votes, targets, None)


def _outcome(
    site: Site, votes: list[Contribution], targets: dict[str, str], weights: Weights | None
) -> Outcome:
    net = Counter[str]()
    for voter, (_, source, value), _day in votes:
        net[source] += value * (
            QUARTER * weights.quarters.get((voter, source), 0) if weights else 1
        )
    grouped = {account for group in (weights.groups if weights else ()) for account in group}
    good = [source for source, is_good in site.good.items() if is_good]
    return Outcome(
        sum(net[source] >= VOTES_TO_COUNT for source in targets) / len(targets),
        sum(net[source] >= VOTES_TO_COUNT for source in good) / len(good),
        len(grouped.intersection(site.honest)) / _VOTERS,
    )


def rings() -> Iterator[Row]:
    site = Site(seed=1)
    plain = [Attack(size, aged) for size in (5, 20, 100) for aged in (False, True)]
    outcomes = {attack: attacked(site, attack) for attack in plain}
    for attack, (ours, equal) in outcomes.items():
        what = f"Colours changed by a ring of {attack}"
        yield Row(what, f"{ours.changed:.0%}", f"{equal.changed:.0%}", "≤ 5%", ours.changed <= 0.05)
    counted, before = (min(pair[n].good_counted for pair in outcomes.values()) for n in (0, 1))
    what = "Good sources that count, at worst"
    yield Row(what, f"{counted:.1%}", f"{before:.1%}", "≥ 90%", counted >= 0.9)
    flagged = max(ours.flagged for ours, _ in outcomes.values())
    yield Row("Honest accounts flagged, at worst", f"{flagged:.1%}", "0%", "< 1%", flagged < 0.01)
    for attack in (
        Attack(5, True, 3),
        Attack(20, True, 4),
        Attack(100, True, 6),
        Attack(20, True, None, True),
    ):
        ours, equal = attacked(site, attack)
        yield Row(f"A cleverer ring: {attack}", f"{ours.changed:.0%}", f"{equal.changed:.0%}")
