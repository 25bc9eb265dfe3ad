import random

import pytest

from claimline.errors import BadReply, OutOfTime, RateLimited, Unavailable
from claimline.language.sentences import sentences
from claimline.method.report.passage import Proposal, Statement
from claimline.method.report.report import Video
from claimline.method.scoring.assessment import assess
from claimline.method.scoring.conclude import conclude
from claimline.pipeline.first_pass.content import VideoContent
from claimline.pipeline.first_pass.cutting import FirstPass, cut_next
from claimline.pipeline.first_pass.outline import make_outline
from claimline.pipeline.moments.claim_check import check_claim
from claimline.pipeline.second_pass.parallel import side_by_side
from claimline.pipeline.second_pass.reading import OnceReader, Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding, Media, WindowResult
from claimline.ports.evidence import Candidate, NotASource, Work
from claimline.tools.audit import Auditor
from tests.support.fakes import FixedProvider, MemoryBlobs, Pages, ScriptedEngine, raising
from tests.support.samples.records import NOW, passage, proposed
from tests.support.web import example_policy

CLAIM = "The Alder Dam was completed in 1936."
OFFICE, NEWS = "https://water.example/dam", "https://news.example/dam"
VIDEO = Video(id="v", duration=60, youtube_id="Qw3_rT-9xYz")
DOWN = Unavailable("It is down.")


def agree(case):
    return [
        Finding(number=each.number, stance="supports", quote=sentences(each.excerpts[0])[0])
        for each in case.exhibits
    ]


@pytest.fixture
def pages():
    pages = Pages()
    pages.add(OFFICE, f"{CLAIM} It is an arch dam.", "Facts about the Alder Dam")
    pages.add(NEWS, "Builders finished the Alder Dam in 1936.\nIt is not leaking.", "A history")
    return pages


def verifier(pages, *providers, judge=agree, records=None):
    reading = Reading(example_policy(), lambda: NOW, pages, records=records)
    return Verifier(ScriptedEngine(judge=judge), providers, reading, MemoryBlobs())


def checked(verifier, *sources, video=VIDEO, budget=None, **fields):
    waiting = passage(*sources, claim=CLAIM, check="pending", **fields)
    return assess(verifier.verify(waiting, video, budget or Budget(60)))


def reasons(passage):
    return [entry.reason for entry in passage.trail.rejected]


def test_one_judge_call_sees_every_document_and_their_texts_are_kept(pages):
    desk = verifier(pages, FixedProvider(OFFICE, NEWS, OFFICE + "?utm_source=x"))
    result = checked(desk)
    assert (result.verdict, result.confidence) == ("TRUE", "HIGH")
    assert [len(case.exhibits) for case in desk.engine.asked] == [2]
    assert set(desk.blobs.values()) == {page.text.encode() for page in pages.values()}


def test_the_trail_keeps_each_rejected_candidate_with_its_reason(pages):
    leads = ("https://unknown.example/a", "https://news.example/forum/1", NEWS + "/gone", OFFICE)
    result = checked(verifier(pages, FixedProvider(*leads)))
    assert sorted(reasons(result)) == ["not_approved", "not_found", "user_content"]
    assert pages.reads.count("https://unknown.example/a") == 0


def test_policy_and_duplicates_are_judged_on_the_final_address(pages):
    pages.add(NEWS + "/out", CLAIM)
    pages[NEWS + "/out"] = pages[NEWS].but(url="https://elsewhere.example/a")
    pages[NEWS] = pages[OFFICE]
    result = checked(verifier(pages, FixedProvider(OFFICE, NEWS, NEWS + "/out")))
    assert [source.publisher for source in result.sources] == ["Water Office"]
    assert sorted(reasons(result)) == ["duplicate", "not_approved"]


def test_one_provider_failing_does_not_fail_the_passage(pages):
    failing = FixedProvider(name="a", error=DOWN), FixedProvider(name="b", error=RateLimited("No."))
    result = checked(verifier(pages, *failing, FixedProvider(OFFICE)))
    assert result.colour == "green"
    assert [search.outcome for search in result.trail.searches] == ["failed", "skipped", "ok"]


