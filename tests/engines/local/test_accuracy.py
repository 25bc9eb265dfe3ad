"""Floors, on samples of the claims that chose no weight. `make bench` has the figures."""

import pytest

from bench.labelled import ABSTRACTS, CLIMATE, FRENCH, WEB, Bench, pairs
from tests.support.public_data import needs_data

pytestmark = [needs_data, pytest.mark.slow]


@pytest.mark.parametrize(
    ("sets", "least_supports", "least_contradicts"),
    [({CLIMATE: 40, WEB: 30, ABSTRACTS: 16}, 5, 3), ({FRENCH: 60}, 12, 0)],
)
def test_the_judge_finds_a_share_of_each_stance_and_is_seldom_wrong(
    tmp_path, sets, least_supports, least_contradicts
):
    bench = Bench(tmp_path)
    unseen = [pair for name, most in sets.items() for pair in pairs(name, fitting=False, most=most)]
    answers = [(pair.label, bench.stance(pair)) for pair in unseen]
    assert answers.count(("supports", "supports")) >= least_supports
    assert answers.count(("contradicts", "contradicts")) >= least_contradicts
    taken = [stance == label for label, stance in answers if stance != "neutral"]
    assert sum(taken) >= 0.8 * len(taken)
