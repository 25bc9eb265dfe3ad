"""The service's use cases, each handed what it uses and nothing else.

Each is imported and built when it is first asked for, so that a function pays only for its own.
"""

from itertools import chain
from typing import TYPE_CHECKING

from claimline.hosted.logs import about_task
from claimline.ports.queue import Task
from claimline.settings import extras
from claimline.wiring.once import BuiltOnce, on_first_use
from claimline.wiring.service_adapters import ServiceAdapters

if TYPE_CHECKING:
    from claimline.community.moderation.appeals import Appeals
    from claimline.community.moderation.moderator import Moderator
    from claimline.community.moderation.rulings import Rulings
    from claimline.community.moderation.transparency import PublicFigures
    from claimline.community.overlay import CommunityOverlay
    from claimline.community.sources.carry_over import CarryOver
    from claimline.community.sources.checking import SourceChecker
    from claimline.community.sources.counting import VoteCounter
    from claimline.community.sources.suggesting import Suggestions
    from claimline.community.sources.voting import Voting
    from claimline.community.sources.weighing import VoteWeigher
    from claimline.hosted.accounts.account_data import AccountData
    from claimline.hosted.accounts.accounts import Accounts
    from claimline.hosted.accounts.own_keys import OwnKeys
    from claimline.hosted.analyses.batches import Batches
    from claimline.hosted.analyses.corrections import Corrections
    from claimline.hosted.analyses.ending import Endings
    from claimline.hosted.analyses.first_pass_task import FirstPassTask
    from claimline.hosted.analyses.leases import Leases
    from claimline.hosted.analyses.moments import MomentChecks
    from claimline.hosted.analyses.orders import Orders
    from claimline.hosted.analyses.starting import AnalysisStarter
    from claimline.hosted.analyses.verify_pass_task import VerifyPassTask
    from claimline.hosted.billing.purchases import Purchases
    from claimline.hosted.billing.spending import DailySpending
    from claimline.hosted.reports.outlines import Drafts
    from claimline.hosted.reports.owners_view import OwnersView
    from claimline.hosted.reports.publishing import Publishing
    from claimline.hosted.reports.reading import Reports
    from claimline.hosted.reports.video_details import VideoDetails


