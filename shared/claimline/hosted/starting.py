"""Starting an analysis: check, charge and queue, once however many ask."""

import logging
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace

from claimline.errors import RateLimited, Unavailable
from claimline.hosted import accounts, details, documents, own_keys, spending
from claimline.hosted.hub import Hub
from claimline.hosted.idempotency import Once
from claimline.hosted.orders import Checkpoint, Order
from claimline.hosted.records import (
    ALIASES,
    ANALYSES,
    OWN_KEYS,
    VIDEOS,
    Account,
    Analysis,
    Filing,
    Pointer,
    SealedKey,
    temporary_key,
    without_details,
)
from claimline.hosted.tables import save_blob, transact
from claimline.method.constants import HOUR, MINUTE, REANALYSIS_INTERVAL
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.ports.queue import Task
from claimline.ports.storage import Transaction

log = logging.getLogger(__name__)

_TIME_DIGITS = 9
_LENGTH_TO_ASSUME = HOUR / 2
# A popular video must not use up the day's quota at YouTube.
_DETAILS_TRUSTED_FOR = 10 * MINUTE


class Estimate(Model):
    video_id: str | None
    """None for an upload that has not been analysed."""
    title: str
    duration: float | None
    credits: int
    """What a new analysis costs. Where the length is unknown, the least that it can cost."""
    stored: bool
    """There is a report, or one is being made, so asking for it costs nothing."""


def estimate(hub: Hub, order: Order) -> Estimate:
    filing = order.filing(hub.store)
    known = _existing(hub.store, filing, hub.now(), reanalyse=False)
    video = filing.video if filing and known else _completed(hub, order).video
    duration = known.video.duration if known else video.duration
    return Estimate(
        video_id=video.id or None,
        title=video.title,
        duration=duration,
        credits=accounts.price(hub, duration),
        stored=known is not None,
    )


def start(
    hub: Hub,
    order: Order,
    payer: Account | None,
    *,
    reanalyse: bool = False,
    gemini_key: str | None = None,
    idempotency_key: str | None = None,
) -> Analysis:
    """The new analysis, or the one that is stored or running. With no payer the operator pays.

    Only a new analysis is recorded against the account: to be given a stored one is to read.
    """
    asked = digest("analyse", order.name, reanalyse, gemini_key is not None)
    once = Once(payer.id if payer else "", idempotency_key, asked)
    if known := _known(hub.store, order, once, hub.now(), reanalyse=reanalyse):
        if known.status == "complete" and order.alias is None:
            _look_again(hub, order)
        return known
    spending.refuse_if_paused(hub)
    analysis_id = _new_id(hub.now())
    sealed = None if gemini_key is None else _sealed(hub, payer, analysis_id, gemini_key)
    order = _completed(hub, order)
    reserved = 0.0 if sealed else _likely_cost(hub, order)
    spending.refuse_past_the_cap(hub, reserved)
    checkpoint = save_blob(hub.blobs, temporary_key(analysis_id, "order"), order.work)
    opening = _Opening(hub, order, payer, once, analysis_id, checkpoint, reserved, sealed)

    def work(transaction: Transaction) -> Analysis:
        now = hub.now()
        known = _known(transaction, order, once, now, reanalyse=reanalyse)
        return known or opening.commit(transaction, now)

    analysis = transact(hub.store, work)
    if analysis.id == analysis_id:
        log.info("Started.", extra={"event": "analysis_started", "analysis_id": analysis_id})
        with suppress(Unavailable):  # It is paid for and stored, so upkeep will queue it.
            queue_first_pass(hub, analysis)
    return analysis


def queue_first_pass(hub: Hub, analysis: Analysis) -> None:
    payload: dict[str, str | int] = {"analysis_id": analysis.id, "step": analysis.step}
    name = f"{analysis.id}.{analysis.step}.{analysis.nudges}"
    hub.queue.add(Task(kind="first_pass", name=name, payload=payload))


def made_at(analysis_id: str) -> float:
    """Dates the files of a request that was then refused, and so has no record."""
    return int(analysis_id[-_TIME_DIGITS:], 16)


