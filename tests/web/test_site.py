"""How the client's files are served."""

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from claimline.api.site import FOLDER, HEADERS, add_site


@pytest.fixture(scope="module")
def client():
    app = FastAPI()
    add_site(app)
    return TestClient(app)


def test_every_file_is_served_whole_under_the_policy_or_one_that_allows_nothing(client):
    for file in filter(lambda path: path.is_file(), FOLDER.rglob("*")):
        answer = client.get(f"/{file.relative_to(FOLDER).as_posix()}")
        assert answer.content == file.read_bytes()
        wanted = dict(HEADERS)
        if file.name not in ("index.html", "sw.js"):
            wanted["Content-Security-Policy"] = "default-src 'none'; frame-ancestors 'none'"
        assert {name: answer.headers[name] for name in wanted} == wanted
    assert client.get("/").headers["Content-Security-Policy"] == HEADERS["Content-Security-Policy"]
    assert "unsafe" not in HEADERS["Content-Security-Policy"]


def test_files_are_compressed_and_not_sent_twice(client):
    first = client.get("/js/main.js")
    assert first.headers["Content-Encoding"] == "gzip"
    assert first.headers["Content-Type"] == "text/javascript; charset=utf-8"
    again = client.get("/js/main.js", headers={"If-None-Match": first.headers["ETag"]})
    assert again.status_code == 304
    assert "Content-Encoding" not in client.get("/", headers={"Accept-Encoding": ""}).headers


@pytest.mark.parametrize("path", ["/js/", "/js/%2e%2e/%2e%2e/errors.py", "/v1/nothing"])
def test_nothing_else_is_served(client, path):
    assert client.get(path).status_code == 404
