from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimline.method.claims.anchor import Finder
from claimline.method.claims.safeguards import coverage, objection
from claimline.method.claims.timeline import length_changed, place, place_signal, tile
from claimline.method.report.passage import Statement
from claimline.method.report.report import Signal, Video
from claimline.method.report.transcript import Segment, Transcript
from tests.support.samples.records import passage

DAM = "The Alder Dam was completed in 1936 after five years of work."
spans = st.lists(st.tuples(st.integers(0, 299), st.integers(0, 90)).map(lambda s: (s[0], sum(s))))


def finder(*lines, **fields):
    segments = (Segment(start=at, end=at + 5, text=text, **fields) for at, text in lines)
    return Finder(Transcript(segments=tuple(segments)))


def fact(start, end, quote=DAM):
    return Statement(start=start, end=end, kind="fact", quote=quote, claim=quote)


def test_a_first_pass_must_cover_three_quarters_of_the_video():
    assert objection([(0, 75)], 100) is None
    assert "74%" in objection([(0, 74.9)], 100)


def test_overlapping_passages_cover_their_time_once():
    assert coverage([(0, 50), (0, 50), (40, 60)], 100) == 0.6


def test_a_first_pass_needs_a_passage_for_every_seven_minutes():
    assert objection([(0, 420), (420, 840)], 840) is None
    assert "one per 7 minutes" in objection([(0, 420), (420, 841)], 841)


@given(spans)
def test_coverage_is_the_share_of_seconds_inside_a_passage(spans):
    seconds = {second for start, end in spans for second in range(start, min(end, 300))}
    assert coverage(spans, 300) == pytest.approx(len(seconds) / 300)


def test_the_transcript_overrules_the_models_time():
    placed, _ = place(fact(380, 390), finder((242, DAM)), 300, watched=True)
    assert (placed.start, placed.timing) == (242, "transcript")


@pytest.mark.parametrize(("start", "end"), [(380, 390), (290, 330), (-5, 3), (20, 10)])
def test_with_no_transcript_a_time_outside_the_video_is_invalid_not_clamped(start, end):
    assert place(fact(start, end), None, 300, watched=True) is None


def test_a_quote_is_given_in_the_transcripts_words_not_the_models():
    said = "the alder dam was um completed in 1936 after five years of work"
    placed, _ = place(fact(0, 5), finder((0, "hello and welcome"), (9, said)), 300, watched=False)
    assert (placed.quote, placed.start) == (said, 9)


def test_a_claim_that_nobody_made_is_dropped_unless_the_model_watched():
    other = finder((0, "Nothing about any dam was said in this talk, from start to end."))
    assert place(fact(0, 5), other, 300, watched=False) is None
    assert place(fact(0, 5), other, 300, watched=True)[0].timing == "model"


def test_of_two_places_where_it_was_said_the_nearer_is_taken():
    assert finder((10, DAM), (200, DAM)).find(DAM, near=190).start == 200


@pytest.mark.parametrize(
    ("word", "unclear"),
    [("1936", True), ("Alder", True), ("five", True), ("The", False), ("was", False)],
)
def test_only_a_doubtful_number_or_name_makes_a_claim_unclear(word, unclear):
    assert finder((0, DAM), doubtful=(word,)).find(DAM, 0).unclear is unclear


def test_a_signal_must_quote_the_transcript_or_a_picture_that_was_seen():
    heard = finder((30, DAM))
    quoted = Signal(kind="framing", start=0, excerpt="the Alder Dam")
    seen = Signal(kind="music_against_picture", start=9, excerpt="Sad strings", spoken=False)
    assert place_signal(quoted, heard, 300, watched=False).start == 30
    assert place_signal(quoted.but(excerpt="never said"), heard, 300, watched=True) is None
    assert place_signal(seen, heard, 300, watched=False) is None
    assert place_signal(seen, heard, 300, watched=True) == seen


def test_a_claim_said_again_points_to_its_first_passage_but_another_number_does_not():
    claims = ("It rose 5%.", "it rose  5%", "It rose -5%.", "It rose 5.")
    tiled = tile(
        [passage(start=n * 10, end=n * 10 + 10, claim=c) for n, c in enumerate(claims)], "v", 40
    )
    assert [p.repeat_of for p in tiled] == [None, tiled[0].id, None, None]


@given(spans.map(lambda found: dict(found).items()))
def test_passages_tile_the_whole_running_time(spans):
    tiled = tile([passage(start=start, end=end) for start, end in spans], "v", 300)
    assert (tiled[0].start, tiled[-1].end) == (0, 300)
    assert all(a.start < a.end == b.start for a, b in pairwise(tiled))
    assert len({p.id for p in tiled}) == len(tiled)


def test_a_video_trimmed_since_its_analysis_has_changed_length():
    analysed = Video(id="v", duration=900, duration_source="youtube_api")
    assert length_changed(analysed, analysed.but(duration=780))
    assert not length_changed(analysed, analysed.but(duration=901))
    assert not length_changed(analysed.but(duration_source="captions"), analysed.but(duration=910))


@pytest.mark.parametrize(
    ("said", "quoted"),
    [
        (DAM, DAM.replace("1936", "1906")),
        (DAM.replace("was", "was not"), DAM),
        (DAM, DAM.replace("was", "wasn't")),
        ("About 25 million people live there.", "5 million people live there."),
    ],
)
def test_a_quote_with_another_figure_or_the_opposite_sense_is_not_what_was_said(said, quoted):
    assert place(fact(0, 5, quoted), finder((0, said)), 300, watched=False) is None
    assert place(fact(0, 5, quoted), finder((0, said)), 300, watched=True)[0].unclear


@pytest.mark.parametrize(
    ("said", "quoted"), [("1200", "1,200"), ("1 200", "1,200"), ("twenty", "20")]
)
def test_a_figure_that_is_only_written_otherwise_is_no_misquotation(said, quoted):
    line = "The bridge that crosses the river below the old town is {} metres long from end to end."
    assert not finder((0, line.format(said))).find(line.format(quoted), 0).misquoted


def test_a_loosely_quoted_repeat_is_placed_where_it_was_repeated():
    talk = [(at, DAM if at in (100, 400) else "More on rivers here.") for at in range(0, 600, 10)]
    heard, loose = finder(*talk), DAM.replace("after", "after about")
    assert [heard.find(loose, near)[:3] for near in (90, 390)] == [(100, 105, DAM), (400, 405, DAM)]


def test_words_captioned_after_the_end_of_a_trimmed_video_are_no_passage():
    trimmed = finder((298, f"{'and so on ' * 20}{DAM}"))
    assert place(fact(290, 299), trimmed, 300, watched=False) is None
