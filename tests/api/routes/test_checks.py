import logging
import zlib

import pytest

from claimline.hosted.storage.records import QUOTAS
from claimline.method.constants import HOUR
from tests.support.loopback import Reply
from tests.support.service import Hosted, captions, claim, cues
from tests.support.vendors import gemini as model


@pytest.fixture
def hosted(tmp_path):
    with Hosted(tmp_path, MOMENT_CHECKS=2) as hosted:
        hosted.world.document(3)
        yield hosted


def claims_at(hosted, who, **body):
    return hosted.client.post("/v1/checks/claims", json=body, headers=who)


def check(hosted, who, text):
    return hosted.client.post("/v1/checks", json={"claim": text}, headers=who)


def starts(answer):
    return [each["start"] for each in answer.raise_for_status().json()["claims"]]


@pytest.mark.parametrize(
    "sent",
    [captions(12), [dict(zip(("start", "end", "text"), cue, strict=True)) for cue in cues(12)]],
    ids=["a caption file", "cues"],
)
def test_the_claims_come_from_the_minute_before_and_ten_seconds_after(hosted, sent):
    assert starts(claims_at(hosted, hosted.account("ada"), at=125, captions=sent)) == [
        60,
        80,
        100,
        120,
    ]
    assert len(hosted.world.gemini.asked) == 1


def test_words_without_times_are_taken_as_the_window(hosted):
    [offered] = claims_at(hosted, hosted.account("ada"), at=900, captions=claim(0)).json()["claims"]
    assert offered["quote"] == claim(0) and 840 <= offered["start"] <= 900


def test_without_captions_the_report_is_used_and_else_the_video(hosted):
    ada, gemini = hosted.account("ada", credits=1), hosted.world.gemini
    stored = hosted.analysed(ada, url=hosted.world.video(3))["video"]["id"]
    assert starts(claims_at(hosted, ada, at=25, video_id=stored)) == [20, 0]
    assert gemini.asked[-1].video_url is None

    link = hosted.world.video(6)
    gemini.moment = lambda _: [model.passage(80, 90, claim(4))]
    assert starts(claims_at(hosted, ada, at=100, url=link)) == [80]
    assert (gemini.asked[-1].video_url, gemini.asked[-1].start) == (link, 40)


def test_a_card_takes_one_model_call_and_then_is_free_for_everyone(hosted):
    card = check(hosted, hosted.account("ada"), claim(1)).json()
    assert (card["verdict"], card["colour"]) == ("FALSE", "orange")
    assert "999" in card["sources"][0]["receipt"]["quote"]
    bea = hosted.account("bea")
    assert [check(hosted, bea, claim(1).lower()).json() for _ in range(3)] == [card] * 3
    assert len(hosted.world.gemini.asked) == 1
    assert check(hosted, bea, claim(1, 999)).json()["colour"] == "green"


def test_both_outcomes_without_a_source(hosted):
    ada = hosted.account("ada")
    assert (
        "No sources were found" in check(hosted, ada, "Nobody wrote of this.").json()["explanation"]
    )
    hosted.world.gemini.judge = lambda _: [
        model.finding(1, None),
        model.finding(7, "contradicts", "No."),
    ]
    card = check(hosted, ada, claim(0)).json()
    assert (card["verdict"], card["confidence"], card["colour"]) == ("FALSE", "LOW", None)
    assert check(hosted, ada, claim(0)).status_code == 429, "It must not have been cached."


def test_checks_have_their_own_quota_which_our_failures_do_not_use(hosted):
    ada = hosted.account("ada")
    hosted.world.providers.replies["searxng"] = Reply("Down.", 500)
    assert [check(hosted, ada, claim(0)).status_code for _ in range(3)] == [503] * 3
    hosted.world.providers.replies.clear()
    answers = [check(hosted, ada, claim(n)) for n in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert int(answers[-1].headers["Retry-After"]) > 0


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/claims", {"at": 5}, 422),
        ("/claims", {"at": 5, "video_id": "no-such-report"}, 404),
        ("/claims", {"at": -1, "captions": "Words."}, 422),
        ("", {"claim": "x" * 1001}, 413),
        ("", {"claim": " "}, 422),
    ],
)
def test_a_bad_request_is_refused_before_any_call(hosted, path, body, status):
    answer = hosted.client.post(f"/v1/checks{path}", json=body, headers=hosted.account("ada"))
    assert (answer.status_code, hosted.world.gemini.asked) == (status, [])


def stored_text(doc):
    body = doc.get("body")
    return f"{doc} {zlib.decompress(body).decode() if isinstance(body, bytes) else ''}"


@pytest.mark.parametrize("backend", ["local", "cloud"])
def test_nothing_stored_or_logged_ties_the_account_to_the_video_or_claim(tmp_path, caplog, backend):
    with Hosted(tmp_path, backend) as hosted, caplog.at_level(logging.DEBUG):
        link, who = hosted.world.video(3, "Qw3_rT-9xYz"), hosted.account("viewer-4711")
        who["Idempotency-Key"] = "a key"
        claims_at(hosted, who, at=30, url=link).raise_for_status()
        check(hosted, who, claim(0)).raise_for_status()
        store, blobs = hosted.service.store, hosted.service.blobs
        records = [
            f"{id} {stored_text(doc)}"
            for name in store.collections()
            for id, doc in store.query(name)
        ]
        records += [f"{key} {b''.join(blobs.read(key))}" for key in blobs.keys()]  # noqa: SIM118
        times = [time for _, uses in QUOTAS.scan(store) for time in uses.times]
    lines = [str(vars(record)) for record in caplog.records if record.name.startswith("claimline")]
    assert any("Aldmere" in text for text in records), "The search must be able to find a claim."
    assert any("viewer-4711" in text for text in records)
    assert not any("Qw3_rT-9xYz" in text for text in records + lines)
    assert not any("viewer-4711" in text and "Aldmere" in text for text in records)
    assert not any("viewer-4711" in text or "Aldmere" in text for text in lines)
    assert times and all(time % HOUR == 0 for time in times)
