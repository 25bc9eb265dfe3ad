"""A passage is one speaker's, and a speaker's totals stand beside what could be checked."""

from claimline.method.claims.anchor import Finder
from claimline.method.claims.timeline import place, tile
from claimline.method.report.passage import Passage, Statement
from claimline.method.report.speakers import named_only_by, with_every_turn
from claimline.method.report.transcript import Segment, Transcript
from claimline.method.scoring.conclude import conclude
from tests.support.samples.records import outline, passage, source

TURNS = [
    ("HOST", "How tall is the Orrin Dam?"),
    ("VELL", "It is 112 metres tall. I was there."),
    ("ROOK", "Wrong."),
    ("VELL", "It opened in 1961."),
]
TALK = Transcript(
    segments=tuple(
        Segment(start=4 * n, end=4 * n + 4, text=text, speaker=who)
        for n, (who, text) in enumerate(TURNS)
    )
)


def cut(*statements):
    placed = [place(each, Finder(TALK), 16, watched=False)[0] for each in statements]
    return tile(with_every_turn(placed, TALK), "video", 16)


def test_a_quote_across_two_turns_keeps_the_answer_and_every_turn_gets_a_passage():
    quote = "How tall is the Orrin Dam? It is 112 metres tall."
    claim = "The Orrin Dam is 112 metres tall."
    passages = cut(Statement(start=0, end=16, kind="fact", quote=quote, claim=claim))
    assert [(p.start, p.end, p.speaker, p.kind, p.quote) for p in passages] == [
        (0, 4, "HOST", "question", "How tall is the Orrin Dam?"),
        (4, 8, "VELL", "fact", "It is 112 metres tall."),
        (8, 12, "ROOK", "none", "Wrong."),
        (12, 16, "VELL", "none", "It opened in 1961."),
    ]


def test_the_transcript_outranks_the_model_on_who_spoke():
    said = Statement(start=12, end=16, kind="opinion", quote="It opened in 1961.", speaker="ROOK")
    assert cut(said)[-1].speaker == "VELL"


def test_a_name_that_nothing_gave_the_model_becomes_a_number():
    names = ["Ana Vell", "Tom Rook", "Speaker 1", None, "Tom Rook"]
    placed = [Passage(id="", start=0, end=1, kind="none", speaker=name) for name in names]
    shown = [each.speaker for each in named_only_by(placed, "Ana Vell's talk, with Tom")]
    assert shown == ["Ana Vell", "Speaker 2", "Speaker 1", None, "Speaker 2"]


def test_a_claim_counts_once_for_each_speaker_who_makes_it_in_order_of_speaking():
    first = passage(source(), speaker="VELL")
    report = conclude(
        outline(
            passage(kind="question", speaker="HOST"),
            first,
            passage(speaker="VELL", repeat_of=first.id),
            passage(speaker="VELL"),
            passage(speaker="ROOK", repeat_of=first.id),
            passage(source("contradicts"), speaker="ROOK"),
            passage(source()),
        )
    )
    assert [tuple(dict(each).values()) for each in report.speakers] == [
        ("HOST", 0, 0, 0, 0, 0),
        ("VELL", 2, 1, 1, 0, 1),
        ("ROOK", 2, 2, 1, 1, 0),
    ]
