import logging

from claimline.method.constants import DAY, HOUR
from claimline.method.report.report import Report
from claimline.tools.audit import Auditor
from tests.support.community import CUT, GREEN, GREY, ORANGE, VIDEO, refusal
from tests.support.service import claim

HEARD_RIGHT = claim(1, 999)


def kinds(items):
    return [item["kind"] for item in items]


def assert_passes_audit(site):
    service = site.service
    auditor = Auditor(service.policy, service.blobs, lambda _: None)
    assert auditor.audit(Report.model_validate(site.settled())).differences == ()


def test_only_moderators_moderate(site):
    site.account("op", roles=["operator"])
    paths = site.client.get("/v1/openapi.json").json()["paths"]
    routes = [(verb, path) for path in paths if "/moderation/" in path for verb in paths[path]]
    assert len(routes) == 10
    for verb, path in routes:
        assert site.client.request(verb, path).status_code == 401
        assert site.client.request(verb, path, headers=site.of("op")).status_code == 403


def test_appeals_and_referrals_share_one_queue_by_due_time_once_each(either):
    own = either.passage(GREEN)["sources"][0]["id"]
    orange = either.suggested(GREY, GREY.replace("4,000", "900"), "contradicts")
    against = either.suggested(GREEN, claim(0, 7), "contradicts")
    agreeing = either.suggested(GREEN)
    either.votes(agreeing, 1, "a")
    either.votes(own, -1, "abc")
    either.settled()
    either.clock.advance(HOUR)
    either.appeal("ada", source_id=own)
    for id in (orange, against):
        either.votes(id, 1, "a")
        either.settled()
    queue = either.cases()
    assert kinds(queue) == ["source_disputed", "appeal", "turned_orange", "disagrees_with_colour"]
    assert [case["source_id"] for case in queue] == [own, own, orange, against]
    assert either.passage(GREEN)["colour"] == "green"

    page = either.get("mo", "/v1/moderation/queue", limit=1)
    either.decide(queue[0]["id"], "rejected").raise_for_status()
    assert either.get("mo", "/v1/moderation/queue", cursor=page["next"])["cases"] == queue[1:]
    either.votes(own, -1, "d")
    either.reanalyse()
    assert either.cases() == queue[1:]


def test_the_sender_alone_sees_the_outcome_and_an_upheld_appeal_is_a_public_correction(either):
    about = {"passage_id": either.passage(ORANGE)["id"], "capacity": "creator", "key": "k"}
    sent, again = (either.appeal("ada", **about).json() for _ in range(2))
    assert (sent, sent["claim"], sent["outcome"]) == (again, ORANGE, None)
    assert refusal(either.decide(sent["id"], "upheld")) == (422, "bad_input")
    for _ in range(2):
        either.decide(sent["id"], "upheld", correction="It was a joke.").raise_for_status()
    assert refusal(either.decide(sent["id"], "rejected")) == (409, "already_decided")
    [seen] = either.get("ada", "/v1/appeals")["appeals"]
    assert (seen["outcome"], seen["reply"], either.cases()) == ("upheld", "Thank you.", [])
    path = f"/v1/appeals/{sent['id']}"
    assert either.get("ada", path) == seen
    assert either.client.get(path, headers=either.of("bo")).status_code == 404
    [correction] = either.reanalyse((0, 45, GREEN), (45, 80, ORANGE))["corrections"]
    assert correction["text"] == "Its colour was withdrawn. An appeal was upheld. It was a joke."
    assert correction["passage_id"] == either.passage(ORANGE)["id"] != about["passage_id"]


def test_an_appeal_must_be_about_something_and_their_number_is_limited(site):
    for about in ({"passage_id": "p0"}, {"source_id": "s0"}, {"video_id": "unknown"}):
        assert site.appeal("ada", **about).status_code == 404
    for about in ({"text": " \n"}, {"text": "x" * 2001}, {"capacity": "judge"}):
        assert site.appeal("ada", **about).status_code == 422
    assert [site.appeal("ada").status_code for _ in range(21)] == [201] * 20 + [429]


def test_upkeep_warns_of_overdue_cases(site, caplog):
    site.appeal("ada")
    for after, expected in ((2 * DAY - 1, []), (2, [{"overdue": 1}])):
        with caplog.at_level(logging.WARNING):
            site.upkeep(after)
        warned = [r.counts for r in caplog.records if vars(r).get("event") == "appeals_overdue"]
        assert warned == expected


