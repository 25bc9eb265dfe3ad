from xml.etree import ElementTree

import pytest

from tests.support.community import CUT, GREEN, GREY, ORANGE, VIDEO, refusal
from tests.support.service import captions, claim


def colours(site):
    return [passage["colour"] for passage in site.settled()["passages"] if passage["quote"]][:3]


def feed(site):
    atom = ElementTree.fromstring(site.client.get("/v1/corrections/feed.atom").text)
    return [
        (
            entry.findtext("{*}title"),
            entry.findtext("{*}content"),
            entry.find("{*}link").get("href"),
        )
        for entry in atom.iterfind("{*}entry")
    ]


def test_an_editors_source_colours_only_with_a_sentence_that_code_finds(site):
    url = site.page("The weather was mild.", GREY)
    add = {"url": url, "stance": "supports"}
    invented = site.rule(GREY, "add_source", sentence="Norvik sold much cheese.", **add)
    assert refusal(invented) == (422, "no_receipt")
    assert refusal(site.rule(GREY, "add_source", by="ada", sentence=GREY, **add))[0] == 403
    assert colours(site) == ["green", "orange", "grey"]
    ruling = site.rule(GREY, "add_source", key="k", sentence=GREY, **add)
    assert site.rule(GREY, "add_source", key="k", sentence=GREY, **add).json() == ruling.json()
    assert colours(site) == ["green", "orange", "green"]
    assert (site.settled()["score"]["coloured"], site.audit()) == (3, ())
    site.undo(ruling).raise_for_status()
    assert colours(site) == ["green", "orange", "grey"]
    assert [each["stands"] for each in site.passage(GREY)["corrections"]] == [False, False]
    assert refusal(site.undo(ruling)) == (422, "no_change")


def test_each_ruling_outlives_a_new_analysis(either):
    site, source = either, either.passage(ORANGE)["sources"][0]["id"]
    site.rule(ORANGE, "change_stance", source=source, stance="supports").raise_for_status()
    site.rule(GREEN, "withdraw_colour").raise_for_status()
    site.rule(GREEN, "correct_speaker", speaker="Ada Orrin").raise_for_status()
    site.rule(GREY, "correct_kind", kind="satire").raise_for_status()
    before = colours(site)
    after = site.reanalyse(*((start + 1, end, said) for start, end, said in CUT))
    assert before == colours(site) == ["grey", "green", "grey"]
    assert site.passage(GREEN)["grey_reason"] == "withdrawn"
    assert [each["name"] for each in after["speakers"]] == ["Ada Orrin"]
    assert (after["score"]["checkable"], after["rulings"], site.audit()) == (2, [], ())
    assert {each["passage_id"] for each in after["corrections"]} <= {
        passage["id"] for passage in after["passages"]
    }


def test_a_corrected_claim_is_checked_at_once_and_undoing_brings_the_old_result_back(site):
    ruling = site.rule(ORANGE, "correct_claim", claim=claim(1, 999))
    assert site.passage(claim(1, 999))["colour"] == "green"
    asked = site.client.post("/v1/checks/claims", json={"video_id": VIDEO, "at": 20}).json()
    assert asked["claims"][0]["card"]["corrections"][0]["claim"] == claim(1, 999)
    site.undo(ruling).raise_for_status()
    assert colours(site) == ["green", "orange", "grey"]


@pytest.mark.parametrize("format", ["html", "markdown", "csv", "claimreview", "json"])
def test_exports_carry_the_correction_and_own_up_to_the_editor(site, format):
    source = site.passage(ORANGE)["sources"][0]["id"]
    site.rule(ORANGE, "change_stance", source=source, stance="qualifies", reason="Two dams.")
    text = site.client.get(f"/v1/videos/{VIDEO}/export/{format}").text
    assert "Two dams." in text and "without an editor" not in text


def test_an_upheld_appeal_never_leaves_its_colour_standing_without_a_reason(site):
    first, second = (
        site.appeal("ada", passage_id=site.passage(said)["id"]).json()["id"]
        for said in (ORANGE, GREEN)
    )
    site.decide(first, "upheld", correction="This was wrongly marked false.").raise_for_status()
    site.decide(second, "upheld", correction="A typo.", no_change_because="It is in the video.")
    assert colours(site) == ["green", "grey", "grey"]
    [mark] = site.passage(GREEN)["corrections"]
    assert mark["text"] == "A typo. The passage needs no change: It is in the video."
    assert (mark["claim"], mark["start"]) == (GREEN, 0)


def test_the_feed_lists_corrections_to_public_reports_only(site):
    site.rule(ORANGE, "withdraw_colour", reason="Another <dam>.\x01")
    upload = site.analysed(site.of("payer"), transcript=captions(1))
    body = {"video_id": upload["video"]["id"], "passage_id": upload["passages"][0]["id"]}
    body |= {"action": "withdraw_colour", "reason": "A secret."}
    site.client.post("/v1/rulings", json=body, headers=site.of("mo")).raise_for_status()
    [(title, text, link)] = feed(site)
    assert title.endswith(f"at 0:20: {ORANGE}")
    assert text == "Its colour was withdrawn. Another <dam>.\ufffd"
    assert link.endswith(f"/#video={VIDEO}&passage={site.passage(ORANGE)['id']}")
    site.switch(f"videos/{VIDEO}/taken-down")
    assert feed(site) == site.client.get("/v1/corrections").json()["corrections"] == []
