import os
import stat
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimline.errors import RateLimited, Unavailable
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.storage.records import ANALYSES, OWN_KEYS
from claimline.method.constants import DAY, HOUR
from tests.support.service import Hosted, assert_books_balance
from tests.support.vendors.gemini import bad_key_error, cut, passage

OWN_KEY = "a-users-own-key"


def at_once(work, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(work, items))


def everything_stored(service):
    store = service.store
    docs = [doc for name in store.collections() for _, doc in store.query(name)]
    bodies = [zlib.decompress(doc["body"], 47) for doc in docs if "body" in doc]
    blobs = [b"".join(service.blobs.read(key)) for key in service.blobs.keys()]  # noqa: SIM118
    unpacked = [zlib.decompress(blob[1:]) for blob in blobs if blob.startswith(b"\x01")]
    return repr([docs, bodies, blobs, unpacked])


def test_fifty_requests_for_one_video_charge_once(either):
    people = [either.account(f"person{n}", credits=5) for n in range(5)]
    link = either.world.video(1)
    answers = at_once(lambda headers: either.start(headers, url=link), people * 10)
    assert {answer.status_code for answer in answers} == {202}
    assert len({answer.json()["id"] for answer in answers}) == len(either.queue.added) == 1
    assert sum(either.credits(f"person{n}") for n in range(5)) == 24


def test_fifty_videos_with_ten_credits_start_ten(either):
    ada = either.account("ada", credits=10)
    links = [either.world.video(1) for _ in range(50)]
    answers = at_once(lambda link: either.start(ada, url=link), links)
    assert Counter(answer.status_code for answer in answers) == {202: 10, 402: 40}
    assert (either.credits("ada"), either.service.store.count(ANALYSES.name)) == (0, 10)


@pytest.mark.parametrize(("seconds", "credits"), [(600, 1), (601, 2), (4 * HOUR, 24)])
def test_a_credit_pays_for_each_started_ten_minutes(hosted, seconds, credits):
    ada, link = hosted.account("ada", 30), hosted.world.video(1, duration=seconds)
    estimate = hosted.client.post("/v1/analyses/estimate", json={"url": link}, headers=ada).json()
    assert (estimate["credits"], estimate["stored"], hosted.credits("ada")) == (credits, False, 30)
    hosted.start(ada, url=link)
    assert hosted.credits("ada") == 30 - credits


@pytest.mark.parametrize(
    ("captioned", "has", "status", "left"),
    [
        (True, 5, "complete", 2),
        (True, 2, "failed", 2),
        (False, 5, "complete", 2),
        (False, 2, "complete", 0),
    ],
)
def test_an_unknown_length_is_settled_once_known(tmp_path, captioned, has, status, left):
    with Hosted(tmp_path) as hosted:
        del os.environ["YOUTUBE_API_KEY"]
        spoken = [(0, 1500, "Hello.")] if captioned else None
        hosted.world.youtube.add("video000000", captions=spoken)
        quiet = [passage(at, at + 300) for at in range(0, 1500, 300)]
        hosted.world.gemini.first_pass = lambda asked: cut(quiet, duration=1500)
        started = hosted.start(hosted.account("ada", has), url="youtu.be/video000000").json()
        assert hosted.credits("ada") == has - 1
        hosted.pump()
        assert (hosted.status(started["id"])["status"], hosted.credits("ada")) == (status, left)
        assert bool(hosted.world.gemini.asked) == (status == "complete")
        assert_books_balance(hosted.service.store)


def test_the_cost_cap_holds_across_passages_that_run_at_once(tmp_path):
    prices = {"PROVIDERS": "perplexity", "PERPLEXITY_PRICE_USD": 0.06}
    with Hosted(tmp_path, COST_CAP_USD=0.4, **prices) as hosted:
        report = hosted.analysed(hosted.account("ada", 1), url=hosted.world.video(9))
        assert 0.25 < report["usage"]["cost_usd"] <= 0.4
        assert 3 <= report["score"]["coloured"] < 9
        assert any("cost cap" in line for line in report["uncertainty"])
        today = hosted.service.spending.spend_on(hosted.service.now())
        assert today.spent_usd == pytest.approx(report["usage"]["cost_usd"], abs=1e-4)
        assert today.reserved_usd == 0
        assert hosted.upkeep(after=HOUR).get("resumed") is None


def test_the_daily_cap_counts_analyses_that_still_run(tmp_path):
    with Hosted(tmp_path, DAILY_CAP_USD=0.015, COST_CAP_USD=0.01) as hosted:
        ada = hosted.account("ada", 9)
        links = [hosted.world.video(1, duration=1200) for _ in range(2)]
        first, second = (hosted.start(ada, url=link) for link in links)
        assert (first.status_code, second.json()["code"]) == (202, "daily_cap")
        hosted.clock.advance(int(second.headers["Retry-After"]))
        assert hosted.start(ada, url=links[1]).status_code == 202


