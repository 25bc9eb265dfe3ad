"""The deadline, the cost cap and retries, through the real Gemini client."""

import threading

import pytest

from claimline.errors import (
    BadInput,
    BadReply,
    CutOff,
    EngineRefused,
    OutOfTime,
    OverBudget,
    RateLimited,
    Unavailable,
)
from claimline.method.report.passage import Statement
from claimline.method.report.report import Usage
from claimline.ports.budget import Budget, Meter
from tests.support.engines import CASE, CLAIM, READ, TRANSCRIPT
from tests.support.loopback import Reply
from tests.support.vendors.gemini import (
    Ending,
    cut_off,
    error,
    events,
    passage,
    quota_error,
    response,
)

COUNTS = {"promptTokenCount": 1000, "candidatesTokenCount": 200, "thoughtsTokenCount": 300}


def test_each_method_makes_one_call(gemini, gemini_engine):
    budget = Budget()
    assert [s.claim for s in gemini_engine.cut(READ, budget).statements] == [None, CLAIM]
    assert [(s.start, s.claim) for s in gemini_engine.claims_at(READ, budget)] == [(242, CLAIM)]
    findings = gemini_engine.judge(CASE, budget)
    assert [(f.stance, f.quote) for f in findings] == [("supports", CLAIM), (None, "")]
    assert [asked.task for asked in gemini.asked] == ["first_pass", "moment", "judge"]
    assert budget.meter.used.model_calls == 3


def test_nothing_to_read_costs_no_call(gemini, gemini_engine):
    silent = READ.but(start=100, end=200, transcript=TRANSCRIPT.between(100, 200))
    silence = Statement(start=100, end=200, kind="none")
    assert gemini_engine.cut(silent, Budget()).statements == (silence,)
    assert gemini_engine.claims_at(silent, Budget()) == ()
    assert gemini_engine.judge(CASE.but(exhibits=()), Budget()) == ()
    with pytest.raises(BadInput, match="caption file"):
        gemini_engine.cut(READ.but(transcript=None), Budget())
    assert gemini.requests == []


def test_a_failed_reply_is_billed_with_its_thinking(gemini, monkeypatch, request):
    monkeypatch.setenv("CLAIMLINE_GEMINI_INPUT_USD", "2")
    monkeypatch.setenv("CLAIMLINE_GEMINI_OUTPUT_USD", "10")
    gemini.judge = lambda _: events([response("Sorry.", "STOP", COUNTS)])
    budget = Budget()
    with pytest.raises(BadReply):
        request.getfixturevalue("gemini_engine").judge(CASE, budget)
    assert budget.meter.used == Usage(model_calls=1, tokens=1500, cost_usd=0.007)


def test_a_call_that_would_pass_the_cap_is_not_made(gemini, gemini_engine):
    with pytest.raises(OverBudget):
        gemini_engine.cut(READ, Budget(meter=Meter(cap_usd=0.001)))
    assert gemini.requests == []


def test_no_call_is_made_after_the_deadline(gemini, gemini_engine):
    budget = Budget(0)
    with pytest.raises(OutOfTime):
        gemini_engine.cut(READ, budget)
    assert (gemini.requests, budget.meter.used) == ([], Usage())


@pytest.mark.parametrize("drip", [b"", b"\r\n"], ids=["silent", "dripping"])
def test_a_stream_that_never_ends_stops_at_the_deadline_and_is_billed(gemini, gemini_engine, drip):
    over = threading.Event()

    def endless():
        yield from events([response('{"findings":[', None, COUNTS)]).body
        while not over.wait(0.02):
            yield drip

    gemini_engine.cut(READ, Budget())  # Loads the SDK, which would otherwise use up the time.
    gemini.judge = lambda _: Reply(endless())
    budget = Budget(0.5)
    try:
        with pytest.raises(OutOfTime):
            gemini_engine.judge(CASE, budget)
    finally:
        over.set()
    assert budget.meter.used.model_calls == 1
    assert budget.meter.used.cost_usd > 0


def test_a_reply_without_end_is_hung_up_on(gemini, gemini_engine):
    hung_up = threading.Event()

    def endless():
        try:
            while True:
                yield response("la " * 30_000)
        finally:
            hung_up.set()

    gemini.first_pass = lambda _: events(endless())
    with pytest.raises(CutOff):
        gemini_engine.cut(READ, Budget())
    assert hung_up.wait(30)


def test_a_passing_error_is_retried_and_not_billed(gemini, gemini_engine):
    failures = iter([error(503), quota_error(retry_delay="0.01s")])
    gemini.fail = lambda _: next(failures, None)
    budget = Budget()
    assert gemini_engine.judge(CASE, budget)[0].stance == "supports"
    assert (len(gemini.asked), budget.meter.used.model_calls) == (3, 1)


def test_a_stream_that_breaks_is_billed_and_asked_afresh(gemini, gemini_engine):
    broken = iter([events([response('{"findings":[{"num', None, COUNTS), error(503).body])])
    gemini.fail = lambda _: next(broken, None)
    budget = Budget()
    assert len(gemini_engine.judge(CASE, budget)) == 2
    assert budget.meter.used.model_calls == 2


def test_retries_stop_after_two(gemini, gemini_engine):
    gemini.fail = lambda _: error(503)
    with pytest.raises(Unavailable):
        gemini_engine.cut(READ, Budget())
    assert len(gemini.asked) == 3


@pytest.mark.parametrize(("delay", "seconds_left"), [(37, 540), (9, 15)])
def test_a_long_wait_is_left_to_the_caller(gemini, gemini_engine, delay, seconds_left):
    gemini.fail = lambda _: quota_error(retry_delay=f"{delay}s")
    with pytest.raises(RateLimited) as caught:
        gemini_engine.cut(READ, Budget(seconds_left))
    assert (caught.value.retry_after, len(gemini.asked)) == (delay, 1)


@pytest.mark.parametrize("delay", ["37s", "0.01s"])
def test_a_daily_quota_stops_at_once_whatever_its_retry_delay(gemini, gemini_engine, delay):
    gemini.fail = lambda _: quota_error("Day", delay)
    with pytest.raises(EngineRefused, match="daily Gemini quota"):
        gemini_engine.cut(READ, Budget())
    assert len(gemini.asked) == 1


def test_max_tokens_with_no_parts_asks_for_a_smaller_window(gemini, gemini_engine):
    gemini.first_pass = lambda _: Ending("MAX_TOKENS")
    with pytest.raises(CutOff):
        gemini_engine.cut(READ, Budget())
    assert len(gemini.asked) == 1


def test_a_cut_off_reply_gives_its_whole_passages(gemini, gemini_engine):
    gemini.first_pass = lambda _: cut_off([passage(n, n + 5, CLAIM) for n in range(0, 100, 5)])
    result = gemini_engine.cut(READ, Budget())
    assert (len(result.statements), result.cut_off) == (20, True)
