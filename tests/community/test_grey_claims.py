"""A claim whose subject is unknown, and the sentences that were nearest to a grey one."""

import pytest

from claimline.hosted.analyses import first_pass_task
from claimline.hosted.storage.records import ANALYSES
from claimline.method.constants import HOUR
from claimline.method.report.source import Nearest
from tests.support.community import GREEN, GREY, VIDEO, refusal


@pytest.fixture
def unknown(site, monkeypatch):
    """The id of a second analysis, in which the grey claim's subject is unknown."""
    make_outline = first_pass_task.make_outline

    def marked(*arguments):
        outline = make_outline(*arguments)
        passages = (each.but(unknown_subject=each.claim == GREY) for each in outline.passages)
        return outline.but(passages=tuple(passages))

    monkeypatch.setattr(first_pass_task, "make_outline", marked)
    analysis_id = site.begin_reanalysis()
    site.settled()
    return analysis_id


def test_an_unknown_subject_is_published_and_nothing_waits_for_it(site, unknown):
    status = site.status(unknown)
    progress = status["progress"]
    assert (status["status"], progress["checked"], progress["checkable"]) == ("complete", 2, 2)
    assert site.passage(GREY)["grey_reason"] == "unknown_subject"
    assert ANALYSES.get(site.service.store, unknown).due_at is None
    assert "resumed" not in site.upkeep(after=HOUR)


def test_an_unknown_subject_takes_no_source_until_a_moderator_names_it(site, unknown):
    assert refusal(site.suggest("ada", GREY, site.page(GREY))) == (422, "unknown_subject")
    allowance = site.get("ada", "/v1/suggestions/allowance")
    assert allowance["left"] == allowance["limit"]

    passage_id = site.passage(GREY)["id"]
    site.correct(GREY, claim=GREEN).raise_for_status()
    assert {p["id"]: p["colour"] for p in site.settled()["passages"]}[passage_id] == "green"


def test_a_corrected_claim_loses_the_sentences_nearest_to_the_old_one(site):
    outlines = site.service.outlines
    green, _, grey, _ = outlines.current(VIDEO).passages
    source = green.sources[0]
    near = Nearest.model_validate(dict(source) | dict(source.receipt))
    site.service.corrections.replace_passage(
        VIDEO, grey.but(claim="Norvik exports cheese.", nearest=(near,))
    )
    assert outlines.current(VIDEO).passages[2].nearest == ()
