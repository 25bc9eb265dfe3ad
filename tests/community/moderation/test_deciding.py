"""Upholding a case makes the change that it asked for, and every change can be undone."""

import pytest

from tests.support.community import CASES, CUT, GREY, ORANGE, VIDEO, refusal
from tests.support.service import claim

SHIFTED = [(start + 1, end, said) for start, end, said in CUT]


def colour(site, said):
    site.settled()
    return site.passage(said)["colour"]


def appeal_against(site, said):
    return site.appeal("ada", passage_id=site.passage(said)["id"]).json()["id"]


def uphold(site, case_id, **more):
    return site.decide(case_id, "upheld", **{"correction": "It was wrong."} | more)


@pytest.mark.parametrize("kind", CASES)
def test_upheld_with_no_remedy_named_makes_the_change_and_undoing_takes_it_back(site, kind):
    said, remedy, before, after = CASES[kind]
    case = site.case_of(kind)
    assert (case["remedies"][0], colour(site, said)) == (remedy, before)
    public = {"correction": "It was wrong."} if kind == "appeal" else {}
    answer, again = (site.decide(case["id"], "upheld", **public).json() for _ in range(2))
    assert (answer, answer["remedy"], colour(site, said)) == (again, remedy, after)
    assert site.cases() == []
    shown = site.client.get(f"/v1/videos/{VIDEO}").text
    assert "Thank you." not in shown and "let the colour stand" not in shown
    site.undo(answer["ruling_id"]).raise_for_status()
    assert (colour(site, said), site.audit()) == (before, ())
    assert site.get("mo", f"/v1/moderation/cases/{case['id']}")["undone"]
    # What the votes raise is a question again; what a person sent has had its answer.
    reopened = [] if case["sender"] else [kind]
    assert [each["kind"] for each in site.cases()] == reopened


def test_upheld_abuse_in_a_whole_report_takes_it_down_and_an_appeal_still_has_its_remedy(either):
    site, appeal = either, appeal_against(either, ORANGE)
    first, _ = (site.appeal(name, abuse=True).json()["id"] for name in ("bo", "cy"))
    answer = site.decide(first, "upheld").json()
    assert (answer["changed"], site.client.get(f"/v1/videos/{VIDEO}").status_code) == (
        "The report is taken down.",
        410,
    )
    assert [case["id"] for case in site.cases()] == [appeal]
    assert uphold(site, appeal).json()["remedy"] == "withdraw_colour"
    site.undo(answer["ruling_id"]).raise_for_status()
    assert colour(site, ORANGE) == "grey"


def test_a_colour_is_withdrawn_after_a_new_analysis_and_an_unrelated_correction(site):
    case = appeal_against(site, ORANGE)
    site.rule(ORANGE, "correct_speaker", speaker="Ada Orrin").raise_for_status()
    site.reanalyse(*SHIFTED)
    assert site.cases()[0]["remedies"] == ["withdraw_colour", "already_changed", "no_change"]
    assert uphold(site, case).json()["changed"] == "The passage’s colour is withdrawn."
    assert colour(site, ORANGE) == "grey"


def test_a_colour_that_a_ruling_has_put_right_is_not_withdrawn_unasked(site):
    case, source = appeal_against(site, ORANGE), site.passage(ORANGE)["sources"][0]["id"]
    site.rule(ORANGE, "change_stance", source=source, stance="supports").raise_for_status()
    assert uphold(site, case).json()["remedy"] == "already_changed"
    assert colour(site, ORANGE) == "green"


def test_a_remedy_that_does_not_apply_is_refused_and_the_case_stays_open(site):
    case = appeal_against(site, ORANGE)
    assert refusal(uphold(site, case, remedy="take_down")) == (409, "remedy_unavailable")
    assert refusal(uphold(site, case, remedy="no_change"))[0] == 422
    assert refusal(uphold(site, case, remedy="withdraw_colour", no_change_because="So."))[0] == 422
    assert refusal(site.decide(case, "rejected", remedy="withdraw_colour"))[0] == 422
    assert (len(site.cases()), site.log()) == (1, [])


