"""What happens when the operator's Stripe key is refused, or changed."""

import pytest

from claimline.hosted.billing.purchases import PURCHASES
from claimline.method.constants import DAY, HOUR
from tests.support.buyer import Buyer
from tests.support.functions import Served
from tests.support.loopback import Reply
from tests.support.service import Hosted, World
from tests.support.vendors.stripe import KEY, LIVE_KEY, FakeStripe


def test_stripes_explanation_is_logged_without_the_key(tmp_path, caplog):
    said = {"type": "invalid_request_error", "message": "The key 'rk_live_****abcd' may not write."}
    with FakeStripe() as stripe, Hosted(tmp_path, **stripe.settings) as hosted:
        stripe.answer = lambda _: Reply({"error": said}, 403)
        assert Buyer(hosted).ask().json()["code"] == "payments_broken"
    [logged] = [r for r in caplog.records if vars(r).get("event") == "payments_refused"]
    assert logged.getMessage().endswith("The key '[the key]' may not write.")


@pytest.mark.parametrize(
    ("before", "after", "state"), [(KEY, LIVE_KEY, "expired"), (LIVE_KEY, KEY, "open")]
)
def test_a_change_of_key_ends_a_test_checkout_and_never_a_live_one(tmp_path, before, after, state):
    with FakeStripe() as stripe:
        with Hosted(tmp_path, **stripe.settings | {"STRIPE_API_KEY": before}) as hosted:
            Buyer(hosted).checkout()
        with Hosted(tmp_path, **stripe.settings | {"STRIPE_API_KEY": after}) as hosted:
            hosted.upkeep(after=DAY + 2 * HOUR)
            [(_, purchase)] = PURCHASES.scan(hosted.service.store)
    assert (purchase.payment.state, purchase.due_at is None) == (state, state == "expired")


def test_serve_says_that_offline_turns_payments_off(tmp_path):
    with World(tmp_path) as world, FakeStripe() as stripe:
        selling = {f"CLAIMLINE_{name}": str(value) for name, value in stripe.settings.items()}
        chat = {"CLAIMLINE_OPENAI_BASE_URL": world.gemini.url, "CLAIMLINE_OPENAI_MODEL": "any"}
        with Served(tmp_path, selling | chat, "--offline", "--engine", "openai") as served:
            assert "Payments are off, since --offline" in served.process.log.read_text()
