"""Text and sources in memory, and text on stdin."""

import io
import json
import shutil
from datetime import date

import pytest

import claimline as package
from claimline import Claimline, ClaimlineError, export
from claimline.evidence import split_text
from tests.support.desk import BRIDGE, DAM, MILL, TALLER
from tests.support.public_data import ROOT

URL = "https://water.example/orla"
ORLA = {"title": "Orla dam", "text": DAM, "url": URL, "date": date(2026, 11, 2), "score": 0.9}
WEXFORD = {"title": "Bridges", "text": BRIDGE}


def colours(report):
    return [passage.colour for passage in report.passages if passage.claim]


def kept(tmp_path):
    return b"".join(file.read_bytes() for file in (tmp_path / "data").rglob("*") if file.is_file())


def test_an_answer_is_checked_against_its_passages_alone_and_nothing_is_kept(desk, tmp_path):
    desk.write("library/mill.md", "# Mill", MILL)
    checker = Claimline(library=desk.library, trust_library=True)
    report = checker.check_text(f"{TALLER} {BRIDGE} {MILL}", sources=[ORLA, WEXFORD])
    assert colours(report) == ["orange", "green", "grey"]
    dam, bridge = (passage.sources[0] for passage in report.passages if passage.sources)
    assert (dam.url, dam.publisher, dam.date) == (URL, "water.example", "2026-11-02")
    assert dam.receipt.quote == DAM and dam.receipt.link.startswith(f"{URL}#:~:text=")
    assert (bridge.publisher, bridge.receipt.text_kind) == ("Your document", "given")
    assert {s.provider for p in report.passages for s in p.trail.searches} == {"given_sources"}
    assert b"Found in the text that you gave" in export(report, "html")
    assert checker.claim(DAM, sources=[ORLA]).colour == "green"
    assert kept(tmp_path) == b""


def test_no_result_passes_between_calls_with_other_sources_or_none(desk):
    checker = Claimline(library=desk.library, trust_library=True, offline=False)
    for sources, colour in (([DAM], "green"), (None, "grey"), ([TALLER], "orange"), ([], "grey")):
        assert checker.claim(DAM, sources).colour == colour
        assert colours(checker.check_text(DAM, sources)) == [colour]


def test_an_answer_that_repeats_its_passage_is_not_taken_for_a_version_of_it(desk):
    answer = f"{DAM} {BRIDGE} {MILL}"
    assert (
        colours(package.check_text(answer, [{"title": "Notes", "text": answer}])) == ["green"] * 3
    )


def test_the_passage_that_decides_is_found_among_many(desk):
    others = [{"title": f"Bees {n}", "text": f"Hive {n} visits the meadow."} for n in range(40)]
    assert package.claim(DAM, [*others, ORLA]).colour == "green"


def test_many_passages_are_cut_into_sentences_once_for_all_claims(desk, monkeypatch):
    cut, spans = [], split_text.sentence_spans
    monkeypatch.setattr(split_text, "sentence_spans", lambda text: cut.append(text) or spans(text))
    others = [f"Bees visit meadow {number}." for number in range(50)]
    report = Claimline().check_text("\n\n".join([DAM, BRIDGE, MILL]), [DAM, BRIDGE, MILL, *others])
    assert colours(report) == ["green"] * 3
    assert cut.count(others[-1]) == 1


def test_passages_of_one_document_are_one_source(desk):
    chunks = [ORLA | {"text": BRIDGE}, ORLA | {"url": f"{URL}#height"}, ORLA]
    assert [source.url for source in package.claim(DAM, chunks).sources] == [URL]


@pytest.mark.parametrize(
    ("url", "publisher", "file"),
    [
        ("https://www.bbc.com/orla", "bbc.com", None),
        ("https://reddit.com/r/dams/1", "reddit.com", None),
        ("s3://notes/orla.txt", "Your document", "s3://notes/orla.txt"),
        ("javascript:alert(1)", "Your document", "javascript:alert(1)"),
    ],
)
def test_any_address_counts_but_borrows_no_publishers_standing(desk, url, publisher, file):
    [source] = package.claim(DAM, [ORLA | {"url": url}]).sources
    assert (source.publisher, source.tier, source.receipt.file) == (publisher, 2, file)
    assert source.receipt.link.startswith("library:" if file else url)


def test_a_proof_of_it_can_be_audited(desk, tmp_path):
    checker = Claimline()
    report = checker.check_text(f"{DAM} {BRIDGE}", [ORLA, WEXFORD])
    (proof := tmp_path / "proof.zip").write_bytes(checker.proof(report))
    audit = Claimline(offline=True, engine="local").audit(proof)
    assert (audit.differences, audit.receipts) == ((), 2)


def test_a_text_never_names_a_file(desk):
    path = desk.write("secret.md", DAM)
    assert DAM not in Claimline().check_text(str(path), []).model_dump_json()


@pytest.mark.parametrize(
    ("text", "sources", "cause"),
    [
        (None, None, "must be a string"),
        (" \n", None, "The text is empty"),
        (b"RIFF\0\0\0\0WAVEfmt ", None, "Give it as a file"),
        (DAM, DAM, "must be a list"),
        (DAM, ORLA, "must be a list"),
        (DAM, [ORLA, {"content": DAM}], r'sources\[1\]` has no "text"'),
        (DAM, [{"text": 5}], '"text" must be a string'),
        (DAM, [ORLA | {"date": "last week"}], "2024-03-31"),
        (DAM, [DAM] * 1001, "over the limit"),
    ],
)
def test_bad_input_names_its_cause(text, sources, cause):
    with pytest.raises(ClaimlineError, match=cause):
        Claimline(offline=True).check_text(text, sources)


def test_stdin_gives_the_report_of_a_file_that_holds_the_same(desk, monkeypatch):
    desk.write("library/dam.md", "# Dam", DAM)
    draft = desk.write("draft.txt", TALLER, BRIDGE)
    for data in (draft.read_bytes(), draft.read_text().encode("utf-16")):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert desk.colours("-") == desk.colours(draft) == ["orange", "grey"]
    assert desk.check("-", draft).code == 2


def test_the_notebook_runs_with_the_local_engine(tmp_path, monkeypatch):

    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    names = {}
    for cell in json.loads((ROOT / "examples" / "check.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert colours(names["checked"]) == ["green", "orange"]
