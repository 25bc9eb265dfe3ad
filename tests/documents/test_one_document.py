"""One fictional document, saved four ways, gives the same sentences and figures."""

import pytest

from claimline.evidence.library._folder import File
from claimline.evidence.library._formats import read_file
from claimline.inputs.captions import read_captions
from tests.support.samples.pdf import printed_pdf
from tests.support.samples.word import docx_of, para, row, run, table

ROWS = [("Weir", "Height"), ("Orla", "9 metres"), ("Vell", "4.5 metres")]
SAVED = {
    "a.md": (
        b"# The Orla weir\n\nIt holds 10<sup>6</sup> litres.<sup>2</sup>\n\n"
        b"It is ~~90~~ 68 metres long.\n\n| Weir | Height |\n|-|-|\n"
        b"| Orla | 9 metres |\n| Vell | 4.5 metres |\n"
    ),
    "a.html": (
        "<!doctype html><h1>The Orla weir</h1><p>It holds 10<sup>6</sup> litres.<sup>2</sup>"
        "<p>It is <del>90</del> 68 metres long.<table>"
        + "".join(f"<tr><td>{name}<td>{height}" for name, height in ROWS)
    ).encode(),
    "a.docx": docx_of(
        para("The Orla weir", look='<w:pStyle w:val="Heading1"/>'),
        para(
            "It holds 10",
            run("6", '<w:vertAlign w:val="superscript"/>'),
            " litres.",
            run("2", '<w:vertAlign w:val="superscript"/>'),
        ),
        para("It is ", run("90", "<w:strike/>"), " 68 metres long."),
        table(*(row(*cells) for cells in ROWS)),
    ),
    "a.pdf": printed_pdf(
        "BT /F 16 Tf 60 760 Td (The Orla weir) Tj /F 10 Tf 0 -30 Td (It holds 10) Tj "
        "4 Ts (6) Tj 0 Ts ( litres.) Tj 4 Ts (2) Tj 0 Ts 0 -30 Td (It is 90 68 metres long.) Tj "
        "90 -16 Td "
        + "".join(f"-90 -14 Td ({name}) Tj 90 0 Td ({height}) Tj " for name, height in ROWS)
        + "ET 77 703 12 .6 re f"
    ),
}
PROSE = ["It holds 10⁶ litres.", "It is 68 metres long."]


@pytest.mark.parametrize("name", SAVED)
def test_as_a_draft(name):
    said = read_captions(SAVED[name], name).segments
    assert [s.text for s in said] == [*PROSE, "Orla, Height: 9 metres", "Vell, Height: 4.5 metres"]
    assert said[0].written.heading == "The Orla weir"


@pytest.mark.parametrize("name", SAVED)
def test_as_a_source(name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[name])
    [contents] = read_file(File(tmp_path / name, name), 0, 1)
    [part] = contents.parts
    lines = part.text.removeprefix("The Orla weir\n").split("\n")
    assert (part.title, lines) == ("The Orla weir", [*PROSE, *map(" | ".join, ROWS)])
