"""The payment provider that the settings name, if any."""

from typing import TYPE_CHECKING

from claimline.method.text import listed
from claimline.ports.payments import PaymentProvider
from claimline.settings.payments import PaymentSettings

if TYPE_CHECKING:
    from claimline.tools.doctor import Part, Trial

OFF_WHILE_OFFLINE = "Payments are off, since --offline keeps this server from reaching Stripe."


def provider(settings: PaymentSettings, *, offline: bool) -> PaymentProvider | None:
    """Build the Stripe adapter, or return None if offline or without a key.

    The key alone is enough, so that refunds are still followed once nothing is for sale.
    """
    key, secret = settings.stripe_api_key, settings.stripe_webhook_secret
    if key is None or offline:
        return None
    from claimline.backends.stripe_checkout import StripeCheckout

    return StripeCheckout(
        key.get_secret_value().strip(),
        secret.get_secret_value().strip() if secret else None,
        str(settings.stripe_base_url),
    )


def status(settings: PaymentSettings, *, offline: bool) -> "tuple[Part, Trial]":
    from claimline.tools.doctor import Part, try_payments

    packs = settings.for_sale
    part = Part(kind="payments", name="stripe", configured=False)
    if not packs:
        return part.but(detail=f"To sell credits, set {listed(settings.missing)}."), str
    if (seller := provider(settings, offline=offline)) is None:
        return part.but(detail=OFF_WHILE_OFFLINE), str
    detail = ", ".join(f"{pack.credits} for {pack.price} {pack.currency}" for pack in packs)
    return part.but(configured=True, detail=detail), lambda: try_payments(seller, packs)
