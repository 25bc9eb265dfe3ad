import math

import pytest

from claimline.errors import BadInput, EngineRefused, NotConfigured, OverBudget, Unavailable
from claimline.method.constants import VERIFY_PASS_SECONDS
from claimline.method.report.passage import Passage
from claimline.pipeline.policy import check_passage, limits, may_pass
from claimline.ports.budget import Budget
from tests.support.fakes import ScriptedEngine

PASSAGE = Passage(id="p", start=0, end=5, kind="fact", quote="It is tall.", claim="It is tall.")


def raising(error):
    def verify(*_):
        raise error

    return verify


def test_an_unexpected_error_leaves_one_passage_to_be_tried_again_and_its_text_out(caplog):
    passage, stop = check_passage(PASSAGE, Budget(), raising(KeyError("secret-key")))
    assert (passage.check, passage.needs_check, stop) == ("search_unavailable", True, None)
    assert passage.trail.rejected[0].detail == "A passage failed: unexpected KeyError."
    assert caplog.records[0].exc_info[0] is KeyError


@pytest.mark.parametrize("kind", [OverBudget, EngineRefused, NotConfigured])
def test_an_error_that_every_passage_would_meet_stops_the_rest(kind):
    error = kind("No.")
    passage, stop = check_passage(PASSAGE, Budget(), raising(error))
    assert (passage.check, stop) == ("out_of_time", error)


def test_no_passage_is_started_after_the_deadline():
    assert check_passage(PASSAGE, Budget(0), raising(KeyError())).passage.check == "out_of_time"


def test_the_local_judge_is_cut_off_by_the_cloud_alone():
    remote, local = ScriptedEngine(), ScriptedEngine()
    local.info = local.info.but(name="local")
    assert set(limits(local)) == set(limits(local, "local_queue")) == {math.inf}
    assert limits(local, "cloud_queue") == limits(remote, "local_queue")
    assert limits(remote, "cloud_queue").passage < VERIFY_PASS_SECONDS < limits(remote).passage


def test_an_outage_or_a_fault_may_pass_and_a_refusal_will_not():
    errors = [Unavailable("."), KeyError(), BadInput("."), EngineRefused(".")]
    assert [may_pass(error) for error in errors] == [True, True, False, False]
