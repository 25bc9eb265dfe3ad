from datetime import date

import pytest

from claimline.community import outside_audit
from claimline.method.constants import QUARTER
from claimline.method.standing import weigh
from tests.support.community import GREY, Community

TRUSTED = ("ada", "bo", "cy", "di")


def test_on_a_small_site_one_vote_still_makes_a_source_count(site):
    site.vote("newcomer", site.suggested(GREY), 1)
    site.weighed()
    assert site.passage(GREY)["colour"] == "green"
    assert site.get("newcomer", "/v1/me/standing")["weight"] == 1


@pytest.mark.parametrize("backend", ["local", "cloud"])
def test_new_accounts_colour_nothing_however_many_or_rich_and_standing_does(tmp_path, backend):
    with Community(tmp_path, backend, VOTE_RULE="standing") as site:
        site.earn_standing(TRUSTED)
        site.weighed()
        source = site.suggested(GREY)
        site.votes(source, 1, ["payer", *(f"new {n}" for n in range(5))])
        assert (site.source(source)["votes"]["up"], site.passage(GREY)["colour"]) == (6, "grey")
        site.votes(source, 1, TRUSTED)
        site.weighed()
        assert (site.source(source)["votes"]["weighted"], site.audit()) == (1, ())
        assert site.passage(GREY)["colour"] == "green"

        lines = list(outside_audit.lines(site.service.store, site.service.now()))
        again = weigh(outside_audit.history_of(lines), date.fromisoformat(lines[0]["weighed_on"]))
        assert QUARTER * sum(n for (_, id), n in again.quarters.items() if id == source) == 1


def test_a_group_is_shown_to_moderators_with_its_evidence_and_can_be_cleared(tmp_path):
    with Community(tmp_path, VOTE_RULE="standing") as site:
        sources = site.voting_group(TRUSTED)
        [case] = site.cases()
        assert {each["id"] for each in case["group"]["members"]} == set(TRUSTED)
        assert {each["source_id"] for each in case["group"]["sources"]} == set(sources)
        assert site.get("ada", "/v1/me/standing")["in_a_group"]

        site.decide(case["id"], "rejected").raise_for_status()
        site.weighed()
        assert (site.cases(), site.get("ada", "/v1/me/standing")["in_a_group"]) == ([], False)
