"""An account that buys credits."""

import itertools

TEN = "10-for-5.00-USD"
_names = (f"buyer-{number}" for number in itertools.count())


class Buyer:
    def __init__(self, hosted):
        self.hosted, self.name = hosted, next(_names)
        self.headers = hosted.account(self.name)

    def ask(self, body=None, **headers):
        return self.hosted.client.post(
            "/v1/payments/purchases", json=body or {"pack": TEN}, headers=self.headers | headers
        )

    def checkout(self):
        return self.ask().raise_for_status().json()["url"]

    def get(self, path):
        return self.hosted.client.get(path, headers=self.headers).raise_for_status().json()

    @property
    def credits(self):
        return self.get("/v1/me")["credits"]

    @property
    def states(self):
        return [each["state"] for each in self.get("/v1/payments/purchases")["purchases"]]

    @property
    def lines(self):
        return [(e["kind"], e["amount"]) for e in reversed(self.get("/v1/me/ledger")["entries"])]
