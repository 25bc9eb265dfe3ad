"""The fitted weights that turn a reading's features into a probability, and how sure is enough."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from claimline.engines.local.judge.reading import Reading

FILE = Path(__file__).with_suffix(".toml")
_SURE, _THE_SAME_MEASURE = 0.9, 0.8
# In the judge's log-odds: about 0.95.
_NO_DOUBT = 3.0
# On a stranger's page, so little of the claim is no receipt, whatever the model makes of it.
_HARDLY_A_WORD = 0.12
# A page with this many sentences near the claim is no stranger.
_ON_THE_TOPIC = 3
# A receipt restates a claim when the two share this much of their words.
_OF_THE_CLAIM, _OF_ITS_OWN = 0.6, 0.5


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
        return (
            features["mended"] >= _THE_SAME_MEASURE and reading.sureness(reading.passage) >= _SURE
        )
    is_a_stranger = not is_its_page(features) and features["sentences_on_it"] < _ON_THE_TOPIC
    if is_a_stranger and features["shared_words"] < _HARDLY_A_WORD and page.english:
        return False
    return (page.english and _is_plain(reading, features)) or weights.is_sure(features)


def _is_plain(reading: Reading, features: Mapping[str, float]) -> bool:
    """Return whether this is one of the cases in which no fitted score beats the model's word."""
    if reading.sureness(reading.passage) < _SURE:
        return False
    if features["follows_the_context"]:
        return True
    answers = (features.get(name, math.inf) for name in ("passage", "receipt", "backwards"))
    if min(answers) < _NO_DOUBT or features.get("shares_differ"):
        return False
    restates = (
        features["shared_words"] >= _OF_THE_CLAIM and features["receipt_share"] >= _OF_ITS_OWN
    )
    return restates or features.get("mended", 0) >= _THE_SAME_MEASURE


@cache
def calibration(family: str) -> dict[str, Weights]:
    """Return the weights of each side that a family of models is precise enough to take."""
    sides = tomllib.loads(FILE.read_text(encoding="utf-8"))[family]
    return {side: Weights(**each) for side, each in sides.items()}
