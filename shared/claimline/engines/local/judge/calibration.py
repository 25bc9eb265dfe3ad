"""The fitted weights that turn a reading's features into a probability, and how sure is enough."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from claimline.engines.local.judge.reading import Reading

FILE = Path(__file__).with_suffix(".toml")
_SURE = 0.9
# In the reranker's log-odds.
_ON_THE_TOPIC = -8.0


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
    page = reading.page
    weights = calibration(page.family).get(reading.side)
    if weights is None:
        # The model alone is too often wrong on this side, but code can see that two figures clash.
        return features["mended"] >= _SURE and reading.sureness(reading.passage) >= _SURE
    # On the page that tells the script's own story, no fitted score beats the model's word.
    if page.english and features["follows_the_context"] and _is_plain(reading, features):
        return True
    return weights.is_sure(features)


def _is_plain(reading: Reading, features: Mapping[str, float]) -> bool:
    return reading.sureness(reading.passage) >= _SURE and features["relevance"] > _ON_THE_TOPIC


@cache
def calibration(family: str) -> dict[str, Weights]:
    """Return the weights of each side that a family of models is precise enough to take."""
    sides = tomllib.loads(FILE.read_text(encoding="utf-8"))[family]
    return {side: Weights(**each) for side, each in sides.items()}
