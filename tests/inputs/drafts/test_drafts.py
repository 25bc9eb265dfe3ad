"""Every line of a draft is said, or is named as left out."""

import pytest

from claimline.inputs.captions import read_captions

URL = "https://water.example/weir"
FIRST, CLAIM = "The weir is 9 metres tall.", "The lake supplies water to 70,000 people."


def said(text, name="a.md"):
    return [segment.text for segment in read_captions(text, name).segments]


@pytest.mark.parametrize(
    "between",
    [
        f"Source:\n{URL}\n\n{{}}",
        f"Sources\n{URL}\n{{}}",
        f"Source: {URL} {{}}",
        f"## Notes\n\n{{}} {URL}",
        f"## Sources\n\n- {URL}\n\n{{}}",
        "References\n\n{}",
        "<!-- check this ->\n\n{}\n\n<!-- and this -->",
        "%% check this\n\n{}",
        "```\ncode\n\n{}",
        "```\n{}\n```",
        "{}\n---",
        "## {}",
        "[NARRATOR: {}]",
        "".join(f"{'  ' * depth}- Point\n" for depth in range(30)) + "\n{}",
        "| Claim | Detail |\n|-|-|\n| {} | Much more is said of it in the yearly report. |",
        "![](data:image/png;base64," + "A" * 400_000 + ")\n\n{}",
    ],
    ids=range(16),
)
def test_no_markup_loses_a_claim(between):
    found = said(f"{FIRST}\n\n{between.format(CLAIM)}\n")
    assert found[0] == FIRST and sum(each.endswith(CLAIM) for each in found) == 1


@pytest.mark.parametrize(
    "line",
    [
        f"Sources: officials say that it supplies 70,000 people ({URL}).",
        f"Sources\n{URL}\nIt supplies 70,000 people {URL}",
        f"## Links\n\nIt [supplies 70,000 people]({URL})",
        f"## Notes\n\nVell et al. found that it supplies 70,000 people. {URL}",
        "| Player | Shots |\n|-|-|\n| Ana de la Vell | 70,000 |",
    ],
)
def test_a_figure_beside_a_source_is_said(line):
    assert "70,000" in said(f"{FIRST}\n\n{line}")[-1]


@pytest.mark.parametrize(
    "line",
    [
        f"Source: Water Office, yearly report of 4 May 2024, table 3, {URL}",
        f"Sources\n1. {CLAIM} Water Office, “The weir” {URL}",
        f"Sources\nWater Office, yearly report 2024\n{URL}",
    ],
)
def test_a_works_title_and_date_are_not_said(line):
    assert said(f"{FIRST}\n\n{line}", "a.txt") == [FIRST]


def test_prose_between_two_rules_is_no_front_matter():
    assert said(f"---\n\n{CLAIM}\n\n---\n\n{FIRST}") == [CLAIM, FIRST]


def test_a_numbered_line_that_nothing_cites_is_said():
    assert said(f"{FIRST}\n\n[1] {CLAIM} {URL}") == [FIRST, CLAIM]


def test_a_heading_that_states_something_is_checked_and_still_heads_its_part():
    first, second = read_captions(f"**The Lake Supplies 70,000 People**\n\n{FIRST}").segments
    assert first.text == first.written.heading == "The Lake Supplies 70,000 People"
    assert second.text == FIRST


def test_what_is_left_out_on_purpose_is_named_by_line():
    listed = f"## Sources\n- Vell, A. (2020). Weirs of the north.\n- {URL}"
    transcript = read_captions(f"{FIRST}\n\n[B-ROLL: the weir]\n\n```\nx = 1\n```\n{listed}")
    assert (transcript.text, transcript.unread) == (FIRST, ())
    assert transcript.warnings[0].endswith("lines 3, 6, 9 to 10.")


def test_each_figure_of_a_table_keeps_its_rows_and_columns_name():
    table = "| Weir | Height | Opened |\n|-|-|-|\n| Orla | 9 metres | 1936 |\n| Vell | | 1950 |"
    assert said(table) == ["Orla, Height: 9 metres", "Orla, Opened: 1936", "Vell, Opened: 1950"]


@pytest.mark.parametrize(
    "cited",
    [
        " (Okoro et al., 2019)",
        " (Vell & Rusk, 2020a, p. 4; Okoro, 2019)",
        " [3, 4]",
        " [@vell20]",
        f", see {URL}",
        "²",
    ],
)
def test_a_citation_is_no_part_of_a_claim(cited):
    assert said(f"It opened in 1834{cited}.") == ["It opened in 1834."]


@pytest.mark.parametrize("aside", ["(March 2019)", "(since 2019)", "(1834)", "(May 4, 2019)"])
def test_a_date_in_brackets_is_no_citation(aside):
    assert said(f"It is shut {aside}.") == [f"It is shut {aside}."]


@pytest.mark.parametrize("heading", ["{}", "## {}", "**{}**"])
def test_a_script_whose_headings_begin_with_a_time_is_a_draft(heading):
    text = f"{heading.format('0:00 Intro')}\n{FIRST}\n\n{heading.format('0:30 The lake')}\n{CLAIM}"
    found = [(s.written.heading, s.text) for s in read_captions(text).segments]
    assert found == [("Intro", FIRST), ("The lake", CLAIM)]
