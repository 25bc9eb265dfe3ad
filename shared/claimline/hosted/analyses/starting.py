"""Starting an analysis: check, charge and queue, once however many ask."""

import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from claimline.errors import BadInput, RateLimited, Unavailable
from claimline.hosted.accounts.accounts import (
    Accounts,
    account,
    refuse_if_in_debt,
    require_full_account,
)
from claimline.hosted.accounts.own_keys import OwnKeys
from claimline.hosted.analyses.idempotency import IdempotentRequest
from claimline.hosted.analyses.orders import Checkpoint, Order
from claimline.hosted.billing import spending
from claimline.hosted.billing.spending import DailySpending
from claimline.hosted.reports.video_details import VideoDetails, with_listing
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import (
    ALIASES,
    ANALYSES,
    OWN_KEYS,
    OWNER,
    UPLOADS,
    VIDEOS,
    Account,
    Alias,
    Analysis,
    Now,
    Upload,
    VideoRecord,
    temporary_key,
    without_details,
)
from claimline.hosted.storage.tables import save_blob, transact
from claimline.language import detect, name_of
from claimline.method.constants import HOUR, MINUTE, REANALYSIS_INTERVAL
from claimline.method.ids import digest
from claimline.method.messages import language_called, message
from claimline.method.model import Worded
from claimline.method.report.report import Video
from claimline.pipeline.first_pass.content import from_listing
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine
from claimline.ports.platform import CaptionSource
from claimline.ports.queue import Queue, Task
from claimline.ports.storage import Blobs, Filter, Store, Transaction
from claimline.render.locales import primary

log = logging.getLogger(__name__)

_TIME_DIGITS = 9
_LENGTH_TO_ASSUME = HOUR / 2
# A popular video must not use up the day's quota at YouTube.
_DETAILS_TRUSTED_FOR = 10 * MINUTE


_CAPTIONS_SECONDS = 20
_NEEDS_CAPTIONS = message(
    "needs_captions",
    "This video can be checked only from its captions, which this service could not get. "
    "Send a caption file instead.",
)


class Estimate(Worded):
    prose = ("warnings",)

    video_id: str | None
    """None for an upload that has not been analysed."""
    title: str
    duration: float | None
    credits: int
    """What a new analysis costs. Where the length is unknown, the least that it can cost."""
    stored: bool
    """There is a report, or one is being made, so asking for it costs nothing."""
    same_as: Video | None = None
    """An upload of the caller's with the same words and times, under another title."""
    warnings: tuple[str, ...] = ()
    """What to know before paying: each cue or line that was not read, or was adjusted."""


