"""A thousand purchases, while Stripe's events are repeated, reordered, lost and forged."""

import os
import random
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from unittest import mock

import httpx

from bench.drill.crowd import PATIENCE_SECONDS
from bench.drill.faults import Faults
from bench.drill.stages import Stage
from bench.harness import Row, scratch
from claimline.hosted.storage.records import ACCOUNTS, LEDGER
from tests.support.service import World
from tests.support.vendors.stripe import FakeStripe, signed

_PURCHASES, _BUYERS, _AT_ONCE = 1000, 100, 8
_PACKS = {"10-for-5.00-USD": 10, "50-for-19.99-USD": 50}
_FATES = {"paid": 70, "cleared": 6, "bounced": 3, "expired": 4, "left": 3}
_FATES |= {"refunded": 5, "refund failed": 2, "dispute lost": 4, "dispute won": 3}
_KEPT = {"paid", "cleared", "refund failed", "dispute won"}
_SECONDS_TO_SETTLE = 180


def purchases(staged: Callable, seed: int) -> Iterator[Row]:
    faults = Faults(seed)
    with scratch() as folder, World(folder) as world, FakeStripe() as stripe:
        settings = stripe.settings | {"PAYMENT_CHECK_SECONDS": "10", "CHECKOUTS": "100"}
        world.env |= {f"CLAIMLINE_{name}": value for name, value in settings.items()}
        with mock.patch.dict(os.environ), staged(folder, world, faults) as stage:
            shop = _Shop(stage, stripe, faults)
            with stage.storm(), ThreadPoolExecutor(1 + _AT_ONCE) as pool:
                # The other functions take no part in a purchase.
                working = [p for p in stage.processes if shop.takes_part(p.log.stem)]
                killer = pool.submit(faults.kill_in_turn, working or stage.processes)
                try:
                    bought = list(pool.map(shop.buy, range(_PURCHASES)))
                finally:
                    faults.calm.set()
                killer.result()
            paid = Counter[str]()
            for name, credits in bought:
                paid[name] += credits
            give_up = time.monotonic() + _SECONDS_TO_SETTLE
            while (wrong := shop.wrong_balances(paid)) and time.monotonic() < give_up:
                time.sleep(3)
    name = f"{staged.__name__} purchases"
    for what, count in ({"credits paid for": paid.total()} | faults.struck).items():
        if count:
            yield Row(f"{name}: {what}", f"{count:,}")
    yield Row(f"{name}: balances that are wrong", str(wrong), target="0", holds=not wrong)
    taken = shop.forgeries_taken
    yield Row(f"{name}: forged events accepted", str(taken), target="0", holds=not taken)


class _Shop:
    def __init__(self, stage: Stage, stripe: FakeStripe, faults: Faults) -> None:
        self._stage, self._stripe, self._faults = stage, stripe, faults
        self._buyers = {f"buyer-{n}": stage.account(f"buyer-{n}", 1) for n in range(_BUYERS)}
        self.forgeries_taken = 0

    @staticmethod
    def takes_part(function: str) -> bool:
        return function in ("accounts", "upkeep")

    def buy(self, number: int) -> tuple[str, int]:
        """Who bought, and the credits that they have paid for in the end."""
        chance = random.Random(f"{self._faults.seed}.{number}")
        name, pack = f"buyer-{number % _BUYERS}", chance.choice(sorted(_PACKS))
        [fate] = chance.choices(list(_FATES), list(_FATES.values()))
        checkout = self._checkout(name, pack)
        session = self._stripe.session(checkout)
        self._play(fate, checkout)
        ours = {session["id"], session["payment_intent"]} - {None}
        events = [
            event
            for event in list(self._stripe.events)
            if ours & {*map(event["data"]["object"].get, ("id", "payment_intent"))}
        ]
        events += [each for each in events if self._faults.strikes("events repeated", 0.3)]
        chance.shuffle(events)
        for event in events:
            if not self._faults.strikes("events lost", 0.1):
                self._deliver(signed(event))
        if self._faults.strikes("events forged", 0.1):
            claimed = deepcopy(session) | {"payment_status": "paid", "status": "complete"}
            event = {"id": f"evt_forged{number}", "object": "event", "data": {"object": claimed}}
            forged = signed(event | {"type": "checkout.session.completed"}, "whsec_guessed")
            self.forgeries_taken += self._deliver(forged)
        return name, _PACKS[pack] * (fate in _KEPT)

    def wrong_balances(self, paid: Counter[str]) -> int:
        store, lines = self._stage.backend.store, Counter[str]()
        for _, entry in LEDGER.scan(store):
            lines[entry.account_id] += entry.amount
        credits = {id: account.credits for id, account in ACCOUNTS.scan(store)}
        return sum(not credits[name] == lines[name] == 1 + paid[name] for name in self._buyers)

    def _play(self, fate: str, checkout: str) -> None:
        stripe = self._stripe
        if fate == "expired":
            stripe.expire(checkout)
        elif fate in ("cleared", "bounced"):
            stripe.pay(checkout, delayed=True)
            stripe.clear(checkout, succeeds=fate == "cleared")
        elif fate != "left":
            stripe.pay(checkout)
        if fate == "refunded":
            stripe.refund(checkout)
        elif fate == "refund failed":
            stripe.end(stripe.refund(checkout), "failed")
        elif fate.startswith("dispute"):
            stripe.end(stripe.dispute(checkout), fate.split()[1])

    def _checkout(self, name: str, pack: str) -> str:
        headers = self._buyers[name] | {"Idempotency-Key": uuid.uuid4().hex}
        give_up = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < give_up:
            with suppress(httpx.TransportError):
                answer = self._stage.service.request(
                    "POST", "/v1/payments/purchases", headers=headers, json={"pack": pack}
                )
                if answer.status_code < 500:
                    return answer.raise_for_status().json()["url"]
            time.sleep(0.3)
        raise TimeoutError("No checkout was opened.")

    def _deliver(self, request: dict) -> bool:
        """Once. Stripe would try again, but upkeep must not depend on that."""
        with suppress(httpx.TransportError):
            return self._stage.service.request("POST", "/v1/payments/webhook", **request).is_success
        return False
