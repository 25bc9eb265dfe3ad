"""What credits cost, and how Stripe is reached. Nothing is sold until the first three are set."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import AliasChoices, Field, HttpUrl, SecretStr, field_validator
from pydantic_settings import NoDecode

from claimline.ports.payments import Pack
from claimline.settings.base import Settings

_PACK = re.compile(r"[1-9]\d{0,5}:(?=.*[1-9])\d{1,8}(\.\d{1,2})?", re.ASCII)


class PaymentSettings(Settings):
    packs: Annotated[tuple[str, ...], NoDecode] = Field(
        (), description="The packs for sale, each as credits and price: `10:5.00,50:20.00`."
    )
    stripe_api_key: SecretStr | None = Field(
        None,
        validation_alias=AliasChoices("STRIPE_API_KEY", "CLAIMLINE_STRIPE_API_KEY"),
        description="A secret or restricted key of your Stripe account.",
    )
    stripe_webhook_secret: SecretStr | None = Field(
        None,
        validation_alias=AliasChoices("STRIPE_WEBHOOK_SECRET", "CLAIMLINE_STRIPE_WEBHOOK_SECRET"),
        description="The signing secret of the webhook that calls `/v1/payments/webhook`.",
    )
    currency: str = Field(
        "USD", pattern="^[A-Za-z]{3}$", description="The currency of the packs' prices."
    )
    checkouts: int = Field(20, ge=1, description="Checkouts that an account may open in 24 hours.")
    payment_check_seconds: float = Field(
        600.0, ge=0, description="How often upkeep asks Stripe for events that never arrived."
    )
    stripe_base_url: HttpUrl = Field(
        HttpUrl("https://api.stripe.com"), description="Where Stripe's API is."
    )

    @field_validator("packs", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        packs = value.replace(",", " ").split() if isinstance(value, str) else value
        if isinstance(packs, list) and not all(map(_PACK.fullmatch, packs)):
            raise ValueError("write each pack as credits and price, such as 10:5.00,50:20.00")
        return packs

    @property
    def missing(self) -> list[str]:
        """List the variables that must still be set before credits can be sold."""
        needed = {
            "CLAIMLINE_PACKS": self.packs,
            "STRIPE_API_KEY": self.stripe_api_key,
            "STRIPE_WEBHOOK_SECRET": self.stripe_webhook_secret,
        }
        return [name for name, value in needed.items() if not value]

    @property
    def for_sale(self) -> tuple[Pack, ...]:
        currency = self.currency.upper()
        pairs = [] if self.missing else [pack.split(":") for pack in self.packs]
        return tuple(
            Pack(id=f"{n}-for-{price}-{currency}", credits=int(n), price=price, currency=currency)
            for n, price in dict.fromkeys((n, Decimal(price)) for n, price in pairs)
        )
