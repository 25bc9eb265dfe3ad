"""Measuring an engine on labelled lines, through the same steps that a check takes."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from claimline.errors import BadInput, BadReply, NotConfigured, OutOfTime
from claimline.evidence.ranking import SentenceRanker
from claimline.method.model import Model
from claimline.method.report.report import Video
from claimline.method.report.transcript import Segment, Transcript
from claimline.pipeline.moments.claim_check import check_claim
from claimline.pipeline.second_pass.judging import stance_of
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Window

Task = Literal["stance", "claims", "verdicts"]

_Z_95 = 1.959964
_WORDS_PER_SECOND = 2.5


class _Format(NamedTuple):
    fields: tuple[str, ...]
    labels: tuple[str, ...]
    no_answer: str
    """The label of a line on which the engine takes no side."""
    left_out: tuple[str, ...] = ()
    """Labels that a file may use, but that count in no figure."""


_FORMATS: dict[Task, _Format] = {
    "stance": _Format(
        ("claim", "evidence"), ("supports", "contradicts", "neutral"), "neutral", ("partial",)
    ),
    "claims": _Format(("text",), ("checkable", "other"), "other"),
    "verdicts": _Format(("claim",), ("true", "false", "unknown"), "unknown"),
}


class Line(NamedTuple):
    texts: tuple[str, ...]
    """The task's fields, in order."""
    label: str | None


class Proportion(Model):
    """A count out of a total, with its 95% Wilson interval. With no total there is no value."""

    count: int
    total: int
    value: float | None = None
    interval: tuple[float, float] | None = None

    @classmethod
    def of(cls, count: int, total: int) -> "Proportion":
        if not total:
            return cls(count=count, total=total)
        z2 = _Z_95**2
        centre = (count + z2 / 2) / (total + z2)
        reach = _Z_95 * math.sqrt(count * (total - count) / total + z2 / 4) / (total + z2)
        interval = round(max(centre - reach, 0), 4), round(min(centre + reach, 1), 4)
        return cls(count=count, total=total, value=round(count / total, 4), interval=interval)


class LabelFigures(Model):
    precision: Proportion
    recall: Proportion
    f1: float | None


class Figures(Model):
    task: Task
    engine: str
    model: str
    lines: int
    scored: int
    """The lines that have a label which counts."""
    unanswered: int
    """Lines on which the engine failed or refused. They count as taking no side."""
    accuracy: Proportion
    labels: dict[str, LabelFigures]


def read_lines(task: Task, text: str, name: str) -> list[Line]:
    """Parse a file of labelled lines, skipping blank ones.

    A bad line is refused before any is predicted.
    """
    lines = []
    for number, raw in enumerate(text.split("\n"), start=1):
        try:
            if raw.strip():
                lines.append(_line(_FORMATS[task], raw))
        except BadInput as error:
            raise BadInput(f"{name}, line {number}: {error}", code="broken_line") from None
    if not lines:
        raise BadInput(f"{name} is empty.", code="empty_file")
    return lines


def _line(form: _Format, raw: str) -> Line:
    try:
        row = json.loads(raw)
    except (ValueError, RecursionError):
        raise BadInput("it is not valid JSON.") from None
    if not isinstance(row, dict):
        raise BadInput("it is not a JSON object.")
    for field in form.fields:
        if not isinstance(row.get(field), str):
            raise BadInput(f'it has no text in "{field}".')
    # JSON's own true and false are natural labels for a verdict.
    label = "" if row.get("label") is None else str(row["label"]).strip().lower()
    known = (*form.labels, *form.left_out)
    if label and label not in known:
        raise BadInput(f"its label is not one of {', '.join(known)}.")
    # JSON can spell half of a surrogate pair, which no tokenizer accepts.
    texts = tuple(row[field].encode(errors="replace").decode() for field in form.fields)
    return Line(texts, label or None)


def predict_stance(
    engine: Engine, line: Line, budget: Budget, ranker: SentenceRanker | None = None
) -> str:
    claim, evidence = line.texts
    stance = stance_of(engine, claim, evidence, budget, ranker)
    return "partial" if stance == "qualifies" else stance or "neutral"


def predict_claim(engine: Engine, line: Line, budget: Budget) -> str:
    (text,) = line.texts
    if not text.strip():
        return "other"
    seconds = len(text.split()) / _WORDS_PER_SECOND
    window = Window(
        video=Video(id="evaluation", duration=seconds, duration_source="estimated"),
        end=seconds,
        transcript=Transcript(segments=(Segment(start=0, end=seconds, text=text),)),
    )
    statements = engine.cut(window, budget).statements
    return "checkable" if any(s.kind == "fact" for s in statements) else "other"


def predict_verdict(verifier: Verifier, line: Line, budget: Budget) -> str | None:
    card = check_claim(line.texts[0], verifier, budget)
    if card.verdict in ("TRUE", "FALSE"):
        return card.verdict.lower()
    return None if card.check in ("search_unavailable", "out_of_time") else "unknown"


def evaluate_lines(
    task: Task, engine: Engine, lines: Sequence[Line], predict: Callable[[Line], str | None]
) -> tuple[list[str], Figures]:
    """Predict a label for each line, in the file's own vocabulary, and return the labels and the
    figures.
    """
    form = _FORMATS[task]
    answers = [_answer(predict, line) for line in lines]
    vocabulary = {*form.labels, *(line.label for line in lines)}
    predicted = [
        answer if answer and answer in vocabulary else form.no_answer for answer in answers
    ]
    pairs = [
        (line.label, label)
        for line, label in zip(lines, predicted, strict=True)
        if line.label in form.labels
    ]
    return predicted, Figures(
        task=task,
        engine=engine.info.name,
        model=engine.info.model,
        lines=len(lines),
        scored=len(pairs),
        unanswered=answers.count(None),
        accuracy=Proportion.of(sum(truth == label for truth, label in pairs), len(pairs)),
        labels={label: figures_for(label, pairs) for label in form.labels},
    )


def _answer(predict: Callable[[Line], str | None], line: Line) -> str | None:
    """Predict one line's label, or return None if that line fails.

    A fault that every line would meet is raised.
    """
    try:
        return predict(line)
    except NotConfigured:
        raise
    except (BadInput, BadReply, OutOfTime):
        return None


def figures_for(label: str, pairs: Iterable[tuple[str | None, str]]) -> LabelFigures:
    counts = Counter((truth == label, predicted == label) for truth, predicted in pairs)
    right = counts[True, True]
    called, actual = right + counts[False, True], right + counts[True, False]
    return LabelFigures(
        precision=Proportion.of(right, called),
        recall=Proportion.of(right, actual),
        f1=round(2 * right / (called + actual), 4) if called + actual else None,
    )
