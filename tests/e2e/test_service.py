import json
import subprocess
import sys
import threading

import pytest

from tests.support.delivery import Chaos, wait_until
from tests.support.functions import ROOT, Deployed, Served, free_ports, function_command
from tests.support.service import World, assert_books_balance, captions

FUNCTIONS = ("analyze", "first_pass", "verify_pass", "rescore", "reports", "accounts", "upkeep")
QUICK = {"CLAIMLINE_PUBLISH_SECONDS": "0.2"}
OWN_KEY = "a-users-own-key"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with World(tmp_path_factory.mktemp("world")) as world:
        yield world


@pytest.fixture(scope="module")
def deployed(tmp_path_factory, world):
    folder = tmp_path_factory.mktemp("functions")
    env = world.env | QUICK | {"CLAIMLINE_STALL_SECONDS": "0"}
    with Deployed(folder, env, FUNCTIONS, chaos=Chaos(twice=True, shuffle=0.1)) as service:
        yield service


@pytest.fixture(scope="module")
def served(tmp_path_factory, world):
    folder = tmp_path_factory.mktemp("serve")
    (folder / "talk.vtt").write_text(captions(2))
    world.document(2)
    with Served(folder, world.env | QUICK, "--check", folder / "talk.vtt") as service:
        yield service


def start(service, headers, **body):
    return service.request("POST", "/v1/analyses", headers=headers, json=body)


def logs(service):
    processes = service.processes.values() if isinstance(service, Deployed) else [service.process]
    return "".join(process.log.read_text() for process in processes)


@pytest.mark.parametrize("way", ["deployed", "served"])
def test_a_link_becomes_a_complete_report(way, request, world):
    service = request.getfixturevalue(way)
    ada, link = service.account("ada", credits=3), world.video(3)
    started = start(service, ada, url=link)
    assert started.status_code == 202

    report = service.finished(started.json()["id"])
    assert [passage["colour"] for passage in report["passages"]] == ["green", "orange", "green"]
    receipt = report["passages"][1]["sources"][0]["receipt"]
    assert receipt["quote"] == "The Aldmere dam number 1001 is 999 metres tall."
    assert report["usage"]["model_calls"] == 4
    assert start(service, ada, url=link).status_code == 200
    assert service.request("GET", "/v1/me", headers=ada).json()["credits"] == 2
    listed = service.request("GET", "/v1/videos").json()["videos"]
    assert report["video"]["id"] in [summary["video"]["id"] for summary in listed]
    assert "/v1/me" in service.request("GET", "/v1/openapi.json").json()["paths"]

    own = start(service, ada, url=world.video(1), gemini_key=OWN_KEY)
    assert service.finished(own.json()["id"])["score"]["coloured"] == 1
    lines = [json.loads(line) for line in logs(service).splitlines() if line.startswith("{")]
    assert started.json()["id"] in [line.get("analysis_id") for line in lines]
    assert OWN_KEY not in logs(service)
    assert not any(report["video"]["id"] in json.dumps(line) for line in lines)


@pytest.mark.parametrize("function", ["first_pass", "verify_pass", "rescore", "upkeep"])
def test_tasks_and_the_schedule_are_for_the_service_alone(deployed, function):
    url, auth = deployed.processes[function].url, deployed.cloud.auth
    for token in ("", auth.firebase_token("ada"), auth.oidc_token("other@else.example", url)):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        assert deployed.http.post(url, json={}, headers=headers).status_code == 401


def test_the_schedule_finds_a_task_that_was_lost(deployed, world):
    courier = deployed.cloud.tasks.couriers["first-pass"]
    usual, courier.chaos = courier.chaos, Chaos(lose=1.0)
    started = start(deployed, deployed.account("bo", credits=1), url=world.video(1)).json()
    courier.chaos = usual
    assert deployed.upkeep()["resumed"] >= 1
    assert deployed.finished(started["id"])["status"] == "complete"
    assert_books_balance(deployed.store)


def test_a_change_event_reaches_rescore(deployed):
    courier = deployed.cloud.trigger.courier
    deployed.store.put("votes", "any", {"value": 1})
    deployed.store.delete("votes", "any")
    wait_until(lambda: courier.delivered >= 4 or courier.failures)
    assert courier.failures == []


def test_a_killed_server_finishes_its_work_when_it_is_started_again(served, world):
    video_id = served.link.partition("&video=")[2]
    path = f"/v1/videos/{video_id}"
    wait_until(lambda: served.request("GET", path).json()["status"] == "complete", 60)
    judging, killed = threading.Event(), threading.Event()

    def hold(asked):
        if asked.task == "judge":
            judging.set()
            killed.wait(60)

    world.gemini.fail = hold
    # More claims than any earlier video here, whose results would be reused.
    started = start(served, served.owner, url=world.video(5)).json()
    assert judging.wait(60)
    served.process.kill()
    killed.set()
    cuts = len(world.gemini.calls("first_pass"))
    served.process.restart()

    assert served.finished(started["id"])["score"]["coloured"] == 5
    assert served.link.endswith(f"&video={video_id}")
    assert len(world.gemini.calls("first_pass")) == cuts
    ledger = served.request("GET", "/v1/me/ledger", headers=served.owner).json()["entries"]
    assert [entry["kind"] for entry in ledger] == ["charge", "charge", "grant"]
    assert video_id not in logs(served).replace(f"&video={video_id}", "")


def test_serve_needs_no_key_and_no_network(tmp_path):
    example = (
        "--library",
        ROOT / "examples/library",
        "--check",
        ROOT / "examples/fictional-talk.vtt",
    )
    with Served(tmp_path, {}, "--offline", *example) as served:
        ledger = served.request("GET", "/v1/me/ledger", headers=served.owner).json()
        report = served.finished(ledger["entries"][0]["analysis_id"])
    assert report["engine"]["name"] == "local"
    assert {"green", "orange"} <= {passage["colour"] for passage in report["passages"]}


def test_production_refuses_to_start_with_the_auth_emulator(deployed):
    env = deployed.cloud.env | {"FIREBASE_AUTH_EMULATOR_HOST": "127.0.0.1:9", "K_SERVICE": "x"}
    command = function_command("accounts", *free_ports(1))
    ended = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert ended.returncode != 0
    assert "lets anyone sign in as anyone" in ended.stderr


def test_the_reports_function_imports_no_engine(deployed):
    script = """
import runpy, sys
from fastapi.testclient import TestClient
client = TestClient(runpy.run_path(sys.argv[1])["_app"])
assert "/v1/analyses" in client.get("/v1/openapi.json").json()["paths"]
assert client.get("/v1/videos/nothing-here").status_code == 404
assert client.get("/v1/videos").status_code == 200
print(*sys.modules)
"""
    command = [sys.executable, "-c", script, ROOT / "functions/reports/main.py"]
    modules = subprocess.check_output(command, env=deployed.cloud.env, text=True).split()
    heavy = ("google.genai", "claimline.engines", "onnxruntime", "tokenizers", "faster_whisper")
    assert "claimline.backends.cloud.store" in modules
    assert [name for name in modules if name.startswith(heavy)] == []
