import gc
import gzip
import json
import time
import tracemalloc

import pytest

from claimline.api.app import create_app
from claimline.api.routing import FUNCTIONS
from claimline.hosted.storage import documents
from claimline.method.ids import sha256
from claimline.method.report.report import Report
from tests.support.service import Hosted, captions

VIDEO = "/v1/videos/video000000"


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """Three public reports, of video000000 to video000002."""
    with Hosted(tmp_path_factory.mktemp("api")) as hosted:
        hosted.ada = hosted.account("ada", 50)
        hosted.boss = hosted.account("boss", roles=["operator"])
        for _ in range(3):
            hosted.analysed(hosted.ada, url=hosted.world.video(2))
            hosted.clock.advance(1.5)
        yield hosted


def refusal(answer):
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert answer.json()["status"] == answer.status_code
    return answer.status_code, answer.json()["code"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({}, (422, "bad_input")),
        ({"url": "youtu.be/video000000", "transcript": "Both."}, (422, "bad_input")),
        ({"url": "youtu.be/video000000", "reanalyze": True}, (422, "bad_input")),
        ({"url": "https://www.youtube.com/playlist?list=PL1"}, (422, "not_a_video")),
        ({"url": "youtu.be/nosuchvideo"}, (422, "video_unavailable")),
        ({"url": "http://files.example/talk.mp4"}, (422, "invalid_url")),
        ({"url": "https://["}, (422, "invalid_url")),
        ({"url": "youtu.be/video000000", "reanalyse": True}, (429, "too_soon")),
        ({"transcript": " "}, (422, "empty_file")),
        ({"transcript": "WEBVTT\n\n04:00:00.000 --> 04:00:09.000\nLate."}, (422, "too_long")),
        ({"transcript": "a " * 11_000_000}, (413, "too_large")),
        ({"transcript": "Words.", "gemini_key": ""}, (422, "bad_input")),
        ({"transcript": "Words.", "gemini_key": "secret key"}, (422, "not_configured")),
        ({"transcript": "Words.", "gemini_key": "secret" * 99}, (422, "bad_input")),
    ],
)
def test_a_bad_request_is_refused_and_costs_nothing(hosted, body, expected):
    before = hosted.credits("ada")
    answer = hosted.start(hosted.ada, **body)
    assert refusal(answer) == expected
    assert "secret" not in answer.text
    assert hosted.credits("ada") == before


def test_every_refusal_is_a_problem_document(hosted):
    client, as_json = hosted.client, {"Content-Type": "application/json"}
    assert refusal(client.get("/v1/nothing")) == (404, "not_found")
    assert refusal(client.get("/v1/analyses/nothing")) == (404, "not_found")
    assert refusal(client.delete(VIDEO)) == (405, "method_not_allowed")
    assert refusal(client.get("/v1/me")) == (401, "not_signed_in")
    assert refusal(client.get("/v1/me", headers={"Authorization": "Bearer x"}))[0] == 401
    assert refusal(client.get("/v1/admin/spend", headers=hosted.ada)) == (403, "forbidden")
    assert refusal(hosted.start(hosted.account("poor"), transcript="Hi.")) == (402, "no_credits")
    broken = client.post("/v1/analyses", content="{", headers=hosted.ada | as_json)
    assert refusal(broken) == (400, "bad_input")


