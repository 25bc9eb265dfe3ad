"""A capable model's recorded findings, replayed: what the safeguards leave, and what it is sent."""

import contextlib
import io
import json
import os
from collections.abc import Callable, Iterator
from unittest import mock

from bench.harness import Row, ratio, scratch
from claimline.cli.app import run
from claimline.evidence.split_text import squeezed
from tests.support.functions import Deployed
from tests.support.public_data import DATA
from tests.support.vendors.gemini import Asked, FakeGemini, finding

_NEWS = DATA / "eval" / "news"
_COLOURS = {"true": "green", "false": "orange"}
_LEAST_RIGHT = 27
# What this benchmark counts at b6c6a2a, which sent each document twice.
_CHARACTERS_BEFORE = 418_170


def replay() -> Iterator[Row]:
    if not _NEWS.is_dir():
        yield Row("A capable model's findings, replayed", "needs ../shared/data")
        return
    lines = (_NEWS / "capable-findings.jsonl").read_text(encoding="utf-8").splitlines()
    recorded = [json.loads(line) for line in lines]
    with scratch() as folder, FakeGemini(judge=_judge(recorded)) as gemini:
        env = gemini.env | {
            "CLAIMLINE_LIBRARY": str(_NEWS / "library"),
            "CLAIMLINE_DATA_DIR": str(folder / "data"),
            "CLAIMLINE_PROVIDERS": "none",
            "CLAIMLINE_RANK_BY_MEANING": "false",
        }
        with mock.patch.dict(os.environ, env):
            yield _colours("the command line", recorded, _by_command)
        sent = sum(
            len(each.body["contents"][0]["parts"][-1]["text"]) for each in gemini.calls("judge")
        )
        yield ratio("The judge's material for them", sent, _CHARACTERS_BEFORE, "chars", most=0.55)
        env["CLAIMLINE_MOMENT_CHECKS"] = str(len(recorded))
        with Deployed(folder, env, ["analyze"]) as service:
            asker = service.account("asker")

            def by_the_functions(claim: str) -> dict:
                asked = service.request(
                    "POST", "/v1/checks", headers=asker, json={"claim": claim}, timeout=300
                )
                assert asked.is_success, asked.text
                return asked.json()

            yield _colours("the functions", recorded, by_the_functions)


def _judge(recorded: list[dict]) -> Callable[[Asked], list[dict]]:
    """Return a judge that gives each recorded finding for a document that shows its quotation."""
    findings = {squeezed(each["claim"]): each["findings"] for each in recorded}

    def judge(asked: Asked) -> list[dict]:
        shown = {each.number: squeezed(" ".join(each.excerpts)) for each in asked.exhibits}
        given = []
        for each in findings[squeezed(asked.claim)]:
            number = next((n for n, text in shown.items() if squeezed(each["quote"]) in text), None)
            if number and shown.pop(number):
                given.append(finding(number, **each))
        return [*given, *(finding(number, None) for number in shown)]

    return judge


def _by_command(claim: str) -> dict:
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        run(["claim", claim, "--json"])
    return json.loads(out.getvalue())


def _colours(way: str, recorded: list[dict], card_of: Callable[[str], dict]) -> Row:
    cards = [(card_of(each["claim"]), _COLOURS.get(each["label"])) for each in recorded]
    right = sum(card["colour"] == colour for card, colour in cards)
    wrong = sum(card["colour"] not in (colour, "grey") for card, colour in cards)
    reasons = [entry["reason"] for card, _ in cards for entry in card["trail"]["rejected"]]
    dropped = sum(each in ("figures", "another_measure", "stale_source") for each in reasons)
    what = f"{len(cards)} replayed claims, by {way}: right colours; wrong; stances dropped"
    return Row(
        what, f"{right}; {wrong}; {dropped}", "28", f"≥ {_LEAST_RIGHT}", right >= _LEAST_RIGHT
    )
