"""Problems come first in the terminal, and an editor closes each claim in one step."""

import io
import json

import lxml.html
import pytest

from claimline import Claimline
from claimline.cli.printing.problems import show_problems
from claimline.cli.printing.timeline import show_report
from claimline.errors import BadInput
from claimline.method.claims.revision import compared_with
from claimline.method.report.report import Report
from claimline.method.rulings.carrying import carried
from claimline.method.scoring.conclude import conclude
from claimline.pipeline.editing.deciding import ruling_on
from claimline.render import export, words
from tests.support.command import claims
from tests.support.desk import BRIDGE, DAM, FERRY, MILL, TALLER
from tests.support.samples.reports import WHEN, passage, report, source, varied
from tests.support.vendors.gemini import finding, quote_best_sentences

LOOMS = "Hanley mill employs 340 weavers at its looms."
OPEN = "--fail-on", "open"


@pytest.fixture
def saved(desk):
    """A draft's report: green, orange, a grey with a nearest sentence, and a grey with none."""

    def unsure_of_the_mill(asked):
        if "mill" in asked.claim:
            return [finding(each.number, None) for each in asked.exhibits]
        return quote_best_sentences(asked)

    desk.world.gemini.judge = unsure_of_the_mill
    for name, said in {"bridge": BRIDGE, "dam": DAM, "mill": LOOMS}.items():
        desk.write(f"library/{name}.md", f"# The {name}", said)
    desk.draft = desk.write("talk.md", BRIDGE, TALLER, MILL, FERRY)
    return desk.saved("v1.json", desk.draft)


def claims_in(file):
    return claims(json.loads(file.read_text()))


def test_the_terminal_lists_what_is_wrong_then_what_is_open_and_counts_the_rest(desk, saved):
    _, dam, mill, _ = claims_in(saved)
    shown = desk.check(desk.draft).out
    parts = ["4 claims: 1 contradicted, 2 open, 1 backed", f"{desk.draft}:3", dam["id"], DAM]
    parts += [f"{desk.draft}:5", mill["id"], LOOMS, FERRY]
    places = [shown.index(each) for each in parts]
    assert places == sorted(places) and BRIDGE not in shown
    everything = desk.check(desk.draft, "--all").out
    assert everything.index(BRIDGE) < everything.index(TALLER)
    assert "spliced" in everything and "spliced" not in shown


def test_the_counts_add_up_and_a_repeat_shows_its_evidence(capsys):
    show_problems(varied())
    shown = " ".join(capsys.readouterr().out.split())
    assert "9 claims: 1 contradicted, 3 disputed, 3 open, 2 backed Plus 1 repeat" in shown
    show_report(varied())
    assert capsys.readouterr().out.count("Orrin Water Office (tier 1") == 2


def test_a_claim_that_leans_on_earlier_words_is_never_listed_without_them(capsys):
    against = source("A", "contradicts")
    shown = report(
        passage("It is 200 metres tall.", against, context="The Orrin Dam"),
        passage("The dam cost £2 million.", against, context="The Orrin Dam"),
        passage("It rained all of May.", against),
    )
    show_problems(shown)
    assert capsys.readouterr().out.count("Context: The Orrin Dam") == 2
    [totals] = lxml.html.fromstring(export(shown, "html")).find_class("totals")
    assert totals.text_content().count("Context: The Orrin Dam") == 2
    assert [
        (each["claimReviewed"], each["itemReviewed"].get("description"))
        for each in json.loads(export(shown, "claimreview"))
    ] == [("The dam cost £2 million.", "Context: The Orrin Dam"), ("It rained all of May.", None)]


def test_one_contradicted_claim_among_many_is_not_routine():
    backed = [passage(f"It fell {n} metres.", source("A"), source("B")) for n in range(20)]
    new = report(*backed, passage("It rose.", source("A", "contradicts")))
    assert (new.risk.band, new.risk.shown_band) == ("Routine", "Worth a closer look")
    old = conclude(new.but(method_version="1.1"))
    assert (old.risk.shown_band, words.band(old)) == ("Routine", "Worth a closer look")


def test_accept_makes_a_nearest_sentence_a_source_without_the_library(desk, saved):
    ran = desk.run("rule", saved, "talk.md:5", "accept", "--nearest", 1, "--stance", "supports")
    assert (ran.code, ran.err.strip()) == (0, f"Saved in {saved}.")
    mill = claims_in(saved)[2]
    assert (mill["colour"], mill["sources"][0]["receipt"]["quote"]) == ("green", LOOMS)
    assert desk.colours(desk.draft) == ["green", "orange", "green", "grey"]
    assert desk.run("audit", saved).code == 0
    desk.run("undo", saved, "--reason", "Another mill.")
    assert claims_in(saved)[2]["nearest"][0]["quote"] == LOOMS


