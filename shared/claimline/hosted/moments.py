"""The moment check as a service. Nothing here stores or logs who asked about what."""

from collections.abc import Iterator
from contextlib import contextmanager

from claimline.errors import BadInput, ClaimlineError, Unavailable
from claimline.hosted import spending
from claimline.hosted.details import listing_of
from claimline.hosted.errors import NotFound, TakenDown
from claimline.hosted.hub import Hub
from claimline.hosted.publishing import current_draft
from claimline.hosted.quotas import Quota
from claimline.hosted.records import Account
from claimline.hosted.tables import transact
from claimline.method.card import Card
from claimline.method.constants import HOUR, MOMENT_AFTER, MOMENT_BEFORE
from claimline.method.report import Video
from claimline.method.transcript import Transcript
from claimline.pipeline.claim_cache import ClaimCache
from claimline.pipeline.claim_check import SpokenClaim, check_claim, claims_around, clean_claim
from claimline.pipeline.content import VideoContent
from claimline.ports.budget import Budget
from claimline.ports.engine import Media
from claimline.video.links import parse_link, watch_url

# Hosting gives up on a request after 60 s, and looking the video up may take 15 of them.
MOMENT_SECONDS = 40


def claims_at(
    hub: Hub, who: Account, at: float, captions: Transcript | None, video: str | None
) -> list[SpokenClaim]:
    """From the captions sent; else the stored transcript; else that part of the video itself."""
    if captions is None and video is None:
        raise BadInput("Send `captions`, or a `video_id` or `url`.")
    with _metered(hub, who, "look-ups of a moment's claims") as budget:
        subject = _from_captions(captions, at) if captions else _from_video(hub, video or "")
        return claims_around(subject, at, hub.engine, budget)


def check(hub: Hub, who: Account, text: str, *, unclear: bool) -> Card:
    """A claim that was checked recently is free."""
    claim = clean_claim(text)
    cache = ClaimCache(hub.store, hub.fingerprint, hub.clock)
    if kept := cache.get(claim, unclear=unclear):
        return kept
    with _metered(hub, who, "moment checks") as budget:
        card = check_claim(claim, hub.verifier, budget, unclear=unclear)
        if card.check in ("search_unavailable", "out_of_time"):
            raise Unavailable(card.explanation, code=card.check)
    cache.put(card, unclear=unclear)
    return card


@contextmanager
def _metered(hub: Hub, who: Account, what: str) -> Iterator[Budget]:
    """One use of a quota, given back if the fault is ours; and the day's spending."""
    spending.refuse_if_paused(hub)
    spending.refuse_past_the_cap(hub)
    quota = Quota(what, hub.settings.moment_checks)
    # To the hour: an exact time could be matched with a cached card's time of retrieval.
    hour = hub.now() // HOUR * HOUR
    transact(hub.store, lambda transaction: quota.take_in(transaction, who.id, hour))
    tally = spending.Tally(hub.general.cost_cap_usd, own_key=False)
    try:
        yield Budget(MOMENT_SECONDS, tally)
    except ClaimlineError as error:
        if not isinstance(error, BadInput):
            quota.give_back(hub, who.id, hour)
        raise
    finally:
        transact(hub.store, lambda t: spending.book(t, hour, spent=tally.operator_usd))


def _from_captions(captions: Transcript, at: float) -> VideoContent:
    if captions.timing == "estimated":
        # Words without times are the window that the client has, and end at the moment.
        shift = at - captions.duration
        if captions.duration <= MOMENT_BEFORE or shift > 0:
            moved = (
                each.but(start=max(0, each.start + shift), end=max(0, each.end + shift))
                for each in captions.segments
            )
            captions = captions.but(segments=tuple(moved))
    video = Video(id="moment", duration=at + MOMENT_AFTER, language=captions.language)
    return VideoContent(video=video, transcript=captions)


def _from_video(hub: Hub, id_or_link: str) -> VideoContent:
    video_id = parse_link(id_or_link).id if "/" in id_or_link else id_or_link
    try:
        draft = current_draft(hub, video_id)
    except TakenDown:
        raise
    except NotFound:
        video = listing_of(hub, _youtube_id(video_id)).video
    else:
        if draft.observed.segments:
            return VideoContent(
                video=draft.video, transcript=Transcript(segments=draft.observed.segments)
            )
        video = draft.video
    return VideoContent(video=video, media=Media(url=video.url) if video.youtube_id else None)


def _youtube_id(video_id: str) -> str:
    try:
        if parse_link(watch_url(video_id)).id == video_id:
            return video_id
    except BadInput:
        pass
    raise NotFound("There is no report for this video yet.")
