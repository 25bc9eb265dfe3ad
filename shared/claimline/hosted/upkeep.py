"""What runs on a schedule: it finds whatever a lost task or a dead worker left undone."""

import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from claimline.errors import ClaimlineError, Unavailable
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.analyses.batches import Batches
from claimline.hosted.analyses.ending import Endings
from claimline.hosted.analyses.first_pass_task import FirstPassTask
from claimline.hosted.analyses.leases import Leases
from claimline.hosted.analyses.orders import for_youtube
from claimline.hosted.analyses.starting import AnalysisStarter, made_at
from claimline.hosted.billing.spending import DailySpending
from claimline.hosted.errors import Busy
from claimline.hosted.logs import about
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.reports.video_details import VideoDetails
from claimline.hosted.storage.records import (
    ANALYSES,
    GIVE_UP_SECONDS,
    PASSAGES,
    PENDING_PUBLICATIONS,
    TEMPORARY,
    VIDEOS,
    Analysis,
    Now,
    VideoRecord,
)
from claimline.method.constants import HOUR, REANALYSIS_INTERVAL, VERIFY_PASS_SECONDS
from claimline.ports.budget import Budget
from claimline.ports.storage import Blobs, Store, Transaction

log = logging.getLogger(__name__)

UPKEEP_SECONDS = 240
_JOBS_PER_KIND = 500
_OPERATOR = "operator"

Job = Callable[[], object]


def upkeep(
    leases: Leases, spending: DailySpending, kinds: Mapping[str, Iterable[Job]]
) -> dict[str, int]:
    """Run the jobs of each kind until time is up, and return how many were done.

    One that fails does not stop the rest.
    """
    budget, done = Budget(UPKEEP_SECONDS), Counter[str]()

    def run_all(name: str) -> None:
        for job in itertools.takewhile(lambda _: budget.remaining > 0, kinds[name]):
            if _attempt(job, done):
                done[name] += 1

    with suppress(Busy), leases.named("upkeep"):
        _attempt(spending.warn_if_near_the_cap, done)
        for name in kinds:
            _attempt(partial(run_all, name), done)
    if done.keys() - {"chores"}:
        log.info("Upkeep ran.", extra={"event": "upkeep", "counts": dict(done)})
    return dict(done)


def _attempt(job: Job, done: Counter[str]) -> bool:
    try:
        job()
    except Exception as error:
        known = isinstance(error, ClaimlineError)
        log.warning("A job of upkeep failed: %s", error if known else "", exc_info=not known)
        done["failed"] += 1
        return False
    return True


@dataclass(frozen=True, kw_only=True)
class StalledAnalyses:
    store: Store
    now: Now
    leases: Leases
    spending: DailySpending
    first_pass: FirstPassTask
    batches: Batches
    endings: Endings
    stall_seconds: float

    def jobs(self) -> Iterator[Job]:
        for analysis in ANALYSES.query(
            self.store, [("due_at", "<=", self.now())], limit=_JOBS_PER_KIND
        ):
            yield partial(self._resume, analysis.id)

    def _resume(self, analysis_id: str) -> None:
        now = self.now()

        def nudge(old: Analysis) -> Analysis:
            # A task's name can be used once, so each nudge gives new ones.
            later = old.but(nudges=old.nudges + 1, due_at=now + self.stall_seconds)
            return old if old.due_at is None else later

        with about(analysis_id):
            analysis = ANALYSES.change(self.store, analysis_id, nudge)
            if analysis is None or analysis.due_at is None:
                return
            if not analysis.ended and now - analysis.created_at > GIVE_UP_SECONDS:
                why = Unavailable("The analysis could not be finished in time.", code="abandoned")
                self.endings.fail(analysis_id, why)
            elif analysis.checking:
                overdue = now > analysis.ends_at + VERIFY_PASS_SECONDS
                if not overdue:
                    self.batches.queue_batch(analysis)
                self.batches.advance(analysis.but(queued=True), give_up=overdue)
            elif (analysis.waiting and analysis.ended) or analysis.finishing:
                self.batches.advance(analysis)
            elif analysis.ended:
                self._check_the_rest(analysis)
            elif not self.leases.named(analysis_id).is_taken():
                self.first_pass.resume(analysis)

    def _check_the_rest(self, analysis: Analysis) -> None:
        """Reopen an analysis to check, at no charge, the passages that an outage or the clock left
        grey.
        """
        record = VIDEOS.get(self.store, analysis.video.id)
        if record is None or record.current != analysis.id:
            ANALYSES.change(self.store, analysis.id, lambda old: old.but(due_at=None))
            return
        self.spending.refuse_past_the_cap()
        rows = PASSAGES.scan(self.store, [("analysis_id", "==", analysis.id)])
        ids = [checked.passage.id for _, checked in rows if checked.passage.unfinished]

        def reopen(old: Analysis) -> Analysis:
            return self.batches.with_work(old, ids).but(retries=old.retries + 1, finishing=not ids)

        if reopened := ANALYSES.change(self.store, analysis.id, reopen):
            self.batches.advance(reopened)


