"""Builds the use cases that start an analysis and run its tasks."""

from typing import TYPE_CHECKING

from claimline.settings import extras
from claimline.wiring.once import BuiltOnce
from claimline.wiring.service.reports import ReportWiring

if TYPE_CHECKING:
    from claimline.hosted.analyses.batches import Batches
    from claimline.hosted.analyses.corrections import Corrections
    from claimline.hosted.analyses.first_pass_task import FirstPassTask
    from claimline.hosted.analyses.leases import Leases
    from claimline.hosted.analyses.moments import MomentChecks
    from claimline.hosted.analyses.orders import Orders
    from claimline.hosted.analyses.starting import AnalysisStarter
    from claimline.hosted.analyses.verify_pass_task import VerifyPassTask
    from claimline.method.report.report import Report


class AnalysisWiring(ReportWiring):
    @BuiltOnce
    def leases(self) -> "Leases":
        from claimline.hosted.analyses.leases import Leases

        return Leases(self.store, self.now, self.settings.lease_seconds)

    @BuiltOnce
    def batches(self) -> "Batches":
        from claimline.hosted.analyses.batches import Batches

        return Batches(
            store=self.store,
            queue=self.queue,
            now=self.now,
            publishing=self.publishing,
            endings=self.endings,
            stall_seconds=self.settings.stall_seconds,
            time_limit=self.second_pass_seconds,
            lanes=self.lanes,
        )

    @BuiltOnce
    def orders(self) -> "Orders":
        from claimline.hosted.analyses.orders import Orders

        return Orders(
            store=self.store,
            now=self.now,
            offline=self.general.offline,
            can_listen=lambda: (
                self.media_lab is not None
                or (self.engine.info.watches and extras.is_installed("decoding"))
            ),
            can_read_pictures=lambda: self.media_lab is not None,
        )

    @BuiltOnce
    def starter(self) -> "AnalysisStarter":
        from claimline.hosted.analyses.starting import AnalysisStarter

        return AnalysisStarter(
            store=self.store,
            blobs=self.blobs,
            queue=self.queue,
            now=self.now,
            engine=lambda: self.engine,
            accounts=self.accounts,
            spending=self.spending,
            own_keys=self.own_keys,
            details=self.video_details,
            captions=lambda: self.captions,
            cost_cap_usd=self.general.cost_cap_usd,
            stall_seconds=self.settings.stall_seconds,
            share_library=self.settings.share_library,
        )

    @BuiltOnce
    def first_pass_task(self) -> "FirstPassTask":
        from claimline.hosted.analyses.first_pass_task import FirstPassTask
        from claimline.hosted.analyses.media import MediaFiles

        return FirstPassTask(
            store=self.store,
            blobs=self.blobs,
            queue=self.queue,
            clock=self.clock,
            captions=lambda: self.captions,
            policy=lambda: self.policy,
            leases=self.leases,
            accounts=self.accounts,
            own_keys=self.own_keys,
            media=MediaFiles(
                blobs=self.blobs, downloader=lambda: self.downloader, lab=lambda: self.media_lab
            ),
            batches=self.batches,
            publishing=self.publishing,
            endings=self.endings,
            stall_seconds=self.settings.stall_seconds,
            scheduler=self.scheduler,
            archive=lambda: self.components.archive if self.general.library else None,
            refresh_library=self.refresh_library,
            note_lapsed_rulings=self._note_lapsed_rulings,
        )

    def _note_lapsed_rulings(self, outline: "Report") -> None:
        from claimline.community.draft_versions import note_lapsed_rulings

        note_lapsed_rulings(self.store, outline, self.verifier)

    @BuiltOnce
    def verify_pass_task(self) -> "VerifyPassTask":
        from claimline.hosted.analyses.verify_pass_task import VerifyPassTask

        return VerifyPassTask(
            store=self.store,
            blobs=self.blobs,
            now=self.now,
            verifier=self.verifier,
            leases=self.leases,
            own_keys=self.own_keys,
            batches=self.batches,
            scheduler=self.scheduler,
            reuse=lambda: self.reuse,
        )

    @BuiltOnce
    def corrections(self) -> "Corrections":
        from claimline.hosted.analyses.corrections import Corrections

        return Corrections(
            store=self.store,
            outlines=self.outlines,
            publishing=self.publishing,
            batches=self.batches,
        )

    @BuiltOnce
    def moment_checks(self) -> "MomentChecks":
        from claimline.hosted.analyses.moments import MomentChecks

        return MomentChecks(
            store=self.store,
            now=self.now,
            engine=lambda: self.engine,
            verifier=self.verifier,
            cache=lambda: self.claim_cache,
            spending=self.spending,
            outlines=self.outlines,
            details=self.video_details,
            checks_per_day=self.settings.moment_checks,
            cost_cap_usd=self.general.cost_cap_usd,
        )
