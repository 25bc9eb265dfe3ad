"""An input past each limit must be refused by name, quickly, and under a cap on memory."""

import base64
import gzip
import json
import os
import resource
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import httpx

from bench.drill import swollen
from bench.harness import Row, analyse, cpu_seconds, deployment, megabytes, pids, scratch
from claimline.method.constants import (
    MAX_BODY_BYTES,
    MAX_CAPTION_BYTES,
    MAX_CLAIM_CHARS,
    MAX_MEDIA_BYTES,
    MAX_PDF_BYTES,
    MAX_REDIRECTS,
    MAX_VIDEO_SECONDS,
    MB,
)
from tests.support.command import COMMAND
from tests.support.functions import Deployed
from tests.support.service import World, claim

_CPU_SECONDS = 3
_GIVE_UP_SECONDS = 20
_HEADROOM_MB = 384
_VTT = "WEBVTT\n\n0:01.000 --> 0:02.000\n"

# What is sent, the words that must name its limit, and the sending of it.
_Cases = Iterator[tuple[str, str, Callable[[], httpx.Response]]]


def limits() -> Iterator[Row]:
    with deployment() as (world, service):
        user = service.account("user", credits=100)
        _, report = analyse(service, user, url=world.video())
        suggest = partial(_suggest, service, user, report)
        suggest(world.web.article("http://news.example/dam", "Dam", claim(0))).raise_for_status()
        service.cloud.settle()
        for process in service.processes.values():
            worker = pids(process)[-1]
            _cap(worker, megabytes(worker, "status", "VmData") + _HEADROOM_MB)
        for what, named, send in (*_requests(world, service, user), *_pages(world, suggest)):
            before = cpu_seconds(service.processes.values())
            answer = send()
            seconds = cpu_seconds(service.processes.values()) - before
            yield _row(what, answer.status_code in (413, 422), answer.text, named, seconds)
        yield from _estimates(service, user)
    yield from _files()


def _estimates(service: Deployed, user: dict[str, str]) -> Iterator[Row]:
    for what, name, data, named in swollen.drafts():
        word = name.endswith(".docx")
        body = (
            {"document": base64.b64encode(data).decode()} if word else {"transcript": data.decode()}
        )
        before = cpu_seconds(service.processes.values())
        answer = service.request("POST", "/v1/analyses/estimate", headers=user, json=body)
        seconds = cpu_seconds(service.processes.values()) - before
        if named is None:
            yield _read(what, answer.status_code == 200, answer.text, seconds)
        else:
            yield _row(what, answer.status_code in (413, 422), answer.text, named, seconds)


def _cap(pid: int, megabytes: float) -> None:
    resource.prlimit(pid, resource.RLIMIT_DATA, (round(megabytes * MB),) * 2)


def _row(what: str, refused: bool, message: str, named: str, seconds: float) -> Row:
    right = refused and named in message
    outcome = f"refused in {seconds:.2f} s of CPU" if right else message[-150:]
    target = f"names “{named}”, ≤ {_CPU_SECONDS} s"
    return Row(what, outcome, "", target, right and seconds <= _CPU_SECONDS)


def _read(what: str, read: bool, message: str, seconds: float) -> Row:
    outcome = f"read in {seconds:.2f} s of CPU" if read else message[-150:]
    return Row(what, outcome, "", f"≤ {_CPU_SECONDS} s", read and seconds <= _CPU_SECONDS)