@pytest.mark.parametrize(
    ("providers", "judge", "reason"),
    [
        ([], agree, "search_unavailable"),
        (
            [FixedProvider(error=DOWN), FixedProvider(scope="specialist")],
            agree,
            "search_unavailable",
        ),
        ([FixedProvider(OFFICE)], raising(DOWN), "search_unavailable"),
        ([FixedProvider(OFFICE)], raising(BadReply("Not JSON.")), "search_unavailable"),
        ([FixedProvider(OFFICE)], raising(OutOfTime("Late.")), "out_of_time"),
    ],
)
def test_a_failure_is_never_nothing_found_and_keeps_the_proposed_sources(
    pages, providers, judge, reason
):
    result = checked(verifier(pages, *providers, judge=judge), proposed())
    assert (result.grey_reason, result.provisional, result.needs_check) == (reason, "green", True)


@pytest.mark.parametrize(
    ("error", "reason"),
    [(NotASource("unreadable", "A paywall."), "unreadable"), (DOWN, "search_unavailable")],
)
def test_a_page_that_cannot_be_read_is_not_a_page_that_says_nothing(pages, error, reason):
    pages[OFFICE] = error
    assert checked(verifier(pages, FixedProvider(OFFICE))).grey_reason == reason


def test_a_providers_excerpt_stands_in_for_a_closed_page_but_not_a_dead_one(pages):
    provider = FixedProvider(Candidate(url=OFFICE, title="Facts", excerpt=CLAIM))
    pages[OFFICE] = NotASource("unreadable", "A paywall.")
    assert checked(verifier(pages, provider)).sources[0].receipt.text_kind == "excerpt"
    del pages[OFFICE]
    assert checked(verifier(pages, provider)).sources == ()


def test_a_proposal_that_turns_up_survives_and_one_that_does_not_is_dropped(pages):
    proposals = (
        Proposal(publisher="Example News", title="Facts about the Alder Dam", url=OFFICE),
        Proposal(publisher="Water Office", title="An invented study", url=OFFICE + "/invented"),
    )
    result = checked(verifier(pages, FixedProvider()), proposed(), proposals=proposals)
    assert [(s.state, s.publisher) for s in result.sources] == [("verified", "Water Office")]
    assert "An invented study" in [entry.title for entry in result.trail.rejected]
    assert "/invented" not in result.trail.model_dump_json()


def test_a_page_is_linked_at_the_address_a_search_gave_and_not_the_one_a_model_wrote(pages):
    guess = f"{OFFICE}?study=invented"
    pages[guess] = pages[OFFICE].but(url=guess)
    proposals = (Proposal(publisher="Water Office", title="A study", url=guess),)
    result = checked(verifier(pages, FixedProvider(OFFICE)), proposals=proposals)
    assert [source.url for source in result.sources] == [OFFICE]
    assert "invented" not in result.trail.model_dump_json()


@pytest.mark.parametrize(("stated", "own"), [(OFFICE, True), (NEWS, False)])
def test_a_guessed_address_gives_way_to_the_pages_own_on_the_same_site(pages, stated, own):
    guess = pages.add(f"{OFFICE}/invented-slug", CLAIM, stated_url=stated)
    proposals = (Proposal(publisher="Water Office", title="A study", url=guess),)
    [source] = checked(verifier(pages, FixedProvider()), proposals=proposals).sources
    assert source.url == (OFFICE if own else guess)


def test_a_creators_link_is_checked_like_any_other(pages):
    result = checked(verifier(pages, FixedProvider()), creator_links=(OFFICE, NEWS + "/gone"))
    assert [source.origin for source in result.sources] == ["creator"]


def test_the_speakers_own_site_and_a_reaction_to_the_video_are_rejected(pages):
    pages.add(NEWS, f"{CLAIM} So says youtu.be/{VIDEO.youtube_id}, a new video.")
    desk = verifier(pages, FixedProvider(OFFICE, NEWS))
    result = checked(desk, video=VIDEO.but(channel="Water Office"))
    assert sorted(reasons(result)) == ["echo_of_speaker", "reaction_to_video"]


