import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from claimline.community.records import STANDINGS, VOTES
from claimline.community.sources.counting import VoteCounter
from claimline.community.sources.voting import Voting
from claimline.errors import Unavailable
from claimline.hosted.storage import documents
from claimline.ports.identity import Caller
from tests.support.community import GREEN, GREY, ORANGE, VIDEO, refusal


def own_source(site, said=GREEN):
    return site.passage(said)["sources"][0]["id"]


def test_a_source_starts_at_zero_counts_is_disputed_and_comes_back(either):
    id = either.suggested(GREY)

    def state():
        source = either.source(id)
        return source["counted"], source["disputed"], either.passage(GREY)["colour"]

    assert state() == (False, False, "grey")
    assert either.source(id)["votes"] == {"up": 0, "down": 0}
    either.votes(id, 1, "a")
    assert state() == (True, False, "green")
    assert either.passage(GREY)["by_community"]
    assert either.report(VIDEO)["score"]["evidence"] == 33
    either.votes(id, -1, "ab")
    assert state() == (False, False, "grey")
    either.votes(id, -1, "c")
    assert state() == (False, True, "grey")
    either.votes(id, 0, "ab")
    either.votes(id, 1, "c")
    assert state() == (True, False, "green")


def test_three_accounts_cannot_erase_a_refutation(site):
    id = own_source(site, ORANGE)
    site.votes(id, -1, "abc")
    assert (site.source(id)["disputed"], site.source(id)["counted"]) == (True, True)
    assert site.passage(ORANGE)["colour"] == "orange"


def test_thirteen_votes_at_once_from_one_account_are_one(either):
    id, _ = own_source(either), either.of("a")
    with ThreadPoolExecutor(13) as pool:
        answers = list(pool.map(lambda value: either.vote("a", id, value), [1] * 12 + [-1]))
    assert {answer.status_code for answer in answers} == {200}
    [vote] = VOTES.query(either.service.store)
    up = int(vote.value == 1)
    assert either.source(id)["votes"] == {"up": up, "down": 1 - up}


def test_a_vote_writes_its_own_document_and_reads_no_other_vote(site):
    id, store = own_source(site), site.service.store
    site.votes(id, 1, "abc")
    site.settled()
    site.of("d")

    def everything():
        return {(name, id): doc for name in store.collections() for id, doc in store.query(name)}

    before = everything()
    with mock.patch.multiple(store, query=None, count=None, get_many=None):
        site.vote("d", id, 1).raise_for_status()
    changed = [name for (name, id), doc in everything().items() if before.get((name, id)) != doc]
    assert changed == ["votes"]


def test_who_and_what_cannot_vote(site):
    id = site.suggested(GREY)
    assert refusal(site.vote("author", id, 1)) == (403, "own_source")
    assert refusal(site.vote("a", "s" + "0" * 23, 1)) == (404, "not_found")
    assert site.client.put(f"/v1/votes/{id}", json={"value": 1}).status_code == 401
    for value in (2, -2, True, "1", 0.5, None):
        assert refusal(site.vote("a", id, value)) == (422, "bad_input")
    with mock.patch.object(site.service.identity, "verify") as verify:
        verify.return_value = Caller(id="guest", anonymous=True)
        assert refusal(site.vote("a", id, 1)) == (403, "anonymous_account")
        assert refusal(site.suggest("a", GREY, site.page(GREY))) == (403, "anonymous_account")
    assert site.service.store.count(VOTES.name) == 0


def test_readers_get_their_own_votes_in_one_call(either):
    theirs, green, orange = either.suggested(GREY), own_source(either), own_source(either, ORANGE)
    either.votes(green, -1, ["author", "a"])
    either.votes(orange, 1, ["author", "a"])
    either.votes(orange, 0, ["author"])
    assert either.get("author", "/v1/me/votes", video_id=VIDEO) == {
        "votes": {green: -1},
        "suggested": [theirs],
        "can_vote": True,
    }
    assert either.get("author", "/v1/me/votes", video_id="another")["votes"] == {}


