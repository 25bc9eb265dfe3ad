import base64
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from claimline.engines.chat.model import Price
from claimline.engines.gemini.prices import price
from claimline.errors import BadInput
from claimline.method.constants import MB
from claimline.ports.budget import Budget
from claimline.ports.engine import Media
from claimline.settings.engines import Gemini
from tests.support.engines import CASE, CLAIM, LINK, READ, TRANSCRIPT, VIDEO, WATCH
from tests.support.vendors.gemini import KEY, cut, error, events, passage, response


@pytest.fixture
def large_file(tmp_path):
    path = tmp_path / "entretien privé 東京.mp4"
    path.write_bytes(b"frames.." * (11 * MB // 8))
    return WATCH.but(media=Media(path=path))


def test_a_link_is_streamed_at_one_frame_in_five_seconds_with_a_schema(gemini, gemini_engine):
    gemini_engine.cut(WATCH, Budget(100))
    (asked,) = gemini.asked
    assert asked.request.path == "/v1beta/models/gemini-3.8-flash:streamGenerateContent"
    assert (asked.request.query, asked.key) == ({"alt": "sse"}, KEY)
    assert 0 < int(asked.request.headers["X-Server-Timeout"]) <= 101
    assert asked.media == {
        "fileData": {"fileUri": LINK, "mimeType": "video/mp4"},
        "videoMetadata": {"fps": 0.2},
        "mediaProcessing": "STATIC",
    }
    config = asked.body["generationConfig"]
    assert config["responseMimeType"] == "application/json"
    assert config["mediaResolution"] == "MEDIA_RESOLUTION_LOW"
    assert "passages" in config["responseJsonSchema"]["properties"]
    assert "tools" not in asked.body


@pytest.mark.parametrize(
    ("start", "end", "offsets"),
    [
        (60.5, 120.2, {"startOffset": "60s", "endOffset": "121s"}),
        (0, 120, {"endOffset": "120s"}),
        (200, 300, {"startOffset": "200s"}),
        (200, None, {"startOffset": "200s"}),
    ],
)
def test_a_window_clips_the_video_and_keeps_its_times(gemini, gemini_engine, start, end, offsets):
    result = gemini_engine.cut(WATCH.but(start=start, end=end), Budget())
    assert gemini.asked[0].media["videoMetadata"] == {"fps": 0.2} | offsets
    assert result.statements[0].start == int(start)


def test_an_unknown_length_is_the_models_to_report(gemini, gemini_engine):
    gemini.first_pass = lambda _: cut([passage(0, 754)], duration=754)
    result = gemini_engine.cut(WATCH.but(video=VIDEO.but(duration=None), end=None), Budget())
    assert (gemini.asked[0].end, result.duration) == (None, 754)


def test_a_transcript_goes_alone_or_with_the_video(gemini, gemini_engine):
    gemini_engine.cut(READ, Budget())
    gemini_engine.cut(WATCH.but(transcript=TRANSCRIPT), Budget())
    assert [(asked.video_url, asked.transcript[1]) for asked in gemini.asked] == [
        (None, (242, CLAIM)),
        (LINK, (242, CLAIM)),
    ]


def test_the_judge_sees_every_numbered_document_and_the_videos_date(gemini, gemini_engine):
    gemini_engine.judge(CASE, Budget())
    (asked,) = gemini.asked
    assert (asked.claim, tuple(asked.exhibits)) == (CLAIM, CASE.exhibits)
    assert asked.video["published"] == "2025-03-01"


def test_a_models_thoughts_are_not_its_answer(gemini, gemini_engine):
    thought = response('Perhaps {"findings":[{"number":1,"stance":"contradicts"}]}')
    thought["candidates"][0]["content"]["parts"][0]["thought"] = True
    gemini.judge = lambda _: events([thought, response('{"findings":[]}', "STOP")])
    assert gemini_engine.judge(CASE, Budget()) == ()


def test_small_audio_goes_inline_without_video_settings(gemini, gemini_engine, tmp_path):
    path = tmp_path / "talk.mp3"
    path.write_bytes(b"\xff\xfbsound")
    gemini_engine.cut(WATCH.but(media=Media(path=path, mime_type="audio/mpeg")), Budget())
    assert list(gemini.asked[0].media) == ["inlineData"]
    assert base64.urlsafe_b64decode(gemini.asked[0].media["inlineData"]["data"]) == b"\xff\xfbsound"
    assert gemini.uploads == {}


def test_a_large_file_is_uploaded_once_and_deleted_on_closing(gemini, gemini_engine, large_file):
    windows = [large_file.but(start=start, end=start + 100) for start in (0, 100, 200)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda window: gemini_engine.cut(window, Budget()), windows))
    assert gemini.uploads == {"files/upload-0": large_file.media.path.read_bytes()}
    assert {asked.video_url for asked in gemini.asked} == {f"{gemini.url}/v1beta/files/upload-0"}
    assert not any("entretien" in str(request.headers) for request in gemini.requests)
    assert gemini.deleted == []
    gemini_engine.close()
    assert gemini.deleted == ["files/upload-0"]
    assert gemini_engine.judge(CASE, Budget())


def test_a_file_that_gemini_cannot_decode_says_so_and_is_deleted(gemini, gemini_engine, large_file):
    gemini.upload_state = "FAILED"
    with pytest.raises(BadInput, match="could not decode"):
        gemini_engine.cut(large_file, Budget())
    gemini_engine.close()
    assert (gemini.asked, gemini.deleted) == ([], ["files/upload-0"])


def test_a_failed_deletion_is_logged_without_the_key(gemini, gemini_engine, large_file, caplog):
    gemini_engine.cut(large_file, Budget())
    gemini.answer = lambda _: error(500, message=f"Lost {KEY}")
    gemini_engine.close()
    assert "could not be deleted" in caplog.text
    assert KEY not in caplog.text


def test_a_missing_file_is_bad_input(gemini_engine, tmp_path):
    with pytest.raises(BadInput, match=r"gone\.mp4 could not be read"):
        gemini_engine.cut(WATCH.but(media=Media(path=tmp_path / "gone.mp4")), Budget())


@pytest.mark.parametrize(
    ("settings", "day", "expected"),
    [
        ({}, date(2026, 12, 31), Price(0.75, 3.75)),
        ({}, date(2027, 1, 1), Price(1.5, 7.5)),
        ({"gemini_model": "models/gemini-3.5-flash-lite"}, date(2027, 1, 1), Price(0.3, 2.5)),
        ({"gemini_model": "not-yet-made"}, date(2026, 12, 31), Price(1.5, 7.5)),
        ({"gemini_input_usd": 0}, date(2026, 12, 31), Price(0, 3.75)),
    ],
)
def test_the_price_follows_the_model_the_day_and_the_settings(settings, day, expected):
    assert price(Gemini.load(**settings), day) == expected


def test_an_estimate_calls_nothing_and_counts_the_video(gemini, gemini_engine):
    reading, watching = (gemini_engine.estimate_usd(600, watching=w) for w in (False, True))
    media_tokens = 600 * 32 + 120 * 66
    assert watching - reading == pytest.approx(media_tokens * price(Gemini()).sent / 1e6, abs=2e-4)
    assert gemini.requests == []
