"""The keyless check on the claims that chose no weight, and what each veto is worth."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import get_args
from unittest.mock import patch

from bench.harness import Row, scratch
from bench.labelled import (
    CLIMATE,
    FRENCH,
    TRIVIA,
    WEB,
    Bench,
    is_for_fitting,
    pairs,
    remembering_models,
    trivia,
)
from claimline.engines.local.judge import deciding, vetoes
from claimline.ports.engine import Veto
from claimline.tools.evaluation import LabelFigures, figures_for
from claimline.tools.talk_evaluation import COLOURS, ClaimResult

Answers = dict[str, list[tuple[str, str]]]

# The sets, the label, and the least precision and recall.
_TARGETS = (
    ("Trivia talk", ("talk",), "green", 0.92, 0.45),
    ("Trivia talk", ("talk",), "orange", 0.92, 0.40),
    ("English stances, pooled", (CLIMATE, WEB), "supports", 0.85, 0.30),
    ("English stances, pooled", (CLIMATE, WEB), "contradicts", 0.75, 0.20),
    ("Web text alone", (WEB,), "contradicts", 0.50, 0.0),
    ("French stances", (FRENCH,), "supports", 0.90, 0.45),
    ("French stances", (FRENCH,), "contradicts", 0.85, 0.0),
)
_SHOWN = 0.65
# For the misses that docs/accuracy.md states: a little under its figures, as machines differ.
_FLOORS = {
    ("Trivia talk", "orange"): (0.89, 0.40),
    ("English stances, pooled", "supports"): (0.85, 0.14),
    ("English stances, pooled", "contradicts"): (0.75, 0.07),
    ("French stances", "supports"): (0.84, 0.45),
    ("French stances", "contradicts"): (0.30, 0.0),
}
_SHOWN_FLOOR = 0.62
_BARE_MODEL_SURE = 0.9


def accuracy() -> Iterator[Row]:
    if not TRIVIA.is_dir():
        yield Row("Accuracy", "not run: ../shared/data is not here")
        return
    with scratch() as folder, remembering_models():
        bench = Bench(folder)
        claims = _talk(bench)
        yield from _against_targets(_answers(bench, claims))
        shown = sum(claim.shown for claim in claims) / len(claims)
        holds, known = shown >= _SHOWN, shown >= _SHOWN_FLOOR
        yield Row("Deciding sentence shown", f"{shown:.2f}", "", f"≥ {_SHOWN}", holds, known)
        for outcome, count in Counter(claim.outcome for claim in claims).most_common():
            yield Row(f"Trivia claims: {outcome}", f"{count} of {len(claims)}")
        plain, right = _right(_talk(bench, _unpunctuated)), _right(claims)
        what = "Right colours with no capitals or punctuation"
        yield Row(what, str(plain), str(right), "≥ half", 2 * plain >= right)
        yield from _ablations(bench)


def _against_targets(answers: Answers) -> Iterator[Row]:
    for name, sets, label, precision, recall in _TARGETS:
        figures = figures_for(label, (pair for each in sets for pair in answers[each]))
        floor = _FLOORS.get((name, label), (precision, recall))
        yield Row(
            f"{name}: {label} precision, recall",
            _written(figures),
            target=f"≥ {precision}, ≥ {recall}",
            holds=_reach(figures, precision, recall),
            known=_reach(figures, *floor),
        )


def _reach(figures: LabelFigures, precision: float, recall: float) -> bool:
    return (figures.precision.value or 0) >= precision and (figures.recall.value or 0) >= recall


def _ablations(bench: Bench) -> Iterator[Row]:
    def without(*removed: str):
        return patch.object(
            vetoes, "first", lambda found: next((v for v in found if v not in removed), None)
        )

    def by_the_model_alone(comparison, *_) -> bool:
        return (
            max(comparison.forward.entailment, comparison.forward.contradiction) >= _BARE_MODEL_SURE
        )

    every = get_args(Veto)
    changes = {"As shipped": []} | {f"Without {veto}": [without(veto)] for veto in every}
    changes["Without any veto"] = [without(*every)]
    changes["The bare model"] = [
        without(*every),
        patch.object(deciding, "is_sure", by_the_model_alone),
    ]
    for name, patches in changes.items():
        with ExitStack() as stack:
            for each in patches:
                stack.enter_context(each)
            answers = _answers(bench, _talk(bench))
        taken = [
            truth == said
            for each in answers.values()
            for truth, said in each
            if said not in ("neutral", "grey")
        ]
        yield Row(f"{name}, all sets", f"{sum(taken)} right, {taken.count(False)} wrong")


def _talk(bench: Bench, written: Callable[[str], str] = str) -> list[ClaimResult]:
    return list(bench.talk(trivia(for_fitting=False), written).claims)


def _right(claims: list[ClaimResult]) -> int:
    return sum(claim.outcome == "right" for claim in claims)


def _answers(bench: Bench, claims: list[ClaimResult]) -> Answers:
    return {"talk": [(COLOURS[each.label], each.colour) for each in claims]} | {
        name: [(p.label, bench.stance(p)) for p in pairs(name) if not is_for_fitting(p.claim)]
        for name in (CLIMATE, WEB, FRENCH)
    }


def _written(figures: LabelFigures) -> str:
    both = (figures.precision, figures.recall)
    return ", ".join(f"{each.value or 0:.2f} ({each.count}/{each.total})" for each in both)


def _unpunctuated(text: str) -> str:
    return re.sub(r'[,.;:!?](?!\d)|["()]', "", text).lower()
