"""What was not read or not checked is said first, and passes no gate."""

import pytest

from claimline.pipeline import inputs
from tests.support.service import ONE_BAD_CUE, claim

NOT_READ = "Part of this was not read"


@pytest.fixture
def talk(desk):
    desk.world.document(3)
    return desk.write("talks/talk.srt", ONE_BAD_CUE)


@pytest.mark.parametrize("level", ["contradicted", "open"])
@pytest.mark.parametrize("given", ["talks/talk.srt", "talks"])
def test_a_skipped_cue_passes_no_gate_also_when_the_report_is_stored(desk, talk, level, given):
    for _ in range(2):
        ran = desk.check(desk.folder / given, "--fail-on", level)
        assert (ran.code, "was not read" in ran.err, NOT_READ in ran.out) == (1, True, True)


def test_a_skipped_cue_is_named_above_the_claims_in_every_form_of_the_report(desk, talk):
    report = desk.saved("report.json", talk)
    forms = [desk.check(talk, *teen).out for teen in (("--all",), ("--teen",))]
    for format in ("html", "markdown"):
        forms += [desk.run("export", report, "--format", format, *t).out for t in ((), ("--teen",))]
    for text in forms:
        assert text.index(NOT_READ) < text.index("Aldmere")
    assert "Routine" not in forms[0] and NOT_READ in desk.check(talk).out
    assert "line" in desk.run("plan", talk).out
    assert desk.run("audit", report).code == 0


def test_an_unexpected_error_in_one_input_stops_no_other(desk, talk, monkeypatch):
    read = inputs.read_captions

    def failing(data, name):
        if "bad" in name.rpartition("/")[2]:
            raise RecursionError("a secret")
        return read(data, name)

    monkeypatch.setattr(inputs, "read_captions", failing)
    ran = desk.check(desk.write("bad.md", claim(0)), talk, "--json")
    assert (ran.code, len(ran.json["reports"]), "secret" in ran.out + ran.err) == (1, 1, False)
    assert "RecursionError" in ran.json["failed"][0]["reason"]
