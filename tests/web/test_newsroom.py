"""From an appeal to an editor's ruling, as a signed-out reader then sees it."""

import pytest
from playwright.sync_api import expect

from claimline.method.report.earlier_checks import EarlierCheck
from tests.support.community import GREEN, GREY, ORANGE, VIDEO, Community
from tests.support.samples.reports import MARKUP, passage, report, source
from tests.web.serving import listening, serve_report
from tests.web.steps import assert_accessible, assert_markup_is_inert, press, sign_in


def claim_of(page, said):
    return page.locator(".passage", has=page.get_by_role("heading", name=said))


@pytest.mark.parametrize("backend", ["local", "cloud"])
def test_an_appeal_leads_to_a_ruling_that_everyone_sees(new_page, tmp_path, backend):
    with Community(tmp_path, backend) as service, listening(service.service) as site:
        service.appeal("ada", passage_id=service.passage(ORANGE)["id"]).raise_for_status()
        editor, reader = new_page(), new_page()
        editor.goto(site)
        token = service.of("mo")["Authorization"].split()[1]
        editor.evaluate(
            "token => localStorage['claimline.1.session'] = JSON.stringify({token})", token
        )
        editor.goto(f"{site}/#page=moderation")
        press(editor, "Decide")
        editor.get_by_label("Uphold").check()
        press(editor, "Make another ruling first")
        editor.get_by_role("combobox", name="Ruling").select_option("change_stance")
        editor.get_by_label("Supports", exact=True).check()
        editor.get_by_label("Reason").fill(f"It is another dam. {MARKUP}")
        assert_accessible(editor)
        press(editor, "Publish the ruling")
        expect(editor.get_by_text("corrected since this appeal")).to_be_visible()
        editor.get_by_label("Uphold").check()
        editor.get_by_label("Reply to the sender").fill("You are right.")
        editor.get_by_label("Public correction").fill("This was wrongly marked false.")
        press(editor, "Close the case")
        expect(editor.get_by_text("Nothing is waiting.")).to_be_visible()

        service.reanalyse()
        assert service.audit() == ()
        assert "It is another dam." in service.client.get("/v1/corrections/feed.atom").text
        reader.goto(f"{site}/#page=corrections")
        reader.get_by_role("link", name=ORANGE).last.click()
        ruled = reader.locator(".passage[aria-current]")
        expect(ruled.locator(".label")).to_have_text("✓Backed by one source")
        expect(ruled.locator(".corrected")).to_contain_text(["another dam", "wrongly marked"])
        expect(reader.locator(".uncertainty")).to_contain_text("corrected by an editor")
        expect(reader.get_by_role("button", name="Make a ruling")).to_have_count(0)
        assert_markup_is_inert(reader)
        assert_accessible(reader)

        editor.goto(f"{site}/#video={VIDEO}")
        press(claim_of(editor, ORANGE), "Make a ruling")
        press(editor.locator("dialog .corrected", has_text="another dam"), "Undo the ruling")
        undoing = editor.get_by_role("dialog", name="Undo the ruling")
        undoing.get_by_label("Reason").fill("It was the same dam.")
        press(undoing, "Undo the ruling")
        expect(claim_of(editor, ORANGE).locator(".label")).to_have_text("!Contradicted")


def test_a_reader_flags_abuse_and_a_moderator_acts_from_the_report(new_page, tmp_path):
    with Community(tmp_path) as service, listening(service.service) as site:
        service.suggested(GREY)
        service.analysed(service.of("payer"), url=service.world.video(1, title="A tour"))
        reader, editor = new_page(), new_page()
        sign_in(reader, site, service.of("ada"))
        reader.get_by_role("searchbox").fill("cheese exports")
        press(reader, "Search")
        reader.get_by_role("link", name=GREY).click()
        for _ in range(2):
            press(reader.locator(".community"), "Report abuse")
            reader.get_by_label("What is wrong?").press_sequentially("Vile. ")
            reader.keyboard.press("Escape")
        press(reader.locator(".community"), "Report abuse")
        press(reader, "Send it")
        expect(reader.get_by_text("It is sent.")).to_be_visible()
        assert [(c["kind"], c["text"]) for c in service.cases()] == [("abuse", "Vile. Vile.")]

        sign_in(editor, site, service.of("mo"), f"video={VIDEO}")
        expect(claim_of(editor, GREEN).get_by_role("link", name="A tour")).to_be_visible()
        for action, then in (("Ban", "Lift the ban"), ("Remove the source", None)):
            press(editor.locator(".community"), "Review the source")
            press(editor, action)
            box = editor.get_by_role("dialog", name=action)
            box.get_by_label("Reason").fill("Abuse.")
            press(box, action)
            expect(editor.get_by_role("dialog")).to_have_count(0)
            if then:
                press(editor.locator(".community"), "Review the source")
                expect(editor.get_by_role("button", name=then)).to_be_visible()
                editor.keyboard.press("Escape")
        expect(editor.locator(".community")).to_have_count(0)


def test_speakers_have_totals_and_a_filter_and_an_earlier_check_is_its_publishers(page, site):
    check = EarlierCheck(
        url="https://checks.example/a", publisher="Valley Checks", claim=MARKUP, rating="False"
    )
    shown = report(
        passage("The lake fell.", source("Water Office"), speaker="ORRIN"),
        passage("The lake rose.", speaker="VALE", checked_before=(check.but(differs=True),)),
    )
    serve_report(page, shown)
    page.goto(f"{site}/#video=lake")
    expect(page.locator(".speakers li")).to_contain_text(["1 of 1 claim", "0 of 1 claim"])
    page.get_by_role("combobox", name="Speaker").select_option("VALE")
    expect(page.locator(".passage:visible .label")).to_have_text(["–Unsettled"])
    expect(page.locator(".earlier")).to_contain_text(
        f"Valley Checks rated “{MARKUP}”: False Differs"
    )
    assert_markup_is_inert(page)
    assert_accessible(page)
