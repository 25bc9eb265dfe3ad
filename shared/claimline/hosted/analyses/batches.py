"""The second pass as a whole: which passages are checked next, and when it is over.

The cost cap holds with no shared counter. Passages go out in batches, and each gets an equal
share of the money that is left, so no batch can spend more than there is. Most analyses need one.
A batch does not fill the queue. It runs in a few lanes, and a passage that ends queues the next of
its lane, behind whatever others have queued meanwhile. So a long video cannot hold up a short one.

In stored records and tasks, a batch's number is called `wave`.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from claimline.errors import Unavailable
from claimline.hosted.analyses.ending import Endings
from claimline.hosted.billing import spending
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage.records import (
    ANALYSES,
    GIVE_UP_SECONDS,
    PASSAGES,
    Analysis,
    Now,
    PassageRecord,
)
from claimline.hosted.storage.tables import transact
from claimline.method.report.report import Usage
from claimline.ports.queue import Queue, Task
from claimline.ports.storage import Filter, Store, Transaction

_LEAST_ALLOWANCE_USD = 0.05
_QUEUEING_THREADS = 8
# A publication reads every passage, so a longer video is published as often, not more often.
_PASSAGES_PER_BUCKET = 30
_NOTHING_CHECKED = Unavailable(
    "No claim could be checked, so the earlier report stays.", code="nothing_checked"
)
_closers: dict[tuple[str, int], object] = {}
_in_hand: dict[object, tuple[str, int]] = {}
"""The batch of each passage that this process is checking."""


@dataclass(frozen=True, kw_only=True)
class Batches:
    store: Store
    queue: Queue
    now: Now
    publishing: Publishing
    endings: Endings
    stall_seconds: float
    time_limit: Callable[[], float]
    lanes: Callable[[], int]

    def with_work(self, analysis: Analysis, passage_ids: Sequence[str]) -> Analysis:
        """Return the analysis with these passages waiting to be checked.

        Store the result, then call `advance`.
        """
        now = self.now()
        return analysis.but(
            waiting=tuple(dict.fromkeys((*analysis.waiting, *passage_ids))),
            ends_at=now + min(self.time_limit(), GIVE_UP_SECONDS),
            due_at=now + self.stall_seconds,
            stopped=None,
            finishing=False,
        )

    def advance(self, analysis: Analysis, *, give_up: bool = False) -> None:
        """Move the second pass on: queue a batch, open the next or finish.

        It is safe to call at any time, from any number of workers.
        """
        if analysis.checking and not analysis.queued:
            self.queue_batch(analysis)
        if (
            analysis.checking
            and not give_up
            and ended_count(self.store, analysis) < len(analysis.checking)
        ):
            return
        begun = analysis.status != "segmenting"
        if analysis.checking or analysis.waiting or not begun:
            ended = PASSAGES.query(self.store, _in_batch(analysis)) if analysis.checking else []
            moved_on = transact(
                self.store, lambda transaction: self._next_batch(transaction, analysis, ended)
            )
            if moved_on is None:
                return
            analysis = moved_on
            if analysis.status == "failed":
                self.endings.after_failure(analysis.id, _NOTHING_CHECKED)
            elif analysis.checking:
                self.queue_batch(analysis)
        if analysis.finishing:
            self.publishing.publish(analysis.video.id)

    @contextmanager
    def checking(self, analysis: Analysis) -> Iterator[None]:
        """Mark a passage as being checked while the `with` block runs, and close its batch if it
        was the last and fails.

        Call `passage_ended` after the block.
        """
        us = object()
        _in_hand[us] = analysis.id, analysis.wave
        try:
            try:
                yield
            finally:
                del _in_hand[us]
        except Exception:
            # Others may have left the counting to us, and an overtaken task is not sent again.
            with suppress(Unavailable):
                self._close_if_over(analysis)
            raise

    def passage_ended(self, analysis: Analysis, passage_id: str) -> None:
        later = analysis.checking[analysis.checking.index(passage_id) + self.lanes() :]
        if later:
            self._queue(analysis, later[0])
        if not self._close_if_over(analysis) and (analysis.version == 1 or analysis.ended):
            buckets = max(1.0, analysis.to_check / _PASSAGES_PER_BUCKET)
            self.publishing.request(analysis.video.id, buckets=buckets)

    def queue_batch(self, analysis: Analysis) -> None:
        """Queue a task for the next unchecked passage in each of the batch's parallel lanes.

        The tasks are named, so none is queued twice.
        """
        ended = PASSAGES.query(self.store, _in_batch(analysis)) if analysis.queued else []
        done, lanes = {checked.passage.id for checked in ended}, self.lanes()
        left = ([id for id in analysis.checking[n::lanes] if id not in done] for n in range(lanes))
        with ThreadPoolExecutor(_QUEUEING_THREADS) as pool:
            list(pool.map(partial(self._queue, analysis), [lane[0] for lane in left if lane]))
        ANALYSES.change(
            self.store,
            analysis.id,
            lambda now: now.but(queued=now.queued or now.wave == analysis.wave),
        )

    def _close_if_over(self, analysis: Analysis) -> bool:
        batch, us = (analysis.id, analysis.wave), object()
        # While this process has another passage in hand, that one will do the counting.
        if batch in _in_hand.copy().values():
            return False
        if ended_count(self.store, analysis) < len(analysis.checking):
            return False
        # Passages that end together would each read the whole batch, then fight to close it.
        # One thread is enough: should it fail, its task is delivered again.
        if _closers.setdefault(batch, us) is us:
            try:
                self.advance(analysis.but(queued=True))
            finally:
                del _closers[batch]
        return True

    def _queue(self, analysis: Analysis, passage_id: str) -> None:
        name = f"{analysis.id}.{passage_id}.{analysis.wave}.{analysis.nudges}"
        ids: dict[str, str | int] = {"analysis_id": analysis.id, "passage_id": passage_id}
        self.queue.add(Task(kind="verify_pass", name=name, payload=ids | {"wave": analysis.wave}))

    def _next_batch(
        self, transaction: Transaction, seen: Analysis, ended: Sequence[PassageRecord]
    ) -> Analysis | None:
        """Close an analysis's open batch of passages and open the next, or return None if another
        worker has.
        """
        analysis = ANALYSES.get(transaction, seen.id)
        if analysis is None or analysis.status == "failed":
            return None
        if (analysis.wave, analysis.checking, analysis.status) != (
            seen.wave,
            seen.checking,
            seen.status,
        ):
            return None
        now = self.now()
        spending.book(transaction, now, spent=sum(checked.operator_usd for checked in ended))
        analysis = _closed(analysis, ended).but(
            status="complete" if analysis.ended else "verifying", due_at=now + self.stall_seconds
        )
        if analysis.waiting and analysis.stopped is None and now < analysis.ends_at:
            return ANALYSES.put(transaction, analysis.id, _opened(analysis))
        ANALYSES.put(transaction, analysis.id, analysis.but(waiting=(), finishing=True))
        if analysis.version > 1 and analysis.to_check and not analysis.any_checked:
            self.endings.fail_in(transaction, analysis.id, _NOTHING_CHECKED)
        return ANALYSES.get(transaction, analysis.id)


def _in_batch(analysis: Analysis) -> list[Filter]:
    return [("analysis_id", "==", analysis.id), ("wave", "==", analysis.wave)]


def ended_count(store: Store, analysis: Analysis) -> int:
    return store.count(PASSAGES.name, _in_batch(analysis))


def _closed(analysis: Analysis, ended: Sequence[PassageRecord]) -> Analysis:
    usage = sum((checked.usage for checked in ended), Usage()) + analysis.usage
    any_checked = analysis.any_checked or any(not each.passage.needs_check for each in ended)
    analysis = analysis.but(usage=usage, checking=(), any_checked=any_checked)
    if stops := [each.stopped for each in ended if each.stopped not in (None, "cost_cap")]:
        return analysis.but(stopped=stops[0])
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
