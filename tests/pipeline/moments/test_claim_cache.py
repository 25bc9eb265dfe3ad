from datetime import timedelta

import pytest

from claimline.method.report.card import card
from claimline.pipeline.moments.claim_cache import ClaimCache
from claimline.pipeline.moments.claim_check import AskedClaim
from claimline.wiring.components import Components
from tests.support.samples.records import NOW, passage, source

CLAIM = "The Alder Dam rose 5% in 1936."
ASKED = AskedClaim(claim=CLAIM)


@pytest.fixture
def store():
    return Components().backends.store


def cache(store, setup="a", later=0):
    return ClaimCache(store, setup, lambda: NOW + timedelta(hours=later))


def test_a_claim_is_remembered_for_a_day_however_it_is_typed(store):
    cache(store).put(ASKED, answer := card(passage(source(), claim=CLAIM)))
    assert cache(store, later=23).get(AskedClaim(claim="the alder dam  rose 5% in 1936")) == answer
    assert cache(store, later=24).get(ASKED) is None
    assert cache(store, setup="another engine").get(ASKED) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [("1936", "1963"), ("5%", "5"), ("5%", "-5%"), ("Alder", "Elder"), ("rose", "never rose")],
)
def test_another_number_name_or_negation_is_another_claim(store, old, new):
    cache(store).put(ASKED, card(passage(source(), claim=CLAIM)))
    assert cache(store).get(AskedClaim(claim=CLAIM.replace(old, new))) is None


def test_an_outage_and_a_verdict_without_a_receipt_are_never_cached(store):
    cache(store).put(ASKED, card(passage(claim=CLAIM, check="search_unavailable")))
    cache(store).put(ASKED, card(passage(claim=CLAIM), stray=["contradicts"]))
    assert cache(store).get(ASKED) is None


@pytest.mark.parametrize("told", [{"as_of": "2009-05-01"}, {"speaker": "Ada"}, {"language": "fr"}])
def test_a_card_serves_only_the_day_speaker_and_language_that_its_judge_was_told(store, told):
    cache(store).put(ASKED, card(passage(source(), claim=CLAIM)))
    assert cache(store).get(ASKED.but(**told)) is None
