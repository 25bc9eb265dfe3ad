"""`claimline smoke`, against `claimline serve` and against that service with one thing broken."""

import httpx
import pytest

from tests.support.functions import Served, free_ports
from tests.support.loopback import Loopback, Reply
from tests.support.service import World
from tests.support.vendors.gemini import bad_key_error

PROBLEM = {"Content-Type": "application/problem+json", "Cache-Control": "no-store"}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with World(tmp_path_factory.mktemp("world")) as world:
        yield world


@pytest.fixture(scope="module")
def service(world, tmp_path_factory):
    env = world.env | {"CLAIMLINE_PUBLISH_SECONDS": "0.05"}
    with Served(tmp_path_factory.mktemp("served"), env) as served:
        link = {"url": world.video()}
        started = served.request("POST", "/v1/analyses", headers=served.owner, json=link)
        served.finished(started.json()["id"])
        yield served


@pytest.fixture
def with_token(service, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_SMOKE_TOKEN", service.owner["Authorization"].split()[1])


def failures(ran):
    return {check["name"]: check["detail"] for check in ran.json["checks"] if not check["passed"]}


def broken(service, path, reply):
    def answer(request):
        if request.path.startswith(path):
            return reply
        headers = {n: v for n, v in request.headers.items() if n.lower() != "accept-encoding"}
        real = service.http.request(
            request.method,
            httpx.URL(service.url + request.path, params=request.query),
            headers=headers | {"Accept-Encoding": "identity"},
            content=request.body,
        )
        return Reply(
            real.content, real.status_code, {n.title(): v for n, v in real.headers.items()}
        )

    return Loopback(answer)


def test_a_sound_service_passes_and_is_not_changed(claimline, service, world):
    calls = len(world.gemini.requests)
    ran = claimline("smoke", service.link, "--offline")
    assert ran.code == 0, ran.out
    assert "/v1/videos/video000000" in ran.out
    assert len(world.gemini.requests) == calls


def test_analyse_follows_a_claim_to_its_report(claimline, service, with_token):
    ran = claimline("smoke", service.url, "--analyse", "--json")
    assert (ran.code, failures(ran), ran.json["checks"][-1]["name"]) == (0, {}, "analysis")


def test_analyse_finds_a_bad_gemini_key(claimline, service, world, with_token, monkeypatch):
    monkeypatch.setattr(world.gemini, "answer", lambda _: bad_key_error())
    ran = claimline("smoke", service.url, "--analyse", "--json")
    assert ran.code == 1 and list(failures(ran)) == ["analysis"]


@pytest.mark.parametrize(
    ("path", "reply", "failing", "words"),
    [
        ("/v1/me", Reply({"id": "ada"}), "GET /v1/me is closed", "gave 200, not 401"),
        ("/v1/votes", Reply("Forbidden", 401), "PUT /v1/votes/none is closed", "not come from"),
        ("/v1/config", Reply("<html>"), "configuration", "not in Claimline's format"),
        ("/v1/config", Reply({"sign_in": "firebase", "firebase": None}), "configuration", "apiKey"),
        ("/v1/openapi", Reply({"detail": "Down."}, 503, PROBLEM), "API description", "Down."),
        ("/v1/videos/video", Reply({"schema": 1}), "newest report", "format"),
        (
            "/v1/videos/u",
            Reply({}, 404, PROBLEM | {"Cache-Control": "max-age=600"}),
            "missing report",
            "cache may keep",
        ),
    ],
)
def test_each_fault_fails_its_own_check(claimline, service, path, reply, failing, words):
    with broken(service, path, reply) as server:
        ran = claimline("smoke", server.url, "--json")
    assert ran.code == 1 and list(failures(ran)) == [failing]
    assert words in failures(ran)[failing]


@pytest.mark.parametrize("body", ["<h1>\x1b[2JWelcome</h1>", [], {"status": None, "videos": [1]}])
def test_another_site_fails_every_check(claimline, body):
    with Loopback(lambda _: Reply(body)) as server:
        ran = claimline("smoke", server.url, "--json")
    assert ran.code == 1 and not any(check["passed"] for check in ran.json["checks"])
    assert "Content-Security-Policy" in failures(ran)["web client"]


def test_a_service_that_is_down_is_asked_once(claimline):
    [port] = free_ports(1)
    ran = claimline("smoke", f"http://127.0.0.1:{port}", "--json")
    assert (ran.code, failures(ran)) == (1, {"health": "No answer: ConnectError."})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["claimline.example"], "https://"),
        (["http://[::1"], "https://"),
        (["http://127.0.0.1:99999"], "https://"),
        (["https://claimline.example", "--offline"], "Offline"),
        (["https://claimline.example", "--analyse"], "CLAIMLINE_SMOKE_TOKEN"),
    ],
)
def test_bad_input_is_refused_before_any_request(claimline, monkeypatch, arguments, words):
    monkeypatch.delattr(httpx, "Client")
    ran = claimline("smoke", *arguments)
    assert ran.code == 2 and words in ran.err


def test_a_token_is_never_sent_in_the_clear(claimline, monkeypatch):
    monkeypatch.delattr(httpx, "Client")
    monkeypatch.setenv("CLAIMLINE_SMOKE_TOKEN", "a-token")
    ran = claimline("smoke", "http://claimline.example", "--analyse")
    assert ran.code == 2 and "only over https" in ran.err
