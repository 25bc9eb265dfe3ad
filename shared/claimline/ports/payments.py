"""Taking money. The buyer pays on the provider's own page, so no card reaches us.

Every method raises `Unavailable` when the provider cannot be reached, and `NotConfigured` when
it refuses the operator's key or prices.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, Protocol

from claimline.method.model import Model

PaymentState = Literal["open", "pending", "paid", "failed", "expired"]
"""`pending`: the buyer has finished, and their bank has not."""


class Pack(Model):
    id: str
    """Holds the price, so that a pack whose price has changed is no longer found."""
    credits: int
    price: Decimal
    currency: str


class Checkout(Model):
    id: str
    url: str


class Payment(Model):
    """A checkout as it stands now. Amounts are in the provider's own unit."""

    state: PaymentState
    amount: int = 0
    refunded: int = 0
    disputed: int = 0
    """What a bank has taken back, for now or for good."""


class PaymentEvent(Model):
    """A provider's notice that something has happened to a purchase.

    Ask `payment` for its state.
    """

    id: str
    purchase_id: str


class PaymentProvider(Protocol):
    def open_checkout(self, purchase_id: str, pack: Pack, paid_url: str, back_url: str) -> Checkout:
        """Create the page on which a pack is paid for. The provider is not told who is buying."""

    def close_checkout(self, checkout_id: str) -> None:
        """Close a checkout so that it can no longer be paid.

        Does nothing to one that is not open.
        """

    def payment(self, checkout_id: str) -> Payment | None:
        """Fetch a checkout's current state, or return None for a test checkout that was made under
        another key.
        """

    def event_in(self, body: bytes, signature: str) -> PaymentEvent | None:
        """Read the event in a webhook's body, or return None if it is about no purchase.

        Raises `BadInput` unless the provider signed it.
        """

    def events_since(self, time: float) -> Iterator[PaymentEvent]:
        """Yield the provider's events since a time, whether or not they were delivered."""