def test_a_sentence_that_was_written_into_the_file_cannot_be_accepted(desk, saved):
    saved.write_text(saved.read_text().replace("at its looms", "this year"))
    ran = desk.run("rule", saved, "talk.md:5", "accept", "--nearest", 1, "--stance", "supports")
    assert ran.code == 2 and "not in the text" in ran.err


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("0:03", "sign-off", "--reason", "Seen."), "estimates"),
        (("talk.md:2", "sign-off", "--reason", "Seen."), "No passage"),
        (("talk-v2.md:7", "sign-off", "--reason", "Seen."), "is of “talk”, not of talk-v2.md"),
        (("line:3", "sign-off", "--reason", "Seen."), "Only a grey"),
        (("drafts/talk.md:3", "sign-off", "--reason", "Seen."), "Only a grey"),
        (("talk.md:7", "sign-off"), "needs reason"),
        (("talk.md:7", "accept", "--nearest", 1, "--stance", "supports"), "no nearest"),
    ],
)
def test_a_ruling_that_cannot_be_made_says_why_and_changes_nothing(desk, saved, arguments, why):
    before = saved.read_text()
    ran = desk.run("rule", saved, *arguments)
    assert (ran.code, why in ran.err, saved.read_text()) == (2, True, before)


def test_a_sign_off_stays_grey_carries_over_and_lapses_with_the_words(desk, saved):
    for each in claims_in(saved)[2:]:
        assert desk.run("rule", saved, each["id"][:7], "sign-off", "--reason", "I rang.").code == 0
    ferry = claims_in(saved)[3]
    assert (ferry["colour"], ferry["signed_off"]["reason"]) == ("grey", "I rang.")
    assert desk.check(desk.draft, *OPEN).code == 3

    desk.write("talk.md", FERRY, MILL, DAM)
    ran = desk.check(desk.draft, "--since", saved, *OPEN, "--json")
    assert (ran.code, ran.json["changes"]["still_open"]) == (0, [])
    desk.write("talk.md", FERRY.replace("12", "14"), MILL, DAM)
    ran = desk.check(desk.draft, "--since", saved, *OPEN, "--json")
    assert (ran.code, ["signed_off" in p for p in claims(ran.json)]) == (3, [False, True, False])


def test_a_source_that_turns_up_later_overrules_a_sign_off(desk, saved):
    signed = Claimline().rule(
        Report.model_validate_json(saved.read_text()), "talk.md:7", "sign_off", reason="I rang."
    )
    with pytest.raises(BadInput, match="already so"):
        Claimline().rule(signed, "talk.md:7", "sign_off", reason="Twice.")
    desk.write("library/ferry.md", "# The ferry", FERRY.replace("12", "3"))
    ferry = claims(desk.check(desk.draft, "--json").json)[3]
    assert ferry["colour"] == "orange" and "signed_off" not in ferry


@pytest.mark.parametrize(("above", "holds"), [(DAM, True), ("The Vell dam is tall.", False)])
def test_a_sign_off_outlasts_a_mended_line_above_but_not_another_subject(above, holds):
    old, new = (report(passage("It opened in 1896.", context=each)) for each in (TALLER, above))
    signed = ruling_on(old, old.passages[0], "sign_off", "I rang.", WHEN)
    assert bool(list(carried([signed], old, new))) is holds


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_fixing_one_of_two_identical_mistakes_reads_as_fixed(order):
    wrong, right = passage(TALLER, source("A", "contradicts")), passage(DAM, source("A"))
    old = report(wrong, wrong.but(repeat_of="p0"))
    new = conclude(compared_with(report(*((right, wrong)[n] for n in order)), old))
    assert (new.changes.fixed, new.changes.new) == ((f"p{order.index(0)}",), ())
    assert len(new.changes.still_open) == 1 and new.since.removed == ()


@pytest.mark.parametrize(
    ("keys", "colour", "note"),
    [
        ("fsI rang.\nq", "green", "I rang."),
        ("a", "orange", None),
        ("fusSeen.\nsI rang.\nuq", "grey", None),
        ("?nfs\nbfn", "green", None),
    ],
)
def test_review_takes_a_key_a_claim_and_saves_each(desk, saved, monkeypatch, keys, colour, note):
    monkeypatch.setattr("sys.stdin", io.StringIO(keys))
    ran = desk.run("review", saved, "--json")
    *_, mill, ferry = claims_in(saved)
    assert (mill["colour"], ferry.get("signed_off", {}).get("reason")) == (colour, note)
    assert ran.json == json.loads(saved.read_text())
    assert LOOMS in ran.err and TALLER not in ran.err
