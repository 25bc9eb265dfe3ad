"""One user must not slow the rest: with a very long video, or with large files that are refused."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from bench.harness import INFRA, Row, deployment, megabytes, ratio, scratch, settings_for
from claimline.method.constants import MAX_VIDEO_SECONDS
from tests.support.delivery import wait_until
from tests.support.functions import ROOT, Deployed, Served
from tests.support.service import SECONDS_PER_CLAIM, World, captions

_LONG = MAX_VIDEO_SECONDS // SECONDS_PER_CLAIM
_JUDGE_SECONDS = 1.0
_UPLOADS, _UPLOAD_BYTES, _MOST_MB = 16, 19_500_000, 300


def fairness() -> Iterator[Row]:
    example = ("--offline", "--library", ROOT / "examples" / "library")
    with scratch() as folder, Served(folder, {}, *example) as service:
        yield _behind_a_long_one("one machine, local engine", service)
    with (
        scratch() as folder,
        World(folder) as world,
        Served(folder, settings_for(world)) as service,
    ):
        yield _uploads(service)
        _prepare(world)
        yield _behind_a_long_one("one machine", service)
    verify = INFRA["verify_pass"]
    with deployment(concurrency=verify["concurrency"] * verify["max_instances"]) as (
        world,
        service,
    ):
        _prepare(world)
        yield _behind_a_long_one("the functions", service)


def _prepare(world: World) -> None:
    world.document(_LONG)
    world.gemini.delay = lambda _: _JUDGE_SECONDS


def _behind_a_long_one(where: str, service: Served | Deployed) -> Row:
    ada, bo = (service.account(name, credits=100) for name in ("ada", "bo"))

    def start(who: dict[str, str], claims: int, title: str) -> str:
        body = {"transcript": captions(claims), "title": title}
        answer = service.request("POST", "/v1/analyses", headers=who, json=body)
        return answer.raise_for_status().json()["id"]

    def short(title: str) -> float:
        began = time.perf_counter()
        service.finished(start(ada, 2, title))
        return time.perf_counter() - began

    def progress() -> dict[str, int]:
        time.sleep(0.2)
        return service.request("GET", f"/v1/analyses/{long}").json()["progress"]

    alone = statistics.median([short(f"alone {n}") for n in range(4)][1:])
    long = start(bo, _LONG, "long")
    wait_until(lambda: progress()["checked"], 300, "the long analysis")
    behind = statistics.median(short(f"behind {n}") for n in range(3))
    assert progress()["checked"] < _LONG, "the long analysis ended too soon to be in the way"
    return ratio(f"Two claims behind a 4-hour video: {where}", behind, alone, "s", most=5)


def _uploads(service: Served) -> Row:
    """From an account that could pay, so each is read until it proves too long."""
    who, pid = service.account("cy", credits=100), service.process.pid
    cue = "00:00:01.000 --> 00:00:02.000\n" + "the lake fell again " * 10 + "\n\n"
    body = {"transcript": "WEBVTT\n\n" + cue * (_UPLOAD_BYTES // len(cue))}

    def send(_: int) -> int:
        return service.request(
            "POST", "/v1/analyses", headers=who, json=body, timeout=300
        ).status_code

    before = megabytes(pid, "status", "VmRSS")
    with ThreadPoolExecutor(_UPLOADS) as pool:
        assert set(pool.map(send, range(_UPLOADS))) <= {413, 422}
    added = megabytes(pid, "status", "VmHWM") - before
    what = f"Memory added by {_UPLOADS} refused uploads of 19.5 MB at once"
    return Row(what, f"{added:.0f} MB", "", f"≤ {_MOST_MB} MB", added <= _MOST_MB)
