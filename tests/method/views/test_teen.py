import json
import re
from typing import get_args

import pytest

from claimline.method.report.passage import Kind
from claimline.method.report.report import Report, Signal, SignalKind
from claimline.method.views.teen import teen_view
from tests.support.samples.reports import passage, report, source, varied

FIGURES = {"score", "risk", "points", "rubric", "evidence", "contradiction", "factuality"}


def fields(value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield key, inner
            yield from fields(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner)


def test_the_only_numbers_are_times_versions_tiers_and_counts():
    found = list(fields(teen_view(varied()).model_dump(mode="json")))
    numbers = {key for key, value in found if type(value) in (int, float)}
    assert numbers == {"schema", "version", "start", "end", "time", "duration"} | {
        "tier",
        "up",
        "down",
        "found",
        "n",
    }
    assert not FIGURES & {key for key, _ in found}


def test_the_notes_keep_their_sense_and_lose_their_figures():
    full = varied()
    notes = teen_view(full).uncertainty
    assert len(notes) == len(full.uncertainty)
    assert "The first pass described part of the video, and not the rest." in notes
    assert notes[0].startswith("Sources gave a colour to some of the claims.")
    assert not re.search(r"%|\d of \d|score|risk|figure", " ".join(notes), re.IGNORECASE)


def test_a_report_stored_with_no_codes_loses_its_figures_too():
    stored = varied().model_dump(mode="json")
    del stored["messages"]
    notes = teen_view(Report.model_validate(stored)).uncertainty
    assert len(notes) == len(stored["uncertainty"])
    assert not re.search(r"%|\d of \d|score|risk|figure", " ".join(notes), re.IGNORECASE)


def test_sources_and_receipts_stay_with_their_own_percentages():
    cited = source("Orrin Water Office", said="The lake lost 20% of its water in 3 of 4 years.")
    view = teen_view(report(passage("The lake lost 20% of its water.", cited)))
    assert view.passages[0].sources[0].receipt == cited.receipt
    assert "20%" in json.dumps(view.model_dump(mode="json"))


def test_each_finding_has_its_own_phrase():
    assert [p.phrase.key for p in teen_view(varied()).passages] == [
        "supported",
        "contradicted",
        "not_a_claim",
        "misleading",
        "one_source",
        "background_only",
        "nothing_found",
        "not_checked",
        "sources_disagree",
        "live_debate",
        "supported",
    ]


def test_the_question_does_not_give_the_colour_away():
    evidence = [(), (source("A"),), (source("B", "contradicts"),)]
    view = teen_view(report(*(passage("The lake fell.", *sources) for sources in evidence)))
    assert len({p.colour for p in view.passages}) == 3
    assert len({p.question for p in view.passages}) == 1


def test_every_kind_of_passage_and_signal_has_a_question_of_its_own():
    signals = tuple(Signal(kind=kind, start=0, excerpt="x") for kind in get_args(SignalKind))
    view = teen_view(report(*(passage(None, kind=k) for k in get_args(Kind)), signals=signals))
    questions = [each.question.text for each in (*view.passages, *view.signals)]
    assert len(set(questions)) == len(questions)


@pytest.mark.parametrize(
    ("stances", "keys"),
    [
        ([], ["no_claims"]),
        ([None], ["none_coloured"]),
        (["supports", None], ["some_coloured", "sources_agree"]),
        (["supports", "contradicts"], ["all_coloured", "sources_mixed"]),
        (["qualifies"], ["all_coloured", "sources_challenge"]),
    ],
)
def test_the_summary_says_in_words_what_the_score_would(stances, keys):
    claims = [passage("It fell.", *([source("A", s)] if s else [])) for s in stances]
    band = "too_little_checked" if not any(stances) else "routine"
    band = "closer_look" if {"contradicts", "qualifies"} & set(stances) else band
    assert [phrase.key for phrase in teen_view(report(*claims)).summary] == [*keys, band]
