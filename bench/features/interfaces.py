"""Each feature through each interface, in a process of its own, so that its time stands alone.

An interface has a method for each feature that it offers, and `nothing`, its emptiest call.
A method may use what an earlier one in `FEATURES` left. One named `before_` a feature is not timed,
and one named `bare_` takes the place of `nothing` in its floor.
"""

import base64
import json
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from anyio.from_thread import start_blocking_portal

from bench.features.material import CLAIMS_A_FILE, CLAIMS_FOR_ONE_SHOWN, Material
from bench.harness import clock_of
from claimline import Claimline
from tests.support.command import COMMAND, in_its_own_process
from tests.support.functions import Served
from tests.support.service import World

FEATURES = {
    "help": "--help",
    "check": "Check captions",
    "stored": "The stored report",
    "claim": "One more claim",
    "moment": "A moment's claims",
    "draft": "Check a draft",
    "since": "Its next version, a tenth edited",
    "given": "A text against as many given sources",
    "ruling": "A ruling",
    "export": "Export as HTML",
    "proof": "A proof",
    "audit": "Audit the report",
    "batch": f"A batch, {CLAIMS_A_FILE} claims a file",
    "tables": "A draft against a table of as many cells",
    "picture": f"A screenshot, with a claim for every {CLAIMS_FOR_ONE_SHOWN}",
    "search": f"Search, {CLAIMS_A_FILE} claims a report",
}
_REASON = "The survey is under review."
_POLL_SECONDS = 0.5


class Interface(NamedTuple):
    steps: object
    clock: Callable[[], float]
    """Its processor time so far."""
    call: Callable[[str], object] | None = None
    """Runs a step by name, if the steps live in another process."""

    def offers(self, step: str) -> bool:
        return hasattr(self.steps, step)

    def seconds(self, step: str) -> float:
        began = self.clock()
        self.call(step) if self.call else getattr(self.steps, step)()
        return self.clock() - began


class _Commands:
    def __init__(self, material: Material) -> None:
        self.material = material
        self.report, self.old = material.folder / "report.json", material.folder / "old.json"

    def _run(self, *arguments: object) -> str:
        ran = in_its_own_process(*arguments, env={"CLAIMLINE_DATA_DIR": str(self.material.data)})
        assert ran.code == 0, ran.err
        return ran.out

    def _check(self, *arguments: object) -> str:
        self.material.expect_report(json.loads(out := self._run("check", *arguments, "--json")))
        return out

    def nothing(self) -> None:
        libraries = "import typer, rich.console, pydantic_settings"
        subprocess.run([sys.executable, "-c", libraries], check=True)

    def bare_help(self) -> None:
        subprocess.run([sys.executable, "-c", "import typer"], check=True)

    def help(self) -> None:
        assert "Commands" in self._run("--help")

    def check(self) -> None:
        self.report.write_text(self._check(self.material.talk))

    def stored(self) -> None:
        assert "Aldmere" in self._run("check", self.material.talk)

    def claim(self) -> None:
        card = json.loads(self._run("claim", self.material.new_claim, "--json"))
        assert card["colour"] == "green"

    def moment(self) -> None:
        at = self.material.at
        assert "Aldmere" in self._run("moment", self.material.unchecked_talk, "--at", at)

    def draft(self) -> None:
        self.old.write_text(self._check(self.material.draft))

    def since(self) -> None:
        self._check(self.material.revised, "--since", self.old)

    def ruling(self) -> None:
        self._run("rule", self.report, "0:05", "withdraw-colour", "--reason", _REASON)

    def export(self) -> None:
        assert "Aldmere" in self._run("export", self.report, "--format", "html")

    def proof(self) -> None:
        self._run("check", self.material.talk, "--proof", self.material.folder / "proof.zip")

    def audit(self) -> None:
        self._run("audit", self.report)

    def batch(self) -> None:
        batch = json.loads(self._run("check", *self.material.batch, "--json"))
        assert len(batch["reports"]) == len(self.material.batch)

    def tables(self) -> None:
        self._check(self.material.statistics, "--library", self.material.tables, "--trust-library")

    def picture(self) -> None:
        report = json.loads(self._run("check", self.material.screenshot, "--json"))
        self.material.expect_report(report, self.material.shown)


@contextmanager
def command_line(material: Material, _: World) -> Iterator[Interface]:
    yield Interface(
        _Commands(material), lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    )


class _Calls:
    def __init__(self, material: Material) -> None:
        self.material, self.checker = material, Claimline(data_dir=material.data)
        self.checker.check_text(material.warming_claim)

    def _checked(self, report):
        self.material.expect_colours([passage.colour for passage in report.passages])
        return report

    def nothing(self) -> None:
        pass

    def check(self) -> None:
        self.report = self._checked(self.checker.check(self.material.talk))

    def stored(self) -> None:
        self._checked(self.checker.check(self.material.talk))

    def claim(self) -> None:
        assert self.checker.claim(self.material.new_claim).colour == "green"

    def moment(self) -> None:
        assert self.checker.moment(self.material.unchecked_talk, self.material.at)

    def draft(self) -> None:
        self.old = self._checked(self.checker.check(self.material.draft))

    def since(self) -> None:
        self._checked(self.checker.check(self.material.revised, since=self.old))

    def given(self) -> None:
        self._checked(
            self.checker.check_text(self.material.revised.read_text(), self.material.sources)
        )

    def ruling(self) -> None:
        assert self.checker.rule(self.report, 5, "withdraw_colour", reason=_REASON).rulings

    def export(self) -> None:
        assert b"Aldmere" in self.checker.export(self.report, "html")

    def proof(self) -> None:
        self.checker.proof(self.report)

    def audit(self) -> None:
        assert self.checker.audit(self.report).agrees

    def batch(self) -> None:
        assert len(self.checker.check_all(self.material.batch).reports) == len(self.material.batch)

    def tables(self) -> None:
        material = self.material
        checker = Claimline(data_dir=material.data, library=material.tables, trust_library=True)
        self._checked(checker.check(material.statistics))

    def picture(self) -> None:
        passages = self.checker.check(self.material.screenshot).passages
        self.material.expect_colours([each.colour for each in passages], self.material.shown)


