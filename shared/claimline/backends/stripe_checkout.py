"""Payments through Stripe Checkout."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import stripe

from claimline.errors import BadInput, NotConfigured, Unavailable
from claimline.method.text import counted
from claimline.ports.payments import Checkout, Pack, Payment, PaymentEvent, PaymentState

EVENTS = (
    "checkout.session.completed",
    "checkout.session.async_payment_succeeded",
    "checkout.session.async_payment_failed",
    "checkout.session.expired",
    "refund.created",
    "refund.updated",
    "refund.failed",
    "charge.dispute.created",
    "charge.dispute.updated",
    "charge.dispute.closed",
    "charge.dispute.funds_withdrawn",
    "charge.dispute.funds_reinstated",
)
"""What the operator's webhook must be sent."""

# In metadata and not `client_reference_id`, which any buyer can set on a payment link.
_PURCHASE = "claimline_purchase"
_TIMEOUT_SECONDS = 8
_RETRIES = 1
_PAGE = 100
_KEY = re.compile(r"\b(?:[srp]k|whsec)_[\w*]+")
# Stripe's units, which are not always ISO 4217's: it counts ISK, HUF and UGX in hundredths.
_DECIMALS = dict.fromkeys(
    "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF".split(), 0
) | dict.fromkeys("BHD JOD KWD OMR TND".split(), 3)


class StripeCheckout:
    def __init__(self, api_key: str, webhook_secret: str | None, base_url: str) -> None:
        # Or the SDK keeps an identifier in the user's folder, and reports its timings.
        stripe.enable_telemetry = False
        self._webhook_secret = webhook_secret
        self._api = stripe.StripeClient(
            api_key,
            base_addresses={"api": base_url.rstrip("/")},
            max_network_retries=_RETRIES,
            http_client=stripe.RequestsClient(timeout=_TIMEOUT_SECONDS),
        ).v1

    def open_checkout(self, purchase_id: str, pack: Pack, paid_url: str, back_url: str) -> Checkout:
        amount = pack.price.scaleb(_DECIMALS.get(pack.currency, 2))
        if amount != int(amount):
            raise NotConfigured(f"A price in {pack.currency} must be a whole number.")
        with _reaching():
            session = self._api.checkout.sessions.create(
                {
                    "mode": "payment",
                    "line_items": [
                        {
                            "quantity": 1,
                            "price_data": {
                                "currency": pack.currency.lower(),
                                "unit_amount": int(amount),
                                "product_data": {"name": counted(pack.credits, "Claimline credit")},
                            },
                        }
                    ],
                    # The price that we showed is the price that is paid.
                    "adaptive_pricing": {"enabled": False},
                    # New accounts have it on, which makes Stripe the seller and needs a tax code.
                    "managed_payments": {"enabled": False},
                    "metadata": {_PURCHASE: purchase_id},
                    "success_url": paid_url,
                    "cancel_url": back_url,
                }
            )
        return Checkout(id=session.id, url=session.url or "")

    def close_checkout(self, checkout_id: str) -> None:
        with _reaching():
            if (session := self._session(checkout_id)) and session.status == "open":
                self._api.checkout.sessions.expire(checkout_id)

    def payment(self, checkout_id: str) -> Payment | None:
        with _reaching():
            if (session := self._session(checkout_id)) is None:
                return None
            intent = session.payment_intent
            if session.payment_status != "paid" or not isinstance(intent, stripe.PaymentIntent):
                return Payment(state=_unpaid(session))
            refunds = self._api.refunds.list({"payment_intent": intent.id, "limit": _PAGE})
            disputes = self._api.disputes.list({"payment_intent": intent.id, "limit": _PAGE})
            return Payment(
                state="paid",
                amount=intent.amount,
                refunded=sum(
                    refund.amount
                    for refund in refunds.auto_paging_iter()
                    if refund.status not in ("failed", "canceled")
                ),
                disputed=sum(each.amount for each in disputes.auto_paging_iter() if _costs(each)),
            )

    def event_in(self, body: bytes, signature: str) -> PaymentEvent | None:
        try:
            event = stripe.Webhook.construct_event(body, signature, self._webhook_secret)
        except (stripe.SignatureVerificationError, ValueError, TypeError):  # If not ASCII.
            # Not the SDK's own words, which can show the end of the secret.
            raise BadInput(
                "Stripe did not sign this, or not lately.", code="bad_signature"
            ) from None
        return self._about(event) if event.type in EVENTS else None

    def events_since(self, time: float) -> Iterator[PaymentEvent]:
        with _reaching():
            events = self._api.events.list(
                {"types": list(EVENTS), "created": {"gte": max(0, int(time))}, "limit": _PAGE}
            )
            yield from filter(None, map(self._about, events.auto_paging_iter()))

    def _session(self, checkout_id: str) -> stripe.checkout.Session | None:
        """Return the checkout, or None for a test one that this key cannot see.

        A live one that is missing still raises: it may hold money, and the key is what is wrong.
        """
        try:
            return self._api.checkout.sessions.retrieve(checkout_id, {"expand": ["payment_intent"]})
        except stripe.InvalidRequestError as error:
            if error.code == "resource_missing" and checkout_id.startswith("cs_test_"):
                return None
            raise

    def _about(self, event: stripe.Event) -> PaymentEvent | None:
        """Find which purchase a Stripe event is about, or None.

        Only fields that every API version has are read, since the webhook's may be any.
        """
        subject: dict[str, Any] = event.to_dict()["data"]["object"]
        if subject["object"] != "checkout.session":
            if not (intent := subject.get("payment_intent")):
                return None
            with _reaching():
                sessions = self._api.checkout.sessions.list({"payment_intent": intent}).data
            subject = sessions[0].to_dict() if sessions else {}
        purchase_id = (subject.get("metadata") or {}).get(_PURCHASE)
        return PaymentEvent(id=event.id, purchase_id=purchase_id) if purchase_id else None


def _unpaid(session: stripe.checkout.Session) -> PaymentState:
    if session.status != "complete":
        return "expired" if session.status == "expired" else "open"
    # A delayed payment that fails leaves its session complete. Only its intent tells.
    status = getattr(session.payment_intent, "status", None)
    return "failed" if status in ("requires_payment_method", "canceled") else "pending"


def _costs(dispute: stripe.Dispute) -> bool:
    if dispute.status == "prevented":  # Sometimes by paying the buyer back.
        return sum(moved.amount for moved in dispute.balance_transactions) < 0
    # A warning is a bank's inquiry, for which no money is withdrawn.
    return dispute.status != "won" and not dispute.status.startswith("warning_")


@contextmanager
def _reaching() -> Iterator[None]:
    """Turn Stripe's errors into ours, with its explanation but never a key that it quotes."""
    try:
        yield
    except stripe.AuthenticationError:
        raise NotConfigured("Stripe refused STRIPE_API_KEY.") from None
    except stripe.PermissionError as error:
        raise NotConfigured(f"STRIPE_API_KEY lacks a permission. {_said(error)}") from None
    except stripe.InvalidRequestError as error:
        why = error.code or error.param or "no reason given"
        raise NotConfigured(f"Stripe refused the request ({why}). {_said(error)}") from None
    except stripe.StripeError:
        raise Unavailable("Stripe could not be reached.") from None


def _said(error: stripe.StripeError) -> str:
    return _KEY.sub("[the key]", error.user_message or "")
