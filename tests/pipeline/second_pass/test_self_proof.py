"""Neither what Claimline wrote nor another version of the draft is a source for it."""

import pytest

from claimline.method.claims.versions import Wording, is_a_version
from tests.support.desk import BRIDGE, DAM, FERRY, MILL, TALLER
from tests.support.service import claim


@pytest.mark.parametrize(
    ("form", "name"),
    [("html", "a.html"), ("markdown", "a.md"), ("sources", "a.txt"), ("terminal", "a.txt")],
)
def test_a_report_left_in_the_library_is_set_aside(desk, form, name):
    desk.world.document(2)
    draft = desk.write("draft.md", claim(1))
    report = desk.saved("report.json", draft)
    ran = desk.check(draft) if form == "terminal" else desk.run("export", report, "--format", form)
    desk.write(f"library/{name}", ran.out)
    again = desk.check(draft, "--json").json
    [passage] = again["passages"]
    assert [source["url"] for source in passage["sources"]] == ["http://water.example/dams/1"]
    assert any(f"{name}: Claimline wrote it" in note for note in again["uncertainty"])


def test_an_earlier_version_is_set_aside_also_after_it_served_another_draft(desk):
    desk.write("library/episode.md", TALLER, BRIDGE, MILL, "Thanks for watching, everyone.")
    assert desk.colours(desk.write("other.md", TALLER)) == ["green"]
    draft = desk.write("new.md", TALLER, BRIDGE.replace("1961", "1962"), MILL, FERRY)
    assert desk.colours(draft) == ["grey"] * 4
    assert "another version of it: episode.md" in " ".join(desk.check(draft).out.split())


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("talk (old)", DAM, True),
        ("first draft", f"{DAM} {FERRY * 9}", True),
        ("v1", f"{TALLER} {BRIDGE}", True),
        ("notes", f"{DAM} {BRIDGE}", True),
        ("notes", DAM, False),
        ("notes", f"{TALLER} {BRIDGE.replace('1961', '1970')}", False),
        ("annual report", " ".join([DAM, BRIDGE, *map(claim, range(20))]), False),
        ("talk (old)", FERRY, False),
    ],
)
def test_a_version_shares_its_bulk_or_its_name_and_a_source_neither(name, text, expected):
    draft = Wording("Talk v2", f"{DAM} {BRIDGE} {MILL}")
    assert is_a_version(Wording(name, text), draft) == expected


@pytest.mark.parametrize("site", ["water.example", "unlisted.example"])
@pytest.mark.parametrize("also_saved", [False, True])
def test_a_saved_page_that_is_the_very_file_being_checked_is_no_source(desk, site, also_saved):
    head = f"---\nurl: https://{site}/dam\ntitle: The dam\n---"
    page = desk.write("library/page.md", head, DAM)
    if also_saved:
        desk.write("library/second part.md", head, FERRY)
    other = desk.write("other.md", "Hello there, all of you.", DAM, "Goodbye to you all.")
    old = desk.saved("other.json", other)
    assert desk.colours(other) == ["green"]
    assert desk.colours(page, "--since", old) == desk.colours(page, "--again") == ["grey"]


@pytest.mark.parametrize(
    ("name", "colour"), [("talk v1", "grey"), ("first draft", "grey"), ("survey", "green")]
)
def test_a_version_that_ends_with_an_approved_address_is_still_no_source(desk, name, colour):
    desk.write(f"library/{name}.md", TALLER, BRIDGE, "Source: https://water.example/dam")
    assert desk.colours(desk.write("talk v2.md", TALLER, BRIDGE, "Goodbye.")) == [colour] * 2
