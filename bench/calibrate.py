"""`python -m bench.calibrate`: fits the judge's weights and thresholds, and writes its file.

It reads only the half of each set that is for fitting, and the first script.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from bench import labelled
from bench.harness import scratch
from bench.labelled import ABSTRACTS, CLIMATE, FRENCH, STANCES, WEB, Bench
from claimline.engines.local import judge
from claimline.engines.local.judge import calibration
from claimline.language.text import words

SCRIPT, TRIVIA, NEWS = "script", "trivia", "news"
_HEADER = "# Written by `python -m bench.calibrate`. The method is in docs/accuracy.md.\n"
_RIDGE, _NEWTON_STEPS = 1.0, 25
# A threshold is the lowest at which the sets named are this precise: first on the subject's own
# page, then elsewhere. Most stand above the goals, which new rows would else fall short of.
_PRECISION = {
    ("english", "supports"): ({(TRIVIA,): 0.94}, {(CLIMATE, WEB): 0.88, (ABSTRACTS,): 0.93}),
    ("english", "contradicts"): ({(TRIVIA,): 0.945}, {(CLIMATE, WEB): 0.75, (NEWS,): 0.85}),
    ("multilingual", "supports"): ({(FRENCH,): 0.9}, {(FRENCH,): 0.9}),
}
# Which way a feature may count. Left free, the fit learns the sets' habits: raters are lenient
# with long claims, and so a missing name would count in a sentence's favour.
_EITHER_SIDE = {
    "constant": 0, "passage": 1, "receipt": 1, "sentences": -1, "relevance": 1, "similarity": 1,
    "behind_the_best": -1, "shared_words": 1, "words_on_the_page": 1, "receipt_share": 1,
    "claim_length": 0, "missing_names": -1, "names_off_the_page": -1, "general_claim": 0,
    "titled_for_it": 1, "follows_the_context": 1, "a_later_page": -1,
    "sentences_on_it": 1,
}  # fmt: skip
_SIGNS = {
    "supports": _EITHER_SIDE | {"figures_agree": 1, "figures_unmet": -1, "one_denies": -1},
    "contradicts": _EITHER_SIDE
    | {"backwards": 1, "mended": 1, "one_denies": 1, "shares_differ": -1},
}


class Example(NamedTuple):
    source: str
    family: str
    side: str
    features: dict[str, float]
    is_right: bool


@contextmanager
def _recording() -> Iterator[dict[str, list[tuple[str, str, dict[str, float]]]]]:
    """Yield what the judge weighs, by the claim's words."""
    seen = defaultdict(list)

    def record(reading, features) -> bool:
        page = reading.page
        seen[_key(page.claim.text)].append((page.family, reading.side, features))
        return False

    with patch.object(judge, "is_sure", record):
        yield seen


def _key(claim: str) -> str:
    return " ".join(words(claim))


def examples(bench: Bench) -> Iterator[Example]:
    """Yield each reading that no veto stopped, and whether its side is the label's."""
    for name in (WEB, CLIMATE, ABSTRACTS, FRENCH):
        for pair in labelled.sample(name, fitting=True):
            with _recording() as seen:
                bench.stance(pair)
            yield from _labelled(name, pair.label, *seen.values())
    for row in labelled.news_claims(fitting=True):
        with _recording() as seen:
            bench.colour(row["claim"])
        yield from _labelled(NEWS, STANCES.get(row["label"]), *seen.values())
    talks = {
        TRIVIA: lambda: bench.trivia(labelled.trivia_claims(fitting=True)),
        SCRIPT: lambda: bench.script(labelled.SCRIPT),
    }
    for name, talk in talks.items():
        with _recording() as seen:
            claims = talk().claims
        for claim in claims:
            readings = (seen[_key(each)] for each in claim.checked_as)
            yield from _labelled(name, STANCES.get(claim.label), *readings)


def _labelled(source: str, label: str | None, *readings: list) -> Iterator[Example]:
    for family, side, features in (each for found in readings for each in found):
        yield Example(source, family, side, features, side == label)


def fit(found: list[Example], family: str, side: str) -> calibration.Weights:
    found = [each for each in found if (each.family, each.side) == (family, side)]
    names, signs = list(_SIGNS[side]), np.array(list(_SIGNS[side].values()))
    rows = np.array([[each.features[name] for name in names] for each in found], float)
    weights = _signed_logistic(rows, np.array([each.is_right for each in found]), signs).round(3)
    used = {name: weight for name, weight in zip(names, weights.tolist(), strict=True) if weight}
    scored = [(calibration.Weights(0, 0, used).probability(each.features), each) for each in found]
    own, elsewhere = (_threshold(scored, wanted) for wanted in _PRECISION[family, side])
    return calibration.Weights(own, elsewhere, used)


def _signed_logistic(rows: np.ndarray, labels: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Fit again without the feature whose weight is furthest on its wrong side, until none is."""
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


def _threshold(scored: list[tuple[float, Example]], wanted: dict[tuple[str, ...], float]) -> float:
    def holds(threshold: float, sets: tuple[str, ...]) -> bool:
        taken = [e.is_right for score, e in scored if score >= threshold and e.source in sets]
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
    with scratch() as folder, labelled.remembering_models():
        write(list(examples(Bench(folder))))
