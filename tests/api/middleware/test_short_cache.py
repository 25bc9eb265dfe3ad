import itertools

import pytest
from fastapi import FastAPI, Request, Response
from fastapi.testclient import TestClient

from claimline.api.middleware.short_cache import ShortCache
from claimline.method.constants import MB

SHARED = "public, max-age=0, s-maxage=10"


@pytest.fixture
def client():
    app, serial, now = FastAPI(), itertools.count(1), [0.0]

    @app.api_route("/{name}", methods=["GET", "POST"])
    def numbered(request: Request, caching: str = SHARED, size: int = 0, same: bool = False):
        request.state.same_for_everyone = same
        return Response(f"{next(serial)}".ljust(size), headers={"Cache-Control": caching})

    client = TestClient(ShortCache(app, lambda: now[0]))
    client.now = now
    return client


def test_a_shared_answer_is_given_again_for_one_second(client):
    first = client.get("/a").text
    client.now[0] = 0.99
    assert client.get("/a").text == first
    client.now[0] = 1.0
    assert client.get("/a").text != first


@pytest.mark.parametrize(
    "params",
    [{"caching": "private, no-cache"}, {"caching": "public, no-cache"}, {"size": 9 * MB}],
)
def test_what_is_private_unfinished_or_huge_is_never_kept(client, params):
    assert int(client.get("/a", params=params).text) < int(client.get("/a", params=params).text)


def test_a_different_request_gets_its_own_answer(client):
    varied = [{name: "other"} for name in ("Accept-Encoding", "If-None-Match", "Origin")]
    answers = [client.get("/a", headers=headers) for headers in ({}, *varied)]
    answers += [client.get("/b"), client.get("/a?size=1"), client.post("/a")]
    assert len({answer.text for answer in answers}) == len(answers)


@pytest.mark.parametrize(("same", "answers"), [(True, 25), (False, 40)])
def test_an_unlisted_report_is_given_again_only_in_a_rush(client, same, answers):
    params = {"caching": "private, no-cache", "same": same}
    assert len({client.get("/a", params=params).text for _ in range(40)}) == answers
