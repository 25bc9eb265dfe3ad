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
)
from claimline.cli.progress import progress
from claimline.tools.doctor import tried
from claimline.wiring.components import Components
from claimline.wiring.status import status


def doctor(
    live: Annotated[bool, typer.Option("--live", help="Make one small real call to each.")] = False,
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
    with progress():
        parts = [tried(part, trial) if live else part for part, trial in status(components)]
    if as_json:
        print_json({"parts": [part.model_dump() for part in parts]})
    else:
        for part in parts:
            state = {None: "on" if part.configured else "off", True: "works", False: "FAILS"}
            print_line(f"{part.kind:<9} {part.name:<17} {state[part.works]:<6} {part.detail}")
    if any(part.works is False for part in parts):
        raise typer.Exit(1)
