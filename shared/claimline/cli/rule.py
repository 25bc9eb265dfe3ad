"""`claimline rule` and `claimline undo`: an editor's last word on a private report."""

from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    EngineName,
    Library,
    Offline,
    ReportFile,
    TrustLibrary,
    as_json_text,
    print_json,
    print_line,
    say,
)
from claimline.cli.outputs import Output, output_for
from claimline.cli.printing.progress import claimline_for
from claimline.cli.reports import load_report
from claimline.method.report.report import Report
from claimline.method.rulings.ruling import RulingAction
from claimline.render import words

_ACTIONS = ", ".join(get_args(RulingAction)).replace("_", "-")
_WHY = "Why. It is shown with the report."


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


Reason = Annotated[str, _option("TEXT", _WHY)]
Out = Annotated[Path | None, _option("FILE", "Default: REPORT.json is rewritten.")]


def rule(
    file: ReportFile,
    passage: Annotated[str, typer.Argument(help="Its id, file:line, or a time such as 12:34.")],
    action: Annotated[str, typer.Argument(help=f"One of {_ACTIONS}.")],
    reason: Annotated[str | None, _option("TEXT", f"{_WHY} Only accept needs none.")] = None,
    nearest: Annotated[int | None, _option("N", "accept: which nearest sentence.")] = None,
    url: Annotated[str | None, typer.Option("--url", help="add-source: the page.")] = None,
    sentence: Annotated[str | None, _option("TEXT", "add-source: its own words.")] = None,
    stance: Annotated[str | None, _option("S", "supports, contradicts or qualifies.")] = None,
    source: Annotated[str | None, _option("ID", "The id or address of a source it has.")] = None,
    claim: Annotated[str | None, _option("TEXT", "correct-claim. It is checked again.")] = None,
    kind: Annotated[str | None, _option("K", "correct-kind: opinion, satire and so on.")] = None,
    speaker: Annotated[str | None, _option("NAME", "correct-speaker, name-speaker.")] = None,
    start: Annotated[str | None, _option("TIME", "correct-times, such as 12:34.")] = None,
    end: Annotated[str | None, _option("TIME", "correct-times.")] = None,
    out: Out = None,
    library: Library = None,
    trust_library: TrustLibrary = False,
    engine: EngineName = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Close or correct one passage of a report. Later checks of the same input keep the ruling."""
    report = load_report(file)
    saved = output_for(report, out or file, library=library, data_dir=data_dir)
    fields = {"url": url, "sentence": sentence, "stance": stance, "source": source}
    fields |= {"claim": claim, "kind": kind, "speaker": speaker, "start": start, "end": end}
    with claimline_for(library, trust_library, engine, offline, data_dir) as checker:
        report = checker.rule(report, passage, action, reason=reason, nearest=nearest, **fields)
    _save(report, saved, as_json)


def undo(
    file: ReportFile,
    reason: Reason,
    ruling: Annotated[str | None, typer.Argument(help="Its id. Default: the latest.")] = None,
    out: Out = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Undo a ruling. The report says that it was made, and undone."""
    report = load_report(file)
    saved = output_for(report, out or file, data_dir=data_dir)
    with claimline_for(None, False, None, offline, data_dir) as checker:
        report = checker.undo(report, ruling, reason=reason)
    _save(report, saved, as_json)


def _save(report: Report, file: Output, as_json: bool) -> None:
    file.write([as_json_text(report).encode()])
    say(f"Saved in {file.path}.")
    if as_json:
        print_json(report)
        return
    latest = report.corrections[-1]
    print_line(f"{latest.ruling_id}: {latest.text}")
    for passage in report.passages:
        if passage.id == latest.passage_id:
            said = passage.claim or passage.quote
            print_line(f"{words.where(passage)} {words.phrase(passage)}: {said}")
