"""A vote on a source that has many, and on one that has few."""

import statistics
import time
from collections.abc import Iterator
from functools import partial
from unittest import mock

from bench.harness import Row, analyse, cpu_seconds, deployment, ratio
from claimline.community.records import VOTES, VoteRecord, vote_id
from claimline.ports.storage import Transaction
from tests.support.functions import Deployed

_MANY, _FEW = 10_000, 10
_VOTES = 100
_ROUNDS = 3
_PER_COMMIT = 500


def votes() -> Iterator[Row]:
    with deployment() as (world, service):
        payer = service.account("payer", credits=5)
        sources = {}
        for count in (_MANY, _FEW):
            report = analyse(service, payer, url=world.video(30))[1]
            sources[count] = report["video"]["id"], report["passages"][0]["sources"][0]["id"]
        for count, (video_id, source_id) in sources.items():
            _store_votes(service, video_id, source_id, count)
        voter = service.account("voter")
        # The first round warms the functions up.
        rounds = [
            [figure for n, ids in sources.items() for figure in _vote(service, voter, *ids, n)]
            for _ in range(1 + _ROUNDS)
        ][1:]
    many_ms, many_cpu, few_ms, few_cpu = map(statistics.median, zip(*rounds, strict=True))
    what = f"A vote among {_MANY:,}, against one among {_FEW}"
    yield ratio(f"{what}: answer", many_ms, few_ms, "ms", most=1.5)
    yield ratio(f"{what}: CPU with its recount", many_cpu, few_cpu, "ms", most=1.5)


def _store_votes(service: Deployed, video_id: str, source_id: str, count: int) -> None:
    def put(numbers: range, transaction: Transaction) -> None:
        for name in (f"earlier-{number}" for number in numbers):
            ids = {"source_id": source_id, "video_id": video_id, "account_id": name}
            vote = VoteRecord(**ids, value=1, counts=1, cast_at=0, at=0)
            VOTES.put(transaction, vote_id(source_id, name), vote)

    with mock.patch.object(service.cloud.firestore, "listeners", []):
        for at in range(0, count, _PER_COMMIT):
            service.store.transact(partial(put, range(count)[at : at + _PER_COMMIT]))


def _vote(
    service: Deployed, voter: dict[str, str], video_id: str, source_id: str, earlier: int
) -> tuple[float, float]:
    """Milliseconds for each vote: until it is answered, and of CPU until the report shows it."""
    before, times = cpu_seconds(service.processes.values()), []
    for value in (1, -1) * (_VOTES // 2):
        began = time.perf_counter()
        answer = service.request(
            "PUT", f"/v1/votes/{source_id}", headers=voter, json={"value": value}
        )
        times.append(time.perf_counter() - began)
        answer.raise_for_status()
    service.cloud.settle()
    cpu = cpu_seconds(service.processes.values()) - before
    report = service.request("GET", f"/v1/videos/{video_id}").json()
    assert report["passages"][0]["sources"][0]["votes"] == {"up": earlier, "down": 1}
    return 1000 * statistics.median(times), 1000 * cpu / _VOTES
