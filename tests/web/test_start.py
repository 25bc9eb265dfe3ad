"""Starting an analysis, following it, and the pages around it."""

import pytest
from playwright.sync_api import expect

from tests.support.service import captions
from tests.support.vendors.gemini import error
from tests.web.steps import assert_accessible, press, sign_in

FIRST_LOAD_BYTES = 150_000
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  dispatchEvent(new DragEvent("drop", {dataTransfer}));
}"""


@pytest.fixture
def payer(hosted, request):
    return hosted.account(request.node.name[:60], credits=5)


def paste(page, link):
    page.get_by_label("Link to a video").fill(link)
    page.keyboard.press("Enter")


def test_passages_fill_in_while_the_analysis_runs(page, site, hosted, payer):
    sign_in(page, site, payer)
    paste(page, hosted.world.video(3))
    press(page, "Start the analysis")
    expect(page.get_by_text("Waiting to start…")).to_be_visible()
    hosted.pump("first_pass")
    hosted.pump("rescore")
    expect(page.get_by_text("Not checked yet", exact=True)).to_have_count(3)
    hosted.pump("verify_pass", limit=1)
    hosted.pump("rescore")
    expect(page.locator("blockquote")).to_have_count(1)
    expect(page.locator(".progress")).to_contain_text("1 of 3 claims done")
    hosted.pump()
    expect(page.locator("blockquote")).to_have_count(3)
    expect(page.locator(".progress")).to_have_count(0)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("utf-16", "Vallée"), ("cp1252", "Vallée"), ("cp1251", "Плотина на реке возле города")],
)
def test_a_dropped_file_keeps_its_accents(page, site, hosted, payer, encoding, name):
    sign_in(page, site, payer)
    text = captions(1).replace("Aldmere", name)
    page.evaluate(DROP, [f"{encoding}.vtt", list(text.encode(encoding))])
    expect(page.get_by_text("Only people with the link will see the report")).to_be_visible()
    press(page, "Start the analysis")
    expect(page.locator(".progress")).to_be_visible()
    hosted.pump()
    expect(page.locator(".claim")).to_contain_text(name)
    expect(page).to_have_title(f"{encoding} · Claimline")


def test_refusals_are_said_and_an_own_key_stands_in_for_credits(page, site, hosted):
    sign_in(page, site, hosted.account("penniless"))
    page.locator(".drop input").set_input_files(
        {"name": "a.vtt", "mimeType": "text/vtt", "buffer": b"WEBVTT\n"}
    )
    expect(page.locator(".problem")).to_contain_text("holds no captions")
    paste(page, hosted.world.video(1))
    expect(page.locator(".estimate .notice")).to_contain_text("Ask its operator for some.")
    page.get_by_label("Gemini API key").fill("a-key-of-the-readers-own")
    press(page, "Start the analysis")
    expect(page.locator(".progress")).to_be_visible()
    hosted.pump()
    assert "a-key-of-the-readers-own" in {asked.key for asked in hosted.world.gemini.asked}
    assert "readers-own" not in page.url + page.evaluate("JSON.stringify(localStorage)")


def test_a_failed_analysis_says_so(page, site, hosted, payer, monkeypatch):
    monkeypatch.setattr(hosted.world.gemini, "fail", lambda _: error(403, "PERMISSION_DENIED"))
    started = hosted.start(payer, url=hosted.world.video(1)).json()
    hosted.pump()
    page.goto(f"{site}/#video={started['video_id']}&analysis={started['id']}")
    expect(page.locator(".problem")).to_have_text(hosted.status(started["id"])["reason"])
    expect(page.get_by_text("back in your account")).to_be_visible()


def test_a_shared_link_is_read_with_no_account_in_under_150_kb(new_page, site, hosted, payer):
    link = hosted.world.video(2)
    hosted.analysed(payer, url=link)
    page, asked = new_page(locale="fr-FR"), []
    page.on("requestfinished", lambda request: asked.append(request))
    page.goto(f"{site}/?text=Look+at+{link}")
    press(page, "Vérifier")
    expect(page.locator("blockquote")).to_have_count(2)
    sizes = [request.sizes() for request in asked]
    total = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    assert 20_000 < total < FIRST_LOAD_BYTES


def test_reading_a_report_never_names_the_account(page, site, hosted, payer):
    video_id = hosted.analysed(payer, url=hosted.world.video(1))["video"]["id"]
    asked = []
    page.on("request", lambda request: asked.append(request))
    sign_in(page, site, payer, f"video={video_id}")
    expect(page.locator("blockquote")).to_be_visible()
    about_it = [request for request in asked if video_id in request.url.partition("#")[0]]
    assert about_it and not any("authorization" in request.headers for request in about_it)


def test_the_method_and_transparency_pages_come_from_the_api(new_page, site):
    page = new_page(width=390, locale="fr-FR")
    page.goto(f"{site}/#page=method")
    expect(page.get_by_text("3 phrases et 600 caractères")).to_be_visible()
    page.get_by_label("Chercher un éditeur").fill("water.exa")
    expect(page.get_by_role("table").last.locator("td")).to_have_text(
        ["Water Office", "water.example", "1"]
    )
    expect(page.locator("main [lang=en]")).to_have_count(0)
    assert_accessible(page)
    page.get_by_role("link", name="Transparence").click()
    expect(page.get_by_role("columnheader", name="Trimestre")).to_be_visible()
    assert_accessible(page)


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("page=constructor", "There is no such page"),
        ("video=nothing", "There is no report at this address."),
        ("page=moderation", "Sign in to see this page."),
        ("token=wrong", "That sign-in link or token is not valid."),
    ],
)
def test_a_dead_end_says_what_it_is(page, site, place, said):
    page.goto(f"{site}/#{place}")
    expect(page.get_by_text(said)).to_be_visible()


def test_an_account_can_be_taken_away_and_deleted(page, site, hosted, payer):
    sign_in(page, site, payer, "page=account")
    with page.expect_download() as saving:
        press(page, "Download my data")
    assert '"ledger"' in saving.value.path().read_text()
    press(page, "Delete my account")
    press(page, "Delete it for good")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert hosted.client.get("/v1/me", headers=payer).status_code == 401


def test_the_installed_app_opens_offline_and_keeps_nothing_that_was_read(new_page, site):
    page = new_page(service_workers="allow")
    page.goto(site)
    page.evaluate("navigator.serviceWorker.ready")
    tools = page.context.new_cdp_session(page)
    assert tools.send("Page.getAppManifest")["errors"] == []
    faults = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
    page.reload()
    expect(page.get_by_role("heading", name="Recent reports")).to_be_visible()

    page.context.set_offline(True)
    page.goto(f"{site}/?url=https://youtu.be/Qw3_rT-9xYz")
    expect(page.get_by_label("Link to a video")).to_have_value("https://youtu.be/Qw3_rT-9xYz")
    expect(page.locator(".problem")).to_contain_text("could not be reached")
    kept = page.evaluate(
        "caches.open('claimline-1').then(c => c.keys()).then(all => all.map(each => each.url))"
    )
    assert kept and not [url for url in kept if "/v1/" in url or "Qw3" in url]


def test_a_list_shows_more_when_asked_and_recovers_from_an_outage(page, site, hosted, payer):
    for title in ("An older talk", "A newer talk"):
        hosted.analysed(payer, url=hosted.world.video(1, title=title))
        hosted.clock.advance(1)
    page.route("**/v1/videos?*", lambda route: route.continue_(url=f"{route.request.url}&limit=1"))
    page.route("**/v1/videos?*", lambda route: route.abort(), times=1)
    page.goto(site)
    press(page, "Try again")
    press(page, "Show more")
    expect(page.locator(".entry h3")).to_have_text(["A newer talk", "An older talk"])
    expect(page.get_by_role("link", name="An older talk")).to_be_focused()


def test_a_moderator_bans_takes_down_and_undoes(page, site, hosted, payer):
    report = hosted.analysed(payer, url=hosted.world.video(1))
    video_id, [passage] = report["video"]["id"], report["passages"]
    source_id = passage["sources"][0]["id"]
    hosted.client.put(f"/v1/votes/{source_id}", json={"value": -1}, headers=payer)
    appeal = {"video_id": video_id, "source_id": source_id, "capacity": "viewer", "text": "No."}
    hosted.client.post("/v1/appeals", json=appeal, headers=payer).raise_for_status()
    sign_in(page, site, hosted.account("mo", roles=["moderator"]), "page=moderation")

    def with_a_reason(action, logged):
        page.get_by_label("Reason").fill("It was looked into.")
        press(page.get_by_role("dialog").last, action)
        expect(page.get_by_text(logged)).to_be_visible()

    press(page, "Review the source")
    press(page.get_by_role("dialog"), "Ban")
    with_a_reason("Ban", "Account banned")
    expect(page.get_by_role("button", name="Ban", exact=True)).to_have_count(0)
    press(page, "Take the report down")
    with_a_reason("Take the report down", "Report taken down")
    assert hosted.client.get(f"/v1/videos/{video_id}").status_code == 410
    press(page.locator(".entry").first, "Put the report back")
    with_a_reason("Put the report back", "Report put back")
    assert hosted.report(video_id)["passages"][0]["claim"] == passage["claim"]


def test_captions_are_judged_as_of_the_day_that_is_given(page, site, hosted, payer):
    sign_in(page, site, payer)
    page.evaluate(DROP, ["old speech.vtt", list(captions(1).encode())])
    expect(page.get_by_role("button", name="Start the analysis")).to_be_visible()
    page.get_by_text("Was it said some time ago?").click()
    with page.expect_response("**/estimate"):
        page.get_by_label("Day on which it was said").fill("2009-09-01")
    assert_accessible(page)
    press(page, "Start the analysis")
    expect(page.locator(".progress")).to_be_visible()
    hosted.pump()
    expect(page.get_by_text("Judged as of")).to_contain_text("2009")
