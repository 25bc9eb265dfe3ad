"""`claimline export`: a saved report in another form."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from claimline import render
from claimline.cli.console import (
    AsJson,
    DataDir,
    Offline,
    ReportFile,
    Speaker,
    Teen,
    print_json,
    say,
)
from claimline.cli.outputs import output_for
from claimline.cli.reports import load_report
from claimline.method.views.one_speaker import spoken_by

_FORMAT_HELP = f"One of {', '.join(render.FORMATS)}."
_PAGE_HELP = "Where you publish the report, for ClaimReview."


def export(
    file: ReportFile,
    format: Annotated[str, typer.Option("--format", metavar="F", help=_FORMAT_HELP)],
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Default: standard output.")
    ] = None,
    teen: Teen = False,
    page_url: Annotated[
        str | None, typer.Option("--page-url", metavar="URL", help=_PAGE_HELP)
    ] = None,
    organisation: Annotated[
        str | None,
        typer.Option(
            "--organisation",
            "--organization",
            metavar="NAME",
            help="Who publishes the ClaimReview.",
        ),
    ] = None,
    video_title: Annotated[
        str | None,
        typer.Option("--video-title", metavar="TITLE", help="In place of the file's name."),
    ] = None,
    video_url: Annotated[
        str | None, typer.Option("--video-url", metavar="URL", help="Where the video is published.")
    ] = None,
    speaker: Speaker = None,
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Turn a report into a page, a document, a table, captions, a source list or ClaimReview."""
    report = load_report(file)
    saved = output_for(report, out, inputs=[file], data_dir=data_dir) if out else None
    report, format = spoken_by(report, speaker) if speaker else report, format.lower()
    frame = _frames(data_dir, offline) if format == "html" and report.observed.frames else None
    data = render.export(
        report,
        format,
        teen=teen,
        frame=frame,
        page_url=page_url,
        organisation=organisation,
        video_title=video_title,
        video_url=video_url,
    )
    if saved:
        saved.write([data])
    if as_json:
        result = {"out": str(out)} if out else {"content": data.decode()}
        print_json({"format": format, "media_type": render.FORMATS[format].media_type} | result)
    elif out:
        say(f"Saved in {out}.")
    else:
        sys.stdout.buffer.write(data)


def _frames(data_dir: Path | None, offline: bool) -> Callable[[str], bytes | None]:
    from claimline.pipeline.first_pass.observe import frames_in
    from claimline.wiring.backends import backends_for

    return frames_in(backends_for(data_dir, offline).blobs)
