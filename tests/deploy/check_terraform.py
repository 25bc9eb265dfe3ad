"""Terraform's own checks, and its plan against the code. .ci/infra runs this."""

import json
import re

import pytest

from claimline.api.routing import FUNCTIONS as PUBLIC
from claimline.backends.rules import WATCHED
from claimline.hosted.logs import _FIELDS
from claimline.hosted.storage.records import GIVE_UP_SECONDS, TEMPORARY
from claimline.settings.backends import BackendSettings
from deploy.layout import FUNCTIONS, PACKAGE, ROOT, SECRETS
from deploy.settings import known_settings


@pytest.mark.parametrize("command", ["validate", "test"])
def test_terraform_s_own_checks_pass(terraform, command):
    done = terraform(command)
    assert done.returncode == 0 and "Success!" in done.stdout, done.stdout + done.stderr
    assert " 0 passed" not in done.stdout


def test_every_variable_is_a_setting_that_the_code_reads(services):
    for service in services.values():
        assert set(service["environment_variables"]) <= {*known_settings(), "FUNCTION_USE_ASGI"}


def test_no_secret_s_value_passes_through_terraform(plan, services):
    assert not [name for name in plan if "secret_version" in name or "account_key" in name]
    assert sorted(plan["secret_manager_secret.secret"]) == SECRETS
    assert not [
        n for each in services.values() for n in each["environment_variables"] if n in SECRETS
    ]


def test_a_task_goes_to_a_queue_and_function_that_take_it(plan, services):
    invokers = plan["cloud_run_v2_service_iam_binding.invokers"]
    for name, function in FUNCTIONS.items():
        env = services[name]["environment_variables"]
        for kind in function["queues"]:
            queue, url = (f"CLAIMLINE_{kind.upper()}_{part}" for part in ("QUEUE", "URL"))
            assert env[queue] == plan["cloud_tasks_queue.queue"][kind]["name"]
            assert env[queue] == BackendSettings.model_fields[f"{kind}_queue"].default
            assert env[url] == services[kind]["environment_variables"][url]
            assert env[url].startswith(f"https://{invokers[kind]['name']}-")
            assert f"serviceAccount:{env['CLAIMLINE_TASK_ACCOUNT']}" in invokers[kind]["members"]


def test_a_private_function_admits_whoever_may_call_it(plan, services):
    for name in FUNCTIONS.keys() - PUBLIC.keys():
        env = services[name]["environment_variables"]
        admitted = {f"serviceAccount:{v}" for n, v in env.items() if n.endswith("_ACCOUNT")}
        assert set(plan["cloud_run_v2_service_iam_binding.invokers"][name]["members"]) <= admitted


def test_the_triggers_watch_what_the_code_expects(plan):
    patterns = [
        criterion["value"]
        for trigger in plan["eventarc_trigger.changed"].values()
        for criterion in trigger["matching_criteria"]
        if criterion["attribute"] == "document"
    ]
    assert sorted(patterns) == sorted(f"{collection}/{{id}}" for collection in WATCHED)


def test_every_index_exemption_and_ttl_is_made(plan):
    file = json.loads((ROOT / "firestore.indexes.json").read_text())
    assert sorted(
        (
            index["collection"],
            [(f["field_path"], f["order"] or f["array_config"]) for f in index["fields"]],
        )
        for index in plan["firestore_index.index"].values()
    ) == sorted(
        (
            index["collectionGroup"],
            [(f["fieldPath"], f.get("order") or f["arrayConfig"]) for f in index["fields"]],
        )
        for index in file["indexes"]
    )
    assert {
        (f["collection"], f["field"], len(f["ttl_config"]), len(f["index_config"][0]["indexes"]))
        for f in plan["firestore_field.field"].values()
    } == {
        (f["collectionGroup"], f["fieldPath"], f.get("ttl", 0), len(f["indexes"]))
        for f in file["fieldOverrides"]
    }


def test_only_temporary_blobs_expire_and_not_while_they_are_needed(plan):
    [rule] = plan["storage_bucket.blobs"][None]["lifecycle_rule"]
    [condition] = rule["condition"]
    assert [TEMPORARY.startswith(prefix) for prefix in condition["matches_prefix"]] == [True]
    assert condition["age"] * 24 * 3600 > GIVE_UP_SECONDS


def test_no_public_function_s_requests_are_logged(plan):
    excluded = plan["logging_project_exclusion.reading"]["functions"]["filter"]
    assert excluded.startswith('log_id("run.googleapis.com/requests") AND ')
    services = {plan["cloudfunctions2_function.function"][name]["name"] for name in PUBLIC}
    assert set(re.findall(r'"([a-z-]+)"', excluded)) == services


def test_each_alert_waits_for_an_event_that_the_code_logs(plan):
    source = "".join(file.read_text() for file in PACKAGE.rglob("*.py"))
    policies = plan["monitoring_alert_policy.logged"].values()
    filters = " ".join(p["conditions"][0]["condition_matched_log"][0]["filter"] for p in policies)
    awaited = set(re.findall(r'jsonPayload\.event="(\w+)"', filters))
    assert "event" in _FIELDS
    assert {"analysis_failed", "spend_high", "appeals_overdue"} <= awaited
    assert awaited <= set(re.findall(r'"event": "(\w+)"', source))
    assert (
        plan["monitoring_alert_policy.queue_age"].keys() == plan["cloud_tasks_queue.queue"].keys()
    )
