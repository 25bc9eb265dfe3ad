"""The report page past its happy path: moments, a class, a file, paper, a keyboard, a phone."""

import re

import pytest
from playwright.sync_api import expect

from claimline.errors import BadInput
from claimline.method.views.moment import claims_at
from claimline.render import words
from tests.support.samples.reports import passage, report, varied
from tests.support.samples.uneven import uneven
from tests.support.service import captions
from tests.support.vendors import watch_page
from tests.web.serving import serve_report
from tests.web.steps import assert_accessible, press

TWIN = """async ([passages, times]) => {
  const { claimsAt } = await import("/js/report/nearby.js");
  const { passageLabel } = await import("/js/report/words.js");
  const offered = times.map((at) => claimsAt(passages, at).map(({ id }) => id));
  return [offered, passages.map(passageLabel)];
}"""


@pytest.fixture
def show(site):
    def opened(page, shown, place=""):
        serve_report(page, shown)
        page.goto(f"{site}/#video=lake&{place}")
        expect(page.locator(".uncertainty")).to_be_attached()
        return page

    return opened


def silence(seconds, name="a.wav"):
    return {"name": name, "mimeType": "audio/wav", "buffer": watch_page.silence(seconds)}


def test_a_signed_out_reader_gets_the_reports_own_answer_as_it_now_stands(page, show):
    long = uneven(100)
    show(page, long)
    times = [time for each in long.passages for time in (each.start, int(each.start), each.end + 4)]
    offered, phrases = page.evaluate(TWIN, [long.model_dump(mode="json")["passages"], times])
    assert offered == [[each.id for each in claims_at(long.passages, at)] for at in times]
    assert phrases == [words.phrase(each) for each in long.passages]

    page.locator("#p11 .claim").click()
    press(page, "Was that true?")
    box = page.get_by_role("dialog")
    expect(box.get_by_label(long.passages[11].claim)).to_be_checked()
    press(box, "Check this claim")
    expect(box.locator(".label")).to_have_text("!Contradicted")
    expect(box.get_by_text("Verdict: false")).to_be_hidden()
    press(box, "Close")

    corrected = passage("The dam is tall.", id="p11").but(start=long.passages[11].start, end=999)
    serve_report(page, long.but(passages=(corrected,)))
    press(page, "Was that true?")
    expect(box.get_by_label("The dam is tall.")).to_be_checked()
    press(box, "Check this claim")
    expect(box.locator(".label")).to_have_text("–Unsettled")
    expect(box.locator(".source")).to_have_count(0)


def test_a_passage_leads_with_one_phrase_and_an_opinion_has_no_verdict(page, show):
    show(page, varied())
    one_source = page.locator("#p4")
    assert not re.search("verdict|unverifiable|confidence|plausible", one_source.inner_text(), re.I)
    expect(one_source.locator(".label")).to_have_text("✓Backed by one source")
    one_source.get_by_text("Details").click()
    expect(one_source.get_by_text("a second is needed")).to_be_visible()
    expect(page.locator("#p2")).to_have_text("0:40OpinionIt is the loveliest lake there is.")


def test_a_class_link_opens_teen_mode_and_answers_last_for_one_pupil(new_page, show):
    teacher = show(new_page(permissions=["clipboard-read", "clipboard-write"]), varied())
    teacher.get_by_role("switch").click()
    press(teacher, "Copy the link for a class")
    link = teacher.evaluate("navigator.clipboard.readText()")
    assert link == teacher.url and link.endswith("/#video=lake&teen=1")
    teacher.get_by_role("switch").click()
    expect(teacher.locator(".score")).to_be_visible()

    pupil = new_page()
    serve_report(pupil, varied())
    answered = pupil.get_by_text("You answered:")

    def answer():
        pupil.locator("#p1 input").fill("Money.")
        pupil.keyboard.press("Enter")
        expect(answered).to_have_count(1)

    def expect_no_answers():
        expect(pupil.locator("#p1 input")).to_have_value("")
        expect(answered).to_have_count(0)

    pupil.goto(link)
    answer()
    pupil.reload()
    expect(answered).to_contain_text("Money.")
    press(pupil, "Clear my answers")
    expect_no_answers()
    answer()
    pupil.get_by_role("link", name="Claimline", exact=True).click()
    pupil.go_back()
    expect_no_answers()
    answer()
    pupil.goto("about:blank")
    pupil.goto(link)
    expect_no_answers()


