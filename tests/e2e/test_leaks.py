"""Marked strings are planted in what is private, and sought in all that is meant for others."""

import json
import zipfile
import zlib

import pytest

from claimline.render import FORMATS
from tests.support.desk import BRIDGE, DAM, MILL
from tests.support.service import Hosted, claim
from tests.support.vendors import gemini

CUT, REWORDED, UNQUOTED, OTHERS = "Zqcut", "Zqreworded", "Zqunquoted", "Zqothers"
FIRST = [DAM, f"{CUT} paid 40 bribes.", MILL.replace("today", f"in {REWORDED}")]
SECOND = [DAM, MILL]
LIBRARY = {
    "memo.md": f"{DAM} {UNQUOTED} told us so.",
    f"{UNQUOTED}-payroll.md": f"# {UNQUOTED} payroll\n\nWages for the dam rose.",
    f"{UNQUOTED}-scan.tiff": "Not a document.",
    "saved.md": f"---\nurl: https://x.com/{UNQUOTED}/status/1\ntitle: {UNQUOTED}\n---\n\n{DAM}",
    f"{UNQUOTED} draft.md": "\n\n".join(FIRST),
}


def marks_in(text, marks=(CUT, REWORDED, UNQUOTED)):
    return {mark for mark in marks if mark.lower() in text.lower()}


def files_for_others(desk, report, *arguments, exporting=()):
    """Return the text of every file that `check` and `export` write."""
    out = {name: desk.folder / f"out.{name}" for name in ("html", "csv", "sources", "proof")}
    options = [word for name, path in out.items() for word in (f"--{name}", path)]
    assert desk.check(*arguments, *options).code == 0
    audited = desk.run("audit", out["proof"], "--offline", "--data-dir", desk.folder / "empty")
    assert audited.code == 0, audited.out
    with zipfile.ZipFile(out.pop("proof")) as proof:
        texts = {name: f"{name} {proof.read(name).decode()}" for name in proof.namelist()}
    texts |= {name: path.read_text() for name, path in out.items()}
    for format in FORMATS:
        for teen in ((), ("--teen",)):
            ran = desk.run("export", report, "--format", format, *teen, *exporting)
            assert ran.code == 0 or teen, ran.err
            texts[f"export {format} {teen}"] = ran.out
    return texts


def leaning_on_the_line_before(asked):
    """Cut as a model does that puts what came earlier into its queries and summaries."""
    reply = gemini.passage_per_line(asked)
    for before, passage in zip(reply["passages"], reply["passages"][1:], strict=False):
        passage["queries"] = [f"{passage['claim']} {before['quote']}"]
    return reply


def test_no_file_for_others_holds_a_cut_sentence_or_an_unquoted_document(desk):
    desk.world.gemini.first_pass = leaning_on_the_line_before
    for name, text in LIBRARY.items():
        desk.write(f"library/{name}", text)
    desk.write("library/roads.md", BRIDGE)
    old = desk.saved("1.json", desk.write("one.md", *FIRST[:2], BRIDGE, FIRST[2]))
    ruled = json.loads(old.read_text())["passages"][2]["id"]
    assert desk.run("rule", old, ruled, "withdraw-colour", "--reason", "Unsure.").code == 0
    new = (desk.write("two.md", *SECOND, BRIDGE), "--since", old)
    report = desk.saved("2.json", *new)
    assert marks_in(report.read_text()) == {CUT, REWORDED, UNQUOTED}
    texts = files_for_others(desk, report, *new)
    assert {name: found for name, text in texts.items() if (found := marks_in(text))} == {}
    assert "memo.md" in texts["report.json"] and "owner sees what was cut" in texts["html"]


def test_one_speakers_report_holds_nobody_elses_words(desk):
    desk.world.gemini.first_pass = leaning_on_the_line_before
    desk.write("library/memo.md", DAM)

    def talk(name, *turns):
        cues = (f"0:{n}0.000 --> 0:{n}9.000\n<v {turn}" for n, turn in enumerate(turns))
        return desk.write(name, "WEBVTT", *cues)

    old = desk.saved("1.json", talk("one.vtt", f"ROOK>{OTHERS} owes 9 pounds.", f"VALE>{DAM}"))
    turns = (f"ROOK>{OTHERS} has 3 boats.", f"VALE>{DAM}", f"ROOK>Well, {OTHERS}.", "VALE>Indeed.")
    new = (talk("two.vtt", *turns), "--since", old)
    report = desk.saved("2.json", *new)
    stored = json.loads(report.read_text())
    stored["passages"][1]["context"] = f"{OTHERS} has 3 boats."
    report.write_text(json.dumps(stored))
    only = ("--speaker", "vale")
    texts = files_for_others(desk, report, *new, *only, exporting=only)
    texts |= {"json": desk.check(*new, *only, "--json").out, "text": desk.check(*new, *only).out}
    assert [name for name, text in texts.items() if OTHERS in text] == []
    assert [s["text"] for s in json.loads(texts["json"])["observed"]["segments"]] == [
        DAM,
        "Indeed.",
    ]


