import pytest

from tests.support.community import Community


@pytest.fixture
def site(tmp_path):
    with Community(tmp_path) as site:
        yield site


@pytest.fixture(params=["local", "cloud"])
def either(tmp_path, request):
    with Community(tmp_path, request.param) as site:
        yield site
