"""Reading the stored report of a one-hour video."""

import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from bench.harness import Row, analyse, deployment, paired, scratch
from claimline.hosted.storage import documents
from claimline.method.constants import HOUR
from tests.support.functions import Process, free_ports, function_command
from tests.support.service import SECONDS_PER_CLAIM, captions

_CONNECTIONS = 16
_SECONDS = 2.0
_ROUNDS = 3
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


def reading() -> Iterator[Row]:
    with deployment() as (world, service):
        payer = service.account("payer", credits=100)
        public = analyse(service, payer, url=world.video(HOUR // SECONDS_PER_CLAIM))[1]["video"]
        unlisted = analyse(service, payer, transcript=captions(HOUR // SECONDS_PER_CLAIM))[1][
            "video"
        ]
        videos = f"{service.processes['reports'].url}/v1/videos"
        firestore = service.cloud.firestore

        firestore.reads.clear()
        service.http.get(f"{videos}/{public['id']}").raise_for_status()
        reads = firestore.reads.total()

        with _bare_function(documents.read(service.store, public["id"]).gzipped) as bare:
            urls = (f"{videos}/{public['id']}", f"{videos}/{unlisted['id']}", f"{bare}/report")
            rounds = [[asyncio.run(_rate(url)) for url in urls] for _ in range(_ROUNDS)]
    for at, kind in enumerate(("a public", "an unlisted")):
        pairs = [(rates[at], rates[-1]) for rates in rounds]
        yield paired(f"Reading {kind} report, against a bare function", pairs, "/s", least=0.5)
    yield Row("Documents read for a one-hour video's report", str(reads), "", "1", reads == 1)


@contextmanager
def _bare_function(body: bytes) -> Iterator[str]:
    [port] = free_ports(1)
    with scratch() as folder:
        (folder / "body").write_bytes(body)
        command = function_command("bare", port, Path(__file__).parent)
        process = Process(command, {"BODY": str(folder / "body")}, port, folder / "bare.log")
        try:
            process.restart()
            yield process.url
        finally:
            process.kill()


async def _rate(url: str) -> float:
    """Answers a second. An HTTP library would be slower than the function that it measures."""
    address = urlsplit(url)
    request = f"GET {address.path} HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: gzip\r\n\r\n"
    began = time.perf_counter()

    async def reader() -> int:
        incoming, outgoing = await asyncio.open_connection(address.hostname, address.port)
        answers = 0
        while time.perf_counter() - began < _SECONDS:
            outgoing.write(request.encode())
            head = await incoming.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            await incoming.readexactly(int(_LENGTH.search(head)[1]))
            answers += 1
        outgoing.close()
        return answers

    answers = await asyncio.gather(*(reader() for _ in range(_CONNECTIONS)))
    return sum(answers) / (time.perf_counter() - began)
