"""`claimline audit`: recompute a report and find each receipt again."""

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    Library,
    Offline,
    ReportFile,
    TrustLibrary,
    out,
    print_json,
    print_line,
)
from claimline.cli.printing.progress import claimline_for
from claimline.cli.reports import is_a_zip, load_report
from claimline.method.text import counted
from claimline.tools.audit import Audit


def audit(
    file: ReportFile,
    library: Library = None,
    trust_library: TrustLibrary = False,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Recompute a report's colours and scores, and find each receipt again. Takes a proof."""
    report = file if is_a_zip(file) else load_report(file)
    with claimline_for(library, trust_library, None, offline, data_dir) as checker:
        result = checker.audit(report)
    (print_json if as_json else _show)(result)
    if not result.agrees:
        raise typer.Exit(1)


def _show(result: Audit) -> None:
    # One cause gives the same line for every receipt of a page.
    once = {d.detail if d.kind in ("policy", "text_missing") else d: d for d in result.differences}
    for difference in once.values():
        kind = difference.kind.replace("_", " ")
        print_line(f"{difference.where}: {kind}. {difference.detail}")
    for url in result.changed_pages:
        print_line(f"The page has changed, but the receipt was right: {url}")
    found = f"{counted(result.receipts, 'receipt')} found again"
    if result.agrees:
        out.print(f"The report agrees with the method; {found}.")
    else:
        out.print(f"{counted(len(result.differences), 'difference')}; {found}.")
    if result.lacks:
        print_line("This machine may only lack what the check had:")
        for each in result.lacks:
            print_line(f"- {each}")
        print_line("Give its --library and --data-dir, or ask for a bundle from `check --proof`.")
    for each in result.shows:
        print_line(each)
