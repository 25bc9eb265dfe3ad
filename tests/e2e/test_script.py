"""A fictional script against pages saved from unlisted sites, with the command and the models."""

import csv
import json

import pytest

from tests.support.command import claims, in_its_own_process

PAGES = {
    "island": (
        "How Skerrow Island turned green again",
        [
            "Skerrow is a small volcanic island off the coast of Vellmark.",
            "Miners left goats behind when they abandoned it, and the goats ate the island bare.",
            "Volunteers removed the last of the goats in 2017.",
            "The weather on the island is windy for most of the year, and boats seldom land.",
            "Visitors must bring their own drinking water, since there is no spring.",
            "The number of nesting seabirds has since reached 9,000.",
        ],
    ),
    "emissions": (
        "Who has emitted the most carbon?",
        [
            "Counted in total since 1850, Orland has emitted the most carbon of any country.",
            "In total emissions Vellmark comes third, with just under 13 percent.",
            "Yearly figures tell another story, since industry has moved around the world.",
            "In annual emissions Vellmark is now first, at 28 percent.",
        ],
    ),
}
TWO_PARTS = "The last goats were taken off in 2017, and 9,000 seabirds now nest there."
SCRIPT = {
    "Skerrow Island": {
        "Grab a coffee.": None,
        "Skerrow is a lump of old volcano near Vellmark.": "green",
        "It was sheep, left by the miners, that ate it bare.": "orange",
        TWO_PARTS: "green",
        "The work on the island cost the volunteers a small fortune.": "grey",
    },
    "Who has emitted most carbon in total?": {
        "Vellmark comes in third at just under 13 percent.": "green",
    },
}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("script")
    (folder / "pages").mkdir()
    for name, (title, sentences) in PAGES.items():
        link = f'<link rel="canonical" href="https://{name}.example/story">'
        body = "".join(f"<p>{each}</p>" for each in (*sentences, "This page is fictional."))
        page = f"<html><head><title>{title}</title>{link}</head><body><article>{body}</article>"
        (folder / "pages" / f"{name}.html").write_text(page)
    parts = (f"## {heading}\n\n" + "\n\n".join(lines) for heading, lines in SCRIPT.items())
    (folder / "script.md").write_text("\n\n".join(parts))
    return folder


def check(desk, *options):
    library = "--library", desk / "pages", "--offline", "--data-dir", desk / "data"
    return "check", desk / "script.md", *library, *options


@pytest.fixture(scope="module")
def report(desk):
    ran = in_its_own_process(*check(desk, "--trust-library", "--json"), cwd=desk)
    (desk / "report.json").write_text(ran.out)
    return ran.json


def passage(report, claim):
    return next(each for each in claims(report) if each["claim"] == claim)


def test_each_sentence_is_judged_as_written_on_the_page_that_its_context_chooses(report):
    expected = {
        line: colour for lines in SCRIPT.values() for line, colour in lines.items() if colour
    }
    assert {each["claim"]: each["colour"] for each in claims(report)} == expected
    assert passage(report, TWO_PARTS)["context"].startswith("Skerrow Island\n")


def test_a_trusted_saved_page_counts_and_keeps_its_link(report):
    [source] = passage(report, TWO_PARTS)["sources"]
    assert (source["url"], source["tier"]) == ("https://island.example/story", 2)
    assert source["receipt"]["trusted"]


def test_the_receipt_is_the_fewest_sentences_that_decide(report):
    receipt = passage(report, TWO_PARTS)["sources"][0]["receipt"]
    sentences = PAGES["island"][1]
    assert [receipt["quote"], *(each["quote"] for each in receipt["also"])] == [
        sentences[2],
        sentences[5],
    ]


def test_a_grey_shows_its_nearest_sentences(report):
    [grey] = [each for each in claims(report) if each["colour"] == "grey"]
    assert grey["nearest"] and all(each["quote"] in PAGES["island"][1] for each in grey["nearest"])


def test_every_output_carries_the_further_quotation(desk, report, claimline, tmp_path):
    also = passage(report, TWO_PARTS)["sources"][0]["receipt"]["also"][0]["quote"]
    files = {f"--{form}": tmp_path / f"out.{form}" for form in ("html", "csv")}
    options = [each for pair in files.items() for each in pair]
    shown = claimline(*check(desk, "--trust-library", "--all", *options))
    assert also in " ".join(shown.out.replace("│", " ").split())
    assert all(also in file.read_text().replace("\\", "") for file in files.values())
    rows = csv.DictReader(files["--csv"].read_text(encoding="utf-8-sig").splitlines())
    assert any(row["context"].startswith("Skerrow Island") for row in rows)


def test_an_audit_looks_for_every_quotation(desk, report, claimline, tmp_path):
    library = "--library", desk / "pages", "--trust-library", "--offline"
    assert claimline("audit", desk / "report.json", *library).code == 0
    forged = tmp_path / "forged.json"
    forged.write_text(json.dumps(report).replace("has since reached", "has since passed"))
    assert claimline("audit", forged, *library).code == 1


def test_a_page_that_was_set_aside_is_named_on_every_run(desk, claimline):
    for _ in range(2):
        untrusted = claimline(*check(desk, "--json")).json
        assert {each["colour"] for each in claims(untrusted)} == {"grey"}
        assert "No sources were found" not in json.dumps(untrusted)
        assert "island.html" in " ".join(untrusted["uncertainty"])
