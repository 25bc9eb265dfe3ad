from itertools import pairwise

import pytest

from claimline.errors import BadInput, BadReply, CutOff
from claimline.method.report.passage import Proposal, Statement
from claimline.method.report.report import Video
from claimline.method.report.transcript import Segment, Transcript
from claimline.pipeline.first_pass.content import VideoContent, described, from_transcript
from claimline.pipeline.first_pass.cutting import FirstPass, FirstPassFailed, cut_next
from claimline.pipeline.first_pass.outline import make_outline
from claimline.ports.budget import Budget
from claimline.ports.engine import Media, WindowResult
from tests.support.fakes import ScriptedEngine, raising
from tests.support.samples.records import NOW
from tests.support.web import example_policy


def video(duration=600):
    return VideoContent(
        video=Video(id="v", duration=duration), media=Media(url="https://v.example/")
    )


def minutes(start, end, **fields):
    starts = range(int(start), int(end), 60)
    return tuple(
        Statement(start=at, end=min(at + 60, end), **{"kind": "none"} | fields) for at in starts
    )


def whole(window):
    return WindowResult(statements=minutes(window.start, window.end))


def first_pass(subject, engine):
    so_far = FirstPass()
    for _ in range(100):
        # Through JSON, as a checkpoint goes.
        so_far = FirstPass.model_validate_json(
            cut_next(subject, so_far, engine, Budget()).model_dump_json()
        )
        if so_far.done:
            return make_outline(subject, so_far, engine, example_policy(), NOW)
    pytest.fail("The first pass did not end.")


def test_a_long_video_takes_one_call_for_each_window():
    engine = ScriptedEngine(window_seconds=1500, cut=whole)
    report = first_pass(video(3600), engine)
    assert [(w.start, w.end) for w in engine.asked] == [(0, 1200), (1200, 2400), (2400, 3600)]
    assert len(report.passages) == 60


def test_windows_end_between_sentences_and_share_no_words():
    lines = [f"Line {n} {'ends.' if n % 3 == 0 else 'goes on'}" for n in range(100)]
    segments = tuple(Segment(start=n * 6, end=n * 6 + 6, text=t) for n, t in enumerate(lines))
    engine = ScriptedEngine(window_seconds=250, cut=whole)
    first_pass(from_transcript(Transcript(segments=segments), "v"), engine)
    assert tuple(s for window in engine.asked for s in window.transcript.segments) == segments
    assert all(window.transcript.text.endswith("ends.") for window in engine.asked)


def test_the_second_attempt_is_told_what_was_wrong():
    engine = ScriptedEngine(
        cut=lambda w: whole(w) if w.feedback else WindowResult(statements=minutes(0, 300))
    )
    assert len(first_pass(video(), engine).passages) == 10
    assert "covered 50%" in engine.asked[1].feedback


@pytest.mark.parametrize(
    "cut",
    [
        lambda _: WindowResult(statements=()),
        lambda _: WindowResult(statements=(Statement(start=0, end=600, kind="none"),)),
        lambda _: WindowResult(statements=minutes(600, 1200)),
        raising(BadReply("Not JSON.")),
    ],
    ids=["nothing", "too few", "past the end", "unusable"],
)
def test_two_bad_attempts_fail_the_analysis(cut):
    engine = ScriptedEngine(cut=cut)
    with pytest.raises(FirstPassFailed):
        first_pass(video(), engine)
    assert len(engine.asked) == 2


def test_gaps_are_filled_only_after_the_safeguards_and_are_noted():
    report = first_pass(
        video(), ScriptedEngine(cut=lambda _: WindowResult(statements=minutes(60, 540)))
    )
    assert (report.passages[0].start, report.passages[-1].end) == (0, 600)
    assert any("80% of the video" in note for note in report.notes)


def test_a_reply_with_no_parts_is_tried_again_on_smaller_windows():
    def cut(window):
        if window.end - window.start > 200:
            raise CutOff("MAX_TOKENS")
        return whole(window)

    report = first_pass(video(), ScriptedEngine(cut=cut))
    assert all(a.end == b.start for a, b in pairwise(report.passages))
    assert report.passages[-1].end == 600


def test_a_model_that_is_always_cut_off_fails_and_never_means_no_claims():
    with pytest.raises(FirstPassFailed, match="MAX_TOKENS"):
        first_pass(video(), ScriptedEngine(cut=raising(CutOff("MAX_TOKENS"))))


def test_a_cut_off_reply_is_continued_from_its_last_whole_passage():
    engine = ScriptedEngine(
        cut=lambda w: (
            whole(w) if w.start else WindowResult(statements=minutes(0, 240), cut_off=True)
        )
    )
    assert len(first_pass(video(), engine).passages) == 10
    assert [window.start for window in engine.asked] == [0, 240]


def test_an_unknown_length_is_the_models_and_the_report_says_so():
    engine = ScriptedEngine(cut=lambda _: WindowResult(statements=minutes(0, 300), duration=305))
    found = first_pass(video(None), engine).video
    assert (found.duration, found.duration_source) == (305, "model")


def test_an_unknown_length_is_found_even_when_the_first_reply_overflows():
    def cut(window):
        if window.end is None:
            raise CutOff("MAX_TOKENS")
        return WindowResult(statements=minutes(window.start, min(window.end, 3000)))

    assert first_pass(video(None), ScriptedEngine(cut=cut)).video.duration == 3000


def test_a_video_that_turns_out_too_long_is_refused():
    engine = ScriptedEngine(
        cut=lambda _: WindowResult(statements=minutes(0, 300), duration=5 * 3600)
    )
    with pytest.raises(BadInput, match="4 hours"):
        first_pass(video(None), engine)


def test_a_proposal_is_shown_only_for_an_approved_publisher_and_links_to_a_search():
    proposals = (
        Proposal(publisher="water office", title="Dams !g", url="https://invented.example/x"),
        Proposal(publisher="Made Up Weekly", title="Dams"),
    )
    facts = minutes(0, 60, kind="fact", claim="It is tall.", proposals=proposals)
    report = first_pass(video(60), ScriptedEngine(cut=lambda _: WindowResult(statements=facts)))
    [shown] = report.passages[0].sources
    assert (shown.state, shown.publisher, shown.receipt) == ("proposed", "Water Office", None)
    assert shown.url == "https://duckduckgo.com/?q=%22Dams++g%22+site%3Awater.example"


def test_a_descriptions_links_go_to_the_passages_that_they_match():
    description = (
        "Salmon counts: https://news.example/salmon\nReservoir levels: https://water.example/levels\n"
        "Tunnel history: https://news.example/tunnel\nSalmon recipes: https://unknown.example/a"
    )
    facts = minutes(0, 60, kind="fact", claim="Salmon came back.")
    engine = ScriptedEngine(cut=lambda _: WindowResult(statements=facts))
    report = first_pass(described(video(60), description), engine)
    assert report.passages[0].creator_links == ("https://news.example/salmon",)
