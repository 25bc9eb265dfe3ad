"""Nobody pays for what cannot be checked, and what was not read is named before they pay."""

import pytest

from claimline.engines.chat.engine import ChatEngine
from claimline.engines.local.engine import LocalEngine
from claimline.pipeline import first_pass
from tests.support.service import claim

GERMAN = "Die Talsperre ist 168 Meter hoch und wurde nach dem Krieg von der Stadt gebaut."
ONE_BAD_CUE = (
    f"1\n00:00:01,000 --> 00:00:04,000\n{claim(0)}\n\n"
    f"2\n00:00:xx,000 --> 00:00:08,000\n{claim(1)}\n\n"
    f"3\n00:00:09,000 --> 00:00:12,000\n{claim(2)}\n"
)


def estimate(hosted, who, **body):
    return hosted.client.post("/v1/analyses/estimate", json=body, headers=who)


@pytest.fixture
def in_two_languages(monkeypatch, tmp_path):
    """Give the stand-in model the local engine's languages."""
    languages, info = LocalEngine(tmp_path).info.languages, ChatEngine.info.fget
    assert "en" in languages and "de" not in languages
    monkeypatch.setattr(ChatEngine, "info", property(lambda e: info(e).but(languages=languages)))


def test_a_skipped_cue_is_named_at_the_estimate_and_the_report_is_not_routine(hosted):
    hosted.world.document(3)
    ada = hosted.account("ada", credits=1)
    [warning] = estimate(hosted, ada, transcript=ONE_BAD_CUE).json()["warnings"]
    assert "line" in warning and hosted.credits("ada") == 1
    report = hosted.analysed(ada, transcript=ONE_BAD_CUE)
    assert (report["unread"], report["score"]["coloured"]) == ([warning], 2)
    assert report["risk"]["shown_band"] == "Too little checked to say"


def test_captions_in_a_language_that_gets_no_colour_are_not_charged(hosted, in_two_languages):
    ada = hosted.account("ada", credits=1)
    assert "no colours in German" in estimate(hosted, ada, transcript=GERMAN).text
    refused = hosted.start(ada, transcript=GERMAN)
    assert (refused.status_code, refused.json()["code"]) == (422, "unmeasured_language")
    assert hosted.credits("ada") == 1
    hosted.analysed(ada, transcript=claim(0))
    assert hosted.credits("ada") == 0


def test_a_service_that_takes_no_keys_refuses_that_language_at_the_estimate(
    hosted, in_two_languages
):
    hosted.service.own_key_secret = None
    refused = estimate(hosted, hosted.account("ada", credits=1), transcript=GERMAN)
    assert (refused.status_code, refused.json()["code"]) == (422, "unmeasured_language")


@pytest.mark.parametrize(("judged", "left"), [(False, 1), (True, 0)])
def test_a_language_that_is_known_only_once_heard_is_refunded_unless_a_claim_is_judged(
    hosted, in_two_languages, monkeypatch, judged, left
):
    def heard_as_german(*arguments):
        cut = first_pass.cut_next(*arguments)
        passages = tuple(each.but(unmeasured_language=not judged) for each in cut.passages)
        return cut.but(language="de", passages=passages)

    monkeypatch.setattr("claimline.hosted.first_pass_task.cut_next", heard_as_german)
    hosted.analysed(hosted.account("ada", credits=1), url=hosted.world.video())
    assert hosted.credits("ada") == left
    kinds = [entry.kind for entry in hosted.service.accounts.ledger("ada", 10)]
    assert kinds == ["refund"] * left + ["charge", "grant"]
