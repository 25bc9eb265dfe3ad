"""The real command, SDK and HTTP clients, from a YouTube link to a report."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.command import COMMAND, claims, in_its_own_process
from tests.support.loopback import Reply
from tests.support.public_data import ROOT
from tests.support.vendors import gemini as model
from tests.support.vendors.outside import LINK, NEWS, OFFICE, VIDEO_ID, outside

WATCH = f"https://www.youtube.com/watch?v={VIDEO_ID}"
COLOURS = ["green", "orange", "grey"]


@pytest.fixture
def world(tmp_path, monkeypatch):
    with outside(tmp_path) as world:
        for name, value in world.env.items():
            monkeypatch.setenv(name, value)
        yield world


def colours(ran):
    return [passage["colour"] for passage in claims(ran.json)]


def test_a_link_becomes_a_report_with_one_call_for_the_window_and_one_for_each_claim(world):
    ran = in_its_own_process("check", LINK, "--json")
    report = ran.json
    assert (ran.code, colours(ran)) == (0, COLOURS)
    assert (report["video"]["duration"], report["video"]["duration_source"]) == (120, "youtube_api")
    assert [passage["start"] for passage in report["passages"]] == [0, 20, 50, 80]
    office, news = claims(report)[0]["sources"]
    assert (office["title"], office["date"]) == ("Facts about the dam", "2025-11-12")
    assert (news["origin"], news["publisher"]) == ("creator", "Example News")
    assert (report["score"]["evidence"], report["score"]["contradiction"]) == (50, 25)

    [first] = world.gemini.calls("first_pass")
    assert (first.video_url, first.media["videoMetadata"]["fps"]) == (WATCH, 0.2)
    assert first.key == model.KEY and "streamGenerateContent" in first.request.path
    assert "The dam" in str(first.material["chapters"])
    assert len(world.gemini.asked) == report["usage"]["model_calls"] == 1 + 3
    assert len(world.search.sent("perplexity")) == report["usage"]["searches"] == 3
    assert (world.web.hits(OFFICE), world.web.hits(NEWS)) == (1, 1)
    assert report["usage"]["cost_usd"] > 0
    assert model.KEY not in ran.out + ran.err


def test_any_form_of_the_link_gets_the_stored_report_with_no_new_call(world, claimline):
    first = claimline("check", LINK, "--json")
    again = claimline("check", f"youtube.com/shorts/{VIDEO_ID}/", "--json")
    assert again.json == first.json
    assert len(world.gemini.asked) == 4


def test_a_video_that_has_been_trimmed_marks_its_report_out_of_date(world, claimline):
    claimline("check", LINK)
    world.video.duration = 100
    report = claimline("check", LINK, "--json").json
    assert report["out_of_date"]
    assert "out of date" in report["uncertainty"][0]


def test_a_stored_report_outlives_its_video_and_says_so(world, claimline):
    claimline("check", LINK)
    world.video.privacy = "private"
    ran = claimline("check", LINK, "--json")
    assert (ran.code, colours(ran)) == (0, COLOURS)
    assert "private" in " ".join(ran.json["uncertainty"])


@pytest.mark.parametrize(
    ("name", "value"), [("privacy", "private"), ("live", "live"), ("duration", 5 * 3600)]
)
def test_a_video_that_cannot_be_checked_is_refused_before_anything_is_spent(
    world, claimline, name, value
):
    setattr(world.video, name, value)
    assert claimline("check", LINK).code == 2
    assert world.gemini.asked == []


def test_with_no_youtube_key_and_blocked_captions_the_report_says_what_is_the_models(
    world, claimline, monkeypatch
):
    monkeypatch.delenv("YOUTUBE_API_KEY")
    world.video.blocked = True
    world.gemini.first_pass = lambda _: model.cut(
        [model.passage(0, 118, "The Alder Dam was completed in 1936.")], duration=118
    )
    report = claimline("check", LINK, "--json").json
    assert (report["video"]["duration"], report["video"]["duration_source"]) == (118, "model")
    assert (report["passages"][0]["timing"], report["passages"][0]["colour"]) == ("model", "green")
    note = " ".join(report["uncertainty"])
    assert "blocked by the platform" in note and "times and quotes are the model's" in note


def test_a_result_cut_short_by_an_outage_is_completed_not_served_as_final(world, claimline):
    world.search.replies["perplexity"] = Reply("Down.", 503)
    during = claimline("check", LINK, "--json")
    assert [p["grey_reason"] for p in claims(during.json)][1:] == ["search_unavailable"] * 2
    world.search.replies.clear()
    assert colours(claimline("check", LINK, "--json")) == COLOURS
    assert len(world.gemini.calls("first_pass")) == 1


def test_a_spent_daily_quota_stops_the_run_and_keeps_its_work(world, claimline):
    world.gemini.fail = lambda asked: asked.task == "judge" and model.quota_error("Day")
    stopped = claimline("check", LINK, "--json")
    assert (stopped.code, colours(stopped)) == (1, ["grey"] * 3)
    assert "quota" in stopped.err.splitlines()[-1]
    assert len(world.gemini.calls("judge")) <= 3
    world.gemini.fail = lambda _: None
    finished = claimline("check", LINK, "--json")
    assert (finished.code, colours(finished)) == (0, COLOURS)
    assert "quota" not in finished.out


@pytest.mark.parametrize("task", ["first_pass", "judge"])
def test_a_failed_new_check_leaves_the_old_report_and_is_itself_resumed(world, claimline, task):
    old = claimline("check", LINK, "--json").json
    world.gemini.fail = lambda asked: asked.task == task and model.quota_error("Day")
    assert claimline("check", LINK, "--again").code == 1
    assert claimline("check", LINK, "--json").json == old
    world.gemini.fail = lambda _: None
    new = claimline("check", LINK, "--again", "--json").json
    assert len(world.gemini.calls("first_pass")) == (3 if task == "first_pass" else 2)
    assert claimline("check", LINK, "--json").json == new != old


def test_the_cost_cap_stops_a_run_before_it_spends(world, claimline, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_COST_CAP_USD", "0.0001")
    ran = claimline("check", LINK)
    assert (ran.code, world.gemini.asked) == (1, [])
    assert "cost cap" in ran.err.splitlines()[-1]


def test_ctrl_c_leaves_work_that_the_next_run_finishes(world, claimline):
    judging, released = threading.Event(), threading.Event()

    def hang(asked):
        if asked.task == "judge":
            judging.set()
            released.wait(60)

    world.gemini.fail = hang
    with subprocess.Popen(
        [*COMMAND, "check", LINK],
        env=os.environ,
        stderr=subprocess.PIPE,
        text=True,
        # A test runner started in the background passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert judging.wait(120)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=30)[1]
    released.set()
    assert process.returncode == 130 and "Traceback" not in said
    assert colours(claimline("check", LINK, "--json")) == COLOURS
    assert len(world.gemini.calls("first_pass")) == 1


def test_audit_tells_a_changed_page_from_a_wrong_receipt(world, claimline, tmp_path):
    path = tmp_path / "report.json"
    path.write_text(claimline("check", LINK, "--json").out)
    world.web.article(
        OFFICE, "Facts about the dam", "This page has been rewritten from top to toe."
    )
    changed = claimline("audit", path, "--json")
    assert (changed.code, changed.json["changed_pages"]) == (0, [OFFICE])
    path.write_text(path.read_text().replace("310,000", "130,000"))
    wrong = claimline("audit", path, "--json")
    assert (wrong.code, wrong.json["differences"][0]["kind"]) == (1, "wrong_receipt")


def test_plan_shows_chapters_links_and_cost_and_calls_no_model(world, claimline):
    plan = claimline("plan", f"{LINK}&t=75", "--json").json
    assert (plan["youtube_id"], plan["start"], plan["links"]) == (VIDEO_ID, 75, [NEWS])
    assert [chapter["start"] for chapter in plan["chapters"]] == [0, 20, 80]
    assert plan["estimated_cost_usd"] > 0 and world.gemini.asked == []
    assert "1:20 Cheese" in claimline("plan", LINK).out


def test_a_moment_takes_one_call_and_its_card_one_more_and_then_none(world, claimline):
    offered = claimline("moment", LINK, "--at", "0:45", "--json").json["claims"]
    assert [claim["start"] for claim in offered] == [20, 50]
    for _ in range(2):
        card = claimline(
            "claim", offered[1]["claim"], "--as-of", offered[1]["as_of"], "--json"
        ).json
        assert (card["verdict"], card["confidence"]) == ("FALSE", "MEDIUM")
    assert [asked.task for asked in world.gemini.asked] == ["moment", "judge"]
    assert "310,000" in claimline("moment", LINK, "--at", "45", "--pick", "2").out


def test_without_captions_gemini_is_shown_that_part_of_the_video(world, claimline):
    world.video.blocked = True
    world.gemini.moment = lambda _: [model.passage(at, at + 5, f"It was {at}.") for at in (5, 70)]
    offered = claimline("moment", LINK, "--at", "1:30", "--json").json["claims"]
    assert [claim["start"] for claim in offered] == [70]
    assert (world.gemini.asked[0].start, world.gemini.asked[0].video_url) == (30, WATCH)


def test_doctor_calls_nothing_unless_live_and_then_says_what_works(world, claimline):
    world.youtube.add("jNQXAC9IVRw", captions=[(0, 2, "Words of a stand-in.")])
    world.search.replies["perplexity"] = Reply({}, 401)
    assert claimline("doctor").code == 0
    assert world.gemini.requests == world.search.requests == world.youtube.requests == []
    ran = claimline("doctor", "--live", "--json")
    works = {part["name"]: part["works"] for part in ran.json["parts"] if part["configured"]}
    assert ran.code == 1
    assert works == dict.fromkeys(("gemini", "local", "details", "captions"), True) | {
        "perplexity": False
    }


@pytest.mark.parametrize("holds", [True, False])
def test_doctor_states_its_cost_and_answers_the_open_questions(
    world, claimline, monkeypatch, holds
):
    monkeypatch.setitem(sys.modules, "textblob", None)
    world.youtube.add("jNQXAC9IVRw", captions=[(0, 2, "Words of a stand-in.")])
    world.gemini.first_pass = lambda asked: [model.passage(0 if holds else asked.start, 10)]
    world.gemini.upload_state = "ACTIVE" if holds else "FAILED"
    ran = claimline("doctor", "--live", "--json")
    clip, *_ = answers = ran.json["questions"]
    assert f"From the {'clip' if holds else 'video'}'s start" in clip["detail"]
    failed = [each["name"] for each in answers if not each["works"]]
    assert failed == ([] if holds else ["Does a large file go through the Files API?"])
    assert (ran.code, len(answers), len(world.gemini.deleted)) == (not holds, 5, 1)
    assert ran.err.startswith("These calls cost about $0.0")
    manual = (ROOT / "docs" / "live-services.md").read_text()
    assert all(each["name"] in manual for each in answers)
