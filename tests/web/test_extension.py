"""The built extension in real browsers, against `claimline serve` and a stand-in watch page."""

import gzip
import json
import os
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from claimline.method.ids import sha256
from extension.build import SOURCE, build
from tests.support.delivery import wait_until
from tests.support.functions import Served
from tests.support.service import World, claim, cues
from tests.support.vendors.watch_page import WatchPage
from tests.support.vendors.youtube import Track
from tests.web import chromium, firefox
from tests.web.steps import assert_accessible, press, token_of

YOUTUBE = "https://www.youtube.com"


def need(browser):
    if browser.executable() is None:
        reason = f"The extension's tests need {browser.__name__.rpartition('.')[2]} on PATH."
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)


def built(browser, folder, *stand_ins):
    """No driver can press the toolbar as a person does, so loopback pages are allowed outright."""
    manifest = json.loads((build(browser, folder) / "manifest.json").read_text())
    manifest["host_permissions"] = ["http://127.0.0.1/*"]
    manifest["content_scripts"][0]["matches"] += stand_ins
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


@pytest.fixture(scope="module")
def net(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    with (
        World(folder) as world,
        WatchPage(world.youtube) as watch,
        Served(folder, world.env | {"CLAIMLINE_PUBLISH_SECONDS": "0.1"}) as served,
    ):
        ada = served.account("ada", credits=9)
        link = world.video(3)
        started = served.request("POST", "/v1/analyses", headers=ada, json={"url": link})
        served.finished(started.json()["id"])
        yield SimpleNamespace(world=world, watch=watch, served=served, ada=ada, known=link[-11:])


@pytest.fixture(scope="module")
def profile(net, tmp_path_factory):
    need(chromium)
    folder = tmp_path_factory.mktemp("chrome")
    with chromium.with_extension(built("chrome", folder / "built"), folder / "profile") as context:

        def from_the_stand_in(route):
            route.fulfill(
                response=route.fetch(url=route.request.url.replace(YOUTUBE, net.watch.url))
            )

        context.route(f"{YOUTUBE}/**", from_the_stand_in)
        yield context


class Viewer:
    def __init__(self, context, net):
        self.context, self.net, self.sent, self.errors = context, net, [], []
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.worker.evaluate("chrome.storage.local.clear()")
        self.store(server=net.served.url, token=None, lookUp=False)
        self.worker.evaluate(
            "() => { const real = self.real ??= fetch; self.sent = [];"
            " self.fetch = (url, o) => (sent.push([url, o.body ?? null]), real(url, o)); }"
        )

    @property
    def worker(self):
        running = [w for w in self.context.service_workers if w.url.endswith("background.js")]
        return running[-1] if running else self.context.wait_for_event("serviceworker")

    def requests(self):
        return self.worker.evaluate("sent")

    def store(self, **values):
        self.worker.evaluate("values => chrome.storage.local.set(values)", values)

    def connect(self):
        token = f"clx_{os.urandom(32).hex()}"
        body, served = {"sha256": sha256(token)}, self.net.served
        served.request("POST", "/v1/me/extensions", headers=self.net.ada, json=body)
        self.store(token=token)

    def watch(self, youtube_id, at=0, path="/watch?v="):
        self.page.goto(f"{YOUTUBE}{path}{youtube_id}")
        self.seek(at)

    def seek(self, at):
        self.page.wait_for_function("document.querySelector('video').duration > 0")
        self.page.evaluate("at => { document.querySelector('video').currentTime = at; }", at)

    def opened_by(self, action):
        with self.page.expect_event("framenavigated", lambda f: "panel.html" in f.url) as opening:
            action()
        return opening.value

    def ask(self):
        return self.opened_by(lambda: press(self.page, "Fact-check"))

    def toolbar(self, event="action.onClicked.dispatch(tab)"):
        script = f"async () => {{ const [tab] = await chrome.tabs.query({{active: true}}); chrome.{event}; }}"  # noqa: E501
        self.page.bring_to_front()
        return self.opened_by(lambda: self.worker.evaluate(script))

    @property
    def marks(self):
        return self.page.locator(".ytp-progress-bar .claimline-bar > div")


@pytest.fixture
def viewer(profile, net):
    viewer = Viewer(profile, net)
    yield viewer
    viewer.page.close()
    assert viewer.errors == []


def pick(panel, said):
    panel.get_by_role("button", name=said).first.click()


def test_nothing_is_sent_before_a_click_and_then_a_report_answers_with_no_account(viewer, net):
    net.watch.requests.clear()
    viewer.watch(net.known, at=25)
    viewer.page.evaluate("document.querySelector('.claimline-button').click()")
    expect(viewer.page.get_by_role("button", name="Fact-check")).to_be_visible()
    assert viewer.requests() == []
    assert [request.path for request in net.watch.requests] == ["/watch", "/media"]
    panel = viewer.ask()
    expect(panel.locator(".claims").first.locator("bdi")).to_have_text([claim(1), claim(0)])
    pick(panel, claim(1))
    expect(panel.locator(".card blockquote")).to_have_text(claim(1, 999))
    assert_accessible(panel)
    expect(viewer.marks).to_have_class([f"claimline-{c}" for c in ("green", "orange", "green")])
    panel.locator(".whole button").last.click()
    viewer.page.wait_for_function("document.querySelector('video').currentTime === 40")
    viewer.seek(3)
    expect(panel.locator(".whole [aria-current]")).to_contain_text(claim(0))
    press(panel, "Good source · 0")
    expect(panel.get_by_role("dialog")).to_contain_text("open your account page")
    assert set(viewer.worker.evaluate("chrome.storage.local.get()")) == {
        "server",
        "token",
        "lookUp",
    }


def test_it_connects_from_the_account_page_votes_and_can_be_revoked(viewer, net):
    viewer.store(server="http://127.0.0.1:1")
    account_page = f"{net.served.url}/#token={token_of(net.ada)}&page=account"
    viewer.page.goto(account_page)
    expect(viewer.page.get_by_role("heading", name="The browser extension")).to_be_visible()
    panel = viewer.toolbar()
    press(panel, "Connect")
    expect(panel.get_by_text("Connected as ada.")).to_be_visible()
    viewer.watch(net.known, at=45)
    panel = viewer.ask()
    pick(panel, claim(2))
    press(panel, "Good source · 0")
    expect(panel.get_by_role("button", name="Good source · 1", pressed=True)).to_be_visible()
    other = viewer.context.new_page()
    other.goto(account_page)
    with other.expect_response("**/v1/me/extensions/*"):
        other.get_by_role("button", name="Revoke").last.click()
    other.close()
    press(panel, "Poor source · 0")
    expect(panel.get_by_text("was revoked")).to_be_visible()


def test_with_no_report_a_moment_is_checked_from_the_page_and_an_analysis_fills_in(viewer, net):
    viewer.connect()
    new = net.world.video(2)[-11:]
    viewer.watch(new, at=30)
    panel = viewer.ask()
    pick(panel, claim(1))
    expect(panel.locator(".card")).to_contain_text("Water Office contradicts this.")
    expect(viewer.page.locator(".ytp-subtitles-button")).to_have_attribute("aria-pressed", "false")
    assert [body for _, body in viewer.requests() if body and new in body] == []
    assert net.served.request("GET", f"/v1/videos/{new}").status_code == 404
    expect(panel.get_by_text("This costs 1 credit.")).to_be_visible()
    press(panel, "Start the analysis")
    expect(panel.locator(".whole .label")).to_contain_text(["Backed", "Contradicted"])
    expect(viewer.marks).to_have_count(2)


TRANSLATED = [(0, 20, "Le barrage numéro 7 mesure 12 mètres.")]


@pytest.mark.parametrize(
    ("tracks", "details", "shown"),
    [
        ([Track(TRANSLATED, "fr"), Track(cues(1), "en", True)], {}, claim(0)),
        (
            [Track(TRANSLATED, "fr", True), Track(cues(1), "en")],
            {"sounds": ["fr.10", "en-US.4"]},
            claim(0),
        ),
        ([Track(TRANSLATED, "fr"), Track(cues(1), "en")], {}, "we never check a translation"),
        ([Track(cues(1))], {"blocked": True}, "captions could not be fetched"),
    ],
    ids=["uploaded translation", "dub", "no way to tell", "refused"],
)
def test_only_the_spoken_track_is_checked_and_a_failure_is_named(
    viewer, net, tracks, details, shown
):
    viewer.connect()
    net.world.youtube.add("ManyTracks1", duration=20, tracks=tracks, **details)
    viewer.watch("ManyTracks1", at=5)
    expect(viewer.ask().get_by_text(shown)).to_be_visible()
    assert [body for _, body in viewer.requests() if body and "barrage" in body] == []


def test_it_survives_navigation_adverts_full_screen_and_a_sleeping_worker(viewer, net):
    viewer.connect()
    net.world.youtube.add("NoCaptions1", duration=30)
    viewer.watch(net.known)
    panel, player = viewer.ask(), viewer.page.locator("#movie_player")
    expect(viewer.marks).to_have_count(3)
    player.evaluate("player => player.requestFullscreen()")
    pick(panel, claim(0))
    expect(panel.locator(".card")).to_be_visible()
    viewer.page.evaluate("document.exitFullscreen()")
    player.evaluate("player => player.classList.add('ad-showing')")
    expect(viewer.marks.first).to_be_hidden()
    press(viewer.page, "Fact-check")
    expect(panel.get_by_text("An advert is playing.")).to_be_visible()
    player.evaluate("player => player.classList.remove('ad-showing')")
    viewer.page.evaluate("navigate('NoCaptions1')")
    expect(viewer.page.locator(".claimline-panel, .claimline-bar > div")).to_have_count(0)
    viewer.seek(1)
    session = viewer.context.new_cdp_session(viewer.page)
    session.send("ServiceWorker.enable")
    session.send("ServiceWorker.stopAllWorkers")
    panel = viewer.ask()
    expect(panel.get_by_text("This video has no captions")).to_be_visible()
    expect(panel.get_by_role("button", name="Start the analysis")).to_be_visible()


def test_a_short_has_the_button_and_a_server_that_is_down_is_said_to_be(viewer, net):
    viewer.store(server="http://127.0.0.1:1")
    viewer.watch(net.known, path="/shorts/")
    panel = viewer.ask()
    expect(panel.get_by_text("The server could not be reached.")).to_be_visible()
    viewer.store(server=net.served.url)
    press(panel, "Try again")
    expect(panel.locator(".whole button")).to_have_count(3)
    # Playwright would wait for ever to release a key in a frame that has gone.
    panel.evaluate("setTimeout(dispatchEvent, 100, new KeyboardEvent('keydown', {key: 'Escape'}))")
    expect(viewer.page.get_by_role("button", name="Fact-check")).to_be_focused()


def test_a_report_that_no_longer_fits_is_withheld_with_the_reason(viewer, net, monkeypatch):
    monkeypatch.setattr(net.world.youtube.videos[net.known], "duration", 45)
    viewer.watch(net.known)
    expect(viewer.ask().get_by_text("it lasted 1:00, and now lasts 0:45")).to_be_visible()
    expect(viewer.marks).to_have_count(0)


def test_looking_up_without_a_click_is_an_option_and_sends_a_hash_prefix_only(viewer, net):
    viewer.page.goto(viewer.worker.url.replace("background.js", "options.html"))
    viewer.page.get_by_label("Look for a report").check()
    assert_accessible(viewer.page)
    viewer.watch(net.known)
    expect(viewer.marks).to_have_count(3)
    asked = f"{net.served.url}/v1/lookup/{sha256(net.known)[:4]}?marks=true"
    assert viewer.requests() == [[asked, None]]


def test_on_another_site_the_toolbar_reads_a_text_track_and_the_menu_checks_a_selection(
    viewer, net
):
    viewer.connect()
    viewer.page.goto(f"{net.watch.url}/lecture?v={net.world.video(2, title='A lecture')[-11:]}")
    viewer.seek(0)
    panel = viewer.toolbar()
    expect(panel.locator(".claims bdi")).to_have_text([claim(0)])
    press(panel, "Start the analysis")
    expect(panel.locator(".whole .label")).to_contain_text(["Backed", "Contradicted"])
    assert "A lecture" not in net.served.request("GET", "/v1/videos").text
    viewer.page.reload()
    viewer.seek(0)
    expect(viewer.toolbar().locator(".whole .label")).to_have_count(2)
    options = viewer.context.new_page()
    options.goto(viewer.worker.url.replace("background.js", "options.html"))
    expect(options.get_by_role("link", name="A lecture")).to_be_visible()
    press(options, "Forget them all")
    expect(options.get_by_role("link", name="A lecture")).to_have_count(0)
    options.close()
    viewer.page.reload()
    viewer.seek(0)
    expect(viewer.toolbar().get_by_role("button", name="Start the analysis")).to_be_visible()
    viewer.page.reload()
    selected = json.dumps({"selectionText": claim(1)})
    panel = viewer.toolbar(f"contextMenus.onClicked.dispatch({selected}, tab)")
    expect(panel.locator(".card blockquote")).to_have_text(claim(1, 999))


def test_a_page_that_frames_the_panel_itself_gets_nothing_from_it(viewer, net):
    viewer.connect()
    viewer.watch(net.known)
    answered = viewer.page.evaluate(
        """url => new Promise((resolve) => {
          const frame = Object.assign(document.createElement("iframe"), { src: url });
          const { port1, port2 } = new MessageChannel();
          frame.onload = () => frame.contentWindow.postMessage("a guess", "*", [port2]);
          port1.postMessage({ event: "asked" });
          port1.onmessage = () => resolve(true);
          document.body.append(frame);
          setTimeout(resolve, 1000, false);
        })""",
        viewer.worker.url.replace("background.js", "panel.html"),
    )
    assert (answered, viewer.requests()) == (False, [])


def test_the_pages_script_is_small_and_has_nothing_that_runs_while_idle():
    script = b"".join(file.read_bytes() for file in (SOURCE / "page").iterdir())
    assert len(gzip.compress(script)) <= 30 * 1024
    for word in (b"setInterval", b"MutationObserver", b"requestAnimationFrame"):
        assert word not in script


def test_firefox_connects_checks_a_moment_analyses_and_votes(net, tmp_path):
    need(firefox)
    folder = built("firefox", tmp_path / "built", "http://127.0.0.1/watch*")
    new = net.world.video(2)[-11:]
    with firefox.firefox(tmp_path / "profile") as browser:
        id = browser.send("Addon:Install", path=str(folder), temporary=True)
        account_page = f"{net.served.url}/#token={token_of(net.ada)}&page=account"
        browser.send("WebDriver:Navigate", url=account_page)
        browser.find("//*[@data-claimline-connect]")
        browser.send("Marionette:SetContext", value="chrome")
        browser.run(
            f"const {{ extension }} = WebExtensionPolicy.getByID({json.dumps(id)});"
            "extension.apiManager.global.browserActionFor(extension).triggerAction(window);"
        )
        browser.send("Marionette:SetContext", value="content")
        browser.enter_the_panel()
        browser.press("Connect")
        browser.find('//p[.="Connected as ada."]')

        browser.send("WebDriver:Navigate", url=f"{net.watch.url}/watch?v={new}")
        wait_until(lambda: browser.run("return document.querySelector('video').duration > 0"))
        browser.press("Fact-check")
        browser.enter_the_panel()
        browser.press(claim(0))
        browser.find(f'//blockquote[.="{claim(0)}"]')
        browser.press("Start the analysis")
        browser.find('//*[contains(@class, "whole")]//*[.="Contradicted"]')
        browser.press("Backed by one source")
        browser.press("Good source · 0")
        browser.find('//button[.="Good source · 1"]')
        browser.send("WebDriver:SwitchToFrame", id=None)
        browser.find('//*[@class="claimline-orange"]')
