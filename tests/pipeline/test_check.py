from types import SimpleNamespace

from claimline.method.constants import FIRST_PASS_SECONDS
from claimline.pipeline.check import Checker, Run, RunStore
from claimline.pipeline.second_pass.reading import Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.engine import WindowResult
from tests.pipeline.first_pass.test_first_pass import video, whole
from tests.support.fakes import MemoryBlobs, ScriptedEngine
from tests.support.samples.records import NOW
from tests.support.web import example_policy


def test_each_window_has_a_deadline_and_a_second_attempt_does_not_renew_it(monkeypatch):
    clock, used = SimpleNamespace(now=0), []
    monkeypatch.setattr("claimline.ports.budget.time", SimpleNamespace(monotonic=lambda: clock.now))

    def cut(window, budget):
        used.append(FIRST_PASS_SECONDS - budget.remaining)
        clock.now += 100
        return whole(window) if window.feedback else WindowResult(statements=())

    engine, blobs = ScriptedEngine(window_seconds=300), MemoryBlobs()
    engine.cut = cut
    verifier = Verifier(engine, [], Reading(example_policy(), lambda: NOW), blobs)
    Checker(
        verifier=verifier,
        run_store=RunStore(blobs, "key"),
        cost_cap_usd=1,
        progress=lambda *_: None,
    ).first_pass(Run(subject=video()))
    assert used == [0, 0, 100, 0]
