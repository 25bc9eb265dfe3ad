"""Cases follow their grounds, and the log says what was done to what."""

from tests.support.community import GREEN, GREY, ORANGE, VIDEO, refusal
from tests.support.service import captions

ABUSE = "A vile headline"


def kinds(site):
    site.settled()
    return [case["kind"] for case in site.cases()]


def log(site):
    return site.get("mo", "/v1/moderation/log")["actions"]


def test_a_removed_sources_title_is_shown_to_moderators_alone(site):
    url = site.world.web.article("http://news.example/vile", ABUSE, GREY)
    source = site.suggest("troll", GREY, url).json()["id"]
    site.appeal("ada", source_id=source, abuse=True).raise_for_status()
    site.reanalyse()
    assert kinds(site) == ["abuse"]
    site.switch(f"sources/{source}/removed")
    parts = ["", "/teen", "/versions/1", "/versions/2/changes", "/stages/verified"]
    parts += [f"/export/{name}" for name in ("html", "markdown", "csv", "json", "claimreview")]
    paths = [*(f"/v1/videos/{VIDEO}{part}" for part in parts), "/v1/corrections/feed.atom"]
    assert [p for p in paths if "vile" in site.client.get(p).raise_for_status().text] == []
    assert (log(site)[0]["source"]["title"], kinds(site)) == (ABUSE, [])
    assert site.client.get("/v1/transparency").json()["quarters"][0]["appeals"] == 0


def test_a_readers_source_at_minus_three_opens_a_case_that_lapses_with_its_ground(site):
    source = site.suggested(GREY)
    site.votes(source, -1, "abc")
    assert kinds(site) == ["source_disputed"]
    site.votes(source, 0, "c")
    assert kinds(site) == []
    site.votes(source, -1, "c")
    assert kinds(site) == ["source_disputed"]


def test_a_rejected_dispute_clears_the_mark_until_the_source_falls_much_further(site):
    source = site.passage(ORANGE)["sources"][0]["id"]
    site.votes(source, -1, "abc")
    site.settled()
    site.decide(site.cases()[0]["id"], "rejected").raise_for_status()
    site.votes(source, -1, "d")
    assert (site.source(source)["disputed"], kinds(site)) == (False, [])
    closed = log(site)[0]
    assert (closed["outcome"], closed["claim"]) == ("rejected", ORANGE)
    assert (closed["source"]["title"], closed["moderator"]["name"][0]) == (
        "Survey of dam 1001",
        "#",
    )
    site.votes(source, -1, "ef")
    assert (site.source(source)["disputed"], kinds(site)) == (True, ["source_disputed"])


def test_a_colour_that_readers_sources_oppose_says_so_until_it_is_reviewed(site):
    source = site.suggested(ORANGE)
    site.votes(source, 1, "a")
    assert kinds(site) == ["disagrees_with_colour"]
    passage = site.passage(ORANGE)
    assert (passage["colour"], passage["challenge"]) == ("orange", "awaiting_review")
    site.decide(site.cases()[0]["id"], "rejected").raise_for_status()
    assert site.passage(ORANGE)["challenge"] == "reviewed"


def test_a_grey_with_a_readers_source_does_not_say_that_none_was_found(site):
    site.suggested(GREY)
    assert "Readers have added" in site.passage(GREY)["explanation"]


def test_a_switch_that_changes_nothing_says_so_and_has_nothing_left_to_undo(site):
    path = f"/v1/moderation/sources/{site.passage(GREEN)['sources'][0]['id']}/removed"
    answers = [
        site.client.put(path, json={"on": on, "reason": "So."}, headers=site.of("mo"))
        for on in (True, False, False)
    ]
    assert [each.headers["Claimline-Changed"] for each in answers] == ["true", "true", "false"]
    assert [each["in_force"] for each in log(site)] == [False, False]


def test_the_queue_names_an_appeals_sender_and_a_ban_stops_more(site):
    site.appeal("troll").raise_for_status()
    site.switch("accounts/troll/banned")
    assert [(case["sender"]["id"], case["sender"]["banned"]) for case in site.cases()] == [
        ("troll", True)
    ]
    assert refusal(site.appeal("troll")) == (403, "banned")


def test_appeals_stay_in_the_public_counts_when_their_upload_is_deleted(site):
    upload = site.analysed(site.account("bea", credits=1), transcript=captions(1))["video"]["id"]
    decided, _ = (site.appeal("ada", video_id=upload).json()["id"] for _ in range(2))
    site.decide(decided, "upheld", correction="It was wrong.").raise_for_status()
    site.client.delete("/v1/me", headers=site.of("bea")).raise_for_status()
    [quarter] = site.client.get("/v1/transparency").json()["quarters"]
    assert [quarter[name] for name in ("appeals", "upheld", "open", "lapsed")] == [2, 1, 0, 1]
    assert site.cases() == site.get("ada", "/v1/appeals")["appeals"] == []
