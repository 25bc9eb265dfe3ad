"""The second pass as a whole: which passages are checked next, and when it is over.

The cost cap holds with no shared counter. Passages go out in waves, and each gets an equal
share of the money that is left, so no wave can spend more than there is. Most analyses need one.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from claimline.errors import Unavailable
from claimline.hosted import spending
from claimline.hosted.ending import after_failure, fail_in
from claimline.hosted.hub import Hub
from claimline.hosted.publishing import publish, request_publication
from claimline.hosted.records import ANALYSES, PASSAGES, Analysis, Checked
from claimline.hosted.tables import transact
from claimline.method.constants import SECOND_PASS_SECONDS
from claimline.method.report import Usage
from claimline.ports.queue import Task
from claimline.ports.storage import Filter, Transaction

_LEAST_ALLOWANCE_USD = 0.05
_QUEUEING_THREADS = 8
# A publication reads every passage, so a longer video is published as often, not more often.
_PASSAGES_PER_BUCKET = 30
_NOTHING_CHECKED = Unavailable(
    "No claim could be checked, so the earlier report stays.", code="nothing_checked"
)
_closers: dict[tuple[str, int], object] = {}


class Progress(NamedTuple):
    checked: int
    total: int


def progress(hub: Hub, analysis: Analysis) -> Progress:
    open_now = len(analysis.checking) - _ended_count(hub, analysis) if analysis.checking else 0
    left = 0 if analysis.status == "complete" else len(analysis.waiting) + open_now
    return Progress(max(0, analysis.to_check - left), analysis.to_check)


def with_work(hub: Hub, analysis: Analysis, passage_ids: Sequence[str]) -> Analysis:
    """Store the result, then call `advance`."""
    now = hub.now()
    return analysis.but(
        waiting=tuple(dict.fromkeys((*analysis.waiting, *passage_ids))),
        ends_at=now + SECOND_PASS_SECONDS,
        due_at=now + hub.settings.stall_seconds,
        stopped=None,
        finishing=False,
    )


def advance(hub: Hub, analysis: Analysis, *, give_up: bool = False) -> None:
    """Do whatever comes next. Safe to call at any time, from any number of workers.

    `give_up` closes the open wave without the passages that have not answered.
    """
    if analysis.checking and not analysis.queued:
        queue_wave(hub, analysis)
    if analysis.checking and not give_up and _ended_count(hub, analysis) < len(analysis.checking):
        return
    begun = analysis.status != "segmenting"
    if analysis.checking or analysis.waiting or not begun:
        ended = PASSAGES.query(hub.store, _in_wave(analysis)) if analysis.checking else []
        turned = transact(hub.store, lambda transaction: _turn(hub, transaction, analysis, ended))
        if turned is None:
            return
        analysis = turned
        if analysis.status == "failed":
            after_failure(hub, analysis.id, _NOTHING_CHECKED)
        elif analysis.checking:
            queue_wave(hub, analysis)
    if analysis.finishing:
        publish(hub, analysis.video.id)


def passage_ended(hub: Hub, analysis: Analysis) -> None:
    if _ended_count(hub, analysis) >= len(analysis.checking):
        # Passages that end together would each read the whole wave, then fight to close it.
        # One thread is enough: should it fail, its task is delivered again.
        wave, us = (analysis.id, analysis.wave), object()
        if _closers.setdefault(wave, us) is us:
            try:
                advance(hub, analysis.but(queued=True))
            finally:
                del _closers[wave]
    elif analysis.version == 1 or analysis.ended:
        patience = max(1.0, analysis.to_check / _PASSAGES_PER_BUCKET)
        request_publication(hub, analysis.video.id, patience=patience)


def queue_wave(hub: Hub, analysis: Analysis) -> None:
    """One named task for each passage of the open wave that has not ended."""
    ended = PASSAGES.query(hub.store, _in_wave(analysis)) if analysis.queued else []
    done = {checked.passage.id for checked in ended}

    def add(passage_id: str) -> None:
        name = f"{analysis.id}.{passage_id}.{analysis.wave}.{analysis.nudges}"
        ids: dict[str, str | int] = {"analysis_id": analysis.id, "passage_id": passage_id}
        hub.queue.add(Task(kind="verify_pass", name=name, payload=ids | {"wave": analysis.wave}))

    with ThreadPoolExecutor(_QUEUEING_THREADS) as pool:
        list(pool.map(add, [id for id in analysis.checking if id not in done]))
    ANALYSES.change(
        hub.store, analysis.id, lambda now: now.but(queued=now.queued or now.wave == analysis.wave)
    )


def _in_wave(analysis: Analysis) -> list[Filter]:
    return [("analysis_id", "==", analysis.id), ("wave", "==", analysis.wave)]


def _ended_count(hub: Hub, analysis: Analysis) -> int:
    return hub.store.count(PASSAGES.name, _in_wave(analysis))


def _turn(
    hub: Hub, transaction: Transaction, seen: Analysis, ended: Sequence[Checked]
) -> Analysis | None:
    """Close the open wave and open the next. None if another worker has."""
    analysis = ANALYSES.get(transaction, seen.id)
    if analysis is None or analysis.status == "failed":
        return None
    if (analysis.wave, analysis.checking, analysis.status) != (
        seen.wave,
        seen.checking,
        seen.status,
    ):
        return None
    now = hub.now()
    spending.book(transaction, now, spent=sum(checked.operator_usd for checked in ended))
    analysis = _closed(analysis, ended).but(
        status="complete" if analysis.ended else "verifying",
        due_at=now + hub.settings.stall_seconds,
    )
    if analysis.waiting and analysis.stopped is None and now < analysis.ends_at:
        return ANALYSES.put(transaction, analysis.id, _opened(analysis))
    ANALYSES.put(transaction, analysis.id, analysis.but(waiting=(), finishing=True))
    if analysis.version > 1 and analysis.to_check and not analysis.any_checked:
        fail_in(hub, transaction, analysis.id, _NOTHING_CHECKED)
    return ANALYSES.get(transaction, analysis.id)


def _closed(analysis: Analysis, ended: Sequence[Checked]) -> Analysis:
    usage = sum((checked.usage for checked in ended), Usage()) + analysis.usage
    any_checked = analysis.any_checked or any(not each.passage.needs_check for each in ended)
    analysis = analysis.but(usage=usage, checking=(), any_checked=any_checked)
    if any(checked.stopped == "engine_refused" for checked in ended):
        return analysis.but(stopped="engine_refused")
    short = [checked.passage.id for checked in ended if checked.stopped == "cost_cap"]
    if not short:
        return analysis
    least = 2 * analysis.allowance_usd
    if not 0 < least <= analysis.cap_usd - usage.cost_usd:
        return analysis.but(stopped="cost_cap")
    return analysis.but(waiting=tuple(dict.fromkeys((*short, *analysis.waiting))), least_usd=least)


def _opened(analysis: Analysis) -> Analysis:
    left = max(0.0, analysis.cap_usd - analysis.usage.cost_usd)
    affordable = max(1, int(left / max(analysis.least_usd, _LEAST_ALLOWANCE_USD)))
    # With nothing left to share, only free work can be done, and there is no reason to ration it.
    checking = analysis.waiting[:affordable] if left else analysis.waiting
    return analysis.but(
        wave=analysis.wave + 1,
        checking=checking,
        waiting=analysis.waiting[len(checking) :],
        allowance_usd=left / len(checking),
        queued=False,
        finishing=False,
    )
