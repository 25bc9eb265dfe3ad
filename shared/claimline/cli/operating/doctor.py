"""`claimline doctor`: what is configured, and with `--live` what works."""

from typing import Annotated

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    Library,
    Offline,
    TrustLibrary,
    print_json,
    print_line,
    say,
)
from claimline.cli.printing.progress import progress
from claimline.tools.doctor import tried
from claimline.wiring.components import Components
from claimline.wiring.status import cost_usd, questions, status


def doctor(
    live: Annotated[bool, typer.Option("--live", help="Try each with small real calls.")] = False,
    library: Library = None,
    trust_library: TrustLibrary = False,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Say which engines and search providers are configured."""
    components = Components(
        data_dir=data_dir, offline=offline, library=library, trust_library=trust_library
    )
    cost = cost_usd(components) if live else 0.0
    if live:
        say(f"These calls cost about ${cost:.2f}." if cost else "These calls cost nothing.")
    with progress():
        parts = [tried(part, trial) if live else part for part, trial in status(components)]
        working = {part.name for part in parts if part.works}
        asked = questions(components) if live else ()
        answers = [tried(part, trial) for part, trial in asked if part.kind in working]
    if as_json:
        listed = {"parts": parts, "questions": answers}
        dumped = {name: [each.model_dump() for each in rows] for name, rows in listed.items()}
        print_json(dumped | {"cost_usd": cost})
    else:
        for part in parts:
            state = {None: "on" if part.configured else "off", True: "works", False: "FAILS"}
            print_line(f"{part.kind:<9} {part.name:<17} {state[part.works]:<6} {part.detail}")
        for each in answers:
            held = "held" if each.works else "FAILS"
            print_line(f"{held:<6} {each.kind}: {each.name} {each.detail}")
    if any(part.works is False for part in (*parts, *answers)):
        raise typer.Exit(1)
