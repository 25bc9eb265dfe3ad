"""An editor's job, with the local engine: check a draft, revise it, and hand over the proof."""

import io
import json
import os
import shutil
import subprocess
import zipfile

import docx
import pytest

from claimline import Claimline, export
from claimline.errors import BadInput
from claimline.method.ids import sha256
from tests.support.command import claimline as claimline
from tests.support.public_data import ROOT
from tests.support.samples import drafts

LIBRARY = ROOT / "examples" / "library"
AS_WRITTEN = ["It was completed in 1936.", "It is 168 metres tall.", *drafts.BARE[2:]]
COLOURS = ["green", "green", "orange", "green"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("drafts")


@pytest.fixture(scope="module")
def checker(folder):
    return Claimline(library=LIBRARY, engine="local", offline=True, data_dir=folder / "data")


@pytest.fixture
def check(checker, tmp_path):
    def checked(content, name="draft.md", **more):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return checker.check(tmp_path / name, **more)

    return checked


def claims(report):
    return [passage for passage in report.passages if passage.claim]


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.md", drafts.MARKDOWN, [10, 11, 13, 14]),
        ("pasted", drafts.MARKDOWN + "\n", [10, 11, 13, 14]),
        ("a.fountain", drafts.FOUNTAIN, [15, 17, 20, 21]),
        ("pasted", drafts.FOUNTAIN.replace("\n", "\r\n"), [15, 17, 20, 21]),
        ("a.txt", drafts.PLAIN, [5, 7, 11, 12]),
        ("a.docx", drafts.word(), [3, 4, 5, 6]),
        ("a.docx", drafts.word(two_columns=True), [9, 8, 12, 15]),
    ],
    ids=[
        "markdown",
        "unnamed markdown",
        "fountain",
        "unnamed fountain",
        "plain",
        "word",
        "columns",
    ],
)
def test_every_format_gives_the_claims_of_the_bare_sentences(check, name, content, lines):
    report = check(content, name)
    found = claims(report)
    assert [(p.claim, p.colour, p.line) for p in found] == [
        *zip(AS_WRITTEN, COLOURS, lines, strict=True)
    ]
    assert all(p.context.startswith("The Alder Dam") for p in found)
    assert [p.shown for p in found] == [False, True, False, False]
    cited = [[(c.url, c.stance) for c in p.citations] for p in found]
    assert cited == [[(drafts.DAM, "supports")], [], [], [(drafts.SALMON, "supports")]]
    assert [chapter.title for chapter in report.video.chapters] == ["The Alder Dam"]


def test_a_cited_page_that_does_not_bear_its_sentence_out_is_remarked_on(check):
    supply = "https://water.example/reports/supply-2025"
    cited = zip(drafts.BARE, (drafts.SALMON, "https://blog.example/dams", supply), strict=False)
    report = check("\n\n".join(f"{said} [Source]({url})" for said, url in cited))
    assert [(p.colour, *(r.coded["code"] for r in p.remarks)) for p in claims(report)] == [
        ("green", "cited.silent"),
        ("green", "cited.unused"),
        ("orange", "cited.contradicts"),
    ]


def test_a_revision_names_what_changed_and_keeps_results_and_rulings(check, checker):
    done, tall, wrong, salmon = drafts.BARE
    tunnel, cheese = (
        "The Marlow Tunnel was opened in 1974.",
        "The Alder Valley exports cheese to Norvik.",
    )
    old = check("\n".join([done, tall, wrong, salmon, tunnel, cheese]))
    old = checker.rule(old, claims(old)[3], "withdraw_colour", reason="One paper only.")
    fixed, broken = wrong.replace("900,000", "310,000"), tall.replace("168", "200")
    quake = "The Alder Dam was not damaged in the 1987 earthquake."
    new = check("\n".join([quake, salmon, fixed, tunnel, broken, done]), since=old)
    said = {passage.id: passage.claim for passage in new.passages}
    assert {name: [said[id] for id in ids] for name, ids in new.changes} == {
        "fixed": [fixed],
        "new": [quake],
        "changed": [broken],
        "still_open": [salmon, tunnel],
    }
    assert [each.claim for each in new.since.removed] == [cheese]
    assert (new.usage.model_calls, claims(new)[1].grey_reason) == (1 + 3, "withdrawn")
    assert checker.audit(new).agrees


