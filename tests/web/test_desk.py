"""The report page as an editor's desk, and as a class uses it."""

import io
from pathlib import Path

import docx
import lxml.html
from playwright.sync_api import expect

from claimline.method.report.earlier_checks import EarlierCheck
from claimline.render import export
from claimline.tools.proof import read_proof
from tests.support.open_claims import MENDED, NEAR, UNSOURCED, WRONG, OpenClaims
from tests.support.samples.reports import long, passage, report, source, varied
from tests.support.service import captions
from tests.web.serving import listening, serve_report
from tests.web.steps import assert_accessible, press, sign_in
from tests.web.test_drafts import analyse
from tests.web.test_reading import silence


def word_file(*paragraphs):
    document = docx.Document()
    for each in paragraphs:
        document.add_paragraph(each)
    document.save(file := io.BytesIO())
    return {"name": "Dams.docx", "mimeType": "application/zip", "buffer": file.getvalue()}


def saved(page, step):
    with page.expect_download() as download:
        step()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def test_a_writer_closes_every_claim_and_takes_the_proof_and_the_word_copy(new_page, tmp_path):
    with OpenClaims(tmp_path) as hosted, listening(hosted.service) as site:
        page, reader = new_page(), new_page()
        totals = page.locator(".totals > h2")
        sign_in(page, site, hosted.account("writer", 2))
        page.locator(".drop input").set_input_files(word_file(WRONG, NEAR, UNSOURCED))
        analyse(page, hosted)
        expect(totals).to_have_text("3 claims: 1 contradicted, 2 open, 0 backed")
        press(page.locator(".nearest figure", has_text=NEAR), "Accept: it supports")
        expect(totals).to_have_text("3 claims: 1 contradicted, 1 open, 1 backed")
        press(page, "Sign off")
        page.get_by_label("How did you check it?").fill("I rang the port.")
        press(page.get_by_role("dialog"), "Sign off")
        expect(totals).to_contain_text("0 open, 1 signed off")
        assert_accessible(page)

        page.get_by_role("link", name="Check a new version").click()
        page.locator(".drop input").set_input_files(second := word_file(UNSOURCED, MENDED, NEAR))
        analyse(page, hosted)
        expect(totals).to_have_text("3 claims: 0 contradicted, 0 open, 1 signed off, 2 backed")
        expect(page.get_by_role("button", name="Undo the ruling")).to_have_count(2)
        press(page, "Export or print")
        name, proof = saved(page, lambda: press(page, "Proof"))
        assert name == "Dams.proof.zip" and read_proof(proof, name).audit(lambda _: None).agrees
        _, copy = saved(page, lambda: page.get_by_label("Word copy").set_input_files(second))
        assert "I rang the port." in next(iter(docx.Document(io.BytesIO(copy)).comments)).text

        reader.goto(page.url)
        expect(reader.locator(".corrected")).to_contain_text(["the report’s owner"] * 2)
        expect(reader.locator(".closing")).to_have_count(0)


def test_the_page_and_its_export_open_on_the_same_totals(page, site):
    shown = varied()
    shown = shown.but(passages=tuple(p.but(context="Lake Orrin") for p in shown.passages))
    serve_report(page, shown)
    page.goto(f"{site}/#video=lake")
    [exported] = lxml.html.fromstring(export(shown, "html")).find_class("totals")
    expect(page.locator(".totals h2")).to_be_in_viewport()
    ours = page.locator(".totals").text_content()
    assert "".join(ours.split()) == "".join(exported.text_content().split())
    counts = ["9 + 1 repeat", "2 + 1 repeat", "4", "3"]
    expect(page.locator(".filters .count")).to_have_text(counts)
    expect(page.locator("#p10 blockquote")).to_have_count(3)