@pytest.mark.parametrize("accepted", [True, False])
def test_an_own_key_is_used_unseen_and_then_deleted(either, accepted, caplog):
    gemini, service = either.world.gemini, either.service
    gemini.fail = lambda asked: None if accepted else bad_key_error()
    started = either.start(either.account("ada"), url=either.world.video(1), gemini_key=OWN_KEY)
    assert service.store.count(OWN_KEYS.name) == 1
    seen = everything_stored(service)
    either.pump()

    status = either.status(started.json()["id"])
    assert status["status"] == ("complete" if accepted else "failed")
    assert {asked.key for asked in gemini.asked} == {OWN_KEY}
    assert service.store.count(OWN_KEYS.name) == 0
    assert service.spending.spend_on(service.now()).spent_usd == 0
    seen += everything_stored(service) + repr([either.queue.added, status]) + caplog.text
    assert started.json()["id"] in seen
    assert OWN_KEY not in seen
    assert service.own_keys.left("ada") == (4 if accepted else 5)
    assert accepted or status["reason"].startswith("Gemini did not accept your key.")


def test_own_keys_are_capped_and_their_secret_is_private(hosted):
    ada = hosted.account("ada")
    links = [hosted.world.video(1) for _ in range(6)]
    answers = [hosted.start(ada, url=link, gemini_key=OWN_KEY) for link in links]
    assert [answer.status_code for answer in answers] == [202] * 5 + [429]
    assert answers[-1].headers["Retry-After"] == str(DAY)
    secret = hosted.service.general.data_dir / "own-keys.secret"
    assert stat.S_IMODE(secret.stat().st_mode) == 0o600


def test_a_quota_is_exact_rolls_and_takes_a_slot_back(either):
    quota, service = Quota("tries", 5), either.service

    def take(_):
        try:
            return quota.take(service.store, "ada", service.now())
        except RateLimited:
            return None

    first = quota.take(service.store, "ada", service.now())
    either.clock.advance(HOUR)
    slots = list(filter(None, at_once(take, range(12))))
    assert len(slots) == 4
    quota.give_back(service.store, "ada", slots[0])
    assert quota.left(service.store, "ada", service.now()) == 1
    either.clock.advance(first + DAY + 1 - service.now())
    assert quota.left(service.store, "ada", service.now()) == 2


def test_nothing_starts_while_the_store_is_down(hosted, monkeypatch):
    ada, link = hosted.account("ada"), hosted.world.video(1)

    def down(work):
        raise Unavailable("The store is down.")

    monkeypatch.setattr(hosted.service.store, "transact", down)
    assert hosted.start(ada, url=link, gemini_key=OWN_KEY).status_code == 503
    with pytest.raises(Unavailable):
        Quota("tries", 5).take(hosted.service.store, "ada", hosted.service.now())
    assert hosted.queue.added == []


def test_being_given_a_stored_report_leaves_no_trace(hosted):
    link = hosted.world.video(1)
    hosted.analysed(hosted.account("ada", 1), url=link)
    reader = hosted.account("reader-1") | {"Idempotency-Key": "k"}
    before = everything_stored(hosted.service).count("reader-1")
    assert hosted.start(reader, url=link).status_code == 200
    assert everything_stored(hosted.service).count("reader-1") == before


def test_deleting_an_account_leaves_only_its_public_reports(either):
    ada = either.account("ada-lake", 5) | {"Idempotency-Key": "k"}
    public = either.analysed(ada, url=either.world.video(1))["video"]["id"]
    del ada["Idempotency-Key"]
    private = either.analysed(ada, transcript="We sailed on Mirrow Water. " * 9)["video"]["id"]
    either.start(ada, url=either.world.video(1), gemini_key=OWN_KEY)
    export = either.client.get("/v1/me/export", headers=ada).json()
    assert [entry["amount"] for entry in export["ledger"]] == [5, -1, -1]
    assert [each["video_id"] for each in export["unlisted_reports"]] == [private]
    assert "Mirrow" in everything_stored(either.service)

    assert either.client.delete("/v1/me", headers=ada).status_code == 204
    either.pump()
    left = everything_stored(either.service)
    assert [trace for trace in ("ada-lake", "Mirrow", private, "sealed") if trace in left] == []
    assert either.client.get("/v1/me", headers=ada).status_code == 401
    assert either.report(public)["status"] == "complete"


@pytest.mark.parametrize("order", [("ada", "bo"), ("bo", "ada")])
@pytest.mark.usefixtures("shared_uploads")
def test_an_upload_stays_until_the_last_account_that_paid_for_it_is_deleted(either, order):
    text = "We sailed on Mirrow Water. " * 9
    payers = {name: either.account(name, 1) for name in order}
    video_id = either.analysed(payers["ada"], transcript=text)["video"]["id"]
    either.clock.advance(DAY)
    either.analysed(payers["bo"], transcript=text, reanalyse=True)
    for name in order:
        export = either.client.get("/v1/me/export", headers=payers[name]).json()
        assert [each["video_id"] for each in export["unlisted_reports"]] == [video_id]
        assert either.report(video_id)["version"] == 2
        either.client.delete("/v1/me", headers=payers[name])
    assert "Mirrow" not in everything_stored(either.service)
