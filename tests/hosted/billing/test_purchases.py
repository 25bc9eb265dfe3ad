"""Buying credits, with Stripe's real SDK."""

import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from claimline.backends.stripe_checkout import EVENTS, StripeCheckout
from claimline.errors import NotConfigured
from claimline.hosted.billing.purchases import PURCHASES
from claimline.hosted.storage.records import ACCOUNTS
from claimline.method.constants import DAY, HOUR
from claimline.ports.payments import Pack
from claimline.settings.payments import PaymentSettings
from claimline.tools.doctor import tried
from claimline.wiring.payments import status
from tests.support.buyer import TEN, Buyer
from tests.support.loopback import Reply
from tests.support.public_data import ROOT
from tests.support.service import Hosted, assert_books_balance
from tests.support.vendors.stripe import KEY, SECRET, FakeStripe, signed

WEBHOOK = "/v1/payments/webhook"


@pytest.fixture(scope="module")
def stripe():
    with FakeStripe() as server:
        yield server


@pytest.fixture(scope="module", params=["local", "cloud"])
def shop(request, tmp_path_factory, stripe):
    with Hosted(tmp_path_factory.mktemp("shop"), request.param, **stripe.settings) as hosted:
        stripe.now = hosted.service.now
        stripe.events.clear()
        yield hosted


on_one_back_end = pytest.mark.parametrize("shop", ["local"], indirect=True)


@pytest.fixture
def buyer(shop, stripe):
    stripe.unsent()
    return Buyer(shop)


@pytest.fixture
def deliver(shop, stripe):
    def send(events=None):
        for event in stripe.unsent() if events is None else events:
            assert shop.client.post(WEBHOOK, **signed(event)).status_code == 204

    return send


def test_only_the_signed_event_grants_and_only_once(shop, stripe, buyer, deliver):
    checkout = buyer.checkout()
    assert (stripe.session(checkout)["amount_total"], buyer.states) == (500, ["open"])
    stripe.pay(checkout)
    assert (buyer.credits, buyer.states) == (0, ["open"])
    [event] = stripe.unsent()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(deliver, [[event]] * 4))
    asked = len(stripe.requests)
    deliver([event])
    assert (buyer.lines, buyer.states) == ([("purchase", 10)], ["paid"])
    assert len(stripe.requests) == asked
    assert not any(buyer.name in repr(request) for request in stripe.requests)


@on_one_back_end
def test_a_forged_event_grants_nothing(shop, stripe, buyer, deliver):
    checkout = buyer.checkout()
    stripe.pay(checkout)
    [event] = stripe.unsent()
    good = signed(event)
    for forged in (
        signed(event, "whsec_guessed"),
        signed(event, age=HOUR),
        good | {"content": good["content"] + " "},
        good | {"content": b"\xff"},
        good | {"headers": {}},
        good | {"headers": {"Stripe-Signature": b"t=1,v1=\xe9,secret=wh****"}},
    ):
        answer = shop.client.post(WEBHOOK, **forged)
        assert (answer.json()["code"], SECRET[-4:] in answer.text) == ("bad_signature", False)
    assert buyer.credits == 0


@on_one_back_end
def test_even_a_leaked_secret_buys_nothing_since_stripe_is_asked(stripe, buyer, deliver):
    session = stripe.session(buyer.checkout()) | {"status": "complete", "payment_status": "paid"}
    kind = "checkout.session.completed"
    deliver([{"id": "evt_x", "object": "event", "type": kind, "data": {"object": session}}])
    assert (buyer.credits, buyer.states) == (0, ["open"])


@on_one_back_end
def test_events_about_other_sales_are_accepted_and_ignored(buyer, deliver):
    others = {
        "checkout.session.completed": {"object": "checkout.session", "metadata": None},
        "refund.created": {"object": "refund", "payment_intent": "pi_other"},
        "refund.updated": {"object": "refund", "payment_intent": None},
        "balance.available": {"object": "balance"},
    }
    deliver({"id": "evt_y", "type": k, "data": {"object": v}} for k, v in others.items())
    assert buyer.lines == []


@on_one_back_end
def test_the_order_of_events_does_not_matter(shop, stripe, deliver):
    for order in itertools.permutations(range(3)):
        buyer = Buyer(shop)
        checkout = buyer.checkout()
        stripe.unsent()
        stripe.pay(checkout, delayed=True)
        stripe.clear(checkout)
        stripe.refund(checkout, 120)
        events = stripe.unsent()
        deliver(events[at] for at in order)
        assert buyer.credits == 7


@on_one_back_end
@pytest.mark.parametrize(
    ("succeeds", "state", "credits"), [(True, "paid", 10), (False, "failed", 0)]
)
def test_a_delayed_payment_counts_when_it_clears(stripe, buyer, deliver, succeeds, state, credits):
    checkout = buyer.checkout()
    stripe.pay(checkout, delayed=True)
    deliver()
    assert (buyer.states, buyer.credits) == (["pending"], 0)
    stripe.clear(checkout, succeeds=succeeds)
    deliver()
    assert (buyer.states, buyer.credits) == ([state], credits)


