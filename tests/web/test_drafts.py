from playwright.sync_api import expect

from tests.support.samples import drafts
from tests.support.service import ONE_BAD_CUE, claim
from tests.web.steps import assert_accessible, press, sign_in


def analyse(page, hosted):
    press(page, "Start the analysis")
    expect(page.locator(".progress")).to_be_visible()
    hosted.pump()
    expect(page.locator(".progress")).to_have_count(0)


def test_a_pasted_draft_is_checked_revised_and_compared(page, site, hosted):
    hosted.world.document(3)
    sign_in(page, site, hosted.account("writer", 5))
    page.get_by_text("Or paste a script").click()
    page.get_by_label("Text of the script").fill(f"# Dams\n\n- {claim(0)}\n- {claim(1)}\n")
    press(page, "Check the script")
    analyse(page, hosted)
    expect(page.locator(".passage .time")).to_have_text(["Line 3", "Line 4"])
    expect(page.locator("h1")).to_have_text("Dams")

    judged = len(hosted.world.gemini.calls("judge"))
    page.get_by_role("link", name="Check a new version").click()
    page.get_by_label("Text of the script").fill(f"{claim(1, 999)}\n\n{claim(2)}\n\n{claim(0)}")
    press(page, "Check the script")
    analyse(page, hosted)
    page.reload()
    expect(page.locator(".changes h3")).to_have_text(["Fixed", "New"])
    press(page, "Show what was cut")
    expect(page.locator(".changes li").first).to_contain_text(f"It was: {claim(1)}")
    assert len(hosted.world.gemini.calls("judge")) == judged + 2
    assert_accessible(page)
    page.locator(".changes").get_by_role("link", name="Line 3").click()
    expect(page.locator(".passage[aria-current] .claim")).to_have_text(claim(2))


def test_a_word_draft_can_be_uploaded(page, site, hosted):
    sign_in(page, site, hosted.account("typist", 1))
    file = {"name": "Big Things.docx", "mimeType": "application/zip", "buffer": drafts.word()}
    page.locator(".drop input").set_input_files(file)
    analyse(page, hosted)
    expect(page.locator(".passage .time")).to_have_text([f"Paragraph {n}" for n in (3, 4, 5, 6)])
    expect(page.locator(".passage").nth(1)).to_contain_text("Shown on screen")


def test_a_skipped_cue_is_named_before_paying_and_above_the_report(page, site, hosted):
    sign_in(page, site, hosted.account("editor", 1))
    file = {"name": "talk.srt", "mimeType": "text/plain", "buffer": ONE_BAD_CUE.encode()}
    page.locator(".drop input").set_input_files(file)
    expect(page.get_by_text("A cue was skipped")).to_be_visible()
    analyse(page, hosted)
    expect(page.get_by_text("Part of this was not read").first).to_be_in_viewport()
    expect(page.get_by_text("Routine")).to_have_count(0)
    assert_accessible(page)


def test_a_cut_sentence_is_shown_to_its_writer_and_not_to_a_reader(page, new_page, site, hosted):
    writer, cut = hosted.account("reviser", 2), "Zqcut paid 40 bribes."
    first = hosted.analysed(writer, transcript=f"{claim(0)}\n\n{cut}")["video"]["id"]
    second = hosted.analysed(writer, transcript=claim(0), since=first)["video"]["id"]
    sign_in(page, site, writer)
    for each in (page, reader := new_page()):
        each.goto(f"{site}/#video={second}")
    press(page, "Show what was cut")
    expect(page.locator(".changes")).to_contain_text(cut)
    expect(page.get_by_role("button", name="Make a ruling")).to_be_visible()
    expect(page.locator(".changes")).to_contain_text(cut)
    expect(reader.locator(".changes")).to_contain_text("owner sees what was cut")
    assert "Zqcut" not in reader.content()


def test_a_picture_can_be_uploaded_and_its_claim_is_shown_with_it(page, site, hosted, tmp_path):
    from tests.support.samples.screen import Caption, picture

    hosted.world.document(1)
    picture([Caption(claim(0, 999))]).save(shot := tmp_path / "shot.png")
    sign_in(page, site, hosted.account("viewer", 1))
    page.locator(".drop input").set_input_files(shot)
    analyse(page, hosted)
    expect(page.locator(".passage .claim")).to_have_text(claim(0, 999))
    expect(page.locator(".passage .label.orange")).to_be_visible()
    expect(page.locator(".passage")).to_contain_text("Shown on screen")
    expect(page.locator(".passage img.frame")).to_have_js_property("naturalWidth", 480)
    expect(page.locator(".deck")).to_be_hidden()
    expect(page.locator(".report-head")).not_to_contain_text("Length")
    assert_accessible(page)
