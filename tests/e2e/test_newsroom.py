"""A desk's work from the command line: many inputs, speakers, earlier checks and rulings."""

import csv
import json

import pytest

from tests.support.public_data import files
from tests.support.service import World, captions, claim

DEBATE = f"HOST: How tall are the dams?\n\nORRIN: {claim(0)}\n\nVALE: {claim(1)} (APPLAUSE)\n"


@pytest.fixture
def world(tmp_path, monkeypatch):
    with World(tmp_path) as running:
        for name, value in running.env.items():
            monkeypatch.setenv(name, value)
        running.document(3)
        monkeypatch.chdir(tmp_path)
        (tmp_path / "talks").mkdir()
        (tmp_path / "talks" / "debate.txt").write_text(DEBATE)
        yield running


def test_a_folder_is_priced_first_checked_past_a_bad_file_and_resumed(world, claimline, tmp_path):
    (tmp_path / "talks" / "broken.srt").write_bytes(b"\0\1\2\3" * 99)
    (tmp_path / "talks" / "tour.vtt").write_text(captions(3))
    ran = claimline("check", "talks", "--json", "--csv", "all.csv", "--html", "all.html")
    assert ran.code == 1 and ran.err.index("To check: 2 videos") < ran.err.index("Finding claims")
    assert [each["input"] for each in ran.json["failed"]] == ["talks/broken.srt"]
    assert [each["video"]["title"] for each in ran.json["reports"]] == ["debate", "tour"]
    first, _ = ran.json["recurring"]
    assert [(a["title"], a["speaker"]) for a in first["appearances"]] == [
        ("debate", "ORRIN"),
        ("tour", None),
    ]
    assert ran.json["reports"][1]["usage"]["model_calls"] == 2
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert {row["row"] for row in rows} == {"video", "speaker", "recurring", "failed"}
    assert claim(1) in (tmp_path / "all.html").read_text()
    asked = len(world.gemini.requests)
    again = claimline("check", "talks/debate.txt", "talks/tour.vtt")
    assert (again.code, len(world.gemini.requests)) == (0, asked)
    assert "Checked before, and free: 2." in again.err and "Claims that recur: 2" in again.out


def test_a_playlist_or_a_channel_needs_a_key_and_gives_each_video(world, claimline, monkeypatch):
    ids = [world.video(1)[-11:] for _ in range(3)]
    world.youtube.playlists |= {"PLdams": [*ids, "gone_gone_x"], "UUlakes": ids[:1]}
    playlist = "https://www.youtube.com/playlist?list=PLdams"
    batch = claimline("check", playlist, "--json").json
    assert [report["video"]["id"] for report in batch["reports"]] == ids
    assert "private, was removed" in batch["failed"][0]["reason"]
    assert claimline("check", "youtube.com/@lakes/videos").code == 0
    assert "no such channel" in claimline("check", "youtube.com/@nobody").err
    monkeypatch.delenv("YOUTUBE_API_KEY")
    keyless = claimline("check", playlist)
    assert keyless.code == 2 and "needs YOUTUBE_API_KEY" in keyless.err


def test_one_speaker_can_be_shown_alone_and_never_without_their_coverage(world, claimline):
    whole = claimline("check", "talks/debate.txt").out
    assert "VALE: 1 of 1 claim coloured (0 backed, 1 challenged, 0 unsettled)" in whole
    alone = claimline("check", "talks/debate.txt", "--speaker", "vale", "--json").json
    assert {passage["speaker"] for passage in alone["passages"]} == {"VALE"}
    assert alone["score"]["checkable"] == 1
    wrong = claimline("check", "talks/debate.txt", "--speaker", "nobody")
    assert wrong.code == 2 and "HOST, ORRIN and VALE" in wrong.err


def test_a_ruling_on_a_private_report_passes_audit_and_outlives_a_new_check(
    world, claimline, tmp_path
):
    def colours(*arguments):
        return [p["colour"] for p in claimline(*arguments, "--json").json["passages"] if p["claim"]]

    report = claimline("check", "talks/debate.txt", "--json").json
    (tmp_path / "r.json").write_text(json.dumps(report))
    wrong = next(passage for passage in report["passages"] if passage["colour"] == "orange")
    ruling = ("rule", "r.json", wrong["id"], "withdraw-colour", "--reason", "Another dam.")
    assert colours(*ruling) == ["green", "grey"]
    assert claimline("audit", "r.json").code == 0
    assert colours("check", "talks/debate.txt", "--again") == ["green", "grey"]
    assert "Another dam." in claimline("moment", "talks/debate.txt", "--at", 9, "--pick", 1).out
    assert "needs sentence" in claimline(*ruling[:3], "add-source", *ruling[4:], "--url", "x").err
    assert colours("undo", "r.json", "--reason", "Too hasty.") == ["green", "orange"]
    assert colours("check", "talks/debate.txt") == ["green", "orange"]
    times = ("correct-times", "--start", "0:06", "--end", "0:07", "--reason", "Late.")
    assert "It runs from 0:06 to 0:07" in claimline(*ruling[:3], *times).out


@pytest.mark.parametrize("said", files("eval/debates/said.jsonl"))
def test_real_debates_get_their_speakers_and_earlier_checks(claimline, said):
    library = ("--library", said.parent / "library", "--offline", "--json")
    figures = claimline("eval", "debates", said, *library).json
    for name, least in {"speaker": 0.98, "recall": 0.6, "precision": 0.9}.items():
        assert figures[name]["value"] >= least, name
