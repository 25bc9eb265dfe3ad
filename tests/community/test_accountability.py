import json

import pytest

from claimline.community.method_page import method_page
from claimline.community.moderation import transparency
from claimline.community.records import quarter_of
from claimline.errors import NotConfigured
from claimline.method.constants import DAY, METHOD_VERSION
from claimline.settings.base import General
from tests.support.community import GREY

CHANGE = {"version": "1.1", "announced": "2027-01-01", "applies": "2027-01-31", "summary": "More."}


def test_the_method_page_has_the_rules_and_admits_to_having_no_oversight(site):
    page = site.client.get("/v1/method").json()
    assert (page["method_version"], page["constants"]["VOTES_TO_DISPUTE"]) == (METHOD_VERSION, -3)
    assert "Water Office" in {publisher["name"] for publisher in page["publishers"]}
    assert "no tie to YouTube or Google" in page["independence"]
    assert len(page["known_limits"]) == 6
    for body in (page["advisory_board"], page["outside_audit"]):
        assert body["url"] is None and " has no " in body["statement"]


def test_the_operator_states_oversight_and_gives_thirty_days_notice(monkeypatch):
    monkeypatch.setenv("CLAIMLINE_CONTACT", "desk@operator.example")
    monkeypatch.setenv("CLAIMLINE_ADVISORY_BOARD_URL", "https://operator.example/board")
    monkeypatch.setenv("CLAIMLINE_METHOD_CHANGES", json.dumps([CHANGE]))
    page = method_page(General.load()).model_dump(mode="json")
    assert (page["contact"], page["announced_changes"]) == ("desk@operator.example", [CHANGE])
    assert page["advisory_board"]["url"] == "https://operator.example/board"
    for wrong in (json.dumps([CHANGE | {"applies": "2027-01-30"}]), "soon"):
        monkeypatch.setenv("CLAIMLINE_METHOD_CHANGES", wrong)
        with pytest.raises(NotConfigured, match="CLAIMLINE_METHOD_CHANGES"):
            method_page(General.load())


def test_appeals_and_reversals_are_public_by_quarter_with_the_spread_of_publishers(either):
    either.votes(either.suggested(GREY, GREY.replace("4", "9"), "contradicts"), 1, "a")
    either.settled()
    then = quarter_of(either.service.now())
    sent = [either.appeal("ada").json()["id"] for _ in range(4)]
    either.decide(sent[0], "upheld", correction="The note was unclear.")
    either.decide(sent[1], "rejected")
    either.clock.advance(93 * DAY)
    either.decide(sent[2], "rejected")
    figures = either.client.get("/v1/transparency").json()
    assert (figures["quarters"][0]["appeals"], figures["quarters"][0]["overturn_rate"]) == (0, None)
    assert figures["quarters"][-1] == {
        "quarter": then,
        "appeals": 4,
        "upheld": 1,
        "rejected": 2,
        "open": 1,
        "lapsed": 0,
        "decided_late": 1,
        "overturn_rate": 33,
    }
    assert (figures["reports"], figures["appeals_per_100_reports"]) == (1, 400)
    assert [tuple(each.values()) for each in figures["publishers"]] == [
        ("Water Office", 2, 0.6667),
        ("Example News", 1, 0.3333),
    ]


def test_a_spread_over_many_reports_is_counted_once_an_hour(site, monkeypatch):
    monkeypatch.setattr(transparency, "_REPORTS_WORTH_KEEPING", 1)
    site.upkeep()
    first = site.get("a", "/v1/transparency")
    site.suggested(GREY)
    assert site.get("a", "/v1/transparency") == first
    site.upkeep(after=3601)
    assert len(site.get("a", "/v1/transparency")["publishers"]) == 2
