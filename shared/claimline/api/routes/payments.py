"""Buying credits."""

from datetime import UTC, datetime
from typing import Annotated, Self

from fastapi import APIRouter, Header, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from claimline.api.dependencies import Body, Id, IdempotencyKey, SignedIn, provided
from claimline.api.origin import Site
from claimline.hosted.billing.purchases import Purchase, Purchases
from claimline.method.model import Model
from claimline.ports.payments import Pack, PaymentState

router = APIRouter(prefix="/v1/payments", tags=["payments"])

ThePurchases = Annotated[Purchases, provided(lambda service: service.purchases)]


class Packs(Model):
    packs: tuple[Pack, ...]


class WantedPack(Body):
    pack: str = Field(max_length=100, description="A pack's `id`.")


class Bought(Model):
    id: str
    pack: Pack
    at: datetime
    state: PaymentState
    refunded: bool
    disputed: bool
    credits: int
    """What it has added to the balance, after any refund or dispute."""
    url: str | None
    """Where to pay, while it is open."""

    @classmethod
    def of(cls, purchase: Purchase) -> Self:
        payment = purchase.payment
        return cls(
            id=purchase.id,
            pack=purchase.pack,
            at=datetime.fromtimestamp(purchase.created_at, UTC),
            state=payment.state,
            refunded=payment.refunded > 0,
            disputed=payment.disputed > 0,
            credits=purchase.credited,
            url=purchase.checkout.url if payment.state == "open" else None,
        )


class PurchaseList(Model):
    purchases: list[Bought]


@router.get("/packs")
def packs(purchases: ThePurchases) -> Packs:
    """List the packs of credits for sale. Where payments are off there are none."""
    return Packs(packs=purchases.packs)


@router.post("/purchases", status_code=201)
def buy_pack(
    purchases: ThePurchases, who: SignedIn, body: WantedPack, site: Site, key: IdempotencyKey = None
) -> Bought:
    """Open a checkout, and send the buyer to its `url`. Credits come once it is paid."""
    return Bought.of(purchases.begin(who, body.pack, site, key))


@router.get("/purchases")
def my_purchases(purchases: ThePurchases, who: SignedIn) -> PurchaseList:
    """List your purchases, newest first. Asking grants nothing."""
    return PurchaseList(purchases=[Bought.of(each) for each in purchases.of(who.id)])


@router.post("/purchases/{purchase_id}/refresh")
def refresh_purchase(purchases: ThePurchases, who: SignedIn, purchase_id: Id) -> Bought:
    """Have the server ask Stripe how an open purchase stands, without waiting for its event."""
    return Bought.of(purchases.refresh(who, purchase_id))


@router.post("/purchases/{purchase_id}/abandon")
def abandon_purchase(purchases: ThePurchases, who: SignedIn, purchase_id: Id) -> Bought:
    """Close a purchase's checkout. One that has been paid stays paid."""
    return Bought.of(purchases.refresh(who, purchase_id, abandon=True))


@router.post("/webhook", status_code=204)
async def payment_event(
    purchases: ThePurchases,
    request: Request,
    signature: Annotated[str, Header(alias="Stripe-Signature", max_length=2048)] = "",
) -> None:
    """Receive a webhook's event from Stripe, which signs the body."""
    await run_in_threadpool(purchases.receive, await request.body(), signature)