def test_an_old_report_is_not_believed_without_its_receipts(check):
    old = check(drafts.BARE[2])
    [passage] = old.passages
    [source] = passage.sources
    forged = source.but(stance="supports", receipt=source.receipt.but(quote=drafts.BARE[2]))
    new = check(
        f"Hello.\n{drafts.BARE[2]}", since=old.but(passages=(passage.but(sources=(forged,)),))
    )
    assert claims(new)[0].colour == "orange"


def test_the_command_prints_places_and_changes_and_fails_on_orange(claimline, folder, tmp_path):
    draft, old = tmp_path / "draft.md", tmp_path / "old.json"
    draft.write_text(drafts.MARKDOWN)
    usual = ("check", draft, "--library", LIBRARY, "--offline", "--data-dir", folder / "data")
    first = claimline(*usual, "--json", "--fail-on", "contradicted")
    old.write_text(first.out)
    draft.write_text(drafts.MARKDOWN.replace("900,000", "310,000"))
    second = claimline(*usual, "--all", "--since", old, "--fail-on", "contradicted")
    assert (first.code, second.code) == (3, 0)
    assert (
        second.out.index("Fixed")
        < second.out.index(f"{draft}:13: ✓")
        < second.out.index(f"{draft}:10")
    )


def test_a_source_list_is_read_back_as_the_creators_sources(check):
    listed = export(check(drafts.PLAIN, "a.txt"), "sources").decode()
    assert listed.startswith(f"Sources\n1. {AS_WRITTEN[0]} Alder Water Office")
    assert drafts.SALMON in listed and "900,000 people. Contradicts: Alder Water Office" in listed
    bare = "\n".join(drafts.BARE)
    for report in (check(bare, description=listed), check(f"{bare}\n\n{listed}", "b.txt")):
        assert [p.sources[0].origin for p in claims(report) if p.colour == "green"] == [
            "creator"
        ] * 3
        assert len(claims(report)) == 4


def test_claimreview_names_the_reviewer_and_the_video(check):
    video = {"video_title": "Big Things", "video_url": "https://videos.example/12"}
    report = check(f"But {drafts.BARE[0][0].lower()}{drafts.BARE[0][1:]}")
    [review] = json.loads(export(report, "claimreview", organisation="The Desk", **video))
    [clip] = review["itemReviewed"]["appearance"]
    assert (review["author"]["name"], review["claimReviewed"]) == ("The Desk", drafts.BARE[0])
    assert (clip["name"], clip["url"]) == (*video.values(),)


@pytest.mark.parametrize("two_columns", [False, True])
def test_a_word_draft_comes_back_with_a_comment_on_each_claim(
    check, checker, tmp_path, two_columns
):
    report = check(drafts.word(two_columns), "a.docx")
    (tmp_path / "b.docx").write_bytes(checker.commented(report, tmp_path / "a.docx"))
    own, *ours = (comment.text for comment in docx.Document(tmp_path / "b.docx").comments)
    assert (own, len(ours)) == ("The tunnel opened in 1974.", 4)
    assert "Contradicted" in ours[2] and "310,000 people." in ours[2] and "supply-2025" in ours[2]
    assert check((tmp_path / "b.docx").read_bytes(), "c.docx").observed == report.observed
    with pytest.raises(BadInput, match="has changed since"):
        checker.commented(report, tmp_path / "b.docx")
    if two_columns and shutil.which("soffice"):
        command = ["soffice", "--headless", "--convert-to", "txt:Text", "a.docx", "b.docx"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"HOME": str(tmp_path)}, check=True)
        before, after = ((tmp_path / name).read_text() for name in ("a.txt", "b.txt"))
        assert before == after and "Salmon returned" in after


