"""Where a report covers a moment, the report answers."""

import pytest

from claimline.errors import BadInput
from claimline.method.views.moment import claims_at
from tests.support.samples.uneven import uneven
from tests.support.service import Hosted, captions, claim


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with Hosted(tmp_path_factory.mktemp("one-answer")) as hosted:
        yield hosted


@pytest.fixture
def report(hosted):
    return hosted.analysed(hosted.account("ada", credits=1), url=hosted.world.video(3))


def offered(hosted, report, at, **more):
    body = {"at": at, "video_id": report["video"]["id"], **more}
    return hosted.client.post("/v1/checks/claims", json=body).raise_for_status().json()["claims"]


def test_every_claim_of_a_long_report_comes_first_at_its_own_and_its_printed_time():
    passages = uneven(100).passages
    claims = [passage for passage in passages if passage.checkable]
    assert len(claims) == 90
    for passage in claims:
        for at in (passage.start, int(passage.start)):
            assert claims_at(passages, at)[0] == passage


def test_a_report_answers_with_no_account_and_no_model(hosted, report):
    calls = len(hosted.world.gemini.asked)
    for passage in report["passages"]:
        first = offered(hosted, report, passage["start"], captions="Other words.")[0]
        by_words = {"claim": first["claim"], "video_id": first["video_id"]}
        cards = [hosted.client.post("/v1/checks", json=body).json() for body in (first, by_words)]
        assert cards == [first["card"]] * 2
        for name in ("claim", "colour", "verdict", "confidence", "explanation", "sources"):
            assert first["card"][name] == passage[name]
    assert len(hosted.world.gemini.asked) == calls


def test_the_answer_follows_a_moderators_changes(hosted, report):
    video, moderator = report["video"]["id"], hosted.account("mo", roles=["moderator"])
    backed, contradicted, _ = report["passages"]
    old = offered(hosted, report, 0)[0]
    removal = f"/v1/moderation/sources/{contradicted['sources'][0]['id']}/removed"
    correction = f"/v1/moderation/videos/{video}/passages/{backed['id']}/corrections"
    for method, path, body in [
        ("PUT", removal, {"on": True}),
        ("POST", correction, {"claim": "The dam is tall."}),
    ]:
        sent = body | {"reason": "It was wrong."}
        hosted.client.request(method, path, json=sent, headers=moderator).raise_for_status()
    hosted.pump()
    card = offered(hosted, report, 20)[0]["card"]
    assert (card["colour"], card["verdict"], card["sources"]) == ("grey", "UNVERIFIABLE", [])
    assert claim(0) not in [each["claim"] for each in offered(hosted, report, 0)]
    assert hosted.client.post("/v1/checks", json=old).json()["claim"] == "The dam is tall."


@pytest.mark.parametrize(
    ("path", "body"),
    [("/claims", {"at": 5, "captions": captions(1)}), ("", {"claim": "Other words."})],
)
def test_what_no_report_covers_still_needs_an_account(hosted, path, body):
    body = body | {"video_id": "no-report-0"}
    assert hosted.client.post(f"/v1/checks{path}", json=body).status_code == 401


def test_a_missing_report_says_whether_to_wait(hosted):
    def why(video):
        answer = hosted.client.get(f"/v1/videos/{video}")
        assert (answer.status_code, answer.json()["code"]) == (404, "not_found")
        return answer.json()["detail"]

    assert "mistyped, or deleted" in why("nothing")
    started = hosted.start(hosted.account("bea", credits=1), transcript=captions(2)).json()
    assert "has begun" in why(started["video_id"])
    hosted.service.endings.fail(started["id"], BadInput("The dog ate it."))
    assert why(started["video_id"]).endswith("failed, so it has no report. The dog ate it.")

    link = hosted.world.video(2)
    started = hosted.start(hosted.account("bea", credits=1), url=link).json()
    hosted.service.endings.fail(started["id"], BadInput("Bea's key is bad.", code="bad_key"))
    assert why(started["video_id"]).endswith("failed, so it has no report.")
