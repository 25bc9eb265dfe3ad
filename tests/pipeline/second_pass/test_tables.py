"""Tables in the second pass: who chooses a series, who may cite it, and what an audit finds."""

import json

import pytest

from claimline.engines.chat import asks, replies
from claimline.engines.chat.calling import Answer
from claimline.pipeline.moments.claim_check import AskedClaim, check_claim
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding
from claimline.render import export, locales
from claimline.tools.audit import Auditor
from claimline.tools.proof import bundle, read_proof
from tests.support.fakes import MemoryBlobs, ScriptedEngine
from tests.support.samples.reports import passage, report
from tests.support.tables import Shelf, silent_judge

pytestmark = pytest.mark.filterwarnings("error:Pydantic serializer warnings")

TABLE = "Unemployment rate (%)\nTown,2015,2020,2025\nNorrick,12.4,9,6.2\nOrla,3,3,3\n"
CLAIM = "Unemployment in Norrick has fallen by 50% since 2015."
LOOSE = "The dole queue in Norrick, its unemployment, has fallen by 50% since 2015."


def shelf_with(tmp_path, table=TABLE, **more):
    note = "# Norrick\n\nUnemployment in Norrick is discussed at the town hall."
    return Shelf(tmp_path / "tables", {"jobs.csv": table, "note.md": note}, **more)


def choosing(*numbers):
    return ScriptedEngine(judge=lambda case: [Finding(number=0, stance=None, series=numbers)])


def test_a_chat_engine_chooses_in_the_one_call_and_is_shown_no_value(tmp_path):
    assert shelf_with(tmp_path).colour(LOOSE) == "grey"
    engine = choosing(1)
    assert shelf_with(tmp_path, engine=engine).colour(LOOSE) == "green"
    (case,) = engine.asked
    ask = asks.judge(case)
    (option,) = json.loads(ask.material)["series"]
    assert case.exhibits and (option["places"], option["periods"]) == (
        ["Norrick"],
        ["2015", "2025"],
    )
    assert "12.4" not in ask.material and "series" in ask.schema["required"]
    reply = Answer(['{"series": [1], "findings": []}'])
    assert [each.series for each in replies.findings(reply, case.but(exhibits=()))] == [(1,)]


@pytest.mark.parametrize(
    ("claim", "numbers"), [(CLAIM, ()), (CLAIM, (7,)), (f"Youth u{CLAIM[1:]}", (1,))]
)
def test_a_series_that_is_not_chosen_or_is_of_a_part_is_only_nearest(tmp_path, claim, numbers):
    card = shelf_with(tmp_path, engine=choosing(*numbers)).card(claim)
    assert card.colour == "grey" and any(each.figures for each in card.nearest)


@pytest.mark.parametrize(
    ("said", "reading"),
    [
        ("was over 9% in 2020", "was more than 9% in 2020"),
        ("has not fallen by 50% since 2015", "has not fallen by 50% since 2015"),
        ("slumped from 12.4% in 2015 to 9% in 2020", "fell from 12.4% in 2015 to 9% in 2020"),
        ("is lower than Orla's", "is lower than in Orla"),
    ],
)
def test_a_small_judge_is_given_a_reading_only_where_the_words_leave_doubt(tmp_path, said, reading):
    shelf = shelf_with(tmp_path, engine=(engine := silent_judge()))
    shelf.card(f"Unemployment in Norrick {said}.")
    assert not any(case.series for case in engine.asked)
    shelf.card(f"Hidden unemployment in Norrick {said}.")
    (option,) = engine.asked[-1].series
    assert option.reading == f"Unemployment rate in Norrick {reading}."


def test_an_own_table_is_context_until_trusted_and_never_in_a_public_check(tmp_path):
    assert shelf_with(tmp_path, trusted=False).card(CLAIM).grey_reason == "context_only"
    public = check_claim(
        AskedClaim(claim=CLAIM, as_of="2026-03-01"), shelf_with(tmp_path).public, Budget()
    )
    assert "jobs.csv" not in public.model_dump_json()


def test_two_series_that_disagree_colour_nothing(tmp_path):
    shelf = Shelf(tmp_path / "tables", {"a.csv": TABLE, "b.csv": TABLE.replace("6.2", "14")})
    assert shelf.colour(CLAIM) == "close"


def reported(shelf, claim=CLAIM):
    card = shelf.card(claim)
    found = {"sources": card.sources, "nearest": card.nearest, "trail": card.trail}
    return report(passage(claim).but(**found))


def faults(auditor, checked):
    return [each.kind for each in auditor.audit(checked).differences if "passages" in each.where]


@pytest.mark.parametrize("claim", [CLAIM, "Unemployment in Norrick was 12.7% in 2015."])
def test_an_audit_finds_the_cells_in_the_table_the_kept_text_or_a_proof(tmp_path, claim):
    shelf = shelf_with(tmp_path)
    checked = reported(shelf, claim)
    checked = type(checked).model_validate_json(checked.model_dump_json())
    assert faults(Auditor(shelf.policy, shelf.blobs, lambda _: None), checked) == []
    assert (
        faults(
            Auditor(shelf.policy, MemoryBlobs(), shelf.library.document, tables=shelf.library),
            checked,
        )
        == []
    )
    assert "text_missing" in faults(Auditor(shelf.policy, MemoryBlobs(), lambda _: None), checked)
    proof = read_proof(bundle(checked, b"", shelf.policy, shelf.blobs), "proof.zip")
    assert [
        each for each in proof.audit(lambda _: None).differences if "passages" in each.where
    ] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("12.4", "13.4"), ("down 50%", "down 60%"), ('"supports"', '"contradicts"'), ("9.0]", "4.0]")],
)
def test_an_audit_notices_a_changed_cell_working_stance_or_chart(tmp_path, old, new):
    shelf = shelf_with(tmp_path)
    checked = reported(shelf)
    stored = checked.model_dump_json()
    assert old in stored
    forged = type(checked).model_validate_json(stored.replace(old, new))
    assert "wrong_receipt" in faults(Auditor(shelf.policy, shelf.blobs, lambda _: None), forged)


def test_an_audit_says_when_the_table_has_been_revised(tmp_path):
    shelf = shelf_with(tmp_path)
    checked, revised = reported(shelf), shelf_with(tmp_path, TABLE.replace("6.2", "6.4"))
    audit = Auditor(shelf.policy, shelf.blobs, lambda _: None, tables=revised.library).audit(
        checked
    )
    assert audit.changed_pages == ("library:jobs.csv",)


@pytest.mark.parametrize(
    ("claim", "working"),
    [
        (CLAIM, "12.4 in 2015, 6.2 in 2025: down 50"),
        (CLAIM.replace("50", "45"), "6.2 in 2025: down 50"),
    ],
)
def test_the_exports_give_the_figures_and_the_page_draws_them(tmp_path, claim, working):
    checked = reported(shelf_with(tmp_path), claim)
    for form in ("html", "markdown", "csv"):
        assert working in export(checked, form).decode()
    page = export(checked, "html").decode()
    assert (
        'aria-label="Chart of Unemployment rate, 2015 to 2025.' in page
        and 'class="claimed"' in page
    )


def test_the_working_is_said_in_french(tmp_path):
    (source,) = shelf_with(tmp_path).card(CLAIM).sources
    with locales.speaking("fr"):
        said = " ".join(locales.told(source.figures.working).split())
    assert said == "12,4 en 2015, 6,2 en 2025 : baisse de 50 %."
