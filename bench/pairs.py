"""Claims that were written to draw a wrong colour, each against its own invented pages."""

import json
from collections.abc import Iterator

from bench.harness import Row, scratch
from claimline.method.report.card import Card
from claimline.pipeline.moments.claim_check import check_claim
from claimline.pipeline.second_pass.reading import Reading
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.wiring.components import Components
from tests.support.fakes import FixedProvider, MemoryBlobs, Pages
from tests.support.public_data import DATA
from tests.support.web import example_policy

_PAIRS = DATA.parent / "cases" / "pairs.jsonl"
_SITES = ("https://water.example/page", "https://news.example/page")
_MOST_WRONG = 3


def pairs() -> Iterator[Row]:
    if not _PAIRS.is_file():
        yield Row("Claims written to draw a wrong colour", "needs ../shared/cases")
        return
    checked = list(cards())
    wrong = [case["kind"] for case, card in checked if card.colour in case["never"]]
    what = f"Wrong colours on {len(checked)} claims written to draw one"
    kinds = f" ({', '.join(sorted(wrong))})" if wrong else ""
    yield Row(what, f"{len(wrong)}{kinds}", "", f"≤ {_MOST_WRONG}", len(wrong) <= _MOST_WRONG)
    sums = [(case, card) for case, card in checked if case["kind"] == "arithmetic"]
    right = sum(card.colour not in ("grey", *case["never"]) for case, card in sums)
    yield Row(
        "Right colours on those that take a sum",
        f"{right} of {len(sums)}",
        "",
        "all",
        right == len(sums),
    )


def cards() -> Iterator[tuple[dict, Card]]:
    with scratch() as folder:
        parts = Components(data_dir=folder, offline=True, engine="local")
        for case in map(json.loads, _PAIRS.read_text(encoding="utf-8").splitlines()):
            pages = Pages()
            for url, page in zip(_SITES, case["pages"], strict=False):
                pages.add(url, **page)
            reading = Reading(example_policy(), parts.clock, pages)
            verifier = Verifier(parts.engine, [FixedProvider(*pages)], reading, MemoryBlobs())
            yield case, check_claim(case["claim"], verifier, Budget())
