"""A new version stands on today's sources and settings: `--since` saves work, and no more."""

import json
import shutil
from itertools import count

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from claimline import Claimline
from tests.support.desk import BRIDGE, DAM, FERRY, MILL, TALLER
from tests.support.samples.library import PUBLISHER

PAGE = f"---\nurl: https://survey.example/mill\ntitle: The mill\n---\n\n{MILL}"
# With the very bytes of the draft, a memo would be set aside.
MEASURED = "We measured it twice."
LIBRARY = {
    "memo.md": f"{TALLER} {MEASURED}",
    "survey.md": f"{DAM} Its crest was surveyed.",
    "roads.md": f"{BRIDGE} Tolls ended later.",
    "page.md": PAGE,
    "publishers.toml": PUBLISHER.format("survey.example"),
    "old draft.md": f"{FERRY}\n\n{TALLER}",
}
SETUPS = st.tuples(st.sets(st.sampled_from(sorted(LIBRARY))), st.booleans())
DRAFTS = st.lists(st.sampled_from([DAM, TALLER, BRIDGE, MILL, FERRY]), min_size=1, unique=True)


def answers(report):
    return [
        (p.claim, p.colour, p.grey_reason, {(s.url, s.tier, s.receipt.whole) for s in p.sources})
        for p in report.passages
    ]


def test_since_gives_the_answers_of_again_whatever_has_changed(desk):
    numbers = count()

    @settings(max_examples=20, suppress_health_check=[HealthCheck.too_slow])
    @given(SETUPS, st.none() | SETUPS, DRAFTS, DRAFTS)
    @example(({"memo.md"}, True), ({"survey.md"}, True), [TALLER], [TALLER])
    @example(({"memo.md"}, True), ({"memo.md"}, False), [TALLER], [TALLER])
    @example(({"page.md", "publishers.toml"}, False), ({"page.md"}, False), [MILL], [MILL])
    def holds(first, second, old_lines, new_lines):
        data = desk.folder / f"data{next(numbers)}"

        def checker(files, trusted):
            shutil.rmtree(desk.library)
            for name in ("bees.md", *files):
                desk.write(f"library/{name}", LIBRARY.get(name, "Bees visit meadows."))
            return Claimline(library=desk.library, trust_library=trusted, data_dir=data)

        old = checker(*first).check(desk.write("one.md", *old_lines))
        today, draft = checker(*second or first), desk.write("two.md", *new_lines, "Goodbye.")
        since, stored = today.check(draft, since=old), today.check(draft)
        assert answers(since) == answers(stored) == answers(today.check(draft, again=True))

    holds()


def test_a_deleted_memo_gives_no_green_now_or_later(desk):
    memo = desk.write("library/memo.md", TALLER, MEASURED)
    old = desk.saved("1.json", desk.write("one.md", TALLER))
    assert desk.colours(desk.folder / "one.md") == ["green"]
    memo.unlink()
    desk.write("library/survey.md", DAM)
    draft = desk.write("two.md", "Hello.", TALLER)
    assert desk.check(draft, "--since", old, "--fail-on", "contradicted").code == 3
    assert desk.colours(draft) == ["orange"]


def test_an_unchanged_claim_is_not_judged_again_unless_its_context_changed(desk):
    desk.write("library/memo.md", DAM, MEASURED)
    old = desk.saved("1.json", desk.write("one.md", DAM))
    assert desk.judged == 1
    # So that nothing is saved by reusing recent results.
    forget = lambda: [each.unlink() for each in desk.data.glob("claimline.db*")]  # noqa: E731
    forget()
    assert desk.colours(desk.write("two.md", "Hello.", DAM), "--since", old) == ["green"]
    assert desk.judged == 1

    [run] = [each for each in desk.data.glob("blobs/checks/*") if "Hello" not in each.read_text()]
    stored = json.loads(run.read_text())
    stored["draft"]["passages"][0]["context"] = "The old dam"
    run.write_text(json.dumps(stored))
    forget()
    desk.colours(desk.write("three.md", "Goodbye.", DAM), "--since", old)
    assert desk.judged == 2


def test_a_stance_that_was_edited_in_the_old_report_is_not_believed(desk):
    desk.write("library/survey.md", DAM)
    old = desk.saved("1.json", desk.write("one.md", TALLER))
    old.write_text(old.read_text().replace('"stance": "contradicts"', '"stance": "supports"'))
    assert desk.colours(desk.write("two.md", "Hello.", TALLER), "--since", old) == ["orange"]


def rule(desk, report, *arguments):
    options = ("--reason", "Checked.", "--library", desk.library, "--trust-library")
    ran = desk.run("rule", report, "line:1", *arguments, *options)
    assert ran.code == 0, ran.err


@pytest.mark.parametrize("undone_in", ["1.json", "2.json"])
def test_a_ruling_that_is_undone_in_one_version_is_undone_in_every_one(desk, undone_in):
    desk.write("library/memo.md", DAM, MEASURED)
    drafts = [desk.write(f"{name}.md", DAM, f"Take {name}.") for name in ("one", "two", "three")]
    first = desk.saved("1.json", drafts[0])
    rule(desk, first, "withdraw-colour")
    second = desk.saved("2.json", drafts[1], "--since", first)
    assert desk.colours(drafts[2], "--since", second) == ["grey"]
    assert desk.run("undo", desk.folder / undone_in, "--reason", "A slip.").code == 0
    assert desk.colours(drafts[1], "--since", first) == ["green"]
    assert [desk.colours(draft) for draft in drafts] == [["green"]] * 3


def test_an_editors_source_lapses_while_it_is_gone_or_not_trusted(desk):
    said = "Its crest stands far above the river."
    memo = desk.write("library/memo.md", said)
    old = desk.saved("1.json", desk.write("one.md", DAM))
    source = ("--url", "library:memo.md", "--sentence", said, "--stance", "supports")
    rule(desk, old, "add-source", *source)
    draft = desk.write("two.md", "Hello.", DAM)
    assert desk.colours(draft, "--since", old) == ["green"]
    assert desk.colours(draft, "--since", old, trust=False) == ["grey"]
    memo.unlink()
    assert desk.colours(draft, "--since", old) == desk.colours(desk.folder / "one.md") == ["grey"]
    assert "it has lapsed" in desk.check(draft).out
    desk.write("library/memo.md", said)
    assert desk.colours(draft) == ["green"]


def test_a_corrected_claim_is_checked_against_todays_library(desk):
    memo = desk.write("library/memo.md", TALLER, MEASURED)
    old = desk.saved("1.json", desk.write("one.md", DAM))
    rule(desk, old, "correct-claim", "--claim", TALLER)
    draft = desk.write("two.md", "Hello.", DAM)
    assert desk.colours(draft, "--since", old) == ["green"]
    memo.write_text(DAM)
    assert desk.colours(draft, "--since", old) == ["orange"]
