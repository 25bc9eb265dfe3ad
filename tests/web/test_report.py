"""The report page, and the exported one."""

import io
import re
import wave

import pytest
from playwright.sync_api import expect

from claimline.method.report.report import Video
from claimline.render import export
from tests.support.loopback import Loopback, Reply
from tests.support.samples import reports
from tests.support.samples.reports import MARKUP, varied, with_text
from tests.web.serving import serve_report, stand_in
from tests.web.steps import assert_accessible, assert_markup_is_inert, press

LAYERS = ("claimed", "observed", "persuasion", "risk", "trail", "verified")
# Answers as YouTube's embedded player does, and starts at 0:25.
PLAYER = """<script>
const tell = (currentTime) =>
  parent.postMessage(JSON.stringify({event: "infoDelivery", info: {currentTime}}), "*");
onmessage = ({data}) => {
  const {event, func, args} = JSON.parse(data);
  if (event === "listening") tell(25);
  if (func === "seekTo") document.body.textContent = `at ${args[0]}`;
};
</script><body>"""


@pytest.fixture
def show(site):
    def opened(page, report, place=""):
        serve_report(page, report)
        page.goto(f"{site}/#video=lake&{place}")
        expect(page.locator(".uncertainty")).to_be_attached()
        return page

    return opened


def open_layer(page, name):
    link = page.locator(f".tabs a[href$='layer={name}']")
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    expect(page.locator(".waiting")).to_have_count(0)


def current(page):
    return page.locator(".passage[aria-current]")


def test_the_client_and_the_exported_page_say_the_same(page, show, new_page):
    exported = new_page()
    exported.set_content(export(varied(), "html").decode())
    show(page, varied())
    for part in (".score", ".passage .label", ".flags", ".uncertainty li", "blockquote"):
        ours, theirs = (
            ["".join(text.split()) for text in each.locator(part).all_text_contents()]
            for each in (page, exported)
        )
        assert ours == theirs != []


def test_sources_that_are_not_plain_evidence_look_different(page, show):
    show(page, varied())
    expect(page.locator("#p0 .disputed")).to_be_hidden()
    page.locator("#p0").get_by_text("Disputed by readers: Town Crier").click()
    rule = "each => getComputedStyle(each).borderLeftStyle"
    kinds = (".counted", ".proposed", ".context", ".disputed")
    assert len({page.locator(f".source{kind}").first.evaluate(rule) for kind in kinds}) == 4


def test_a_passages_link_leads_to_it_through_a_filter(new_page, show):
    page = show(new_page(permissions=["clipboard-read", "clipboard-write"]), varied())
    press(page.locator("#p6"), "Copy link")
    expect(page.get_by_text("The link is copied.")).to_be_visible()
    page.locator(".filters").get_by_text("Challenged").click()
    expect(page.locator(".passage:visible")).to_have_count(4)
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(current(page)).to_contain_text("The ferry ran until 1974.")
    expect(current(page)).to_be_in_viewport()


def test_the_timeline_works_by_pointer_and_keyboard_in_a_long_report(page, show):
    show(page, reports.long(600))
    slider = page.get_by_role("slider")
    slider.click()
    expect(current(page)).to_have_id(re.compile("p(299|300)"))
    for key, passage in [("End", "p599"), ("PageDown", "p589"), ("Home", "p0"), ("ArrowUp", "p1")]:
        page.keyboard.press(key)
        expect(current(page)).to_have_id(passage)
        expect(current(page)).to_be_in_viewport()
    expect(slider).to_have_attribute("aria-valuetext", re.compile("0:20 · Contradicted"))


def test_the_player_loads_on_a_click_and_keeps_in_step(page, show, site, monkeypatch):
    video = Video(id="lake", youtube_id="Qw3_rT-9xYz", duration=220)
    with Loopback(lambda request: Reply(PLAYER)) as youtube:
        stand_in(monkeypatch, {"https://www.youtube-nocookie.com": youtube.url})
        show(page, varied(video=video))
        assert youtube.requests == []
        press(page, "Play the video")
        expect(current(page)).to_have_id("p1")
        page.locator("#p3 .claim").click()
        expect(page.frame_locator("iframe").locator("body")).to_have_text("at 60")
    assert youtube.requests[0].path == "/embed/Qw3_rT-9xYz"
    assert youtube.requests[0].headers["Referer"] == f"{site}/"


def test_a_local_file_plays_along_and_a_bad_one_says_so(page, show):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * 90)
    chooser = show(page, varied()).get_by_label("Play along with your own file")
    chooser.set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"not a film"})
    expect(page.get_by_role("alert")).to_have_text("This browser cannot play that file.")
    chooser.set_input_files({"name": "a.wav", "mimeType": "audio/wav", "buffer": sound.getvalue()})
    page.get_by_role("link", name="Go to 1:00").click()
    assert 60 <= page.locator("audio").evaluate("sound => sound.currentTime") < 80
    page.locator("audio").evaluate("sound => { sound.currentTime = 21 }")
    expect(current(page)).to_have_id("p1")


