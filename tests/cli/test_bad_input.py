import pytest

from claimline.cli.console import plain
from claimline.method.constants import MAX_CAPTION_BYTES
from tests.support.public_data import ROOT

TALK = ROOT / "examples" / "fictional-talk.vtt"


def assert_refused(ran, cause):
    assert (ran.code, ran.out) == (2, "")
    [line] = ran.err.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"a " * (MAX_CAPTION_BYTES // 2 + 1), "20 MB"),
    ],
    ids=["missing", "empty", "binary", "oversized"],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(claimline, tmp_path, content, cause):
    path = tmp_path / "talk.vtt"
    if content is not None:
        path.write_bytes(content)
    assert_refused(claimline("check", path, "--offline", "--json"), cause)


def test_a_broken_library_line_is_named(claimline, tmp_path):
    (library := tmp_path / "library").mkdir()
    (library / "pages.jsonl").write_text(
        '{"url": "https://a.example/a", "title": "A", "text": "B."}\n{"url"\n'
    )
    ran = claimline("check", TALK, "--library", library, "--offline")
    assert ran.code == 0 and "Library: pages.jsonl, line 2" in ran.err


def test_a_broken_cue_is_named_on_stderr_and_in_the_report(claimline, tmp_path):
    cues = ["00:01.000 --> 00:04.000\nHello there.", "00:05.000 --> soon\nLost words."] * 2
    (talk := tmp_path / "talk.vtt").write_text("\n\n".join(["WEBVTT", *cues[:3]]))
    ran = claimline("check", talk, "--offline", "--json")
    [note] = ran.json["notes"]
    assert "line 6" in note.lower() and note in ran.err
    assert note in claimline("transcript", talk).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("chekc",), "chekc"),
        (("check",), "INPUT"),
        (("check", TALK, "--engine", "oracle"), "oracle"),
        (("check", TALK, "--library", "nowhere"), "no such folder"),
        (("check", TALK, "--library", TALK), "not a file"),
        (("check", TALK, "--html", TALK), "is an input"),
        (("check", TALK, "--html", "nowhere/page.html"), "no folder"),
        (("check", "https://youtu.be/Qw3_rT-9xYz"), "needs the network"),
        (("check", "https://www.youtube.com/playlist?list=PL1"), "playlist"),
        (("moment", TALK, "--at", "noon"), "not a time"),
        (("moment", TALK, "--at", "59:00"), "outside the video"),
        (("plan", TALK, "--duration", "nan"), "above zero"),
        (("plan", TALK, "--duration", "20000"), "4 hours"),
        (("claim", "x" * 1001), "1,000"),
        (("claim", " ? "), "empty"),
        (("audit", TALK), "not JSON"),
    ],
)
def test_a_bad_request_gets_one_line_that_names_the_cause(claimline, arguments, cause):
    assert_refused(claimline(*arguments, "--offline"), cause)


def test_a_bad_setting_is_named(claimline, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_COST_CAP_USD", "lots")
    assert_refused(claimline("check", TALK, "--offline"), "CLAIMLINE_COST_CAP_USD")


def test_a_setting_that_is_not_json_is_named(claimline, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_FIREBASE_WEB_CONFIG", "{apiKey: 1")
    assert_refused(claimline("user", "add", "ada"), "CLAIMLINE_FIREBASE_WEB_CONFIG")


def test_shared_options_may_come_before_the_command(claimline, tmp_path):
    ran = claimline(
        "--json", "--data-dir", tmp_path, "--offline", "plan", "youtu.be/-bC4dEf6GhI?t=75"
    )
    assert (ran.json["youtube_id"], ran.json["start"]) == ("-bC4dEf6GhI", 75)


def test_outside_text_cannot_command_the_terminal():
    assert plain("a\x1b[2Jb\x9b\u202ec\n") == "a[2Jbc\n"
