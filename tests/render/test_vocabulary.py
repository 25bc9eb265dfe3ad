"""Readers get one phrase for a claim, wherever they read it."""

import csv
import io

from claimline.cli.printing.timeline import show_card, show_teen_view
from claimline.method.report.card import card
from claimline.method.views.teen import teen_view
from claimline.render import export
from tests.support.samples.reports import passage, source, varied


def test_the_terminal_does_not_tick_a_claim_and_call_it_unverifiable(capsys):
    show_card(card(passage("It fell.", source("Lake Trust"))))
    shown = capsys.readouterr().out
    assert "✓ Backed by one source" in shown and "unverifiable" not in shown.lower()


def test_a_verdict_with_no_receipt_is_still_told(capsys):
    show_card(card(passage("It fell."), stray=["contradicts"]))
    shown = capsys.readouterr().out
    assert "Its sources could not be shown" in shown and "Verdict: false, low confidence" in shown


def test_an_opinion_has_no_verdict_in_a_spreadsheet():
    rows = csv.DictReader(io.StringIO(export(varied(), "csv").decode("utf-8-sig")))
    told = {(row["kind"], bool(row["verdict"]), bool(row["label"])) for row in rows}
    assert told == {("fact", True, True), ("opinion", False, False)}


def test_a_worksheet_asks_everything_before_it_answers_anything(capsys):
    view = teen_view(varied())
    show_teen_view(view)
    for text in (export(varied(), "markdown", teen=True).decode(), capsys.readouterr().out):
        questions, answers = " ".join(text.split()).split(" Answers ")
        for each in filter(lambda each: each.checkable, view.passages):
            assert each.question.text in questions
            for told in (each.phrase.text, *(s.receipt.quote for s in each.sources if s.receipt)):
                assert told in answers and told not in questions
