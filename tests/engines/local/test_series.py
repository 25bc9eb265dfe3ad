"""The entailment model says whether a claim's other words change what is measured."""

import pytest

from tests.support.tables import Shelf

YEARS = "Town,2015,2020,2025\n"
FILES = {
    "a.csv": f"Unemployment rate (%)\n{YEARS}Norrick,12.4,9,6.2\nOrla,3,3,3\n",
    "b.csv": f"Share of electricity from solar (%)\n{YEARS}Norrick,2,5,8\nOrla,1,1,1\n",
    "c.csv": f"CO2 emissions from gas (tonnes)\n{YEARS}Norrick,900,800,700\nOrla,1,1,1\n",
    "d.csv": f"Growth of wool exports (%)\n{YEARS}Norrick,3,-2,1\nOrla,1,1,1\n",
}
CLAIMS = """
green  Norrick's unemployment rate clocked in at 9% in 2020.
orange It is a scandal that Norrick gets a pitiful 1% of its electricity from solar panels.
orange Despite the new mill, unemployment in Norrick has doubled since 2015.
green  Wool exports in Norrick shrank by 2% in 2020.
grey   Despite the new mill, unemployment in Norrick has halved since 2015.
grey   Teenage unemployment in Norrick was 30% in 2020.
grey   Rooftop solar makes 3% of the electricity in Norrick.
grey   A quarter of the energy we use in Norrick today comes from solar.
grey   Wind, hydro, and solar make 60% of the electricity in Norrick.
grey   At midday, the share of solar in Norrick's electricity is 60%.
grey   Norrick released 5,000 tonnes of carbon dioxide in 2020.
grey   The mayor said that unemployment in Norrick was 30% in 2020.
grey   It is a myth that unemployment in Norrick has doubled since 2015.
"""


@pytest.fixture(scope="module")
def shelf(tmp_path_factory, engine):
    return Shelf(tmp_path_factory.mktemp("tables"), FILES, engine=engine)


@pytest.mark.parametrize("line", CLAIMS.strip().split("\n"))
def test_a_series_decides_only_where_the_reading_means_what_the_claim_does(shelf, line):
    colour, claim = line.split(maxsplit=1)
    assert shelf.colour(claim) == colour
