"""Tables are read as people save them, or named and left out. All figures here are fictional."""

import json
from pathlib import Path

import pytest

from claimline.documents.sheets import MAX_ROWS
from tests.support.public_data import DATA, needs_data
from tests.support.samples import word
from tests.support.samples.pdf import printed_pdf
from tests.support.tables import Shelf, ods, xlsx

TRUE, FALSE = "Norrick had 12,400 visitors in 2015.", "Norrick had 6,200 visitors in 2015."
ROWS = [
    ["Town", "Year", "Visitors"],
    ["Norrick", 2015, 12400],
    ["Norrick", 2016, 9100],
    ["Orla", 2015, 6200],
]
SAVED = {
    "long.csv": "Town,Year,Visitors\nNorrick,2015,12400\nNorrick,2016,9100\nOrla,2015,6200\n",
    "order.csv": "Visitors,Town,Year\n１２４００,Norrick,2015\n300-,Orla,2015\n",
    "tabs.tsv": "Town\tYear\tVisitors\nNorrick\t2015\t12400\nOrla\t2015\t6200\n",
    "visitors.csv": "Town,2015,2016\nNorrick,12400,9100\nOrla,6200,:\n",
    "Visitors.csv": "Year,Norrick,Orla\n2015,12400,6200\n2016,9100,..\n",
    "title.csv": "Table 3: Visitors (thousands)\n\nTown,2015,2016\nNorrick (a),12.4,9.1\n"
    "Orla,6.2 p,:\n\n(a) Revised.\n",
    "padded.csv": 'Visitors,,\n,,\nTown,2015,2016\nNorrick,"12,400","9,100"\nOrla,"6,200",n/a\n'
    ",,\n",
    "commas.csv": "Town;Year;Visitors (thousands)\nNorrick;2015;12,4\nNorrick;2016;9,1\n"
    "Orla;2015;6,2\n",
    "spaces.csv": "sep=;\nTown;Year;Visitors\nNorrick;2015;12\u202f400\nOrla;2015;6 200\n",
    "dots.csv": "Town;Year;Visitors\nNorrick;2015;12.400,0\nOrla;2015;6.200,0\n",
    "two-rows.csv": "Town,Visitors,,Beds,\n,2015,2016,2015,2016\nNorrick,12400,9100,6200,7\n"
    "Orla,1,2,3,4\n",
    "once.csv": "Town,Year,Visitors\nNorrick,2014,11000\n,2015,12400\nOrla,2014,5000\n,2015,6200\n",
    "measures.csv": "Town,Indicator,Unit,Year,Value\nNorrick,Visitors,thousands,2015,12.4\n"
    "Norrick,Beds,number,2015,6200\n",
    "stacked.csv": "Beds\nTown,2015,2016\nNorrick,6200,7\n\nVisitors\nTown,2015,2016\n"
    "Norrick,12400,9100\n",
    "note.csv": "Town,Year,Visitors\nNorrick,2015,12.4\nOrla,2015,6.2\nFigures in thousands.\n",
    "dates.csv": "Date,Town,Visitors\n2014-01-01,Norrick,1\n2015-01-01,Norrick,12400\n"
    "2016-01-01,Norrick,3\n",
    "slashes.csv": "Date,Town,Visitors\n01/01/2014,Norrick,1\n01/01/2015,Norrick,12400\n"
    "01/01/2016,Norrick,3\n",
    "days.csv": "Visitors\nTown,1 Jan 2014,1 Jan 2015,1 Jan 2016\nNorrick,1,12400,3\n",
    "remarks.csv": "Year,Norrick visitors,Remarks\n2014,1,see over\n2015,12400,see over\n",
    "idle.csv": "Town,Year,Visitors,QA\nNorrick,2015,12400,checked\nOrla,2015,6200,checked\n",
    "constant.csv": "Name,Indicator,Year,Value\nNorrick,Visitors,2014,1\n"
    "Norrick,Visitors,2015,12400\n",
    "typed.csv": "Town,Year,Visitors\nNorrick,2014,1\nNORRICK.,2015,12400\nＮorrick,2016,3\n",
    "VISITORS.csv": "# Exported: 2024-01-05\nTown,2015,2016\nNorrick,12400,about 9\nOrla,6200,3\n",
    "book.xls": Path(__file__).with_name("visitors.xls").read_bytes(),
    "utf16.csv": "Town\tYear\tVisitors\r\nNorrick\t2015\t12400\r\nOrla\t2015\t6200\r\n".encode(
        "utf-16"
    ),
    "report.md": "# Tourism\n\nVisitors\n\n| Town | 2015 | 2016 |\n|---|---|---|\n"
    "| Norrick | 12,400 | 9,100 |\n",
    "page.html": "<title>Tourism</title><h2>Visitors</h2><table><tr><th>Town<th>2015<th>2016"
    "<tr><td>Norrick<td>12,400<td>9,100</table>",
}


def decides(shelf):
    return (shelf.colour(TRUE), shelf.colour(FALSE), shelf.library.skipped) == (
        "green",
        "orange",
        (),
    )


