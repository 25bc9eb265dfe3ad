import pytest

from claimline.method.claims.carry_over import Anchor, Anchored, ClaimFinder, with_lasting_ids
from claimline.method.claims.same_claim import likeness, same_claim
from tests.support.samples.records import passage, source

DAM = "The Alder Dam was completed in 1936."


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (DAM, "the  Alder dam was completed in 1936"),
        (DAM, "In 1936, the Alder Dam was finished."),
        ("It supplies about 9,000 homes, or 5%.", "It provides roughly 9000 homes, or 5 per cent."),
        ("It isn't safe.", "It is not safe."),
    ],
)
def test_a_harmless_rewording_is_the_same_claim(one, other):
    assert same_claim(one, other) and same_claim(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (DAM, "The Alder Dam was completed in 1963."),
        (DAM, "The Birch Dam was completed in 1936."),
        (DAM, "The Alder Dam was not completed in 1936."),
        ("It changed by -5kg.", "It changed by 5kg."),
        ("It is 3.5 metres.", "It is 35 metres."),
        ("It is .5 metres.", "It is 5 metres."),
        ("Norvik exports cheese.", "Sudvik exports cheese."),
    ],
)
def test_another_number_name_or_negation_is_not_even_alike(one, other):
    assert not same_claim(one, other) and likeness(one, other) == 0


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (DAM, "The Alder Dam was started in 1936."),
        (DAM, "The Alder Dam was completed before 1936."),
        (DAM, "The Alder Dam was completed in 1936 and is made of stone."),
        ("Prices rose by 5%.", "Prices fell by 5%."),
        ("Prices rose by 5%.", "Prices rose to 5%."),
        ("It costs $5.", "It costs £5."),
        ("Stress causes illness.", "Illness causes stress."),
        ("Few dams fail.", "A few dams fail."),
        ("She is the mayor.", "She was the mayor."),
    ],
)
def test_any_other_difference_is_another_claim(one, other):
    assert not same_claim(one, other)


def test_the_same_claim_is_found_anywhere_and_a_looser_rewording_only_nearby():
    anchor, reworded = Anchor(claim=DAM, start=0, end=10), DAM.replace("completed", "finished")
    assert ClaimFinder([passage(claim=DAM, start=500, end=510)]).same(anchor)
    assert ClaimFinder([passage(claim=reworded, start=30, end=40)]).same(anchor)
    assert ClaimFinder([passage(claim=reworded, start=500, end=510)]).same(anchor)
    looser = DAM.replace("completed", "completed at last")
    assert not ClaimFinder([passage(claim=looser, start=30, end=40)]).same(anchor)
    assert ClaimFinder([passage(claim=looser, start=30, end=40)]).alike(anchor)
    assert not ClaimFinder([passage(claim=looser, start=500, end=510)]).alike(anchor)
    assert not ClaimFinder([passage(claim=DAM, kind="satire")]).same(anchor)


def test_an_id_passes_to_one_half_of_a_split_the_one_that_its_receipt_speaks_of():
    cited = source()
    cited = cited.but(receipt=cited.receipt.but(quote="The dam is made of stone."))
    whole = Anchor(claim="The Alder Dam is very old and is made of stone.", start=0, end=10)
    halves = [
        passage(cited.but(id="old"), claim="The Alder Dam is very old."),
        passage(cited.but(id="stone"), claim="The Alder Dam is made of stone."),
    ]
    renamed = with_lasting_ids(halves, [Anchored(anchor=whole, source=cited)])
    assert [half.sources[0].id for half in renamed] == ["old", cited.id]


@pytest.mark.parametrize("change", [{"stance": "contradicts"}, {"work": "doi:10.5555/other"}])
def test_an_id_does_not_pass_to_another_work_or_stance(change):
    old = Anchored(anchor=Anchor(claim=DAM, start=0, end=10), source=source())
    new = passage(old.source.but(id="new", **change), claim="Alder Dam dates from 1936.")
    assert with_lasting_ids([new], [old])[0].sources[0].id == "new"
