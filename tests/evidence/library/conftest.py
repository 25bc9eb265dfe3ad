import pytest

from tests.support.samples.library import Shelf


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)
