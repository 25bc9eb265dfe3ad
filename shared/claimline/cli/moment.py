"""`claimline moment`: "was that true?" at one time in a video."""

import re
from typing import Annotated

import typer

from claimline.cli.claim import card_for
from claimline.cli.console import (
    AsJson,
    DataDir,
    EngineName,
    Library,
    Offline,
    out,
    plain,
    print_json,
    say,
)
from claimline.cli.inputs import InputText, opened
from claimline.cli.progress import progress
from claimline.cli.timeline import show_card
from claimline.errors import BadInput
from claimline.method.constants import VERIFY_PASS_SECONDS
from claimline.method.text import clock, counted
from claimline.pipeline.check import time_limit
from claimline.pipeline.claim_check import SpokenClaim, claims_around
from claimline.ports.budget import Budget, Meter
from claimline.video.times import seconds_of
from claimline.wiring.components import Components

_TIME = re.compile(r"[0-9]{1,6}(:[0-5]?[0-9]){0,2}(\.[0-9]+)?")


def moment(
    text: InputText,
    at: Annotated[str, typer.Option("--at", metavar="TIME", help="12:34, 1:02:03 or seconds.")],
    pick: Annotated[
        int | None, typer.Option("--pick", metavar="N", min=1, help="Check the Nth claim.")
    ] = None,
    library: Library = None,
    engine: EngineName = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """List the claims made around a moment, and check the one that you pick."""
    if not _TIME.fullmatch(at.strip()):
        raise BadInput(f"--at {at[:40]!r} is not a time. Write it as 12:34, 1:02:03 or seconds.")
    seconds = seconds_of(at.strip())
    components = Components(data_dir=data_dir, offline=offline, library=library, engine=engine)
    with opened(text, components) as source, progress() as show:
        subject = source.subject(show)
        limit = time_limit(components.engine, VERIFY_PASS_SECONDS)
        try:
            budget = Budget(limit, Meter(components.general.cost_cap_usd))
            claims = claims_around(subject, seconds, components.engine, budget)
        finally:
            components.delete_uploads()
    if pick is not None:
        _check(claims, pick, components, as_json=as_json)
    elif as_json:
        print_json({"claims": [claim.model_dump() for claim in claims]})
    else:
        _list(claims, seconds)


def _check(claims: list[SpokenClaim], pick: int, components: Components, *, as_json: bool) -> None:
    if pick > len(claims):
        raise BadInput(f"--pick {pick}: that moment has {counted(len(claims), 'claim')}.")
    chosen = claims[pick - 1]
    card = card_for(chosen.claim, components, unclear=chosen.unclear)
    if as_json:
        print_json(card)
    else:
        show_card(card)


def _list(claims: list[SpokenClaim], seconds: float) -> None:
    for number, claim in enumerate(claims, start=1):
        out.print(plain(f"{number}. [{clock(claim.start)}] {claim.claim}"), style="bold")
        out.print(plain(f"   “{claim.quote}”"), style="dim")
    if claims:
        say("Add --pick N to check one.")
    else:
        out.print(f"No factual claim was made around {clock(seconds)}.")
