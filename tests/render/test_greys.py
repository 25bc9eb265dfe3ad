"""What readers are shown of nearest sentences, resolved claims and own documents."""

import csv
import io
import json

import pytest

from claimline.cli.printing.timeline import show_card, show_report, show_teen_view
from claimline.method.report.card import card
from claimline.method.views.teen import teen_view
from claimline.render import export
from tests.support.samples.reports import mostly_grey, nearest, own, passage, report

REPORT = mostly_grey()
UNJUDGED = "not judged to confirm or contradict anything"


@pytest.fixture
def shown(capsys):
    def text(form, report, teen=False):
        if form != "terminal":
            return export(report, form, teen=teen).decode()
        show_teen_view(teen_view(report)) if teen else show_report(report)
        return " ".join(capsys.readouterr().out.split())

    return text


@pytest.mark.parametrize("teen", [False, True])
@pytest.mark.parametrize("form", ["terminal", "html", "markdown"])
def test_a_reader_is_shown_what_was_near_what_was_meant_and_where_a_receipt_is(shown, form, teen):
    text = shown(form, REPORT, teen)
    wanted = [nearest().quote, UNJUDGED, "We read “It” as “The ferry”.", "cours/le lac.pdf"]
    wanted += ["Page 3", "In French", "Too little checked to say"]
    assert [each for each in wanted if each not in text] == []
    assert [each for each in ("Routine", "usual care", "library:") if each in text] == []


def test_a_receipt_in_the_claims_language_does_not_say_so():
    french = report(passage("Le lac a baissé.", own()), video=REPORT.video.but(language="fr-CA"))
    page = export(french, "html").decode()
    assert '<blockquote dir="auto" lang="fr">' in page
    assert "In French" not in page


def test_a_card_shows_its_nearest_sentences(capsys):
    show_card(card(REPORT.passages[0]))
    text = " ".join(capsys.readouterr().out.split())
    assert UNJUDGED in text and nearest().quote in text


def test_a_nearest_sentence_is_no_row_of_the_table():
    near, _, cited = csv.DictReader(io.StringIO(export(REPORT, "csv").decode("utf-8-sig")))
    assert nearest().quote in near["nearest_not_judged"]
    assert (near["receipt"], near["stance"]) == ("", "")
    assert [cited[n] for n in ("file", "page", "link")] == ["cours/le lac.pdf", "3", ""]


def test_neither_nearest_sentences_nor_own_documents_reach_claimreview():
    assert REPORT.score.coloured == 1
    assert json.loads(export(REPORT, "claimreview")) == []
