"""`claimline plan`: what would be analysed and what it would cost. Calls no model."""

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
    TrustLibrary,
    print_json,
    print_line,
)
from claimline.cli.printing.progress import claimline_for
from claimline.cli.reports import read_description
from claimline.method.text import clock
from claimline.pipeline.plan import Plan


def plan(
    text: InputText,
    description: DescriptionFile = None,
    duration: Annotated[
        float | None, typer.Option("--duration", metavar="S", help="The length, in seconds.")
    ] = None,
    library: Library = None,
    trust_library: TrustLibrary = False,
    engine: EngineName = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Show what a check would analyse, and its likely cost. Calls no model."""
    with claimline_for(library, trust_library, engine, offline, data_dir) as checker:
        found = checker.plan(text, description=read_description(description), duration=duration)
    (print_json if as_json else _show)(found)


def _show(plan: Plan) -> None:
    usd, length = plan.estimated_cost_usd, plan.duration
    rows = [
        ("Title", plan.title),
        ("YouTube id", plan.youtube_id),
        ("Published", plan.published),
        ("Length", length and f"{clock(length)} (from {plan.duration_source})"),
        ("Captions", "yes" if plan.captions else "no"),
        ("Engine", plan.engine),
        ("Searches", ", ".join(plan.providers) or "nothing"),
        ("Model cost", None if usd is None else f"about ${usd:.2f}" if usd else "none"),
        *(("Chapter", f"{clock(c.start)} {c.title}") for c in plan.chapters),
        *(
            ("Link", url if url in plan.approved_links else f"{url} (not an approved source)")
            for url in plan.links
        ),
        *(("Note", note) for note in plan.notes),
    ]
    for name, value in rows:
        if value:
            print_line(f"{name:<11} {value}")
