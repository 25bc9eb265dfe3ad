"""`claimline claim`: one claim, one card."""

from typing import Annotated

import typer

from claimline.cli.console import AsJson, DataDir, EngineName, Library, Offline, print_json
from claimline.cli.progress import get_ready_to_search, progress
from claimline.cli.timeline import show_card
from claimline.method.card import Card
from claimline.method.constants import VERIFY_PASS_SECONDS
from claimline.pipeline.check import time_limit
from claimline.pipeline.claim_cache import ClaimCache
from claimline.pipeline.claim_check import check_claim, clean_claim
from claimline.ports.budget import Budget, Meter
from claimline.wiring.components import Components


def claim(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="One sentence that stands alone.")],
    library: Library = None,
    engine: EngineName = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Check one claim."""
    text = clean_claim(text)
    card = card_for(
        text, Components(data_dir=data_dir, offline=offline, library=library, engine=engine)
    )
    if as_json:
        print_json(card)
    else:
        show_card(card)


def card_for(text: str, components: Components, *, unclear: bool = False) -> Card:
    cache = ClaimCache(components.backends.store, components.fingerprint, components.clock)
    if kept := cache.get(text, unclear=unclear):
        return kept
    with progress() as show:
        get_ready_to_search(components, show)
        show("Checking the claim", 0, None)
        seconds = time_limit(components.engine, VERIFY_PASS_SECONDS)
        budget = Budget(seconds, Meter(components.general.cost_cap_usd))
        card = check_claim(text, components.verifier, budget, unclear=unclear)
    cache.put(card, unclear=unclear)
    return card
