import random
from types import SimpleNamespace

import pytest

from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.storage.records import QUOTAS, REPORT_CHUNKS, VIDEOS
from claimline.method.constants import DAY, HOUR, MINUTE
from tests.support.loopback import Reply
from tests.support.service import Hosted, assert_books_balance

VIDEO = "video000000"
LINK = f"https://youtu.be/{VIDEO}"


def analysed(hosted, claims=1, **details):
    ada = hosted.account("ada", 50)
    hosted.analysed(ada, url=hosted.world.video(claims, **details))
    return ada


def with_notes(hosted, notes):
    hosted.service.overlay = SimpleNamespace(
        for_publication=lambda draft: draft.but(notes=tuple(notes()))
    )


def test_a_stale_publication_never_overwrites_a_newer_one(either):
    analysed(either)

    def overtaken():
        with_notes(either, lambda: ["Newer."])
        either.service.publishing.publish(VIDEO)
        return ["Stale."]

    with_notes(either, overtaken)
    either.service.publishing.publish(VIDEO)
    assert either.report(VIDEO)["notes"] == ["Newer."]


def test_a_burst_is_one_task_and_upkeep_makes_up_for_losing_it(hosted):
    analysed(hosted)
    with_notes(hosted, lambda: ["Changed."])
    for _ in range(20):
        hosted.service.publishing.request(VIDEO)
    assert len(hosted.queue.waiting) == 1
    hosted.queue.waiting.clear()
    assert hosted.upkeep(after=3 * MINUTE)["published"] == 1
    assert hosted.report(VIDEO)["notes"] == ["Changed."]


def test_a_change_in_a_watched_collection_reaches_the_vote_counter(either):
    changes = []
    either.service.vote_counter = SimpleNamespace(changed=lambda *change: changes.append(change))
    either.service.store.put("votes", "a vote", {"value": 1})
    either.pump()
    assert changes == [("votes", "a vote")]


def test_a_read_is_one_document_and_a_big_report_is_chunked(tmp_path):
    with Hosted(tmp_path, "cloud") as hosted:
        analysed(hosted)
        reads = hosted.cloud.firestore.reads
        reads.clear()
        hosted.report(VIDEO)
        assert reads == {"reports": 1}
        noise = random.Random(1).randbytes(600_000).hex()
        for notes, chunks in (([noise], 1), (["Small."], 0)):
            with_notes(hosted, lambda notes=notes: notes)
            hosted.service.publishing.publish(VIDEO)
            assert hosted.report(VIDEO)["notes"] == notes
            assert hosted.service.store.count(REPORT_CHUNKS) == chunks


