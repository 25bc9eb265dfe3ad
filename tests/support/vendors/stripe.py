"""Stripe on loopback, for its real SDK: Checkout, refunds, disputes, events and a page to pay on.

    with FakeStripe() as stripe, Hosted(folder, **stripe.settings) as hosted:
        stripe.pay(purchase["url"])       # or `delayed=True`, then `clear`; `refund`; `dispute`
        for event in stripe.unsent():
            hosted.client.post("/v1/payments/webhook", **signed(event))

It follows Stripe's documentation and the SDK's types. localstripe has no Checkout. Like a new
account it has Managed Payments on, and `LIVE_KEY` sees nothing that `KEY` made, nor the reverse.
"""

import hashlib
import hmac
import itertools
import json
import threading
import time
from copy import deepcopy
from urllib.parse import parse_qsl

from tests.support.loopback import Loopback, Reply

KEY, SECRET = "sk_test_fictional", "whsec_fictional"
LIVE_KEY = "sk_live_fictional"
PACKS = "10:5.00,50:19.99"
_PAGE = """<!doctype html><html lang="en"><title>A stand-in for Checkout</title>
<link rel="icon" href="data:,"><h1>{amount_total} {currency}</h1>
<form method="post"><button>Pay</button></form><a href="{cancel_url}">Back</a>"""


def signed(event, secret=SECRET, age=0):
    """The `content` and `headers` of a webhook's request."""
    body, at = json.dumps(event), int(time.time() - age)
    mac = hmac.new(secret.encode(), f"{at}.{body}".encode(), hashlib.sha256).hexdigest()
    headers = {"Stripe-Signature": f"t={at},v1={mac}", "Content-Type": "application/json"}
    return {"content": body, "headers": headers}


def _error(status, message, **more):
    return Reply({"error": {"type": "invalid_request_error", "message": message} | more}, status)