_in_the_worker: list[_Calls] = []


def _start(material: Material) -> int:
    _in_the_worker.append(_Calls(material))
    return os.getpid()


def _call(step: str) -> None:
    getattr(_in_the_worker[0], step)()


@contextmanager
def python(material: Material, _: World) -> Iterator[Interface]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        pid = worker.submit(_start, material).result()
        yield Interface(_Calls, clock_of(pid), lambda step: worker.submit(_call, step).result())


class _Requests:
    def __init__(self, material: Material, world: World, service: Served) -> None:
        self.material, self.world, self.service = material, world, service
        self.who = service.account("ada", credits=10_000, roles=["moderator"])
        self._analysed(transcript=material.warming_claim)

    def _send(self, method: str, path: str, body: dict | None = None):
        answer = self.service.request(method, f"/v1/{path}", json=body, headers=self.who)
        assert answer.is_success, answer.text
        return answer

    def _analysed(self, **body: str) -> dict:
        return self._report_of(self._send("POST", "analyses", body).json())

    def _report_of(self, analysis: dict) -> dict:
        while (now := self._send("GET", f"analyses/{analysis['id']}").json())[
            "status"
        ] != "complete":
            assert now["status"] != "failed", now
            time.sleep(_POLL_SECONDS)
        return self._send("GET", f"videos/{analysis['video_id']}").json()

    def nothing(self) -> None:
        self._send("GET", "health")

    def check(self) -> None:
        self.report = self._analysed(transcript=self.material.talk.read_text())
        self.material.expect_report(self.report)
        self.id = self.report["video"]["id"]

    def stored(self) -> None:
        self.material.expect_report(self._send("GET", f"videos/{self.id}").json())

    def claim(self) -> None:
        card = self._send("POST", "checks", {"claim": self.material.new_claim}).json()
        assert card["colour"] == "green"

    def moment(self) -> None:
        body = {"at": self.material.at, "captions": self.material.unchecked_talk.read_text()}
        assert self._send("POST", "checks/claims", body).json()["claims"]

    def draft(self) -> None:
        self.old = self._analysed(transcript=self.material.draft.read_text())
        self.material.expect_report(self.old)

    def since(self) -> None:
        text, old = self.material.revised.read_text(), self.old["video"]["id"]
        self.material.expect_report(self._analysed(transcript=text, since=old))

    def ruling(self) -> None:
        ruled = {"video_id": self.id, "passage_id": self.report["passages"][0]["id"]}
        self._send("POST", "rulings", ruled | {"action": "withdraw_colour", "reason": _REASON})

    def export(self) -> None:
        assert "Aldmere" in self._send("GET", f"videos/{self.id}/export/html").text

    def picture(self) -> None:
        document = base64.b64encode(self.material.screenshot.read_bytes()).decode()
        self.material.expect_report(self._analysed(document=document), self.material.shown)

    def before_search(self) -> None:
        links = [self.world.video(CLAIMS_A_FILE) for _ in self.material.batch]
        for analysis in [self._send("POST", "analyses", {"url": url}).json() for url in links]:
            self._report_of(analysis)

    def search(self) -> None:
        assert self._send("GET", "search?q=Aldmere+dam&limit=5").json()["videos"]


@contextmanager
def http(material: Material, world: World) -> Iterator[Interface]:
    with Served(material.folder, {}) as service:
        yield Interface(_Requests(material, world, service), clock_of(service.process.pid))


class _Tools:
    def __init__(self, material: Material, call: Callable[..., object]) -> None:
        self.material, self._call = material, call
        self._use("check_text", text=material.warming_claim)

    def _use(self, tool: str, **arguments: object) -> dict:
        result = self._call(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def _checked(self, reply: dict, claims: int = 0) -> None:
        counts = reply["counts"]
        self.material.expect_colours([name for name in counts for _ in range(counts[name])], claims)

    def nothing(self) -> None:
        assert self._call("get_report", {"report_id": "none"}).is_error

    def check(self) -> None:
        self._checked(self._use("check_video", input=str(self.material.talk)))

    stored = check

    def claim(self) -> None:
        assert "green" in json.dumps(self._use("check_claim", claim=self.material.new_claim))

    def draft(self) -> None:
        self._checked(self._use("check_text", text=self.material.draft.read_text()))

    def given(self) -> None:
        text = self.material.revised.read_text()
        self._checked(self._use("check_text", text=text, sources=self.material.sources))

    def picture(self) -> None:
        reply = self._use("check_video", input=str(self.material.screenshot))
        self._checked(reply, self.material.shown)


@contextmanager
def mcp(material: Material, _: World) -> Iterator[Interface]:
    from mcp import Client, StdioServerParameters

    options = ["mcp", "--allow", str(material.folder), "--data-dir", str(material.data)]
    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], *options], env=dict(os.environ)
    )
    others = _children()
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        [pid] = _children() - others
        steps = _Tools(material, lambda *call: portal.call(client.call_tool, *call))
        yield Interface(steps, clock_of(pid))


def _children() -> set[int]:
    lists = Path("/proc/self/task").glob("*/children")
    return {int(pid) for each in lists for pid in each.read_text().split()}


INTERFACES = {"command line": command_line, "Python": python, "HTTP": http, "MCP": mcp}