def lost_publications(store: Store, now: Now, publishing: Publishing) -> Iterator[Job]:
    for name, pending in PENDING_PUBLICATIONS.scan(store, [("due_at", "<=", now())]):
        yield partial(publishing.publish_pending, name, pending.video_id)


def old_details(store: Store, now: Now, details: VideoDetails) -> Iterator[Job]:
    for record in VIDEOS.query(store, [("refresh_at", "<=", now())], limit=_JOBS_PER_KIND):
        yield partial(details.refresh, record)


@dataclass(frozen=True, kw_only=True)
class StaleReports:
    """Finds old public reports and has them analysed again, at the operator's cost."""

    store: Store
    now: Now
    spending: DailySpending
    starter: AnalysisStarter
    per_day: int

    def jobs(self) -> Iterator[Job]:
        quota = Quota("re-analyses of stale reports", self.per_day)
        if not (room := quota.left(self.store, _OPERATOR, self.now())) or self.spending.is_paused():
            return
        for record in VIDEOS.query(self.store, [("stale_at", "<=", self.now())], limit=room):
            soonest = record.tried_at + REANALYSIS_INTERVAL
            if soonest > self.now():
                self._put_off(record, soonest)
            else:
                yield partial(self._reanalyse, record, quota)

    def _reanalyse(self, record: VideoRecord, quota: Quota) -> None:
        self._put_off(record, self.now() + REANALYSIS_INTERVAL)
        slot = quota.take(self.store, _OPERATOR, self.now())
        try:
            self.starter.start(for_youtube(record.video.id), None, reanalyse=True)
        except ClaimlineError as error:
            quota.give_back(self.store, _OPERATOR, slot)
            if not isinstance(error, Unavailable):
                # Removed, private or taken down: it must not hold the head of the line every day.
                self._put_off(record, self.now() + 30 * REANALYSIS_INTERVAL)
            raise

    def _put_off(self, record: VideoRecord, until: float) -> None:
        VIDEOS.change(self.store, record.video.id, lambda old: old.but(stale_at=until))


def expired_records(store: Store, now: float) -> Iterator[Job]:
    """Yield a job to delete each expired record of a local store.

    Firestore does this itself, by the TTLs in firestore.indexes.json.
    """

    def expire(collection: str, id: str) -> None:
        def work(transaction: Transaction) -> None:
            # It may have been written again since the query.
            doc = transaction.get(collection, id)
            if doc and (doc.get("expires_at") or now) < now:
                transaction.delete(collection, id)

        store.transact(work)

    for collection in store.collections():
        for id, _ in store.query(collection, [("expires_at", "<", now)], limit=10 * _JOBS_PER_KIND):
            yield partial(expire, collection, id)


def left_over_blobs(store: Store, blobs: Blobs, now: float) -> Iterator[Job]:
    keys = blobs.keys(TEMPORARY)
    for analysis_id, its_keys in itertools.groupby(keys, lambda key: key.split("/")[2]):
        analysis = ANALYSES.get(store, analysis_id)
        if analysis is None:
            over = now - made_at(analysis_id) > HOUR
        else:
            over = analysis.ended and not analysis.checking
        if over:
            yield from (partial(blobs.delete, key) for key in its_keys)
