import pytest

from claimline.engines.chat import calling
from claimline.settings.base import General
from claimline.wiring import engines
from tests.support.vendors.gemini import FakeGemini


@pytest.fixture
def gemini(monkeypatch):
    with FakeGemini() as server:
        yield server.use(monkeypatch)


@pytest.fixture
def gemini_engine(gemini, monkeypatch):
    monkeypatch.setattr(calling, "_FIRST_PAUSE", 0.001)
    engine = engines.engine(General(), "gemini")
    yield engine
    engine.close()
