"""An upload's report as its sender sees it, with what the published one leaves out."""

from dataclasses import dataclass

from claimline.errors import BadInput
from claimline.hosted.analyses.orders import has_sent
from claimline.hosted.errors import NotFound
from claimline.hosted.reports.outlines import Outlines
from claimline.hosted.reports.reading import Reports
from claimline.hosted.storage.records import VIDEOS, Account, VideoRecord
from claimline.method.claims.revision import compared_with
from claimline.method.messages import message
from claimline.method.report.report import Report
from claimline.method.scoring.conclude import conclude
from claimline.ports.storage import Store
from claimline.render.locales import speaking


@dataclass(frozen=True)
class OwnersView:
    store: Store
    outlines: Outlines
    reports: Reports

    def report(self, who: Account, video_id: str) -> Report:
        """Return the owner's report, with what changed since the version before it.

        Cut words are read from that version, so they go when it is deleted.
        """
        record = self._theirs(who, video_id)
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

    def published(self, who: Account, video_id: str) -> Report:
        """Return the report as its readers have it, with its transcript."""
        self._theirs(who, video_id)
        return self.reports.whole(video_id)

    def commented(
        self, who: Account, video_id: str, file: bytes, language: str
    ) -> tuple[str, bytes]:
        """Return the report's title, and the Word file with a comment on each claim."""
        from claimline.pipeline.inputs import read_transcript
        from claimline.render.commented import commented

        report = self.published(who, video_id)
        checked, sent = (
            [(each.text, each.written) for each in segments]
            for segments in (
                report.observed.segments,
                read_transcript(file, "").transcript.segments,
            )
        )
        if checked != sent or not any(each.line for each in report.passages):
            why = message(
                "another_file", "That is not the draft that was checked, or it has changed."
            )
            raise BadInput(why, code="another_file")
        with speaking(language):
            return report.video.title, commented(report, file, "That")

    def _theirs(self, who: Account, video_id: str) -> VideoRecord:
        record = VIDEOS.get(self.store, video_id)
        if record is None or record.alias is None or not has_sent(self.store, who, record):
            raise NotFound(message("not_your_upload", "You did not send this draft."))
        return record