@pytest.mark.parametrize("name", SAVED)
def test_a_table_gives_the_same_result_however_it_is_saved(tmp_path, name):
    shelf = Shelf(tmp_path / "tables", {name: SAVED[name]})
    assert shelf.library.skipped == ()
    assert (shelf.colour(TRUE), shelf.colour(FALSE)) == ("green", "orange")


@pytest.mark.parametrize(("name", "write"), [("book.xlsx", xlsx), ("book.ods", ods)])
def test_a_workbook_is_read(tmp_path, name, write):
    write(tmp_path / name, ROWS)
    assert decides(Shelf(tmp_path / "tables", {name: (tmp_path / name).read_bytes()}))


def test_a_table_in_a_word_file_is_read(tmp_path):
    rows = (word.row(*map(str, row)) for row in ROWS)
    saved = word.docx_of(word.para("Tourism had a good decade."), word.table(*rows))
    assert decides(Shelf(tmp_path / "tables", {"report.docx": saved}))


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_in_a_pdf_is_read(tmp_path, ruled):
    page = "BT /F 10 Tf 50 760 Td (Tourism had a good decade.) Tj ET "
    for down, row in enumerate(ROWS):
        for across, cell in enumerate(row):
            x, y = 50 + 100 * across, 700 - 20 * down
            page += (
                f"{x} {y} 100 20 re S " * ruled + f"BT /F 10 Tf {x + 5} {y + 6} Td ({cell}) Tj ET "
            )
    assert decides(Shelf(tmp_path / "tables", {"report.pdf": printed_pdf(page)}))


@pytest.mark.parametrize(
    "dates",
    [
        ("28/02/2015", "05/03/2015", "05/04/2015"),
        ("2/28/2015", "3/5/2015", "4/5/2015"),
        ("01.12.2014", "01.03.2015", "01.04.2015"),
        ("12/01/2014", "03/01/2015", "04/01/2015"),
        ("1er février 2015", '"March 5, 2015"', "05-Apr-2015"),
    ],
)
def test_a_day_stands_for_its_month_where_the_table_shows_which_is_which(tmp_path, dates):
    rows = "".join(f"{day},{n}\n" for day, n in zip(dates, (100, 900, 300), strict=True))
    shelf = Shelf(tmp_path / "tables", {"a.csv": f"Date,Visitors\n{rows}"})
    assert shelf.colour("There were 900 visitors in March 2015.") == "green"


def test_a_text_on_every_row_is_part_of_what_is_measured(tmp_path):
    table = "Year,Disease,Deaths\n2014,Malaria,200\n2015,Malaria,300\n"
    shelf = Shelf(tmp_path / "tables", {"a.csv": table})
    assert shelf.colour("There were 300 malaria deaths in 2015.") == "green"
    assert shelf.colour("There were 9,000 deaths in 2015.") == "grey"


def test_merged_headings_and_cells_shown_as_percentages_are_read_as_shown(tmp_path):
    rows = [["Town", "Unemployment rate", ""], ["", 2015, 2016], ["Norrick", 0.124, 0.091]]
    xlsx(tmp_path / "book.xlsx", rows, merged=("A1:A2", "B1:C1"), percent=("B3", "C3"))
    shelf = Shelf(tmp_path / "tables", {"book.xlsx": (tmp_path / "book.xlsx").read_bytes()})
    assert shelf.colour("Unemployment in Norrick was 9.1% in 2016.") == "green"


def test_a_share_of_one_under_a_percent_sign_refutes_nothing(tmp_path):
    shelf = Shelf(
        tmp_path / "tables", {"a.csv": "Town,Year,Unemployment (%)\nNorrick,2016,0.091\n"}
    )
    assert shelf.colour("Unemployment in Norrick was 9.1% in 2016.") == "grey"


def test_a_data_package_gives_the_title_the_unit_and_the_address(tmp_path):
    def package(unit):
        sources = [{"path": "https://data.worldbank.org/fictional"}]
        resource = {"path": "t1.csv", "title": "Visitors", "unit": unit, "sources": sources}
        return {"datapackage.json": json.dumps({"resources": [resource]})}

    table = {"t1.csv": "Year,Norrick,Orla\n2015,12.4,6.2\n"}
    shelf = Shelf(tmp_path / "tables", table | package("thousands"), trusted=False)
    (source,) = shelf.card(TRUE).sources
    assert (source.url, source.tier, source.stance) == (
        "https://data.worldbank.org/fictional",
        1,
        "supports",
    )
    assert source.figures.cells[0].model_dump(exclude={"place"}) == {
        "row": "2015",
        "column": "Norrick",
        "period": "2015",
        "value": 12.4,
    }
    assert Shelf(tmp_path / "tables", package("millions")).colour(TRUE) == "orange"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Town;Year;Visitors\nNorrick;2015;12.400\n", "may have decimals or thousands"),
        ('Town,Year,Visitors\nNorrick,2015,12.4\nOrla,2015,"6,2"\n', "both decimal points"),
        ("Town,Year,Visitors\nNorrick,2015,12400\nNorrick,2015,6200\n", "two different values"),
        ("Town,Year,Visitors\nNorrick,2015,12,400\n", "more cells than there are headings"),
        ("Town,Date,Visitors\nNorrick,01/02/2015,12400\n", "write it as 2024-03"),
        ("Date,Visitors\n01/02/2015,1\n01/03/2015,2\n", "“01/02/2015” under “Date”"),
        ("Date,Visitors\n13/02/2015,1\n03/14/2015,2\n", "“13/02/2015” under “Date”"),
        ("Norrick,2015,12400\nOrla,2015,6200\n", "no row of headings"),
        ("Town,Mayor\nNorrick,Ada Finch\n", "no table of figures"),
        (
            "Town,Year,Visitors\n" + "Norrick,2015,1\n" * (MAX_ROWS + 1),
            "over the limit of 250,000 rows",
        ),
    ],
    ids=lambda text: text[-24:],
)
def test_a_table_that_is_not_understood_is_named_and_never_guessed_at(tmp_path, text, cause):
    shelf = Shelf(tmp_path / "tables", {"odd.csv": text, "other.md": "# Otters\n\nOtters swim."})
    (line,) = shelf.library.skipped
    assert line.startswith("odd.csv") and cause in line
    assert shelf.colour(TRUE) == "grey"


