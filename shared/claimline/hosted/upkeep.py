"""What runs on a schedule: it finds whatever a lost task or a dead worker left undone."""

import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from claimline.errors import ClaimlineError, Unavailable
from claimline.hosted import details, ending, spending, waves
from claimline.hosted.cutting import go_on
from claimline.hosted.errors import Busy
from claimline.hosted.hub import Hub
from claimline.hosted.leases import Lease
from claimline.hosted.logs import about
from claimline.hosted.orders import for_youtube
from claimline.hosted.publishing import publish
from claimline.hosted.quotas import Quota
from claimline.hosted.records import (
    ANALYSES,
    OWED,
    PASSAGES,
    TEMPORARY,
    VIDEOS,
    Analysis,
    Filing,
)
from claimline.hosted.starting import made_at, start
from claimline.method.constants import HOUR, REANALYSIS_INTERVAL, VERIFY_PASS_SECONDS
from claimline.ports.budget import Budget
from claimline.ports.storage import Transaction

log = logging.getLogger(__name__)

UPKEEP_SECONDS = 240
GIVE_UP_SECONDS = 6 * HOUR
_BATCH = 500
_OPERATOR = "operator"

_Job = Callable[[], object]


def upkeep(hub: Hub) -> dict[str, int]:
    """How many jobs of each kind were done. One that fails does not stop the rest."""
    budget, done = Budget(UPKEEP_SECONDS), Counter[str]()
    kinds: dict[str, Callable[[Hub], Iterator[_Job]]] = {
        "resumed": _stalled,
        "published": _owed,
        "chores": lambda hub: iter(hub.hooks.chores),
        "refreshed": _old_details,
        "reanalysed": _stale,
        "expired": _expired,
        "swept": _left_over,
    }
    with suppress(Busy), Lease(hub, "upkeep"):
        _attempt(partial(spending.warn_if_near_the_cap, hub), done)
        for name, jobs in kinds.items():
            _attempt(partial(_run_all, jobs, hub, budget, done, name), done)
    if done.keys() - {"chores"}:
        log.info("Upkeep ran.", extra={"event": "upkeep", "counts": dict(done)})
    return dict(done)


def _run_all(
    jobs: Callable[[Hub], Iterator[_Job]], hub: Hub, budget: Budget, done: Counter[str], name: str
) -> None:
    for job in itertools.takewhile(lambda _: budget.remaining > 0, jobs(hub)):
        if _attempt(job, done):
            done[name] += 1


def _attempt(job: _Job, done: Counter[str]) -> bool:
    try:
        job()
    except Exception as error:
        known = isinstance(error, ClaimlineError)
        log.warning("A job of upkeep failed: %s", error if known else "", exc_info=not known)
        done["failed"] += 1
        return False
    return True


def _stalled(hub: Hub) -> Iterator[_Job]:
    for analysis in ANALYSES.query(hub.store, [("due_at", "<=", hub.now())], limit=_BATCH):
        yield partial(_resume, hub, analysis.id)


def _resume(hub: Hub, analysis_id: str) -> None:
    now = hub.now()

    def nudge(old: Analysis) -> Analysis:
        # A task's name can be used once, so each nudge gives new ones.
        later = old.but(nudges=old.nudges + 1, due_at=now + hub.settings.stall_seconds)
        return old if old.due_at is None else later

    with about(analysis_id):
        analysis = ANALYSES.change(hub.store, analysis_id, nudge)
        if analysis is None or analysis.due_at is None:
            return
        if not analysis.ended and now - analysis.created_at > GIVE_UP_SECONDS:
            why = Unavailable("The analysis could not be finished in time.", code="abandoned")
            ending.fail(hub, analysis_id, why)
        elif analysis.checking:
            overdue = now > analysis.ends_at + VERIFY_PASS_SECONDS
            if not overdue:
                waves.queue_wave(hub, analysis)
            waves.advance(hub, analysis.but(queued=True), give_up=overdue)
        elif (analysis.waiting and analysis.ended) or analysis.finishing:
            waves.advance(hub, analysis)
        elif analysis.ended:
            _check_the_rest(hub, analysis)
        elif not Lease(hub, analysis_id).is_taken():
            go_on(hub, analysis)


