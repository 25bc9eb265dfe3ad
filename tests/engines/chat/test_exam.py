import json

import pytest

from claimline.engines.chat import exam
from claimline.errors import Unavailable
from claimline.ports.budget import Budget
from claimline.wiring.components import Components
from tests.engines.openai_compatible.test_model import completion
from tests.support.engines import CASE
from tests.support.loopback import Loopback, Reply
from tests.support.vendors.gemini import finding

ANSWERS = {case.claim: right for case, right in exam.questions()}
PARAPHRASE = "From base to crest it rises ninety metres."
ASKED = CASE.but(exhibits=(CASE.exhibits[0].but(excerpts=(PARAPHRASE,)),))


def model(stance_for, quote_of=lambda text: text):
    """A server that knows the right stances, and answers with what `stance_for` makes of each."""

    def answer(request):
        material = json.loads(request.json["messages"][1]["content"])
        right = ANSWERS.get(material["claim"], ["supports"])
        findings = [
            finding(each["number"], stance_for(stance), quote_of(each["excerpts"][0]))
            for each, stance in zip(material["documents"], right, strict=True)
        ]
        return completion(json.dumps({"findings": findings}))

    return answer


@pytest.fixture
def server(monkeypatch):
    with Loopback(model(lambda right: right)) as server:
        monkeypatch.setenv("CLAIMLINE_OPENAI_BASE_URL", f"{server.url}/v1/")
        monkeypatch.setenv("CLAIMLINE_OPENAI_MODEL", "new:8b")
        monkeypatch.setenv("CLAIMLINE_ENGINE_RETRIES", "0")
        yield server


def parts():
    return Components(engine="openai", offline=True)


def stance():
    engine = parts().engine
    try:
        return engine.judge(ASKED, Budget())[0].stance
    finally:
        engine.close()


def test_a_model_that_passes_is_trusted_and_never_examined_again(server):
    assert [stance(), stance()] == ["supports", "supports"]
    assert len(server.requests) == len(ANSWERS) + 2
    assert "exam" not in " ".join(parts().engine.info.limits)


@pytest.mark.parametrize(
    "weak",
    [
        model(lambda _: "supports"),
        model(lambda _: "none"),
        model(lambda right: right, lambda _: "Words that no document has."),
    ],
)
def test_a_model_that_fails_gets_caution_and_the_report_says_so(server, weak):
    server.answer = weak
    assert stance() is None
    assert "failed our exam" in parts().engine.info.limits[-1]


def test_an_outage_is_no_failure(server):
    able, server.answer = server.answer, lambda _: Reply(status=503)
    with pytest.raises(Unavailable):
        stance()
    server.answer = able
    assert stance() == "supports"


def test_another_model_sits_an_exam_of_its_own(server, monkeypatch):
    stance()
    monkeypatch.setenv("CLAIMLINE_OPENAI_MODEL", "other:1b")
    server.answer = model(lambda _: "supports")
    assert stance() is None


def test_the_setting_overrides_the_exam_and_names_the_stored_check(server, monkeypatch):
    keys = {parts().fingerprint}
    for setting, taken in (("true", "supports"), ("false", None)):
        monkeypatch.setenv("CLAIMLINE_OPENAI_TRUSTED", setting)
        assert stance() == taken
        keys.add(parts().fingerprint)
    assert (len(keys), len(server.requests)) == (3, 2)