def test_a_speaker_is_kept_in_the_address_on_paper_and_in_french_downloads(new_page, site, hosted):
    hosted.world.document(2)
    said = captions(2).replace("\nThe", "\n<v Ana>The", 1).replace("\nThe", "\n<v Tom>The")
    said += f"\n00:00:40.000 --> 00:00:50.000\n<v Eve>{WRONG}\n"
    sent = hosted.analysed(hosted.account("desk", 1), transcript=said, title="Débat")
    page = new_page(locale="fr-FR")
    page.goto(f"{site}/#video={sent['video']['id']}")
    page.locator(".who select").select_option("Eve")
    page.locator(".tabs a").nth(1).click()
    expect(page.locator(".passage")).to_have_count(1)
    page.reload()
    expect(page.locator(".passage blockquote")).to_have_text(MENDED)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert "number 1000" not in page.locator("main").text_content()
    page.locator(".rail .actions button").first.click()
    name, text = saved(page, page.get_by_role("link", name="Markdown").click)
    assert name == "Débat - Eve.md" and b"Contredit" in text and b"number 1000" not in text


def test_a_pupil_sees_no_rating_or_trail_before_answering_nor_the_last_pupils_answers(page, site):
    check = EarlierCheck(url="https://c.example/a", publisher="C", claim="It is.", rating="Wrong")
    aside = passage(None, kind="opinion", quote="It is ugly.", checked_before=(check,))
    serve_report(page, shown := report(aside, passage("The lake fell.", source("Office"))))
    for _ in range(2):
        page.goto(f"{site}/#video=lake&teen=1")
        expect(page.locator(".ask")).to_have_count(2)
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        expect(page.locator(".earlier, .trail")).to_have_count(0)
        for _ in range(2):
            page.locator(".ask input").first.fill("I doubt it.")
            page.keyboard.press("Enter")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        expect(page.locator(".earlier, .trail")).to_have_count(2)
    worksheet = lxml.html.fromstring(export(shown, "html", teen=True))
    answers = [*worksheet.find_class("earlier"), *worksheet.find_class("trail")]
    assert [bool(each.xpath("ancestor::details[@class='veil']")) for each in answers] == [True] * 2


def test_an_hours_greens_can_be_seen_and_a_silence_is_one_row(page, site):
    short = long(22)
    claims = [p.but(start=n * 99.0, end=n * 99.0 + 3) for n, p in enumerate(short.passages)]
    quiet = passage(None, kind="none", quote="")
    minutes = [quiet.but(id=f"q{n}", start=n * 60.0, end=n * 60.0 + 60) for n in range(36, 60)]
    hour = short.but(passages=(*claims, *minutes), video=short.video.but(duration=3600))
    serve_report(page, hour)
    page.goto(f"{site}/#video=lake&passage=q40")
    expect(page.locator(".passage")).to_have_count(23)
    expect(page.locator(".passage[aria-current]")).to_contain_text("Until 1:00:00")
    exported = export(hour, "html")
    page.route("**/saved", lambda route: route.fulfill(body=exported, content_type="text/html"))
    for _ in ("the client", "the export"):
        green = page.locator("rect.green").nth(1)
        expect(green).to_have_css("stroke", "none")
        assert green.bounding_box()["width"] >= 3
        page.goto(f"{site}/saved")
    expect(page.locator(".passage")).to_have_count(22)


def test_back_leaves_the_file_where_it_was_and_a_typed_time_replaces_the_preset(page, site):
    serve_report(page, varied())
    page.goto(f"{site}/#video=lake")
    press(page, "Was that true?")
    expect(page.get_by_label("At what time?")).to_be_focused()
    page.keyboard.type("1:05")
    expect(page.get_by_label("At what time?")).to_have_value("1:05")
    page.keyboard.press("Escape")
    page.get_by_label("Play along with your own file").set_input_files(silence(220))
    page.locator("#p1 .time").click()
    page.locator("audio").evaluate("sound => { sound.pause(); sound.currentTime = 150; }")
    expect(page.locator("#p7")).to_have_attribute("aria-current", "true")
    for link, arrived in (("Claimed", ".panel:not(.away) .row"), ("Corrections", ".page h1")):
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.locator(arrived).first).to_be_visible()
        page.go_back()
        expect(page.locator("#p1")).to_be_visible()
        assert page.locator("audio").evaluate("sound => sound.currentTime") == 150
