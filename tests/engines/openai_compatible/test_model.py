import json
import logging
from contextlib import nullcontext

import pytest

from claimline.engines.openai_compatible import wire
from claimline.errors import (
    BadInput,
    BadReply,
    CutOff,
    EngineRefused,
    RateLimited,
    Unavailable,
)
from claimline.method.report.report import Usage
from claimline.method.report.transcript import Segment, Transcript
from claimline.ports.budget import Budget
from claimline.settings.base import General
from claimline.wiring import engines
from tests.support.engines import CASE, CLAIM, READ, TRANSCRIPT, WATCH, chain_of
from tests.support.loopback import Loopback, Reply
from tests.support.service import claim
from tests.support.vendors.gemini import cut, cut_off, finding, passage

KEY = "stand-in-server-key"
FIRST_PASS = json.dumps(cut([passage(0, 300, CLAIM)]))


def stream(*chunks):
    lines = [f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n" for chunk in chunks]
    body = "".join([": keep-alive\n\n", *lines, "data: [DONE]\n\n"]).encode()
    return Reply(body, headers={"Content-Type": "text/event-stream"})


def completion(text, reason="stop"):
    deltas = [{"role": "assistant", "content": None}, {"reasoning_content": '"findings": []'}]
    deltas += [{"content": text[at : at + 7]} for at in range(0, len(text), 7)]
    return stream(
        *({"choices": [{"delta": delta, "finish_reason": None}]} for delta in deltas),
        {"choices": [{"delta": {}, "finish_reason": reason}]},
        {"choices": [], "usage": {"prompt_tokens": 2000, "completion_tokens": 100}},
    )


def refusal(status, message, **more):
    return Reply({"error": {"message": f"{message} ({KEY})"} | more}, status=status)


@pytest.fixture
def server(monkeypatch):
    with Loopback(lambda _: completion(FIRST_PASS)) as server:
        monkeypatch.setenv("CLAIMLINE_OPENAI_BASE_URL", f"{server.url}/v1/")
        monkeypatch.setenv("CLAIMLINE_OPENAI_MODEL", "small:8b")
        monkeypatch.setenv("CLAIMLINE_OPENAI_API_KEY", KEY)
        monkeypatch.setenv("CLAIMLINE_OPENAI_OUTPUT_USD", "10")
        monkeypatch.setenv("CLAIMLINE_ENGINE_RETRIES", "0")
        monkeypatch.setenv("CLAIMLINE_OPENAI_TRUSTED", "false")
        yield server


@pytest.fixture
def engine(server):
    engine = engines.engine(General(offline=True), "openai")
    yield engine
    engine.close()


def test_it_is_asked_exactly_what_gemini_is_asked(server, engine, gemini, gemini_engine):
    budget = Budget()
    assert engine.cut(READ, budget).statements[0].claim == CLAIM
    assert budget.meter.used == Usage(model_calls=1, tokens=2100, cost_usd=0.001)
    gemini_engine.cut(READ, Budget())
    (request,), (asked,) = server.requests, gemini.asked
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert (request.json["model"], request.json["stream"]) == ("small:8b", True)
    system, user = request.json["messages"]
    assert (system["content"], json.loads(user["content"])) == (asked.instructions, asked.material)
    schema = request.json["response_format"]["json_schema"]["schema"]
    assert schema == asked.body["generationConfig"]["responseJsonSchema"]


def test_it_reads_a_transcript_and_is_not_told_that_it_watches(server, engine):
    with pytest.raises(BadInput, match="caption file"):
        engine.cut(WATCH, Budget())
    engine.cut(WATCH.but(transcript=TRANSCRIPT), Budget())
    assert b"one frame every" not in server.requests[0].body
    assert not engine.info.watches


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(engine, monkeypatch):
    with Loopback(lambda _: Reply(status=502)) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert engine.cut(READ, Budget()).statements
    assert proxy.requests == []


def test_unicode_line_separators_do_not_break_the_stream(server, engine):
    quote = "Größe\u2028und\x85Höhe."
    text = json.dumps({"findings": [finding(1, "supports", quote)]}, ensure_ascii=False)
    server.answer = lambda _: completion(text)
    assert engine.judge(CASE, Budget())[0].quote == quote


def test_a_server_that_neither_streams_nor_counts_is_still_read_and_billed(server, engine):
    server.answer = lambda _: Reply({"choices": [{"message": {"content": FIRST_PASS}}]})
    budget = Budget()
    assert engine.cut(READ, budget).statements[0].claim == CLAIM
    assert budget.meter.used.tokens > 1000


def test_a_cut_off_reply_gives_its_whole_passages(server, engine):
    server.answer = lambda _: completion(cut_off([passage(0, 9, CLAIM)]).text, "length")
    result = engine.cut(READ, Budget())
    assert (len(result.statements), result.cut_off) == (1, True)


@pytest.mark.parametrize(
    ("reply", "kind", "advice"),
    [
        (completion("", "length"), CutOff, "shorter window"),
        (completion("", "content_filter"), EngineRefused, "another model"),
        (refusal(401, "Invalid API Key"), EngineRefused, "CLAIMLINE_OPENAI_API_KEY"),
        (Reply({"error": "model not found"}, status=404), EngineRefused, "model not found"),
        (refusal(400, "request exceeds the available context size"), CutOff, "larger context"),
        (refusal(400, "maximum context length is 4096 tokens"), CutOff, "larger context"),
        (refusal(400, "unknown response_format"), EngineRefused, "JSON schema"),
        (refusal(429, "Slow down"), RateLimited, "Try again"),
        (refusal(429, "No credit", code="insufficient_quota"), EngineRefused, "no credit"),
        (refusal(503, "Loading model"), Unavailable, "Loading model"),
        (
            stream({"error": {"code": 500, "message": "Out of memory"}}),
            Unavailable,
            "Out of memory",
        ),
        (Reply(f"<h1>Welcome, {KEY}</h1>"), BadReply, "CLAIMLINE_OPENAI_BASE_URL"),
        (Reply(b"{", headers={"Content-Length": "99"}), Unavailable, "broke off"),
    ],
)
def test_a_failure_says_what_to_do_and_never_the_key(server, engine, caplog, reply, kind, advice):
    caplog.set_level(logging.DEBUG)
    server.answer = lambda _: reply
    with pytest.raises(kind, match=advice) as caught:
        engine.cut(READ, Budget())
    assert KEY not in chain_of(caught.value) + caplog.text


def test_an_event_that_never_ends_is_refused(server, engine, monkeypatch):
    monkeypatch.setattr(wire, "_MAX_STREAM_BYTES", 1000)
    server.answer = lambda _: stream({"choices": [{"delta": {"content": FIRST_PASS + " " * 1000}}]})
    with pytest.raises(BadReply, match="not a chat completion"):
        engine.cut(READ, Budget())


def test_a_rate_limit_passes_on_its_wait(server, engine):
    server.answer = lambda _: Reply(status=429, headers={"Retry-After": "30"})
    with pytest.raises(RateLimited) as caught:
        engine.judge(CASE, Budget())
    assert caught.value.retry_after == 30


def test_a_reasoning_model_is_not_sent_what_it_refused(server, engine):
    def answer(request):
        for name in ("max_tokens", "temperature"):
            if name in request.json:
                return refusal(400, f"'{name}' is not supported with this model.", param=name)
        return completion(FIRST_PASS)

    server.answer = answer
    assert [engine.cut(READ, Budget()).statements[0].claim for _ in range(2)] == [CLAIM] * 2
    assert len(server.requests) == 4
    assert server.requests[-1].json["max_completion_tokens"] > 6144


@pytest.mark.parametrize(("read", "trimmed"), [(4096, True), (2050, True), (5200, False)])
def test_a_prompt_that_the_server_trims_in_silence_is_noticed(server, engine, read, trimmed):
    usage = {"prompt_tokens": read, "completion_tokens": 100}
    server.answer = lambda _: stream(
        {"choices": [{"delta": {"content": FIRST_PASS}}], "usage": usage}
    )
    long = READ.but(earlier_claims=(CLAIM,) * 350)
    with pytest.raises(CutOff, match="OLLAMA_CONTEXT_LENGTH") if trimmed else nullcontext():
        assert engine.cut(long, Budget()).statements


@pytest.mark.parametrize(
    ("said", "quote", "stands"),
    [
        ("supports", "Finished in 1936, the Arden dam is 90 metres tall.", True),
        ("contradicts", "The Arden dam is 70 metres tall.", True),
        ("supports", "The Arden dam is 70 metres tall.", False),
        ("supports", "The Arden dam is not 90 metres tall.", False),
        ("supports", "The Arden dam was built in 1936.", False),
        ("contradicts", "The Marlow dam is 70 metres tall.", False),
        ("contradicts", CLAIM, False),
    ],
)
def test_an_untrusted_models_stance_must_show_in_the_words(
    server, engine, monkeypatch, said, quote, stands
):
    server.answer = lambda _: completion(json.dumps({"findings": [finding(1, said, quote)]}))
    assert engine.judge(CASE, Budget())[0].stance == (said if stands else None)
    monkeypatch.setenv("CLAIMLINE_OPENAI_TRUSTED", "true")
    assert engines.engine(General(), "openai").judge(CASE, Budget())[0].stance == said


def test_a_claim_pinned_on_a_greeting_is_dropped_and_the_rest_is_asked_for(server, engine):
    lazy = cut([passage(0, 20, "Welcome back.", claim=CLAIM)])
    server.answer = lambda _: completion(json.dumps(lazy))
    answer = engine.cut(READ, Budget())
    assert (answer.statements[0].claim, answer.cut_off) == (None, True)


def test_rules_find_the_claims_for_a_model_that_gives_up_at_once(server, engine):
    said = [Segment(start=9 * n, end=9 * n + 9, text=claim(n)) for n in range(9)]
    server.answer = lambda _: completion(json.dumps(cut([passage(0, 9, claim(0))])))
    answer = engine.cut(READ.but(transcript=Transcript(segments=said)), Budget())
    assert [each.claim for each in answer.statements if each.claim] == [s.text for s in said]
    assert "rules found the claims" in answer.notes[-1]
