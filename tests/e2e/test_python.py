"""The Python API, as a script or a notebook uses it."""

import asyncio
import html
import shutil
import subprocess
import sys

import pytest

from claimline import Claimline, ClaimlineError, Report, Stopped, check, export
from claimline.pipeline.moments.claim_check import AskedClaim
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.wiring.service import Service
from tests.support.public_data import ROOT
from tests.support.vendors import gemini as model
from tests.support.vendors.outside import LINK, outside

SALMON = "Salmon returned to the River Alder in 2019."
DAM = "The Alder Dam was completed in 1936."


@pytest.fixture
def library(tmp_path):
    return shutil.copytree(ROOT / "examples" / "library", tmp_path / "library")


@pytest.fixture
def world(tmp_path, monkeypatch):
    with outside(tmp_path) as world:
        for name, value in world.env.items():
            monkeypatch.setenv(name, value)
        yield world


def colours(report):
    return [passage.colour for passage in report.passages if passage.claim]


def test_importing_the_package_imports_nothing_heavy():
    code = "import claimline, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if name.startswith(("claimline", "pydantic"))] == ["claimline"]


def test_edits_to_the_library_are_noticed_and_no_model_is_loaded_twice(
    library, tmp_path, capfd, monkeypatch
):
    import onnxruntime

    loads, load, steps = [], onnxruntime.InferenceSession, []
    monkeypatch.setattr(
        onnxruntime, "InferenceSession", lambda *a, **k: loads.append(a) or load(*a, **k)
    )
    (talk := tmp_path / "talk.txt").write_text(f"[00:00] {SALMON}")
    (library / "photo.png").write_bytes(b"\x89PNG")
    checker = Claimline(library=str(library), offline=True, progress=lambda *s: steps.append(s[0]))
    assert colours(checker.check(talk)) == ["green"]
    assert {"Indexing the library", "Finding claims", "Checking claims"} <= set(steps)
    loaded = len(loads)

    publishers = library / "publishers.toml"
    approved = publishers.read_text()
    publishers.write_text("")
    assert colours(checker.check(talk)) == ["grey"]
    publishers.write_text(approved)
    assert checker.claim(SALMON).colour == "green"
    (library / "salmon.html").unlink()
    assert colours(checker.check(talk)) == ["grey"]
    assert len(loads) == loaded > 0
    assert capfd.readouterr() == ("", "")


def test_own_documents_count_only_when_trusted_and_never_reach_a_servers_cards(claimline, tmp_path):
    (folder := tmp_path / "own").mkdir()
    (folder / "notes.md").write_text(DAM)
    claim = ("claim", DAM, "--library", folder, "--offline", "--json")
    assert claimline(*claim).json["colour"] == "grey"
    assert claimline(*claim, "--trust-library").json["colour"] == "green"
    assert Service(library=folder, offline=True).claim_cache.get(AskedClaim(claim=DAM)) is None


def test_a_check_works_inside_an_event_loop_and_is_shown_and_exported(world):
    async def cell():
        return check(LINK)

    report = asyncio.run(cell())
    assert type(report) is Report and colours(report) == ["green", "orange", "grey"]
    assert b"310,000" in export(report, "csv")
    shown = report._repr_mimebundle_(include=None, exclude=None)
    assert shown["text/html"].count("<") == 2 and "310,000" in shown["text/plain"]
    assert '<base target="_blank">' in html.unescape(shown["text/html"])


def test_a_claim_of_a_moment_can_be_checked_as_it_is(world):
    checker = Claimline()
    claims = checker.moment(LINK, "0:45")
    assert claims == checker.moment(LINK, 45)
    assert checker.claim(claims[1]).verdict == "FALSE"


def test_a_spent_quota_raises_with_the_report_so_far(world):
    world.gemini.fail = lambda asked: asked.task == "judge" and model.quota_error("Day")
    with pytest.raises(Stopped, match="quota") as stopped:
        check(LINK)
    assert colours(stopped.value.report) == ["grey"] * 3


def test_a_fault_in_one_passage_spares_the_others_and_the_next_check_finishes_it(
    world, monkeypatch
):
    verify, checker = Verifier.verify, Claimline()
    with monkeypatch.context() as patch:
        patch.setattr(
            Verifier, "verify", lambda v, p, *a: verify(v, p, *a) if p.start != 20 else 1 / 0
        )
        assert colours(checker.check(LINK)) == ["grey", "orange", "grey"]
    assert colours(checker.check(LINK)) == ["green", "orange", "grey"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda c: c.check(None), "must be a string"),
        (lambda c: c.check(b"WEBVTT"), "must be a string"),
        (lambda c: c.check("a\0b"), "null"),
        (lambda c: c.check("~/no-such-talk.vtt"), "^/.*no such file"),
        (lambda c: c.check(DAM * 50), "cannot be read"),
        (lambda c: c.claim(None), "must be a string"),
        (lambda c: c.moment(__file__, None), "not a time"),
        (lambda c: c.moment(ROOT / "examples/fictional-talk.vtt", float("nan")), "outside"),
        (lambda c: c.audit({}), "must be a Report"),
        (lambda c: c.audit("proof.zip"), "proof.zip: no such file"),
        (lambda _: export(None, "csv"), "must be a Report"),
        (lambda _: Claimline(library=5), "library"),
        (lambda _: Claimline(progress=True), "progress"),
        (lambda _: Claimline(engine="oracle").claim(DAM), "oracle"),
        (lambda _: Claimline(offline=True, data_dir=__file__).claim(DAM), "test_python.py"),
    ],
)
def test_bad_input_raises_our_error_and_names_the_cause(call, cause):
    with pytest.raises(ClaimlineError, match=cause):
        call(Claimline(offline=True))
