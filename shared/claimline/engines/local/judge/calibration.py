"""The weights that turn a comparison's features into a probability, and how sure is enough."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from claimline.method.source import Stance

FILE = Path(__file__).with_suffix(".toml")


class Weights(NamedTuple):
    threshold: float
    by_feature: Mapping[str, float]

    def probability(self, features: Mapping[str, float]) -> float:
        total = sum(weight * features[name] for name, weight in self.by_feature.items())
        return 1 / (1 + math.exp(-total))

    def is_sure(self, features: Mapping[str, float]) -> bool:
        return self.probability(features) >= self.threshold


@cache
def calibration(family: str) -> dict[Stance, Weights]:
    sides = tomllib.loads(FILE.read_text(encoding="utf-8"))[family]
    return {side: Weights(each["threshold"], each["weights"]) for side, each in sides.items()}
