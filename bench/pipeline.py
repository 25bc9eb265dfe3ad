"""An analysis through the functions and the queue: how long it takes, and how its cost grows."""

import statistics
from collections.abc import Iterator
from typing import NamedTuple

from bench.harness import INFRA, Row, analyse, cpu_seconds, deployment, on_a_core_of_its_own, ratio
from claimline.pipeline import reuse

FIRST_PASS, SEARCH, PAGE, JUDGE = 5.0, 0.3, 0.2, 1.0
_RUNS = 7


class Cost(NamedTuple):
    seconds: float
    operations: int
    cpu: float


def pipeline() -> Iterator[Row]:
    verify = INFRA["verify_pass"]
    with deployment(concurrency=verify["concurrency"] * verify["max_instances"]) as (
        world,
        service,
    ):
        world.gemini.delay = lambda asked: FIRST_PASS if asked.task == "first_pass" else JUDGE
        world.providers.delay = SEARCH
        world.document(300, delay=PAGE)
        payer = service.account("payer", credits=100)
        firestore = service.cloud.firestore

        def cost(passages: int) -> Cost:
            # Or the claims of the last run would need no search and no judge.
            for id, _ in service.store.query(reuse.COLLECTION):
                service.store.delete(reuse.COLLECTION, id)
            judged = len(world.gemini.calls("judge"))
            firestore.reads.clear()
            firestore.writes.clear()
            before = cpu_seconds(service.processes.values())
            seconds, _ = analyse(service, payer, url=world.video(passages))
            assert len(world.gemini.calls("judge")) - judged == passages
            cpu = cpu_seconds(service.processes.values()) - before
            return Cost(seconds, firestore.reads.total() + firestore.writes.total(), cpu)

        cost(30)  # Warm instances: cold starts have their own rows.
        with on_a_core_of_its_own(service.processes["verify_pass"], service.processes.values()):
            runs = [cost(30) for _ in range(_RUNS)]
            small, large = Cost(*map(statistics.median, zip(*runs, strict=True))), cost(300)
    path = FIRST_PASS + SEARCH + PAGE + JUDGE
    yield ratio("30 passages, against the unavoidable path", small.seconds, path, "s", most=1.15)
    yield ratio(
        "300 passages, against 30: store", large.operations, small.operations, "ops", most=11
    )
    yield ratio("300 passages, against 30: CPU", large.cpu, small.cpu, "s", most=11)
