from textwrap import wrap

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from claimline.documents.footnote_marks import without_footnote_marks
from claimline.errors import OutOfTime
from claimline.evidence.extract.pdf import read_pdf
from claimline.ports.budget import Budget
from claimline.ports.evidence import NotASource
from tests.support.samples.pdf import printed_pdf

FIRST = (
    "The Orla reservoir fell by two metres between June and September, according to the Water "
    "Office, after the driest summer since records began in 1921. It did not run dry."
)
SECOND = (
    "Farmers downstream will get a fifth less water next spring unless the autumn is wet. The "
    "office will review the allowance in February."
)
PAGE = ["Reservoir levels", *wrap(FIRST, 60), *wrap(SECOND, 60)]


@pytest.mark.parametrize("width", [38, 50, 60, 75])
def test_printed_lines_are_joined_into_paragraphs(width):
    found = read_pdf(
        printed_pdf(["Reservoir levels", *wrap(FIRST, width), "", "Outlook", *wrap(SECOND, width)])
    )
    assert found.text.split("\n") == ["Reservoir levels", FIRST, "Outlook", SECOND]


def test_a_sentence_runs_on_past_a_page_break_and_its_running_heads():
    lines = wrap(FIRST, 45)
    pages = [
        ["Water Office report", *part, f"Page {n}"] for n, part in enumerate([lines[:2], lines[2:]])
    ]
    assert read_pdf(printed_pdf(*pages)).text == FIRST


@pytest.mark.parametrize(
    "mark",
    [
        "/F 7 Tf 4 Ts (2) Tj 0 Ts /F 11 Tf",
        "4 Ts (2) Tj 0 Ts",
        "/F 7 Tf 4 Ts (2,13) Tj 0 Ts /F 11 Tf",
        "/F 7 Tf 4 Ts (b) Tj 0 Ts /F 11 Tf",
        "/F 7 Tf 136 4 Td (2) Tj /F 11 Tf 4 -4 Td",
        ".6 0 0 .6 196 704 Tm (2) Tj 1 0 0 1 200 700 Tm",
        "ET BT /F 7 Tf 196 704 Td (2) Tj ET BT /F 11 Tf 200 700 Td",
    ],
)
def test_a_footnote_mark_is_no_part_of_a_figure_however_it_is_raised(mark):
    page = f"BT /F 11 Tf 60 700 Td (The Orrin Dam employs 450) Tj {mark} ( people.) Tj ET"
    assert read_pdf(printed_pdf(page)).text == "The Orrin Dam employs 450 people."


def test_a_power_and_an_ordinal_keep_their_meaning():
    runs = ["On the 19", "th", " it held 10", "6", " m", "3", " of water.", "4"]
    shown = (f"/F {11 - n % 2 * 4} Tf {n % 2 * 4} Ts ({run}) Tj" for n, run in enumerate(runs))
    text = read_pdf(printed_pdf(f"BT 60 700 Td {' '.join(shown)} ET")).text
    assert text == "On the 19th it held 10⁶ m³ of water."


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("in 1961.¹² It", "in 1961. It"),
        ("the dam³⁻⁵ and 4.10² or 110² or 45 ² men", "the dam and 4.10 or 110 or 45 men"),
        ("3 × 10⁻⁴ m s⁻¹, 40km², 2⁶⁴, 12² = 144, ¹⁴C and ²³⁵U", None),
    ],
)
def test_raised_figures_stay_only_where_they_are_notation(text, read):
    assert without_footnote_marks(text) == (read or text)


def test_a_footnote_does_not_break_the_sentence_that_crosses_the_page():
    def page(lines, small):
        body = " ".join(f"({line}) Tj T*" for line in lines)
        notes = " ".join(f"({line}) Tj T*" for line in small)
        return f"BT /F 11 Tf 14 TL 60 700 Td {body} /F 8 Tf {notes} ET"

    lines, note = wrap(FIRST, 45), "Measured at the gauge."
    found = read_pdf(
        printed_pdf(
            page(lines[:2], [note, "Orla Ltd.", "- 1 -"]), page(lines[2:], ["Orla Ltd.", "- 2 -"])
        )
    )
    assert found.text == f"{FIRST}\n{note}"
    assert found.page_starts == ((0, 1), (FIRST.index(lines[2]), 2), (len(FIRST) + 1, 1))


