import pytest

from claimline.ports.budget import Budget
from claimline.ports.evidence import Query
from claimline.settings.base import General
from claimline.wiring import web as wiring
from tests.support.vendors.providers import NoLimit, Providers
from tests.support.web import example_policy


@pytest.fixture
def server(monkeypatch):
    with Providers() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def build(server):
    def build(name, limiter=None, contact="desk@operator.example"):
        built = wiring.providers(General(contact=contact), example_policy(), limiter or NoLimit())
        return next(provider for provider in built if provider.name == name)

    return build


@pytest.fixture
def search(build):
    def search(name, text="The Orla dam is 168 metres tall.", **query):
        return build(name).search(Query(text=text, **query), Budget(20))

    return search
