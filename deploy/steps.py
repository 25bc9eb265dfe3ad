"""The changes, in order. Each can be made twice, so a deploy that stops is simply run again."""

import json
import secrets
import shutil
import time
from pathlib import Path

from claimline.cli.console import say
from deploy.bundles import build_functions, build_hosting
from deploy.layout import INFRA
from deploy.preflight import OWN_KEY_SECRET, Findings, state_bucket
from deploy.tools import Failed, Google, run

# What Google answers for some minutes after an API is enabled or an account is made.
_NOT_YET = (
    "propagate",
    "has not been used in project",
    "does not exist",
    # The first functions race to make the bucket for their sources.
    "Could not create bucket",
    "missing permission on the build service account",
)
_ATTEMPTS = 4
_PAUSE_SECONDS = 90


class Deployment:
    def __init__(self, google: Google, found: Findings, folder: Path) -> None:
        self._google, self._found, self._folder = google, found, folder
        self._bundles: dict[str, Path] = {}

    def carry_out(self) -> None:
        steps = {
            "Building the bundles": self._build,
            "Preparing Terraform's state": self._prepare,
            "Storing the secrets": self._store_secrets,
            "Applying infra/": self._apply,
            "Turning on sign-in by e-mail": self._allow_sign_in,
            "Publishing the web client and the rules": self._publish,
        }
        for number, (title, step) in enumerate(steps.items(), start=1):
            say(f"[{number}/{len(steps)}] {title}")
            step()

    def _build(self) -> None:
        for old in ("functions", "hosting"):
            shutil.rmtree(self._folder / old, ignore_errors=True)
        self._bundles = build_functions(self._folder / "functions")
        build_hosting(self._folder / "hosting", self._google.project, self._found.region)

    def _prepare(self) -> None:
        """The two things that Terraform needs before it can make anything."""
        gcloud, bucket = self._google.gcloud, state_bucket(self._google.project)
        apis = ("cloudresourcemanager", "serviceusage", "storage")
        gcloud("services", "enable", *(f"{api}.googleapis.com" for api in apis))
        if not self._found.has_state:
            private = ("--uniform-bucket-level-access", "--public-access-prevention")
            location = f"--location={self._found.region}"
            gcloud("storage", "buckets", "create", f"gs://{bucket}", location, *private)
        gcloud("storage", "buckets", "update", f"gs://{bucket}", "--versioning")
        self._terraform("init", "-reconfigure", f"-backend-config=bucket={bucket}")

    def _store_secrets(self) -> None:
        """Before the functions, which do not start if a secret of theirs has no value."""
        new, versions = dict(self._found.new_secrets), self._found.secret_versions
        if OWN_KEY_SECRET not in versions:
            new[OWN_KEY_SECRET] = secrets.token_urlsafe(32)
        if new:
            self._apply("-target=google_secret_manager_secret.secret")
        for name, value in new.items():
            command = ("secrets", "versions", "add", name, "--data-file=-")
            versions[name] = self._google.gcloud(*command, stdin=value)["name"].rpartition("/")[2]

    def _apply(self, *only: str) -> None:
        found, file = self._found, self._folder / "variables.tfvars.json"
        variables = {
            "project": self._google.project,
            "project_number": found.project_number,
            "region": found.region,
            "contact": found.contact,
            "settings": found.settings,
            "secret_versions": found.secret_versions,
            "database_location": found.database_location,
            "bundles": {name: str(path) for name, path in self._bundles.items()},
        }
        file.write_text(json.dumps(variables, indent=2), encoding="utf-8")
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                self._terraform("apply", "-auto-approve", f"-var-file={file}", *only)
                return
            except Failed as error:
                if attempt == _ATTEMPTS or not any(words in str(error) for words in _NOT_YET):
                    raise
                say(f"{error}\nGoogle may not be ready yet. Trying again in {_PAUSE_SECONDS} s.")
                time.sleep(_PAUSE_SECONDS)

    def _terraform(self, *arguments: str) -> None:
        # A folder for each project, so that one's back end is never used for another.
        env = {"TF_DATA_DIR": str(self._folder / "terraform"), "CHECKPOINT_DISABLE": "1"}
        plain = ("-input=false", "-no-color")
        run("terraform", *arguments, *plain, folder=INFRA, env=env, shown=True)

    def _allow_sign_in(self) -> None:
        """Not in Terraform, whose resource would copy the password hash's key into the state."""
        call, project = self._google.call, self._google.project
        path = f"/admin/v2/projects/{project}/config"
        try:
            config = call("GET", "identitytoolkit", path)
        except Failed as error:
            if "CONFIGURATION_NOT_FOUND" not in str(error):
                raise
            start = f"/v2/projects/{project}/identityPlatform:initializeAuth"
            call("POST", "identitytoolkit", start, {})
            config = {}
        ours = (f"{project}.web.app", f"{project}.firebaseapp.com")
        wanted = {
            "signIn": {"email": {"enabled": True, "passwordRequired": False}},
            "authorizedDomains": sorted({*config.get("authorizedDomains", ()), *ours}),
        }
        mask = "signIn.email.enabled,signIn.email.passwordRequired,authorizedDomains"
        call("PATCH", "identitytoolkit", f"{path}?updateMask={mask}", wanted)

    def _publish(self) -> None:
        firebase, site = self._google.firebase, self._google.project
        sites = [
            each["name"].rpartition("/")[2] for each in firebase("hosting:sites:list")["sites"]
        ]
        if site not in sites:
            firebase("hosting:sites:create", site)
        firebase("deploy", "--only", "hosting,firestore:rules", folder=self._folder / "hosting")
