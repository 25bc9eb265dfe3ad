"""The service as separate processes on 127.0.0.1: the functions, or `claimline serve`.

with World(folder) as world, Deployed(folder, world.env) as service:  # or Served(...)
    ada = service.account("ada", credits=5)
    started = service.request("POST", "/v1/analyses", headers=ada, json={"url": link})
    report = service.finished(started.json()["id"])
"""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx

from claimline.api.routing import FUNCTIONS
from claimline.hosted.accounts.accounts import Accounts
from claimline.hosted.storage.records import ACCOUNTS, Account
from claimline.ports.clock import system_clock
from tests.support.backends import LoopbackCloud
from tests.support.delivery import wait_until

ROOT = Path(__file__).parents[2]
START_SECONDS = 180


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


class Process:
    """Its output, over all its lives, is in `log`."""

    def __init__(self, command, env, port, log):
        self.url, self.log = f"http://127.0.0.1:{port}", log
        self._command, self._env = command, os.environ | {"NO_GCE_CHECK": "true"} | env
        self._process = None

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command, env=self._env, stdout=log, stderr=log, start_new_session=True
            )

    def wait_until_up(self):
        def answers():
            assert self._process.poll() is None, self.log.read_text()
            with suppress(httpx.TransportError):
                return http.get(f"{self.url}/v1/health")

        with httpx.Client(trust_env=False) as http:
            wait_until(answers, START_SECONDS, self.log.stem)

    def kill(self):
        if self._process is not None:
            # The framework runs a function in a child of the process that we started.
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None

    def restart(self):
        self.kill()
        self.start()
        self.wait_until_up()


def function_command(name, port, folder=ROOT / "functions"):
    source = folder / name / "main.py"
    serve = ["--host", "127.0.0.1", "--port", str(port)]
    return [
        sys.executable,
        "-m",
        "functions_framework",
        "--source",
        source,
        "--target",
        name,
        *serve,
    ]


class _Running:
    def __init__(self):
        self._stack = ExitStack()
        self.http = self._stack.enter_context(httpx.Client(trust_env=False, timeout=60))

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self._stack.close()
            raise
        return self

    def __exit__(self, *_):
        self._stack.close()

    def request(self, method, path, **more):
        return self.http.request(method, self.url_for(path) + path, **more)

    def finished(self, analysis_id, timeout=120):
        """The report, once the analysis is complete."""

        def ended():
            status = self.request("GET", f"/v1/analyses/{analysis_id}").json()
            return status if status["status"] in ("complete", "failed") else time.sleep(0.1)

        status = wait_until(ended, timeout, "the analysis")
        assert status["status"] == "complete", status
        return self.request("GET", f"/v1/videos/{status['video_id']}").raise_for_status().json()


class Deployed(_Running):
    """Each of `functions` (default: all) under functions-framework, on a `LoopbackCloud`.

    `processes` has them by name. Requests are routed by prefix, as Hosting's rewrites do.
    """

    def __init__(self, folder, env, functions=None, **cloud):
        super().__init__()
        self._folder, self._env = folder, env
        self._names = functions or sorted(p.parent.name for p in ROOT.glob("functions/*/main.py"))
        self.cloud = LoopbackCloud(**cloud)
        self.processes = {}

    def _start(self):
        self._stack.enter_context(self.cloud)
        ports = dict(zip(self._names, free_ports(len(self._names)), strict=True))
        for name in ports.keys() & self.cloud.urls.keys():
            self.cloud.set_url(name, f"http://127.0.0.1:{ports[name]}")
        env = self.cloud.env | {"CLAIMLINE_OWN_KEY_SECRET": "a test secret, " * 3} | self._env
        for name, port in ports.items():
            process = Process(function_command(name, port), env, port, self._folder / f"{name}.log")
            self.processes[name] = process
            self._stack.callback(process.kill)
            process.start()
        self.store = self.cloud.backends().store
        for process in self.processes.values():
            process.wait_until_up()

    def url_for(self, path):
        [name] = [
            name
            for name, routers in FUNCTIONS.items()
            if any(re.match(rf"{prefix}(/|\?|$)", path) for r in routers for prefix in r.prefixes)
        ]
        return self.processes[name].url

    def account(self, account_id, credits=0, adult=True, roles=()):
        ACCOUNTS.put(self.store, account_id, Account(id=account_id, adult=adult, roles=roles))
        if credits:
            Accounts(self.store, system_clock, 1).grant(account_id, credits, uuid.uuid4().hex)
        return {"Authorization": f"Bearer {self.cloud.auth.firebase_token(account_id)}"}

    def upkeep(self):
        """As the schedule calls it."""
        url = self.processes["upkeep"].url
        headers = {"Authorization": f"Bearer {self.cloud.token_for(url)}"}
        return self.http.post(url, headers=headers).raise_for_status().json()


class Served(_Running):
    """`claimline serve` with more `arguments`. `process` can be killed and restarted."""

    def __init__(self, folder, env, *arguments):
        super().__init__()
        self._claimline = [sys.executable, "-m", "claimline", "--data-dir", str(folder / "data")]
        [port] = free_ports(1)
        command = [*self._claimline, "serve", "--port", str(port), *map(str, arguments)]
        self.process = Process(command, env, port, folder / "serve.log")
        self.url = self.process.url

    def _start(self):
        self._stack.callback(self.process.kill)
        self.process.restart()

    def url_for(self, path):
        return self.url

    @property
    def link(self):
        """The sign-in link that it printed last."""
        return re.findall(r"http://\S+#token=\S+", self.process.log.read_text())[-1]

    @property
    def owner(self):
        return {"Authorization": f"Bearer {re.search(r'#token=([^&]+)', self.link)[1]}"}

    def account(self, name, credits=0, adult=True, roles=()):
        flags = ["--credits", str(credits), *["--adult"] * adult, *(f"--role={r}" for r in roles)]
        made = subprocess.check_output([*self._claimline, "user", "add", name, "--json", *flags])
        return {"Authorization": f"Bearer {json.loads(made)['token']}"}