class FakeStripe(Loopback):
    """A checkout is named by its id or its address. `on_event` is called with each new event."""

    def __init__(self):
        super().__init__(self._answer, keep_open=True)
        self.sessions, self.intents, self.events = {}, {}, []
        self.on_event = lambda event: None
        self.now = time.time
        self._attached = {"refunds": {}, "disputes": {}}
        self._replies, self._sent = {}, 0
        self._numbers = itertools.count(1)
        self._lock = threading.RLock()
        self.settings = {
            "PACKS": PACKS,
            "STRIPE_API_KEY": KEY,
            "STRIPE_WEBHOOK_SECRET": SECRET,
            "STRIPE_BASE_URL": self.url,
        }

    def session(self, checkout):
        return self.sessions[checkout.rpartition("/")[2]]

    def unsent(self):
        events, self._sent = self.events[self._sent :], len(self.events)
        return events

    def pay(self, checkout, *, delayed=False):
        with self._lock:
            session = self.session(checkout)
            assert session["status"] == "open"
            intent = self._new("pi", "payment_intent", amount=session["amount_total"])
            intent |= {"status": "processing" if delayed else "succeeded", "session": session["id"]}
            self.intents[intent["id"]] = intent
            session.update(status="complete", url=None, payment_intent=intent["id"])
            session["payment_status"] = "unpaid" if delayed else "paid"
            self._emit("checkout.session.completed", session)

    def clear(self, checkout, *, succeeds=True):
        with self._lock:
            session = self.session(checkout)
            status = "succeeded" if succeeds else "requires_payment_method"
            self.intents[session["payment_intent"]]["status"] = status
            session["payment_status"] = "paid" if succeeds else "unpaid"
            outcome = "succeeded" if succeeds else "failed"
            self._emit(f"checkout.session.async_payment_{outcome}", session)

    def expire(self, checkout):
        with self._lock:
            self.session(checkout).update(status="expired", url=None)
            self._emit("checkout.session.expired", self.session(checkout))

    def refund(self, checkout, amount=None):
        return self._attach("refund", "refund.created", checkout, amount, status="succeeded")

    def dispute(self, checkout, status="needs_response", **more):
        fields = {"status": status, "balance_transactions": []} | more
        return self._attach("dispute", "charge.dispute.created", checkout, None, **fields)

    def end(self, refund_or_dispute, status):
        with self._lock:
            refund_or_dispute["status"] = status
            refund = refund_or_dispute["object"] == "refund"
            self._emit("refund.failed" if refund else "charge.dispute.closed", refund_or_dispute)

    def _attach(self, kind, event, checkout, amount, **fields):
        with self._lock:
            session = self.session(checkout)
            intent, amount = session["payment_intent"], amount or session["amount_total"]
            made = self._new(kind[:2], kind, payment_intent=intent, amount=amount, **fields)
            self._attached[f"{kind}s"].setdefault(intent, []).append(made)
            self._emit(event, made)
            return made

    def _new(self, prefix, kind, **fields):
        return {"id": f"{prefix}_{next(self._numbers)}", "object": kind} | fields

    def _emit(self, kind, subject):
        event = self._new("evt", "event", type=kind, created=int(self.now()))
        event["data"] = {"object": deepcopy(subject)}
        self.events.append(event)
        self.on_event(event)

    def _answer(self, request):
        if request.path.startswith("/pay/"):
            session = self.session(request.path)
            if request.method == "GET":
                return Reply(_PAGE.format_map(session))
            self.pay(request.path)
            return Reply("", 303, {"Location": session["success_url"]})
        mode = {f"Bearer {KEY}": "test", f"Bearer {LIVE_KEY}": "live"}.get(
            request.headers["Authorization"]
        )
        if mode is None:
            return _error(401, f"Invalid API Key provided: {request.headers['Authorization']}")
        if "/cs_" in request.path and f"/cs_{mode}_" not in request.path:
            why = f"No such checkout.session, though one exists outside {mode} mode."
            return _error(404, why, code="resource_missing")
        with self._lock:
            if request.method == "GET":
                return deepcopy(self._read(request.path, request.query))
            key = request.headers["Idempotency-Key"]
            if key not in self._replies:
                form = dict(parse_qsl(request.body.decode()))
                self._replies[key] = deepcopy(self._write(request.path, form, mode))
            return self._replies[key]

    def _write(self, path, form, mode):
        match path.split("/")[2:]:
            case ["checkout", "sessions"]:
                return self._create(form, mode)
            case ["checkout", "sessions", id, "expire"] if self.sessions[id]["status"] == "open":
                self.expire(id)
                return Reply(self.sessions[id])
        return _error(400, "That cannot be done.")

    def _create(self, form, mode):
        from stripe.params.checkout import SessionCreateParams

        if unknown := {name.split("[")[0] for name in form} - {
            *SessionCreateParams.__annotations__
        }:
            return _error(400, "Received unknown parameter.", param=min(unknown))
        named = form.get("line_items[0][price_data][product_data][name]")
        if form.get("mode") != "payment" or not named:
            return _error(400, "Missing required param.", code="parameter_missing")
        taxed = "line_items[0][price_data][product_data][tax_code]" in form
        if form.get("managed_payments[enabled]") != "false" and not taxed:
            return _error(400, "Managed Payments needs a tax code.", param="line_items[0]")
        unit = int(form["line_items[0][price_data][unit_amount]"])
        if unit < 50:
            return _error(400, "The amount is too small.", code="amount_too_small")
        session = self._new(
            f"cs_{mode}", "checkout.session", status="open", payment_status="unpaid"
        )
        session |= {
            "url": f"{self.url}/pay/{session['id']}",
            "amount_total": unit * int(form["line_items[0][quantity]"]),
            "currency": form["line_items[0][price_data][currency]"],
            "metadata": {k[9:-1]: v for k, v in form.items() if k.startswith("metadata[")},
            "payment_intent": None,
            "success_url": form["success_url"],
            "cancel_url": form["cancel_url"],
        }
        self.sessions[session["id"]] = session
        return Reply(session)

    def _read(self, path, query):
        match path.split("/")[2:]:
            case ["checkout", "sessions", id] if id in self.sessions:
                session = dict(self.sessions[id])
                if query.get("expand[0]") == "payment_intent":
                    session["payment_intent"] = self.intents.get(session["payment_intent"])
                return Reply(session)
            case ["checkout", "sessions"]:
                intent = self.intents.get(query["payment_intent"])
                return _list(path, query, [self.sessions[intent["session"]]] if intent else [])
            case ["refunds" | "disputes" as kind]:
                return _list(path, query, self._attached[kind].get(query["payment_intent"], []))
            case ["events"]:
                kinds = {value for name, value in query.items() if name.startswith("types[")}
                since = int(query["created[gte]"])
                assert len(kinds) <= 20
                found = [e for e in self.events if e["type"] in kinds and e["created"] >= since]
                return _list(path, query, found)
        return _error(404, "No such thing.", code="resource_missing")


def _list(path, query, oldest_first):
    found, limit = oldest_first[::-1], int(query.get("limit", 10))
    if after := query.get("starting_after"):
        found = found[[each["id"] for each in found].index(after) + 1 :]
    page = {"data": found[:limit], "has_more": len(found) > limit}
    return Reply({"object": "list", "url": path} | page)
