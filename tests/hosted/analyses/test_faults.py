import itertools
import random

import pytest

from claimline.errors import NotConfigured, Unavailable
from claimline.hosted.analyses import first_pass_task
from claimline.hosted.errors import Busy
from claimline.hosted.storage.records import ANALYSES, TEMPORARY, Account
from claimline.method.constants import HOUR, MINUTE
from claimline.pipeline.second_pass.verifying import Verifier
from tests.support.service import assert_books_balance, captions
from tests.support.vendors.gemini import error, passage_per_line


class Killed(BaseException):
    pass


class Fuse:
    """Kills the worker after so many of its writes. A dead worker writes nothing more."""

    def __init__(self, service):
        self.left = None
        for port, method in (
            (service.store, "transact"),
            (service.blobs, "write"),
            (service.blobs, "delete"),
            (service.queue, "add"),
        ):
            setattr(port, method, self._fused(getattr(port, method)))
        if service.is_cloud:
            service.store.put_if_new = self._fused(service.store.put_if_new)

    def _fused(self, write):
        def fused(*arguments):
            if self.left is not None:
                self.left -= 1
                if self.left < 0:
                    raise Killed
            return write(*arguments)

        return fused


def test_tasks_delivered_twice_and_shuffled_change_nothing(either):
    either.queue.copies = 2
    ada, world = either.account("ada", credits=3), either.world
    broken = world.video(2, title="Broken")
    world.gemini.first_pass = lambda a: [] if a.video["title"] == "Broken" else passage_per_line(a)
    # Years apart, so that neither reuses the other's results.
    links = [world.video(3), broken, world.video(2, published="2019-01-01T00:00:00Z")]
    ids = [either.start(ada, url=link).json()["id"] for link in links]
    either.pump(shuffle=random.Random(4))

    assert [either.status(id)["status"] for id in ids] == ["complete", "failed", "complete"]
    assert len(world.gemini.calls("judge")) == 5
    assert either.credits("ada") == 1
    assert_books_balance(either.service.store)


@pytest.mark.parametrize("outcome", ["complete", "failed"])
def test_a_worker_killed_at_each_step_leaves_work_that_ends_well(either, outcome):
    either.account("ada", credits=100)
    either.world.document(1)
    if outcome == "failed":
        either.world.gemini.first_pass = lambda asked: []
    service, fuse = either.service, Fuse(either.service)
    for step in itertools.count():
        order = service.orders.read(None, captions(1), f"Killed at {step}")
        fuse.left = step
        try:
            service.starter.start(order, Account(id="ada"))
            either.pump()
        except Killed:
            fuse.left = None
        else:
            break
        # The task that was running is not even delivered again.
        either.upkeep(after=3 * MINUTE)
        either.pump()
        assert_books_balance(service.store)

    assert step > 8
    analyses = [analysis for _, analysis in ANALYSES.scan(service.store)]
    assert {analysis.status for analysis in analyses} == {outcome}
    if outcome == "complete":
        assert {either.report(each.video.id)["score"]["coloured"] for each in analyses} == {1}
    fuse.left = None
    either.upkeep(after=2 * HOUR)
    assert list(service.blobs.keys(TEMPORARY)) == []


@pytest.mark.parametrize(("kind", "call"), [("first_pass", "first_pass"), ("verify_pass", "judge")])
def test_a_worker_that_outlives_its_lease_is_refused(either, kind, call):
    gemini = either.world.gemini
    started = either.start(either.account("ada", 1), url=either.world.video(1)).json()
    if kind == "verify_pass":
        either.pump("first_pass")
    task = either.queue.waiting.pop()
    usual, turned_away = getattr(gemini, call), []

    def overtaken(asked):
        setattr(gemini, call, usual)
        try:
            either.run(task)
        except Busy:
            turned_away.append(True)
        either.clock.advance(MINUTE)
        either.run(task)
        return usual(asked)

    setattr(gemini, call, overtaken)
    with pytest.raises(Busy):
        either.run(task)
    either.pump()
    assert turned_away
    assert either.report(started["video_id"])["usage"]["model_calls"] == 2
    assert_books_balance(either.service.store)


def test_a_model_that_stays_down_is_refunded(hosted):
    hosted.world.gemini.fail = lambda asked: error(503)
    started = hosted.start(hosted.account("ada", 1), url=hosted.world.video(1)).json()
    hosted.pump(retry=Unavailable)
    assert (hosted.status(started["id"])["status"], hosted.credits("ada")) == ("failed", 1)


def test_a_fault_of_ours_is_refunded_and_its_cost_is_counted(hosted, monkeypatch):
    monkeypatch.setattr(first_pass_task, "make_outline", lambda *_: 1 / 0)
    monkeypatch.setattr(first_pass_task, "MAX_TRIES", 2)
    started = hosted.start(hosted.account("ada", 1), url=hosted.world.video(1)).json()
    hosted.pump(retry=ZeroDivisionError)
    analysis = ANALYSES.get(hosted.service.store, started["id"])
    assert (analysis.status, analysis.usage.model_calls, hosted.credits("ada")) == ("failed", 2, 1)


def test_work_whose_tasks_are_always_lost_is_refunded(hosted):
    started = hosted.start(hosted.account("ada", 1), url=hosted.world.video(1)).json()
    hosted.pump("first_pass")
    hosted.upkeep(after=7 * HOUR)
    hosted.pump()
    assert (hosted.status(started["id"])["code"], hosted.credits("ada")) == ("abandoned", 1)
    assert hosted.client.get(f"/v1/videos/{started['video_id']}").status_code == 404
    assert hosted.client.get("/v1/videos").json()["videos"] == []


def test_a_missing_model_stops_the_checking_and_the_report_says_why(hosted, monkeypatch):
    def missing(*_):
        raise NotConfigured("The model is not installed.")

    monkeypatch.setattr(Verifier, "verify", missing)
    report = hosted.analysed(hosted.account("ada", 1), transcript=captions(1))
    assert any("lacks a model" in note for note in report["notes"])

    monkeypatch.undo()
    hosted.world.document(1)
    hosted.upkeep(after=120)
    hosted.pump()
    assert hosted.report(report["video"]["id"])["passages"][0]["colour"] == "green"