@on_one_back_end
def test_refunds_take_back_their_share_and_a_failed_one_gives_it_again(stripe, buyer, deliver):
    checkout = buyer.checkout()
    stripe.pay(checkout)
    deliver()
    stripe.refund(checkout, 101)
    deliver()
    rest = stripe.refund(checkout, 399)
    deliver()
    stripe.end(rest, "failed")
    deliver()
    assert buyer.lines == [
        ("purchase", 10),
        ("reversal", -3),
        ("reversal", -7),
        ("reinstatement", 7),
    ]


@on_one_back_end
@pytest.mark.parametrize(
    ("status", "moved", "credits"),
    [
        ("needs_response", -500, 0),
        ("lost", -500, 0),
        ("appeal_under_review", -500, 0),
        ("prevented", -500, 0),
        ("prevented", 0, 10),
        ("warning_needs_response", 0, 10),
        ("won", 0, 10),
    ],
)
def test_a_dispute_costs_the_credits_while_it_costs_the_money(
    stripe, buyer, deliver, status, moved, credits
):
    checkout = buyer.checkout()
    stripe.pay(checkout)
    deliver()
    stripe.dispute(checkout, status, balance_transactions=[{"amount": moved}])
    deliver()
    assert buyer.credits == credits


def test_a_negative_balance_blocks_only_new_analyses(shop, stripe, buyer, deliver):
    checkout, link = buyer.checkout(), shop.world.video(1)
    stripe.pay(checkout)
    deliver()
    started = shop.start(buyer.headers, url=link).json()
    dispute = stripe.dispute(checkout)
    deliver()
    shop.pump()
    assert (buyer.credits, shop.status(started["id"])["status"]) == (-1, "complete")

    new = shop.world.video(1)
    for way in ({}, {"gemini_key": "a-users-own-key"}):
        assert shop.start(buyer.headers, url=new, **way).json()["code"] == "no_credits"
    assert shop.start(buyer.headers, url=link).status_code == 200
    source = shop.report(started["video_id"])["passages"][0]["sources"][0]["id"]
    for method, path, body in (
        ("PUT", f"/v1/votes/{source}", {"value": 1}),
        ("POST", "/v1/checks", {"claim": "The Aldmere dam number 1000 is 50 metres tall."}),
        ("POST", "/v1/payments/purchases", {"pack": TEN}),
    ):
        shop.client.request(method, path, json=body, headers=buyer.headers).raise_for_status()
    stripe.end(dispute, "won")
    deliver()
    shop.analysed(buyer.headers, url=new)
    assert buyer.credits == 8
    assert_books_balance(shop.service.store)


def test_upkeep_finds_a_payment_and_a_refund_whose_events_were_lost(shop, stripe, buyer):
    checkout = buyer.checkout()
    stripe.pay(checkout)
    shop.upkeep(after=601)
    assert buyer.credits == 10
    shop.upkeep(after=HOUR)
    stripe.refund(checkout)
    asked = len(stripe.requests)
    shop.upkeep(after=30)
    assert (buyer.credits, len(stripe.requests)) == (10, asked)
    shop.upkeep(after=600)
    assert buyer.credits == 0


@on_one_back_end
def test_upkeep_asks_about_a_checkout_that_no_event_ever_ends(shop, stripe, buyer):
    paid, left = buyer.checkout(), buyer.checkout()
    stripe.pay(paid)
    stripe.expire(left)
    del stripe.events[-2:]
    shop.upkeep(after=2 * DAY)
    assert (sorted(buyer.states), buyer.credits) == (["expired", "paid"], 10)
    shop.upkeep(after=31 * DAY)
    assert buyer.states == ["paid"]


@on_one_back_end
def test_a_slow_look_at_a_payment_cannot_undo_a_later_one(
    shop, stripe, buyer, deliver, monkeypatch
):
    checkout = buyer.checkout()
    stripe.pay(checkout)
    provider = shop.service.payments

    def overtaken(checkout_id):
        monkeypatch.undo()
        before = provider.payment(checkout_id)
        stripe.refund(checkout)
        deliver()
        return before

    monkeypatch.setattr(provider, "payment", overtaken)
    deliver()
    assert (buyer.states, buyer.credits) == (["paid"], 0)


@on_one_back_end
def test_an_outage_at_stripe_loses_nothing(shop, stripe, buyer, monkeypatch):
    stripe.pay(buyer.checkout())
    [event] = stripe.unsent()
    with monkeypatch.context() as outage:
        outage.setattr(stripe, "answer", lambda _: Reply("", 500, {"Stripe-Should-Retry": "false"}))
        assert shop.client.post(WEBHOOK, **signed(event)).status_code == 503
        assert (buyer.ask().status_code, buyer.states) == (503, ["open"])
    shop.upkeep(after=601)
    assert buyer.credits == 10