def _filled(head: str, unit: str, tail: str = "") -> str:
    """Just inside the limit on bytes."""
    return head + unit * (MAX_CAPTION_BYTES // len(unit) - 100) + tail


def _requests(world: World, service: Deployed, user: dict[str, str]) -> _Cases:
    def post(path: str, content: object) -> Callable[[], httpx.Response]:
        headers = user | {"Content-Type": "application/json"}
        return partial(service.request, "POST", path, headers=headers, content=content)

    def analysis(**body: str) -> Callable[[], httpx.Response]:
        return post("/v1/analyses", json.dumps(body))

    yield "A video of 4 h 1 s", "4 hours", analysis(url=world.video(duration=MAX_VIDEO_SECONDS + 1))
    transcripts = (
        ("Captions that run past 4 h", "4 hours", "[0:00] In time.\n[4:00:01] Too late."),
        ("Captions of over 20 MB", "20 MB", _VTT + "a" * MAX_CAPTION_BYTES),
        ("20 MB of tiny cues", "lines", _filled(_VTT, "0:1-->0:2\na\n")),
        ("One cue too many", "cues", _VTT + "a\n" + "0:1-->0:2\na\n" * 100_000),
        ("20 MB in one cue", "characters", _filled(_VTT, "ab ")),
        ("20 MB in short lines", "characters", _filled(_VTT, "ab " * 20 + "\n")),
        ("20 MB of empty JSON objects", "values", _filled('{"events":[', "{},", "{}]}")),
        ("20 MB of empty XML elements", "tags", _filled("<tt>", "<a/>", "</tt>")),
    )
    for what, named, text in transcripts:
        yield what, named, analysis(transcript=text)
    yield (
        "A 20 MB request that is no transcript",
        "64 KB",
        post("/v1/analyses", _filled("[", "{},", "{}]")),
    )
    yield (
        "A request of 100 MB, unannounced",
        "MB",
        post("/v1/analyses", (b" " * MB for _ in range(100))),
    )
    long_claim = json.dumps({"claim": "a" * (MAX_CLAIM_CHARS + 1)})
    yield "A claim of 1,001 characters", "1,000", post("/v1/checks", long_claim)
    yield (
        "Any other request of over 64 KB",
        "64 KB",
        post("/v1/checks", b" " * (MAX_BODY_BYTES + 1)),
    )


def _suggest(service: Deployed, user: dict[str, str], report: dict, url: str) -> httpx.Response:
    where = {"video_id": report["video"]["id"], "passage_id": report["passages"][0]["id"]}
    body = where | {"url": url, "stance": "supports"}
    return service.request("POST", "/v1/suggestions", headers=user, json=body)


def _pages(world: World, suggest: Callable[[str], httpx.Response]) -> _Cases:
    web, packed = world.web, {"Content-Type": "text/html", "Content-Encoding": "gzip"}
    bomb = web.add("http://news.example/packed", gzip.compress(b" " * MB) * 1024, headers=packed)
    yield "A page that unpacks to 1 GB", "5 MB", partial(suggest, bomb)
    pieces = [b"%PDF-1.7\n", *[b" " * MB] * (4 * MAX_PDF_BYTES // MB)]
    pdf = web.add("http://news.example/long.pdf", lambda: iter(pieces))
    yield "A PDF of 100 MB, unannounced", "25 MB", partial(suggest, pdf)
    url = web.article("http://news.example/far", "Far away", claim(0))
    for hop in range(MAX_REDIRECTS + 1):
        url = web.redirect(f"http://news.example/hop/{hop}", url)
    yield "Six redirects", "5 times", partial(suggest, url)


def _files() -> Iterator[Row]:
    files = (
        ("A caption file of 2 GB", "talk.vtt", _VTT.encode() * 100, "20 MB"),
        ("A media file of over 2 GB", "talk.mp4", b"\0\0\0\x18ftypisom", "2 GB"),
    )
    for what, name, head, named in files:
        with scratch() as folder:
            (folder / name).write_bytes(head)
            os.truncate(folder / name, MAX_MEDIA_BYTES + 1)
            yield _command(what, "check", folder / name, named)
    for what, name, data, named in swollen.drafts():
        with scratch() as folder:
            (folder / name).write_bytes(data)
            yield _command(what, "check" if named else "transcript", folder / name, named)
    with scratch() as folder:
        (folder / "proof.zip").write_bytes(swollen.proof())
        yield _command(
            "A proof of 3,000,000 empty passages", "audit", folder / "proof.zip", "values"
        )


def _command(what: str, command: str, path: Path, named: str | None) -> Row:
    def restrain() -> None:
        _cap(0, _HEADROOM_MB)
        resource.setrlimit(resource.RLIMIT_CPU, (_GIVE_UP_SECONDS,) * 2)

    before = os.times()
    done = subprocess.run(
        [*COMMAND, command, path],
        env=os.environ | {"CLAIMLINE_OFFLINE": "true", "CLAIMLINE_DATA_DIR": f"{path}.data"},
        preexec_fn=restrain,
        capture_output=True,
        text=True,
    )
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    what += ", on the command line"
    if named is None:
        return _read(what, swollen.SAID in done.stdout, done.stderr, seconds)
    return _row(what, done.returncode == 2, done.stderr, named, seconds)
