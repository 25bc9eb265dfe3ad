"""Floors, on seeded samples of the claims that chose no weight. `make bench` has the figures."""

import random

import pytest

from bench.labelled import CLIMATE, FRENCH, WEB, is_for_fitting, pairs
from claimline.pipeline.second_pass.judging import stance_of
from claimline.ports.budget import Budget
from tests.support.public_data import needs_data

pytestmark = needs_data


@pytest.mark.parametrize(
    ("sets", "each_label", "least_supports", "least_contradicts", "most_wrong"),
    [((CLIMATE, WEB), 20, 2, 3, 1), ((FRENCH,), 40, 15, 1, 11)],
)
def test_the_judge_finds_a_share_of_each_stance_and_is_seldom_wrong(
    engine, sets, each_label, least_supports, least_contradicts, most_wrong
):
    unseen = [pair for name in sets for pair in pairs(name) if not is_for_fitting(pair.claim)]
    answers = [
        (label, stance_of(engine, pair.claim, pair.evidence, Budget()))
        for label in ("supports", "contradicts", "neutral")
        for pair in random.Random(1).sample([p for p in unseen if p.label == label], each_label)
    ]
    assert answers.count(("supports", "supports")) >= least_supports
    assert answers.count(("contradicts", "contradicts")) >= least_contradicts
    assert sum(stance not in (None, label) for label, stance in answers) <= most_wrong