@dataclass(frozen=True, kw_only=True)
class AnalysisStarter:
    store: Store
    blobs: Blobs
    queue: Queue
    now: Now
    engine: Callable[[], Engine]
    accounts: Accounts
    spending: DailySpending
    own_keys: OwnKeys
    details: VideoDetails
    captions: Callable[[], CaptionSource]
    cost_cap_usd: float
    stall_seconds: float
    share_library: bool

    def estimate(self, order: Order, who: Account) -> Estimate:
        order = order.sent_by(who, self.store)
        record = order.record(self.store)
        known = _existing(self.store, record, self.now(), reanalyse=False)
        order = order if known else self._completed(order)
        video = record.video if record and known else order.video
        transcript = order.work.subject and order.work.subject.transcript
        warnings = transcript.warnings if transcript else ()
        if not known and (why := self._why_no_colours(order, who)):
            # Where a user may bring a key to another engine, the estimate is their way to it.
            if self.own_keys.secret() is None:
                raise BadInput(why, code="unmeasured_language")
            warnings = (why, *warnings)
        duration = known.video.duration if known else video.duration
        return Estimate(
            video_id=video.id or None,
            title=video.title,
            duration=duration,
            credits=self.accounts.price(duration),
            stored=known is not None,
            same_as=None if known else self._sent_before(order, who),
            warnings=warnings,
        )

    def start(
        self,
        order: Order,
        payer: Account | None,
        *,
        reanalyse: bool = False,
        gemini_key: str | None = None,
        idempotency_key: str | None = None,
        max_credits: int | None = None,
    ) -> Analysis:
        """Charge for an analysis and queue it, or return the one that is already stored or running.

        With no payer the operator pays. To be given a stored public report is to read, and is not
        recorded against the account.
        """
        asked = digest("analyse", order.name, reanalyse, gemini_key is not None)
        order = order.sent_by(payer, self.store) if payer else order
        once = IdempotentRequest(payer.id if payer else "", idempotency_key, asked)
        if known := _known(self.store, order, once, self.now(), reanalyse=reanalyse):
            if known.status == "complete" and order.alias is None:
                self._look_again(order)
            if order.alias and payer:
                _note_upload(self.store, order, payer, known.video.id, self.now())
            return known
        self.spending.refuse_if_paused()
        analysis_id = _new_id(self.now())
        if gemini_key is not None and payer is not None:
            require_full_account(payer)
        sealed = None if gemini_key is None else self.own_keys.seal(analysis_id, gemini_key)
        order = self._completed(order, own_key=sealed is not None)
        if payer and not sealed and (why := self._why_no_colours(order, payer)):
            raise BadInput(why, code="unmeasured_language")
        reserved = 0.0 if sealed else self._likely_cost(order)
        self.spending.refuse_past_the_cap(reserved)
        checkpoint = save_blob(self.blobs, temporary_key(analysis_id, "order"), order.work)
        shares = self.share_library or (payer is not None and payer.id == OWNER)

        def work(transaction: Transaction) -> Analysis:
            now = self.now()
            known = _known(transaction, order, once, now, reanalyse=reanalyse)
            record = None if known else _mark_running(transaction, order, analysis_id, now, shares)
            if order.alias and payer and (named := known or record):
                _note_upload(transaction, order, payer, named.video.id, now)
            if record is None:
                assert known is not None
                return known
            analysis = Analysis(
                id=analysis_id,
                video=without_details(record.video),
                version=record.version + 1,
                created_at=now,
                due_at=now + self.stall_seconds,
                account_id=payer.id if payer else None,
                priced=sealed is not None or order.video.duration is not None,
                max_credits=max_credits,
                own_key=sealed is not None,
                reserved_usd=reserved,
                cap_usd=self.cost_cap_usd,
                checkpoint=checkpoint,
            )
            if sealed:
                refuse_if_in_debt(account(transaction, once.account_id))
                self.own_keys.quota.take_in(transaction, once.account_id, now)
                OWN_KEYS.put(transaction, analysis_id, sealed)
            else:
                credits = self.accounts.price(order.video.duration)
                analysis = self.accounts.charge(transaction, analysis, credits)
            spending.book(transaction, now, reserved=reserved)
            once.remember(transaction, analysis_id, now)
            return ANALYSES.put(transaction, analysis_id, analysis)

        try:
            analysis = transact(self.store, work)
        except (BadInput, RateLimited):
            # A refusal. After an outage the commit may have gone through, so upkeep decides.
            self.blobs.delete(checkpoint)
            raise
        if analysis.id == analysis_id:
            log.info("Started.", extra={"event": "analysis_started", "analysis_id": analysis_id})
            with suppress(Unavailable):  # It is paid for and stored, so upkeep will queue it.
                queue_first_pass(self.queue, analysis)
        return analysis

    def _look_again(self, order: Order) -> None:
        """Refresh the video's details from YouTube if they are old, to notice a change of length
        before its report is reused.
        """
        with suppress(Unavailable):
            record = order.record(self.store)
            if record and self.now() - record.details_at >= _DETAILS_TRUSTED_FOR:
                self.details.refresh(record)

    def _completed(self, order: Order, *, own_key: bool = False) -> Order:
        if order.alias is not None:
            return order
        listing = self.details.listing_of(order.video.id)
        if not listing.unlisted and (own_key or self.engine().info.watches):
            return replace(order, video=listing.video, work=Checkpoint(listing=listing))
        # All rests on the captions, so it is better to know now than after charging.
        try:
            content = from_listing(
                listing, self.captions(), Budget(_CAPTIONS_SECONDS), can_watch=False
            )
        except BadInput as error:
            if error.code != "no_transcript":
                raise
            raise BadInput(_NEEDS_CAPTIONS, code=error.code) from None
        return replace(
            order, video=content.video, work=Checkpoint(listing=listing, subject=content)
        )

    def _why_no_colours(self, order: Order, who: Account) -> str | None:
        """Return a message if the engine gives no colours in the order's language, or else None.

        The owner is exempt, and may still want nearest sentences.
        """
        transcript = order.work.subject and order.work.subject.transcript
        if not transcript or who.id == OWNER or not (known := self.engine().info.languages):
            return None
        language = detect(transcript.text, primary(transcript.language or "") or None)
        if language is None or language in known:
            return None
        return message(
            "no_colours_in",
            "This service's engine gives no colours in {language}, so it takes no credits for it.",
            language=language_called(name_of(language), language),
        )

    def _sent_before(self, order: Order, who: Account) -> Video | None:
        where: list[Filter] = [("account_id", "==", who.id), ("content", "==", order.content or "")]
        ids = [each.video_id for each in UPLOADS.query(self.store, where)]
        records = filter(None, VIDEOS.get_many(self.store, ids))
        return next((each.video for each in records if each.current or each.running), None)

    def _likely_cost(self, order: Order) -> float:
        watching = not (order.work.subject or order.work.picture) and self.engine().info.watches
        usd = self.engine().estimate_usd(
            order.video.duration or _LENGTH_TO_ASSUME, watching=watching
        )
        return min(usd, self.cost_cap_usd)


