"""`claimline transcript`: the words that a check would work from."""

from pathlib import Path
from typing import Annotated

import typer

from claimline.cli.console import AsJson, DataDir, Offline, out, plain, print_json, say
from claimline.cli.printing.progress import progress
from claimline.method.text import clock
from claimline.pipeline.inputs import MediaFile, classify_file
from claimline.ports.budget import Budget
from claimline.settings.base import General
from claimline.wiring.video import media_lab


def transcript(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Captions, text, sound or video.", readable=False)
    ],
    as_json: AsJson = False,
    offline: Offline = False,
    data_dir: DataDir = None,
) -> None:
    """Print the cleaned transcript of a file."""
    given = classify_file(file)
    if isinstance(given, MediaFile):
        lab = media_lab(General.load(offline=offline or None, data_dir=data_dir))
        with progress() as show:
            result = lab.transcribe(file, Budget(), lambda done: show("Listening", done, 1))
    else:
        result = given.transcript
    for warning in result.warnings:
        say(f"Captions: {warning}")
    if as_json:
        print_json(result)
        return
    if result.timing == "estimated":
        say("The file has no times, so these are estimated from the length of the text.")
    lines = (f"[{clock(segment.start)}] {plain(segment.text)}" for segment in result.segments)
    out.out("\n".join(lines))
