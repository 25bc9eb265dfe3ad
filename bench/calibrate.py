"""`python -m bench.calibrate`: fits the judge's weights and thresholds, and writes its file.

A label belongs to a claim and a whole text, and one sure sentence is enough for a stance. So a
text that takes a side teaches through its likeliest sentence, and any other through all of its own.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from claimline.engines.local.judge.scores import Comparison

from bench.harness import scratch
from bench.labelled import (
    CLIMATE,
    FRENCH,
    WEB,
    Bench,
    is_for_fitting,
    pairs,
    remembering_models,
    trivia,
)
from claimline.engines.local.judge import calibration, deciding, scores, shortlist

TALK = "trivia"
_STANCE = {"true": "supports", "false": "contradicts"}
# A threshold is the lowest at which the sets named are this precise: first on the subject's own
# page, then elsewhere. Most stand above the targets, since a threshold flatters the rows that chose
# it. The smaller multilingual model never reaches 0.92 on the talk.
_PRECISION = {
    ("english", "supports"): ({(TALK,): 0.925}, {(CLIMATE, WEB): 0.87}),
    ("english", "contradicts"): ({(TALK,): 0.96}, {(CLIMATE, WEB): 0.78}),
    ("multilingual", "supports"): ({(TALK,): 0.86}, {(FRENCH,): 0.94}),
    ("multilingual", "contradicts"): ({(TALK,): 0.88}, {(FRENCH,): 0.87}),
}
# Which way a feature may count. Left free, the fit learns the sets' habits: raters are lenient
# with long claims, and so a missing name would count in a sentence's favour.
_EITHER_SIDE = {
    "constant": 0, "relevance": 1, "similarity": 1, "behind_the_best": -1, "shared_words": 1,
    "missing_names": -1, "same_subject": 1, "on_its_page": 1, "claim_length": -1,
    "general_claim": 0,
}  # fmt: skip
_SIGNS = {
    "supports": _EITHER_SIDE
    | {"entailment": 1, "conflict": -1, "another_conflicts": -1, "figures_agree": 1},
    "contradicts": _EITHER_SIDE
    | {"entailment": -1, "conflict": 1, "conflict_backwards": 1, "another_entails": -1}
    | {"figures_clash": 1, "one_denies": 1},
}
_RIDGE = 0.5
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

    def record(comparison: Comparison, side: str, read: list[Comparison]) -> bool:
        is_vetoed = deciding.leaning(comparison, None)[1] is not None
        if not is_vetoed and not (now.is_part and side == "supports"):
            seen[now.claim].append(Reading(comparison.family, side, comparison.features(read)))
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
            if is_for_fitting(pair.claim):
                with _recording() as seen:
                    bench.stance(pair)
                yield Example(name, pair.claim, pair.label, seen[pair.claim])
    for family in ("english", "multilingual"):
        yield from talk_examples(bench, family)


def talk_examples(bench: Bench, family: str) -> Iterator[Example]:
    """No French set has titled pages or many false claims, so both models read the English talk."""
    with (
        _recording() as seen,
        patch.object(scores, "family_of", return_value=family),
        patch.object(shortlist, "family_of", return_value=family),
    ):
        results = bench.talk(trivia(for_fitting=True)).claims
    for each in results:
        readings = [reading for claim in each.checked_as for reading in seen[claim]]
        yield Example(TALK, each.claim, _STANCE[each.label], readings)


def fit(found: list[Example], family: str, side: str) -> calibration.Weights:
    bags = [
        (example, [r.features for r in example.readings if (r.family, r.side) == (family, side)])
        for example in found
    ]
    bags = [(example, features) for example, features in bags if features]
    names, signs = list(_SIGNS[side]), np.array(list(_SIGNS[side].values()))
    tables = [np.array([[row[name] for name in names] for row in rows], float) for _, rows in bags]
    weights = signs * np.isin(names, ("entailment", "conflict"))
    for _ in range(_ROUNDS):
        rows = []
        for (example, _), table in zip(bags, tables, strict=True):
            is_right = example.label == side
            taught = table[[(table @ weights).argmax()]] if is_right else table
            rows += [(row, is_right) for row in taught]
        weights = _signed_logistic(*map(np.array, zip(*rows, strict=True)), signs).round(3)
    used = {name: weight for name, weight in zip(names, weights.tolist(), strict=True) if weight}
    found_at = partial(_threshold, calibration.Weights(0, 0, used), bags, side)
    return calibration.Weights(*map(found_at, _PRECISION[family, side]), used)


def _signed_logistic(rows: np.ndarray, labels: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Drops the feature whose weight is furthest on its wrong side, until none is."""
    weights = _logistic(rows, labels)
    while (weights * signs < 0).any():
        rows = rows * (np.arange(len(signs)) != (weights * signs).argmin())
        weights = _logistic(rows, labels)
    return weights


def _logistic(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    weights, ridge = np.zeros(rows.shape[1]), _RIDGE * np.eye(rows.shape[1])
    for _ in range(_NEWTON_STEPS):
        guess = 1 / (1 + np.exp(-rows @ weights))
        slope = rows.T @ (guess - labels) + ridge @ weights
        weights -= np.linalg.solve(rows.T * (guess * (1 - guess)) @ rows + ridge, slope)
    return weights


def _threshold(
    weights: calibration.Weights,
    bags: list[tuple[Example, list[dict[str, float]]]],
    side: str,
    wanted: dict[tuple[str, ...], float],
) -> float:
    scored = [(max(map(weights.probability, rows)), example) for example, rows in bags]

    def holds(threshold: float, sets: tuple[str, ...]) -> bool:
        taken = [e.label == side for score, e in scored if score >= threshold and e.source in sets]
        return sum(taken) >= wanted[sets] * len(taken)

    return next(n / 100 for n in range(50, 101) if all(holds(n / 100, sets) for sets in wanted))


def write(found: list[Example]) -> None:
    lines = [_HEADER]
    for family, side in _PRECISION:
        own, elsewhere, weights = fit(found, family, side)
        lines += [f"[{family}.{side}]", f"threshold = {own}", f"threshold_elsewhere = {elsewhere}"]
        lines += [*(f"by_feature.{name} = {weight}" for name, weight in weights.items()), ""]
    calibration.FILE.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    with scratch() as folder, remembering_models():
        write(list(examples(Bench(folder))))
