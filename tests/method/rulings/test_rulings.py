from datetime import timedelta
from itertools import count

import pytest

from claimline.method.report.report import Report
from claimline.method.rulings.correction import Undoing
from claimline.method.rulings.placing import with_rulings
from claimline.method.rulings.ruling import CheckedClaim, EditorRuling
from claimline.method.scoring.conclude import conclude
from tests.support.samples.records import NOW, outline, passage, source

DAM = "The Aldmere dam is 51 metres tall."
_minutes = count(1)


def ruling(report, action, at=0, **fields):
    on = report.passages[at]
    return EditorRuling(
        id=f"r{(minute := next(_minutes))}",
        at=NOW + timedelta(minutes=minute),
        action=action,
        reason="It was looked into.",
        video_id=report.video.id,
        analysed_at=report.analysed_at,
        passage_id=on.id,
        seen=CheckedClaim.of(on),
        speaker_was=on.speaker,
        **on.model_dump(include={"start", "end", "quote"}) | fields,
    )


def ruled(report, *rulings):
    return conclude(with_rulings(report, rulings))


def again(*passages):
    return outline(*passages, analysed_at=NOW + timedelta(days=2))


def editors(stance="supports", **fields):
    return source(stance, **{"origin": "editor", "by_editor": True} | fields)


@pytest.fixture
def orange():
    return conclude(outline(passage(source("contradicts"), claim=DAM, speaker="Speaker 2")))


def every_ruling(report):
    [own] = report.passages[0].sources
    right = CheckedClaim(claim=DAM.replace("51", "15"), check="done", sources=(source(),))
    return [
        ruling(report, "add_source", source=editors()),
        ruling(report, "change_stance", source=own.but(stance="supports", by_editor=True)),
        ruling(report, "withdraw_source", source=own),
        ruling(report, "withdraw_colour"),
        ruling(report, "correct_claim", corrected=right),
        ruling(report, "correct_kind", kind="satire"),
        ruling(report, "correct_speaker", speaker="Ada Orrin"),
    ]


def test_each_ruling_is_an_input_to_the_same_rules(orange):
    after = [ruled(orange, each) for each in every_ruling(orange)]
    assert [
        (r.passages[0].verdict, r.passages[0].grey_reason, r.score.evidence) for r in after
    ] == [
        ("CONTESTED", None, 50),
        ("UNVERIFIABLE", None, 50),
        ("UNVERIFIABLE", "withdrawn", None),
        ("UNVERIFIABLE", "withdrawn", None),
        ("UNVERIFIABLE", None, 50),
        ("UNVERIFIABLE", "not_a_claim", None),
        ("FALSE", None, 0),
    ]
    for report in after:
        [mark] = report.passages[0].corrections
        assert report.corrections == (mark,) and mark.text.endswith(" It was looked into.")
        assert "An editor has" in report.passages[0].explanation


def test_a_saved_report_can_have_each_ruling_undone(orange):
    for each in every_ruling(orange):
        saved = Report.model_validate_json(ruled(orange, each).model_dump_json())
        assert ruled(saved, each) == saved
        assert ruled(saved) == orange
        undone = ruled(saved, each.but(undone=Undoing(at=NOW + timedelta(days=1), reason="No.")))
        assert undone.passages[0].but(corrections=()) == orange.passages[0]
        assert [(c.kind, c.undone) for c in undone.corrections] == [
            (each.action, True),
            ("undo", False),
        ]


@pytest.mark.parametrize("fields", [{"receipt": None}, {"tier": 3}])
def test_no_ruling_gives_a_colour_without_a_receipt_that_counts(fields):
    grey = outline(passage())
    added = ruling(grey, "add_source", source=editors(**fields))
    assert ruled(grey, added).passages[0].colour == "grey"


def test_a_ruling_follows_its_claim_into_a_new_cut_but_never_to_another_claim(orange):
    [own] = orange.passages[0].sources
    turned = ruling(orange, "change_stance", source=own.but(stance="supports"))
    for claim, colour in ((DAM, "green"), (DAM.replace("51", "52"), "orange")):
        report = ruled(again(passage(own, claim=claim, start=4, end=15)), turned)
        assert report.passages[0].colour == colour
        assert (report.corrections[0].passage_id is None) == (colour == "orange")
        assert report.corrections[0].claim == DAM


def test_a_reworded_claim_keeps_the_wording_that_was_ruled_on_in_the_same_video_only(orange):
    added = ruling(orange, "add_source", source=editors())
    reworded = again(passage(source(), source(), claim=DAM.replace("is", "stands")))
    [kept] = ruled(reworded, added).passages
    assert (kept.claim, kept.sources[1:]) == (DAM, orange.passages[0].sources)
    revised = reworded.but(video=reworded.video.but(id="another"))
    assert ruled(revised, added).passages == conclude(revised).passages


def test_a_withdrawn_colour_holds_for_repeats_and_for_a_claim_that_was_merged(orange):
    withdrawn = ruling(orange, "withdraw_colour")
    merged = passage(source("contradicts"), claim=f"{DAM[:-1]} and was built in 1936.")
    report = ruled(again(merged, passage(claim=merged.claim, repeat_of=merged.id)), withdrawn)
    assert [(p.grey_reason, len(p.corrections)) for p in report.passages] == [("withdrawn", 1)] * 2


def test_the_repeats_of_a_corrected_claim_keep_the_old_result(orange):
    first = orange.passages[0]
    repeats = [passage(claim=DAM, repeat_of=first.id, start=at, end=at + 5) for at in (20, 30)]
    report = conclude(outline(first, *repeats))
    after = ruled(report, ruling(report, "correct_kind", kind="satire"))
    assert [(p.colour, p.repeat_of) for p in after.passages] == [
        ("grey", None),
        ("orange", None),
        ("orange", repeats[0].id),
    ]


def test_a_name_goes_to_the_speaker_of_the_ruled_passage_however_they_are_numbered(orange):
    named = ruling(orange, "name_speaker", speaker="Ada Orrin")
    others = [passage(speaker=f"Speaker {n}") for n in (1, 2)]
    report = ruled(again(passage(claim=DAM, speaker="Speaker 1"), *others), named)
    assert [p.speaker for p in report.passages] == ["Ada Orrin", "Ada Orrin", "Speaker 2"]


@pytest.mark.parametrize(
    ("own", "theirs"), [("supports", "contradicts"), ("contradicts", "supports")]
)
def test_a_counted_source_that_disagrees_with_the_colour_shows_as_a_challenge(own, theirs):
    def challenge(**fields):
        reader = source(theirs, origin="community", **fields)
        [assessed] = conclude(outline(passage(source(own), reader))).passages
        assert ("Readers challenge" in assessed.explanation) == bool(assessed.challenge)
        return assessed.model_dump()["challenge"]

    assert challenge() is None
    assert challenge(net=1) == "awaiting_review"
    assert challenge(net=1, reviewed=True) == "reviewed"


def test_nothing_found_is_not_said_above_a_readers_source():
    [grey] = conclude(outline(passage(source(origin="community")))).passages
    assert grey.explanation.startswith("Our search found no source for this. Readers have added")
