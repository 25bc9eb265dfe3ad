"""An analysis through the functions and the queue: how long it takes, and how its cost grows."""

import statistics
from collections.abc import Iterator
from typing import NamedTuple

from bench.harness import (
    INFRA,
    Row,
    analyse,
    cpu_seconds,
    deployment,
    on_a_core_of_its_own,
    paired,
    ratio,
)
from claimline.pipeline.second_pass import reuse

FIRST_PASS, SEARCH, PAGE, JUDGE = 5.0, 0.3, 0.2, 1.0
_ROUNDS = 3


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
            rounds = [(cost(30), cost(300), cost(30)) for _ in range(_ROUNDS)]
    seconds = statistics.median(run.seconds for a, _, b in rounds for run in (a, b))
    path = FIRST_PASS + SEARCH + PAGE + JUDGE
    yield ratio("30 passages, against the unavoidable path", seconds, path, "s", most=1.15)
    # The short runs lie on both sides of the long one, so as to meet the same noise.
    operations = [(long.operations, (a.operations + b.operations) / 2) for a, long, b in rounds]
    yield paired("300 passages, against 30: store", operations, "ops", most=11)
    cpu = [(long.cpu, (a.cpu + b.cpu) / 2) for a, long, b in rounds]
    yield paired("300 passages, against 30: CPU", cpu, "s", most=11)
