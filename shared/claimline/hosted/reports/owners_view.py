"""An upload's report as its sender sees it, with what the published one leaves out."""

from dataclasses import dataclass

from claimline.hosted.analyses.orders import has_sent
from claimline.hosted.errors import NotFound
from claimline.hosted.reports.outlines import Outlines
from claimline.hosted.reports.reading import Reports
from claimline.hosted.storage.records import VIDEOS, Account
from claimline.method.claims.revision import compared_with
from claimline.method.messages import message
from claimline.method.report.report import Report
from claimline.method.scoring.conclude import conclude
from claimline.ports.storage import Store


@dataclass(frozen=True)
class OwnersView:
    store: Store
    outlines: Outlines
    reports: Reports

    def report(self, who: Account, video_id: str) -> Report:
        """Return the report. Cut words are read from the last version, so they go when it does."""
        record = VIDEOS.get(self.store, video_id)
        if record is None or record.alias is None or not has_sent(self.store, who, record):
            raise NotFound(message("not_your_upload", "You did not send this draft."))
        report, outline = self.reports.whole(video_id), self.outlines.current(video_id)
        stored = {passage.id: passage for passage in outline.passages}
        # An earlier release kept the cut words in the outline itself.
        passages = (
            each.but(was=own.was, trail=own.trail if own.claim == each.claim else each.trail)
            for each in report.passages
            for own in [stored.get(each.id, each)]
        )
        report = report.but(passages=tuple(passages), since=outline.since)
        try:
            last = self.reports.read(record.since) if record.since else None
        except NotFound:
            last = None
        return conclude(compared_with(report, last) if last else report)