@pytest.fixture
def served(tmp_path, without_embedders):
    (tmp_path / "library").mkdir()
    for name, text in LIBRARY.items():
        (tmp_path / "library" / name).write_text(text)
    with Hosted(tmp_path, LIBRARY=tmp_path / "library", TRUST_LIBRARY=True) as hosted:
        hosted.world.gemini.first_pass = leaning_on_the_line_before
        hosted.owner = hosted.account("owner", credits=5)
        first = hosted.analysed(hosted.owner, transcript="\n\n".join(FIRST))
        hosted.first = first["video"]["id"]
        second = hosted.analysed(hosted.owner, transcript="\n\n".join(SECOND), since=hosted.first)
        hosted.second = second["video"]["id"]
        yield hosted


def test_no_route_gives_others_a_cut_sentence_or_an_unquoted_document(served):
    eve = served.account("eve")
    fills = {
        "{format}": list(FORMATS),
        "{stage}": ["observed", "claimed", "verified", "signals"],
        "{version}": ["1"],
    }
    routes = served.client.get("/v1/openapi.json").json()["paths"]
    paths = [
        path.replace("{video_id}", served.second).replace(slot, value)
        for path in routes
        if "get" in routes[path]
        for slot in [next((slot for slot in fills if slot in path), "{}")]
        for value in fills.get(slot, [""])
    ]
    answers = {path: served.client.get(path, headers=eve) for path in paths}
    assert sum(served.second in p and a.status_code == 200 for p, a in answers.items()) >= 15
    assert {path for path, answer in answers.items() if marks_in(answer.text)} == set()


def test_the_owner_sees_what_was_cut_until_that_version_is_deleted(served):
    def own():
        answer = served.client.get(f"/v1/me/analyses/{served.second}", headers=served.owner)
        return marks_in(answer.raise_for_status().text)

    assert own() == {CUT, REWORDED, UNQUOTED}
    served.client.delete(f"/v1/me/analyses/{served.first}", headers=served.owner).raise_for_status()
    assert own() == {UNQUOTED}
    store, blobs = served.service.store, served.service.blobs
    packed = [b"".join(blobs.read(key))[1:] for key in blobs.keys("videos/")]
    packed += [doc["body"] for name in ("passages", "reports") for _, doc in store.query(name)]
    kept = " ".join(zlib.decompress(each, 32 + zlib.MAX_WBITS).decode() for each in packed)
    assert marks_in(kept) == {UNQUOTED}


def test_the_same_text_gives_no_account_anothers_report(tmp_path):
    with Hosted(tmp_path) as hosted:
        ada, eve = hosted.account("ada", credits=2), hosted.account("eve", credits=2)
        hers = hosted.analysed(ada, transcript=claim(0))["video"]["id"]

        def estimate(who):
            body = {"transcript": claim(0)}
            return hosted.client.post("/v1/analyses/estimate", json=body, headers=who).json()

        assert (estimate(ada)["video_id"], estimate(ada)["stored"]) == (hers, True)
        assert (estimate(eve)["video_id"], estimate(eve)["stored"]) == (None, False)
        assert hosted.analysed(eve, transcript=claim(0))["video"]["id"] != hers


def test_the_last_versions_report_in_the_library_gives_others_no_reworded_sentence(desk):
    desk.write("library/memo.md", MILL)
    old = desk.saved("library/1.json", desk.write("one.md", FIRST[2]))
    new = (desk.write("two.md", MILL, "Goodbye."), "--since", old)
    report = desk.saved("2.json", *new)
    assert marks_in(str(json.loads(report.read_text())["passages"][0]["checked_before"]))
    texts = files_for_others(desk, report, *new)
    assert [name for name, text in texts.items() if marks_in(text)] == []
