import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.method.report.card import card
from claimline.method.report.source import Rejection
from claimline.method.scoring.assessment import assess
from claimline.method.scoring.votes import with_standing
from tests.support.samples.records import passage, proposed, searched, source

STANCES = {"S": "supports", "C": "contradicts", "Q": "qualifies"}
stances = st.sampled_from(list(STANCES.values()))
any_source = st.builds(
    source,
    stances,
    st.sampled_from([1, 2, 3]),
    net=st.integers(-5, 5),
    origin=st.sampled_from(["analysis", "creator", "community"]),
    live_debate=st.booleans(),
)


def outcome(p):
    p = assess(p)
    return p.colour, p.verdict, p.label


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("SC", ("orange", "CONTESTED", "could_not_verify")),
        ("C", ("orange", "FALSE", "contradicted")),
        ("CQ", ("orange", "FALSE", "contradicted")),
        ("Q", ("orange", "CONTESTED", "misleading")),
        ("SQ", ("orange", "CONTESTED", "misleading")),
        ("SS", ("green", "TRUE", "supported")),
        ("S", ("green", "UNVERIFIABLE", "plausible_unproven")),
        ("", ("grey", "UNVERIFIABLE", "unsupported")),
    ],
)
def test_the_first_row_that_fits_decides(letters, expected):
    assert outcome(passage(*(source(STANCES[letter]) for letter in letters))) == expected


def test_a_live_expert_debate_is_unproven_rather_than_misleading():
    debated = passage(source("qualifies", live_debate=True))
    assert outcome(debated) == ("orange", "CONTESTED", "plausible_unproven")


@pytest.mark.parametrize(
    ("fields", "reason", "label"),
    [
        ({"kind": "opinion"}, "not_a_claim", "could_not_verify"),
        ({"trail": searched("library")}, "nothing_found", "unsupported"),
        ({"trail": searched("specialist")}, "nothing_found", "could_not_verify"),
        ({"too_recent": True}, "too_recent", "could_not_verify"),
        ({"check": "unreadable"}, "unreadable", "could_not_verify"),
        ({"check": "search_unavailable"}, "search_unavailable", "could_not_verify"),
        ({"check": "out_of_time"}, "out_of_time", "could_not_verify"),
        ({"check": "pending"}, "out_of_time", "could_not_verify"),
        ({"unclear": True}, "unclear_speech", "could_not_verify"),
    ],
)
def test_every_grey_says_why(fields, reason, label):
    grey = assess(passage(**fields))
    assert (grey.colour, grey.grey_reason, grey.label) == ("grey", reason, label)
    assert grey.explanation


def test_context_that_agrees_is_plausible_and_still_grey():
    grey = assess(passage(source(tier=3)))
    assert (grey.colour, grey.grey_reason) == ("grey", "context_only")
    assert grey.label == "plausible_unproven"


def test_a_doubtfully_heard_claim_can_be_green_but_never_orange():
    assert assess(passage(source("contradicts"), unclear=True)).grey_reason == "unclear_speech"
    assert assess(passage(source(), unclear=True)).colour == "green"


def test_proposed_sources_give_only_a_provisional_colour():
    waiting = assess(passage(proposed("contradicts"), check="out_of_time"))
    assert (waiting.colour, waiting.provisional) == ("grey", "orange")


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([source("contradicts", 1), source("contradicts")], "HIGH"),
        ([source(fact_checker=True), source()], "HIGH"),
        ([source(), source()], "MEDIUM"),
        ([source("contradicts", 1)], "MEDIUM"),
        ([source("contradicts")], "LOW"),
        ([source(tier=1, small_judge=True), source(small_judge=True)], "LOW"),
        ([source(tier=1)], None),
        ([source(tier=1), source("contradicts", 1)], None),
    ],
)
def test_confidence_exists_only_for_true_and_false(sources, expected):
    assert assess(passage(*sources)).confidence == expected


@pytest.mark.parametrize(
    ("origin", "net", "counted", "disputed"),
    [
        ("community", 0, False, False),
        ("community", 1, True, False),
        ("community", -2, False, False),
        ("community", -3, False, True),
        ("analysis", 0, True, False),
        ("analysis", -3, True, True),
    ],
)
def test_votes_decide_a_sources_standing(origin, net, counted, disputed):
    standing = with_standing(source(origin=origin, net=net))
    assert (standing.counted, standing.disputed) == (counted, disputed)


def test_the_community_colours_a_grey_passage_but_cannot_recolour_one():
    theirs = source("contradicts", origin="community", net=1)
    alone = assess(passage(theirs))
    assert (alone.colour, alone.by_community) == ("orange", True)
    beside_ours = assess(passage(source(), theirs))
    assert (beside_ours.colour, beside_ours.by_community) == ("green", False)


def test_dissent_is_mentioned():
    outvoted = searched().but(rejected=(Rejection(reason="dissent"),))
    assert "disagrees" in assess(passage(source(), source(), trail=outvoted)).explanation


@given(st.lists(any_source, max_size=5))
def test_no_colour_without_a_receipt(sources):
    assert assess(passage(*(s.but(receipt=None) for s in sources))).colour == "grey"


@given(st.lists(any_source, max_size=5), stances)
def test_context_never_changes_a_colour(sources, stance):
    plain, with_context = passage(*sources), passage(source(stance, 3), *sources)
    assert outcome(plain)[:2] == outcome(with_context)[:2]


@given(st.lists(any_source, max_size=5), st.randoms())
def test_the_order_of_independent_sources_does_not_matter(sources, random):
    assert outcome(passage(*sources)) == outcome(passage(*random.sample(sources, len(sources))))


def test_a_card_with_no_sources_says_so():
    answer = card(passage())
    assert (answer.verdict, answer.final) == ("UNVERIFIABLE", True)
    assert "No sources were found" in answer.explanation


def test_the_one_verdict_without_a_receipt_has_no_colour_and_is_not_final():
    answer = card(passage(), stray=["contradicts"])
    assert (answer.verdict, answer.confidence, answer.colour) == ("FALSE", "LOW", None)
    assert "could not be shown" in answer.explanation
    assert not answer.final
