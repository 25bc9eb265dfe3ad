"""One meaning of "the same claim", wherever it is asked."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimline.method.claims.same_claim import (
    claim_key,
    likeness,
    same_claim,
    same_figures,
    wording_key,
)
from claimline.method.claims.timeline import tile
from tests.support.samples.records import passage


def is_a_repeat(one, other):
    said = [passage(claim=claim, start=at, end=at + 5) for at, claim in ((0, one), (5, other))]
    return tile(said, "v", 10)[1].repeat_of is not None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The laser emits 5 mW.", "The laser emits 5 MW."),
        ("She won the most votes.", "She won most votes."),
        ("In 2020 he admitted that he had lied.", "He admitted that he had lied in 2020."),
        ("In 2020 Ott admitted Vance lied.", "Ott admitted Vance lied in 2020."),
        ("Le barrage est le plus haut.", "Le barrage n'est pas le plus haut."),
        ("Le pont mesure 1,500 km.", "Le pont mesure 1500 km."),
        ("It cost A$5.", "It cost C$5."),
    ],
)
def test_wordings_that_only_look_alike_are_two_claims(one, other):
    assert not same_claim(one, other)
    assert not is_a_repeat(one, other)


def test_a_french_negation_makes_two_claims_unlike():
    assert likeness("Le barrage est le plus haut.", "Le barrage n'est pas le plus haut.") == 0


PARTS = {
    "name": [["The Alder Dam", "the alder dam"], ["The Elder Dam"]],
    "verb": [["supplies", "provides"], ["never supplies"], ["uses"]],
    "size": [
        ["5 million", "five million", "5,000,000"],
        ["5 billion"],
        ["5"],
        ["-5"],
        ["50 lakh crore"],
    ],
    "unit": [["litres"], ["gallons"], ["MW"], ["mW"]],
    "end": [[".", "", " !"], [" in 1936."], [" in 1963."]],
}
MEANINGS = st.fixed_dictionaries({part: st.sampled_from(each) for part, each in PARTS.items()})


def worded(meaning, draw):
    words = {part: draw(st.sampled_from(ways)) for part, ways in meaning.items()}
    return "{name} {verb} {size} {unit}{end}".format(**words)


@settings(derandomize=True, max_examples=200)
@given(MEANINGS, st.sampled_from(list(PARTS)), st.data())
def test_two_wordings_are_one_claim_everywhere_if_and_only_if_they_mean_the_same(
    meaning, part, data
):
    edited = meaning | {part: data.draw(st.sampled_from(PARTS[part]))}
    one, other = worded(meaning, data.draw), worded(edited, data.draw)
    is_one = meaning == edited
    assert same_claim(one, other) == same_claim(other, one) == is_one
    assert is_a_repeat(one, other) == is_one
    assert (wording_key(one) == wording_key(other)) == is_one
    assert claim_key(one, "Dams") != claim_key(other, "Weirs")
    if part in ("size", "unit"):
        # What lets a ruling or a recurring claim follow a rewording.
        assert same_figures(one, other) == is_one
        assert (likeness(one, other) > 0) == is_one


def test_a_rewording_is_alike_though_its_number_reads_as_a_year_in_one_and_a_count_in_the_other():
    said = "Dam number 1000 is 50 metres tall."
    assert likeness(said, "Dam number 1000 stands 50 metres tall.") > 0
    assert likeness(said, "Dam number 1001 stands 50 metres tall.") == 0