class Registry:
    def __init__(self, work):
        self.work = work


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"peer_reviewed": True}, [("Journal of Examples", 1)]),
        ({"preprint": True}, [("Water Office", 3)]),
        ({"peer_reviewed": True, "retracted": True}, []),
    ],
)
def test_a_papers_record_names_its_journal_demotes_a_preprint_and_bars_a_retraction(
    pages, record, expected
):
    pages.add(OFFICE, CLAIM, doi="10.1/a")
    records = Registry(lambda *_: Work(title="T", journal="Journal of Examples", **record))
    result = checked(verifier(pages, FixedProvider(OFFICE), records=records))
    assert [(source.publisher, source.tier) for source in result.sources] == expected


def test_a_retraction_check_that_failed_is_said(pages):
    pages.add(OFFICE, CLAIM, doi="10.1/a")
    result = checked(verifier(pages, FixedProvider(OFFICE), records=Registry(raising(DOWN))))
    assert "retracted" in result.sources[0].note


@pytest.mark.parametrize(
    ("day", "reason"), [("2026-01-30", "too_recent"), ("2026-01-29", "nothing_found")]
)
def test_an_event_of_the_last_30_days_with_no_source_is_too_recent(pages, day, reason):
    assert checked(verifier(pages, FixedProvider()), event_date=day).grey_reason == reason


def test_a_per_minute_limit_is_waited_out_only_if_the_deadline_allows(pages, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)

    def judge(case):
        if not waits:
            raise RateLimited("Too fast.", retry_after=37)
        return agree(case)

    desk = verifier(pages, FixedProvider(OFFICE), judge=judge)
    assert checked(desk, budget=Budget(30)).grey_reason == "search_unavailable"
    assert (checked(desk, budget=Budget(600)).colour, waits) == ("green", [37])


def test_a_page_is_fetched_once_however_many_passages_want_it(pages):
    desk = verifier(pages, FixedProvider(OFFICE, NEWS + "/gone")).reading_with(OnceReader(pages))
    assert {result.colour for result in side_by_side(lambda _: checked(desk), range(8))} == {
        "green"
    }
    assert sorted(pages.reads) == [NEWS + "/gone", OFFICE]


def test_with_no_documents_the_judge_is_not_asked_what_it_believes(pages):
    desk = verifier(pages, FixedProvider())
    assert check_claim(CLAIM, desk, Budget(60)).verdict == "UNVERIFIABLE"
    assert desk.engine.asked == []


def test_unknown_numbers_give_a_card_a_verdict_but_never_give_a_passage_a_colour(pages):
    stray = [Finding(number=9, stance="contradicts", quote=CLAIM)]
    desk = verifier(pages, FixedProvider(OFFICE), judge=lambda _: stray)
    card = check_claim(CLAIM, desk, Budget(60))
    assert (card.verdict, card.confidence, card.colour, card.sources) == ("FALSE", "LOW", None, ())
    result = checked(desk)
    assert (result.grey_reason, result.needs_check) == ("search_unavailable", True)


def test_finding_no_proposed_title_does_not_make_up_for_a_failed_search(pages):
    provider = FixedProvider()
    provider.search = lambda query, _: [] if query.title else raising(DOWN)()
    proposals = (Proposal(publisher="Water Office", title="A study"),)
    result = checked(verifier(pages, provider), proposals=proposals)
    assert (result.grey_reason, result.label) == ("search_unavailable", "could_not_verify")


def test_a_page_that_was_down_is_tried_again_though_another_was_closed_for_good(pages):
    pages[OFFICE], pages[NEWS] = DOWN, NotASource("unreadable", "A paywall.")
    assert checked(verifier(pages, FixedProvider(OFFICE, NEWS))).needs_check


@pytest.mark.parametrize("error", [DOWN, NotASource("unreadable", "It answered 403.")])
def test_an_address_that_the_model_guessed_is_not_a_publication_that_turned_up(pages, error):
    pages[OFFICE] = error
    proposals = (Proposal(publisher="Water Office", title="A study", url=OFFICE),)
    result = checked(verifier(pages, FixedProvider()), proposals=proposals)
    assert result.grey_reason == "nothing_found"


