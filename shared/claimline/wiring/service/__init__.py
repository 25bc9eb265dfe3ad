"""The hosted service: its use cases, each handed what it uses and nothing else.

Each module here adds one feature to the one before: adapters, accounts, reports, analyses,
community. A use case is imported and built on first use, so a function pays only for its own.
"""

from itertools import chain
from typing import TYPE_CHECKING

from claimline.hosted.logs import about_task
from claimline.ports.queue import Task
from claimline.wiring.once import BuiltOnce
from claimline.wiring.service.community import CommunityWiring

if TYPE_CHECKING:
    from claimline.hosted.accounts.account_data import AccountData


class Service(CommunityWiring):
    def run_task(self, task: Task) -> None:
        """Run one queued task. An exception means that it should be delivered again."""
        payload = task.payload
        with about_task(task):
            match task.kind:
                case "first_pass":
                    self.first_pass_task.run(task)
                case "verify_pass":
                    self.verify_pass_task.run(task)
                case "rescore" if "video_id" in payload:
                    self.publishing.publish_pending(task.name, str(payload["video_id"]))
                case "rescore":
                    self.vote_counter.changed(str(payload["collection"]), str(payload["id"]))

    def upkeep(self) -> dict[str, int]:
        """Run the scheduled jobs, and return how many of each kind were done."""
        from claimline.hosted import upkeep
        from claimline.hosted.reports import upgrades

        store, now, spending, settings = self.store, self.now, self.spending, self.settings
        stalled = upkeep.StalledAnalyses(
            store=store,
            now=now,
            leases=self.leases,
            spending=spending,
            first_pass=self.first_pass_task,
            batches=self.batches,
            endings=self.endings,
            stall_seconds=settings.stall_seconds,
        )
        per_day = 0 if self.general.offline else settings.reanalyses_per_day
        chores = (
            self.voting.finish_bans,
            self.vote_weigher.run_if_due,
            self.vote_counter.repair,
            self.appeals.warn_if_overdue,
            self.public_figures.keep_citations,
            self.carry_over.run_due,
        )
        kinds = {
            "resumed": stalled.jobs(),
            "published": upkeep.lost_publications(store, now, self.publishing),
            "chores": chain(chores, upgrades.old_publications(store, self.publishing)),
            "refreshed": upkeep.old_details(store, now, self.video_details),
            "reanalysed": upkeep.StaleReports(
                store=store, now=now, spending=spending, starter=self.starter, per_day=per_day
            ).jobs(),
            "expired": () if self.is_cloud else upkeep.expired_records(store, now()),
            "swept": upkeep.left_over_blobs(store, self.blobs, now()),
            # Last, so that an outage at the provider holds up nothing else.
            "payments": self.purchases.jobs(),
        }
        return upkeep.upkeep(self.leases, spending, kinds)

    @BuiltOnce
    def account_data(self) -> "AccountData":
        from claimline.community.account_data import CommunityData
        from claimline.hosted.accounts.account_data import AccountData
        from claimline.hosted.analyses.own_analyses import OwnAnalyses

        community = CommunityData(self.store, self.now, self.appeals)
        analyses = OwnAnalyses(
            store=self.store, blobs=self.blobs, endings=self.endings, community=community
        )
        return AccountData(
            store=self.store,
            identity=self.identity,
            analyses=analyses,
            reports=self.reports,
            community=community,
            purchases=self.purchases,
        )
