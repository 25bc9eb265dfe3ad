"""From a changed vote to new totals. Totals are always counted afresh from the stored votes."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from claimline.community.draft_versions import with_later_versions
from claimline.community.records import (
    ACTIONS,
    STANDINGS,
    SUGGESTIONS,
    UPKEEP_RUNS,
    VOTES,
    SourceStanding,
    UpkeepRun,
    find_source,
    source_of,
    votes_are_weighed,
)
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage.records import VIDEOS, Now
from claimline.method.constants import MINUTE, QUARTER
from claimline.method.report.source import Votes
from claimline.ports.queue import Queue, Task
from claimline.ports.storage import Filter, Store, Transaction

_MARK = "repaired"
# A record is stamped before its transaction commits, and by another machine's clock.
_LOOK_BACK = 2 * MINUTE
_REPAIRING_THREADS = 8


@dataclass(frozen=True, kw_only=True)
class VoteCounter:
    store: Store
    queue: Queue
    now: Now
    publishing: Publishing

    def changed(self, collection: str, id: str) -> None:
        if collection == VOTES.name:
            self.request_recount(source_of(id))
        elif collection == STANDINGS.name:
            self.recount(id)
        elif collection == SUGGESTIONS.name and (kept := SUGGESTIONS.get(self.store, id)):
            self.publishing.request(kept.video_id)

    def recount(self, source_id: str) -> None:
        """Count a source's votes, store the totals and ask for a publication.

        Each call first takes a ticket number, so a slow call cannot overwrite a newer one.
        """

        def take_ticket(transaction: Transaction) -> SourceStanding | None:
            old = STANDINGS.get(transaction, source_id)
            if old is None and (kept := find_source(transaction, source_id)):
                old = SourceStanding(video_id=kept.video_id)
            return old and STANDINGS.put(transaction, source_id, old.but(ticket=old.ticket + 1))

        taken = self.store.transact(take_ticket)
        if taken is None:
            return
        fresh = {"votes": self._count(source_id, taken.video_id), "counted": taken.ticket}
        STANDINGS.change(
            self.store,
            source_id,
            lambda old: old if old.counted > taken.ticket else old.but(**fresh),
        )
        # Even if the totals are the same: the recount that changed them may have died here.
        self.publishing.request(taken.video_id)

    def repair(self) -> None:
        """Recount and republish for every vote, suggestion and action since the last run, in case
        its event was lost.
        """
        began = self.now()
        since: list[Filter] = [
            ("at", ">", (UPKEEP_RUNS.get(self.store, _MARK) or UpkeepRun(at=0)).at)
        ]
        # Each job once, with the time of a change that calls for it.
        jobs: dict[tuple[Callable[[str], None], str], float] = {}
        for _, vote in VOTES.scan(self.store, since):
            jobs[self._recount_if_wrong, vote.source_id] = vote.at
            jobs[self.publishing.request, vote.video_id] = vote.at
        for _, kept in SUGGESTIONS.scan(self.store, since):
            jobs[self.publishing.request, kept.video_id] = kept.at
        for _, action in ACTIONS.scan(self.store, since):
            if action.video_id:
                for video_id in with_later_versions(self.store, action.video_id):
                    jobs[self.publishing.request, video_id] = action.at
        with ThreadPoolExecutor(_REPAIRING_THREADS) as pool:
            running = {pool.submit(job, id): at for (job, id), at in jobs.items()}
        failed = {each: at for each, at in running.items() if each.exception()}
        # The mark moves up to the first failure, or the work would grow for as long as any fails.
        reached = min([began - _LOOK_BACK, *(at - 1 for at in failed.values())])
        UPKEEP_RUNS.put(self.store, _MARK, UpkeepRun(at=reached))
        for each in failed:
            each.result()

    def _recount_if_wrong(self, source_id: str) -> None:
        """Recount a source only if its stored totals are off.

        Few events are lost, so most sources need only reads, which are safe to retry.
        """
        standing = STANDINGS.get(self.store, source_id)
        votes = standing and self._count(source_id, standing.video_id)
        # A recount that is under way may yet write older totals.
        if standing is None or standing.votes != votes or standing.counted != standing.ticket:
            self.recount(source_id)

    def _count(self, source_id: str, video_id: str) -> Votes:
        def count(field: str, value: int) -> int:
            where: list[Filter] = [("source_id", "==", source_id), (field, "==", value)]
            return self.store.count(VOTES.name, where)

        votes = Votes(up=count("counts", 1), down=count("counts", -1))
        if votes == Votes() or not votes_are_weighed(self.store):
            return votes
        # An unlisted report's voters are whoever was given its link.
        if (record := VIDEOS.get(self.store, video_id)) is None or not record.listed:
            return votes
        quarters = sum(each * count("weighs", each) for each in (-2, -1, 1, 2))
        return votes.but(weighted=QUARTER * quarters)

    def request_recount(self, source_id: str) -> None:
        """Queue a recount of a source.

        All its events in one time bucket share a task, and none touches the store.
        """
        due = self.publishing.bucket_end()
        change: dict[str, str | int] = {"collection": STANDINGS.name, "id": source_id}
        name = f"recount.{source_id}.{due:.3f}"
        self.queue.add(Task(kind="rescore", name=name, payload=change, not_before=due))
