"""`claimline claim` and `claimline moment`: "was that true?" for one claim."""

from typing import Annotated

import typer

from claimline.cli.console import (
    AsJson,
    AsOf,
    DataDir,
    EngineName,
    InputText,
    Language,
    Library,
    Offline,
    TrustLibrary,
    out,
    print_json,
    print_line,
    say,
)
from claimline.cli.printing.progress import claimline_for
from claimline.cli.printing.timeline import show_card
from claimline.errors import BadInput
from claimline.method.text import clock, counted
from claimline.python_api import time_in_seconds


def claim(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="One sentence that stands alone.")],
    as_of: AsOf = None,
    language: Language = None,
    library: Library = None,
    trust_library: TrustLibrary = False,
    engine: EngineName = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Check one claim."""
    with claimline_for(library, trust_library, engine, offline, data_dir) as checker:
        card = checker.claim(text, as_of=as_of, language=language)
    (print_json if as_json else show_card)(card)


def moment(
    text: InputText,
    at: Annotated[str, typer.Option("--at", metavar="TIME", help="12:34, 1:02:03 or seconds.")],
    pick: Annotated[
        int | None, typer.Option("--pick", metavar="N", min=1, help="Check the Nth claim.")
    ] = None,
    as_of: AsOf = None,
    language: Language = None,
    library: Library = None,
    trust_library: TrustLibrary = False,
    engine: EngineName = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """List the claims made around a moment, and check the one that you pick."""
    with claimline_for(library, trust_library, engine, offline, data_dir) as checker:
        claims = checker.moment(text, at, as_of=as_of, language=language)
        if pick and pick > len(claims):
            raise BadInput(f"--pick {pick}: that moment has {counted(len(claims), 'claim')}.")
        card = checker.claim(claims[pick - 1]) if pick else None
    if card:
        (print_json if as_json else show_card)(card)
    elif as_json:
        print_json({"claims": [each.model_dump(mode="json") for each in claims]})
    elif claims:
        for number, each in enumerate(claims, start=1):
            print_line(f"{number}. [{clock(each.start)}] {each.claim}", style="bold")
            print_line(f"   “{each.quote}”", style="dim")
            for line in each.context.splitlines():
                print_line(f"   After: {line}", style="dim")
        say("Add --pick N to check one.")
    else:
        out.print(f"No factual claim was made around {clock(time_in_seconds(at))}.")
