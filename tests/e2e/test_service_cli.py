import json
import socket

import pytest

from claimline.cli.app import run
from claimline.engines.local.models.nli import EntailmentModel, Inference
from claimline.hosted.accounts.accounts import signed_in
from claimline.ports.identity import NotSignedIn
from claimline.wiring.service import Service


@pytest.fixture
def user(capsys):
    def command(*arguments):
        assert run(["user", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return command


def account_of(token):
    service = Service()
    return signed_in(service.identity, service.store, token)


def test_an_operator_looks_after_a_local_account(user):
    made = user("add", "Ada Lake", "--adult", "--credits", "3", "--role", "moderator")
    ada = account_of(made["token"])
    assert (ada.id, ada.adult, ada.credits, ada.roles) == (made["id"], True, 3, ("moderator",))
    assert user("credits", "Ada Lake", "4")["credits"] == 7
    assert user("roles", made["id"])["roles"] == []

    renewed = user("token", "Ada Lake")
    assert account_of(renewed["token"]).id == made["id"]
    with pytest.raises(NotSignedIn):
        account_of(made["token"])
    user("delete", "Ada Lake")
    assert user("list") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["user", "add", "Ada", "--role", "king"], "no role called 'king'"),
        (["user", "add", " "], "A name has"),
        (["user", "token", "nobody"], "No account is called"),
        (["serve", "--check", "missing.vtt"], "no such file"),
    ],
)
def test_bad_input_is_one_line(arguments, cause, capsys):
    assert run(arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_warming_up_loads_the_local_judge(monkeypatch):
    asked = []
    sure = Inference(**dict.fromkeys(Inference._fields, 0.0))
    monkeypatch.setattr(EntailmentModel, "infer", lambda _, *pair: asked.append(pair) or sure)
    Service(offline=True).warm_up()
    assert asked


def test_a_port_that_is_taken_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert run(["serve", "--port", str(port)]) == 2
    assert f"Cannot listen on 127.0.0.1:{port}" in capsys.readouterr().err
