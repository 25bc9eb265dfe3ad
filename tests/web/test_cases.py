"""A case of each kind is upheld in the browser, seen by a signed-out reader, and undone."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.community import CASES, GREY, VIDEO, Community
from tests.web.serving import listening
from tests.web.steps import assert_accessible, press, sign_in


def uphold(editor, offered, says):
    press(editor, "Decide")
    editor.get_by_label("Uphold").check()
    ways = editor.get_by_role("group", name="What changes?").get_by_role("radio")
    assert [way.get_attribute("value") for way in ways.all()] == offered
    for box in editor.locator("dialog textarea[required]:visible").all():
        box.fill("It was looked into.")
    press(editor, "Close the case")
    expect(editor.locator("#toast")).to_contain_text(says)
    expect(editor.get_by_text("Nothing is waiting.")).to_be_visible()


def undo_the_latest(editor):
    editor.locator("section", has_text="Log").last.get_by_role("button").first.click()
    editor.get_by_label("Reason").fill("Too hasty.")
    editor.locator("dialog button.primary").click()
    expect(editor.get_by_text("[Since undone]").first).to_be_visible()


@pytest.mark.parametrize("kind", CASES)
def test_a_reader_sees_what_upholding_a_case_changed_and_its_undoing(new_page, tmp_path, kind):
    said, remedy, before, after = CASES[kind]
    says = {"withdraw_colour": "colour is withdrawn", "withdraw_source": "no longer counts"}
    says |= {"remove_source": "is removed", "count_source": "now counts"}
    with Community(tmp_path) as service, listening(service.service) as site:
        case, editor, reader = service.case_of(kind), new_page(), new_page()
        passage = reader.locator(".passage", has=reader.get_by_role("heading", name=said))
        sign_in(editor, site, service.of("mo"), "page=moderation")
        uphold(editor, case["remedies"], says[remedy])
        reader.goto(f"{site}/#video={VIDEO}")
        expect(passage.locator(".label")).to_have_class(re.compile(after))
        expect(passage.locator(".corrected").last).to_contain_text("Corrected on")
        undo_the_latest(editor)
        reader.reload()
        expect(passage.locator(".label")).to_have_class(re.compile(before))
        expect(passage.locator(".corrected s")).to_have_count(1)
        expect(passage.locator(".corrected").last).to_contain_text("Undone on")
        if kind == "appeal":
            assert_accessible(reader)


def test_a_reader_sees_a_group_count_as_one_until_that_is_undone(new_page, tmp_path):
    with Community(tmp_path, VOTE_RULE="standing") as service, listening(service.service) as site:
        members, editor, reader = ("ada", "bo", "cy", "di"), new_page(), new_page()
        service.voting_group(members)
        service.votes(service.passage(CASES["source_disputed"][0])["sources"][0]["id"], 1, members)
        sign_in(editor, site, service.of("mo"), "page=moderation")
        uphold(editor, ["count_as_one"], "go on counting as one")
        service.weighed()
        reader.goto(f"{site}/#video={VIDEO}")
        expect(reader.get_by_text("By standing:")).to_have_text("By standing: +0.25")
        undo_the_latest(editor)
        service.weighed()
        reader.reload()
        expect(reader.get_by_text("By standing:")).to_have_text("By standing: +1")


def test_readers_and_moderators_are_told_what_their_action_will_do(page, tmp_path):
    with Community(tmp_path) as service, listening(service.service) as site:
        said = CASES["appeal"][0]
        service.rule(said, "withdraw_colour").raise_for_status()
        service.appeal("troll", passage_id=service.passage(GREY)["id"]).raise_for_status()
        sign_in(page, site, service.of("mo"), f"video={VIDEO}")
        passage = page.locator(".passage", has=page.get_by_role("heading", name=said))
        press(passage, "Suggest a source")
        page.get_by_label("Link to the publication").fill(service.page(said))
        press(page, "Check and add it")
        expect(page.get_by_text("votes alone cannot give one")).to_be_visible()
        press(page, "Close")
        press(passage, "Appeal")
        page.get_by_label("What is wrong?").fill("  ")
        assert page.evaluate("document.activeElement.validationMessage") == "Write something here."

        page.goto(f"{site}/#page=moderation")
        name = service.cases()[0]["sender"]["name"]
        press(page, "Ban")
        box = page.get_by_role("dialog")
        expect(box).to_contain_text(f"{name} will not be able to vote")
        box.get_by_label("Reason").fill("Abuse.")
        press(box, "Ban")
        expect(page.get_by_text(f"From {name} (banned)")).to_be_visible()
        page.goto(f"{site}/#page=transparency")
        expect(page.locator("th")).to_contain_text(["Sent", "Upheld", "Lapsed", "Waiting"])


def test_a_report_follows_the_recount_after_a_ban(page, tmp_path):
    with Community(tmp_path) as service, listening(service.service) as site:
        service.votes(service.suggested(GREY), 1, "a")
        service.settled()
        sign_in(page, site, service.of("mo"), f"video={VIDEO}")
        press(page.locator(".community"), "Review the source")
        press(page.get_by_role("table"), "Ban")
        box = page.get_by_role("dialog", name="Ban")
        box.get_by_label("Reason").fill("Abuse.")
        with page.expect_response(f"**/v1/videos/{VIDEO}"):
            press(box, "Ban")
        service.pump()
        expect(page.locator(".community")).to_contain_text("Not counted")
