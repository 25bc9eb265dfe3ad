import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from claimline.api.app import create_app
from tests.support.service import Hosted


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with Hosted(tmp_path_factory.mktemp("fuzz")) as hosted:
        hosted.analysed(hosted.account("ada", 1), url=hosted.world.video(2))
        yield hosted


def test_no_request_gets_a_server_error(hosted):
    schema = schemathesis.openapi.from_asgi("/v1/openapi.json", create_app(hosted.service))
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 15
    for number, operation in enumerate(operations):
        headers = hosted.account(f"fuzzer{number}", 1000, roles=["moderator", "operator"])
        _fuzz(hosted, operation, headers)


def _fuzz(hosted, operation, headers):
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(cases, st.booleans())
    def check(case, stored):
        if stored and "video_id" in (case.path_parameters or {}):
            case.path_parameters["video_id"] = "video000000"
        checks = [not_a_server_error, response_schema_conformance]
        case.call_and_validate(headers=headers, checks=checks)

    check()
    hosted.service.spending.pause(False)