def test_a_removed_source_stays_out_of_later_analyses_and_can_be_restored(site):
    [own] = site.passage(ORANGE)["sources"]
    site.votes(own["id"], -1, "a")
    site.switch(f"sources/{own['id']}/removed", reason="It is about another dam.")
    assert (site.source(own["id"]), site.passage(ORANGE)["colour"]) == (None, "grey")
    assert refusal(site.vote("b", own["id"], 1)) == (404, "source_removed")
    assert site.suggest("b", ORANGE, own["url"], "contradicts").status_code == 409
    reworded = "Aldmere dam number 1001 stands 51 metres tall."
    [correction] = site.reanalyse(CUT[0], (20, 80, reworded))["corrections"]
    assert correction["text"].endswith("(Water Office). It is about another dam.")
    assert site.passage(reworded)["sources"] == []
    assert_passes_audit(site)
    site.switch(f"sources/{own['id']}/removed", on=False)
    assert site.passage(reworded)["sources"][0]["votes"] == {"up": 0, "down": 1}


def test_a_locked_source_keeps_its_votes_and_takes_no_more(site):
    id = site.suggested(GREY)
    site.votes(id, 1, "a")
    site.switch(f"sources/{id}/locked")
    assert refusal(site.vote("a", id, -1)) == (409, "source_locked")
    assert (site.source(id)["locked"], site.source(id)["counted"]) == (True, True)
    file = site.get("mo", f"/v1/moderation/sources/{id}")
    assert (file["author_id"], [each["account_id"] for each in file["voters"]]) == ("author", ["a"])
    assert_passes_audit(site)


def test_a_corrected_claim_is_checked_again_and_holds_when_a_new_cut_repeats_the_mistake(either):
    theirs = either.suggested(ORANGE)
    old_id = either.passage(ORANGE)["id"]
    assert either.correct(ORANGE, claim=HEARD_RIGHT, end=38).status_code == 204
    report = either.settled()
    passage = either.passage(HEARD_RIGHT)
    assert (passage["id"], passage["end"], passage["colour"]) == (old_id, 38, "green")
    assert [source["id"] for source in report["unplaced_sources"]] == [theirs]
    assert f"“{HEARD_RIGHT[:-1]}”," in report["corrections"][0]["text"]

    either.reanalyse((0, 25, GREEN), (25, 50, ORANGE), (50, 80, ORANGE.replace("1001", "1009")))
    assert either.passage(HEARD_RIGHT)["colour"] == "grey"
    either.upkeep()
    report, passage = either.settled(), either.passage(HEARD_RIGHT)
    assert (passage["start"], passage["end"], passage["colour"]) == (25, 50, "green")
    assert [each["passage_id"] for each in report["corrections"]] == [passage["id"]]
    assert_passes_audit(either)


def test_a_correction_is_checked_for_sense_and_made_once(site):
    for edit in ({"start": 50}, {"end": 81}, {"claim": " "}):
        assert site.correct(ORANGE, **edit).status_code == 422
    assert site.correct("", kind="fact").status_code == 422
    for _ in range(2):
        site.correct(ORANGE, key="k", kind="satire").raise_for_status()
    asked = len(site.world.gemini.asked)
    site.correct(GREEN).raise_for_status()
    assert len(site.settled()["corrections"]) == 2
    assert len(site.world.gemini.asked) == asked + 1
    assert site.passage(ORANGE)["grey_reason"] == "not_a_claim"


def test_a_report_can_be_taken_down_and_every_action_is_logged_once(either):
    id = either.suggested(GREY)
    either.switch(f"videos/{VIDEO}/taken-down")
    assert either.client.get(f"/v1/videos/{VIDEO}").status_code == 410
    assert either.vote("a", id, 1).status_code == 410
    assert either.get("a", "/v1/transparency")["publishers"] == []
    for _ in range(2):
        either.switch(f"videos/{VIDEO}/taken-down", on=False)
        either.switch(f"sources/{id}/locked")
        either.switch("accounts/a/banned", reason="A ring of accounts.")
    first = either.get("mo", "/v1/moderation/log", limit=3)
    rest = either.get("mo", "/v1/moderation/log", cursor=first["next"])
    log = first["actions"] + rest["actions"]
    assert kinds(log) == ["account_banned", "source_locked", "report_put_back", "report_taken_down"]
    assert ({each["moderator_id"] for each in log}, rest["next"]) == ({"mo"}, None)
    assert kinds(either.settled()["corrections"]) == ["source_locked"]
