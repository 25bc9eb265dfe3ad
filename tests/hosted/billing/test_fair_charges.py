"""Nobody pays for what cannot be checked, and what was not read is named before they pay."""

import pytest

from claimline.engines.chat.engine import ChatEngine
from claimline.engines.local.engine import LocalEngine
from claimline.pipeline.first_pass import cutting as first_pass
from tests.support.service import ONE_BAD_CUE, claim

GERMAN = "Die Talsperre ist 168 Meter hoch und wurde nach dem Krieg von der Stadt gebaut."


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

    monkeypatch.setattr("claimline.hosted.analyses.first_pass_task.cut_next", heard_as_german)
    hosted.analysed(hosted.account("ada", credits=1), url=hosted.world.video())
    assert hosted.credits("ada") == left
    kinds = [entry.kind for entry in hosted.service.accounts.ledger("ada", 10)]
    assert kinds == ["refund"] * left + ["charge", "grant"]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Amount (€),Ref.\n2024-01-02,12.50,A1\n2024-01-03,13.50,A2\n2024-01-04,3.50,A3\n",
        "[InternetShortcut]\nURL=https://water.example/dam\n",
    ],
    ids=["table", "shortcut"],
)
def test_a_file_that_is_no_speech_is_refused_and_costs_nothing(hosted, text):
    ada = hosted.account("ada", credits=1)
    assert estimate(hosted, ada, transcript=text).status_code == 422
    assert (hosted.start(ada, transcript=text).status_code, hosted.credits("ada")) == (422, 1)


@pytest.mark.parametrize(
    "times",
    [
        ("01:00:00", "01:00:05", "01:00:05", "01:00:10", "01:00:10", "01:00:15"),
        ("00:00:00", "00:00:05", "00:00:05", "02:00:10", "00:00:10", "00:00:15"),
    ],
    ids=["starts at an hour", "mistyped end"],
)
def test_fifteen_seconds_cost_one_credit_however_they_are_timed(hosted, times):
    cues = (
        f"{n + 1}\n{times[2 * n]},000 --> {times[2 * n + 1]},000\n{claim(n)}\n" for n in range(3)
    )
    text, ada = "\n".join(cues), hosted.account("ada", credits=20)
    told = estimate(hosted, ada, transcript=text).json()
    assert (told["credits"], len(told["warnings"])) == (1, 1)
    hosted.analysed(ada, transcript=text)
    assert hosted.credits("ada") == 19
