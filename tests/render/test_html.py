import base64
import re

import lxml.html
import pytest

from claimline.render import export
from tests.support.samples.reports import FRAME, MARKUP, passage, report, varied, with_text


def page(of, **options):
    return lxml.html.fromstring(export(of, "html", **options).decode())


def words(element):
    return " ".join(element.text_content().split())


def test_the_score_stands_with_its_arithmetic_contradiction_and_coverage():
    score = words(page(varied()).find_class("score")[0])
    assert "33% 4 supporting sources ÷ 12 expected (2 × 6 coloured passages)" in score
    assert "Contradiction 33% 4 contradicting or qualifying ÷ 12 expected" in score
    assert "Coverage 6 of 9" in score


def test_with_no_colour_there_is_no_score_rather_than_zero():
    score = words(page(report(passage("The ferry ran."))).find_class("score")[0])
    assert "no score" in score and "0%" not in score


def test_the_uncertainty_note_is_last_and_cannot_be_folded():
    full = varied()
    last = page(full).find(".//main")[-1]
    assert [words(item) for item in last.iter("li")] == list(full.uncertainty)
    assert not list(last.iter("details"))


def test_colours_differ_in_words_and_shape_too():
    shown = page(varied())
    labels = [
        (words(label), label.get("class"))
        for label in shown.xpath("//article//*[starts-with(@class, 'label')]")
    ]
    assert len(dict(labels)) == len({label[0][1:] for label in labels}) == len(set(labels))
    shapes = {
        (r.get("class"), r.get("y"), r.get("height"))
        for r in shown.find_class("timeline")[0].iter("rect")
    }
    assert len({shape[1:] for shape in shapes}) == len(shapes) == 4


@pytest.mark.parametrize(
    ("kind", "flag"),
    [
        ("proposed", "Proposed, not checked"),
        ("context", "Context only"),
        ("community", "Added by a reader"),
        ("disputed", "Disputed"),
    ],
)
def test_a_source_that_is_not_plain_evidence_says_so(kind, flag):
    source = page(varied()).find_class(kind)[0]
    assert flag in words(source)
    assert "counted" not in source.classes


def test_the_risk_shows_its_parts_rubric_and_evidence():
    full = varied()
    risk = words(page(full).get_element_by_id("risk"))
    assert f"{full.risk.shown_band} {full.risk.score} of 100 1 contradicted claim" in risk
    assert all(text in risk for text in full.risk.rubric.values())
    assert full.risk.items and all(item.text in risk for item in full.risk.items)


def test_frames_are_inside_the_page_and_a_lost_one_is_said():
    [image] = page(varied(), frame={FRAME.sha256: b"jpeg"}.get).iter("img")
    assert image.get("src") == "data:image/jpeg;base64," + base64.b64encode(b"jpeg").decode()
    assert "not at hand" in words(page(varied(), frame=lambda name: None))


@pytest.mark.parametrize("teen", [False, True])
def test_markup_from_outside_stays_text(teen):
    shown = page(with_text(MARKUP, 'https://a.example/"><img src=x>'), teen=teen)
    assert words(shown.find(".//h1")) == words(shown.find(".//blockquote")) == MARKUP
    assert not shown.xpath("//img | //script | //*[@onerror]")


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JaVaScript:x", "data:text/html,x", "//a.example", "http://["]
)
def test_only_web_addresses_become_links(url):
    links = page(with_text("text", url)).xpath("//a/@href")
    assert links and all(link.startswith("#") for link in links)


def test_the_teen_page_has_no_figure_and_no_colour_outside_a_fold():
    shown = page(varied(), teen=True).find("body")
    assert not re.search(r"\d ?%|\bscore\b|\brisk\b|of 100", words(shown), re.IGNORECASE)
    coloured = shown.find_class("green") + shown.find_class("orange")
    assert coloured and all(label.xpath("ancestor::details[not(@open)]") for label in coloured)
