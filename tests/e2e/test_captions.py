"""The real command and the local models, from a file to a report."""

import json
import shutil

import pytest

from claimline.inputs.captions import read_captions
from claimline.language.text import normalise
from tests.support.command import claims, in_its_own_process
from tests.support.public_data import DATA, ROOT, files, needs_data

TALK, LIBRARY = ROOT / "examples" / "fictional-talk.vtt", ROOT / "examples" / "library"
EXAMPLE = ("check", TALK, "--library", LIBRARY, "--offline")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The example's report, and the options under which it is stored."""
    folder = tmp_path_factory.mktemp("example")
    stored = ("--data-dir", folder / "data")
    ran = in_its_own_process(*EXAMPLE, *stored, "--json", cwd=folder)
    assert ran.code == 0, ran.err
    return ran.json, stored


def test_the_example_shows_green_orange_grey_and_a_rebuttal(example):
    report, _ = example
    by_start = {passage["start"]: passage for passage in claims(report)}
    assert [by_start[at]["colour"] for at in (6, 28, 37, 56, 72)] == [
        "green",
        "orange",
        "green",
        "grey",
        "grey",
    ]
    assert by_start[37]["rebuttal"]
    assert (
        by_start[89]["sources"][0]["figures"]["working"] == "12.4 in 2015, 6.2 in 2025: down 50%."
    )
    assert "310,000" in by_start[28]["sources"][0]["receipt"]["quote"]
    assert "only when it is sure" in " ".join(report["uncertainty"])
    assert "This page is fictional." not in [each["quote"] for each in by_start[56]["nearest"]]


def test_a_repeated_check_is_the_stored_report_in_any_form(example, claimline, tmp_path):
    report, stored = example
    assert claimline(*EXAMPLE, *stored, "--json").json == report
    shown = claimline(*EXAMPLE, *stored, "--html", tmp_path / "page.html")
    assert "stored report" in shown.err
    assert "! Contradicted" in shown.out and f"score: {report['score']['evidence']}%" in shown.out
    assert "310,000" in (tmp_path / "page.html").read_text()
    teen = claimline(*EXAMPLE, *stored, "--teen").out
    assert "310,000" in teen and "Evidence" not in teen and "Risk" not in teen


def test_a_changed_library_is_not_answered_from_the_store(claimline, tmp_path):
    library = shutil.copytree(LIBRARY, tmp_path / "library")
    talk = tmp_path / "talk.txt"
    talk.write_text("[00:00] Salmon returned to the River Alder in 2019.")
    for colour in ("green", "grey"):
        ran = claimline("check", talk, "--library", library, "--offline", "--json")
        assert claims(ran.json)[0]["colour"] == colour
        (library / "salmon.html").unlink(missing_ok=True)


def test_with_nothing_to_search_the_advice_is_a_library_and_not_another_try(claimline):
    for command in (("check", TALK), ("claim", "The Alder Dam was completed in 1936.")):
        said = claimline(*command, "--offline").err
        assert "give --library" in said and "again" not in said


def first_source(report):
    return claims(report)[0]["sources"][0]


@pytest.mark.parametrize(
    ("part", "name", "value", "kind"),
    [
        (lambda r: r["score"], "evidence", 99, "recomputed"),
        (lambda r: r["risk"], "score", 99, "recomputed"),
        (
            lambda r: min(claims(r), key=lambda p: p["colour"] != "grey"),
            "colour",
            "green",
            "recomputed",
        ),
        (lambda r: claims(r)[0], "quote", "Words that nobody said.", "quote"),
        (
            lambda r: first_source(r)["receipt"],
            "quote",
            "It was completed in 1937.",
            "wrong_receipt",
        ),
        (
            lambda r: first_source(r)["receipt"],
            "quote",
            "It is a concrete arch dam.",
            "wrong_receipt",
        ),
        (lambda r: first_source(r)["receipt"], "sha256", "../../x", "page_changed"),
        (first_source, "url", "https://water.example/other", "wrong_receipt"),
        (first_source, "publisher", "Someone Else", "policy"),
        (first_source, "title", "A headline that nobody wrote", "headline"),
        (first_source, "date", "1999-01-01", "headline"),
    ],
)
def test_audit_fails_once_a_report_is_edited(example, claimline, tmp_path, part, name, value, kind):
    report, stored = example
    edited, path = json.loads(json.dumps(report)), tmp_path / "report.json"
    audit = ("audit", path, "--library", LIBRARY, "--offline", "--json", *stored)
    path.write_text(json.dumps(edited))
    assert claimline(*audit).code == 0
    part(edited)[name] = value
    path.write_text(json.dumps(edited))
    ran = claimline(*audit)
    assert ran.code == 1
    assert kind in [difference["kind"] for difference in ran.json["differences"]]


def test_the_library_alone_is_enough_to_audit_a_report(example, claimline, tmp_path):
    (path := tmp_path / "report.json").write_text(json.dumps(example[0]))
    assert claimline("audit", path, "--library", LIBRARY, "--offline").code == 0
    assert claimline("audit", path, "--offline").code == 1


@needs_data
def test_the_narration_is_coloured_with_true_receipts_and_unrelated_talks_stay_grey(
    claimline, tmp_path
):
    # Its first three minutes, and their pages. `make bench` checks the whole.
    cues = (DATA / "eval" / "narration.srt").read_text().split("\n\n")[:45]
    lines = (DATA / "eval" / "library" / "pages.jsonl").read_text().splitlines()[:110]
    (talk := tmp_path / "narration.srt").write_text("\n\n".join(cues))
    (folder := tmp_path / "library").mkdir()
    (folder / "pages.jsonl").write_text("\n".join(lines))
    library = ("--library", folder, "--offline")
    ran = claimline("check", talk, *library, "--json")
    assert ran.json["score"]["coloured"] >= 3
    pages = [json.loads(line) for line in lines]
    for source in (source for passage in claims(ran.json) for source in passage["sources"]):
        address = source["url"].split("#")[0]
        texts = " ".join(page["text"] for page in pages if page["url"].startswith(address))
        assert normalise(source["receipt"]["quote"]) in normalise(texts)
    (path := tmp_path / "report.json").write_text(ran.out)
    assert claimline("audit", path, *library).code == 0

    for name in ("politics-tax.en.manual.vtt", "fast-charging.auto.vtt"):
        score = claimline("check", DATA / "captions" / "youtube" / name, *library, "--json").json[
            "score"
        ]
        assert score["checkable"] > 0 and score["coloured"] == 0


@pytest.mark.parametrize("path", files("captions/youtube/*"))
def test_a_moment_offers_only_words_that_were_spoken_in_its_window(claimline, path):
    transcript = read_captions(path.read_bytes())
    for at in (transcript.duration * share for share in (0.3, 0.8)):
        ran = claimline("moment", path, "--at", f"{at:.2f}", "--offline", "--json")
        offered = ran.json["claims"]
        assert len(offered) <= 5
        assert all(claim["quote"] in transcript.between(at - 60, at + 10).text for claim in offered)
