"""What the benchmarks and drills share: a deployment, its meters, and a table of results."""

import json
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from claimline.hosted.storage.records import REPORTS
from tests.support.command import claims
from tests.support.functions import ROOT, Deployed, Process
from tests.support.service import World

INFRA = json.loads((ROOT / "infra" / "functions.json").read_text())
_NOTABLE_THEFT = 0.03
_NOT_RUN = "not run: "
_OUTSIDE_SETTINGS = ("CLAIMLINE_", "GEMINI_", "GOOGLE_", "PERPLEXITY_", "YOUTUBE_", "OPENAI_")


class Row(NamedTuple):
    what: str
    measured: str
    baseline: str = ""
    target: str = ""
    holds: bool | None = None
    """None for a figure that has no target, or could not be taken."""
    known: bool = False
    """A miss that the docs state, and no worse than they say. It is shown, and fails no run."""


def not_run(what: str, why: str) -> Row:
    return Row(what, f"{_NOT_RUN}{why}")


def ratio(
    what: str, ours: float, base: float, unit: str, *, most: float = 0, least: float = 0
) -> Row:
    times = ours / base
    return Row(
        what,
        f"{_figure(ours)} {unit} ({times:.3g} x)",
        f"{_figure(base)} {unit}",
        f"≤ {most:g} x" if most else f"≥ {least:g} x" if least else "",
        times <= most if most else times >= least if least else None,
    )


def paired(what: str, pairs: Sequence[Sequence[float]], unit: str, **target: float) -> Row:
    """The middle one of pairs that were each measured together, and so met the same noise."""
    ours, base = sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2]
    return ratio(what, ours, base, unit, **target)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def run(parts: Mapping[str, Callable[[], Iterable[Row]]], names: list[str]) -> int:
    """Runs the named parts, or all, and gives the exit code: 1 on a miss that is not known."""
    if unknown := set(names) - set(parts):
        print(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(parts)}.", file=sys.stderr)
        return 2
    _forget_own_settings()
    table = Table("What", "Measured", "Baseline", "Target", "", box=box.MARKDOWN)
    missed, left_out = False, []
    for name in names or parts:
        print(f"{name} (load {os.getloadavg()[0]:.1f})...", file=sys.stderr)
        for *cells, holds, known in _noting_theft(name, parts[name]):
            miss = "known miss" if known else "MISSED"
            table.add_row(*map(Text, cells), {True: "ok", False: miss, None: ""}[holds])
            missed |= holds is False and not known
            left_out += [cells[0]] * cells[1].startswith(_NOT_RUN)
    Console(width=None if sys.stdout.isatty() else 240).print(table)
    if left_out:
        print(f"Not run: {'; '.join(left_out)}.")
    return int(missed)


def _noting_theft(name: str, part: Callable[[], Iterable[Row]]) -> Iterator[Row]:
    """A virtual machine's host can take its cores away, and load shows nothing of that."""

    def ticks() -> tuple[int, int]:
        user, nice, system, *_, stolen = map(int, Path("/proc/stat").read_text().split()[1:9])
        return stolen, user + nice + system + stolen

    before = ticks()
    yield from part()
    stolen, wanted = (now - then for now, then in zip(ticks(), before, strict=True))
    if stolen > _NOTABLE_THEFT * wanted:
        yield Row(f"{name}: processor time that the host withheld", f"{stolen / wanted:.0%}")


def _forget_own_settings() -> None:
    """So that defaults are measured, and no real key or service is ever used."""
    for name in list(os.environ):
        if name.startswith(_OUTSIDE_SETTINGS) and name != "CLAIMLINE_MODEL_DIR":
            del os.environ[name]
    os.environ["NO_GCE_CHECK"] = "true"


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="claimline-bench-") as folder:
        yield Path(folder)


def settings_for(world: World, **settings: object) -> dict[str, str]:
    """The defaults, but for the stand-in search provider's own rate limit, which is lifted."""
    env = world.env | {"CLAIMLINE_SEARXNG_PER_SECOND": "200"}
    # A deployed function has no local models, though this checkout does.
    env["CLAIMLINE_RANK_BY_MEANING"] = "false"
    del env["CLAIMLINE_ENGINE_RETRIES"]
    return env | {f"CLAIMLINE_{name}": str(value) for name, value in settings.items()}


@contextmanager
def deployment(**cloud: object) -> Iterator[tuple[World, Deployed]]:
    with (
        scratch() as folder,
        World(folder) as world,
        Deployed(folder, settings_for(world), **cloud) as service,
    ):
        yield world, service


def analyse(service: Deployed, payer: dict[str, str], **body: str) -> tuple[float, dict]:
    """The seconds from the request to holding the whole report, and the report.

    It watches the store, as a listening client does: polling would add reads of its own.
    """
    complete = threading.Event()

    def changed(_, new) -> None:
        if new and new.name.split("/")[5] == REPORTS and new.fields["complete"].boolean_value:
            complete.set()

    service.cloud.firestore.listeners.append(changed)
    began = time.perf_counter()
    started = service.request("POST", "/v1/analyses", headers=payer, json=body).raise_for_status()
    assert complete.wait(600), "the analysis did not finish"
    answer = service.request("GET", f"/v1/videos/{started.json()['video_id']}")
    seconds = time.perf_counter() - began
    service.cloud.settle()
    service.cloud.firestore.listeners.remove(changed)
    report = answer.raise_for_status().json()
    grey = [passage for passage in claims(report) if passage["colour"] == "grey"]
    assert not grey, f"{len(grey)} claims were left grey, so this is no measure: {grey[0]['trail']}"
    return seconds, report


def pids(process: Process) -> list[int]:
    """The framework's supervisor, where it has one, then the worker."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
    return [process.pid, *map(int, children.split())]


def cpu_seconds(processes: Iterable[Process]) -> float:
    return sum(clock_of(pid)() for each in processes for pid in pids(each))


def clock_of(pid: int) -> Callable[[], float]:
    """Return a process's own clock: the counts in /proc are rounded down to 10 ms."""
    # What clock_getcpuclockid gives, which Python does not expose.
    return lambda: time.clock_gettime(~pid << 3 | 2)


@contextmanager
def on_a_core_of_its_own(process: Process, others: Iterable[Process]) -> Iterator[None]:
    """As an instance is deployed. The other functions and the stand-ins share the other cores."""

    def move(cores: set[int], *moved: int) -> None:
        for thread in (each for pid in moved for each in Path(f"/proc/{pid}/task").iterdir()):
            with suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)

    cores = os.sched_getaffinity(0)
    own = {max(cores)}
    move(cores - own or cores, os.getpid(), *(pid for each in others for pid in pids(each)))
    move(own, *pids(process))
    try:
        yield
    finally:
        move(cores, os.getpid())


def peak_mb(process: Process) -> float:
    """The worker's highest resident size, and what a supervisor does not share with it."""
    *supervisors, worker = pids(process)
    apart = sum(megabytes(pid, "smaps_rollup", "Private_Dirty") for pid in supervisors)
    return megabytes(worker, "status", "VmHWM") + apart


def megabytes(pid: int, file: str, field: str) -> float:
    text = Path(f"/proc/{pid}/{file}").read_text()
    return int(text.partition(f"\n{field}:")[2].split()[0]) / 1024