def queue_first_pass(queue: Queue, analysis: Analysis) -> None:
    payload: dict[str, str | int] = {"analysis_id": analysis.id, "step": analysis.step}
    name = f"{analysis.id}.{analysis.step}.{analysis.nudges}"
    queue.add(Task(kind="first_pass", name=name, payload=payload))


def made_at(analysis_id: str) -> float:
    """Return the time that an analysis's id encodes.

    It dates the files of a request that was refused, and so has no record.
    """
    return int(analysis_id[-_TIME_DIGITS:], 16)


def _new_id(now: float) -> str:
    return f"a{secrets.token_hex(12)}{int(now):0{_TIME_DIGITS}x}"


def _known(
    source: Transaction, order: Order, once: IdempotentRequest, now: float, *, reanalyse: bool
) -> Analysis | None:
    earlier = once.earlier(source, now)
    replayed = ANALYSES.get(source, earlier) if earlier else None
    return replayed or _existing(source, order.record(source), now, reanalyse=reanalyse)


def _existing(
    source: Transaction, record: VideoRecord | None, now: float, *, reanalyse: bool
) -> Analysis | None:
    if record is None:
        return None
    if record.taken_down:
        raise documents.missing(record)
    if found := record.running if reanalyse else record.current or record.running:
        return ANALYSES.get(source, found)
    if record.current and (wait := record.analysed_at + REANALYSIS_INTERVAL - now) > 0:
        raise RateLimited(
            "A video can be analysed again 24 hours after its last analysis.",
            code="too_soon",
            retry_after=wait,
        )
    return None


def _note_upload(
    target: Transaction, order: Order, who: Account, video_id: str, now: float
) -> None:
    upload = Upload(account_id=who.id, video_id=video_id, content=order.content, at=now)
    UPLOADS.put(target, digest(who.id, video_id), upload)


def _mark_running(
    transaction: Transaction, order: Order, analysis_id: str, now: float, shares_library: bool
) -> VideoRecord:
    record = order.record(transaction)
    if record is None:
        video = order.video
        if order.alias is not None:
            video = video.but(id=f"u{secrets.token_hex(16)}")
            for alias in filter(None, (order.alias, order.sent_as)):
                ALIASES.put(transaction, alias, Alias(to=video.id))
        record = VideoRecord(
            video=video, listed=order.alias is None, alias=order.alias, sent_as=order.sent_as
        )
    if order.work.listing:
        record = with_listing(record, order.work.listing, now)
    record = record.but(since=order.work.since, shares_library=shares_library)
    return VIDEOS.put(transaction, record.video.id, record.but(running=analysis_id, tried_at=now))
