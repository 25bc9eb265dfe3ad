"""What an account has sent, and what its uploads may cost the others."""

import os

import pytest

from claimline.hosted.analyses import orders
from claimline.hosted.storage.records import ANALYSES, UPLOADS, VIDEOS
from claimline.method.constants import LARGE_UPLOAD_BYTES
from tests.support.service import Hosted, assert_books_balance, captions, claim
from tests.support.vendors.gemini import cut, passage


def estimate(hosted, who, **body):
    return hosted.client.post("/v1/analyses/estimate", json=body, headers=who)


def titles(hosted, who):
    listed = hosted.client.get("/v1/me/analyses", headers=who).json()["analyses"]
    return [each["title"] for each in listed]


def test_one_upload_is_deleted_alone_and_only_by_its_sender(either):
    ada, bo = either.account("ada", 5), either.account("bo")
    ids = []
    for title in ("First", "Second"):
        ids.append(either.analysed(ada, transcript=captions(1), title=title)["video"]["id"])
        either.clock.advance(1)
    assert titles(either, ada) == ["Second", "First"]
    assert either.client.delete(f"/v1/me/analyses/{ids[0]}", headers=bo).status_code == 404
    assert either.client.delete(f"/v1/me/analyses/{ids[0]}", headers=ada).status_code == 204
    assert [either.client.get(f"/v1/videos/{id}").status_code for id in ids] == [404, 200]
    assert (titles(either, ada), either.credits("ada")) == (["Second"], 3)


@pytest.mark.usefixtures("shared_uploads")
def test_whoever_sent_the_same_file_keeps_its_report_when_the_payer_leaves(hosted):
    ada, bo = hosted.account("ada", 1), hosted.account("bo")
    path = "/v1/videos/" + hosted.analysed(ada, transcript=captions(1), title="Talk")["video"]["id"]
    hosted.start(bo, transcript=captions(1), title="Talk").raise_for_status()
    hosted.client.delete("/v1/me", headers=ada)
    assert (hosted.client.get(path).status_code, titles(hosted, bo)) == (200, ["Talk"])
    hosted.client.delete("/v1/me", headers=bo)
    assert hosted.client.get(path).status_code == 404


def test_the_export_holds_what_deleting_would_destroy(hosted):
    ada = hosted.account("ada", 1)
    hosted.analysed(ada, transcript=captions(1), title="Talk")
    [upload] = hosted.client.get("/v1/me/export", headers=ada).json()["unlisted_reports"]
    assert upload["report"]["passages"][0]["claim"] == claim(0)
    assert claim(0) in str(upload["report"]["observed"])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("name,height\nAldmere,50\nNorvik,60\n", "not_captions"),
        ("WEBVTT\n\n00:01.000 --> 00:09.000\n[Music]\n", "no_captions"),
    ],
)
def test_what_is_bound_to_fail_is_refused_at_the_estimate(hosted, text, code):
    ada = hosted.account("ada", 1)
    answers = estimate(hosted, ada, transcript=text), hosted.start(ada, transcript=text)
    assert {(each.status_code, each.json()["code"]) for each in answers} == {(422, code)}
    assert hosted.credits("ada") == 1


def test_nothing_is_stored_of_an_upload_that_cannot_be_paid_for(hosted):
    assert hosted.start(hosted.account("ada"), transcript=captions(1)).status_code == 402
    store = hosted.service.store
    assert [store.count(table.name) for table in (ANALYSES, VIDEOS, UPLOADS)] == [0, 0, 0]
    assert list(hosted.service.blobs.keys()) == []


def test_a_large_upload_is_not_parsed_for_an_account_with_no_credits(hosted, monkeypatch):
    monkeypatch.setattr(orders.Orders, "read", lambda *_: pytest.fail("It was parsed."))
    ada, large = hosted.account("ada"), "word " * LARGE_UPLOAD_BYTES
    answers = estimate(hosted, ada, transcript=large), hosted.start(ada, transcript=large)
    assert {each.status_code for each in answers} == {402}


def test_a_renamed_copy_is_pointed_out_to_its_sender_alone(hosted):
    ada, bo = hosted.account("ada", 2), hosted.account("bo", 1)
    hosted.analysed(ada, transcript=captions(1), title="Talk")
    copy = {"transcript": captions(1), "title": "Talk (1)"}
    assert estimate(hosted, ada, **copy).json()["same_as"]["title"] == "Talk"
    assert estimate(hosted, bo, **copy).json().get("same_as") is None


def test_a_link_may_have_words_round_it(hosted):
    shared = f"Look at this: {hosted.world.video(1, title='Dams')}, wow"
    assert estimate(hosted, hosted.account("ada"), url=shared).json()["title"] == "Dams"


@pytest.mark.parametrize("captioned", [True, False])
def test_a_link_of_unknown_length_never_costs_more_than_was_agreed(hosted, captioned):
    del os.environ["YOUTUBE_API_KEY"]
    hosted.world.youtube.add("video000000", captions=[(0, 1500, "Hello.")] if captioned else None)
    quiet = [passage(at, at + 300) for at in range(0, 1500, 300)]
    hosted.world.gemini.first_pass = lambda asked: cut(quiet, duration=1500)
    hosted.start(hosted.account("ada", 9), url="youtu.be/video000000", max_credits=2)
    hosted.pump()
    assert hosted.credits("ada") == (9 if captioned else 7)
    assert_books_balance(hosted.service.store)


@pytest.mark.parametrize("backend", ["local", "cloud"])
def test_a_short_analysis_does_not_wait_for_a_long_one(tmp_path, backend):
    with Hosted(tmp_path, backend, PASSAGES_AT_ONCE=2) as hosted:
        ada = hosted.account("ada", 9)
        long, short = (hosted.start(ada, transcript=captions(n)).json()["id"] for n in (9, 2))
        hosted.pump("first_pass")
        hosted.pump("verify_pass", limit=4)
        assert hosted.status(short)["progress"]["checked"] == 2
        hosted.pump()
        assert hosted.status(long)["progress"]["checked"] == 9


def test_an_upload_of_an_earlier_release_is_found_again_by_its_sender_alone(hosted, monkeypatch):
    ada, bo = hosted.account("ada", 1), hosted.account("bo")
    with monkeypatch.context() as earlier:
        earlier.setattr(orders.Order, "sent_by", lambda order, *_: order)
        hers = hosted.analysed(ada, transcript=captions(1))["video"]["id"]
    found = (estimate(hosted, who, transcript=captions(1)).json()["video_id"] for who in (ada, bo))
    assert list(found) == [hers, None]
