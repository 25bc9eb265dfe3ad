import json
import threading
from types import SimpleNamespace

import pytest

from claimline.errors import OutOfTime, OverBudget, RateLimited, Unavailable
from claimline.method.report.report import Usage
from claimline.ports.budget import Budget, Meter
from claimline.ports.evidence import Candidate, Query
from claimline.settings.base import General
from claimline.wiring import engines
from tests.support.loopback import Loopback, Reply
from tests.support.public_data import files
from tests.support.vendors.gemini import KEY, REDIRECTS, bad_key_error, error, quota_error, response

QUERY = Query(text="Arden dam height", language="en")
GOOGLE = "https://vertexaisearch.cloud.google.com"


@pytest.fixture
def limiter():
    return SimpleNamespace(reserve=lambda name, per_second, max_wait: 0.0)


@pytest.fixture
def grounding(gemini, monkeypatch, limiter):
    monkeypatch.setenv("CLAIMLINE_GROUNDING", "true")
    monkeypatch.setenv("CLAIMLINE_GEMINI_INPUT_USD", "1")
    monkeypatch.setenv("CLAIMLINE_GEMINI_OUTPUT_USD", "10")
    return engines.grounding(General(), limiter)


def grounded(*links, queries=("one",)):
    chunks = [{"web": {"uri": link, "title": "water.example"}} for link in links]
    metadata = {"webSearchQueries": list(queries), "groundingChunks": chunks}
    counts = {"promptTokenCount": 1000, "candidatesTokenCount": 100}
    return Reply(response("The model's own words.", "STOP", counts, groundingMetadata=metadata))


def test_links_are_resolved_by_their_location_and_never_followed(gemini, grounding):
    with Loopback(lambda _: Reply("A page.")) as site:
        gemini.search = lambda _: [f"{site.url}/a", f"{site.url}/b", f"{site.url}/a"]
        found = grounding.search(QUERY, Budget())
    assert found == [Candidate(url=f"{site.url}/a"), Candidate(url=f"{site.url}/b")]
    assert site.requests == []
    asked, *redirects = gemini.requests
    assert asked.json["tools"] == [{"googleSearch": {}}]
    assert "responseJsonSchema" not in asked.json["generationConfig"]
    assert [KEY in str(request.headers) for request in redirects] == [False, False]


def test_only_googles_redirector_is_asked(gemini, grounding):
    with Loopback(lambda _: Reply(status=302, headers={"Location": "https://a.example/"})) as other:
        links = [f"{other.url}{REDIRECTS}x", f"{GOOGLE}@{other.url.removeprefix('http://')}/x"]
        gemini.search = lambda _: grounded(*links)
        assert [found.url for found in grounding.search(QUERY, Budget())] == links
    assert (other.requests, len(gemini.requests)) == ([], 1)


def test_each_search_that_google_ran_is_paid_for(gemini, grounding):
    gemini.search = lambda _: grounded(queries=["one", "two", "three"])
    budget = Budget()
    assert grounding.search(QUERY, budget) == []
    assert budget.meter.used == Usage(searches=1, tokens=1100, cost_usd=0.044)


def test_a_link_that_does_not_resolve_loses_only_itself(gemini, grounding):
    gemini.search = lambda _: ["not an address", "https://water.example/dams"]
    assert grounding.search(QUERY, Budget()) == [Candidate(url="https://water.example/dams")]


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (Reply(response("From memory.", "STOP")), Unavailable),
        (Reply(response("", "SAFETY")), Unavailable),
        (["not an address"], Unavailable),
        (error(503), Unavailable),
        (bad_key_error(), Unavailable),
        (quota_error("Day"), RateLimited),
    ],
)
def test_a_failure_is_never_nothing_found(gemini, grounding, answer, kind):
    gemini.search = lambda _: answer
    with pytest.raises(kind):
        grounding.search(QUERY, Budget())


def test_a_search_that_outlasts_the_deadline_is_still_paid_for(gemini, grounding):
    grounding.search(QUERY, Budget())  # Loads the SDK, which would otherwise use up the time.
    over, budget = threading.Event(), Budget(0.5)
    gemini.search = lambda _: over.wait(30) and []
    with pytest.raises(OutOfTime):
        grounding.search(QUERY, budget)
    over.set()
    assert budget.meter.used.cost_usd > 0.014


def test_no_search_is_made_past_the_rate_limit_or_the_cap(gemini, grounding, limiter):
    with pytest.raises(OverBudget):
        grounding.search(QUERY, Budget(meter=Meter(cap_usd=0.01)))
    limiter.reserve = lambda *_: None
    with pytest.raises(RateLimited):
        grounding.search(QUERY, Budget())
    assert gemini.requests == []


@pytest.mark.parametrize(
    "path", [*files("gemini/**/*grounding*.json"), *files("gemini/recorded/web_search_tool.json")]
)
def test_recorded_searches_give_their_links_and_none_of_the_models_words(gemini, grounding, path):
    body = json.loads(path.read_text("utf-8"))
    body = body[0]["response"] if isinstance(body, list) else body
    gemini.answer = lambda request: (
        Reply(body)
        if request.method == "POST"
        else Reply(status=302, headers={"Location": f"https://water.example{request.path}"})
    )
    chunks = body["candidates"][0]["groundingMetadata"]["groundingChunks"]
    links = dict.fromkeys(chunk["web"]["uri"] for chunk in chunks if chunk.get("web"))
    budget = Budget()
    assert grounding.search(QUERY, budget) == [
        Candidate(url=link.replace(GOOGLE, "https://water.example")) for link in list(links)[:8]
    ]
    assert budget.meter.used.cost_usd > 0.014