class Service(ServiceAdapters):
    def run_task(self, task: Task) -> None:
        """Raises when the task should be delivered again."""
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
        from claimline.hosted import upkeep
        from claimline.hosted.reports import upgrades

        store, now, spending, settings = self.store, self.now, self.spending, self.settings
        stalled = upkeep.StalledAnalyses(
            store,
            now,
            self.leases,
            spending,
            self.first_pass_task,
            self.batches,
            self.endings,
            settings.stall_seconds,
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
            "reanalysed": upkeep.StaleReports(store, now, spending, self.starter, per_day).jobs(),
            "expired": () if self.is_cloud else upkeep.expired_records(store, now()),
            "swept": upkeep.left_over_blobs(store, self.blobs, now()),
            # Last, so that an outage at the provider holds up nothing else.
            "payments": self.purchases.jobs(),
        }
        return upkeep.upkeep(self.leases, spending, kinds)

    def moderator(self, account_id: str) -> "Moderator":
        from claimline.community.moderation.moderator import Moderator

        def amend(video_id: str) -> None:
            self.carry_over.apply_amendments(video_id)

        return Moderator(self.store, self.now, self.publishing, self.voting, amend, account_id)

    def rulings(self, account_id: str) -> "Rulings":
        from claimline.community.moderation.rulings import Rulings

        return Rulings(self.moderator(account_id), self.source_checker, self.scheduler)

    @BuiltOnce
    def accounts(self) -> "Accounts":
        from claimline.hosted.accounts.accounts import Accounts

        return Accounts(self.store, self.clock, self.settings.seconds_per_credit)

    @BuiltOnce
    def purchases(self) -> "Purchases":
        from claimline.hosted.accounts.quotas import Quota
        from claimline.hosted.billing.purchases import Purchases

        settings = self.payment_settings
        return Purchases(
            self.store,
            self.now,
            self.accounts,
            provider=lambda: self.payments,
            packs=() if self.general.offline else settings.for_sale,
            quota=Quota("checkouts", settings.checkouts),
            check_seconds=settings.payment_check_seconds,
        )

    @BuiltOnce
    def spending(self) -> "DailySpending":
        from claimline.hosted.billing.spending import DailySpending

        return DailySpending(self.store, self.now, self.settings.daily_cap_usd)

    @BuiltOnce
    def leases(self) -> "Leases":
        from claimline.hosted.analyses.leases import Leases

        return Leases(self.store, self.now, self.settings.lease_seconds)

    @BuiltOnce
    def own_keys(self) -> "OwnKeys":
        from claimline.hosted.accounts.own_keys import OwnKeys
        from claimline.hosted.accounts.quotas import Quota

        return OwnKeys(
            store=self.store,
            now=self.now,
            quota=Quota("analyses with your own key", self.settings.own_key_analyses),
            secret=lambda: self.own_key_secret,
            engine_for=self.engine_for,
        )

    @BuiltOnce
    def drafts(self) -> "Drafts":
        from claimline.hosted.reports.outlines import Drafts

        return Drafts(self.store, self.blobs)

    @BuiltOnce
    def owners_view(self) -> "OwnersView":
        from claimline.hosted.reports.owners_view import OwnersView

        return OwnersView(self.store, self.drafts, self.reports)

    @BuiltOnce
    def reports(self) -> "Reports":
        from claimline.hosted.reports.reading import Reports

        return Reports(self.store, self.blobs)

    @BuiltOnce
    def endings(self) -> "Endings":
        from claimline.hosted.analyses.ending import Endings

        return Endings(
            self.store,
            self.blobs,
            self.now,
            self.accounts,
            self.own_keys.quota,
            self.settings.stale_days,
        )

    @BuiltOnce
    def publishing(self) -> "Publishing":
        from claimline.hosted.reports.publishing import Publishing

        return Publishing(
            self.store,
            self.blobs,
            self.queue,
            self.now,
            self.settings,
            self.drafts,
            on_first_use(lambda: self.endings),
            overlay=lambda draft: self.overlay.for_publication(draft),
        )

    @BuiltOnce
    def video_details(self) -> "VideoDetails":
        from claimline.hosted.reports.video_details import VideoDetails

        return VideoDetails(
            self.store,
            self.now,
            on_first_use(lambda: self.catalogue),
            self.publishing,
            self.general.offline,
        )

    @BuiltOnce
    def batches(self) -> "Batches":
        from claimline.hosted.analyses.batches import Batches

        return Batches(
            self.store,
            self.queue,
            self.now,
            self.publishing,
            self.endings,
            self.settings.stall_seconds,
            self.second_pass_seconds,
            self.lanes,
        )

    @BuiltOnce
    def orders(self) -> "Orders":
        from claimline.hosted.analyses.orders import Orders

        return Orders(
            self.store,
            self.now,
            self.general.offline,
            lambda: (
                self.media_lab is not None
                or (self.engine.info.watches and extras.is_installed("decoding"))
            ),
        )

    @BuiltOnce
    def starter(self) -> "AnalysisStarter":
        from claimline.hosted.analyses.starting import AnalysisStarter

        return AnalysisStarter(
            self.store,
            self.blobs,
            self.queue,
            self.now,
            self.engine,
            self.accounts,
            self.spending,
            self.own_keys,
            self.video_details,
            on_first_use(lambda: self.captions),
            self.general.cost_cap_usd,
            self.settings.stall_seconds,
            self.settings.share_library,
        )

    @BuiltOnce
    def first_pass_task(self) -> "FirstPassTask":
        from claimline.hosted.analyses.first_pass_task import FirstPassTask
        from claimline.hosted.analyses.media import MediaFiles

        return FirstPassTask(
            self.store,
            self.blobs,
            self.queue,
            self.clock,
            on_first_use(lambda: self.captions),
            self.policy,
            self.leases,
            self.accounts,
            self.own_keys,
            MediaFiles(self.blobs, on_first_use(lambda: self.downloader), lambda: self.media_lab),
            self.batches,
            self.publishing,
            self.endings,
            self.settings.stall_seconds,
            self.scheduler,
            lambda: self.components.archive if self.general.library else None,
            self.refresh_library,
        )

    @BuiltOnce
    def verify_pass_task(self) -> "VerifyPassTask":
        from claimline.hosted.analyses.verify_pass_task import VerifyPassTask

        return VerifyPassTask(
            self.store,
            self.blobs,
            self.now,
            self.verifier,
            self.leases,
            self.own_keys,
            self.batches,
            self.scheduler,
            lambda: self.reuse,
        )

    @BuiltOnce
    def corrections(self) -> "Corrections":
        from claimline.hosted.analyses.corrections import Corrections

        return Corrections(self.store, self.drafts, self.publishing, self.batches)

    @BuiltOnce
    def moment_checks(self) -> "MomentChecks":
        from claimline.hosted.analyses.moments import MomentChecks

        return MomentChecks(
            self.store,
            self.now,
            self.engine,
            self.verifier,
            lambda: self.claim_cache,
            self.spending,
            self.drafts,
            self.video_details,
            self.settings.moment_checks,
            self.general.cost_cap_usd,
        )

    @BuiltOnce
    def account_data(self) -> "AccountData":
        from claimline.community.account_data import CommunityData
        from claimline.hosted.accounts.account_data import AccountData
        from claimline.hosted.analyses.own_analyses import OwnAnalyses

        community = CommunityData(self.store, self.now, self.appeals)
        analyses = OwnAnalyses(self.store, self.blobs, self.endings, community)
        return AccountData(
            self.store, self.identity, analyses, self.reports, community, self.purchases
        )

    @BuiltOnce
    def overlay(self) -> "CommunityOverlay":
        from claimline.community.overlay import CommunityOverlay

        return CommunityOverlay(self.store, self.now)

    @BuiltOnce
    def voting(self) -> "Voting":
        from claimline.community.sources.voting import Voting

        return Voting(self.store, self.now)

    @BuiltOnce
    def vote_counter(self) -> "VoteCounter":
        from claimline.community.sources.counting import VoteCounter

        return VoteCounter(self.store, self.queue, self.now, self.publishing)

    @BuiltOnce
    def vote_weigher(self) -> "VoteWeigher":
        from claimline.community.sources.weighing import VoteWeigher

        rule, every = self.settings.vote_rule, self.settings.weigh_seconds
        return VoteWeigher(self.store, self.now, rule, every, self.vote_counter.request_recount)

    @BuiltOnce
    def appeals(self) -> "Appeals":
        from claimline.community.moderation.appeals import Appeals

        return Appeals(self.store, self.now)

    @BuiltOnce
    def public_figures(self) -> "PublicFigures":
        from claimline.community.moderation.transparency import PublicFigures

        return PublicFigures(self.store, self.now)

    @BuiltOnce
    def source_checker(self) -> "SourceChecker":
        from claimline.community.sources.checking import SourceChecker

        return SourceChecker(self.verifier, self.spending, self.general.cost_cap_usd)

    @BuiltOnce
    def suggestions(self) -> "Suggestions":
        from claimline.community.sources.suggesting import Suggestions

        return Suggestions(self.store, self.now, self.policy, self.source_checker, self.publishing)

    @BuiltOnce
    def carry_over(self) -> "CarryOver":
        from claimline.community.sources.carry_over import CarryOver

        return CarryOver(
            self.store,
            self.now,
            self.drafts,
            self.corrections,
            self.publishing,
            self.source_checker,
        )
