"""From a video file to a report."""

import shutil

import pytest

from tests.support.command import claims
from tests.support.public_data import ROOT
from tests.support.samples.media import make_video, needs_espeak, write_media
from tests.support.vendors.gemini import FakeGemini

SAID = [
    "Hello and welcome to our valley.",
    "The Green River Dam was completed in 1936.",
    "I think it is a beautiful place.",
    "The city library holds 5000 books.",
]
PAGE = """---
url: https://water.example/town
title: Our fictional town
---
The Green River Dam was completed in 1936.
"""

pytestmark = needs_espeak


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "talk.mp4"
    return path, make_video(path, SAID)


@pytest.fixture
def library(tmp_path):
    folder = tmp_path / "library"
    folder.mkdir()
    shutil.copy(ROOT / "examples" / "library" / "publishers.toml", folder)
    (folder / "town.md").write_text(PAGE)
    return folder


def test_a_video_becomes_a_coloured_report_with_scenes_and_frames(
    video, library, claimline, tmp_path
):
    path, starts = video
    options = ("--library", library, "--offline", "--json")
    report = claimline("check", path, *options, "--html", tmp_path / "page.html").json
    dam, books = claims(report)
    assert (dam["colour"], books["colour"]) == ("green", "grey")
    assert (dam["start"], books["start"]) == pytest.approx(starts[1::2], abs=3)
    observed = report["observed"]
    assert len(observed["scenes"]) == len(SAID)
    assert {frame["reason"] for frame in observed["frames"]} == {"scene", "claim"}
    assert all(0 < segment["confidence"] <= 1 for segment in observed["segments"])
    assert "data:image/jpeg" in (tmp_path / "page.html").read_text()

    renamed = claimline("check", shutil.copy(path, tmp_path / "copy.mp4"), *options)
    assert "stored report" in renamed.err
    assert renamed.json["passages"] == report["passages"]


def test_with_gemini_the_media_goes_to_it(video, library, claimline, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_PROVIDERS", "none")
    with FakeGemini() as gemini:
        gemini.use(monkeypatch)
        report = claimline("check", video[0], "--library", library, "--json").json
    assert gemini.calls("first_pass")[0].media["inlineData"]["mimeType"] == "video/mp4"
    assert report["engine"]["watches"]
    assert claims(report)[0]["colour"] == "green"


def test_a_silent_or_truncated_file_says_so(video, claimline, tmp_path):
    silent = write_media(tmp_path / "film.mp4", 2, None)
    (cut := tmp_path / "part.mp4").write_bytes(video[0].read_bytes()[:20_000])
    for path, cause in ((silent, "sound"), (cut, "truncated")):
        ran = claimline("check", path, "--offline")
        assert ran.code == 2 and cause in ran.err.splitlines()[-1]
