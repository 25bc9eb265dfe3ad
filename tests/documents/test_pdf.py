import pytest

from claimline.documents import pdf
from claimline.documents.tables import text_lines
from claimline.errors import BadInput
from claimline.inputs.captions import read_captions
from tests.support.samples.pdf import printed_pdf

PROSE = [
    "The survey covered every crossing that was built before the war and",
    "compared each with its drawings. By the measurements, the weir is",
    "310 metres long and is in good condition for a structure of its age.",
]


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET "


def shown(*pages):
    return list(text_lines(pdf.read(printed_pdf(*pages), max_pages=9, seconds=60).blocks))


@pytest.mark.parametrize(
    "bold",
    [
        at(100, 700, "88") + at(100.3, 700, "88"),
        at(100, 700, "88") + at(100.2, 700.2, "8") + at(105.8, 700.2, "8"),
    ],
    ids=["whole", "by the letter"],
)
def test_what_is_drawn_twice_is_read_once(bold):
    assert shown(
        at(60, 700, "It carries")
        + bold.replace("100", "104").replace("105", "109")
        + at(118, 700, "cars.")
    ) == ["It carries 88 cars."]


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("77 703 12 .6 re f", "It is 48 m."),
        ("77 703 m 89 703 l S", "It is 48 m."),
        ("77 698.5 12 .6 re f", "It is 52 48 m."),
        ("77 698 12 11 re f", "It is 52 48 m."),
        ("0 703 m 590 703 l S", "It is 52 48 m."),
    ],
    ids=["bar", "stroke", "underline", "highlight", "grid line"],
)
def test_only_words_that_are_struck_out_go(drawn, text):
    assert shown(at(60, 700, "It is 52 48 m.") + drawn) == [text]


@pytest.mark.parametrize("x", [30, 480])
@pytest.mark.parametrize("apart", [False, True])
def test_line_numbers_in_a_margin_join_no_figure(x, apart):
    numbers = [at(x, 700 - 22 * n, str(41 + n)) for n in range(3)]
    lines = [at(60, 700 - 22 * n, line) for n, line in enumerate(PROSE)]
    drawn = numbers + lines if apart else map(str.__add__, numbers, lines)
    assert shown("".join(drawn)) == [" ".join(PROSE)]


def test_a_tables_ranks_are_no_line_numbers_and_its_cells_keep_their_columns():
    rows = [("Rank", "Town", "Pupils"), ("1", "Ardle", "40"), ("2", "", "36"), ("3", "Vell", "9")]
    page = "".join(
        at(60 + 90 * x, 700 - 14 * y, cell) for y, r in enumerate(rows) for x, cell in enumerate(r)
    )
    assert shown(page) == ["Rank | Town | Pupils", "1 | Ardle | 40", "2 | | 36", "3 | Vell | 9"]


def test_an_accent_that_is_drawn_by_itself_joins_its_letter():
    page = "BT /F 10 Tf 60 700 Td [(Le lyc) -112 <b4> 444 (ee en ao) -112 <88> 444 (ut.)] TJ ET"
    assert shown(page) == ["Le lycée en août."]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("twenty-", "five", "twenty-five"),
        ("two-", "thirds", "two-thirds"),
        ("six-", "teen", "sixteen"),
        ("low-", "income", "low-income"),
        ("long-", "and", "long- and"),
        ("thous-", "and", "thousand"),
        ("to -", "12", "to -12"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_where_it_is_the_words_own(end, start, joined):
    assert shown([f"It came {end}", f"{start} in all."]) == [f"It came {joined} in all."]


def test_a_watermark_is_not_read():
    aslant = "BT /F 60 Tf .7 .7 -.7 .7 100 400 Tm (DRAFT 2) Tj ET"
    assert shown(at(60, 700, "It is tall.") + aslant) == ["It is tall."]


def test_a_pdf_is_a_draft_with_its_pages_as_places():
    first = at(60, 730, "The weir", 16) + at(60, 700, "It opened in 1961. It is about")
    said = read_captions(printed_pdf(first, ["nine metres tall. It is old."])).segments
    assert [(s.written.line, s.written.heading, s.text) for s in said] == [
        (1, "The weir", "It opened in 1961."),
        (1, None, "It is about nine metres tall."),
        (2, None, "It is old."),
    ]


def test_a_drafts_scanned_page_is_named_as_unread():
    scan = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"
    assert read_captions(printed_pdf(["It is tall."], [], scan)).unread[0].endswith("read: 3.")
    with pytest.raises(BadInput, match="no text layer"):
        read_captions(printed_pdf(scan))


def test_a_ruled_table_keeps_wrapped_and_merged_cells_whole():
    cells = [
        (50, 700, 20, ["Town"]),
        (150, 700, 20, ["Pupils"]),
        (50, 660, 40, ["Upper", "Ardle"]),
        (150, 680, 20, ["40"]),
        (150, 660, 20, ["36"]),
    ]
    page = "".join(
        f"{x} {y} 100 {height} re S "
        + "".join(at(x + 4, y + height - 14 * n, text) for n, text in enumerate(lines, 1))
        for x, y, height, lines in cells
    )
    assert shown(page) == ["Town | Pupils", "Upper Ardle | 40", "Upper Ardle | 36"]


def test_bullets_part_items_whether_they_are_typed_or_drawn():
    typed = at(50, 700, "• It has 3 gates") + at(50, 688, "• It has 4 towers")
    drawn = at(60, 676, "It has 5 locks") + "50 677 4 4 re f"
    assert shown(typed + drawn) == ["It has 3 gates", "It has 4 towers", "It has 5 locks"]
