"""`claimline check`: the main job."""

import sys
from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from claimline.cli.console import (
    AsJson,
    AsOf,
    DataDir,
    DescriptionFile,
    EngineName,
    Language,
    Library,
    Offline,
    Speaker,
    Teen,
    TrustLibrary,
    print_json,
    say,
)
from claimline.cli.outputs import Output, outputs
from claimline.cli.printing.problems import show_problems
from claimline.cli.printing.progress import claimline_for
from claimline.cli.printing.summary import show_batch
from claimline.cli.printing.timeline import show_report, show_teen_view
from claimline.cli.reports import is_a_zip, load_report, read_description
from claimline.errors import BadInput
from claimline.method.constants import MAX_DOCUMENT_BYTES
from claimline.method.report.report import Report
from claimline.method.scoring.score import scored
from claimline.method.text import counted
from claimline.method.views.one_speaker import spoken_by
from claimline.method.views.teen import teen_view
from claimline.pipeline.batch import is_many
from claimline.python_api import Claimline, Stopped, export

_STDIN = "-"

Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...",
        help="A YouTube link, a draft, a caption or media file, a video's address, or - for stdin. "
        "Several, a folder, a playlist or a channel give one summary.",
    ),
]


class FailOn(StrEnum):
    CONTRADICTED = auto()
    OPEN = auto()


def _out(flag: str, help: str) -> Any:
    return typer.Option(flag, metavar="OUT", help=help)


def check(
    inputs: Inputs,
    library: Library = None,
    trust_library: TrustLibrary = False,
    engine: EngineName = None,
    description: DescriptionFile = None,
    as_of: AsOf = None,
    language: Language = None,
    html: Annotated[Path | None, _out("--html", "Also write one HTML page.")] = None,
    csv: Annotated[Path | None, _out("--csv", "Also write a table.")] = None,
    proof: Annotated[
        Path | None, _out("--proof", "Also write a zip that `audit` verifies anywhere.")
    ] = None,
    comments: Annotated[
        Path | None, _out("--comments", "Also write a copy of a Word draft, with comments.")
    ] = None,
    sources: Annotated[
        Path | None, _out("--sources", "Also write a source list to paste under the video.")
    ] = None,
    since: Annotated[
        Path | None,
        typer.Option("--since", metavar="OLD.json", help="Say what changed since that report."),
    ] = None,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(
            "--fail-on", help="Exit 3 if a claim is orange; with open, also if one is open."
        ),
    ] = None,
    speaker: Speaker = None,
    teen: Teen = False,
    every: Annotated[bool, typer.Option("--all", help="Print every passage, in order.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Ignore the stored report.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Check the claims in a video, with a receipt for every source."""
    for_one = {"proof": proof, "comments": comments, "sources": sources}
    wanted = {name: path for name, path in ({"html": html, "csv": csv} | for_one).items() if path}
    read = (*(Path(each).expanduser() for each in inputs), description, since)
    safe = outputs(wanted.values(), inputs=read, library=library, data_dir=data_dir)
    files = dict(zip(wanted, safe, strict=True))
    if _STDIN in inputs and (len(inputs) > 1 or comments):
        raise BadInput("- reads one text from stdin, and goes with no other input or --comments.")
    if comments and not is_a_zip(Path(inputs[0])):
        raise BadInput("--comments is for a Word draft.")
    old = load_report(since) if since else None
    session = claimline_for(library, trust_library, engine, offline, data_dir)
    if len(inputs) > 1 or is_many(inputs[0]):
        _refuse_for_many(
            {
                "description": description,
                "speaker": speaker,
                "teen": teen,
                "all": every,
                "since": since,
                **for_one,
            }
        )
        with session as checker:
            batch = checker.check_all(inputs, again=again, as_of=as_of, language=language)
        if not batch.reports and len(batch.failed) == len(inputs) == 1:
            raise BadInput(batch.failed[0].reason)
        _write(files, partial(export, batch))
        (print_json if as_json else show_batch)(batch)
        if batch.failed:
            raise typer.Exit(1 if batch.reports else 2)
        return _fail_on(fail_on, batch.reports)
    stopped = None
    with session as checker:
        try:
            described = read_description(description)
            report = _checking(checker, inputs[0])(
                description=described,
                again=again,
                since=old,
                as_of=as_of,
                language=language,
            )
        except Stopped as error:
            report, stopped = error.report, error
        report = spoken_by(report, speaker) if speaker else report
        _write(files, partial(_exported, checker, report, inputs[0], teen))
    if as_json:
        print_json(teen_view(report) if teen else report)
    elif teen:
        show_teen_view(teen_view(report))
    else:
        file = "" if inputs[0] == _STDIN else inputs[0]
        (show_report if every else show_problems)(report, file=file)
    if stopped:
        raise stopped
    return _fail_on(fail_on, [report])


def _checking(checker: Claimline, given: str) -> Callable[..., Report]:
    """Return the function that checks this argument, reading stdin if it is `-`."""
    if given != _STDIN:
        return partial(checker.check, given)
    # One byte more than any document may have, which the reader then refuses.
    return partial(checker.check_text, sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1))


def _exported(checker: Claimline, report: Report, file: str, teen: bool, format: str) -> bytes:
    if format == "proof":
        return checker.proof(report)
    if format == "comments":
        return checker.commented(report, file)
    return checker.export(report, format, teen=teen)


def _fail_on(level: FailOn | None, reports: Sequence[Report]) -> None:
    """Exit with 3 if a claim fails the `--fail-on` level, or with 1 if anything was not read or
    checked.
    """
    if level is None:
        return
    claims = [passage for report in reports for passage in scored(report.passages)]
    claims = [passage for passage in claims if not passage.signed_off]
    failing = ("orange", "grey") if level is FailOn.OPEN else ("orange",)
    if count := sum(passage.colour in failing for passage in claims):
        say(f"--fail-on {level}: {counted(count, 'claim')}.")
        raise typer.Exit(3)
    if count := sum(passage.needs_check for passage in claims):
        say(f"--fail-on {level}: {counted(count, 'claim')} could not be checked.")
        raise typer.Exit(1)
    if unread := [each for report in reports for each in report.unread]:
        say(f"--fail-on {level}: part of the input was not read. {unread[0]}")
        raise typer.Exit(1)
    if count := sum(passage.unmeasured_language for passage in claims):
        say(f"--fail-on {level}: {counted(count, 'claim')} in a language that is not judged.")
        raise typer.Exit(1)


def _refuse_for_many(options: dict[str, object]) -> None:
    if given := [flag for flag, value in options.items() if value]:
        raise BadInput(f"--{given[0]} is for one input, not for several.")


def _write(files: dict[str, Output], as_format: Callable[[str], bytes]) -> None:
    for format, file in files.items():
        file.write([as_format(format)])
        say(f"Wrote {file.path}")
