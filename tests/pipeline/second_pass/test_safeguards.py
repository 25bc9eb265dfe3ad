"""What any engine's stances go through. The pages are fictional."""

import pytest

from claimline.method.report.report import Video
from claimline.pipeline.moments.claim_check import AskedClaim, check_claim
from claimline.pipeline.second_pass.reading import Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding
from tests.support.fakes import FixedProvider, MemoryBlobs, Pages, ScriptedEngine
from tests.support.samples.records import NOW, passage
from tests.support.web import example_policy

URLS = ("https://water.example/a", "https://news.example/b")
MEMBERS, MAYOR = "The league has 19 members.", "Ilsa Brandvold is the mayor of Varnley."
RENTS = "Rents in Varnley rose from €1,000 in 2010 to €2,050 in 2023."


def desk(*pages, small=False, outcome="unsure"):
    """Each page is its text, the stance that the judge takes on it, and its date."""
    read, stances = Pages(), {text: stance for text, stance, _ in pages}
    for url, (text, _, date) in zip(URLS, pages, strict=False):
        read.add(url, text, date=date)

    def judge(case):
        for each in case.exhibits:
            found = Finding(number=each.number, stance=stances[each.text], quote=each.text)
            yield (
                found.but(outcome=found.stance or outcome, nearest=(each.text,)) if small else found
            )

    engine = ScriptedEngine(judge=judge)
    engine.info = engine.info.but(small_judge=small)
    reading = Reading(example_policy(), lambda: NOW, read)
    return Verifier(engine, [FixedProvider(*read)], reading, MemoryBlobs())


def card(claim, *pages, as_of="2024-06-01", **engine):
    return check_claim(AskedClaim(claim=claim, as_of=as_of), desk(*pages, **engine), Budget(60))


def test_a_stance_that_the_figures_belie_is_dropped_and_the_trail_says_why():
    quote = "The canal is 30 kilometres long."
    answer = card("The canal is 30 miles long.", (quote, "supports", None))
    [entry] = answer.trail.rejected
    assert (answer.colour, entry.reason) == ("grey", "figures")
    assert "30 kilometres → 18.6 ≠ 30 miles" in entry.detail
    assert [each.quote for each in answer.nearest] == [quote]


def test_a_stance_that_takes_arithmetic_shows_its_working():
    answer = card("Rents in Varnley have doubled since 2010.", (RENTS, "supports", None))
    assert answer.colour == "green"
    assert answer.sources[0].note == "Worked out: €2,050 ÷ €1,000 = 2.05 (+105%)."


@pytest.mark.parametrize(
    ("said", "stance", "outcome", "colour"),
    [
        ("doubled", None, "unsure", "green"),
        ("doubled", "contradicts", "unsure", "green"),
        ("tripled", None, "unsure", "orange"),
        ("doubled", None, "another_subject", "grey"),
    ],
)
def test_code_does_the_sums_for_a_small_judge(said, stance, outcome, colour):
    claim = f"Rents in Varnley have {said} since 2010."
    assert card(claim, (RENTS, stance, None), small=True, outcome=outcome).colour == colour


@pytest.mark.parametrize(
    ("claim", "page"),
    [
        (MEMBERS, ("The league has 12 members.", "contradicts", "2009-05-01")),
        (MAYOR, (MAYOR, "supports", "2011")),
        (MAYOR, ("Tom Ott is the mayor of Varnley.", "contradicts", "2026-03")),
        ("The airport opened in 2020.", ("The airport opens in 2011.", "contradicts", "2009")),
    ],
)
def test_a_page_of_another_time_gives_no_colour_and_is_shown_with_its_date(claim, page):
    answer = card(claim, page)
    assert (answer.colour, answer.grey_reason) == ("grey", "stale_source")
    assert [(each.quote, each.date) for each in answer.nearest] == [(page[0], page[2])]


@pytest.mark.parametrize(
    ("claim", "page", "as_of"),
    [
        (MAYOR, (MAYOR, "supports", "2011-04-01"), "2011-09-30"),
        (MAYOR, (MAYOR, "supports", "2023"), "2024-12-01"),
        (MAYOR, (MAYOR, "supports", None), "2024-06-01"),
        (MAYOR, ("Brandvold was mayor from 2008 to 2016.", "supports", "2020"), "2011-09-30"),
        (MAYOR, ("Brandvold has never been mayor.", "contradicts", "2020"), "2011-09-30"),
        ("The league was founded in 1920.", ("It was founded in 1920.", "supports", "2009"), None),
        ("The dam opened in 2021.", ("The dam opened in 1961.", "contradicts", "2015"), None),
    ],
)
def test_a_page_that_speaks_for_the_claims_day_counts(claim, page, as_of):
    assert card(claim, page, as_of=as_of).colour == {"supports": "green"}.get(page[1], "orange")


@pytest.mark.parametrize(("as_of", "colour"), [("2024-06-01", "green"), ("2023-09-01", "orange")])
def test_where_dated_sources_differ_the_nearest_decides(as_of, colour):
    older = ("Just now, the league has 18 members.", "contradicts", "2023-08-01")
    answer = card(MEMBERS, older, (MEMBERS, "supports", "2024-05-01"), as_of=as_of)
    assert (answer.colour, len(answer.sources)) == (colour, 1)


def test_the_judge_of_a_single_claim_is_told_its_day_speaker_and_context():
    verifier = desk((MAYOR, "supports", None))
    asked = AskedClaim(claim="She is the mayor.", context="Ilsa Brandvold", speaker="Tom Ott")
    check_claim(asked, verifier, Budget(60))
    [case] = verifier.engine.asked
    assert (case.as_of, case.speaker) == (NOW.date().isoformat(), "Tom Ott")
    assert case.context == "Ilsa Brandvold"


@pytest.mark.parametrize(("given", "told"), [(None, "2011-02-03"), ("2009-01-01", "2009-01-01")])
def test_the_day_that_the_user_gives_comes_before_the_videos(given, told):
    verifier = desk((MAYOR, "supports", None))
    video = Video(id="v", published="2011-02-03", as_of=given)
    verifier.verify(passage(claim=MAYOR, check="pending"), video, Budget(60))
    assert verifier.engine.asked[0].as_of == told
