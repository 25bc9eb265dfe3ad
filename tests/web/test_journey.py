"""From a pasted link to a public correction, against `claimline serve` in its own process."""

import pytest
from playwright.sync_api import expect

from tests.support.functions import Served
from tests.support.samples.reports import MARKUP
from tests.support.service import World, claim
from tests.web.steps import assert_accessible, assert_markup_is_inert, press, sign_in, token_of

ARTICLE = "http://news.example/dams"


@pytest.fixture
def world(tmp_path):
    with World(tmp_path) as running:
        running.web.article(ARTICLE, "A visit to the dam", claim(0))
        yield running


@pytest.fixture
def served(tmp_path, world):
    with Served(tmp_path, world.env | {"CLAIMLINE_PUBLISH_SECONDS": "0.1"}) as running:
        yield running


def test_analyse_read_check_suggest_vote_appeal_and_moderate(new_page, world, served):
    reader, owner = new_page(), new_page()
    token = token_of(served.account("ada", credits=3, adult=False))
    analyse(reader, served.url, world.video(3, title="Three dams"), token)
    read(reader)
    check_a_moment(reader)
    suggest(reader)

    sign_in(owner, served.url, served.owner)
    assert "token" not in owner.url
    owner.get_by_role("link", name="Three dams").click()
    vote(owner)

    appeal(reader)
    moderate(owner)
    see_the_outcome(reader)


def analyse(page, site, link, token):
    page.goto(site)
    expect(page.get_by_text("No public reports yet.")).to_be_visible()
    page.get_by_label("Link to a video").fill(link)
    press(page, "Check it")
    page.get_by_label("Sign-in link or token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator(".estimate")).to_contain_text("This costs 1 credit. You have 3.")
    assert_accessible(page)
    press(page, "Start the analysis")


def read(page):
    expect(page.locator(".score")).to_contain_text("2 supporting sources ÷ 6 expected")
    expect(page.locator(".progress")).to_have_count(0)
    contradicted = page.locator(".passage").nth(1)
    expect(contradicted.locator(".label")).to_have_text("!Contradicted")
    expect(contradicted.locator("blockquote")).to_have_text(claim(1, 999))
    assert "#:~:text=" in contradicted.get_by_role("link", name="Survey").get_attribute("href")
    page.get_by_role("link", name="Observed").click()
    expect(page.locator(".panel:visible .row")).to_have_count(3)
    press(page, "Export or print")
    with page.expect_download() as saving:
        page.get_by_role("link", name="CSV").click()
    assert claim(1, 999) in saving.value.path().read_text("utf-8")
    press(page, "Close")
    page.get_by_role("link", name="Verified").click()


def check_a_moment(page):
    page.get_by_role("link", name="Go to 0:20").click()
    press(page, "Was that true?")
    box = page.get_by_role("dialog")
    expect(box.get_by_label(claim(1))).to_be_checked()
    press(box, "Check this claim")
    expect(box.locator(".card")).to_contain_text("Verdict: false")
    expect(box.locator("blockquote")).to_have_text(claim(1, 999))
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Was that true?")).to_be_focused()


def suggest(page):
    press(page.locator(".passage").first, "Suggest a source")
    box = page.get_by_role("dialog")
    box.get_by_label("I am 18 or older.").check()
    press(box, "Confirm")
    box.get_by_label("Link to the publication").fill("https://unknown.example/dams")
    press(box, "Check and add it")
    expect(box.get_by_role("alert")).to_contain_text("not an approved publisher")
    assert_accessible(page)
    box.get_by_label("Link to the publication").fill(ARTICLE)
    press(box, "Check and add it")
    expect(box.locator("blockquote")).to_have_text(claim(0))
    press(box, "Close")
    added = page.locator(".passage .community")
    expect(added).to_contain_text("Not counted")
    expect(added).to_contain_text("You suggested this source.")


def vote(page):
    added = page.locator(".community")
    press(added, "Good source · 0")
    expect(added.get_by_role("button", name="Good source · 1", pressed=True)).to_be_focused()
    expect(page.locator(".score")).to_contain_text("3 supporting sources ÷ 6 expected")
    page.reload()
    expect(added.get_by_role("button", name="Good source · 1", pressed=True)).to_be_visible()


def appeal(page):
    press(page.locator(".passage").nth(1), "Appeal")
    page.get_by_label("An educator").check()
    page.get_by_label("What is wrong?").fill(MARKUP)
    press(page, "Send the appeal")
    page.get_by_role("link", name="The outcome will be in your account.").click()
    expect(page.locator(".entry").last).to_contain_text("Waiting for a moderator")


def moderate(page):
    page.get_by_role("link", name="Moderation").click()
    expect(page.locator(".entry .message")).to_have_text(MARKUP)
    expect(page.locator(".entry")).to_contain_text("Appeal from an educator")
    assert_markup_is_inert(page)
    assert_accessible(page)
    page.get_by_role("link", name=claim(1)).click()
    press(page.locator(".passage[aria-current]"), "Review the source")
    press(page, "Remove the source")
    page.get_by_role("dialog", name="Remove the source").get_by_label("Reason").fill("Another dam.")
    press(page.get_by_role("dialog", name="Remove the source"), "Remove the source")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="Moderation").click()
    expect(page.get_by_text("Source removed")).to_be_visible()
    press(page, "Decide")
    page.get_by_label("Uphold").check()
    page.get_by_label("Reply to the sender").fill(f"You are right. {MARKUP}")
    page.get_by_label("Public correction").fill("The survey was of another dam.")
    press(page, "Close the case")
    expect(page.get_by_text("Nothing is waiting.")).to_be_visible()
    page.get_by_role("link", name="Transparency").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("100%")


def see_the_outcome(page):
    page.reload()
    expect(page.locator(".entry").last).to_contain_text("Upheld")
    expect(page.locator(".entry .message")).to_have_text([MARKUP, f"You are right. {MARKUP}"])
    expect(page.get_by_role("row", name="Analysis").get_by_role("cell").last).to_have_text("2")
    assert_markup_is_inert(page)
    assert_accessible(page)
    page.get_by_role("link", name=claim(1)).click()
    expect(page.locator(".passage[aria-current] .label")).to_have_text("–Unsettled")
    expect(page.locator(".corrected").last).to_contain_text("The survey was of another dam.")
