"""A grey says what stopped it, and what was near."""

import pytest

from claimline.method.claims.carry_over import Anchor
from claimline.method.report.card import card
from claimline.method.rulings.amendments import Amendment, with_amendments
from claimline.method.scoring.conclude import conclude
from claimline.method.views.teen import teen_view
from tests.support.samples.records import outline, passage, proposed, source
from tests.support.samples.reports import nearest, own

NEAR = tuple(nearest(f"Near {n}.") for n in range(4))


def concluded(*passages):
    return conclude(outline(*passages))


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        (passage(), "nothing_found"),
        (passage(nearest=NEAR), "judge_unsure"),
        (passage(nearest=NEAR, check="search_unavailable"), "search_unavailable"),
        (passage(unknown_subject=True, check="pending"), "unknown_subject"),
        (passage(unknown_subject=True, check="out_of_time"), "unknown_subject"),
        (passage(source("contradicts"), proposed(), unknown_subject=True), "unknown_subject"),
        (passage(nearest=NEAR, unmeasured_language=True), "unmeasured_language"),
        (passage(source("contradicts"), unmeasured_language=True), "unmeasured_language"),
    ],
    ids=range(8),
)
def test_a_grey_says_what_stopped_it(case, reason):
    [grey] = concluded(case).passages
    assert (grey.colour, grey.provisional, grey.grey_reason) == ("grey", None, reason)


def test_an_unknown_subject_is_final_and_counts_in_coverage():
    unknown = passage(unknown_subject=True, check="pending")
    report = concluded(unknown, passage(source()))
    assert (report.score.coloured, report.score.checkable) == (1, 2)
    assert not any("Not checked yet" in note for note in report.uncertainty)
    assert card(unknown).final


def test_the_note_says_when_a_language_has_not_been_measured():
    for unmeasured in (True, False):
        notes = " ".join(concluded(passage(unmeasured_language=unmeasured)).uncertainty)
        assert ("not been measured on this language" in notes) == unmeasured


def test_three_nearest_sentences_are_shown_and_move_no_figure():
    first = passage(nearest=NEAR)
    report = concluded(first, passage(repeat_of=first.id))
    without = concluded(first.but(nearest=()), passage(repeat_of=first.id))
    assert [each.nearest for each in report.passages] == [NEAR[:3]] * 2
    assert card(first).nearest == NEAR[:3]
    assert (report.score, report.risk) == (without.score, without.risk)
    assert conclude(report) == report


@pytest.mark.parametrize(("net", "shown"), [(1, ()), (0, NEAR[:3])])
def test_nearest_sentences_are_shown_only_while_there_is_no_colour(net, shown):
    claim = passage(source(origin="community", net=net), nearest=NEAR)
    assert concluded(claim).passages[0].nearest == card(claim).nearest == shown


def test_a_sentence_shown_with_a_stance_is_not_also_shown_as_unjudged():
    context = source(tier=3)
    claim = passage(context, nearest=(nearest(context.receipt.quote), NEAR[0]))
    assert concluded(claim).passages[0].nearest == NEAR[:1]


def test_a_corrected_claim_is_looked_up_afresh():
    old = passage(claim="It opened.", unknown_subject=True, nearest=NEAR)
    after = Anchor.of(old).but(claim="The dam opened.")
    amendment = Amendment(passage_id=old.id, before=Anchor.of(old), after=after)
    [new] = with_amendments([old], [amendment])
    assert (new.needs_check, new.nearest) == (True, ())


@pytest.mark.parametrize(
    ("coloured", "grey", "shown", "phrase"),
    [(2, 2, "Routine", "routine"), (2, 3, "Too little checked to say", "too_little_checked")],
)
def test_routine_needs_half_of_the_claims_coloured(coloured, grey, shown, phrase):
    claims = [passage(source()) for _ in range(coloured)] + [passage() for _ in range(grey)]
    report = concluded(*claims)
    assert (report.risk.band, report.risk.shown_band) == ("Routine", shown)
    assert teen_view(report).summary[-1].key == phrase


def test_a_warning_stands_however_little_was_checked():
    risk = concluded(passage(source("contradicts")), passage(), passage()).risk
    assert risk.shown_band == risk.band == "Worth a closer look"


@pytest.mark.parametrize(
    ("claim", "told"),
    [
        (passage(own(tier=3)), True),
        (passage(nearest=(nearest(url=own().url, tier=3),)), True),
        (passage(own(tier=2)), False),
        (passage(source(tier=3)), False),
    ],
    ids=range(4),
)
def test_the_note_says_how_to_make_untrusted_documents_count(claim, told):
    assert ("--trust-library" in " ".join(concluded(claim).uncertainty)) == told
