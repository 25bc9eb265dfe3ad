import itertools
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from claimline.errors import NotConfigured, OutOfTime, OverBudget, RateLimited, Unavailable
from claimline.method.report.report import Usage
from claimline.ports.budget import Budget, Meter
from claimline.ports.evidence import Query
from claimline.settings.base import General
from claimline.wiring import web as wiring
from tests.support.loopback import Reply
from tests.support.vendors.providers import FACTCHECK_KEY, NAMES, PERPLEXITY_KEY, NoLimit
from tests.support.web import example_policy

QUERY = Query(text="The Orla dam is 168 metres tall.")
each = pytest.mark.parametrize("name", NAMES)


@each
def test_no_match_is_an_empty_list_and_counts_as_one_search(server, build, name):
    budget, limiter = Budget(20), NoLimit()
    assert build(name, limiter).search(QUERY, budget) == []
    assert budget.meter.used == Usage(searches=1, cost_usd=0.005 * (name == "perplexity"))
    assert [asked for asked, _ in limiter.asked] == [name] * len(server.requests)
    assert "desk@operator.example" in server.requests[0].headers["User-Agent"]


@each
def test_a_failure_or_a_malformed_reply_is_never_an_empty_result(server, build, name):
    replies = [
        *(Reply({}, status) for status in (400, 401, 404, 500)),
        Reply(b"", 204),
        Reply(b"", 302, {"Location": f"{server.url}/elsewhere"}),
        Reply("<html>Maintenance</html>"),
        Reply(b'{"results": ['),
        Reply(b"[" * 100_000),
        Reply([]),
        Reply({"error": {"code": "busy"}}),
        Reply(dict.fromkeys(("results", "claims", "resultList", "message", "query"), "none")),
        Reply(itertools.repeat(b" " * 65536)),
    ]
    provider = build(name)
    for reply in replies:
        server.replies[name] = reply
        with pytest.raises(Unavailable, match=name):
            provider.search(QUERY, Budget(20))
    assert len(server.requests) == len(replies)


@each
def test_after_a_429_nothing_is_sent_until_the_time_it_names(server, build, name):
    server.replies[name] = Reply({}, 429, {"Retry-After": "120"})
    provider = build(name)
    for _ in range(2):
        with pytest.raises(RateLimited) as limited:
            provider.search(QUERY, Budget(20))
        assert 60 < limited.value.retry_after <= 120
    assert len(server.requests) == 1


def test_a_pause_may_be_given_as_a_date_and_ends(server, build):
    server.replies["searxng"] = Reply({}, 429, {"Retry-After": formatdate(0, usegmt=True)})
    provider = build("searxng")
    with pytest.raises(RateLimited):
        provider.search(QUERY, Budget(20))
    server.replies.clear()
    assert provider.search(QUERY, Budget(20)) == []


@each
def test_with_no_slot_nothing_is_sent_or_counted(server, build, name):
    class Full:
        def reserve(self, name, per_second, max_wait):
            assert max_wait <= 2

    budget = Budget(4)
    with pytest.raises(RateLimited):
        build(name, Full()).search(QUERY, budget)
    assert (server.requests, budget.meter.used) == ([], Usage())


def test_a_search_waits_for_the_slot_that_it_booked(build, monkeypatch):
    class Soon:
        def reserve(self, name, per_second, max_wait):
            return 1.5

    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    build("crossref", Soon()).search(QUERY, Budget(20))
    assert 1.5 in slept


def test_only_its_rate_limit_holds_back_a_provider_whose_terms_set_no_other(server, build):
    provider, answer = build("searxng"), server.answer
    all_open = threading.Barrier(30, timeout=10)

    def when_all_are_open(request):
        all_open.wait()
        return answer(request)

    server.answer = when_all_are_open
    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(lambda _: provider.search(QUERY, Budget(20)), range(30))) == [[]] * 30


