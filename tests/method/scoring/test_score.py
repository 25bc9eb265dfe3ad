from hypothesis import given
from hypothesis import strategies as st

from claimline.method.report.passage import Proposal
from claimline.method.scoring.conclude import conclude
from tests.method.scoring.test_assessment import any_source
from tests.support.samples.records import outline, passage, proposed, source

any_passages = st.lists(st.lists(any_source, max_size=4).map(lambda s: passage(*s)), max_size=6)


def score_of(*passages):
    return conclude(outline(*passages)).score


def green(sources):
    return passage(*(source() for _ in range(sources)))


def test_nine_sources_of_fourteen_score_64():
    score = score_of(*(green(n) for n in (2, 2, 1, 1, 1, 1, 1, 0, 0)))
    assert (score.supporting, score.expected, score.evidence) == (9, 14, 64)
    assert (score.coloured, score.checkable, score.contradiction) == (7, 9, 0)


def test_a_half_rounds_up():
    assert score_of(green(2), green(1), green(1), green(1)).evidence == 63


def test_with_no_colour_the_score_is_null_not_zero():
    assert score_of(green(0)).evidence is None
    assert score_of(passage(source("contradicts"))).evidence == 0


def test_contradicting_and_qualifying_sources_make_the_contradiction_figure():
    score = score_of(passage(source("contradicts"), source("qualifies")), green(2))
    assert (score.evidence, score.contradiction) == (50, 50)


def test_a_repeat_shares_the_result_and_is_scored_once():
    first = green(2)
    report = conclude(outline(first, passage(repeat_of=first.id, check="pending")))
    assert [p.colour for p in report.passages] == ["green", "green"]
    assert (report.score.checkable, report.score.expected) == (1, 2)


def test_proposed_sources_count_only_in_the_provisional_score():
    score = score_of(green(2), passage(proposed(), check="out_of_time"))
    assert (score.evidence, score.provisional) == (100, 75)


def test_a_counted_community_source_adds_to_the_figures():
    assert score_of(passage(source(), source(origin="community", net=1))).evidence == 100
    assert score_of(passage(source(), source(origin="community", net=0))).evidence == 50


def test_a_models_proposals_are_not_published():
    guess = Proposal(publisher="Nobody", title="Nothing", url="https://invented.example/a")
    assert "invented" not in conclude(outline(passage(proposals=(guess,)))).model_dump_json()


@given(any_passages)
def test_the_score_stays_between_0_and_100(passages):
    score = score_of(*passages)
    assert (score.evidence is None) == (score.coloured == 0)
    assert 0 <= (score.evidence or 0) <= 100
    assert 0 <= (score.contradiction or 0) <= 100


@given(any_passages)
def test_concluding_twice_changes_nothing(passages):
    once = conclude(outline(*passages))
    assert conclude(once) == once
