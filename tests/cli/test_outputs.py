"""No output destroys a file, and nothing that Claimline keeps is open to other users."""

import os

import pytest

from tests.support.desk import DAM


def contents(folder):
    lasting = (each for each in folder.rglob("*") if each.is_file() and "db-" not in each.name)
    return {each: each.read_bytes() for each in lasting if each.suffix != ".db"}


@pytest.fixture
def used(desk):
    desk.write("library/page.html", f"<title>Dam</title><p>{DAM}</p>")
    desk.write("drafts/one.md", DAM)
    desk.write("drafts/older/two.md", DAM, "Goodbye.")
    (desk.library / "linked.md").symlink_to(desk.write("elsewhere/memo.md", "A memo."))
    (desk.folder / "alias.html").symlink_to(desk.library / "page.html")
    os.link(desk.folder / "drafts/one.md", desk.folder / "twin.md")
    desk.saved("report.json", desk.folder / "drafts/one.md")
    assert desk.run("backup", desk.folder / "backup.gz").code == 0
    return desk


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("check drafts/one.md --library library --html library/page.html", "of the library"),
        ("check drafts/one.md --library library --html alias.html", "of the library"),
        ("check drafts/one.md --library library --csv elsewhere/memo.md", "of the library"),
        ("check drafts --html drafts/older/two.md", "being checked"),
        ("check drafts/one.md --sources twin.md", "is an input"),
        ("check drafts/one.md --html out --proof ./drafts/../out", "two outputs"),
        ("check drafts/one.md --html data/new.html", "keeps its data"),
        ("check drafts/one.md --data-dir other --html data/claimline.db", "keeps its data"),
        ("check drafts/one.md --html backup.gz", "is a backup"),
        ("audit-export data/claimline.db", "keeps its data"),
        ("audit-export backup.gz", "is a backup"),
        ("backup data/blobs/backup.gz", "keeps its data"),
        ("backup drafts/one.md", "is not a backup"),
        ("backup backup.gz --data-dir mistyped", "holds no Claimline data"),
        ("export report.json --format html --out drafts/one.md", "that was checked"),
        ("rule report.json 0:00 withdraw-colour --reason No --out drafts/one.md", "was checked"),
        ("eval stance report.json --predictions data/claimline.db", "keeps its data"),
    ],
)
def test_an_output_that_would_destroy_something_is_refused_before_any_work(
    used, monkeypatch, command, why
):
    monkeypatch.chdir(used.folder)
    before, asked = contents(used.folder), len(used.world.gemini.asked)
    ran = used.run(*command.split(), *(["--again"] if command.startswith("check") else []))
    assert (ran.code, why in ran.err) == (2, True), ran.err
    assert (contents(used.folder), len(used.world.gemini.asked)) == (before, asked)
    assert not (used.folder / "mistyped").exists()


@pytest.mark.parametrize("option", ["--html", "--csv", "--proof", "--sources"])
def test_an_earlier_output_is_replaced_wherever_it_lies_and_keeps_its_mode(desk, option):
    desk.world.document(1)
    draft = desk.write("draft.md", "The Aldmere dam number 1000 is 50 metres tall.")
    out = desk.library / "out"
    assert desk.check(draft, option, out).code == 0
    out.chmod(0o640)
    first = out.stat().st_ino
    assert desk.check(draft, option, out).code == 0
    assert (out.stat().st_mode & 0o777, out.stat().st_ino != first) == (0o640, True)


def open_to_others(folder):
    return [each for each in (folder, *folder.rglob("*")) if each.stat().st_mode & 0o077]


def test_the_data_folder_is_its_owners_alone_and_an_open_one_is_closed(desk):
    draft = desk.write("draft.md", DAM)
    assert desk.check(draft).code == 0
    assert open_to_others(desk.data) == []
    for each in (desk.data, desk.data / "libraries", *desk.data.glob("libraries/**/*")):
        each.chmod(0o755 if each.is_dir() else 0o644)
    assert desk.check(draft).code == 0
    assert open_to_others(desk.data) == []


def test_a_folder_that_everyone_shares_stays_so_while_our_files_in_it_are_closed(desk):
    desk.data.mkdir()
    desk.data.chmod(0o1777)
    assert desk.check(desk.write("draft.md", DAM)).code == 0
    assert open_to_others(desk.data) == [desk.data]
