import pytest

from claimline.errors import BadInput, BadReply, EngineRefused
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding
from claimline.tools.evaluation import (
    Line,
    Proportion,
    evaluate_lines,
    predict_stance,
    read_lines,
)
from tests.support.fakes import ScriptedEngine

GOOD = '{"claim": "a", "evidence": "b"}'


def evaluate(*pairs):
    """Each pair is a line's label, and what is predicted for it or raised."""

    def predict(line):
        if isinstance(answer := pairs[int(line.texts[0])][1], Exception):
            raise answer
        return answer

    lines = [Line((str(number),), label) for number, (label, _) in enumerate(pairs)]
    return evaluate_lines("stance", ScriptedEngine(), lines, predict)


@pytest.mark.parametrize(
    ("count", "total", "interval"),
    [(8, 10, (0.4902, 0.9433)), (0, 10, (0, 0.2775)), (10, 10, (0.7225, 1)), (0, 0, None)],
)
def test_intervals_are_wilsons(count, total, interval):
    assert Proportion.of(count, total).interval == interval


def test_partial_and_unlabelled_lines_are_predicted_but_not_scored():
    predicted, figures = evaluate(
        ("supports", "supports"),
        ("supports", "neutral"),
        ("supports", "neutral"),
        ("neutral", "supports"),
        ("partial", "supports"),
        (None, "contradicts"),
    )
    assert (len(predicted), predicted[-1]) == (6, "contradicts")
    assert (figures.lines, figures.scored, figures.accuracy.count) == (6, 4, 1)
    supports = figures.labels["supports"]
    assert (supports.precision.value, supports.recall.value, supports.f1) == (0.5, 0.3333, 0.4)
    assert figures.labels["contradicts"].f1 is None


def test_predictions_keep_to_the_files_vocabulary():
    assert evaluate(("neutral", "partial"))[0] == ["neutral"]
    assert evaluate(("partial", "partial"))[0] == ["partial"]


def test_one_bad_reply_is_counted_but_a_refused_key_stops_the_run():
    predicted, figures = evaluate(("supports", BadReply("No.")), ("supports", "supports"))
    assert (predicted, figures.unanswered) == (["neutral", "supports"], 1)
    with pytest.raises(EngineRefused):
        evaluate(("supports", EngineRefused("Bad key.")))


@pytest.mark.parametrize(
    ("quote", "label"), [("The dam opened in 1936.", "supports"), ("An invented line.", "neutral")]
)
def test_a_stance_counts_only_with_its_receipt(quote, label):
    engine = ScriptedEngine(judge=lambda _: [Finding(number=1, stance="supports", quote=quote)])
    line = Line(("The dam is old.", "The dam opened in 1936."), None)
    assert predict_stance(engine, line, Budget()) == label


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ('{"claim": ', "not valid JSON"),
        ("[1]", "not a JSON object"),
        ('{"claim": "a", "evidence": 3}', 'no text in "evidence"'),
        ('{"claim": "a", "evidence": "b", "label": "maybe"}', "label is not one of"),
    ],
)
def test_a_broken_line_is_named(broken, cause):
    with pytest.raises(BadInput, match=f"set.jsonl, line 3: .*{cause}"):
        read_lines("stance", f"{GOOD}\n\n{broken}\n", "set.jsonl")


def test_labels_are_read_as_people_write_them():
    text = '{"claim": "a\u2028b", "label": true}\n{"claim": "c", "label": " False"}\n{"claim": "d"}'
    assert [line.label for line in read_lines("verdicts", text, "")] == ["true", "false", None]
