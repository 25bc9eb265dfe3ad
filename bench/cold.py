"""From a new process to its first real answer, which includes whatever is imported late."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

from bench.harness import Row, analyse, cpu_seconds, deployment, paired, scratch
from claimline.community.records import VOTES
from claimline.ports.queue import Task
from deploy.bundles import build_functions
from tests.support.delivery import wait_until
from tests.support.functions import Process
from tests.support.vendors.firestore.events import event_for

_ROUNDS = 7
# What a function with no code of its own would import. Ours skip some of it.
_EVERY_FUNCTION = (
    "functions_framework.aio",
    "gunicorn.app.base",
    "uvicorn_worker",
    "uvicorn.protocols.http.auto",
    "uvicorn.protocols.websockets.auto",
    "google.cloud.firestore",
)
_LIBRARIES = {
    "reports": ("fastapi",),
    "vote": ("fastapi", "firebase_admin.auth"),
    "rescore": ("google.events.cloud.firestore", "google.cloud.tasks_v2", "google.cloud.storage"),
}


def cold() -> Iterator[Row]:
    with scratch() as folder, _bundled(folder), deployment() as (world, service):
        _, report = analyse(service, service.account("payer", credits=5), url=world.video(30))
        video_id, source_id = report["video"]["id"], report["passages"][0]["sources"][0]["id"]
        voter, cloud = service.account("voter"), service.cloud
        # From here on, only this benchmark calls the functions.
        for courier in cloud.couriers:
            courier.pause()

        def read() -> None:
            service.request("GET", f"/v1/videos/{video_id}").raise_for_status()

        def vote() -> None:
            path = f"/v1/votes/{source_id}"
            service.request("PUT", path, headers=voter, json={"value": 1}).raise_for_status()

        vote()
        url = service.processes["rescore"].url
        signed = {"Authorization": f"Bearer {cloud.token_for(url)}"}
        event = event_for(None, *cloud.firestore.documents(VOTES.name).values())
        task = Task(kind="rescore", name="cold", payload={"video_id": video_id}).model_dump_json()

        def rescore() -> None:
            for body, headers in ((event.body, event.headers), (task, {})):
                service.http.post(url, content=body, headers=headers | signed).raise_for_status()

        for name, first_use in {"reports": read, "vote": vote, "rescore": rescore}.items():
            rounds = [_round(service.processes[name], first_use, name) for _ in range(_ROUNDS)]
            yield paired(f"Cold start of {name}, against its imports: CPU", rounds, "s", most=1.4)


def _bundled(folder: Path) -> AbstractContextManager:
    """The functions run the package as it is deployed, whatever this checkout has cached."""
    shutil.unpack_archive(build_functions(folder / "zips")["reports"], folder / "bundle")
    return mock.patch.dict(os.environ, {"PYTHONPATH": str(folder / "bundle")})


def _round(process: Process, first_use: Callable[[], None], name: str) -> tuple[float, float]:
    """The two take turns on one core, so whatever slows the one slows the other."""

    def listens() -> bool:
        with suppress(ConnectionError), socket.create_connection(address):
            return True
        return False

    address = "127.0.0.1", urlsplit(process.url).port
    process.kill()
    wait_until(lambda: not listens())
    core, answered = {max(os.sched_getaffinity(0))}, threading.Event()
    with ThreadPoolExecutor(1) as pool:
        imports = pool.submit(lambda: list(_imports(name, core, answered)))
        try:
            process.start()
            os.sched_setaffinity(process.pid, core)
            wait_until(listens)
            first_use()
            ours = cpu_seconds([process])
        finally:
            answered.set()
    # Only the first surely shared the core from start to end, as the function did.
    return ours, imports.result()[0]


def _imports(name: str, core: set[int], until: threading.Event) -> Iterator[float]:
    """Each leaves at once, so that the baseline is not padded with the interpreter's shutdown."""
    script = f"import os, {', '.join((*_EVERY_FUNCTION, *_LIBRARIES[name]))}; os._exit(0)"
    while not until.is_set():
        with subprocess.Popen([sys.executable, "-c", script]) as child:
            os.sched_setaffinity(child.pid, core)
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        yield usage.ru_utime + usage.ru_stime
