"""Builds the use cases that publish reports and read them."""

from typing import TYPE_CHECKING

from claimline.wiring.once import BuiltOnce
from claimline.wiring.service.accounts import AccountWiring

if TYPE_CHECKING:
    from claimline.community.overlay import CommunityOverlay
    from claimline.hosted.analyses.ending import Endings
    from claimline.hosted.reports.outlines import Outlines
    from claimline.hosted.reports.owners_view import OwnersView
    from claimline.hosted.reports.publishing import Publishing
    from claimline.hosted.reports.reading import Reports
    from claimline.hosted.reports.video_details import VideoDetails


class ReportWiring(AccountWiring):
    @BuiltOnce
    def outlines(self) -> "Outlines":
        from claimline.hosted.reports.outlines import Outlines

        return Outlines(self.store, self.blobs)

    @BuiltOnce
    def reports(self) -> "Reports":
        from claimline.hosted.reports.reading import Reports

        return Reports(self.store, self.blobs)

    @BuiltOnce
    def owners_view(self) -> "OwnersView":
        from claimline.hosted.reports.owners_view import OwnersView

        return OwnersView(self.store, self.outlines, self.reports)

    @BuiltOnce
    def endings(self) -> "Endings":
        from claimline.hosted.analyses.ending import Endings

        return Endings(
            store=self.store,
            blobs=self.blobs,
            now=self.now,
            accounts=self.accounts,
            own_key_quota=self.own_keys.quota,
            stale_days=self.settings.stale_days,
        )

    @BuiltOnce
    def overlay(self) -> "CommunityOverlay":
        from claimline.community.overlay import CommunityOverlay

        return CommunityOverlay(self.store, self.now)

    @BuiltOnce
    def publishing(self) -> "Publishing":
        from claimline.hosted.reports.publishing import Publishing

        return Publishing(
            store=self.store,
            blobs=self.blobs,
            queue=self.queue,
            now=self.now,
            settings=self.settings,
            outlines=self.outlines,
            endings=lambda: self.endings,
            overlay=lambda outline: self.overlay.for_publication(outline),
        )

    @BuiltOnce
    def video_details(self) -> "VideoDetails":
        from claimline.hosted.reports.video_details import VideoDetails

        return VideoDetails(
            store=self.store,
            now=self.now,
            catalogue=lambda: self.catalogue,
            publishing=self.publishing,
            offline=self.general.offline,
        )
