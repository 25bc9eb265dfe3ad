"""The code, infra/functions.json, firebase.json and the index file say the same."""

import json
import pkgutil
import re
import tomllib
from importlib import import_module
from typing import get_args

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import claimline.community
import claimline.hosted
from claimline.api.app import create_app
from claimline.api.routing import FUNCTIONS as PUBLIC
from claimline.api.site import FOLDER, HEADERS
from claimline.backends.cloud.queue import _START_SECONDS, _WORK_SECONDS
from claimline.backends.limiter import _SLOTS
from claimline.hosted.analyses.moments import MOMENT_SECONDS
from claimline.hosted.storage.records import GIVE_UP_SECONDS, REPORT_CHUNKS, REPORTS
from claimline.hosted.storage.tables import Table
from claimline.hosted.upkeep import UPKEEP_SECONDS
from claimline.method.constants import MAX_MEDIA_BYTES, SECOND_PASS_SECONDS
from claimline.pipeline.moments import claim_cache
from claimline.pipeline.second_pass import reuse
from claimline.ports.queue import TaskKind
from claimline.settings.service import ServiceSettings
from claimline.wiring.service import Service
from deploy.layout import FUNCTIONS, REQUIREMENTS, ROOT, SECRETS
from deploy.settings import known_settings
from tests.deploy import hosting

CACHES = (claim_cache.COLLECTION, reuse.COLLECTION)
KINDS = get_args(TaskKind)
OVERRIDES = json.loads((ROOT / "firestore.indexes.json").read_text())["fieldOverrides"]


def tables():
    packages = (claimline.hosted, claimline.community)
    modules = [m for p in packages for m in pkgutil.walk_packages(p.__path__, f"{p.__name__}.")]
    values = [value for module in modules for value in vars(import_module(module.name)).values()]
    return {value for value in values if isinstance(value, Table)}


def pins(file):
    lines = [line for line in file.read_text().splitlines() if line and not line.startswith("#")]
    return dict(re.fullmatch(r"([\w.-]+)==([\w.]+)", line).groups() for line in lines)


def test_the_requirements_are_pinned_for_a_runtime_that_google_supports_past_2027():
    [minor] = re.findall(r'runtime\s*= "python3(\d+)"', (ROOT / "infra/functions.tf").read_text())
    assert int(minor) >= 12
    assert f"--python-version 3.{minor} " in REQUIREMENTS.read_text()


def test_every_function_is_deployed_and_only_the_api_s_are_public():
    assert set(FUNCTIONS) == {main.parent.name for main in ROOT.glob("functions/*/main.py")}
    assert {name for name, each in FUNCTIONS.items() if each["public"]} == set(PUBLIC)
    assert {name for name, each in FUNCTIONS.items() if "queue" in each} == set(KINDS)


@pytest.mark.parametrize("function", PUBLIC)
def test_hosting_sends_each_route_to_its_function_and_leaves_its_caching_alone(function):
    paths = create_app(Service(), [function]).openapi()["paths"]
    prefixes = [prefix for served in PUBLIC[function] for prefix in served.prefixes]
    for path in (*paths, *prefixes):
        assert hosting.function_for(path) == function, path
        assert hosting.headers_for(path) == {}, path


def test_hosting_leads_to_public_functions_only():
    reached = {each["run"]["serviceId"].replace("-", "_") for each in hosting.CONFIG["rewrites"]}
    assert reached == set(PUBLIC)


@pytest.mark.parametrize("function", PUBLIC)
def test_a_function_may_look_users_up_only_if_it_has_signed_in_routes(function):
    description = create_app(Service(), [function]).openapi()
    assert ("securitySchemes" in description["components"]) == bool(FUNCTIONS[function]["sign_in"])


def test_hosting_sends_the_client_as_the_local_server_does():
    assert hosting.PUBLIC == FOLDER
    files = [f"/{file.relative_to(FOLDER)}" for file in FOLDER.rglob("*") if file.is_file()]
    for path in ("/", *files):
        assert hosting.headers_for(path) == HEADERS, path


def test_no_public_function_outlasts_hosting():
    assert max(FUNCTIONS[name]["timeout_seconds"] for name in PUBLIC) <= 60
    assert FUNCTIONS["analyze"]["timeout_seconds"] > MOMENT_SECONDS


@pytest.mark.parametrize("kind", KINDS)
def test_a_function_outlasts_its_work_but_not_its_task_s_deadline(kind):
    work = _WORK_SECONDS[kind]
    assert work < FUNCTIONS[kind]["timeout_seconds"] <= work + _START_SECONDS


def test_tasks_are_retried_past_a_dead_worker_s_lease_and_as_long_as_they_matter():
    retried = {kind: FUNCTIONS[kind]["queue"]["retry_seconds"] for kind in KINDS}
    for kind, seconds in retried.items():
        assert seconds > FUNCTIONS[kind]["timeout_seconds"] + ServiceSettings().lease_seconds
    assert retried["first_pass"] == GIVE_UP_SECONDS
    assert retried["verify_pass"] == SECOND_PASS_SECONDS


def test_upkeep_has_time_to_finish():
    assert FUNCTIONS["upkeep"]["timeout_seconds"] > UPKEEP_SECONDS


def test_first_pass_has_room_for_the_largest_media_since_its_disk_is_memory():
    function = FUNCTIONS["first_pass"]
    needed = function["concurrency"] * MAX_MEDIA_BYTES / 2**20 + 512
    assert function["memory_mib"] >= needed


def test_each_secret_is_a_secret_setting():
    for name in SECRETS:
        area, field = known_settings()[name]
        assert "SecretStr" in str(area.model_fields[field].annotation)


def test_whatever_expires_has_a_ttl():
    with_ttl = {(each["collectionGroup"], each["fieldPath"]) for each in OVERRIDES if "ttl" in each}
    expiring = {table.name for table in tables() if "expires_at" in table.fields}
    assert with_ttl == {(n, "expires_at") for n in (*expiring, *CACHES, _SLOTS)}


def test_no_record_s_body_is_indexed():
    exempt = {
        e["collectionGroup"] for e in OVERRIDES if e["fieldPath"] == "body" and not e["indexes"]
    }
    assert {table.name for table in tables()} | {
        REPORTS,
        REPORT_CHUNKS,
        *CACHES,
    } <= exempt


def test_the_rules_open_only_reports_and_only_to_get():
    rules = re.sub("//.*", "", (ROOT / "firestore.rules").read_text())
    assert re.findall(r"match /(\w+)/", rules) == ["databases", REPORTS, REPORT_CHUNKS]
    assert re.findall(r"allow ([^:;]+)", rules) == ["get", "get"]


def test_the_bundles_pin_what_the_tests_run_on():
    assert pins(REQUIREMENTS).items() <= pins(ROOT / "requirements" / "dev.txt").items()


def test_the_bundles_have_every_dependency_and_none_of_the_local_models():
    project, pinned = (
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"],
        pins(REQUIREMENTS),
    )
    for needed in map(Requirement, project["dependencies"]):
        assert pinned[canonicalize_name(needed.name)] in needed.specifier
    local = map(Requirement, project["optional-dependencies"]["local"])
    assert not pinned.keys() & {canonicalize_name(each.name) for each in local}
