import pytest

from claimline.method.ids import sha256
from tests.support.service import Hosted

TOKEN = "clx_" + "a" * 64
EXTENSION = {"Authorization": f"Bearer {TOKEN}"}
ALLOWED = {
    "GET /v1/me",
    "GET /v1/me/votes",
    "POST /v1/me/adult",
    "DELETE /v1/me/extensions/this",
    "POST /v1/analyses",
    "POST /v1/analyses/estimate",
    "POST /v1/checks",
    "POST /v1/checks/claims",
    "POST /v1/appeals",
    "POST /v1/suggestions",
    "GET /v1/suggestions/allowance",
    "PUT /v1/votes/{source_id}",
}


@pytest.fixture
def owner(tmp_path):
    with Hosted(tmp_path) as hosted:
        hosted.headers = hosted.account("ada", roles=["moderator", "operator"])
        body = {"sha256": sha256(TOKEN)}
        hosted.client.post(
            "/v1/me/extensions", json=body, headers=hosted.headers
        ).raise_for_status()
        yield hosted


def test_an_extensions_token_opens_only_a_viewers_routes(owner):
    assert owner.client.get("/v1/me", headers=EXTENSION).json()["roles"] == []
    paths = owner.client.get("/v1/openapi.json").json()["paths"]
    guarded = {
        f"{method.upper()} {path}"
        for path, methods in paths.items()
        for method, route in methods.items()
        if "security" in route
    }
    assert {"DELETE /v1/me", "POST /v1/rulings", *ALLOWED} <= guarded
    for route in guarded - ALLOWED:
        answer = owner.client.request(*route.split(), headers=EXTENSION, json={})
        assert answer.json()["code"] == "extension_token", route


@pytest.mark.parametrize("path", [f"/v1/me/extensions/{sha256(TOKEN)}", "/v1/me"])
def test_it_stops_working_when_it_is_revoked_or_the_account_is_deleted(owner, path):
    stranger = owner.account("bo")
    owner.client.delete(path, headers=stranger)
    assert owner.client.get("/v1/me", headers=EXTENSION).status_code == 200
    owner.client.delete(path, headers=owner.headers).raise_for_status()
    assert owner.client.get("/v1/me", headers=EXTENSION).status_code == 401


def test_a_new_sign_in_token_ends_the_extensions_tokens_too(owner, claimline):
    assert owner.client.get("/v1/me", headers=EXTENSION).status_code == 200
    assert claimline("user", "token", "ada").code == 0
    assert owner.client.get("/v1/me", headers=EXTENSION).status_code == 401
