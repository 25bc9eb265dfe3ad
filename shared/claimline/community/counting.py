"""From a changed vote to new totals. Totals are always counted afresh from the stored votes."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from claimline.community.records import (
    ACTIONS,
    MARKS,
    STANDINGS,
    SUGGESTIONS,
    VOTES,
    Mark,
    Tallied,
    find_source,
)
from claimline.community.voting import source_of
from claimline.hosted.hub import Hub
from claimline.hosted.publishing import request_publication
from claimline.method.constants import MINUTE
from claimline.method.source import Votes
from claimline.ports.queue import Task
from claimline.ports.storage import Filter, Transaction

_MARK = "repaired"
_SKEW_SHARE = 0.1
# A record is stamped before its transaction commits, and by another machine's clock.
_LOOK_BACK = 2 * MINUTE
_REPAIRING_THREADS = 8


def changed(hub: Hub, collection: str, id: str) -> None:
    if collection == VOTES.name:
        _request_recount(hub, source_of(id))
    elif collection == STANDINGS.name:
        recount(hub, id)
    elif collection == SUGGESTIONS.name and (kept := SUGGESTIONS.get(hub.store, id)):
        request_publication(hub, kept.video_id)


def recount(hub: Hub, source_id: str) -> None:
    """The ticket is taken before anything is counted, so a later ticket has the later votes."""

    def take_ticket(transaction: Transaction) -> Tallied | None:
        old = STANDINGS.get(transaction, source_id)
        if old is None and (kept := find_source(transaction, source_id)):
            old = Tallied(video_id=kept.video_id)
        return old and STANDINGS.put(transaction, source_id, old.but(ticket=old.ticket + 1))

    taken = hub.store.transact(take_ticket)
    if taken is None:
        return
    fresh = {"votes": _count(hub, source_id), "counted": taken.ticket}
    STANDINGS.change(
        hub.store, source_id, lambda old: old if old.counted > taken.ticket else old.but(**fresh)
    )
    # Even if the totals are the same: the recount that changed them may have died here.
    request_publication(hub, taken.video_id)


def repair(hub: Hub) -> None:
    """Act on everything that has changed since the last time, in case its event was lost."""
    began = hub.now()
    since: list[Filter] = [("at", ">", (MARKS.get(hub.store, _MARK) or Mark(at=0)).at)]
    # Each job once, with the time of a change that calls for it.
    jobs: dict[tuple[Callable[[Hub, str], None], str], float] = {}
    for _, ballot in VOTES.scan(hub.store, since):
        jobs[_recount_if_wrong, ballot.source_id] = ballot.at
        jobs[request_publication, ballot.video_id] = ballot.at
    for _, kept in SUGGESTIONS.scan(hub.store, since):
        jobs[request_publication, kept.video_id] = kept.at
    for _, action in ACTIONS.scan(hub.store, since):
        if action.video_id:
            jobs[request_publication, action.video_id] = action.at
    with ThreadPoolExecutor(_REPAIRING_THREADS) as pool:
        running = {pool.submit(job, hub, id): at for (job, id), at in jobs.items()}
    failed = {each: at for each, at in running.items() if each.exception()}
    # The mark moves up to the first failure, or the work would grow for as long as any fails.
    reached = min([began - _LOOK_BACK, *(at - 1 for at in failed.values())])
    MARKS.put(hub.store, _MARK, Mark(at=reached))
    for each in failed:
        each.result()


def _recount_if_wrong(hub: Hub, source_id: str) -> None:
    """Few events are lost, so most sources need only reads, which are safe to retry."""
    votes, standing = _count(hub, source_id), STANDINGS.get(hub.store, source_id)
    # A recount that is under way may yet write older totals.
    if standing is None or standing.votes != votes or standing.counted != standing.ticket:
        recount(hub, source_id)


def _count(hub: Hub, source_id: str) -> Votes:
    up, down = (
        hub.store.count(VOTES.name, [("source_id", "==", source_id), ("counts", "==", value)])
        for value in (1, -1)
    )
    return Votes(up=up, down=down)


def _request_recount(hub: Hub, source_id: str) -> None:
    """All of a source's events in one time bucket share a task, and none touches the store."""
    seconds = hub.settings.publish_seconds
    bucket = math.floor(hub.now() / seconds)
    task = Task(
        kind="rescore",
        name=f"recount.{source_id}.{bucket}",
        payload={"collection": STANDINGS.name, "id": source_id},
        not_before=(bucket + 1 + _SKEW_SHARE) * seconds,
    )
    hub.queue.add(task)
