"""What anyone may read of reports: lists, earlier versions, stages, exports and frames."""

import re
from dataclasses import dataclass
from typing import Literal

from claimline.errors import BadInput
from claimline.hosted.errors import NotFound
from claimline.hosted.reports.outlines import shown
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import SUMMARIES, VIDEOS, Summary, version_key, with_details
from claimline.hosted.storage.tables import find_blob, load_blob
from claimline.method.model import Model
from claimline.method.report.passage import Colour, Passage, Statement
from claimline.method.report.report import Observed, Report, Signal
from claimline.method.rulings.overlay import without_removed
from claimline.method.views.one_speaker import spoken_by
from claimline.method.views.sharing import for_others
from claimline.ports.storage import Blobs, Row, Store, read_blob
from claimline.render import export

StageName = Literal["observed", "claimed", "verified", "signals"]

_MAX_MATCHES = 200
_CURSOR = re.compile(r"(\d{1,11}(?:\.\d{1,20})?)~([\w-]{1,64})", re.ASCII)


class Claimed(Statement):
    id: str
    repeat_of: str | None = None


class Mark(Model):
    start: float
    end: float
    colour: Colour


class Marked(Summary):
    marks: tuple[Mark, ...]


class Stage(Model):
    """One layer of a report, in the field that is named after it; the others are None."""

    observed: Observed | None = None
    claimed: tuple[Claimed, ...] | None = None
    verified: tuple[Passage, ...] | None = None
    signals: tuple[Signal, ...] | None = None


@dataclass(frozen=True)
class Reports:
    store: Store
    blobs: Blobs

    def read(self, video_id: str) -> Report:
        return documents.read(self.store, video_id).report()

    def recent(self, limit: int, cursor: str | None) -> tuple[list[Summary], str | None]:
        """Return a page of public reports, newest first, and the cursor of the next page if there
        is one.
        """
        after: Row | None = None
        if cursor:
            if not (parts := _CURSOR.fullmatch(cursor)):
                raise BadInput("That cursor did not come from this list.", code="bad_cursor")
            after = parts[2], {"at": float(parts[1])}
        found = SUMMARIES.query(
            self.store, order_by="at", descending=True, limit=limit + 1, after=after
        )
        page = found[:limit]
        return page, f"{page[-1].at!r}~{page[-1].video.id}" if len(found) > limit else None

    def look_up(self, prefix: str) -> list[Summary]:
        """Find the public reports whose video's address, or id, has a SHA-256 that begins with
        `prefix`.
        """
        prefix = prefix.lower()
        found = {
            summary.video.id: summary
            for field in ("url_sha256", "id_sha256")
            for summary in SUMMARIES.query(
                self.store, [(field, ">=", prefix), (field, "<", prefix + "g")], limit=_MAX_MATCHES
            )
        }
        return list(found.values())

    def marked(self, summary: Summary) -> Marked:
        claims = (passage for passage in self.read(summary.video.id).passages if passage.checkable)
        return Marked(**dict(summary), marks=tuple(Mark.model_validate(dict(p)) for p in claims))

    def version(self, video_id: str, number: int) -> Report:
        latest = self.read(video_id)
        if number == latest.version:
            return latest
        old = find_blob(self.blobs, version_key(video_id, number), Report)
        if old is None:
            raise NotFound(f"This report has no version {number}.")
        return without_removed(
            for_others(old).but(video=with_details(old.video, latest.video)), latest
        )

    def stage(self, video_id: str, name: StageName) -> Stage:
        if name == "observed":
            return Stage(observed=self.observed(video_id))
        report = self.read(video_id)
        if name == "claimed":
            return Stage(claimed=tuple(Claimed.model_validate(dict(p)) for p in report.passages))
        if name == "verified":
            return Stage(
                verified=tuple(passage for passage in report.passages if passage.checkable)
            )
        return Stage(signals=report.signals)

    def observed(self, video_id: str) -> Observed:
        """Return what was observed in a video, with the transcript that the published report leaves
        out.
        """
        record = VIDEOS.get(self.store, video_id)
        analysis = shown(self.store, record) if record and not record.taken_down else None
        if analysis is None or analysis.outline is None:
            raise documents.missing(record)
        return load_blob(self.blobs, analysis.outline, Report).observed

    def whole(self, video_id: str) -> Report:
        """Return the published report with its transcript put back."""
        report, segments = self.read(video_id), self.observed(video_id).segments
        return report.but(observed=report.observed.but(segments=segments))

    def exported(
        self,
        video_id: str,
        format: str,
        site: str,
        *,
        teen: bool = False,
        language: str = "en",
        speaker: str | None = None,
    ) -> tuple[str, bytes]:
        """Render a video's report in an export format, and return its title and its bytes."""
        needs_transcript = speaker or format in ("html", "json")
        report = self.whole(video_id) if needs_transcript else self.read(video_id)
        body = export(
            spoken_by(report, speaker) if speaker else report,
            format,
            teen=teen,
            frame=self._jpeg,
            page_url=f"{site}/#video={report.video.id}",
            language=language,
        )
        return " - ".join(filter(None, (report.video.title, speaker))), body

    def frame(self, video_id: str, sha256: str) -> bytes:
        frames = self.read(video_id).observed.frames
        ours = any(each.sha256 == sha256 for each in frames)
        jpeg = self._jpeg(sha256) if ours else None
        if jpeg is None:
            raise NotFound("This report has no such frame.")
        return jpeg

    def _jpeg(self, sha256: str) -> bytes | None:
        from claimline.pipeline.first_pass.observe import frame_key

        return read_blob(self.blobs, frame_key(sha256))
