"""The moment check as a service. Nothing here stores or logs who asked about what."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from claimline.errors import BadInput, ClaimlineError, Unavailable
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.billing import spending
from claimline.hosted.billing.spending import DailySpending
from claimline.hosted.errors import NotFound, TakenDown
from claimline.hosted.reports.outlines import Outlines
from claimline.hosted.reports.video_details import VideoDetails
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import Account, Now
from claimline.hosted.storage.tables import transact
from claimline.inputs.links import parse_link, watch_url
from claimline.method.claims.same_claim import claim_key
from claimline.method.constants import HOUR, MOMENT_AFTER, MOMENT_BEFORE
from claimline.method.report.card import Card
from claimline.method.report.occasion import Occasion
from claimline.method.report.report import Report, Video
from claimline.method.report.transcript import Transcript
from claimline.method.views.moment import card_of
from claimline.pipeline.first_pass.content import VideoContent, said_on, watchable
from claimline.pipeline.moments.claim_cache import ClaimCache
from claimline.pipeline.moments.claim_check import (
    AskedClaim,
    SpokenClaim,
    check_claim,
    claims_around,
    clean_claim,
)
from claimline.pipeline.moments.reported_claims import ReportedClaim, reported_claims
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Media
from claimline.ports.storage import Store

# Hosting gives up on a request after 60 s, and looking the video up may take 15 of them.
MOMENT_SECONDS = 40


def claims_in_report(
    store: Store, video: str | None, at: float, *, has_captions: bool
) -> list[ReportedClaim] | None:
    """Return the published report's claims around a moment, or None if no report covers it.

    A report that is out of date gives way to the caller's captions.
    """
    report = _published(store, video)
    return None if report and report.out_of_date and has_captions else reported_claims(report, at)


def card_in_report(
    store: Store, video: str | None, passage_id: str | None, claim: str, context: str = ""
) -> Card | None:
    """Return the card of a claim that the video's report holds, or None.

    The passage's id is tried before its wording, which a moderator may have corrected.
    """
    if (report := _published(store, video)) is None:
        return None
    claims = [passage for passage in report.passages if passage.checkable]
    named = (passage for passage in claims if passage.id == passage_id)
    worded = {
        passage.claim_key: passage
        for passage in reversed(claims)
        if claim_key(passage.claim or "") == claim_key(claim)
    }
    # The same words in two contexts are two claims, and the words alone name neither.
    only = next(iter(worded.values())) if len(worded) == 1 and not context else None
    passage = next(named, None) or worded.get(claim_key(claim, context), only)
    return card_of(passage, report) if passage else None


def _published(store: Store, id_or_link: str | None) -> Report | None:
    try:
        return documents.read(store, _video_id(id_or_link)).report() if id_or_link else None
    except NotFound:
        return None


def _video_id(id_or_link: str) -> str:
    return parse_link(id_or_link).id if "/" in id_or_link else id_or_link


@dataclass(frozen=True, kw_only=True)
class MomentChecks:
    store: Store
    now: Now
    engine: Callable[[], Engine]
    verifier: Callable[[], Verifier]
    cache: Callable[[], ClaimCache]
    spending: DailySpending
    outlines: Outlines
    details: VideoDetails
    checks_per_day: int
    cost_cap_usd: float

    def claims_at(
        self,
        who: Account,
        at: float,
        captions: Transcript | None,
        video: str | None,
        occasion: Occasion,
    ) -> list[SpokenClaim]:
        """Find the claims around a moment, in the captions sent, else the stored transcript, else
        that part of the video.
        """
        if captions is None and video is None:
            raise BadInput("Send `captions`, or a `video_id` or `url`.")
        with self._metered(who, "look-ups of a moment's claims") as budget:
            subject = _from_captions(captions, at) if captions else self._from_video(video or "")
            return claims_around(said_on(occasion, subject), at, self.engine(), budget)

    def check(self, who: Account, asked: AskedClaim) -> Card:
        """Check one claim and return its card.

        A claim that was checked recently comes from the cache, and uses no quota.
        """
        asked = asked.but(claim=clean_claim(asked.claim))
        cache = self.cache()
        if kept := cache.get(asked):
            return kept
        with self._metered(who, "moment checks") as budget:
            card = check_claim(asked, self.verifier(), budget)
            if card.check in ("search_unavailable", "out_of_time"):
                raise Unavailable(card.explanation, code=card.check)
        cache.put(asked, card)
        return card

    @contextmanager
    def _metered(self, who: Account, what: str) -> Iterator[Budget]:
        """Yield a budget for one moment check, taking one use of the account's quota and booking
        what is spent.

        The use is given back if the fault is ours.
        """
        self.spending.refuse_if_paused()
        self.spending.refuse_past_the_cap()
        quota = Quota(what, self.checks_per_day)
        # To the hour: an exact time could be matched with a cached card's time of retrieval.
        hour = self.now() // HOUR * HOUR
        transact(self.store, lambda transaction: quota.take_in(transaction, who.id, hour))
        meter = spending.OperatorMeter(self.cost_cap_usd, own_key=False)
        try:
            yield Budget(MOMENT_SECONDS, meter)
        except ClaimlineError as error:
            if not isinstance(error, BadInput):
                quota.give_back(self.store, who.id, hour)
            raise
        finally:
            transact(self.store, lambda t: spending.book(t, hour, spent=meter.operator_usd))

    def _from_video(self, id_or_link: str) -> VideoContent:
        video_id = _video_id(id_or_link)
        try:
            outline = self.outlines.current(video_id)
        except TakenDown:
            raise
        except NotFound:
            listing = self.details.listing_of(_youtube_id(video_id))
            return VideoContent(video=listing.video, media=watchable(listing))
        video, segments = outline.video, outline.observed.segments
        if segments:
            return VideoContent(video=video, transcript=Transcript(segments=segments))
        return VideoContent(video=video, media=Media(url=video.url) if video.youtube_id else None)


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


def _youtube_id(video_id: str) -> str:
    try:
        if parse_link(watch_url(video_id)).id == video_id:
            return video_id
    except BadInput:
        pass
    raise NotFound("There is no report for this video yet.")