def test_a_four_hour_video_fits_in_firestore(tmp_path):
    with Hosted(tmp_path, "cloud") as hosted:
        link = hosted.world.video(4 * HOUR // 20)
        started = hosted.start(hosted.account("ada", 24), url=link).json()
        hosted.pump("first_pass")
        assert len(hosted.report(VIDEO)["passages"]) == 720
        assert hosted.status(started["id"])["progress"]["checkable"] == 720
        heard = hosted.client.get(f"/v1/videos/{VIDEO}/stages/observed").json()["observed"]
        assert len(heard["segments"]) == 720


def test_the_old_report_stays_up_until_a_reanalysis_completes(either):
    ada = analysed(either, 2)
    assert either.start(ada, url=LINK, reanalyse=True).json()["code"] == "too_soon"
    either.clock.advance(DAY)
    either.world.video(3, VIDEO)
    assert either.start(ada, url=LINK, reanalyse=True).status_code == 202
    either.pump("first_pass")
    either.pump("verify_pass", limit=2)
    either.service.publishing.publish(VIDEO)
    assert either.report(VIDEO)["version"] == 1
    assert either.start(ada, url=LINK).status_code == 200

    either.pump()
    new, old = either.report(VIDEO), either.report(f"{VIDEO}/versions/1")
    assert [(r["version"], len(r["passages"])) for r in (old, new)] == [(1, 2), (2, 3)]
    assert old["video"]["title"] == new["video"]["title"] != ""
    assert either.client.get(f"/v1/videos/{VIDEO}/versions/3").status_code == 404


@pytest.mark.parametrize("broken", ["the first pass", "the search"])
def test_a_failed_reanalysis_leaves_the_old_report(hosted, broken):
    ada = analysed(hosted)
    before = hosted.report(VIDEO)
    hosted.clock.advance(DAY)
    if broken == "the search":
        hosted.world.providers.replies["searxng"] = Reply("", 500)
    else:
        hosted.world.gemini.first_pass = lambda asked: []
    started = hosted.start(ada, url=LINK, reanalyse=True).json()
    hosted.pump()
    assert hosted.status(started["id"])["status"] == "failed"
    assert (hosted.report(VIDEO), hosted.credits("ada")) == (before, 49)


def test_a_changed_length_marks_the_report_and_upkeep_analyses_it_again(hosted):
    ada = analysed(hosted, 3)
    hosted.world.video(2, VIDEO)
    hosted.clock.advance(HOUR)
    assert hosted.start(ada, url=LINK).status_code == 200
    hosted.pump()
    assert hosted.report(VIDEO)["out_of_date"]
    assert "reanalysed" not in hosted.upkeep(after=HOUR)

    assert hosted.upkeep(after=DAY)["reanalysed"] == 1
    hosted.pump()
    report = hosted.report(VIDEO)
    assert (report["out_of_date"], report["video"]["duration"]) == (False, 40)
    assert hosted.credits("ada") == 49
    assert_books_balance(hosted.service.store)


def test_stale_reports_are_analysed_again_within_a_budget(tmp_path):
    with Hosted(tmp_path, STALE_DAYS=2, REANALYSES_PER_DAY=1) as hosted:
        analysed(hosted)
        analysed(hosted)
        rounds = [hosted.upkeep(after=wait).get("reanalysed", 0) for wait in (DAY, DAY + 9, HOUR)]
        assert rounds == [0, 1, 0]


@pytest.mark.parametrize(("change", "title"), [("renamed", "New"), ("removed", ""), ("down", "")])
def test_youtubes_details_are_refreshed_or_dropped_within_thirty_days(hosted, change, title):
    analysed(hosted, title="Old name")
    youtube = hosted.world.youtube
    youtube.videos[VIDEO].title = "New"
    if change == "removed":
        youtube.videos.clear()
    if change == "down":
        youtube.replies["/youtube/v3/videos"] = Reply("", 500)
    hosted.upkeep(after=27 * DAY)
    assert VIDEOS.get(hosted.service.store, VIDEO).video.title == "Old name"
    for _ in range(11):
        hosted.upkeep(after=6 * HOUR)
    hosted.pump()
    listed = [each["video"]["title"] for each in hosted.client.get("/v1/videos").json()["videos"]]
    assert hosted.report(VIDEO)["video"]["title"] == title
    assert listed == ([] if change == "removed" else [title])


def test_a_report_that_is_taken_down_can_be_put_back(hosted):
    ada = analysed(hosted)
    before = hosted.report(VIDEO)
    hosted.service.publishing.take_down(VIDEO)
    hosted.service.publishing.publish(VIDEO)
    for path in ("", "/versions/1", "/stages/observed", "/stages/claimed"):
        assert hosted.client.get(f"/v1/videos/{VIDEO}{path}").status_code == 410
    assert hosted.client.get("/v1/videos").json()["videos"] == []
    assert hosted.start(ada, url=LINK).status_code == 410
    hosted.service.publishing.put_back(VIDEO)
    assert hosted.report(VIDEO) == before


def test_upkeep_expires_what_is_temporary_on_one_machine(hosted):
    Quota("tries", 1).take(hosted.service.store, "ada", hosted.service.now())
    hosted.upkeep(after=DAY - 1)
    assert hosted.service.store.count(QUOTAS.name) == 1
    hosted.upkeep(after=2)
    assert hosted.service.store.count(QUOTAS.name) == 0


def test_only_a_video_that_youtube_lists_is_in_our_lists(hosted):
    def listed():
        return [each["video"]["id"] for each in hosted.client.get("/v1/videos").json()["videos"]]

    link = hosted.world.video(1, "Qw3_rT-9xYz", privacy="unlisted")
    hosted.analysed(hosted.account("ada", credits=1), url=link)
    assert listed() == []
    for privacy, expected in (("public", ["Qw3_rT-9xYz"]), ("private", [])):
        hosted.world.youtube.videos["Qw3_rT-9xYz"].privacy = privacy
        hosted.upkeep(after=29 * DAY)
        hosted.pump()
        assert listed() == expected


def test_a_report_that_is_down_while_it_is_analysed_again_keeps_its_earlier_version(hosted):
    ada = analysed(hosted, 2)
    before = hosted.report(VIDEO)
    hosted.clock.advance(DAY)
    hosted.start(ada, url=LINK, reanalyse=True)
    hosted.service.publishing.take_down(VIDEO)
    hosted.pump()
    hosted.service.publishing.put_back(VIDEO)
    assert hosted.report(VIDEO)["version"] == 2
    assert hosted.report(f"{VIDEO}/versions/1") == before
