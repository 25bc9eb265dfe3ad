import os
import subprocess
import sys

import pytest

from claimline.errors import BadInput, NotConfigured
from claimline.ports.budget import Budget
from claimline.settings.base import General
from claimline.wiring import engines
from tests.support.engines import CASE, chain_of
from tests.support.vendors.gemini import FakeGemini

KEYED = {"GEMINI_API_KEY": "made-up"}
SERVED = {"CLAIMLINE_OPENAI_MODEL": "small"}


@pytest.fixture
def configure(monkeypatch):
    def set_all(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return set_all


@pytest.mark.parametrize(
    ("variables", "offline", "name", "expected"),
    [
        ({}, False, None, "local"),
        (KEYED, False, None, "gemini"),
        ({"CLAIMLINE_GEMINI_API_KEY": "made-up"}, False, None, "gemini"),
        (KEYED, True, None, "local"),
        (KEYED | {"CLAIMLINE_ENGINE": "local"}, False, None, "local"),
        (KEYED | {"CLAIMLINE_ENGINE": "local"}, False, "Gemini", "gemini"),
        (SERVED, True, "openai_compatible", "openai"),
        (SERVED | {"CLAIMLINE_OPENAI_BASE_URL": "http://[::1]:8080/v1"}, True, "openai", "openai"),
    ],
)
def test_which_engine_is_chosen(configure, variables, offline, name, expected):
    configure(variables)
    assert engines.engine(General(offline=offline), name).info.name == expected


@pytest.mark.parametrize(
    ("variables", "offline", "name", "message"),
    [
        ({}, False, "gemini", "set GEMINI_API_KEY"),
        (KEYED, True, "gemini", "needs the network"),
        (KEYED | {"CLAIMLINE_ENGINE": "gemini"}, True, None, "needs the network"),
        ({}, False, "openai", "CLAIMLINE_OPENAI_MODEL"),
        (
            SERVED | {"CLAIMLINE_OPENAI_BASE_URL": "http://localhost.models.example/v1"},
            True,
            "openai",
            "not on this machine",
        ),
        (
            SERVED | {"CLAIMLINE_OPENAI_BASE_URL": "nowhere"},
            False,
            "openai",
            "BASE_URL is not valid",
        ),
        ({}, False, "oracle", "Choose gemini, openai or local"),
    ],
)
def test_an_engine_that_cannot_run_says_why(configure, variables, offline, name, message):
    configure(variables)
    with pytest.raises(BadInput, match=message):
        engines.engine(General(offline=offline), name)


def test_a_users_own_key_is_the_one_that_is_sent(configure):
    configure({"CLAIMLINE_ENGINE": "local", "GOOGLE_API_KEY": "another-programs-key"})
    with FakeGemini() as gemini:
        configure(gemini.env)
        engines.engine(General(), gemini_key=' "their-key"\n').judge(CASE, Budget())
    assert gemini.asked[0].key == "their-key"


@pytest.mark.parametrize("key", ["", "secret\r\nX-Other: 1", "secret key", "secreté"])
def test_an_unusable_own_key_is_refused_unshown_and_ours_is_not_used(configure, key):
    configure(KEYED)
    with pytest.raises(NotConfigured) as caught:
        engines.engine(General(), gemini_key=key)
    assert "secret" not in chain_of(caught.value)


def test_grounding_is_off_unless_asked_for_and_online(configure):
    configure({"CLAIMLINE_GROUNDING": "true"})
    with pytest.raises(NotConfigured, match="GEMINI_API_KEY"):
        engines.grounding(General(), None)
    configure(KEYED)
    assert engines.grounding(General(), None).scope == "web"
    assert engines.grounding(General(offline=True), None) is None
    configure({"CLAIMLINE_GROUNDING": ""})
    assert engines.grounding(General(), None) is None


def test_without_the_local_extra_there_is_no_embedder_and_status_says_so(configure, monkeypatch):
    assert engines.embedder(General()) is not None
    monkeypatch.setattr("claimline.settings.extras.find_spec", lambda _: None)
    configure(KEYED)
    assert engines.embedder(General()) is None
    gemini, openai, local = engines.engine_status(General())
    assert gemini == ("gemini", True, "gemini-3.8-flash")
    assert (openai[1], "CLAIMLINE_OPENAI_MODEL" in openai[2]) == (False, True)
    assert (local[1], ".[local]" in local[2]) == (False, True)


def test_planning_imports_no_sdk_and_no_model():
    script = """
import sys
from claimline.settings.base import General
from claimline.wiring import engines

for name in ("gemini", "openai", "local"):
    engine = engines.engine(General(), name)
    engine.info, engine.window_seconds, engine.estimate_usd(600, watching=True)
print(sorted({"google.genai", "onnxruntime", "tokenizers"} & set(sys.modules)))
"""
    env = os.environ | KEYED | SERVED
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")