def test_a_file_can_be_changed_outlives_a_switch_and_is_doubted_for_its_length(page, show):
    show(page, report(*[passage("It fell.")] * 3), "layer=claimed")
    press(page, "Go to 0:40")
    expect(page.locator("#p2")).to_be_focused()
    expect(page.locator(".player")).to_contain_text("It will play from 0:40.")
    page.get_by_label("Play along with your own file").set_input_files(silence(45))
    expect(page.locator(".player")).to_contain_text("This file lasts 0:45, and the report 1:00.")
    page.get_by_label("Change the file").set_input_files(silence(60, "b.wav"))
    page.locator("audio").evaluate("sound => { sound.pause(); sound.currentTime = 25 }")
    expect(page.locator("#p1")).to_have_attribute("aria-current", "true")
    expect(page.locator(".player .problem")).to_have_count(0)
    assert_accessible(page)
    page.get_by_role("switch").click()
    press(page, "Français")
    expect(page.locator(".player")).to_contain_text("b.wavChanger de fichier")
    expect(page.locator("audio")).to_have_js_property("currentTime", 25)


def test_paper_owns_up_to_a_filter_and_a_failed_export_says_so(page, hosted, site):
    hosted.world.document(2)
    made = hosted.analysed(hosted.account("ada", credits=1), transcript=captions(2))
    page.goto(f"{site}/#video={made['video']['id']}")
    page.locator(".filters").get_by_text("Challenged").click()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.get_by_text("“Challenged” are printed: 1 of 2.")).to_be_visible()
    expect(page.locator("details", has_text="Transcript").locator(".row")).to_have_count(2)
    page.emulate_media(media="screen")

    page.route("**/export/*", lambda route: route.abort())
    press(page, "Export or print")
    page.get_by_role("link", name="CSV").click()
    expect(page.get_by_role("dialog")).to_contain_text("The server could not be reached.")


def test_the_keyboard_carries_on_from_the_passage_that_was_chosen(page, show):
    show(page, varied(), "passage=p6")
    expect(page.locator("#p6")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#p6 a.time")).to_be_focused()
    page.get_by_role("slider").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    expect(page.locator("#p7")).to_be_focused()


def test_on_a_phone_orange_can_be_hit_and_the_question_stays_by_the_video(new_page, show):
    many = [passage("It ran.")] * 120
    many[60] = varied().passages[1]
    page = show(new_page(width=390, height=800, has_touch=True), report(*many))
    page.get_by_label("Play along with your own file").set_input_files(silence(2400))
    page.locator("audio").evaluate("sound => sound.pause()")
    for miss in (-9, 9):
        page.locator("#p100 .claim").tap()
        bar = page.locator(".track .orange").bounding_box()
        assert bar["width"] >= 10
        page.touchscreen.tap(bar["x"] + bar["width"] / 2 + miss, bar["y"] + 5)
        expect(page.locator(".passage[aria-current]")).to_have_id("p60")
    for part in ("audio", ".moment", "#p60 .claim"):
        expect(page.locator(part)).to_be_in_viewport()


def test_what_is_missing_is_named_and_only_a_running_analysis_is_awaited(page, show, hosted, site):
    show(page, varied(), "passage=p99")
    expect(page.get_by_text("The passage in that link is not in this report.")).to_be_visible()
    page.goto(f"{site}/#video=nothing")
    expect(page.locator("main")).to_contain_text("It may be mistyped, or deleted.")
    started = hosted.start(hosted.account("bea", credits=1), transcript=captions(1)).json()
    page.goto(f"{site}/#video={started['video_id']}")
    expect(page.locator("main")).to_contain_text("The analysis has begun")
    hosted.service.endings.fail(started["id"], BadInput("The dog ate it."))
    expect(page.locator("main")).to_contain_text("failed, so it has no report. The dog ate it.")