def test_a_slow_provider_fails_alone_unless_the_passages_time_is_up_too(server, build, monkeypatch):
    server.delay = 5
    with pytest.raises(OutOfTime):
        build("searxng").search(QUERY, Budget(0.1))
    monkeypatch.setenv("CLAIMLINE_SEARCH_SECONDS", "0.1")
    with pytest.raises(Unavailable, match="took more than"):
        build("searxng").search(QUERY, Budget())


def test_the_cost_cap_stops_a_paid_search_before_it_is_sent(server, build, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_PERPLEXITY_PRICE_USD", "0.4")
    provider, budget = build("perplexity"), Budget(20, Meter(cap_usd=0.5))
    provider.search(QUERY, budget)
    with pytest.raises(OverBudget):
        provider.search(QUERY, budget)
    assert (len(server.requests), budget.meter.used.cost_usd) == (1, 0.4)


@pytest.mark.parametrize(
    ("name", "key"), [("perplexity", PERPLEXITY_KEY), ("factcheck", FACTCHECK_KEY)]
)
def test_a_key_is_in_no_address_error_or_log(server, search, caplog, name, key):
    caplog.set_level(logging.DEBUG)
    server.replies[name] = Reply({"error": f"{key} is not valid"}, 401)
    with pytest.raises(Unavailable, match="_API_KEY") as failure:
        search(name)
    assert key not in f"{failure.value} {caplog.text} {server.requests[0].query}"


@pytest.mark.parametrize(
    ("name", "parameter", "sent"),
    [
        ("searxng", "q", "g fr dams site blog.example or tall insource /x/ 3:1"),
        ("factcheck", "query", "g fr dams site blog.example or tall insource /x/ 3:1"),
        ("crossref", "query.bibliographic", "g fr dams site blog.example or tall insource /x/ 3:1"),
        ("wikipedia", "gsrsearch", "dams site blog example tall insource"),
        (
            "europepmc",
            "query",
            "dams AND site AND blog AND example AND tall AND insource AND HAS_ABSTRACT:Y",
        ),
    ],
)
def test_a_claim_carries_no_operator_into_a_query(server, search, name, parameter, sent):
    search(name, '!!g :fr "dams"\r\n site:blog.example) OR (-tall* insource:/x/ 3:1')
    assert server.requests[0].query[parameter] == sent


@each
def test_a_claim_with_no_words_is_not_sent(server, search, name):
    with pytest.raises(Unavailable, match="no word"):
        search(name, ' "!" ')
    assert server.requests == []


def names():
    return [one.name for one in wiring.providers(General(), example_policy(), NoLimit())]


def test_without_keys_only_the_open_indexes_are_on():
    assert names() == ["europepmc", "crossref", "wikipedia"]
    status = {name: (on, how) for name, on, how in wiring.provider_status()}
    assert [name for name, (on, _) in status.items() if on] == [*names(), "worldbank", "eurostat"]
    assert status["perplexity"] == (False, "Set PERPLEXITY_API_KEY.")


def test_a_setting_picks_the_providers_or_none(monkeypatch):
    monkeypatch.setenv("PERPLEXITY_API_KEY", "key\n")
    monkeypatch.setenv("CLAIMLINE_PROVIDERS", "Wikipedia, perplexity,searxng")
    assert names() == ["wikipedia", "perplexity"]
    monkeypatch.setenv("CLAIMLINE_PROVIDERS", "none")
    assert names() == []
    assert wiring.records(General(), NoLimit()) is None
    assert not any(on for _, on, _ in wiring.provider_status())


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("CLAIMLINE_PROVIDERS", "altavista"),
        ("CLAIMLINE_SEARXNG_BASE_URL", "localhost:8888"),
        ("CLAIMLINE_FACTCHECK_API_KEY", "sécret"),
        ("CLAIMLINE_PAGE_PROXY", "socks5://me:secret@proxy.example"),
    ],
)
def test_a_wrong_setting_is_named_without_its_value(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(NotConfigured, match=variable) as error:
        wiring.downloader(General())
        names()
    assert value not in str(error.value)