def test_nothing_found_owns_up_to_unread_pages_and_quotations_that_were_not_there(pages):
    pages[OFFICE + "/closed"] = NotASource("unreadable", "A paywall.")
    altered = [Finding(number=1, stance="contradicts", quote="It was completed in 1963.")]
    provider = FixedProvider(OFFICE, NEWS, OFFICE + "/closed")
    said = checked(verifier(pages, provider, judge=lambda _: altered)).explanation
    assert "1 page could not be read" in said and "took a side on 1 page" in said


def test_an_excerpt_does_not_rescue_a_paper_titled_as_retracted(pages):
    pages[OFFICE] = NotASource("unreadable", "A paywall.")
    provider = FixedProvider(Candidate(url=OFFICE, title="RETRACTED: Dams", excerpt=CLAIM))
    assert reasons(checked(verifier(pages, provider))) == ["retracted"]


def test_one_passages_deadline_does_not_close_a_page_to_the_others(pages):
    page, pages[OFFICE] = pages[OFFICE], OutOfTime("Late.")
    desk = verifier(pages, FixedProvider(OFFICE)).reading_with(OnceReader(pages))
    assert checked(desk).needs_check
    pages[OFFICE] = page
    assert checked(desk).colour == "green"


def lying_model(chance):
    """Every link, publisher and title that it makes up holds the word "invented"."""

    def proposal():
        url = chance.choice([None, OFFICE, f"{OFFICE}/invented", "https://invented.example/a"])
        publisher = chance.choice(["Water Office", "Example News", "The Invented Times"])
        return Proposal(publisher=publisher, title="An invented study", url=url)

    def cut(_):
        def fact(start, claim):
            proposals = (proposal(), proposal())
            return Statement(
                start=start, end=start + 60, kind="fact", claim=claim, proposals=proposals
            )

        return WindowResult(
            statements=(fact(0, CLAIM), fact(chance.uniform(2, 900), "An invented time."))
        )

    def altered(sentence):
        at = chance.randrange(len(sentence) - 1)
        return chance.choice(
            [
                sentence,
                sentence.replace("1936", "1963"),
                sentence.replace(" not", ""),
                sentence[at:],
                f"{sentence[:at]}x{sentence[at + 1 :]}",
                f"{sentence} This part is invented.",
            ]
        )

    def judge(case):
        real = [
            s for each in case.exhibits for excerpt in each.excerpts for s in sentences(excerpt)
        ]
        return [
            Finding(
                number=chance.randint(-1, 4),
                stance=chance.choice(["supports", "contradicts", "qualifies"]),
                quote=altered(chance.choice(real)),
                note="See https://invented.example/proof",
            )
            for _ in range(chance.randint(1, 4))
        ]

    return ScriptedEngine(cut=cut, judge=judge)


@pytest.mark.slow
def test_nothing_that_a_lying_model_invents_is_shown_as_verified(pages):
    subject = VideoContent(video=VIDEO, media=Media(url="https://v.example/"))
    publishers, verified = {OFFICE: "Water Office", NEWS: "Example News"}, 0
    for seed in range(1000):
        engine, blobs = lying_model(random.Random(seed)), MemoryBlobs()
        reading = Reading(example_policy(), lambda: NOW, pages)
        desk = Verifier(engine, [FixedProvider(OFFICE, NEWS)], reading, blobs)
        first = cut_next(subject, FirstPass(), engine, Budget())
        outline = make_outline(subject, first, engine, example_policy(), NOW)
        [only] = outline.passages
        report = conclude(outline.but(passages=(desk.verify(only, VIDEO, Budget()),)))
        for source in report.passages[0].sources:
            if source.state == "proposed":
                assert report.passages[0].colour == "grey" and source.receipt is None
                continue
            page = pages[source.url]
            assert (source.title, source.publisher) == (page.title, publishers[source.url])
            assert source.receipt.quote in sentences(page.text)
            assert "invented" not in source.model_dump_json().lower()
            verified += 1
        assert "/invented" not in report.model_dump_json()
        assert Auditor(example_policy(), blobs, pages.get).audit(report).agrees
    assert verified > 50, "The honest answers among the lies must still get through."
