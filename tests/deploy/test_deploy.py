"""`make deploy`, with stand-ins as the only tools on PATH and Google's APIs on loopback."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from deploy import command, steps
from deploy.layout import FUNCTIONS, INFRA
from deploy.tools import Google
from tests.support.loopback import Loopback, Reply

PROJECT = "demo-claimline"
KEY = "a-gemini-key-1234"
STAND_IN = Path(__file__).with_name("stand_in_tool.py")
EMPTY_PROJECT = {
    "project": PROJECT,
    "billing": True,
    "firebase": True,
    "terraform": "1.15.5",
    "changed": False,
    **{name: [] for name in ("apis", "databases", "sites", "calls")},
    **{name: {} for name in ("buckets", "secrets", "failing")},
}


class Project:
    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        self.bin, self._file = folder / "bin", folder / "state.json"
        self.denied, self.policies, self.sign_in = set(), {}, None
        self.api = Loopback(self._answer)
        self._file.write_text(json.dumps(EMPTY_PROJECT))
        self.bin.mkdir()
        for tool in ("gcloud", "terraform", "firebase"):
            run = shlex.join(map(str, [sys.executable, "-S", STAND_IN, self._file, tool]))
            (self.bin / tool).write_text(f'#!/bin/sh\nexec {run} "$@"\n')
            (self.bin / tool).chmod(0o755)

    def __getitem__(self, name):
        return json.loads(self._file.read_text())[name]

    def set(self, **changes):
        self._file.write_text(json.dumps(json.loads(self._file.read_text()) | changes))

    def settings(self, data):
        file = self.folder / "infra" / "settings" / f"{PROJECT}.env"
        file.parent.mkdir(parents=True)
        file.write_bytes(data)

    def google(self, project=PROJECT):
        return Google(project, api_url=self.api.url + "/{api}")

    def deploy(self, region=None, **more):
        code = command.deploy(self.google(), region, self.folder, **more)
        self.said = self._capsys.readouterr().err
        return code

    def refuses(self, region=None):
        """What it said."""
        assert self.deploy(region) == 2
        assert not self["changed"] and self.sign_in is None
        return self.said

    def _answer(self, request):
        assert request.headers["Authorization"] == "Bearer an-access-token"
        if request.path.endswith(":testIamPermissions"):
            return Reply({"permissions": list(set(request.json["permissions"]) - self.denied)})
        if request.path.endswith(":getEffectiveOrgPolicy"):
            rule = self.policies.get(request.json["constraint"], {"allValues": "ALLOW"})
            return Reply(request.json | {"listPolicy": rule})
        if request.path.endswith(":initializeAuth") and self.sign_in is None:
            self.sign_in = {}
        elif self.sign_in is None or not request.path.endswith("/config"):
            return Reply({"error": {"message": "CONFIGURATION_NOT_FOUND"}}, 404)
        elif request.method == "PATCH":
            self.sign_in |= request.json
        return Reply(self.sign_in)


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    project = Project(tmp_path, capsys)
    monkeypatch.setenv("PATH", str(project.bin))
    monkeypatch.setenv("GEMINI_API_KEY", f"{KEY}\n")
    monkeypatch.setenv("CLAIMLINE_CONTACT", "operator@claimline.example")
    monkeypatch.setattr(steps, "_PAUSE_SECONDS", 0)
    with project.api:
        yield project


def test_an_empty_project_gets_everything_in_the_chosen_region(project):
    assert project.deploy("europe-west1") == 0, project.said
    applied = project["applied"]
    assert set(applied) == set(
        re.findall(r'variable "(\w+)"', (INFRA / "variables.tf").read_text())
    )
    assert applied["secret_versions"] == {"GEMINI_API_KEY": "1", "CLAIMLINE_OWN_KEY_SECRET": "1"}
    assert {name for name, path in applied["bundles"].items() if Path(path).exists()} == {
        *FUNCTIONS
    }
    regions = {rewrite["run"]["region"] for rewrite in project["hosted"]["rewrites"]}
    assert regions == {applied["region"]} == {"europe-west1"}
    assert project.sign_in["signIn"] == {"email": {"enabled": True, "passwordRequired": False}}
    assert f"{PROJECT}.web.app" in project.sign_in["authorizedDomains"]


def test_a_secret_reaches_secret_manager_and_nowhere_else(project):
    assert project.deploy() == 0
    [own_key_secret] = project["secrets"]["CLAIMLINE_OWN_KEY_SECRET"]
    assert project["secrets"]["GEMINI_API_KEY"] == [KEY] and len(own_key_secret) >= 32
    written = [f.read_bytes() for f in (project.folder / "build").rglob("*") if f.is_file()]
    elsewhere = json.dumps([project["calls"], project.said]).encode() + b"".join(written)
    assert KEY.encode() not in elsewhere and own_key_secret.encode() not in elsewhere


def test_a_second_deploy_keeps_the_region_the_secrets_and_added_domains(project, monkeypatch):
    assert project.deploy("europe-west1") == 0
    before, secrets = project["applied"], project["secrets"]
    project.sign_in["authorizedDomains"].append("claimline.example")
    monkeypatch.setenv("GEMINI_API_KEY", "the-developer-s-own-key")
    assert project.deploy() == 0
    assert project["secrets"] == secrets
    assert project["applied"] | {"bundles": None} == before | {"bundles": None}
    assert "claimline.example" in project.sign_in["authorizedDomains"]


def test_what_the_project_has_is_used(project, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    project.set(
        apis=["firestore.googleapis.com", "secretmanager.googleapis.com"],
        databases=[{"name": "p/(default)", "locationId": "eur3", "type": "FIRESTORE_NATIVE"}],
        secrets={"GEMINI_API_KEY": [*["old"] * 9, "rotated", None]},
    )
    project.settings(
        b"\xef\xbb\xbfCLAIMLINE_DAILY_CAP_USD=80\r\n# More\r\nCLAIMLINE_PROVIDERS=none"
    )
    assert project.deploy() == 0, project.said
    assert project["applied"]["database_location"] == "eur3"
    assert project["applied"]["secret_versions"]["GEMINI_API_KEY"] == "10"
    expected = {"CLAIMLINE_DAILY_CAP_USD": "80", "CLAIMLINE_PROVIDERS": "none"}
    assert project["applied"]["settings"] == expected


def test_everything_that_is_missing_is_named_at_once_before_any_change(project, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.delenv("CLAIMLINE_CONTACT")
    project.denied = {"iam.roles.create", "run.services.setIamPolicy"}
    project.set(
        billing=False,
        firebase=False,
        terraform="1.5.7",
        failing={"gcloud auth application-default": ["no credentials"]},
    )
    said = project.refuses()
    for words in (
        "Upgrade Terraform",
        "projects:addfirebase",
        "application-default login",
        "billing account",
        "roles/iam.roleAdmin",
        "run.services.setIamPolicy",
        "CLAIMLINE_CONTACT",
        "GEMINI_API_KEY",
    ):
        assert words in said
    assert said.count("\n  - ") == 8


def test_missing_tools_are_named(project):
    for tool in project.bin.iterdir():
        tool.unlink()
    assert re.findall(r"Install (\w+)", project.refuses()) == ["gcloud", "terraform", "firebase"]


def test_not_being_signed_in_is_named(project):
    project.set(failing={"gcloud projects": ["no account"], "firebase": ["no account"]})
    said = project.refuses()
    assert "`gcloud auth login`" in said and "`firebase login`" in said


def test_a_failure_to_list_the_secrets_is_not_taken_for_there_being_none(project):
    project.set(apis=["secretmanager.googleapis.com"], failing={"gcloud secrets": ["timed out"]})
    assert "timed out" in project.refuses()


def test_a_deployment_is_not_moved_to_another_region(project):
    project.set(buckets={f"{PROJECT}-claimline-state": "europe-west1"})
    assert "deployed in europe-west1" in project.refuses("us-central1")


def test_bad_settings_are_named_without_their_values(project):
    project.settings(
        b"CLAIMLINE_DAILY_CAP=1\nCLAIMLINE_STALE_DAYS=soon\nCLAIMLINE_BEHIND_IAM=true\n"
        b"CLAIMLINE_LIBRARY=docs\nPERPLEXITY_API_KEY=hush-hush\nCLAIMLINE_METHOD_CHANGES=[1]\n"
    )
    said = project.refuses()
    assert said.count("\n  - ") == 6 and "hush-hush" not in said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_line_that_is_not_a_setting_is_not_skipped(project, encoding):
    project.settings("CLAIMLINE_STALE_DAYS=90\nCLAIMLINE_DAILY_CAP_USD: 5\n".encode(encoding))
    assert "Line 2 is not NAME=value" in project.refuses()


def test_a_setting_in_json_is_read_as_the_functions_read_it(project):
    change = {"version": "2", "announced": "2027-01-01", "applies": "2027-06-01", "summary": "."}
    project.settings(f"CLAIMLINE_METHOD_CHANGES={json.dumps([change])}".encode())
    assert project.deploy(check=True) == 0, project.said
    assert not project["changed"]


def test_an_apply_is_tried_again_only_while_google_is_catching_up(project):
    complaints = ["quota exceeded", "it may take a few minutes for permissions to propagate"]
    project.set(failing={"terraform apply": complaints})
    assert project.deploy() == 1
    assert "Trying again" in project.said and "quota exceeded" in project.said
    assert project["sites"] == []
    assert project.deploy() == 0


def test_the_command_ends_with_the_smoke_test(project, monkeypatch):
    asked = []
    monkeypatch.setattr(command, "Google", project.google)
    monkeypatch.setattr(command, "ROOT", project.folder)
    monkeypatch.setattr(command, "run", lambda arguments: asked.append(arguments) or 1)
    assert command.main(["--project", PROJECT]) == 1
    assert asked == [["smoke", f"https://{PROJECT}.web.app"]]


@pytest.mark.parametrize("given", [["--project=My Project"], ["--project=a-b-c-d", "--region=EU"]])
def test_a_bad_name_is_refused_before_any_tool_runs(project, given):
    with pytest.raises(SystemExit, match="2"):
        command.main(given)
    assert project["calls"] == []


def test_losing_the_race_for_googles_source_bucket_is_tried_again(project):
    project.set(failing={"terraform apply": ["Error 409: Could not create bucket gcf-v2-sources"]})
    assert project.deploy() == 0, project.said


@pytest.mark.parametrize(
    ("policy", "allowed"),
    [("iam.allowedPolicyMemberDomains", "C012345"), ("run.allowedIngress", "internal")],
)
def test_a_policy_against_public_functions_stops_it_before_any_change(project, policy, allowed):
    project.policies[f"constraints/{policy}"] = {"allowedValues": [allowed]}
    assert policy in project.refuses()
