"""The bundles, unpacked and started as Google starts them. .ci/infra runs this.

Their Python has only their own requirements. Each has only the variables and secrets that
Terraform's plan gives it, with Google's addresses changed for servers on loopback.
"""

import json
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest

from claimline.hosted.accounts.accounts import Accounts
from claimline.hosted.storage.records import ACCOUNTS, Account
from claimline.inputs.links import watch_url
from claimline.ports.clock import system_clock
from claimline.ports.storage import read_blob
from deploy.bundles import build_functions
from deploy.layout import FUNCTIONS, SECRETS
from tests.deploy.hosting import hosting
from tests.support.backends import LoopbackCloud
from tests.support.delivery import wait_until
from tests.support.functions import free_ports
from tests.support.service import World, claim
from tests.support.tables import json_stat
from tests.support.vendors.providers import OFFICES

STAND_INS = (
    "FIRESTORE_HOST",
    "TASKS_HOST",
    "STORAGE_URL",
    "AUTH_URL",
    "FIREBASE_CERTIFICATES_URL",
    "OIDC_CERTIFICATES_URL",
)
# But for the modules that read media, which only the `media` extra reaches.
IMPORT_EVERYTHING = """
import importlib, pkgutil, claimline
for module in pkgutil.walk_packages(claimline.__path__, "claimline."):
    if not module.name.startswith("claimline.inputs.media."):
        importlib.import_module(module.name)
"""


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles")
    for name, bundle in build_functions(folder / "zips").items():
        with zipfile.ZipFile(bundle) as archive:
            archive.extractall(folder / name)
    return {name: folder / name for name in FUNCTIONS}


@pytest.fixture(scope="module")
def python(bundles, tmp_path_factory):
    """One environment serves all, since they ask for the same."""
    assert len({(each / "requirements.txt").read_text() for each in bundles.values()}) == 1
    folder = tmp_path_factory.mktemp("environment")
    python, uv = folder / "bin" / "python", [sys.executable, "-m", "uv", "--quiet"]
    wanted = ["--no-deps", "--compile-bytecode", "-r", bundles["reports"] / "requirements.txt"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, *wanted], check=True)
    # With --no-deps, this fails if any package has no pin.
    subprocess.run([*uv, "pip", "check", "--python", python], check=True)
    return python


def environment(name, service, cloud, world):
    planned = service["environment_variables"]
    secrets = {"CLAIMLINE_OWN_KEY_SECRET": "a test secret, " * 3} | world.env
    return (
        planned
        | {variable: value for variable, value in cloud.env.items() if variable in planned}
        | {f"CLAIMLINE_{each}": cloud.env[f"CLAIMLINE_{each}"] for each in STAND_INS}
        | {variable: value for variable, value in world.env.items() if variable not in SECRETS}
        | {each["key"]: secrets[each["key"]] for each in service["secret_environment_variables"]}
        | {"K_SERVICE": name, "NO_GCE_CHECK": "true", "CLAIMLINE_PUBLISH_SECONDS": "0.2"}
    )


