"""Buying credits.

An event only says that a purchase has changed. Its credits are worked out afresh from how the
payment stands, so the number and order of events cannot matter.
"""

import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

from claimline.errors import ClaimlineError, NotConfigured, Unavailable
from claimline.hosted.accounts.accounts import Accounts, require_full_account
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.analyses.idempotency import IdempotentRequest
from claimline.hosted.errors import Conflict, NotFound
from claimline.hosted.storage.records import Account, Now
from claimline.hosted.storage.tables import Table, transact
from claimline.method.constants import DAY, HOUR, MINUTE
from claimline.method.ids import digest
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.ports.payments import (
    Checkout,
    Pack,
    Payment,
    PaymentEvent,
    PaymentProvider,
    PaymentState,
)
from claimline.ports.storage import Store, Transaction

log = logging.getLogger(__name__)

# The provider's clock is not ours, and it may list an event a little after it happened.
_EVENTS_OVERLAP = 15 * MINUTE
_UNPAID_KEPT = 30 * DAY
_DUE_AT_ONCE = 500
_MARK = "events"
# Each is a call on the operator's key.
_LOOKS = Quota("looks at a payment", 300)


class Purchase(Model):
    id: str
    account_id: str | None
    """None once the account is deleted."""
    pack: Pack
    checkout: Checkout
    created_at: float
    payment: Payment = Payment(state="open")
    credited: int = 0
    events: tuple[str, ...] = ()
    ticket: int = 0
    """Each look at the payment takes the next, and loses to a later one that has been written."""
    settled: int = 0
    due_at: float | None = None
    """When upkeep should look at the payment, if nothing else has by then."""
    expires_at: float | None = None


class EventsRead(Model):
    up_to: float = 0.0


PURCHASES = Table("purchases", Purchase, ("account_id", "due_at", "expires_at"))
EVENTS_READ = Table("payment_events_read", EventsRead)


def credits_for(pack: Pack, payment: Payment) -> int:
    """Return the credits that a payment is worth now: the pack's, in proportion to the money that
    we still hold, rounded down.
    """
    if payment.state != "paid":
        return 0
    kept = max(0, payment.amount - payment.refunded - payment.disputed)
    return pack.credits * kept // payment.amount