def test_a_word_broken_over_a_page_is_mended_and_stays_on_the_first():
    found = read_pdf(printed_pdf(["They say that the well-known reser\xad"], [], ["voir is dry."]))
    assert found.text == "They say that the well-known reservoir is dry."
    assert found.page_starts == ((0, 1), (found.text.index("is dry"), 3))


def test_table_rows_at_the_edge_of_a_page_are_not_taken_for_running_heads():
    pages = [[*PAGE, "Orla 1921 14 12"], [*PAGE, "Orla 1922 11 19"]]
    assert "Orla 1922 11 19" in read_pdf(printed_pdf(*pages)).text


def test_a_broken_word_is_mended_and_a_compound_or_a_range_keeps_its_hyphen():
    lines = [
        "A long-term fall in the level of the reser-",
        "voir is expected, and a further long-",
        "term fall of something in the region of 10-",
        "20 metres.",
    ]
    assert read_pdf(printed_pdf(lines)).text == (
        "A long-term fall in the level of the reservoir is expected, and a further long-term fall "
        "of something in the region of 10-20 metres."
    )


@pytest.mark.parametrize(
    ("stored", "title"),
    [
        ("Orla in 2021", "Orla in 2021"),
        ("Microsoft Word - v3.docx", "Reservoir levels"),
        ("", "Reservoir levels"),
    ],
)
def test_the_title_is_the_stored_one_unless_that_is_a_file_name(stored, title):
    assert read_pdf(printed_pdf(PAGE, Title=stored)).title == title


def test_the_day_a_file_was_made_is_not_its_date_of_publication():
    assert read_pdf(printed_pdf(PAGE, CreationDate="D:20240102030405Z")).date is None
    assert read_pdf(printed_pdf([*PAGE, "Published: 4 March 2021"])).date == "2021-03-04"


@pytest.mark.parametrize(
    ("line", "own"),
    [
        ("Available at https://water.example/r.pdf", True),
        ("Available at: https://water.example/r.pdf.", True),
        ("https://water.example/r.pdf 1/3", True),
        ("Others disagree, see https://water.example/r.pdf", False),
    ],
)
def test_an_address_is_stated_only_when_given_as_the_documents_own(line, own):
    stated = read_pdf(printed_pdf([*PAGE, line])).stated_url
    assert stated == ("https://water.example/r.pdf" if own else None)


def test_a_cited_address_that_wraps_onto_its_own_line_is_not_the_documents():
    lines = [
        *PAGE,
        "For another view of these figures, see the report at",
        "https://other.example/r",
    ]
    assert read_pdf(printed_pdf(lines)).stated_url is None


def test_metadata_gives_the_doi_and_the_address():
    found = read_pdf(printed_pdf(PAGE, doi="10.5555/Orla", URL="https://water.example/r.pdf"))
    assert (found.doi, found.stated_url) == ("10.5555/orla", "https://water.example/r.pdf")


def test_a_pdf_that_only_restricts_editing_is_read():
    assert FIRST in read_pdf(printed_pdf(PAGE, password="")).text


@pytest.mark.parametrize(
    ("data", "reason", "cause"),
    [
        (printed_pdf([], ["2"]), "unreadable", "scan"),
        (printed_pdf(PAGE, password="secret"), "unreadable", "password"),
        (b"%PDF-1.7 and nothing else", "unreadable", "damaged"),
        (printed_pdf(["RETRACTED", *PAGE], Title="Orla"), "retracted", "retracted"),
    ],
    ids=["scan", "locked", "damaged", "retracted"],
)
def test_a_pdf_that_cannot_be_used_says_why(data, reason, cause):
    with pytest.raises(NotASource, match=cause) as refusal:
        read_pdf(data)
    assert refusal.value.reason == reason


def test_parsing_stops_when_time_is_up():
    with pytest.raises(OutOfTime):
        read_pdf(printed_pdf(PAGE), Budget(0))


WHOLE = printed_pdf(PAGE)


@settings(max_examples=25)
@given(st.integers(0, len(WHOLE)), st.binary(max_size=8))
@example(0, b"")
def test_a_damaged_pdf_gives_text_or_a_refusal(at, noise):
    try:
        assert read_pdf(WHOLE[:at] + noise + WHOLE[at + len(noise) :]).text
    except NotASource as refusal:
        assert refusal.reason == "unreadable"
        assert noise, "Nothing was damaged."
