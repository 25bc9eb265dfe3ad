"""What each kind of claim comes to against a table. All figures here are fictional."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tables import Shelf

YEARS = range(1980, 2026)
G7 = {
    "Canada": 6,
    "France": 9,
    "Germany": 3,
    "Italy": 12,
    "Japan": 2.5,
    "United Kingdom": 4,
    "United States": 5,
}


def wide(columns):
    rows = (
        ",".join(map(str, [year, *(round(of(year), 2) for of in columns.values())]))
        for year in YEARS
    )
    return "\n".join([",".join(["Year", *columns]), *rows])


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    flat = {place: lambda _, rate=rate: rate for place, rate in G7.items()}
    spain = {"Spain": lambda year: 12.4 - 0.62 * abs(year - 2015) if year > 2005 else 7}
    months = "".join(
        f"{y}-{m:02},{y - 2020 + m / 10}\n" for y in (2023, 2024, 2025) for m in range(1, 13)
    )
    files = {
        "a.csv": "Unemployment rate (%)\n" + wide(flat | spain),
        "b.csv": "Youth unemployment rate (%)\n"
        + wide({"Greece": lambda _: 30, "Spain": lambda _: 26}),
        "c.csv": "Government debt (€ billion)\n"
        + wide({"France": lambda y: 1000 + 100 * max(y - 2005, 0), "Italy": lambda _: 1500}),
        "d.csv": "Homicides per 100,000 people\n"
        + wide({"France": lambda _: 1.2, "Italy": lambda _: 0.5}),
        "e.csv": "GDP (constant 2015 US$ billion)\n"
        + wide({"France": lambda y: 2000 * 1.02 ** (y - 2015), "Italy": lambda _: 1}),
        "f.csv": "Oil production (terawatt-hours)\n"
        + wide({"Norway": lambda y: 3000 - y, "Italy": lambda _: 50}),
        "refugees.csv": "Refugees\n" + wide({"Syria": lambda _: 20_000, "Italy": lambda _: 9000}),
        "uk-inflation.csv": "Month,Value\n" + months,
        "mill.csv": "Year,Exports,Imports\n2020,400,100\n2021,800,90\n",
    }
    return Shelf(tmp_path_factory.mktemp("tables"), files)


CLAIMS = """
green  Unemployment in Spain was 12.4% in 2015.
green  Spain's jobless rate was about 12% in 2015.
green  Spanish unemployment was over 10 percent in 2015.
green  Unemployment in Spain is 6.2%.
green  Unemployment in Spain was 6.8% last year.
close  Unemployment in Spain was 12.7% in 2015.
close  Unemployment in Spain was 11.8% in 2015.
orange Unemployment in Spain was 20% in 2015.
orange Unemployment in Spain was below 8% in 2015.
orange Unemployment in Spain was not 12.4% in 2015.
green  Unemployment in Spain has fallen by 50% since 2015.
green  Unemployment in Spain has halved since 2015.
green  Unemployment in Spain fell by 6.2 percentage points between 2015 and 2025.
green  Unemployment in Spain fell from 12.4% in 2015 to 6.2% in 2025.
green  Unemployment in Spain has fallen from 12.4% to 6.2% since 2015.
green  Unemployment in Spain has fallen every year since 2015.
green  Unemployment in Spain is lower than it was ten years ago.
green  Unemployment in Spain is falling.
green  Unemployment in Spain rose in the 2000s.
orange Unemployment in Spain has risen over the past decade.
orange Unemployment in Spain has not fallen since 2015.
orange Unemployment in Spain has fallen every year since 2010.
orange Unemployment in Spain has fallen by 10% since 2015.
green  France's public debt has tripled since 2005.
green  France's public debt has more than doubled since 2005.
orange France's public debt has doubled since 2020.
green  France's public debt is €3 trillion.
green  France's public debt has grown by €1 trillion since 2015.
grey   France's public debt is $3 trillion.
grey   France's public debt has doubled.
grey   France's public debt has grown by 5% a year since 2005.
green  Unemployment is higher in France than in Germany.
green  France has overtaken Germany in unemployment.
orange Unemployment is lower in France than in Germany.
green  Unemployment in France is three times as high as in Germany.
green  Italy has the highest unemployment in the G7.
green  France has the second-highest unemployment rate in the G7.
green  Japan has the lowest unemployment of any G7 country.
orange Germany has the highest unemployment in the G7.
grey   Italy has the highest unemployment in Europe.
grey   Germany has the highest unemployment in the world.
green  Unemployment in Spain is at its lowest since 2010.
green  Unemployment in Spain hit a record high in 2015.
green  France's public debt is at an all-time high.
orange Unemployment in Spain is the highest in ten years.
grey   Unemployment in Spain is at its lowest since 1970.
grey   Spain has seen the biggest fall in unemployment since 2010.
green  Youth unemployment in Spain was 26% in 2015.
grey   Youth unemployment in France was 9% in 2015.
grey   Unemployment in Greece was 30% in 2015.
grey   Unemployment among graduates in Spain was 3% in 2015.
grey   Unemployment in northern Spain was 3% in 2015.
grey   Long-term unemployment in Spain was 3% in 2015.
grey   Unemployment benefits in Spain have risen since 2015.
grey   Employment in Spain has risen since 2015.
grey   There were 3 million unemployed in Spain in 2015.
grey   Unemployment in Spain was 30% in April 2015.
grey   Unemployment was 12.4% in 2015.
grey   Unemployment in Spain was 20%.
grey   Unemployment in Spain will be 20% in 2025.
grey   Unemployment in Spain has halved since 2015 because of the reform.
orange Unemployment in Spain has doubled since 2015 because of the reform.
orange Unemployment in Spain rose to 40% under President Finch.
grey   Unemployment in Spain rose to 12% under President Finch.
grey   France's public debt is 110% of GDP.
green  The murder rate in France was 1.2 per 100,000 in 2020.
green  France had 12 homicides per million people in 2020.
grey   France had 800 homicides in 2020.
grey   France's GDP was $2.9 trillion in 2015.
green  The French economy grew by 2% in 2019.
green  UK inflation was 4.3% in March 2024.
orange UK inflation was 9% in March 2024.
close  UK inflation was 4.2% in 2024.
green  UK inflation averaged 4.65% in 2024.
grey   French inflation was 4.3% in March 2024.
green  Oil production in Norway has fallen since 2010.
orange Oil production in Norway has sadly failed to fall since 2010.
grey   Far-right unemployment in Spain has risen since 2015.
orange There were 600,000 refugees in Syria in 2020.
grey   There were 600,000 Syrian refugees in 2020.
green  Average unemployment in Spain fell from 12.4% in 2015 to 6.2% in 2025.
green  The mill's exports doubled in 2021.
orange Imports rose between 2020 and 2021.
"""
FRENCH = """
green  Le taux de chômage en Espagne était de 12,4 % en 2015.
orange Le chômage espagnol était de 20 % en 2015.
green  Le chômage en Espagne a baissé de 50 % depuis 2015.
green  Le chômage en Espagne a été divisé par deux en dix ans.
green  Le chômage en Espagne est passé de 12,4 % en 2015 à 6,2 % en 2025.
orange Le chômage a augmenté en Espagne depuis 2015.
green  La dette publique de la France a triplé depuis 2005.
green  La dette publique française atteint 3 000 milliards d'euros.
green  Le chômage est plus élevé en France qu'en Allemagne.
orange Le chômage est plus faible en France qu'en Allemagne.
green  L'Italie a le taux de chômage le plus élevé du G7.
green  Le chômage en Espagne est au plus bas depuis 2010.
grey   Le chômage des jeunes en France était de 9 % en 2015.
green  Le chômage des jeunes en Espagne était de 26 % en 2015.
"""


@pytest.mark.parametrize(
    ("language", "line"),
    [
        (code, line)
        for code, text in (("en", CLAIMS), ("fr", FRENCH))
        for line in text.strip().split("\n")
    ],
)
def test_a_claim_gets_the_colour_that_the_cells_give(shelf, language, line):
    colour, claim = line.split(maxsplit=1)
    assert (
        shelf.colour(claim, "2025-03-01" if "last year" in claim else "2026-03-01", language)
        == colour
    )


def test_with_no_period_the_latest_that_had_ended_is_used_and_named(shelf):
    (source,) = shelf.card("Unemployment in Spain is 12.4%.", "2016-06-01").sources
    assert (source.stance, source.figures.working) == ("supports", "12.4 in 2015.")
    assert shelf.colour("Unemployment in Spain was 11.8% in 2016.", "2016-06-01") == "grey"
    assert shelf.colour("Unemployment in Spain is 20%.", "2035-01-01") == "grey"


def test_the_receipt_is_the_cells_and_the_working(shelf):
    (source,) = shelf.card("Unemployment in Spain has halved since 2015.").sources
    assert source.receipt.quote == "2015, Spain: 12.4 (%); 2025, Spain: 6.2 (%)"
    (source,) = shelf.card("Unemployment in Spain has fallen since 2015.").sources
    assert source.figures.working == "12.4 in 2015, 6.2 in 2025: down 50%."


@pytest.mark.parametrize(
    "claim",
    ["Youth unemployment in France was 20% in 2015.", "Unemployment in France was 9.3% in 2015."],
)
def test_a_grey_shows_the_nearest_series_with_the_claim_marked(shelf, claim):
    card = shelf.card(claim)
    figures = card.nearest[0].figures
    assert (card.colour, figures.series, figures.cells[0].value) == ("grey", "Unemployment rate", 9)
    assert figures.claimed[0].period == "2015" and ("2015", 9) in figures.lines[0].points


def test_the_context_may_give_the_place_or_narrow_the_subject(shelf):
    claim = "Unemployment was 12.4% in 2015."
    assert shelf.colour(claim, context="Look at Spain.") == "green"
    assert shelf.colour(claim, context="Look at graduates in Spain.") == "grey"


_VALUES = st.lists(st.integers(200, 90_000).map(lambda n: n / 10), min_size=6, max_size=6)


@settings(max_examples=25)
@given(
    _VALUES,
    st.sampled_from(["long", "years", "towns"]),
    st.booleans(),
    st.booleans(),
    st.integers(0, 2),
)
def test_no_generated_table_gives_a_wrong_colour(values, layout, decimal_comma, thousands, at):
    years, towns = (2018, 2019, 2020), {"Norrick": values[:3], "Orla": values[3:]}
    rows = {
        "long": [
            ["Town", "Year", "Value"],
            *([t, y, v] for t in towns for y, v in zip(years, towns[t], strict=True)),
        ],
        "years": [["Town", *years], *([town, *each] for town, each in towns.items())],
        "towns": [["Year", *towns], *zip(years, *towns.values(), strict=True)],
    }[layout]
    text = "\n".join(";".join(map(str, row)) for row in rows).replace(
        ".", "," if decimal_comma else "."
    )
    title = "Wheat production (thousand tonnes)" if thousands else "Wheat production (tonnes)"
    ours, theirs, year = towns["Norrick"], towns["Orla"], years[at]
    tonnes, subject = ours[at] * (1000 if thousands else 1), "Wheat production in Norrick"
    with tempfile.TemporaryDirectory() as folder:
        shelf = Shelf(Path(folder) / "tables", {"t.csv": f"{title}\n{text}"})
        assert shelf.colour(f"{subject} was {tonnes:,.1f} tonnes in {year}.") == "green"
        assert shelf.colour(f"{subject} was {500 * tonnes:,.0f} tonnes in {year}.") == "orange"
        assert (
            shelf.colour(f"Barley production in Norrick was {tonnes:,.1f} tonnes in {year}.")
            == "grey"
        )
        for claim, is_true in {
            f"{subject} rose between 2018 and 2020.": ours[2] > ours[0],
            f"{subject} fell in 2019.": ours[1] < ours[0],
            f"{subject} was higher than in Orla in {year}.": ours[at] > theirs[at],
            f"{subject} was over {theirs[at]:,.1f} tonnes in {year}.": tonnes >= theirs[at],
            f"{subject} more than doubled between 2018 and 2020.": ours[2] >= 2 * ours[0],
        }.items():
            assert shelf.colour(claim) in ("green" if is_true else "orange", "close")
