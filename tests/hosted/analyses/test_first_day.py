"""What the live services are documented to do, through a whole analysis."""

import io
import json
import logging
import os
from base64 import urlsafe_b64decode
from dataclasses import replace

import av
import pytest

from claimline.hosted.storage import documents
from claimline.hosted.storage.records import REPORT_CHUNKS
from claimline.method.constants import HOUR
from claimline.method.report.report import Report
from claimline.render import export
from tests.hosted.analyses.test_media import ADDRESS, Files
from tests.support.loopback import Reply
from tests.support.samples.media import tone, write_media
from tests.support.service import Hosted, captions, claim
from tests.support.vendors.gemini import cut, error, passage


def test_a_passage_with_seconds_left_is_judged_and_stops_no_other(hosted):
    started = hosted.start(hosted.account("ada", 1), url=hosted.world.video(2)).json()
    hosted.pump("first_pass")
    hosted.clock.advance(15 * 60 - 8)
    hosted.pump()
    assert hosted.report(started["video_id"])["score"]["coloured"] == 2


@pytest.mark.parametrize(
    ("name", "codecs", "sent"),
    [
        ("a.m4a", (None, "aac"), "audio/m4a"),
        ("a.ogg", (None, "libopus"), "audio/ogg"),
        ("a.webm", (None, "libopus"), "audio/webm"),
        ("a.mka", (None, "flac"), "audio/m4a"),
        ("a.mkv", ("libx264", "aac"), "video/mp4"),
        ("a.ts", ("libx264", "aac"), "video/mp4"),
        ("b.ts", ("mpeg2video", "mp2"), "video/mp4"),
        ("a.ogv", ("libvpx", "libopus"), "video/mp4"),
        ("a.wmv", ("wmv2", "mp2"), "video/wmv"),
    ],
)
def test_gemini_gets_a_type_that_it_lists_and_that_is_true(
    hosted, tmp_path, monkeypatch, name, codecs, sent
):
    path = tmp_path / name
    monkeypatch.setattr("tests.support.samples.media._CODECS", {path.suffix: codecs})
    write_media(path, 3, tone(3), fps=25)
    hosted.service.downloader, hosted.service.media_lab = Files(path.read_bytes()), None
    hosted.analysed(hosted.account("ada", 1), url=ADDRESS)
    inline = hosted.world.gemini.asked[0].media["inlineData"]
    assert inline["mimeType"] == sent
    with av.open(io.BytesIO(urlsafe_b64decode(inline["data"]))) as file:
        assert abs(file.duration / av.time_base - 3) < 0.5
        assert {type(frame) for frame in file.decode()} == (
            {av.AudioFrame, av.VideoFrame} if codecs[0] else {av.AudioFrame}
        )


def test_an_unlisted_video_is_read_from_its_captions_or_refused_before_charging(hosted):
    ada = hosted.account("ada", 2)
    report = hosted.analysed(ada, url=hosted.world.video(1, privacy="unlisted"))
    assert report["score"]["coloured"] == 1
    hosted.world.youtube.add("NoCaptions0", privacy="unlisted")
    refused = hosted.start(ada, url="youtu.be/NoCaptions0")
    assert (refused.json()["code"], hosted.credits("ada")) == ("no_transcript", 1)
    moment = {"url": "youtu.be/NoCaptions0", "at": 5}
    assert hosted.client.post("/v1/checks/claims", json=moment, headers=ada).status_code == 422
    assert not any(asked.video_url for asked in hosted.world.gemini.asked)


@pytest.mark.parametrize(
    ("status", "said", "code"),
    [
        (429, "Your project has exceeded its monthly spending cap.", "spending_cap"),
        (429, "Your prepayment credits are depleted.", "no_credit"),
        (402, "Payment required.", "no_credit"),
    ],
)
def test_a_key_with_no_money_is_not_retried_and_alerts(hosted, caplog, status, said, code):
    hosted.world.gemini.fail = lambda _: error(status, "RESOURCE_EXHAUSTED", said)
    started = hosted.start(hosted.account("ada", 1), url=hosted.world.video(1)).json()
    with caplog.at_level(logging.WARNING):
        hosted.pump()
    assert (hosted.status(started["id"])["code"], len(hosted.world.gemini.asked)) == (code, 1)
    assert "engine_refused" in [getattr(each, "event", None) for each in caplog.records]


@pytest.mark.parametrize("from_the_clip", [True, False])
def test_a_clips_times_may_count_from_either_start(tmp_path, from_the_clip):
    def first_pass(asked):
        shift = asked.start * from_the_clip
        starts = range(int(asked.start), int(asked.end), 100)
        return cut(passage(at - shift, at + 100 - shift, claim(at // 100)) for at in starts)

    with Hosted(tmp_path, GEMINI_WINDOW_SECONDS=300) as hosted:
        hosted.world.youtube.add("NoCaptions0", duration=900)
        hosted.world.gemini.first_pass = first_pass
        report = hosted.analysed(hosted.account("ada", 2), url="youtu.be/NoCaptions0")
    found = [(each["start"], each["claim"]) for each in report["passages"]]
    assert found == [(100 * n, claim(n)) for n in range(9)]


def test_a_passage_coloured_from_the_library_in_an_outage_is_searched_again(tmp_path):
    (library := tmp_path / "library").mkdir()
    page = f"---\nurl: http://news.example/dam\ntitle: A dam\n---\n{claim(0)} It is old.\n"
    (library / "dam.md").write_text(page)
    with Hosted(tmp_path, LIBRARY=library) as hosted:
        providers, link = hosted.world.providers, hosted.world.video(1)
        providers.replies["searxng"] = Reply("", 503)
        report = hosted.analysed(hosted.account("ada", 1), url=link)
        assert [len(p["sources"]) for p in report["passages"] if p["colour"] == "green"] == [1]
        del providers.replies["searxng"]
        hosted.upkeep(after=HOUR)
        hosted.pump()
        assert len(hosted.report(report["video"]["id"])["passages"][0]["sources"]) == 2


def test_a_report_over_ten_megabytes_is_published_replaced_and_deleted(either):
    service, ada = either.service, either.account("ada", 1)
    video_id = either.analysed(ada, transcript=captions(1))["video"]["id"]
    usual = service.publishing.overlay
    for noise in (os.urandom(11_000_000).hex(), "Short.", os.urandom(9_000_000).hex()):

        def overlay(report, noise=noise):
            return usual(report.but(video=report.video.but(title=noise)))

        replace(service.publishing, overlay=overlay).publish(video_id)
        published = documents.read(service.store, video_id)
        assert published.report().video.title == noise
        assert service.store.count(REPORT_CHUNKS) == len(published.gzipped) // 1_000_000
    either.client.delete(f"/v1/me/analyses/{video_id}", headers=ada)
    assert service.store.count(REPORT_CHUNKS) == 0


@pytest.mark.parametrize("page", ["https://desk.example/talk", "https://desk.example/#video=abc"])
def test_each_review_has_a_page_of_its_own(hosted, page):
    report = hosted.analysed(hosted.account("ada", 1), url=hosted.world.video(3))
    reviews = json.loads(export(Report.model_validate(report), "claimreview", page_url=page))
    assert len({each["url"].partition("#")[0] for each in reviews}) == 3
