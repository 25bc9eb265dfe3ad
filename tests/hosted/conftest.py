import pytest

from claimline.hosted.analyses.orders import Order
from tests.support.service import Hosted


@pytest.fixture
def hosted(tmp_path):
    with Hosted(tmp_path) as hosted:
        yield hosted


@pytest.fixture(params=["local", "cloud"])
def either(tmp_path, request):
    with Hosted(tmp_path, request.param) as hosted:
        yield hosted


@pytest.fixture
def shared_uploads(monkeypatch):
    """Store uploads as earlier releases did: one report for everyone who sends the same text."""
    monkeypatch.setattr(Order, "sent_by", lambda order, *_: order)
