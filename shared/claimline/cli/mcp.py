"""`claimline mcp`: the checks, as tools for an assistant."""

from pathlib import Path
from typing import Annotated

import typer

from claimline.cli.console import (
    AsOf,
    DataDir,
    EngineName,
    Language,
    Library,
    Offline,
    TrustLibrary,
)
from claimline.method.report.occasion import Occasion
from claimline.python_api import Claimline
from claimline.settings import extras


def mcp(
    allow: Annotated[
        list[Path] | None,
        typer.Option("--allow", metavar="DIR", help="Let it check files under this folder."),
    ] = None,
    library: Library = None,
    trust_library: TrustLibrary = False,
    engine: EngineName = None,
    as_of: AsOf = None,
    language: Language = None,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Serve the Model Context Protocol on stdin and stdout."""
    extras.require("mcp")
    from claimline.mcp.access import Access
    from claimline.mcp.server import Tools, server_for
    from claimline.mcp.turns import Turns

    turns = Turns()
    checker = Claimline(
        library=library,
        trust_library=trust_library,
        engine=engine,
        offline=offline,
        data_dir=data_dir,
        progress=turns.progress,
        one_budget=True,
    )
    tools = Tools(checker, turns, Access(allow or ()), Occasion.of(as_of, language))
    server_for(tools).run("stdio")
