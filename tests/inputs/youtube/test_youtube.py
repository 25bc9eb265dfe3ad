import json

import pytest

from claimline.errors import BadInput, NotConfigured, OutOfTime, RateLimited, Unavailable
from claimline.ports.budget import Budget
from claimline.ports.platform import Collection
from claimline.wiring.video import caption_source, catalogue
from tests.support.loopback import Reply
from tests.support.public_data import DATA, files, needs_data
from tests.support.vendors.youtube import KEY, Track, YouTube

ID = "Qw3_rT-9xYz"
VIDEOS = "/youtube/v3/videos"
PLAYER = "/youtubei/v1/player"


@pytest.fixture
def youtube(monkeypatch):
    with YouTube() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def keyless(youtube, monkeypatch):
    monkeypatch.delenv("YOUTUBE_API_KEY")
    return youtube


def listing(youtube_id=ID):
    return catalogue().listing(youtube_id, Budget(30))


def captions(language=None):
    return caption_source().captions(ID, language, Budget(30))


def test_the_data_api_gives_the_details_and_gets_its_key_in_a_header(youtube):
    youtube.add(ID, title="Dams", duration=3725, description="0:00 Start\n1:10 Rivers")
    assert listing().video.model_dump() == {
        "id": ID,
        "youtube_id": ID,
        "url": f"https://www.youtube.com/watch?v={ID}",
        "title": "Dams",
        "duration": 3725,
        "duration_source": "youtube_api",
        "channel": "Lakeside Talks",
        "published": "2026-03-04",
        "language": "en",
        "chapters": ({"start": 0, "title": "Start"}, {"start": 70, "title": "Rivers"}),
    }
    [request] = youtube.requests
    assert request.headers["X-Goog-Api-Key"] == KEY
    assert request.query == {"id": ID, "part": "snippet,contentDetails,status"}


def test_the_projects_own_name_for_the_key_wins(youtube, monkeypatch):
    youtube.add(ID, duration=4 * 3600)
    monkeypatch.setenv("YOUTUBE_API_KEY", "another")
    monkeypatch.setenv("CLAIMLINE_YOUTUBE_API_KEY", f"{KEY}\n")
    assert listing().video.duration == 4 * 3600


@pytest.mark.parametrize(
    ("details", "code"),
    [
        ({"privacy": "private"}, "video_unavailable"),
        ({"live": "live", "duration": 0}, "video_live"),
        ({"duration": 0}, "video_live"),
        ({"live": "upcoming", "duration": None}, "video_upcoming"),
        ({"duration": 4 * 3600 + 1}, "too_long"),
        ({"duration": 86400 + 60}, "too_long"),
    ],
)
def test_a_video_that_cannot_be_analysed_is_refused(youtube, details, code):
    youtube.add(ID, **details)
    with pytest.raises(BadInput) as caught:
        listing()
    assert caught.value.code == code


@pytest.mark.parametrize("path", files("youtube-data-api/videos_*.json"))
def test_recorded_listings_are_read(youtube, path):
    recorded = json.loads(path.read_bytes())
    youtube.replies[VIDEOS] = Reply(recorded)
    for item in recorded["items"]:
        found = listing(item["id"])
        assert found.video.title == item["snippet"]["title"]
        assert found.video.published == item["snippet"]["publishedAt"][:10]
        assert found.description == item["snippet"]["description"]
        assert (found.video.duration, found.video.duration_source) == (None, "model")
    with pytest.raises(BadInput, match="removed"):
        listing(ID)


@pytest.mark.parametrize("path", files("youtube-data-api/error_*.json"))
def test_recorded_errors_point_at_the_key_without_showing_it(youtube, path):
    recorded = json.loads(path.read_bytes())
    youtube.replies[VIDEOS] = Reply(recorded, recorded["error"]["code"])
    with pytest.raises(NotConfigured, match="YOUTUBE_API_KEY") as caught:
        listing()
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply({"error": {"errors": [{"reason": "quotaExceeded"}]}}, 403), RateLimited),
        (Reply("", 429), RateLimited),
        (Reply("", 503), Unavailable),
        (Reply("<html>Sign in to the network"), Unavailable),
        (Reply({}), Unavailable),
    ],
)
def test_an_outage_is_never_taken_for_a_removed_video(youtube, reply, error):
    youtube.replies[VIDEOS] = reply
    with pytest.raises(error):
        listing()


def test_without_a_key_there_is_a_title_and_a_channel_but_no_length(keyless):
    keyless.add(ID, title="Dams")
    video = listing().video
    assert (video.id, video.title, video.channel) == (ID, "Dams", "Lakeside Talks")
    assert (video.duration, video.duration_source) == (None, "model")


def test_without_a_key_a_removed_video_is_refused_but_an_unembeddable_one_is_not(keyless):
    with pytest.raises(BadInput, match="removed"):
        listing()
    keyless.add(ID, embeddable=False)
    assert listing().video.youtube_id == ID