def test_a_workbook_that_is_damaged_or_vast_is_refused(tmp_path):
    xlsx(tmp_path / "vast.xlsx", ROWS, far="XFD1048576")
    files = {
        "bad.xlsx": b"PK\x03\x04 cut short",
        "vast.xlsx": (tmp_path / "vast.xlsx").read_bytes(),
    }
    damaged, vast = Shelf(tmp_path / "tables", files | {"a.csv": SAVED["long.csv"]}).library.skipped
    assert "damaged" in damaged and "over the limit" in vast


@pytest.mark.parametrize(
    "table",
    [
        "Town,2014,2015 (forecast)\nNorrick,11000,12400\n",
        "Town,2014,2015*\nNorrick,11000,12400\n* Projection.\n",
        "Town,2014,2015\nNorrick,11000,12400 f\n",
        "Town,Year,Value,Status\nNorrick,2014,11000,A\nNorrick,2015,12400,F\n",
    ],
)
def test_a_forecast_is_not_a_fact(tmp_path, table):
    shelf = Shelf(tmp_path / "tables", {"visitors.csv": table})
    assert (shelf.colour(TRUE), shelf.colour(FALSE)) == ("grey", "grey")
    assert shelf.colour("Norrick had 11,000 visitors in 2014.") == "green"


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    return Shelf(DATA / "tables", index=tmp_path_factory.mktemp("index"))


@needs_data
@pytest.mark.parametrize(
    ("file", "claim", "true", "false"),
    [
        ("life-expectancy", "Life expectancy in the United States was {} years in 2019.", 78.9, 70),
        (
            "marriage-survey",
            "In the 2017 marriage survey, {}% of New South Wales voted yes.",
            57.8,
            45,
        ),
        (
            "marriage-survey",
            "{}% of Australians voted no in the marriage law postal survey.",
            38.4,
            52,
        ),
        ("marriage-survey", "In Bennelong, {}% voted yes.", 49.8, 70),
        ("uk-inflation", "UK inflation was {}% in October 2024.", 2.3, 6),
        ("us-crime", "There were {} murders in the United States in 2016.", "17,250", "30,000"),
        (
            "us-crime",
            "The violent crime rate in the Northeast was {} per 100,000 in 2016.",
            317,
            500,
        ),
        ("world-bank-download", "In Angola the poorest 20% held {}% of income in 2018.", 3.8, 12),
        ("world-bank-reply", "France's GDP growth was {}% in 2001.", 1.9, 6),
        ("world-bank-unemployment", "Unemployment in Zimbabwe was {}% in 2021.", 9.5, 80),
    ],
)
def test_a_true_and_a_false_claim_are_decided_from_each_published_file(
    published, file, claim, true, false
):
    assert published.library.skipped == ()
    for figure, colour in ((true, "green"), (false, "orange")):
        card = published.card(claim.format(figure))
        assert card.colour == colour and file in card.sources[0].url


def test_the_folder_s_stamp_shows_any_change_or_says_that_it_might_not(tmp_path, monkeypatch):
    shelf = Shelf(tmp_path / "tables", {"a.csv": SAVED["long.csv"]})
    assert shelf.library.stamp is None
    monkeypatch.setattr("claimline.evidence.library._folder._CLOCK_TICK_NS", -(10**12))
    stamps, inner = [shelf.library.stamp], tmp_path / "tables" / "more"
    inner.mkdir()
    (inner / "loop").symlink_to(inner.parent)
    assert shelf.library.stamp == stamps[0]
    for text in ("Year,Beds\n", "Year,Beds\n2015,1\n"):
        (inner / "b.csv").write_text(text)
        stamps.append(shelf.library.stamp)
    (inner / "b.csv").rename(inner / "c.csv")
    assert len({None, *stamps, shelf.library.stamp}) == 5
