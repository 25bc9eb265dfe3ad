"""Buying credits, and what is one's own."""

import pytest
from playwright.sync_api import expect

from tests.support.service import Hosted, captions, claim
from tests.support.vendors.stripe import FakeStripe
from tests.web.steps import assert_accessible, press, sign_in, token_of

TWO_FILES = """(text) => {
  const dataTransfer = new DataTransfer();
  for (const name of ["one.vtt", "two.vtt"]) dataTransfer.items.add(new File([text], name));
  dispatchEvent(new DragEvent("drop", {dataTransfer}));
}"""


@pytest.fixture(scope="module")
def stripe():
    with FakeStripe() as server:
        yield server


@pytest.fixture(scope="module")
def hosted(tmp_path_factory, stripe):
    with Hosted(tmp_path_factory.mktemp("shop"), **stripe.settings) as service:
        yield service


def choose(page, name):
    file = {"name": name, "mimeType": "text/vtt", "buffer": captions(1).encode()}
    page.locator(".drop input").set_input_files(file)


def test_a_pack_is_bought_and_spent_and_the_upload_deleted(page, site, hosted, stripe):
    sign_in(page, site, hosted.account("buyer"), "page=account")
    page.get_by_label("10 credits for").check()
    press(page, "Go to the payment")
    press(page, "Pay")
    # No event has been delivered.
    expect(page.get_by_text("Paid. Thank you.")).to_be_visible()

    page.goto(site)
    choose(page, "My talk.vtt")
    press(page, "Start the analysis")
    expect(page.locator(".progress")).to_be_visible()
    page.get_by_role("link", name="Account").click()
    expect(page.get_by_text("Being checked")).to_be_visible()
    hosted.pump()
    expect(page.get_by_text("Being checked")).to_have_count(0)
    expect(page.locator(".figure").first).to_have_text("9")
    assert_accessible(page)
    press(page, "Delete My talk")
    press(page, "Delete it for good")
    expect(page.get_by_text("You have had nothing analysed.")).to_be_visible()


def test_the_tab_with_the_file_follows_a_purchase_and_unpaid_ones_go(page, site, hosted, stripe):
    sign_in(page, site, hosted.account("short"))
    choose(page, "Short of credit.vtt")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Buy credits").click()
    shop = opened.value
    press(shop, "Go to the payment")
    shop.get_by_role("link", name="Back").click()
    expect(shop.get_by_role("heading", name="Your account")).to_be_visible()
    expect(shop.get_by_text("Not paid yet")).to_have_count(0)
    for paid in (False, True):
        press(shop, "Go to the payment")
        expect(shop.get_by_role("button", name="Pay", exact=True)).to_be_visible()
        if paid:
            stripe.pay(shop.url)
        shop.goto(f"{site}/#page=account")
        if not paid:
            press(shop, "Cancel the purchase")
        expect(shop.locator(".figure").first).to_have_text("10" if paid else "0")
        expect(shop.get_by_text("Not paid yet")).to_have_count(0)
    expect(page.get_by_text("You have 10.")).to_be_visible()


def test_a_pasted_script_is_kept_and_named_until_its_writer_signs_out(page, site, hosted):
    script, box = f"{claim(0)} {claim(2)}", page.locator("textarea")
    page.goto(site)
    page.get_by_text("Or paste a script").click()
    box.fill(script)
    press(page, "Sign in")
    page.get_by_label("Sign-in link or token").fill(token_of(hosted.account("writer", 1)))
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Account")).to_be_visible()
    press(page, "Français")
    press(page, "English")
    page.get_by_role("link", name="Transparency").click()
    expect(page.get_by_role("heading", name="Transparency")).to_be_visible()
    page.go_back()
    expect(box).to_have_value(script)
    page.locator(".drop input").set_input_files(
        {"name": "a", "mimeType": "audio/wav", "buffer": b"a"}
    )
    expect(page.get_by_text("That is sound or video.")).to_be_visible()
    page.reload()
    press(page, "Check the script")
    press(page, "Start the analysis")
    expect(page.locator(".progress")).to_be_visible()
    hosted.pump()
    page.get_by_role("link", name="Account").click()
    expect(page.get_by_role("button", name=f"Delete {claim(0)} The Aldmere…")).to_be_visible()
    # As to a tab that slept while another account signed in.
    session = {"token": token_of(hosted.account("another"))}
    page.evaluate("s => import('/js/stored.js').then(m => m.remember('session', s))", session)
    press(page, "Sign out")
    expect(box).to_have_value("")
    stored = page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "token" not in stored and "Aldmere" not in stored


