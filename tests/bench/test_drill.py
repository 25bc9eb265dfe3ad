"""The drill is not run with the tests, but its checks must be able to fail."""

from types import SimpleNamespace

import pytest

from bench.drill.crowd import CREDITS, Told
from bench.drill.parsers import PARSERS
from bench.drill.reckoning import Reckoning
from bench.harness import ratio
from claimline.evidence.receipts import text_key
from tests.support.service import Hosted

CHECKS = ("stuck", "credits", "votes", "audits")


@pytest.fixture
def hosted(tmp_path):
    with Hosted(tmp_path) as hosted:
        ada = hosted.account("ada", CREDITS)
        id = hosted.start(ada, url=hosted.world.video()).json()["id"]
        hosted.pump()
        hosted.told = Told(payers={id: "ada"}, endings={id: hosted.status(id)})
        hosted.source = hosted.report("video000000")["passages"][0]["sources"][0]
        yield hosted


def failing(hosted):
    stage = SimpleNamespace(service=hosted.client, backend=hosted.service)
    reckoning = Reckoning(stage, SimpleNamespace(accounts=["ada"], told=hosted.told))
    return {name for name in CHECKS if list(getattr(reckoning, name)())}


def test_each_kind_of_loss_is_noticed_by_its_own_check(hosted):
    assert failing(hosted) == set()
    hosted.told.votes[hosted.source["id"]]["bo"] = 1
    assert failing(hosted) == {"votes"}
    hosted.service.blobs.delete(text_key(hosted.source["receipt"]["sha256"]))
    assert failing(hosted) == {"votes", "audits"}
    hosted.service.accounts.grant("ada", 1, "a second refund")
    assert failing(hosted) == {"votes", "audits", "credits"}
    hosted.start(hosted.account("bo", 1), url=hosted.world.video())
    assert failing(hosted) == set(CHECKS)


@pytest.mark.parametrize("name", PARSERS)
def test_the_samples_that_fuzzing_starts_from_have_no_fault(name):
    check, samples = PARSERS[name]
    assert samples and [check(sample) for sample in samples] == [None] * len(samples)


def test_a_ratio_misses_on_the_wrong_side_of_its_target():
    assert [ratio("", ours, 10, "s", most=1.5).holds for ours in (15, 16)] == [True, False]
    assert [ratio("", ours, 10, "/s", least=0.5).holds for ours in (5, 4)] == [True, False]