def _check_the_rest(hub: Hub, analysis: Analysis) -> None:
    """Passages that an outage or the clock left grey are checked later, at no charge."""
    filing = VIDEOS.get(hub.store, analysis.video.id)
    if filing is None or filing.current != analysis.id:
        ANALYSES.change(hub.store, analysis.id, lambda old: old.but(due_at=None))
        return
    spending.refuse_past_the_cap(hub)
    rows = PASSAGES.scan(hub.store, [("analysis_id", "==", analysis.id)])
    ids = [checked.passage.id for _, checked in rows if checked.passage.needs_check]

    def reopen(old: Analysis) -> Analysis:
        return waves.with_work(hub, old, ids).but(retries=old.retries + 1, finishing=not ids)

    if reopened := ANALYSES.change(hub.store, analysis.id, reopen):
        waves.advance(hub, reopened)


def _owed(hub: Hub) -> Iterator[_Job]:
    def pay(name: str, video_id: str) -> None:
        publish(hub, video_id)
        OWED.delete(hub.store, name)

    for name, owed in OWED.scan(hub.store, [("due_at", "<=", hub.now())]):
        yield partial(pay, name, owed.video_id)


def _old_details(hub: Hub) -> Iterator[_Job]:
    for filing in VIDEOS.query(hub.store, [("refresh_at", "<=", hub.now())], limit=_BATCH):
        yield partial(details.refresh, hub, filing)


def _stale(hub: Hub) -> Iterator[_Job]:
    quota = Quota("re-analyses of stale reports", hub.settings.reanalyses_per_day)
    if hub.general.offline or not (room := quota.left(hub, _OPERATOR)) or spending.is_paused(hub):
        return
    for filing in VIDEOS.query(hub.store, [("stale_at", "<=", hub.now())], limit=room):
        soonest = filing.tried_at + REANALYSIS_INTERVAL
        if soonest > hub.now():
            _put_off(hub, filing, soonest)
        else:
            yield partial(_reanalyse, hub, filing, quota)


def _reanalyse(hub: Hub, filing: Filing, quota: Quota) -> None:
    _put_off(hub, filing, hub.now() + REANALYSIS_INTERVAL)
    slot = quota.take(hub, _OPERATOR)
    try:
        start(hub, for_youtube(filing.video.id), None, reanalyse=True)
    except ClaimlineError as error:
        quota.give_back(hub, _OPERATOR, slot)
        if not isinstance(error, Unavailable):
            # Removed, private or taken down: it must not hold the head of the line every day.
            _put_off(hub, filing, hub.now() + 30 * REANALYSIS_INTERVAL)
        raise


def _put_off(hub: Hub, filing: Filing, until: float) -> None:
    VIDEOS.change(hub.store, filing.video.id, lambda old: old.but(stale_at=until))


def _expired(hub: Hub) -> Iterator[_Job]:
    """Firestore does this itself, by the TTLs in firestore.indexes.json."""
    if hub.is_cloud:
        return
    now = hub.now()

    def expire(collection: str, id: str) -> None:
        def work(transaction: Transaction) -> None:
            # It may have been written again since the query.
            doc = transaction.get(collection, id)
            if doc and (doc.get("expires_at") or now) < now:
                transaction.delete(collection, id)

        hub.store.transact(work)

    for collection in hub.store.collections():
        for id, _ in hub.store.query(collection, [("expires_at", "<", now)], limit=10 * _BATCH):
            yield partial(expire, collection, id)


def _left_over(hub: Hub) -> Iterator[_Job]:
    keys = hub.blobs.keys(TEMPORARY)
    for analysis_id, its_keys in itertools.groupby(keys, lambda key: key.split("/")[2]):
        analysis = ANALYSES.get(hub.store, analysis_id)
        if analysis is None:
            over = hub.now() - made_at(analysis_id) > HOUR
        else:
            over = analysis.ended and not analysis.checking
        if over:
            yield from (partial(hub.blobs.delete, key) for key in its_keys)
