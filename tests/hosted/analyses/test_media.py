from base64 import b64encode

import pytest

from claimline.errors import BadInput
from claimline.inputs.captions import read_captions
from claimline.method.report.report import Scene
from claimline.ports.media import MediaInfo, Seen
from tests.support.service import captions

ADDRESS = "https://files.example/My%20talk.mp4?signature=private"
FILM = b"\0\0\0\x18ftypisom" + bytes(2000)


class Files:
    def __init__(self, content):
        self.content, self.fetched = content, 0

    def stream(self, url, limit, budget):
        self.fetched += 1
        yield self.content[:5]
        yield self.content[5:]


class Lab:
    fault = None

    def probe(self, path):
        assert path.read_bytes() == FILM
        if self.fault:
            raise BadInput(f"{path} is cut short.", code=self.fault)
        return MediaInfo(duration=40, has_audio=True, has_picture=True, mime_type="video/mp4")

    def transcribe(self, path, budget, progress=None, language=None):
        return read_captions(captions(2))

    def look(self, path, budget, progress=None):
        return Seen(scenes=(Scene(start=0, end=40),))

    def frames(self, path, times):
        return [f"picture at {time}".encode() for time in times]


def media_left(hosted):
    return [key for key in hosted.service.blobs.keys("tmp/") if key.endswith("/media")]


def test_a_media_address_is_heard_seen_and_deleted(either):
    either.service.downloader, either.service.media_lab = Files(FILM), Lab()
    either.world.document(2)
    report = either.analysed(either.account("ada", 1), url=ADDRESS)
    assert (report["video"]["title"], report["video"]["url"]) == ("My talk.mp4", None)
    assert report["score"]["coloured"] == 2
    frame = report["observed"]["frames"][0]
    frames = f"/v1/videos/{report['video']['id']}/frames"
    assert either.client.get(f"{frames}/{frame['sha256']}").content == b"picture at 0.0"
    assert either.client.get(f"{frames}/{'0' * 64}").status_code == 404
    assert (either.service.downloader.fetched, media_left(either)) == (1, [])


def test_without_the_local_extra_the_file_goes_to_an_engine_that_watches(hosted):
    hosted.service.downloader, hosted.service.media_lab = Files(FILM), None
    report = hosted.analysed(hosted.account("ada", 1), url=ADDRESS)
    [asked] = hosted.world.gemini.asked
    assert asked.media["inlineData"]["mimeType"] == "video/mp4"
    assert (report["video"]["duration_source"], media_left(hosted)) == ("model", [])


@pytest.mark.parametrize(
    ("content", "code", "reason"),
    [
        (FILM, "truncated_media", "The file is cut short."),
        (b"Only words here.", "not_media", "The address is not that of an audio or video file."),
    ],
)
def test_a_file_that_cannot_be_used_is_refunded_and_deleted(hosted, content, code, reason):
    hosted.service.downloader, hosted.service.media_lab = Files(content), Lab()
    hosted.service.media_lab.fault = code
    started = hosted.start(hosted.account("ada", 1), url=ADDRESS).json()
    hosted.pump()
    status = hosted.status(started["id"])
    assert (status["status"], status["code"], status["reason"]) == ("failed", code, reason)
    assert (hosted.credits("ada"), media_left(hosted)) == (1, [])


def test_a_frame_stays_until_the_last_report_that_shows_it_is_deleted(either):
    either.service.downloader, either.service.media_lab = Files(FILM), Lab()
    ada, bo = either.account("ada", 1), either.account("bo", 1)
    either.analysed(ada, url=ADDRESS, title="Ada's")
    report = either.analysed(bo, url=ADDRESS, title="Bo's")
    frame = f"{report['video']['id']}/frames/{report['observed']['frames'][0]['sha256']}"
    either.client.delete("/v1/me", headers=ada)
    assert either.client.get(f"/v1/videos/{frame}").content == b"picture at 0.0"
    either.client.delete("/v1/me", headers=bo)
    assert list(either.service.blobs.keys("frame")) == []


PNG = b"\x89PNG\r\n\x1a\n" + bytes(50)


def test_a_server_without_the_media_extra_refuses_a_picture_before_charging(hosted):
    hosted.service.media_lab = None
    answer = hosted.start(hosted.account("ada", 1), document=b64encode(PNG).decode())
    assert (answer.json()["code"], hosted.credits("ada")) == ("no_pictures", 1)


def test_a_damaged_picture_is_refunded(hosted):
    started = hosted.start(hosted.account("ada", 1), document=b64encode(PNG).decode()).json()
    hosted.pump()
    status = hosted.client.get(f"/v1/analyses/{started['id']}")
    assert "The file is corrupt" in status.text
    assert hosted.credits("ada") == 1
