from datetime import date

import pytest

from claimline.engines.chat.estimates import of_analysis
from claimline.engines.gemini.prices import price
from claimline.settings.engines import Gemini
from deploy.layout import ROOT


@pytest.mark.parametrize("minutes", [10, 60, 240])
def test_the_costs_page_gives_the_engine_s_own_estimates(minutes):
    settings = Gemini()
    listed, window = price(settings, date(2027, 1, 1)), settings.gemini_window_seconds
    costs = [listed.of(of_analysis(minutes * 60, window, watching=each)) for each in (False, True)]
    page = (ROOT / "docs" / "costs.md").read_text().splitlines()
    [row] = [line for line in page if line.startswith(f"| {minutes} minutes")]
    assert "| ${:.2f} | ${:.2f} |".format(*costs) in row
