"""What YouTube says of a video: kept fresh, or dropped, and watched for a change of length."""

from claimline.errors import BadInput, ClaimlineError, NotConfigured
from claimline.hosted.hub import Hub
from claimline.hosted.publishing import request_publication
from claimline.hosted.records import ANALYSES, VIDEOS, Filing, without_details
from claimline.method.constants import DAY, HOUR, METHOD_VERSION, YOUTUBE_DATA_DAYS
from claimline.method.timeline import length_changed
from claimline.ports.budget import Budget
from claimline.ports.platform import Listing
from claimline.video.descriptions import chapters

_LISTING_SECONDS = 15
_REFRESH_AFTER = (YOUTUBE_DATA_DAYS - 2) * DAY
_RETRY_AFTER = 6 * HOUR
_DROP_AFTER = YOUTUBE_DATA_DAYS * DAY - 2 * _RETRY_AFTER


def listing_of(hub: Hub, youtube_id: str) -> Listing:
    if hub.general.offline:
        raise NotConfigured("This server is offline: send the video's captions instead.")
    return hub.catalogue.listing(youtube_id, Budget(_LISTING_SECONDS))


def with_listing(filing: Filing, listing: Listing, now: float) -> Filing:
    video = listing.video.but(chapters=chapters(listing.description, listing.video.duration))
    return filing.but(
        video=video, listed=not listing.unlisted, details_at=now, refresh_at=now + _REFRESH_AFTER
    )


def refresh(hub: Hub, before: Filing) -> None:
    """Ask YouTube again about a video that has been filed. Its silence is not an error."""
    video_id, now = before.video.id, hub.now()
    try:
        listing = listing_of(hub, video_id)
    except ClaimlineError as error:
        gone = isinstance(error, BadInput) and not isinstance(error, NotConfigured)
        after = VIDEOS.change(hub.store, video_id, lambda old: _unanswered(old, now, gone=gone))
    else:
        changed = _length_changed(hub, before, listing)

        def edit(filing: Filing) -> Filing:
            filing = with_listing(filing, listing, now)
            if changed and filing.current == before.current:
                filing = filing.but(out_of_date=True)
            stale = filing.out_of_date or filing.method_version != METHOD_VERSION
            return filing.but(stale_at=now) if stale and filing.current else filing

        after = VIDEOS.change(hub.store, video_id, edit)
    if after and _shown(after) != _shown(before):
        request_publication(hub, video_id)


def _shown(filing: Filing) -> tuple[object, ...]:
    return filing.video, filing.out_of_date, filing.listed


def _unanswered(filing: Filing, now: float, *, gone: bool) -> Filing:
    if gone or now - filing.details_at >= _DROP_AFTER:
        bare = filing.but(video=without_details(filing.video), refresh_at=now + _REFRESH_AFTER)
        return bare.but(listed=filing.listed and not gone)
    return filing.but(refresh_at=max(filing.details_at + _REFRESH_AFTER, now + _RETRY_AFTER))


def _length_changed(hub: Hub, filing: Filing, listing: Listing) -> bool:
    analysis = ANALYSES.get(hub.store, filing.current) if filing.current else None
    return analysis is not None and length_changed(analysis.video, listing.video)