def _new_id(now: float) -> str:
    return f"a{secrets.token_hex(12)}{int(now):0{_TIME_DIGITS}x}"


def _known(
    source: Transaction, order: Order, once: Once, now: float, *, reanalyse: bool
) -> Analysis | None:
    earlier = once.earlier(source, now)
    replayed = ANALYSES.get(source, earlier) if earlier else None
    return replayed or _existing(source, order.filing(source), now, reanalyse=reanalyse)


def _existing(
    source: Transaction, filing: Filing | None, now: float, *, reanalyse: bool
) -> Analysis | None:
    if filing is None:
        return None
    if filing.taken_down:
        raise documents.missing(filing)
    if found := filing.running if reanalyse else filing.current or filing.running:
        return ANALYSES.get(source, found)
    if filing.current and (wait := filing.analysed_at + REANALYSIS_INTERVAL - now) > 0:
        raise RateLimited(
            "A video can be analysed again 24 hours after its last analysis.",
            code="too_soon",
            retry_after=wait,
        )
    return None


def _look_again(hub: Hub, order: Order) -> None:
    """Someone wants this report now, which is when a change of length matters."""
    with suppress(Unavailable):
        filing = order.filing(hub.store)
        if filing and hub.now() - filing.details_at >= _DETAILS_TRUSTED_FOR:
            details.refresh(hub, filing)


def _completed(hub: Hub, order: Order) -> Order:
    if order.alias is not None:
        return order
    listing = details.listing_of(hub, order.video.id)
    return replace(order, video=listing.video, work=Checkpoint(listing=listing))


def _sealed(hub: Hub, payer: Account | None, analysis_id: str, key: str) -> SealedKey:
    if payer is not None:
        accounts.require_full_account(payer)
    sealed = own_keys.seal(hub, analysis_id, key)
    with hub.engine_for(key):  # Refuses what cannot be a key, without calling the model.
        return sealed


def _likely_cost(hub: Hub, order: Order) -> float:
    watching = order.work.subject is None and hub.engine.info.watches
    usd = hub.engine.estimate_usd(order.video.duration or _LENGTH_TO_ASSUME, watching=watching)
    return min(usd, hub.general.cost_cap_usd)


@dataclass(frozen=True)
class _Opening:
    hub: Hub
    order: Order
    payer: Account | None
    once: Once
    analysis_id: str
    checkpoint: str
    reserved_usd: float
    sealed: SealedKey | None

    def commit(self, transaction: Transaction, now: float) -> Analysis:
        hub, order = self.hub, self.order
        filing = order.filing(transaction) or self._new_filing(transaction)
        if order.work.listing:
            filing = details.with_listing(filing, order.work.listing, now)
        VIDEOS.put(transaction, filing.video.id, filing.but(running=self.analysis_id, tried_at=now))
        analysis = Analysis(
            id=self.analysis_id,
            video=without_details(filing.video),
            version=filing.version + 1,
            created_at=now,
            due_at=now + hub.settings.stall_seconds,
            account_id=self.payer.id if self.payer else None,
            priced=self.sealed is not None or order.video.duration is not None,
            own_key=self.sealed is not None,
            reserved_usd=self.reserved_usd,
            cap_usd=hub.general.cost_cap_usd,
            checkpoint=self.checkpoint,
        )
        if self.sealed:
            own_keys.quota(hub).take_in(transaction, self.once.account_id, now)
            OWN_KEYS.put(transaction, analysis.id, self.sealed)
        else:
            credits = accounts.price(hub, order.video.duration)
            analysis = accounts.charge(hub, transaction, analysis, credits)
        spending.book(transaction, now, reserved=self.reserved_usd)
        self.once.remember(transaction, analysis.id, now)
        return ANALYSES.put(transaction, analysis.id, analysis)

    def _new_filing(self, transaction: Transaction) -> Filing:
        video = self.order.video
        if self.order.alias is None:
            return Filing(video=video, listed=True)
        video = video.but(id=f"u{secrets.token_hex(16)}")
        ALIASES.put(transaction, self.order.alias, Pointer(to=video.id))
        return Filing(video=video, listed=False, alias=self.order.alias)