def test_captions_come_with_their_times_and_every_character(youtube):
    youtube.add(ID, captions=[(1, 3, "it's < 3 & > 2"), (3, 5, "metres")])
    transcript = captions()
    assert [(s.start, s.end, s.text) for s in transcript.segments] == [
        (1, 3, "it's < 3 & > 2"),
        (3, 5, "metres"),
    ]
    assert (transcript.language, transcript.automatic) == ("en", False)


@needs_data
def test_a_real_caption_track_is_read(youtube):
    youtube.add(ID, captions=[(0, 1, "replaced")])
    track = DATA / "captions" / "youtube" / "timedtext.srv1.xml"
    youtube.replies["/api/timedtext"] = Reply(track.read_bytes())
    assert captions().segments[1].text == "this is not the original transcript"


@pytest.mark.parametrize(
    ("offered", "declared", "chosen"),
    [
        (["en", "fr-CA", "fr auto"], None, "fr-CA"),
        (["en", "fr auto"], "en", "fr auto"),
        (["de auto", "en auto"], "en-GB", "en auto"),
        (["de", "en"], "en-US", "en"),
        (["de"], None, "de"),
        (["de"], "en", None),
        ([], "en", None),
    ],
)
def test_the_spoken_language_is_chosen_and_never_a_translation(youtube, offered, declared, chosen):
    tracks = [Track([(0, 1, name)], name.split()[0], "auto" in name) for name in offered]
    youtube.add(ID, tracks=tracks)
    transcript = captions(declared)
    assert (transcript and transcript.text) == chosen


@pytest.mark.parametrize(
    ("offered", "sounds", "declared", "chosen"),
    [
        (["ar auto", "en auto", "en"], ["ar.10", "en-US.4"], None, "en"),
        (["ar auto", "en auto"], ["ar.10", "en-US.4"], "ar", "en auto"),
        (["en-US auto", "pl auto", "en"], ["en-US.10", "pl.4"], None, "pl auto"),
        (["en-US auto", "en auto"], ["en-US.10", "hi.4"], None, "en auto"),
        (["ar auto", "en"], ["ar.10", "en.4"], None, "en"),
        (["ar auto"], ["ar.10", "en.4"], None, None),
        (["ar auto", "en auto", "en"], [], None, "en"),
    ],
)
def test_a_dub_is_never_taken_for_what_was_said(youtube, offered, sounds, declared, chosen):
    tracks = [Track([(0, 1, name)], name.split()[0], "auto" in name) for name in offered]
    youtube.add(ID, tracks=tracks, sounds=sounds)
    transcript = captions(declared)
    assert (transcript and transcript.text) == chosen


@pytest.mark.parametrize("automatic", [True, False])
def test_the_spoken_language_is_not_guessed_among_several(youtube, automatic):
    youtube.add(ID, tracks=[Track([(0, 1, "words")], each, automatic) for each in ("ar", "en")])
    with pytest.raises(Unavailable, match="which is spoken"):
        captions()


@pytest.mark.parametrize("playlist", ["RDMM", "WL", "HL"])
def test_a_playlist_that_cannot_be_listed_is_not_blamed_on_the_key(youtube, playlist):
    with pytest.raises(BadInput, match="does not list that kind"):
        catalogue().videos(Collection(kind="playlist", name=playlist), Budget(10))


BOT_CHECK = {"status": "LOGIN_REQUIRED", "reason": "Sign in to confirm you’re not a bot"}


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        ("/watch", Reply("", 429)),
        ("/watch", Reply('<div class="g-recaptcha">')),
        (PLAYER, Reply({"playabilityStatus": BOT_CHECK})),
        ("/api/timedtext", Reply("", 429)),
        ("/api/timedtext", Reply("", 403)),
        ("/api/timedtext", Reply("")),
    ],
)
def test_a_block_is_not_no_captions_and_offers_an_upload(youtube, path, reply):
    youtube.add(ID, captions=[(0, 1, "words")])
    youtube.replies[path] = reply
    with pytest.raises(Unavailable, match=r"blocked by the platform.*Upload") as caught:
        captions()
    assert caught.value.code == "captions_blocked"


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        ("/watch", Reply("", 500)),
        (PLAYER, Reply({})),
        (PLAYER, Reply("not JSON")),
        ("/api/timedtext", Reply("<transcript><text")),
        ("/api/timedtext", Reply("<html></html>")),
    ],
)
def test_a_reply_in_an_unknown_shape_is_an_outage(youtube, path, reply):
    youtube.add(ID, captions=[(0, 1, "words")])
    youtube.replies[path] = reply
    with pytest.raises(Unavailable) as caught:
        captions()
    assert caught.value.code == "captions_unavailable"


def test_nothing_is_asked_once_time_is_up(youtube):
    with pytest.raises(OutOfTime):
        caption_source().captions(ID, None, Budget(0))
    with pytest.raises(OutOfTime):
        catalogue().listing(ID, Budget(0))
    assert youtube.requests == []
