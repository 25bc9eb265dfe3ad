"""`claimline check`: the main job."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from claimline.cli.console import (
    AsJson,
    DataDir,
    DescriptionFile,
    EngineName,
    Library,
    Offline,
    Speaker,
    Teen,
    TrustLibrary,
    print_json,
    say,
)
from claimline.cli.progress import claimline_for
from claimline.cli.reports import check_writable, read_description, write_output
from claimline.cli.summary import show_batch
from claimline.cli.timeline import show_report, show_teen_view
from claimline.errors import BadInput
from claimline.method.one_speaker import spoken_by
from claimline.method.teen import teen_view
from claimline.pipeline.batch import is_many
from claimline.python_api import Stopped, export

Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...",
        help="A YouTube link, a caption or media file, or a video's address. "
        "Several, a folder, a playlist or a channel give one summary.",
    ),
]


def _out(flag: str, help: str) -> Any:
    return typer.Option(flag, metavar="OUT", help=help)


def check(
    inputs: Inputs,
    library: Library = None,
    trust_library: TrustLibrary = False,
    engine: EngineName = None,
    description: DescriptionFile = None,
    html: Annotated[Path | None, _out("--html", "Also write one HTML page.")] = None,
    csv: Annotated[Path | None, _out("--csv", "Also write a table.")] = None,
    speaker: Speaker = None,
    teen: Teen = False,
    again: Annotated[bool, typer.Option("--again", help="Ignore the stored report.")] = False,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Check the claims in a video, with a receipt for every source."""
    outputs = {format: path for format, path in (("html", html), ("csv", csv)) if path}
    for path in outputs.values():
        check_writable(path, *map(Path, inputs), description)
    session = claimline_for(library, trust_library, engine, offline, data_dir)
    if len(inputs) > 1 or is_many(inputs[0]):
        _refuse_for_many({"--description": description, "--speaker": speaker, "--teen": teen})
        with session as checker:
            batch = checker.check_all(inputs, again=again)
        if not batch.reports and len(batch.failed) == len(inputs) == 1:
            raise BadInput(batch.failed[0].reason)
        _write(outputs, partial(export, batch))
        (print_json if as_json else show_batch)(batch)
        raise typer.Exit(0 if not batch.failed else 1 if batch.reports else 2)
    stopped = None
    with session as checker:
        try:
            described = read_description(description)
            report = checker.check(inputs[0], description=described, again=again)
        except Stopped as error:
            report, stopped = error.report, error
    report = spoken_by(report, speaker) if speaker else report
    _write(outputs, partial(checker.export, report, teen=teen))
    if as_json:
        print_json(teen_view(report) if teen else report)
    elif teen:
        show_teen_view(teen_view(report))
    else:
        show_report(report)
    if stopped:
        raise stopped


def _refuse_for_many(options: dict[str, object]) -> None:
    if given := [flag for flag, value in options.items() if value]:
        raise BadInput(f"{given[0]} is for one input, not for several.")


def _write(outputs: dict[str, Path], as_format: Callable[[str], bytes]) -> None:
    for format, path in outputs.items():
        write_output(path, as_format(format))
        say(f"Wrote {path}")
