"""`claimline check`: the main job."""

from pathlib import Path
from typing import Annotated

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    DescriptionFile,
    EngineName,
    InputText,
    Library,
    Offline,
    Teen,
    TrustLibrary,
    print_json,
    say,
)
from claimline.cli.progress import claimline_for
from claimline.cli.reports import check_writable, read_description, write_output
from claimline.cli.timeline import show_report, show_teen_view
from claimline.method.teen import teen_view
from claimline.python_api import Stopped


def check(
    text: InputText,
    library: Library = None,
    trust_library: TrustLibrary = False,
    engine: EngineName = None,
    description: DescriptionFile = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="OUT", help="Also write one HTML page.")
    ] = None,
    teen: Teen = False,
    again: Annotated[bool, typer.Option("--again", help="Ignore the stored report.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Check the claims in a video, with a receipt for every source."""
    if html is not None:
        check_writable(html, Path(text), description)
    stopped = None
    with claimline_for(library, trust_library, engine, offline, data_dir) as checker:
        try:
            report = checker.check(text, description=read_description(description), again=again)
        except Stopped as error:
            report, stopped = error.report, error
    if html is not None:
        write_output(html, checker.export(report, "html", teen=teen))
        say(f"Wrote {html}")
    if as_json:
        print_json(teen_view(report) if teen else report)
    elif teen:
        show_teen_view(teen_view(report))
    else:
        show_report(report)
    if stopped:
        raise stopped
