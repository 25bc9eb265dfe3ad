from datetime import date

import pytest

from claimline.community import outside_audit
from claimline.community.records import VOTES, vote_id
from claimline.method.constants import DAY, QUARTER
from claimline.method.standing import weigh
from tests.support.community import GREY, VIDEO, Community

TRUSTED = ("ada", "bo", "cy", "di")


def weighed(site):
    site.upkeep(after=DAY)
    site.settled()


def earn_standing(site, names, videos=3):
    """Gives the sources that they voted on: one a day, each in a video of its own."""
    site.world.gemini.first_pass = type(site.world.gemini)().first_pass
    sources = []
    for _ in range(videos):
        report = site.analysed(site.of("payer"), url=site.world.video(1))
        sources.append(report["passages"][0]["sources"][0]["id"])
        site.votes(sources[-1], 1, names)
        site.clock.advance(DAY)
    site.clock.advance(14 * DAY)
    return sources


def test_on_a_small_site_one_vote_still_makes_a_source_count(site):
    site.vote("newcomer", site.suggested(GREY), 1)
    weighed(site)
    assert site.passage(GREY)["colour"] == "green"
    assert site.get("newcomer", "/v1/me/standing")["weight"] == 1


@pytest.mark.parametrize("backend", ["local", "cloud"])
def test_new_accounts_colour_nothing_however_many_or_rich_and_standing_does(tmp_path, backend):
    with Community(tmp_path, backend, VOTE_RULE="standing") as site:
        earn_standing(site, TRUSTED)
        weighed(site)
        source = site.suggested(GREY)
        site.votes(source, 1, ["payer", *(f"new {n}" for n in range(5))])
        assert (site.source(source)["votes"]["up"], site.passage(GREY)["colour"]) == (6, "grey")
        site.votes(source, 1, TRUSTED)
        weighed(site)
        assert (site.source(source)["votes"]["weighted"], site.audit()) == (1, ())
        assert site.passage(GREY)["colour"] == "green"

        lines = list(outside_audit.lines(site.service.store, site.service.now()))
        again = weigh(outside_audit.history_of(lines), date.fromisoformat(lines[0]["weighed_on"]))
        assert QUARTER * sum(n for (_, id), n in again.quarters.items() if id == source) == 1


def test_a_group_is_shown_to_moderators_with_its_evidence_and_can_be_cleared(tmp_path):
    with Community(tmp_path, VOTE_RULE="standing") as site:
        sources = earn_standing(site, TRUSTED, videos=5)
        usual = VOTES.get(site.service.store, vote_id(sources[0], "ada"))
        for n in range(1500):
            elsewhere = {"account_id": f"reader {n}", "source_id": f"s{n}", "video_id": VIDEO}
            VOTES.put(site.service.store, f"other{n}", usual.but(**elsewhere))
        weighed(site)
        [case] = site.cases()
        assert {each["id"] for each in case["group"]["members"]} == set(TRUSTED)
        assert {each["source_id"] for each in case["group"]["sources"]} == set(sources)
        assert site.get("ada", "/v1/me/standing")["in_a_group"]

        site.decide(case["id"], "rejected").raise_for_status()
        weighed(site)
        assert (site.cases(), site.get("ada", "/v1/me/standing")["in_a_group"]) == ([], False)
