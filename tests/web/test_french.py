"""Every string of the client, and every sentence of the method, has its French."""

import re
from typing import get_args

import pytest

from claimline.api.site import FOLDER
from claimline.method.card import card
from claimline.method.passage import Check, Harm, Kind
from claimline.method.refusals import REFUSALS
from claimline.method.report import Observed, Video
from claimline.method.source import Search, Trail, Votes
from claimline.method.teen import PHRASES, QUESTIONS, teen_view
from tests.support.reports import ENGINE, nearest, own, passage, report, source, varied

STRING = r'"((?:[^"\\]|\\.)*)"'
RETELL = """async ([texts, names]) => {
  const { retell } = await import("/js/fr/french.js");
  const shown = (node) => (node.lang ? `<en>${node.textContent}</en>` : node);
  return texts.map((text) => retell(text, names).map(shown).join(""));
}"""


def catalogue(*names):
    text = "".join((FOLDER / "js" / "fr" / name).read_text("utf-8") for name in names)
    return dict(re.findall(rf"^  {STRING}: {STRING},$", text, re.MULTILINE))


@pytest.fixture
def retell(page, site):
    page.goto(site)
    return lambda texts, names=(): page.evaluate(RETELL, [list(texts), list(names)])


def test_the_catalogue_holds_exactly_the_strings_that_the_client_uses():
    code = "".join(file.read_text("utf-8") for file in FOLDER.rglob("*.js"))
    calls = re.findall(rf'\bt\({STRING}|\btn\([^"]*{STRING}, {STRING}', code)
    assert {text for call in calls for text in call if text} == set(
        catalogue("site.js", "report.js")
    )


def test_a_translation_keeps_its_slots():
    for english, french in catalogue("site.js", "report.js", "sentences.js").items():
        slots = [set(re.findall(r"\{(\w+)\}", text)) - {"s"} for text in (english, french)]
        assert slots[0] == slots[1], english


def reports_of_every_kind():
    failed = Search(provider="crossref", scope="specialist", query="q", outcome="failed")
    readers = source("A", origin="community", votes=Votes(up=1))
    passages = [
        *(passage(None, kind=kind) for kind in get_args(Kind)),
        *(passage("It fell.", check=check) for check in get_args(Check)),
        passage("It fell.", too_recent=True, timing="model"),
        passage("It fell.", unclear=True, harm=Harm(kind="physical", severity="high")),
        passage("It fell.", trail=Trail(searches=(failed,))),
        passage("It fell.", readers),
        passage("It fell.", own(tier=3)),
        passage("It fell.", nearest=(nearest(),)),
        passage("It fell.", unknown_subject=True),
        passage("It fell.", unmeasured_language=True),
        passage("It fell.", source("A", "contradicts"), source("B", "contradicts")),
        passage("It fell.", source("A", "qualifies"), source("B", "qualifies")),
    ]
    plain = ENGINE.but(assesses_harm=False, signals=())
    return [
        varied(),
        report(*passages, out_of_date=True, observed=Observed(timing="estimated")),
        report(engine=plain.but(watches=True), observed=Observed(), video=Video(id="lake")),
    ]


def test_every_sentence_that_the_method_writes_is_retold(retell):
    sentences = {*PHRASES.values(), *QUESTIONS.values(), *REFUSALS.values()}
    sentences.add(card(passage("It fell."), stray=["supports"]).explanation)
    for each in reports_of_every_kind():
        sentences |= {*each.uncertainty, *teen_view(each).uncertainty, *each.risk.rubric.values()}
        sentences |= {passage.explanation for passage in each.passages}
        sentences |= {i.text.partition(":")[0] + ":" for i in each.risk.items if i.passage_id}
    assert [told for told in retell(sentences) if "<en>" in told] == []


def test_the_local_engines_limits_are_retold(retell):
    from claimline.engines.local.engine import _LIMITS

    assert [told for told in retell(_LIMITS) if "<en>" in told] == []


def test_names_stay_whole_and_an_unknown_sentence_is_marked_as_english(retell):
    names = ["Lakes and Rivers", "St. Orrin Post"]
    assert retell(
        [
            "St. Orrin Post and Lakes and Rivers support this. A contradicts this.",
            "Something new. Times can drift.",
        ],
        names,
    ) == [
        "St. Orrin Post et Lakes and Rivers le confirment. A le contredit.",
        "<en>Something new. </en>Les minutages peuvent dériver.",
    ]
