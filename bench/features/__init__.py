"""Every feature through every interface, on a small and a large input, each beside its floor.

The model, the search and the web are stand-ins, whose time is left out: this is our own.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple
from unittest import mock

import httpx

from bench.features.interfaces import FEATURES, INTERFACES, Interface
from bench.features.material import Material, pages_for
from bench.harness import Row, scratch, settings_for
from claimline import Claimline
from tests.support.service import World, captions

_FEW, _MANY = 15, 150
_MOST_TIMES = 13
_PAIRS = 3
_BARE_REQUESTS = 200


class _Cost(NamedTuple):
    seconds: float
    floor: float


class _Floor(NamedTuple):
    """What no program could do without, besides the interface's emptiest call."""

    request: float
    """One bare request to a stand-in."""
    claim: float
    """Reading and writing one claim's part of a report, as plain JSON."""


def features(pairs: int = _PAIRS, *names: str) -> Iterator[Row]:
    with scratch() as folder, World(folder) as world:
        settings = settings_for(world, COST_CAP_USD=1000, DAILY_CAP_USD=1000)
        world.document(pages_for(_MANY))
        with mock.patch.dict(os.environ, settings):
            # An installed program has its compiled modules.
            os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
            floor = _Floor(_bare_request(world), _bare_claim())
            for name in names or INTERFACES:
                print(f"  {name}...", file=sys.stderr)
                runs = [
                    [_costs(INTERFACES[name], claims, world, floor) for claims in (_MANY, _FEW)]
                    for _ in range(pairs)
                ]
                for feature in runs[0][0]:
                    measured = [(many[feature], few[feature]) for many, few in runs]
                    yield _row(f"{FEATURES[feature]}: {name}", measured)


def _row(what: str, pairs: list[tuple[_Cost, _Cost]]) -> Row:
    many, few = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[len(pairs) // 2]
    times = many.seconds / few.seconds
    large, small = (
        f"{cost.seconds * 1000:,.0f} ms (floor {cost.floor * 1000:,.0f}) for {claims}"
        for cost, claims in ((many, _MANY), (few, _FEW))
    )
    return Row(what, f"{large} ({times:.1f} x)", small, f"≤ {_MOST_TIMES} x", times <= _MOST_TIMES)


def _costs(
    opened: Callable[[Material, World], AbstractContextManager[Interface]],
    claims: int,
    world: World,
    floor: _Floor,
) -> dict[str, _Cost]:
    def requests() -> int:
        return sum(len(each.requests) for each in (world.gemini, world.providers, world.web))

    costs = {}
    with scratch() as folder, opened(Material(folder, claims), world) as interface:
        nothing = min(interface.seconds("nothing") for _ in range(2))
        for feature in filter(interface.offers, FEATURES):
            if interface.offers(f"before_{feature}"):
                interface.seconds(f"before_{feature}")
            before, seconds = requests(), interface.seconds(feature)
            written = 1 if feature in ("help", "stored", "claim", "moment", "search") else claims
            bare = f"bare_{feature}"
            empty = interface.seconds(bare) if interface.offers(bare) else nothing
            least = empty + (requests() - before) * floor.request + written * floor.claim
            costs[feature] = _Cost(seconds, least)
            print(f"    {FEATURES[feature]}, {claims}: {seconds:.3f} s", file=sys.stderr)
    return costs


def _bare_request(world: World) -> float:
    with httpx.Client(trust_env=False) as client:
        began = time.thread_time()
        for _ in range(_BARE_REQUESTS):
            client.get(world.web.url)
        return (time.thread_time() - began) / _BARE_REQUESTS


def _bare_claim() -> float:
    with scratch() as folder:
        text = Claimline(data_dir=folder).check_text(captions(_FEW)).model_dump_json()
    began = time.thread_time()
    json.dumps(json.loads(text))
    return (time.thread_time() - began) / _FEW