@dataclass(frozen=True, kw_only=True)
class Purchases:
    store: Store
    now: Now
    accounts: Accounts
    provider: Callable[[], PaymentProvider | None]
    """None where payments are off. Built when first asked for, since its SDK is large."""
    packs: tuple[Pack, ...]
    quota: Quota
    check_seconds: float

    def begin(self, who: Account, pack_id: str, site: str, key: str | None = None) -> Purchase:
        """Open a checkout for a pack and store the purchase.

        A checkout whose purchase was not stored is never shown, so nobody can pay it.
        """
        require_full_account(who)
        once = IdempotentRequest(who.id, key, digest("purchase", pack_id))

        def earlier(source: Transaction) -> Purchase | None:
            id = once.earlier(source, self.now())
            return PURCHASES.get(source, id) if id else None

        if found := earlier(self.store):
            return found
        pack, id = self._pack(pack_id), f"p{secrets.token_hex(16)}"
        self.quota.refuse_if_spent(self.store, who.id, self.now())
        back = f"{site}/#page=account"
        try:
            paid, abandoned = f"{back}&purchase={id}", f"{back}&abandoned={id}"
            checkout = self._provider().open_checkout(id, pack, paid, abandoned)
        except NotConfigured as error:
            raise _out_of_order(error) from None

        def work(transaction: Transaction) -> Purchase:
            if found := earlier(transaction):
                return found
            now = self.now()
            self.quota.take_in(transaction, who.id, now)
            once.remember(transaction, id, now)
            new = Purchase(id=id, account_id=who.id, pack=pack, checkout=checkout, created_at=now)
            return PURCHASES.put(transaction, id, new.but(**_timers("open", now)))

        return transact(self.store, work)

    def of(self, account_id: str) -> list[Purchase]:
        """List an account's purchases, newest first."""
        found = PURCHASES.scan(self.store, [("account_id", "==", account_id)])
        return sorted((each for _, each in found), key=lambda each: -each.created_at)

    def refresh(self, who: Account, purchase_id: str, *, abandon: bool = False) -> Purchase:
        """Ask the provider how an open purchase stands, so that a late event keeps nobody waiting.

        With `abandon` its checkout is closed first, unless it has been paid.
        """
        purchase = self._own(who, purchase_id)
        if purchase.payment.state != "open":
            return purchase
        _LOOKS.take(self.store, who.id, self.now())
        try:
            if abandon:
                self._provider().close_checkout(purchase.checkout.id)
            self.settle(purchase_id)
        except NotConfigured as error:
            raise _out_of_order(error) from None
        return self._own(who, purchase_id)

    def receive(self, body: bytes, signature: str) -> None:
        """Handle a webhook's request by settling the purchase that it is about.

        Any failure is raised, so that the event is sent again.
        """
        provider = self._provider()
        try:
            if (event := provider.event_in(body, signature)) and self._note(event):
                self.settle(event.purchase_id)
        except NotConfigured as error:
            raise _out_of_order(error) from None

    def settle(self, purchase_id: str) -> None:
        """Read a purchase's payment from the provider, and bring the account's credits into line
        with it.

        Each call first takes a ticket number, so a slow call cannot overwrite a newer one.
        """
        provider, again = self._provider(), self.now() + self.check_seconds
        taken = PURCHASES.change(
            self.store, purchase_id, lambda old: old.but(ticket=old.ticket + 1, due_at=again)
        )
        if taken is None:
            return
        if taken.account_id is None and taken.payment.state == "open":
            provider.close_checkout(taken.checkout.id)
        payment = provider.payment(taken.checkout.id) or _out_of_reach(taken.payment)
        transact(self.store, partial(self._write, taken, payment))
        if taken.account_id is None and payment.state == "paid" != taken.payment.state:
            log.error("The account of %s was deleted before it was paid. Refund it.", taken.id)

    def jobs(self) -> Iterator[Callable[[], None]]:
        """Yield upkeep's jobs for the purchases whose event was lost, or whose worker died."""
        if not self.store.query(PURCHASES.name, limit=1) or self.provider() is None:
            return
        read = EVENTS_READ.get(self.store, _MARK) or EventsRead()
        if self.now() - read.up_to >= self.check_seconds:
            yield partial(self._note_events, read.up_to - _EVENTS_OVERLAP)
        for due in PURCHASES.query(self.store, [("due_at", "<=", self.now())], limit=_DUE_AT_ONCE):
            yield partial(self.settle, due.id)

    def forget_account(self, account_id: str) -> None:
        """Take an account's id off its purchases, and close any that is unpaid.

        The purchases stay, for the operator's books.
        """
        for purchase in self.of(account_id):
            unpaid = purchase.payment.state == "open"
            changes = {"account_id": None} | ({"due_at": self.now()} if unpaid else {})
            PURCHASES.change(self.store, purchase.id, methodcaller("but", **changes))
            if unpaid:
                with suppress(ClaimlineError):  # Then upkeep closes it.
                    self.settle(purchase.id)

    def _note(self, event: PaymentEvent) -> bool:
        """Record an event on its purchase, and return whether the purchase still needs settling.

        Until it is settled, it is due for upkeep.
        """

        def noted(old: Purchase) -> Purchase:
            if event.id in old.events:
                return old
            # A look that is already under way may have missed this, and must not clear `due_at`.
            return old.but(events=(*old.events, event.id), ticket=old.ticket + 1, due_at=self.now())

        purchase = PURCHASES.change(self.store, event.purchase_id, noted)
        if purchase is None:
            facts = {"event": "payment_unmatched"}
            log.warning("No purchase is stored as %s.", event.purchase_id, extra=facts)
        return purchase is not None and purchase.settled < purchase.ticket

    def _note_events(self, since: float) -> None:
        began = self.now()
        for event in self._provider().events_since(since):
            self._note(event)
        EVENTS_READ.put(self.store, _MARK, EventsRead(up_to=began))

    def _write(self, taken: Purchase, payment: Payment, transaction: Transaction) -> None:
        old = PURCHASES.get(transaction, taken.id)
        if old is None or old.settled >= taken.ticket:
            return
        new = old.but(payment=payment, settled=taken.ticket)
        if old.ticket == taken.ticket:
            new = new.but(**_timers(payment.state, self.now()))
        if old.account_id is not None:
            new = new.but(credited=credits_for(old.pack, payment))
            if change := new.credited - old.credited:
                first = old.payment.state != "paid"
                self.accounts.append(
                    transaction,
                    old.account_id,
                    digest("purchase", old.id, taken.ticket)[:32],
                    "purchase" if first else "reversal" if change < 0 else "reinstatement",
                    change,
                    purchase_id=old.id,
                )
        PURCHASES.put(transaction, old.id, new)

    def _own(self, who: Account, purchase_id: str) -> Purchase:
        purchase = PURCHASES.get(self.store, purchase_id)
        if purchase is None or purchase.account_id != who.id:
            raise NotFound(message("no_such_purchase", "You have no such purchase."))
        return purchase

    def _pack(self, pack_id: str) -> Pack:
        if not self.packs:
            raise _off()
        pack = next((pack for pack in self.packs if pack.id == pack_id), None)
        if pack is None:
            why = message("no_such_pack", "That pack is no longer sold at that price.")
            raise Conflict(why, code="no_such_pack")
        return pack

    def _provider(self) -> PaymentProvider:
        if (provider := self.provider()) is None:
            raise _off()
        return provider


def _out_of_reach(last_known: Payment) -> Payment:
    """Return the state to record for a test checkout that the present key cannot see: expired, if
    it was unfinished.

    One that was paid keeps its credits.
    """
    return Payment(state="expired") if last_known.state in ("open", "pending") else last_known


def _timers(state: PaymentState, now: float) -> dict[str, float | None]:
    """Return when a purchase in this state is next looked at, and when it is deleted.

    A checkout lasts a day, and a bank may take two weeks. Events usually come first.
    """
    wait = {"open": DAY + HOUR, "pending": DAY}.get(state)
    return {
        "due_at": now + wait if wait else None,
        "expires_at": now + _UNPAID_KEPT if state in ("failed", "expired") else None,
    }


def _off() -> NotFound:
    return NotFound(message("payments_off", "This service sells no credits."), code="payments_off")


def _out_of_order(error: NotConfigured) -> Unavailable:
    """Log why payments fail, for the operator, and return an error that tells the buyer nothing of
    the cause.
    """
    log.error("%s", error, extra={"event": "payments_refused"})
    why = message("payments_broken", "Payments are out of order. Nothing was charged.")
    return Unavailable(why, code="payments_broken")
