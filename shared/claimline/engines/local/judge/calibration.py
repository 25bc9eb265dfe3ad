"""The fitted weights that turn a reading's features into a probability, and how sure is enough."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from claimline.engines.local.judge.reading import Reading

FILE = Path(__file__).with_suffix(".toml")


class Weights(NamedTuple):
    threshold: float
    threshold_elsewhere: float
    """For a page that neither its title nor the context shows to be about the claim's subject."""
    by_feature: Mapping[str, float]

    def probability(self, features: Mapping[str, float]) -> float:
        total = sum(weight * features[name] for name, weight in self.by_feature.items())
        return 1 / (1 + math.exp(-total))

    def is_sure(self, features: Mapping[str, float]) -> bool:
        least = self.threshold if is_its_page(features) else self.threshold_elsewhere
        return self.probability(features) >= least


def is_its_page(features: Mapping[str, float]) -> bool:
    return bool(features["titled_for_it"] or features["follows_the_context"])


def is_sure(reading: Reading, features: Mapping[str, float]) -> bool:
    """Return whether the reading is likely enough to be right to give a colour."""
    return min(features["passage"], features["receipt"]) > 2.2
