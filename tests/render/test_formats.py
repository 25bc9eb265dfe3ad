import csv
import io
import json

import lxml.html
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from claimline.errors import BadInput
from claimline.inputs.captions import read_captions
from claimline.method.report.report import Report, Video
from claimline.render import FORMATS, export
from tests.support.samples.reports import MARKUP, passage, report, varied, with_text

PUNCTUATED = st.text("\\`*_[]()<>&|~#!-+=.:1a \n;", min_size=1, max_size=12).filter(str.strip)


def rows(of, delimiter=",", **options):
    text = export(of, "csv", **options).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))


def rendered(of):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return lxml.html.fromstring(parser.render(export(of, "markdown").decode()))


@pytest.mark.parametrize("teen", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_report_exports_and_a_full_one_holds_its_claims(format, teen):
    assert export(report(), format, teen=teen)
    assert b"The Orrin dam is 168 metres tall." in export(varied(), format, teen=teen)


@pytest.mark.parametrize("format", FORMATS)
def test_no_teen_export_holds_a_figure_of_ours(format):
    text = export(varied(), format, teen=True).decode().rpartition("</style>")[2].lower()
    assert not [word for word in ("33%", "83%", "score", "6 of 9", "0.42") if word in text]


@pytest.mark.parametrize("format", ["html", "markdown", "vtt", "claimreview"])
def test_an_unfinished_report_says_so(format):
    assert b"has not finished" in export(varied(status="verifying"), format)


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(BadInput, match="html, markdown, csv"):
        export(varied(), "pdf")


def test_json_reads_back_as_the_same_report():
    assert Report.model_validate_json(export(varied(), "json")) == varied()


def test_csv_has_a_row_for_each_source_and_keeps_its_accents():
    assert export(varied(), "csv").startswith(b"\xef\xbb\xbf")
    header, *body = rows(varied())
    table = [dict(zip(header, row, strict=True)) for row in body]
    assert len(table) == sum(len(p.sources) or 1 for p in varied().passages)
    assert (table[1]["publisher"], table[1]["counted"]) == ("Vallée Herald", "true")
    assert table[1]["receipt"] == "The lake fell two metres in 2021."


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1+A1", "@SUM(A1)", "\t=1", "\r\n=1", "＝1", "a;=1+1", "\x00=1"]
)
def test_no_csv_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(text, delimiter):
    cells = [cell for row in rows(with_text(text), delimiter) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@＝\t\r"))]


def test_the_track_reads_back_as_one_caption_for_each_claim():
    claims = [p for p in varied().passages if p.checkable]
    segments = read_captions(export(varied(), "vtt"), "track.vtt").segments
    assert [(s.start, s.end) for s in segments] == [(p.start, p.end) for p in claims]
    assert segments[1].text.startswith("! Contradicted — The Orrin dam is 168 metres tall.")


def test_outside_text_cannot_start_a_cue_or_a_tag():
    text = "a\n\n00:00:01.000 --> 00:00:02.000\n<b>b</b> & c"
    track = export(with_text(text, grey_too=False), "vtt")
    assert track.count(b"-->") == 1
    [segment] = read_captions(track, "track.vtt").segments
    assert " ".join(text.split()) in segment.text


@given(PUNCTUATED)
@example(MARKUP)
@example("1. one")
@example("![a](https://a.example/b.png)")
def test_markdown_keeps_outside_text_as_text(text):
    shown, plain = rendered(with_text(text)), rendered(with_text("text"))
    assert [each.tag for each in shown.iter()] == [each.tag for each in plain.iter()]
    assert shown.find(".//h1").text == " ".join(text.split())


def test_a_markdown_link_cannot_be_closed_early():
    links = rendered(with_text("text", "https://a.example/x_(y) [z](javascript:1)")).xpath("//a")
    assert links and all(link.get("href").startswith("https://a.example/x_") for link in links)


def test_claimreview_covers_each_coloured_claim_once_with_its_receipts():
    video = Video(id="Qw3_rT-9xYz", youtube_id="Qw3_rT-9xYz", title="The lake", duration=220)
    full = varied(video=video)
    reviews = json.loads(export(full, "claimreview", page_url="https://checks.example/lake"))
    assert len(reviews) == full.score.coloured
    first = reviews[0]
    assert (first["@context"], first["@type"]) == ("https://schema.org", "ClaimReview")
    assert first["url"] == "https://checks.example/lake?passage=p0#p0"
    assert first["claimReviewed"] == "Lake Orrin fell two metres in 2021."
    assert first["reviewRating"]["alternateName"] == "Supported"
    assert [clip["url"][-6:] for clip in first["itemReviewed"]["appearance"]] == [
        "z&t=0s",
        "t=200s",
    ]
    assert [work["publisher"]["name"] for work in first["citation"]] == [
        "Orrin Water Office",
        "Vallée Herald",
    ]
    for review in reviews:
        assert "automated" in review["author"]["name"]
        assert all(work["hasPart"]["text"] for work in review["citation"])


def test_a_colour_with_no_receipt_gets_no_claimreview():
    grey = report(passage("The ferry ran."))
    edited = grey.but(passages=(grey.passages[0].but(colour="orange", label="contradicted"),))
    assert json.loads(export(edited, "claimreview")) == []


def test_claimreview_can_sit_in_a_script_element():
    data = export(with_text(MARKUP), "claimreview")
    assert b"<" not in data
    assert json.loads(data)[0]["claimReviewed"] == MARKUP
