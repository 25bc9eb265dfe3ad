import json

import pytest

from tests.support.public_data import DATA, ROOT, needs_data

TALL = "The Alder Dam is 168 metres tall."


@pytest.fixture
def evaluate(claimline, tmp_path):
    def run(task, rows, *options):
        file, predictions = tmp_path / "set.jsonl", tmp_path / "out.jsonl"
        file.write_text("".join(json.dumps(row) + "\r\n" for row in rows), encoding="utf-8-sig")
        ran = claimline("eval", task, file, "--offline", "--predictions", predictions, *options)
        written = predictions.read_text().splitlines() if predictions.exists() else []
        return ran, [json.loads(line)["label"] for line in written]

    return run


def test_stance_prints_counts_and_intervals_and_predicts_every_line(evaluate):
    ran, labels = evaluate(
        "stance",
        [
            {"claim": TALL, "evidence": TALL, "label": "supports"},
            {"claim": TALL, "evidence": "The Alder Dam is 95 metres tall."},
            {"claim": TALL, "evidence": "", "label": "neutral"},
        ],
    )
    assert labels == ["supports", "contradicts", "neutral"]
    assert "3 lines predicted, 2 scored." in ran.out
    assert "1.00 [0.21, 1.00] 1/1" in ran.out


def test_claims_are_picked_in_french_too(evaluate):
    texts = [TALL, "Thank you.", "Le barrage a été achevé en 1936 et il mesure 168 mètres."]
    ran, labels = evaluate("claims", [{"text": text} for text in texts], "--json")
    assert labels == ["checkable", "other", "checkable"]
    assert (ran.json["scored"], ran.json["unanswered"]) == (0, 0)


def test_verdicts_need_two_sources_for_true(evaluate):
    claims = ["The Alder Dam was completed in 1936.", TALL, "The Alder Dam is 40 metres tall."]
    rows = [{"claim": claim} for claim in claims]
    _, labels = evaluate("verdicts", rows, "--library", ROOT / "examples" / "library")
    assert labels == ["true", "unknown", "false"]


@pytest.mark.parametrize(
    ("task", "rows", "cause"),
    [
        ("claims", [], "is empty"),
        ("claims", [{"text": TALL}, {"claim": TALL}], "line 2"),
        ("verdicts", [{"claim": TALL}], "nothing to search"),
        ("colours", [{"claim": TALL}], "colours"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(evaluate, task, rows, cause):
    ran, labels = evaluate(task, rows)
    assert (ran.code, labels) == (2, [])
    assert cause in ran.err


def test_predictions_never_replace_the_input(evaluate, tmp_path):
    ran, _ = evaluate("claims", [{"text": TALL}], "--predictions", tmp_path / "set.jsonl")
    assert ran.code == 2
    assert TALL in (tmp_path / "set.jsonl").read_text(encoding="utf-8")


@needs_data
def test_claims_are_picked_as_well_as_the_manual_says(claimline):
    ran = claimline("eval", "claims", DATA / "eval/claims-claimbuster.jsonl", "--offline", "--json")
    assert ran.json["labels"]["checkable"]["f1"] >= 0.68
