"""From words on the screen to a report, with the local engine's rules."""

import pytest

from claimline import Claimline, export
from claimline.inputs.media.lab import LocalMediaLab
from claimline.method.report.screen import ScreenText, Stay
from claimline.method.report.transcript import Segment, Transcript
from claimline.ports.media import Seen
from tests.support.command import claims
from tests.support.samples.media import write_media
from tests.support.samples.screen import UPRIGHT, Caption, picture, write_clip

WRONG, DAM = "The Orla dam is 900 metres tall", "The Orla dam is 168 metres tall."
BRIDGE = "The Wexford bridge opened in 1961."


@pytest.fixture
def library(tmp_path):
    (folder := tmp_path / "library").mkdir()
    (folder / "dam.md").write_text(f"# Orla dam\n\n{DAM}")
    return folder


@pytest.fixture
def film(tmp_path, monkeypatch):
    """Make a film of which these things are heard and read."""

    def make(said, *shown):
        segments = tuple(Segment(start=at, end=at + 3, text=text) for at, text in said.items())
        heard = Transcript(segments=segments, timing="speech", language="en")
        monkeypatch.setattr(LocalMediaLab, "transcribe", lambda *_: heard)
        monkeypatch.setattr(LocalMediaLab, "look", lambda *_: Seen(screen=shown))
        return write_media(tmp_path / "film.mp4", 30, None, fps=1)

    return make


def at(start, end, text, *doubtful):
    return ScreenText(text=text, stay=Stay(start=start, end=end, time=start), doubtful=doubtful)


def test_a_silent_clips_caption_is_a_claim_with_its_frame_and_times(library, claimline, tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", 8, [Caption(WRONG.upper(), 2, 6)], UPRIGHT)
    options = ("--library", library, "--trust-library", "--offline")
    assert "900" in claimline("moment", clip, "--at", 4, *options).out
    ran = claimline("check", clip, *options, "--json", "--html", tmp_path / "page.html")
    [claim] = claims(ran.json)
    assert (claim["shown"], claim["colour"], claim["quote"]) == (True, "orange", WRONG.upper())
    stay = claim["on_screen"]
    assert (claim["start"], claim["end"], stay["start"], stay["end"]) == (2, 6, 2, 6)
    assert stay["frame"] in {frame["sha256"] for frame in ran.json["observed"]["frames"]}
    assert '<img class="frame"' in (tmp_path / "page.html").read_text()
    assert "Shown on screen from 0:02 to 0:06" in claimline("check", clip, *options).out
    (saved := tmp_path / "report.json").write_text(ran.out)
    assert claimline("audit", saved, "--offline").code == 0
    saved.write_text(ran.out.replace('"quote": "THE ORLA', '"quote": "THE ALDER'))
    assert "read on the screen" in claimline("audit", saved, "--offline").out


def test_a_picture_is_an_input_and_one_with_no_words_is_refused(library, claimline, tmp_path):
    picture([Caption(DAM, y=0.2), Caption(BRIDGE, y=0.7)]).save(shot := tmp_path / "shot.png")
    options = ("--library", library, "--trust-library", "--offline")
    found = claims(claimline("check", shot, *options, "--json").json)
    assert [(each["claim"], each["colour"]) for each in found] == [(DAM, "green"), (BRIDGE, "grey")]
    shown = claimline("check", shot, *options, "--html", page := tmp_path / "shot.html").out
    assert "█" not in shown and "0:01" not in shown + page.read_text()
    assert '<figure class="timeline">' not in page.read_text()
    picture([]).save(shot)
    ran = claimline("check", shot, *options)
    assert ran.code == 2 and "no sentence that could be read" in ran.err


def test_subtitles_are_no_claims_unless_they_say_something_else(film):
    path = film(
        {
            0: "The Orla damn is nine hundred meters tall.",
            10: BRIDGE,
            20: "The mill was sold in 1990.",
        },
        at(0, 3, WRONG),
        at(10, 13, BRIDGE.replace("1961", "1916")),
        at(11, 25, "The ferry carried 4,000 cars in 2020."),
        at(20, 23, "The mill was not sold in 1990."),
    )
    report = Claimline(offline=True).check(path)
    found = [(each.start, each.shown) for each in report.passages if each.checkable]
    assert found == [(0, False), (10, False), (10, True), (11, True), (20, False), (20, True)]
    ferry = next(each for each in report.passages if each.start == 11)
    assert (ferry.end, ferry.on_screen.end) == (20, 25)


@pytest.mark.parametrize(("text", "figure"), [(DAM, "168"), (WRONG, "900")])
def test_a_doubtful_figure_gets_neither_colour(film, library, text, figure):
    path = film({0: "Hello and welcome."}, at(5, 9, text, figure))
    report = Claimline(library=library, trust_library=True, offline=True).check(path)
    [claim] = [each for each in report.passages if each.checkable]
    assert claim.sources and (claim.colour, claim.grey_reason) == ("grey", "unclear_speech")
    assert "could not be read clearly" in claim.explanation


def test_a_report_with_no_claims_never_reads_routine(film):
    report = Claimline(offline=True).check(film({0: "Hello and welcome."}))
    assert report.risk.shown_band == "Too little checked to say"
    assert b"Routine" not in export(report, "markdown")