def test_undoing_a_decision_to_let_a_colour_stand_has_it_await_review_again(site):
    case = site.case_of("disagrees_with_colour")
    answer = site.decide(case["id"], "upheld", no_change_because="Another dam.").json()
    assert site.passage(ORANGE)["challenge"] == "reviewed"
    site.undo(answer["ruling_id"]).raise_for_status()
    assert (site.passage(ORANGE)["challenge"], len(site.cases())) == ("awaiting_review", 1)


def test_an_appeals_correction_is_undone_like_a_ruling_and_looks_it_everywhere(site):
    answer = uphold(site, appeal_against(site, GREY)).json()
    site.undo(answer["ruling_id"]).raise_for_status()
    made, undoing = site.passage(GREY)["corrections"]
    assert (made["undone"], undoing["text"]) == (
        True,
        "This correction was undone: It was wrong. Too hasty.",
    )
    assert refusal(site.undo(answer["ruling_id"])) == (422, "no_change")
    paths = [f"videos/{VIDEO}/export/{name}" for name in ("html", "markdown", "csv")]
    for path in (*paths, "corrections/feed.atom"):
        assert "Since undone" in site.client.get(f"/v1/{path}").text, path
    assert site.get("ada", "/v1/appeals")["appeals"][0]["undone"]


def test_corrected_times_hold_where_the_mistake_recurs_and_can_be_undone(site):
    assert refusal(site.rule(ORANGE, "correct_times", start=30, end=25)) == (422, "bad_times")
    ruling = site.rule(ORANGE, "correct_times", start=25, end=38)
    site.reanalyse(*SHIFTED)
    assert (site.passage(ORANGE)["start"], colour(site, ORANGE)) == (25, "orange")
    site.undo(ruling).raise_for_status()
    assert site.passage(ORANGE)["start"] == 21


def test_a_correction_that_was_written_into_the_analysis_is_undone_last_first(either):
    site, right = either, claim(1, 999)
    site.correct(ORANGE, claim=right).raise_for_status()
    site.correct(right, start=25).raise_for_status()
    times, wording = (line["id"] for line in site.log())
    assert refusal(site.undo(wording)) == (422, "later_ruling")
    site.undo(times).raise_for_status()
    assert (site.passage(right)["start"], colour(site, right)) == (20, "green")
    site.undo(wording).raise_for_status()
    assert colour(site, ORANGE) == "orange"
    site.reanalyse()
    site.upkeep()
    assert (colour(site, ORANGE), site.audit()) == ("orange", ())


def test_an_editors_source_ends_a_withdrawal_without_the_source_that_was_wrong(site):
    uphold(site, appeal_against(site, ORANGE)).raise_for_status()
    assert "only from a source that an editor accepts" in site.passage(ORANGE)["explanation"]
    site.rule(ORANGE, "add_source", url=site.page(ORANGE), sentence=ORANGE, stance="supports")
    site.reanalyse()
    assert (colour(site, ORANGE), site.audit()) == ("green", ())
    assert all(each["stands"] for each in site.passage(ORANGE)["corrections"])
    cited = site.client.get("/v1/transparency").json()["publishers"]
    assert [each["citations"] for each in cited] == [1, 1]


def test_what_was_ruled_on_a_claims_evidence_does_not_pass_to_the_claim_that_replaces_it(site):
    site.rule(ORANGE, "withdraw_colour").raise_for_status()
    site.rule(ORANGE, "correct_claim", claim=claim(1, 999)).raise_for_status()
    site.rule(GREY, "add_source", url=site.page(GREY), sentence=GREY, stance="supports")
    site.rule(GREY, "correct_claim", claim=(other := GREY.replace("4,", "9,"))).raise_for_status()
    assert (colour(site, claim(1, 999)), colour(site, other)) == ("green", "grey")


def test_an_empty_appeal_is_refused_in_plain_words(site):
    assert (
        site.appeal("ada", text=" ").json()["detail"] == "Write something: “text” was left empty."
    )
