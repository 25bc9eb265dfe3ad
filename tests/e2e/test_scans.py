"""A scanned PDF in the library."""

import io
import sys

import pytest
from pypdf import PdfWriter
from reportlab.pdfgen.canvas import Canvas

from claimline import Claimline, export
from claimline.documents.pictures import ocr
from tests.support.desk import BRIDGE, DAM, TALLER
from tests.support.samples.screen import Caption, picture
from tests.support.vendors import gemini as model


@pytest.fixture
def checker(desk):
    """Its library has a report whose first page is a scan, and whose second is text."""
    lines = [
        Caption("Valley works", y=0.1, size=40),
        Caption(DAM.replace(" m", "\nm"), y=0.3, size=26),
    ]
    scan, typed, pdf = io.BytesIO(), io.BytesIO(), PdfWriter()
    picture(lines, (850, 1100), "light").rotate(0.7, fillcolor="white").save(scan, "PDF")
    (canvas := Canvas(typed)).drawString(72, 700, BRIDGE)
    canvas.save()
    pdf.append(scan)
    pdf.append(typed)
    pdf.write(desk.library / "works.pdf")
    return lambda: Claimline(library=desk.library, trust_library=True)


def test_a_scan_is_read_once_the_extra_is_there_and_its_receipt_says_so(checker, monkeypatch):
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "rapidocr", None)
        report = checker().check_text(f"{TALLER} {BRIDGE}")
    assert [each.colour for each in report.passages] == ["grey", "green"]
    assert report.left_out[0].endswith('pip install ".[media]"')

    report = checker().check_text(f"{TALLER} {BRIDGE}")
    receipts = [each.sources[0].receipt for each in report.passages]
    found = [(each.quote, each.page, each.text_kind) for each in receipts]
    assert found == [(DAM, 1, "scan"), (BRIDGE, 2, "page")]
    assert (report.passages[0].colour, report.left_out) == ("orange", ())
    assert export(report, "html").count(b"Read from a scan by a machine") == 1
    assert checker().audit(report).agrees


def test_a_doubtful_figure_in_a_scan_gives_no_colour(checker, desk, monkeypatch):
    monkeypatch.setattr(ocr, "_SURE_OF_A_FIGURE", 2)
    desk.world.gemini.judge = lambda asked: [
        model.finding(1, "contradicts", DAM.replace("168", "[illegible]"))
    ]
    card = checker().claim(TALLER)
    assert (card.colour, card.sources) == ("grey", ())
    assert "no_receipt" in {each.reason for each in card.trail.rejected}
