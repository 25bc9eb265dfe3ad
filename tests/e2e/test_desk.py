"""An editor takes a natural script, with planted mistakes, to the point where nothing is open."""

import json
import shutil

import pytest

from tests.support.command import claims
from tests.support.public_data import DATA, needs_data

SCRIPT = DATA / "eval" / "script"
MOST_VERSIONS = 4


# Eighty claims take five minutes on a busy processor without VNNI.
@pytest.mark.timeout(1200)
@needs_data
def test_a_script_is_closed_by_edits_accepts_and_sign_offs(claimline, tmp_path):
    rows = map(json.loads, (SCRIPT / "claims.jsonl").read_text().splitlines())
    labels = {row["line"]: row for row in rows}
    library, draft, saved = tmp_path / "pages", tmp_path / "script.md", tmp_path / "report.json"
    library.mkdir()
    for name in {row["article"] for row in labels.values()}:
        shutil.copy(next((DATA / "articles").glob(f"*{name}*.html")), library)
    shutil.copy(SCRIPT / "script.md", draft)
    check = "check", draft, "--library", library, "--trust-library", "--offline"

    def checked(*options):
        saved.write_text(claimline(*check, "--json", *options).out)
        return claims(json.loads(saved.read_text()))

    found = checked()
    wrong = [each for each in found if each["colour"] == "orange"]
    opening = " ".join(" ".join(claimline(*check).out.splitlines()[:25]).split())
    assert f"{len(found)} claims: {len(wrong)} contradicted" in opening
    assert all(each in opening for each in (f"script.md:{wrong[0]['line']}", wrong[0]["claim"]))

    # A cut changes what the next lines lean on, so they may turn orange in their turn.
    for _ in range(MOST_VERSIONS):
        if cut := {each["line"] for each in found if each["colour"] == "orange"}:
            lines = enumerate(draft.read_text().splitlines(), start=1)
            draft.write_text("\n".join("<!-- cut -->" if n in cut else line for n, line in lines))
            found = checked("--since", saved)
    assert claimline(*check, "--fail-on", "open").code == 3

    for grey in (each for each in found if each["colour"] == "grey"):
        label = labels[grey["line"]]
        deciding = label["evidence"] if label["label"] == "true" else []
        numbers = [n for n, each in enumerate(grey["nearest"], 1) if each["quote"] in deciding]
        ruling = "sign-off", "--reason", "Checked by telephone."
        if numbers:
            ruling = "accept", "--nearest", numbers[0], "--stance", "supports"
        ran = claimline("rule", saved, grey["id"], *ruling, "--offline")
        assert ran.code == 0, ran.err

    proof = tmp_path / "proof.zip"
    closed = claimline(*check, "--fail-on", "open", "--proof", proof, "--json")
    assert closed.code == 0, closed.err
    assert {each["action"] for each in closed.json["rulings"]} == {"accept", "sign_off"}
    audit = claimline("audit", proof, "--offline", "--data-dir", tmp_path / "elsewhere")
    assert audit.code == 0, audit.out