@pytest.fixture(scope="module")
def live(bundles, python, plan, services, tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    ports = dict(zip(FUNCTIONS, free_ports(len(FUNCTIONS)), strict=True))
    urls = {name: f"http://127.0.0.1:{port}" for name, port in ports.items()}
    with World(folder) as world, LoopbackCloud() as cloud, ExitStack() as running:
        world.env["CLAIMLINE_PROVIDERS"] += ",worldbank,eurostat"
        for name in list(cloud.urls):
            cloud.set_url(name, urls[name])
        events = plan["eventarc_trigger.changed"]["votes"]["service_account"]
        cloud.trigger._sign = lambda _: cloud.auth.oidc_token(events, "https://hashed.example")
        processes = []
        for name, port in ports.items():
            target = plan["cloudfunctions2_function.function"][name]["build_config"][0]
            env = environment(name, services[name], cloud, world)
            # Cloud Functions adds these.
            env |= {"FUNCTION_TARGET": target["entry_point"], "LOG_EXECUTION_ID": "true"}
            command = [python, "-m", "functions_framework", "--host=127.0.0.1", f"--port={port}"]
            with (log := folder / f"{name}.log").open("wb") as output:
                process = subprocess.Popen(
                    command, cwd=bundles[name], env=env, stdout=output, stderr=output
                )
            running.enter_context(process)
            running.callback(process.terminate)
            processes.append((process, urls[name], log))
        for each in processes:
            wait_until(lambda each=each: answers(*each), 120, each[2].stem)
        front = running.enter_context(hosting(urls))
        http = running.enter_context(httpx.Client(base_url=front.url, trust_env=False, timeout=60))
        store = cloud.backends().store
        yield SimpleNamespace(
            world=world, cloud=cloud, urls=urls, url=front.url, http=http, store=store, logs=folder
        )


def answers(process, url, log):
    assert process.poll() is None, log.read_text()
    try:
        return httpx.get(url, trust_env=False, timeout=60)
    except httpx.TransportError:
        return None


def account(live, name, **more):
    ACCOUNTS.put(live.store, name, Account(id=name, adult=True, **more))
    Accounts(live.store, system_clock, 1).grant(name, 5, name)
    return {"Authorization": f"Bearer {live.cloud.auth.firebase_token(name)}"}


def ask(live, method, path, headers=None, **body):
    reply = live.http.request(method, path, headers=headers, json=body or None)
    assert reply.is_success, reply.text
    return reply.json() if reply.content else None


@pytest.fixture(scope="module")
def video(live):
    started = ask(live, "POST", "/v1/analyses", account(live, "ada"), url=live.world.video())
    live.cloud.settle()
    return f"/v1/videos/{started['video_id']}"


def test_every_module_finds_its_imports_among_the_requirements(bundles, python):
    subprocess.run([python, "-c", IMPORT_EVERYTHING], cwd=bundles["reports"], check=True)


def test_both_offices_decide_a_statistic_and_their_catalogues_are_kept(live):
    world, title = live.world, "Unemployment by sex and age - annual data"
    world.unemployment()
    world.providers.datasets["une_a"] = (title, json_stat(title, {"0": 8.5, "1": 8.1}))
    said = [(0, 20, "Unemployment in France was 8% in 2020.")]
    world.youtube.add("JobsInFr020", captions=said, duration=20)
    started = ask(live, "POST", "/v1/analyses", account(live, "cy"), url=watch_url("JobsInFr020"))
    live.cloud.settle()
    (passage,) = ask(live, "GET", f"/v1/videos/{started['video_id']}")["passages"]
    cells = {each["publisher"]: each["figures"]["cells"][0]["value"] for each in passage["sources"]}
    assert (passage["colour"], cells) == ("green", {"World Bank": 8.02, "Eurostat": 8.1})
    assert all(read_blob(live.cloud.backends().blobs, f"catalogues/{o}.json") for o in OFFICES)


def test_a_video_goes_through_every_queue_to_a_coloured_report(live, video):
    report = ask(live, "GET", video)
    assert report["status"] == "complete"
    assert [passage["colour"] for passage in report["passages"]] == ["green", "orange"]


def test_reports_needs_only_to_read(live, video):
    live.cloud.settle()
    writes, blobs = live.cloud.firestore.writes.total(), dict(live.cloud.storage.objects)
    parts = [f"{video}{part}" for part in ("", "/stages/observed", "/export/html", "/teen")]
    for path in (*parts, "/v1/videos", "/v1/lookup/abcd", "/v1/method", "/v1/transparency"):
        assert live.http.get(path).status_code == 200, path
    assert live.cloud.firestore.writes.total() == writes
    assert live.cloud.storage.objects == blobs


def test_a_moderator_s_correction_is_checked_again(live, video):
    passage, judged = ask(live, "GET", video)["passages"][1], len(live.world.gemini.requests)
    path = f"{video.replace('/v1', '/v1/moderation')}/passages/{passage['id']}/corrections"
    ask(live, "POST", path, account(live, "mo", roles=("moderator",)), reason="Look again, please.")
    live.cloud.settle()
    assert len(live.world.gemini.requests) > judged


def test_a_suggestion_and_its_vote_come_back_through_the_trigger(live, video):
    report = ask(live, "GET", video)
    url = "http://news.example/dam"
    live.world.web.article(url, "A visit to the dam", claim(0), "We climbed it on a wet day.")
    where = {"video_id": report["video"]["id"], "passage_id": report["passages"][0]["id"]}
    source = ask(
        live, "POST", "/v1/suggestions", account(live, "bo"), url=url, stance="supports", **where
    )
    ask(live, "PUT", f"/v1/votes/{source['id']}", account(live, "cy"), value=1)
    live.cloud.settle()
    votes = {
        each["id"]: each["votes"] for each in ask(live, "GET", video)["passages"][0]["sources"]
    }
    assert votes[source["id"]] == {"up": 1, "down": 0}


def test_a_moment_check_and_leaving_need_nothing_more(live, video):
    di = account(live, "di")
    assert ask(live, "POST", "/v1/checks", di, claim=claim(0))["sources"]
    ask(live, "DELETE", "/v1/me", di)
    assert "di" in live.cloud.auth.deleted


def test_upkeep_answers_the_schedule_and_no_one_else(live, plan, video):
    token = plan["cloud_scheduler_job.upkeep"][None]["http_target"][0]["oidc_token"][0]

    def call(email):
        signed = live.cloud.auth.oidc_token(email, token["audience"])
        return live.http.post(live.urls["upkeep"], headers={"Authorization": f"Bearer {signed}"})

    assert call("stranger@other.example").status_code == 401
    assert "failed" not in call(token["service_account_email"]).raise_for_status().json()


def test_smoke_passes_through_hosting_s_rewrites(live, video, claimline, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_SMOKE_TOKEN", account(live, "ed")["Authorization"].split()[1])
    ran = claimline("smoke", live.url, "--analyse")
    assert ran.code == 0, ran.out


def test_the_logs_carry_events_for_the_alerts_and_no_error(live, video):
    lines = [line for log in live.logs.glob("*.log") for line in log.read_text().splitlines()]
    entries = [json.loads(line) for line in lines if line.startswith("{")]
    assert {"analysis_started", "analysis_complete"} <= {each.get("event") for each in entries}
    assert [each for each in entries if each["severity"] == "ERROR"] == []