@pytest.fixture(scope="module")
def bundle(folder):
    shutil.copytree(LIBRARY, folder / "library")
    notes = "The Orrin Bridge was opened in 1961.\n\nOur informant lives at 4 Mill Lane.\n"
    (folder / "library" / "notes.txt").write_text(notes)
    (folder / "draft.md").write_text(f"{drafts.BARE[2]}\n\nThe Orrin Bridge was opened in 1961.")
    checker = Claimline(
        library=folder / "library", trust_library=True, offline=True, data_dir=folder / "own"
    )
    with zipfile.ZipFile(io.BytesIO(checker.proof(checker.check(folder / "draft.md")))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def audit(claimline, tmp_path):
    def audited(files, *more):
        with zipfile.ZipFile(tmp_path / "proof.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return claimline(
            "audit", tmp_path / "proof.zip", "--offline", "--data-dir", tmp_path / "empty", *more
        )

    return audited


def test_a_proof_passes_in_an_empty_folder_and_says_what_it_shows(audit, bundle):
    ran = audit(bundle)
    assert ran.code == 0, ran.out
    for words in (
        "2 receipts",
        "does not show that the publishers wrote",
        "Water Office",
        "notes.txt",
    ):
        assert words in ran.out
    assert b"Mill Lane" not in b"".join(bundle.values())


@pytest.mark.parametrize("mended_manifest", [False, True])
@pytest.mark.parametrize(
    ("where", "old", "new"),
    [
        ("report.json", b"310,000 people", b"900,000 people"),
        ("report.json", b'"colour": "orange"', b'"colour": "green"'),
        ("texts/", b"ten years", b"two years"),
        ("extracts/", b"1961", b"1962"),
    ],
)
def test_any_change_to_a_proof_fails_it(audit, bundle, where, old, new, mended_manifest):
    files = {
        n: data.replace(old, new) if n.startswith(where) else data for n, data in bundle.items()
    }
    if mended_manifest:
        hashes = {name: sha256(data) for name, data in files.items() if name != "manifest.json"}
        files["manifest.json"] = json.dumps({"format": 1, "files": hashes})
    assert files != bundle and audit(files).code == 1


def test_a_bad_proof_is_refused_and_nothing_is_unpacked(
    audit, bundle, claimline, tmp_path, monkeypatch
):
    assert "../escaped" in audit(bundle | {"../escaped": b"x"}).out
    assert not list(tmp_path.parent.rglob("escaped"))
    assert "has no report.json" in audit({"manifest.json": bundle["manifest.json"]}).err
    cut = tmp_path / "cut.zip"
    cut.write_bytes((tmp_path / "proof.zip").read_bytes()[:-30])
    assert "damaged zip" in claimline("audit", cut).err
    monkeypatch.setattr("claimline.tools.proof.MAX_BYTES", 1_000_000)
    assert "over the limit" in audit(bundle | {"zeros": bytes(2_000_000)}).err


def test_without_a_proof_audit_names_what_it_lacks(bundle, claimline, tmp_path):
    (tmp_path / "report.json").write_bytes(bundle["report.json"])
    ran = claimline(
        "audit", tmp_path / "report.json", "--offline", "--data-dir", tmp_path / "empty"
    )
    assert "entries on water.example" in ran.out and "text of 2 sources" in ran.out


@pytest.mark.parametrize(
    "above", ["<!-- To do: trim -->\n", "[[To do: trim]]\n\n", "# Sources\n\n", "# Fun Facts\n\n"]
)
def test_no_opening_hides_a_sentence_or_lends_it_a_subject(check, above):
    [passage] = claims(check(f"{above}It was completed in 1936.\n"))
    assert (passage.line, passage.colour) == (above.count("\n") + 1, "grey")


def test_a_false_figure_in_a_table_or_a_headline_is_a_claim(check):
    table = "| Dam | Height |\n|---|---|\n| Alder Dam | 900 metres |\n"
    report = check(f"# The Alder Reservoir Supplies 900,000 People\n\n{table}")
    assert len(claims(report)) == 2 and "green" not in {p.colour for p in claims(report)}


def test_a_linked_figure_stays_and_a_reference_mark_goes(check):
    text = (
        f"#\xa0Dams\n\nThe Alder Dam is [168]({drafts.DAM}) metres tall [1].\n\n[1]: {drafts.DAM}"
    )
    assert [passage.quote for passage in check(text).passages] == [drafts.BARE[1]]