def test_the_account_page_fits_a_phone_and_offers_no_key_that_is_not_taken(new_page, site, hosted):
    page, headers = new_page(width=320), hosted.account("p" * 40, 1000)
    hosted.analysed(headers, transcript=captions(1), title="A_long_file_name_" * 5)
    service = hosted.client.get("/v1/config").json() | {"own_keys": False}
    page.route("**/v1/config", lambda route: route.fulfill(json=service))
    sign_in(page, site, headers, "page=account")
    expect(page.locator(".score dt")).to_have_text(["Credits"])
    assert_accessible(page)
    press(page, "Français")
    expect(page.get_by_role("heading", name="Votre compte")).to_be_visible()
    assert_accessible(page)


@pytest.mark.parametrize("action", ["delete", "start"])
def test_a_page_never_acts_for_an_account_that_signed_in_elsewhere(page, site, hosted, action):
    first, second = (hosted.account(f"{name}-{action}", 1) for name in ("first", "second"))
    sign_in(page, site, first, "page=account" if action == "delete" else "")
    if action == "delete":
        press(page, "Delete my account")
    else:
        choose(page, "Talk.vtt")
        expect(page.locator(".estimate")).to_be_visible()
    # As the other tab would, but unannounced, as to a tab that was asleep.
    session = {"token": token_of(second)}
    page.evaluate("s => import('/js/stored.js').then(m => m.remember('session', s))", session)
    press(page, "Delete it for good" if action == "delete" else "Start the analysis")
    expect(page.get_by_text("Another account has signed in")).to_be_visible()
    assert hosted.credits(f"first-{action}") == hosted.credits(f"second-{action}") == 1


def test_a_file_outlives_signing_in_and_a_second_one_is_mentioned(page, site, hosted):
    page.goto(site)
    expect(page.locator(".drop")).to_be_visible()
    page.evaluate(TWO_FILES, captions(2))
    expect(page.get_by_text("only one.vtt was taken")).to_be_attached()
    page.get_by_label("Sign-in link or token").fill(token_of(hosted.account("late")))
    page.keyboard.press("Enter")
    expect(page.locator(".estimate h2")).to_have_text("one")
    expect(page.get_by_role("link", name="Buy credits")).to_be_visible()


def test_an_appeal_outlives_escape_and_a_lost_reply_and_checks_left_fall(page, site, hosted):
    ada = hosted.account("ada", 1)
    video_id = hosted.analysed(ada, url=hosted.world.video(1))["video"]["id"]
    sign_in(page, site, ada, f"video={video_id}")
    press(page.locator(".passage"), "Appeal")
    page.get_by_label("What is wrong?").fill("Another dam.")
    page.keyboard.press("Escape")
    press(page.locator(".passage"), "Appeal")
    expect(page.get_by_label("What is wrong?")).to_have_value("Another dam.")
    page.route("**/v1/appeals", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Send the appeal")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    page.get_by_label("What is wrong?").fill("Another dam, I mean.")
    press(page, "Send the appeal")
    expect(page.get_by_text("It is sent.")).to_be_visible()
    press(page, "Close")

    hosted.world.web.article("http://news.example/other", "Cheese", "Cheese is made in Norvik.")
    press(page, "Suggest a source")
    expect(page.get_by_text("Checks left today: 20.")).to_be_visible()
    page.get_by_label("Link to the publication").fill("http://news.example/other")
    press(page, "Check and add it")
    expect(page.get_by_text("Checks left today: 19.")).to_be_visible()
    thanks = "tier => import('/js/report/source.js').then(m => m.thanks({tier}))"
    assert "never gives a colour" in page.evaluate(thanks, 3)