@on_one_back_end
def test_the_price_is_the_servers_and_a_retry_opens_one_checkout(shop, buyer):
    assert [p["price"] for p in buyer.get("/v1/payments/packs")["packs"]] == ["5.00", "19.99"]
    assert buyer.ask({"pack": TEN, "price": "0.50"}).status_code == 422
    assert buyer.ask({"pack": "10-for-0.50-USD"}).json()["code"] == "no_such_pack"
    first, again = (buyer.ask(**{"Idempotency-Key": "k"}).json() for _ in range(2))
    assert (first, buyer.states) == (again, ["open"])
    assert [buyer.ask().status_code for _ in range(20)] == [201] * 19 + [429]


@on_one_back_end
def test_a_deleted_account_cannot_be_paid_for_nor_brought_back(
    shop, stripe, buyer, deliver, caplog
):
    unpaid, slow = buyer.checkout(), buyer.checkout()
    stripe.pay(slow, delayed=True)
    deliver()
    exported = buyer.get("/v1/me/export")["purchases"]
    assert sorted(each["payment"]["state"] for each in exported) == ["open", "pending"]
    shop.client.delete("/v1/me", headers=buyer.headers).raise_for_status()
    assert stripe.session(unpaid)["status"] == "expired"
    stripe.clear(slow)
    deliver()
    assert ACCOUNTS.get(shop.service.store, buyer.name) is None
    assert buyer.name not in repr(list(PURCHASES.scan(shop.service.store)))
    assert "Refund it" in caplog.text


@pytest.mark.parametrize(
    ("price", "currency", "amount"),
    [("19.99", "EUR", 1999), ("500", "JPY", 500), ("500", "ISK", 50000), ("1.25", "KWD", 1250)],
)
def test_a_price_is_sent_in_stripes_unit(stripe, price, currency, amount):
    pack = Pack(id="", credits=1, price=Decimal(price), currency=currency)
    checkout = StripeCheckout(KEY, SECRET, stripe.url).open_checkout("p", pack, "a", "b")
    assert stripe.session(checkout.id)["amount_total"] == amount


@pytest.mark.parametrize("packs", ["10", "10:0", "0:5", "10:5.001", "10:$5", "10:5,50", "10:-5"])
def test_a_misspelt_pack_is_refused(monkeypatch, packs):
    monkeypatch.setenv("CLAIMLINE_PACKS", packs)
    with pytest.raises(NotConfigured, match="CLAIMLINE_PACKS"):
        PaymentSettings.load()


def test_doctor_says_what_is_missing_and_tries_the_key_and_the_prices(stripe):
    def doctor(**changes):
        settings = {name.lower(): value for name, value in stripe.settings.items()} | changes
        return tried(*status(PaymentSettings(**settings), offline=False))

    off = doctor(stripe_webhook_secret=None)
    assert (off.configured, off.detail) == (False, "To sell credits, set STRIPE_WEBHOOK_SECRET.")
    assert doctor().works and list(stripe.sessions.values())[-1]["status"] == "expired"
    assert "(amount_too_small). The amount is too small." in doctor(packs="1:0.10").detail
    refused = doctor(stripe_api_key="sk_test_wrong")
    assert (refused.works, "wrong" in refused.detail) == (False, False)


def test_a_buyer_need_not_wait_for_a_late_event_and_can_abandon_only_what_is_unpaid(
    shop, stripe, buyer, deliver
):
    def ask(who, purchase, action):
        path = f"/v1/payments/purchases/{purchase['id']}/{action}"
        return shop.client.post(path, headers=who.headers)

    paid, also_paid, left = (buyer.ask().json() for _ in range(3))
    assert (ask(buyer, paid, "refresh").json()["state"], buyer.credits) == ("open", 0)
    for each in (paid, also_paid):
        stripe.pay(each["url"])
    assert ask(Buyer(shop), left, "abandon").status_code == 404
    assert ask(buyer, paid, "refresh").json()["state"] == "paid"
    assert ask(buyer, also_paid, "abandon").json()["state"] == "paid"
    assert ask(buyer, left, "abandon").json()["state"] == "expired"
    deliver()
    assert buyer.lines == [("purchase", 10)] * 2


def test_payments_are_off_by_default_and_their_sdk_is_not_loaded(tmp_path):
    code = """
import sys
from fastapi.testclient import TestClient
from claimline.api.app import create_app
from claimline.wiring.service import Service
service = Service(backend="local")
client = TestClient(create_app(service, ["accounts"]))
assert client.get("/v1/payments/packs").json() == {"packs": []}
assert client.post("/v1/payments/webhook").json()["code"] == "payments_off"
assert not list(service.purchases.jobs()) and "stripe" not in sys.modules
"""
    clean = {"CLAIMLINE_DATA_DIR": str(tmp_path), "PYTHONPATH": str(ROOT / "shared")}
    subprocess.run([sys.executable, "-c", code], check=True, env=clean)


def test_the_manual_names_every_event_that_the_webhook_needs():
    manual = (ROOT / "docs" / "payments.md").read_text()
    assert [event for event in EVENTS if event not in manual] == []
