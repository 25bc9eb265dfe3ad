"""The weights that turn a comparison's features into a probability, and how sure is enough."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from claimline.method.source import Stance

FILE = Path(__file__).with_suffix(".toml")
# One in ten, in log-odds. Raters take the same topic for support, but a receipt must say it.
_SOME_SIGN = -2.2


class Weights(NamedTuple):
    threshold: float
    threshold_elsewhere: float
    """For a sentence that is not on the subject's own page."""
    by_feature: Mapping[str, float]

    def probability(self, features: Mapping[str, float]) -> float:
        if max(features["entailment"], features["conflict"]) < _SOME_SIGN:
            return 0.0
        total = sum(weight * features[name] for name, weight in self.by_feature.items())
        return 1 / (1 + math.exp(-total))

    def is_sure(self, features: Mapping[str, float]) -> bool:
        least = self.threshold if features["on_its_page"] else self.threshold_elsewhere
        return self.probability(features) >= least


@cache
def calibration(family: str) -> dict[Stance, Weights]:
    sides = tomllib.loads(FILE.read_text(encoding="utf-8"))[family]
    return {side: Weights(**each) for side, each in sides.items()}
