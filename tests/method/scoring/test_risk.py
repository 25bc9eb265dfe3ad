import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.method.constants import METHOD_VERSION
from claimline.method.report.passage import Harm
from claimline.method.report.report import EngineInfo, Signal
from claimline.method.scoring.conclude import conclude
from claimline.method.scoring.risk import band, combine, recorded_band, shown_band
from tests.support.samples.records import outline, passage, source

FULL = EngineInfo(name="t", model="t", assesses_harm=True, signals=("framing", "missing_context"))
AXES = ("harm", "factuality", "persuasion", "context")


@pytest.mark.parametrize(
    ("score", "name"),
    [(33, "Routine"), (34, "Worth a closer look"), (66, "Worth a closer look"), (67, "Be careful")],
)
def test_the_bands_change_after_33_and_66(score, name):
    assert band(score) == name


def test_the_parts_weigh_40_30_20_10_and_a_half_rounds_up():
    assert combine(dict(zip(AXES, (100, 50, 25, 5), strict=True))) == 61


def test_parts_that_were_not_assessed_are_left_out_and_the_rest_reweighted():
    assert combine(dict(zip(AXES, (None, 60, 30, 0), strict=True))) == 40
    assert combine(dict.fromkeys(AXES)) is None


@given(st.lists(st.integers(0, 100), min_size=4, max_size=4))
def test_risk_lies_between_its_least_and_greatest_part(parts):
    assert min(parts) <= combine(dict(zip(AXES, parts, strict=True))) <= max(parts)


def test_each_part_is_the_sum_of_its_listed_findings():
    harm = Harm(kind="physical", severity="high")
    report = outline(
        passage(source("contradicts"), harm=harm, strength="emphatic"),
        passage(source(), source(), harm=harm, strength="hedged"),
        engine=FULL,
        signals=(Signal(kind="framing", start=3, excerpt="so-called experts"),),
        duration=300,
    )
    risk = conclude(report).risk
    assert (risk.harm, risk.factuality, risk.persuasion, risk.context) == (60, 75, 10, 0)
    assert (risk.score, risk.contradicted) == (49, 1)
    assert [(i.axis, i.points) for i in risk.items] == list(zip(AXES, (60, 75, 10), strict=False))


def test_finding_nothing_is_routine_and_an_outage_is_not_assessed():
    assert conclude(outline(passage())).risk.band == "Routine"
    assert conclude(outline(passage(check="search_unavailable"))).risk.factuality is None


def test_the_uncertainty_note_says_what_this_run_left_out():
    report = conclude(
        outline(passage(), passage(check="out_of_time"), notes=("Captions blocked.",))
    )
    note = " ".join(report.uncertainty)
    assert report.risk.harm is None
    for words in ("Not assessed: harm", "Not checked yet: 1 claim", "Captions blocked.", "spliced"):
        assert words in note


@pytest.mark.parametrize("method", ["1.1", METHOD_VERSION])
def test_a_report_with_no_claims_never_reads_routine_though_an_old_one_keeps_its_record(method):
    report = conclude(outline(passage(kind="opinion")).but(method_version=method))
    assert shown_band("Routine", report) == "Too little checked to say"
    assert (recorded_band("Routine", report) == "Routine") == (method == "1.1")