def test_teen_mode_hides_each_colour_until_its_question_is_answered(page, show):
    show(page, varied(), "teen=1")
    coloured = page.locator(":is(.passage, .track) :is(.green, .orange, blockquote)")
    press(page.locator("#p1"), "Show what the sources say")
    expect(coloured).to_have_count(0)
    assert_accessible(page)
    page.locator("#p1").get_by_label("What could happen").fill("They might lose money.")
    page.keyboard.press("Enter")
    expect(page.locator("#p1 .finding")).to_contain_text("Published evidence says otherwise.")
    expect(page.locator("#p1 .finding")).to_be_focused()
    expect(coloured).to_have_count(3)
    for name in ("claimed", "observed", "persuasion", "trail"):
        open_layer(page, name)
    words = page.locator("main").text_content()
    assert not re.search(r"\d ?%|score|risk|of 100|\d of \d", words, re.IGNORECASE)


def test_markup_shows_as_text_in_every_layer(page, show):
    show(page, with_text(MARKUP, "javascript:window.ran=1"))
    for name in LAYERS:
        open_layer(page, name)
        expect(page.locator(".panel:visible")).to_contain_text(MARKUP)
    for part in ("h1", ".claim", ".said q", ".source blockquote", ".nearest", ".resolved"):
        expect(page.locator(part).first).to_contain_text(MARKUP)
    expect(page.locator("a[href^=javascript]")).to_have_count(0)
    assert_markup_is_inert(page)


def test_the_policy_would_stop_markup_that_got_through(browser, site):
    # Not `page`, to which a violation is a failure.
    page = browser.new_page(service_workers="block")
    page.goto(site)
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("markup => { document.body.innerHTML = markup }", MARKUP)
    page.close()


def test_french_leaves_none_of_our_sentences_in_english(new_page, show):
    page = show(new_page(locale="fr-CA", width=390, color_scheme="dark"), varied())
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    expect(page.locator("#p0 .more")).to_contain_text(
        "Orrin Water Office et Vallée Herald le confirment."
    )
    for name in LAYERS:
        open_layer(page, name)
    expect(page.locator("main [lang=en]")).to_have_count(0)
    assert_accessible(page)
    press(page, "English")
    page.reload()
    expect(page.locator("#p0 .label")).to_contain_text("Backed by sources")


def test_every_layer_is_accessible_and_all_of_them_print(page, show):
    show(page, varied(), "passage=p0")
    assert_accessible(page)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator(".panel:visible")).to_have_count(len(LAYERS))
    expect(page.locator(".uncertainty")).to_be_visible()
    expect(page.locator(":is(nav, .tools, .votes button, .player):visible")).to_have_count(0)
    page.emulate_media(media="screen")
    open_layer(page, "risk")
    expect(page.get_by_role("heading", name="Harm potential")).to_contain_text("weight 40%")
    page.evaluate("document.querySelectorAll('.away').forEach(each => each.className = '')")
    assert_accessible(page)


@pytest.mark.parametrize(
    ("teen", "options"), [(False, {"width": 390, "color_scheme": "dark"}), (True, {})]
)
def test_the_exported_page_is_styled_accessible_and_asks_for_nothing(
    new_page, tmp_path, teen, options
):
    file = tmp_path / "report.html"
    file.write_bytes(export(varied(), "html", teen=teen))
    page, asked = new_page(**options), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator(".uncertainty")).to_have_css("border-top-style", "solid")
    assert_accessible(page)
    assert asked == [file.as_uri()]


def test_a_grey_shows_what_was_near_and_an_own_document_is_no_link(page, show):
    show(page, reports.mostly_grey())
    near, unknown, cited = page.locator(".passage").all()
    expect(near.locator(".resolved")).to_have_text("We read “It” as “The ferry”.")
    expect(near.locator(".nearest")).to_contain_text("not judged to confirm or contradict")
    expect(near.locator(".nearest blockquote")).to_have_text(reports.nearest().quote)
    expect(unknown).to_contain_text("could not tell who or what this is about")
    expect(cited.locator("blockquote")).to_have_attribute("lang", "fr")
    expect(cited.locator(".facts").first).to_contain_text("cours/le lac.pdf Page 3 In French")
    expect(cited.locator(".source a")).to_have_count(0)
    expect(page.locator(".risk-line")).to_contain_text("Too little checked to say")
    assert_accessible(page)
