"""What YouTube says of a video: kept fresh, or dropped, and watched for a change of length."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from claimline.errors import BadInput, ClaimlineError, NotConfigured
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage.records import ANALYSES, VIDEOS, Now, VideoRecord, without_details
from claimline.inputs.descriptions import chapters
from claimline.method.claims.timeline import length_changed
from claimline.method.constants import DAY, HOUR, METHOD_VERSION, YOUTUBE_DATA_DAYS
from claimline.method.messages import message
from claimline.ports.budget import Budget
from claimline.ports.platform import Catalogue, Listing
from claimline.ports.storage import Store

log = logging.getLogger(__name__)

_NO_LOOK_UP = message(
    "no_look_up", "This service cannot look videos up at present. Send a caption file instead."
)
_LISTING_SECONDS = 15
_REFRESH_AFTER = (YOUTUBE_DATA_DAYS - 2) * DAY
_RETRY_AFTER = 6 * HOUR
_DROP_AFTER = YOUTUBE_DATA_DAYS * DAY - 2 * _RETRY_AFTER


@dataclass(frozen=True, kw_only=True)
class VideoDetails:
    store: Store
    now: Now
    catalogue: Callable[[], Catalogue]
    publishing: Publishing
    offline: bool

    def listing_of(self, youtube_id: str) -> Listing:
        if self.offline:
            raise NotConfigured("This server is offline: send the video's captions instead.")
        try:
            return self.catalogue().listing(youtube_id, Budget(_LISTING_SECONDS))
        except NotConfigured as error:
            # Its words are for the operator, who alone can mend it.
            log.error("%s", error, extra={"event": "youtube_refused"})
            raise NotConfigured(_NO_LOOK_UP) from None

    def refresh(self, before: VideoRecord) -> None:
        """Ask YouTube again about a video that has a record. Its silence is not an error."""
        video_id, now = before.video.id, self.now()
        try:
            listing = self.listing_of(video_id)
        except ClaimlineError as error:
            gone = isinstance(error, BadInput) and not isinstance(error, NotConfigured)
            after = VIDEOS.change(
                self.store, video_id, lambda old: _unanswered(old, now, gone=gone)
            )
        else:
            changed = self._length_changed(before, listing)

            def edit(record: VideoRecord) -> VideoRecord:
                record = with_listing(record, listing, now)
                if changed and record.current == before.current:
                    record = record.but(out_of_date=True)
                stale = record.out_of_date or record.method_version != METHOD_VERSION
                return record.but(stale_at=now) if stale and record.current else record

            after = VIDEOS.change(self.store, video_id, edit)
        if after and _shown(after) != _shown(before):
            self.publishing.request(video_id)

    def _length_changed(self, record: VideoRecord, listing: Listing) -> bool:
        analysis = ANALYSES.get(self.store, record.current) if record.current else None
        return analysis is not None and length_changed(analysis.video, listing.video)


def with_listing(record: VideoRecord, listing: Listing, now: float) -> VideoRecord:
    video = listing.video.but(chapters=chapters(listing.description, listing.video.duration))
    return record.but(
        video=video, listed=not listing.unlisted, details_at=now, refresh_at=now + _REFRESH_AFTER
    )


def _shown(record: VideoRecord) -> tuple[object, ...]:
    return record.video, record.out_of_date, record.listed


def _unanswered(record: VideoRecord, now: float, *, gone: bool) -> VideoRecord:
    if gone or now - record.details_at >= _DROP_AFTER:
        bare = record.but(video=without_details(record.video), refresh_at=now + _REFRESH_AFTER)
        return bare.but(listed=record.listed and not gone)
    return record.but(refresh_at=max(record.details_at + _REFRESH_AFTER, now + _RETRY_AFTER))
