"""`python -m bench.calibrate`: fits the judge's weights and thresholds, and writes its file.

A label belongs to a claim and a whole text, and one sure sentence is enough for a stance. So a
text that takes a side teaches through its likeliest sentence, and any other through all of its own.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from bench.harness import scratch
from bench.labelled import CLIMATE, FRENCH, WEB, Bench, is_for_fitting, pairs, remembering_models
from claimline.engines.local.judge import calibration, deciding
from claimline.engines.local.judge.scores import Comparison

TALK = "trivia"
_STANCE = {"true": "supports", "false": "contradicts"}
# The threshold is the lowest at which each group of sets is this precise. These stand above the
# targets in docs/accuracy.md, since a threshold flatters the rows that chose it.
_PRECISION = {
    ("english", "supports"): {(TALK,): 0.95, (CLIMATE, WEB): 0.88},
    ("english", "contradicts"): {(TALK,): 0.95, (CLIMATE, WEB): 0.8, (WEB,): 0.6},
    ("multilingual", "supports"): {(FRENCH,): 0.94},
    ("multilingual", "contradicts"): {(FRENCH,): 0.92},
}
# The talk is the only set that is like the product's work, and it is the smallest.
_TALK_WEIGHT = 3.0
_RIDGE = 2.0
_ROUNDS, _NEWTON_STEPS = 5, 25
_HEADER = "# Written by `python -m bench.calibrate`. The method is in docs/accuracy.md.\n"


class Reading(NamedTuple):
    family: str
    side: str
    features: dict[str, float]


class Example(NamedTuple):
    source: str
    claim: str
    label: str
    readings: list[Reading]
    """Of the sentences that no veto stopped."""


@contextmanager
def _recording() -> Iterator[dict[str, list[Reading]]]:
    """What the judge weighs, by claim. It is never sure, so it reads all that it ever would."""
    seen, read, started = defaultdict(list), deciding.read, set()
    now = threading.local()  # A talk's claims are judged side by side.

    def record(comparison: Comparison, side: str) -> bool:
        is_vetoed = deciding.leaning(comparison, None)[1] is not None
        if not is_vetoed and not (now.is_part and side == "supports"):
            seen[now.claim].append(Reading(comparison.family, side, comparison.features()))
        return False

    def reading(claim, case, *rest):
        now.claim, now.is_part = case.claim, case.claim in started
        started.add(case.claim)
        return read(claim, case, *rest)

    with (
        patch.object(deciding, "is_sure", record),
        patch("claimline.engines.local.judge.read", reading),
    ):
        yield seen


def examples(bench: Bench) -> Iterator[Example]:
    for name in (CLIMATE, WEB, FRENCH):
        for pair in pairs(name):
            with _recording() as seen:
                bench.stance(pair)
            yield Example(name, pair.claim, pair.label, seen[pair.claim])
    with _recording() as seen:
        results = bench.talk().claims
    for each in results:
        readings = [reading for claim in each.checked_as for reading in seen[claim]]
        yield Example(TALK, each.claim, _STANCE[each.label], readings)


def fit(found: list[Example], family: str, side: str) -> calibration.Weights:
    bags = [
        (example, [r.features for r in example.readings if (r.family, r.side) == (family, side)])
        for example in found
    ]
    bags = [(example, features) for example, features in bags if features]
    names = list(bags[0][1][0])
    tables = [np.array([[row[name] for name in names] for row in rows], float) for _, rows in bags]
    weights = np.array(
        [name == ("entailment" if side == "supports" else "conflict") for name in names], float
    )
    for _ in range(_ROUNDS):
        rows = []
        for (example, _), table in zip(bags, tables, strict=True):
            is_right = example.label == side
            taught = table[[(table @ weights).argmax()]] if is_right else table
            weight = _TALK_WEIGHT if example.source == TALK else 1.0
            rows += [(row, is_right, weight) for row in taught]
        weights = _logistic(*map(np.array, zip(*rows, strict=True))).round(3)
    scored = [
        (1 / (1 + np.exp(-(table @ weights).max())), example)
        for (example, _), table in zip(bags, tables, strict=True)
    ]
    threshold = _threshold(scored, side, _PRECISION[family, side])
    return calibration.Weights(threshold, dict(zip(names, weights.tolist(), strict=True)))


def _logistic(rows: np.ndarray, labels: np.ndarray, worth: np.ndarray) -> np.ndarray:
    weights, ridge = np.zeros(rows.shape[1]), _RIDGE * np.eye(rows.shape[1])
    for _ in range(_NEWTON_STEPS):
        guess = 1 / (1 + np.exp(-rows @ weights))
        slope = rows.T @ (worth * (guess - labels)) + ridge @ weights
        weights -= np.linalg.solve(rows.T * (worth * guess * (1 - guess)) @ rows + ridge, slope)
    return weights


def _threshold(
    scored: list[tuple[float, Example]], side: str, wanted: dict[tuple[str, ...], float]
) -> float:
    def holds(threshold: float, sets: tuple[str, ...]) -> bool:
        taken = [e.label == side for score, e in scored if score >= threshold and e.source in sets]
        return sum(taken) >= wanted[sets] * len(taken)

    return next(n / 100 for n in range(50, 101) if all(holds(n / 100, sets) for sets in wanted))


def write(found: list[Example]) -> None:
    found = [example for example in found if is_for_fitting(example.claim)]
    lines = [_HEADER]
    for family, side in _PRECISION:
        threshold, weights = fit(found, family, side)
        lines += [f"[{family}.{side}]", f"threshold = {threshold}"]
        lines += [*(f"weights.{name} = {weight}" for name, weight in weights.items()), ""]
    calibration.FILE.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    with scratch() as folder, remembering_models():
        write(list(examples(Bench(folder))))