def test_a_stale_recount_never_overwrites_a_newer_one(either):
    id, service = own_source(either), either.service
    either.votes(id, 1, "a")
    count = service.store.count

    def overtaken(*query):
        with mock.patch.object(service.store, "count", count):
            stale = count(*query)
            either.votes(id, 1, "bc")
            service.vote_counter.recount(id)
        return stale

    with mock.patch.object(service.store, "count", overtaken):
        service.vote_counter.recount(id)
    assert STANDINGS.get(service.store, id).votes.up == 3


def test_only_the_source_that_was_voted_on_is_counted(site):
    store = site.service.store
    site.votes(own_source(site), 1, "abcde")
    with mock.patch.object(store, "count", wraps=store.count) as count:
        site.settled()
    assert count.call_count == 2


def test_upkeep_makes_up_for_lost_events(either):
    id = either.suggested(GREY)
    for value, up in ((1, 2), (0, 0)):
        either.upkeep(after=600)
        either.pump()
        either.votes(id, value, "ab")
        either.lose_tasks()
        assert either.source(id)["votes"]["up"] == 2 - up
        assert "failed" not in either.upkeep(after=600)
        assert either.source(id)["votes"]["up"] == up


def test_upkeep_recounts_only_what_is_wrong_and_one_failure_stops_no_other(site):
    right, *wrong = own_source(site), own_source(site, ORANGE), site.suggested(GREY)
    site.votes(right, 1, "a")
    site.pump()
    for id in wrong:
        site.votes(id, 1, "a")
    site.lose_tasks()
    with mock.patch.object(VoteCounter, "recount", side_effect=Unavailable("Down.")) as recount:
        assert site.upkeep(after=600)["failed"] == 1
    assert sorted(call.args[0] for call in recount.call_args_list) == sorted(wrong)
    site.upkeep(after=600)
    assert [site.source(id)["votes"]["up"] for id in (right, *wrong)] == [1, 1, 1]


def test_a_ban_stops_votes_counting_until_it_is_lifted(either):
    id = either.suggested(GREY)
    either.votes(id, 1, "a")
    either.switch("accounts/a/banned")
    assert either.source(id)["votes"]["up"] == 0
    assert refusal(either.vote("a", id, 1)) == (403, "banned")
    assert refusal(either.suggest("a", GREY, either.page(GREY))) == (403, "banned")
    assert not either.get("a", "/v1/me/votes", video_id=VIDEO)["can_vote"]
    either.switch("accounts/a/banned", on=False)
    assert either.source(id)["counted"]


def test_upkeep_finishes_a_ban_that_was_cut_short(site):
    id = own_source(site)
    site.votes(id, 1, "a")
    down = mock.patch.object(Voting, "finish_ban", side_effect=Unavailable("The store is down."))
    with down, pytest.raises(Exception, match="503"):
        site.switch("accounts/a/banned")
    assert site.source(id)["votes"]["up"] == 1
    site.upkeep()
    assert site.source(id)["votes"]["up"] == 0


@pytest.mark.timeout(900)
def test_a_thousand_votes_with_doubled_and_shuffled_events_equal_a_recount(either):
    chance = random.Random(5)
    ids = [own_source(either), own_source(either, ORANGE), either.suggested(GREY)]
    ids.append(either.suggested(GREEN))
    people = [f"voter{number}" for number in range(200)]
    for name in people:
        either.of(name)
    either.queue.copies = 2
    last = {}
    with (
        mock.patch.object(documents, "write", wraps=documents.write) as rewrites,
        ThreadPoolExecutor(4) as pool,
    ):
        for _ in range(5):
            votes = [(name, chance.choice(ids), chance.choice([1, 1, -1, 0])) for name in people]
            answers = pool.map(lambda vote: either.vote(*vote), votes)
            # Some events are handled while the votes arrive, and the rest stay behind.
            either.pump(limit=300, shuffle=chance)
            assert {answer.status_code for answer in answers} == {200}
            last |= {(name, id): value for name, id, value in votes}
        either.pump(shuffle=chance)
    totals = Counter((id, value) for (_, id), value in last.items())
    for id in ids:
        assert either.source(id)["votes"] == {"up": totals[id, 1], "down": totals[id, -1]}
    assert totals[ids[2], 1] > totals[ids[2], -1] and totals[ids[3], 1] > totals[ids[3], -1]
    assert either.settled()["score"]["evidence"] == 50
    assert 0 < rewrites.call_count <= 100