def test_a_fault_of_ours_gives_nothing_away(hosted, monkeypatch):
    monkeypatch.setattr(documents, "read", lambda *_: {}["internals"])
    answer = hosted.client.get(VIDEO, headers={"Origin": "https://app.example"})
    assert refusal(answer) == (500, "internal_error")
    assert "internals" not in answer.text
    assert answer.headers["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize("announced", [True, False])
def test_other_bodies_are_limited_to_64_kb(hosted, announced):
    body = b" " * (64 * 1024 + 1)
    content = body if announced else iter([body])
    answer = hosted.client.post("/v1/admin/grants", content=content, headers=hosted.boss)
    assert refusal(answer) == (413, "too_large")


@pytest.mark.parametrize(
    "body",
    [
        ("[" + "{}," * 30_000 + "{}]").encode(),
        ("[" + '"a",' * 30_000 + "0]").encode(),
        ('["Ģ",' + "{}," * 30_000 + "{}]").encode("utf-16"),
    ],
    ids=["objects", "strings", "utf-16"],
)
def test_only_a_transcript_may_make_a_body_large(hosted, body):
    headers = {"Content-Type": "application/json"}
    answer = hosted.client.post("/v1/analyses", content=body, headers=headers)
    assert refusal(answer) == (413, "too_large")
    quoted = {"transcript": 'She said "no" \\ twice.\n' * 5000}
    assert hosted.client.post("/v1/analyses/estimate", json=quoted, headers=hosted.ada).is_success


@pytest.mark.parametrize(("signed_in", "status"), [(True, 413), (False, 401)])
def test_a_refused_body_does_not_wait_in_memory_for_the_collector(hosted, signed_in, status):
    body = json.dumps({"transcript": "ab " * 1_000_000}).encode()
    headers = {"Content-Type": "application/json"} | (hosted.ada if signed_in else {})
    gc.disable()
    tracemalloc.start()
    try:
        answer = hosted.client.post("/v1/analyses", content=body, headers=headers)
        # The route's thread lets go of its arguments just after it has answered.
        for _ in range(100):
            kept, _ = tracemalloc.get_traced_memory()
            if kept < len(body) / 2:
                break
            time.sleep(0.02)
    finally:
        tracemalloc.stop()
        gc.enable()
    assert answer.status_code == status
    assert kept < len(body) / 2


def test_an_idempotency_key_gives_the_first_answer_even_after_a_failure(hosted, monkeypatch):
    monkeypatch.setattr(hosted.world.gemini, "first_pass", lambda asked: [])
    headers = hosted.account("bo", 5) | {"Idempotency-Key": "one"}
    first = hosted.start(headers, transcript=captions(4)).json()
    hosted.pump()
    again = hosted.start(headers, transcript=captions(4)).json()
    assert (again["id"], again["status"], hosted.credits("bo")) == (first["id"], "failed", 5)
    assert refusal(hosted.start(headers, transcript=captions(5))) == (422, "key_reused")


def test_a_report_is_the_stored_bytes_with_an_etag(hosted):
    stored = documents.read(hosted.service.store, "video000000").gzipped
    with hosted.client.stream("GET", VIDEO) as answer:
        assert b"".join(answer.iter_raw()) == stored
    plain = hosted.client.get(VIDEO, headers={"Accept-Encoding": "gzip;q=0"})
    assert "Content-Encoding" not in plain.headers
    assert plain.content == gzip.decompress(stored)
    assert Report.model_validate_json(plain.content).observed.segments == ()
    same = hosted.client.get(VIDEO, headers={"If-None-Match": answer.headers["ETag"]})
    assert (same.status_code, same.content) == (304, b"")
    assert hosted.client.get(VIDEO, headers={"If-None-Match": '"other"'}).status_code == 200


def test_each_stage_can_be_read(hosted):
    def stage(name):
        return hosted.client.get(f"{VIDEO}/stages/{name}").json()[name]

    assert len(stage("observed")["segments"]) == 2
    assert ["sources" in each for each in (*stage("claimed"), *stage("verified"))] == [0, 0, 1, 1]
    assert stage("signals") == []


def test_recent_reports_come_in_pages_newest_first(hosted):
    first = hosted.client.get("/v1/videos", params={"limit": 2}).json()
    last = hosted.client.get("/v1/videos", params={"limit": 2, "cursor": first["next"]}).json()
    assert [each["video"]["id"][-1] for each in first["videos"] + last["videos"]] == list("210")
    assert last["next"] is None
    assert refusal(hosted.client.get("/v1/videos?cursor=x")) == (422, "bad_cursor")


@pytest.mark.parametrize("name", ["video000001", "https://www.youtube.com/watch?v=video000001"])
def test_a_report_is_found_by_a_prefix_of_a_hash(hosted, name):
    [found] = hosted.client.get(f"/v1/lookup/{sha256(name)[:4].upper()}").json()["videos"]
    assert (found["video"]["id"], found["score"]["coloured"]) == ("video000001", 2)


def test_a_browser_may_call_from_another_origin(hosted):
    asking = {
        "Origin": "https://app.example",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization, idempotency-key",
    }
    assert hosted.client.options("/v1/analyses", headers=asking).status_code == 200


def test_a_reference_grants_once_and_the_ledger_pages(hosted):
    cy = hosted.account("cy", adult=False)

    def grant(reference, credits):
        body = {"account_id": "cy", "credits": credits, "reference": reference}
        return hosted.client.post("/v1/admin/grants", json=body, headers=hosted.boss)

    assert grant("order-1", 5).json() == grant("order-1", 5).json()
    assert refusal(grant("order-1", 6)) == (409, "key_reused")
    grant("order-2", 2)
    first = hosted.client.get("/v1/me/ledger?limit=1", headers=cy).json()
    last = hosted.client.get(f"/v1/me/ledger?cursor={first['next']}", headers=cy).json()
    assert [entry["balance"] for entry in first["entries"] + last["entries"]] == [7, 5]
    assert last["next"] is None
    assert not hosted.client.get("/v1/me", headers=cy).json()["adult"]
    assert hosted.client.post("/v1/me/adult", headers=cy).json()["adult"]


def test_the_operator_gives_roles_and_pauses_new_analyses(hosted):
    di, client = hosted.account("di"), hosted.client
    client.put("/v1/admin/accounts/di/roles", json={"roles": ["operator"]}, headers=hosted.boss)
    client.put("/v1/admin/pause", json={"paused": True}, headers=di)
    refused = hosted.start(hosted.ada, transcript="New words.")
    stored = hosted.start(hosted.ada, url="youtu.be/video000000")
    paused = client.get("/v1/config").json()["paused"]
    client.put("/v1/admin/pause", json={"paused": False}, headers=di)
    assert (refusal(refused), stored.status_code, paused) == ((503, "paused"), 200, True)
    assert sum(day["spent_usd"] for day in client.get("/v1/admin/spend", headers=di).json()["days"])


@pytest.mark.parametrize("function", FUNCTIONS)
def test_each_path_belongs_to_one_function(hosted, function):
    def owners(path):
        return [
            name
            for name, routers in FUNCTIONS.items()
            for router in routers
            if any(f"{path}/".startswith(f"{prefix}/") for prefix in router.prefixes)
        ]

    paths = create_app(hosted.service, [function]).openapi()["paths"]
    assert all(set(owners(path)) == {function} for path in paths)


def test_the_description_has_no_dangling_reference(hosted):
    document = hosted.client.get("/v1/openapi.json").json()
    named = {part.split('"')[0] for part in json.dumps(document).split("#/components/schemas/")[1:]}
    assert {"Problem", "Report"} <= named <= document["components"]["schemas"].keys()


@pytest.mark.parametrize("path", ["/v1/health", VIDEO, "/v1/videos/nothing"])
def test_head_is_answered_as_get_is(hosted, path):
    got, head = hosted.client.get(path), hosted.client.head(path)
    assert (head.status_code, head.headers) == (got.status_code, got.headers)


def test_a_body_that_is_not_marked_as_json_is_told_which_header_it_lacks(hosted):
    as_form = hosted.ada | {"Content-Type": "application/x-www-form-urlencoded"}
    answer = hosted.client.post("/v1/analyses", content='{"transcript": "Hi."}', headers=as_form)
    assert refusal(answer) == (422, "bad_input")
    assert "Content-Type: application/json" in answer.json()["detail"]
