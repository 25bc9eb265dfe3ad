import pytest

from tests.support.service import Hosted


@pytest.fixture
def hosted(tmp_path):
    with Hosted(tmp_path) as hosted:
        yield hosted


@pytest.fixture(params=["local", "cloud"])
def either(tmp_path, request):
    with Hosted(tmp_path, request.param) as hosted:
        yield hosted
