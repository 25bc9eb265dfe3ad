"""A table's chart, in the client and in the exported page."""

from playwright.sync_api import expect

from claimline.render import export
from tests.support.public_data import ROOT
from tests.support.samples.reports import passage, report
from tests.support.tables import Shelf
from tests.web.serving import serve_report
from tests.web.steps import assert_accessible

CLAIMS = (
    "Unemployment in the Alder Valley fell by 50% between 2015 and 2025.",
    "Unemployment in the Alder Valley was 12.7% in 2015.",
    "Unemployment was lower in the Alder Valley than in Norrick in 2018.",
)


def marks(page):
    """Return each chart's label, and where its lines and marks fall."""
    return page.locator(".chart svg").evaluate_all(
        """charts => charts.map(chart => [
          chart.getAttribute("aria-label"),
          [...new Set([...chart.querySelectorAll("polyline, circle, path, line")].map(mark => {
            const {x, y, width, height} = mark.getBBox();
            return [mark.tagName, ...[x, y, width, height].map(n => Math.round(n / 4))].join();
          }))],
        ])"""
    )


def test_the_client_and_the_export_draw_the_same_accessible_charts(page, site, tmp_path):
    table = (ROOT / "examples" / "library" / "unemployment.csv").read_text()
    shelf = Shelf(tmp_path / "tables", {"jobs.csv": table})
    cards = map(shelf.card, CLAIMS)
    checked = report(
        *(passage(c.claim, *c.sources, nearest=c.nearest, trail=c.trail) for c in cards)
    )
    serve_report(page, checked)
    page.goto(f"{site}/#video=lake")
    expect(page.locator(".chart svg")).to_have_count(3)
    expect(page.locator(".chart .claimed")).to_have_count(2)
    assert_accessible(page)
    drawn = marks(page)
    assert drawn[0][0].endswith("2013 to 2025. 12.4 in 2015, 6.2 in 2025: down 50%.")
    (saved := tmp_path / "report.html").write_bytes(export(checked, "html"))
    page.goto(saved.as_uri())
    assert marks(page)[:3] == drawn
