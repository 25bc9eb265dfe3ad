"""`claimline audit`: recompute a report and find each receipt again."""

from pathlib import Path
from typing import Annotated

import typer

from claimline.cli.console import AsJson, DataDir, Library, Offline, out, plain, print_json
from claimline.cli.progress import index_library, progress
from claimline.cli.reports import load_report
from claimline.errors import OutOfTime, Unavailable
from claimline.method.text import counted
from claimline.pipeline.reading import OnceReader, Shelf
from claimline.ports.budget import Budget
from claimline.ports.evidence import Document, NotASource
from claimline.tools.audit import Audit, Auditor
from claimline.wiring import web
from claimline.wiring.components import Components

_PAGE_SECONDS = 20


def audit(
    file: Annotated[
        Path, typer.Argument(metavar="REPORT.json", readable=False, help="From `check --json`.")
    ],
    library: Library = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Recompute a report's colours and scores, and find each receipt again."""
    report = load_report(file)
    components = Components(data_dir=data_dir, offline=offline, library=library)
    with progress() as show:
        index_library(components, show)
        show("Finding each receipt again", 0, None)
        result = Auditor(
            components.policy, components.backends.blobs, _pages_today(components)
        ).audit(report)
    if as_json:
        print_json(result)
    else:
        _show(result)
    if not result.agrees:
        raise typer.Exit(1)


def _pages_today(components: Components) -> Shelf:
    reader = (
        None
        if components.general.offline
        else OnceReader(web.reader(components.general, components.policy))
    )

    def page(url: str) -> Document | None:
        kept = components.library.document(url) if components.library else None
        if kept is not None or reader is None:
            return kept
        try:
            return reader.read(url, Budget(_PAGE_SECONDS))
        except (NotASource, Unavailable, OutOfTime):
            return None

    return page


def _show(result: Audit) -> None:
    for difference in result.differences:
        kind = difference.kind.replace("_", " ")
        out.print(plain(f"{difference.where}: {kind}. {difference.detail}"), soft_wrap=True)
    for url in result.changed_pages:
        out.print(plain(f"The page has changed, but the receipt was right: {url}"), soft_wrap=True)
    found = f"{counted(result.receipts, 'receipt')} found again"
    if result.agrees:
        out.print(f"The report agrees with the method; {found}.")
    else:
        out.print(f"{counted(len(result.differences), 'difference')}; {found}.")
