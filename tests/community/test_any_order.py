"""Whatever is done, in whatever order the tasks then run, nothing is lost."""

import random
from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from claimline.hosted.storage.records import VIDEOS
from tests.support.community import CUT, GREEN, GREY, ORANGE, VIDEO, Community, sources_of

CUTS = (
    CUT,
    ((0, 10, ""), (10, 45, GREEN), (45, 50, ORANGE), (50, 80, GREY)),
    ((0, 40, "Aldmere dam number 1000 stands 50 metres tall."), (40, 60, GREY), (60, 80, GREY)),
    ((0, 40, ORANGE), (40, 80, f"{GREY[:-1]} and its milk is bottled.")),
    ((0, 40, GREEN), (40, 80, GREY.replace("4,000", "5,000"))),
)
people = st.sampled_from("abcd")
picks = st.integers(0, 20)
some_votes = st.lists(st.tuples(people, picks, st.sampled_from([1, -1, 0])), min_size=2, max_size=6)


def evidence_by_hand(report):
    """Section 5 of the method, for a world whose two publishers each count once."""
    supporting, coloured = 0, 0
    for passage in report["passages"]:
        counted = {}
        for source in passage["sources"]:
            net = source["votes"]["up"] - source["votes"]["down"]
            if source["origin"] != "community" or net >= 1:
                counted.setdefault(source["publisher"], source["stance"])
        if counted and not passage["repeat_of"]:
            coloured += 1
            supporting += min(2, list(counted.values()).count("supports"))
    return (100 * supporting + coloured) // (2 * coloured) if coloured else None


class Readers(RuleBasedStateMachine):
    def __init__(self, folders):
        super().__init__()
        self.folders, self.site = folders, None

    @initialize(seed=picks, votes=some_votes, cut=st.sampled_from(CUTS))
    def open(self, seed, votes, cut):
        self.site = Community(self.folders.mktemp("site")).__enter__()
        self.chance = random.Random(seed)
        self.seen, self.suggested, self.votes, self.banned = [], set(), {}, set()
        # Hypothesis leaves rules out at random, and each run should have something to lose.
        self.suggest(seed)
        self.vote(votes)
        self.reanalyse(cut, seed, votes[1:])
        self.ban_or_lift(votes[0][0])

    @rule(pick=picks)
    def suggest(self, pick):
        claims = [p["claim"] for p in self.site.report(VIDEO)["passages"] if p["claim"]]
        self.suggested.add(self.site.suggested(claims[pick % len(claims)]))

    @rule(votes=some_votes)
    def vote(self, votes):
        # A reader may still have an earlier version open.
        now = [source["id"] for source in sources_of(self.site.report(VIDEO))]
        self.seen = list(dict.fromkeys(self.seen + now))
        for name, pick, value in votes:
            id = self.seen[-1 - pick % len(self.seen)]
            status = self.site.vote(name, id, value).status_code
            assert status == (403 if name in self.banned else 200)
            if status == 200:
                self.votes[name, id] = value

    @rule(name=people)
    def ban_or_lift(self, name):
        self.banned ^= {name}
        self.site.switch(f"accounts/{name}/banned", name in self.banned)

    @rule(cut=st.sampled_from(CUTS), meanwhile=picks, votes=some_votes)
    def reanalyse(self, cut, meanwhile, votes):
        if VIDEOS.get(self.site.service.store, VIDEO).running:
            self.site.pump(shuffle=self.chance)
        self.site.begin_reanalysis(*cut)
        self.run_some_tasks(1 + meanwhile % 3)
        self.suggest(meanwhile)
        self.vote(votes)

    @rule(count=st.integers(1, 6))
    def run_some_tasks(self, count):
        self.site.pump(limit=count, shuffle=self.chance)

    @rule()
    def lose_events_and_run_upkeep(self):
        self.site.pump("no such kind")
        waiting = self.site.queue.waiting
        waiting[:] = [task for task in waiting if "collection" not in task.payload]
        assert "failed" not in self.site.upkeep()

    @rule()
    def settle(self):
        report = self.site.settled()
        shown = {source["id"]: source["votes"] for source in sources_of(report)}
        counted = Counter(
            (id, value)
            for (name, id), value in self.votes.items()
            if value and name not in self.banned
        )
        assert len(shown) == len(sources_of(report))
        assert self.suggested | {id for id, _ in counted} <= shown.keys()
        assert shown == {id: {"up": counted[id, 1], "down": counted[id, -1]} for id in shown}
        assert report["score"]["evidence"] == evidence_by_hand(report)

    def teardown(self):
        if self.site:
            try:
                self.settle()
            finally:
                self.site.__exit__()


def test_no_source_or_vote_is_lost_and_the_score_settles_to_the_methods(tmp_path_factory):
    steps = settings(max_examples=6, stateful_step_count=12)
    run_state_machine_as_test(lambda: Readers(tmp_path_factory), settings=steps)
