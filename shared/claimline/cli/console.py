"""What every command shares: its options, its two streams, and how it fails."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import BaseModel
from rich.console import Console

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Offline = Annotated[
    bool, typer.Option("--offline", help="Use no network but the one-time model download.")
]
DataDir = Annotated[
    Path | None, typer.Option("--data-dir", metavar="DIR", help="Where all state is kept.")
]
Library = Annotated[
    Path | None, typer.Option("--library", metavar="DIR", help="A folder of documents to search.")
]
TrustLibrary = Annotated[
    bool, typer.Option("--trust-library", help="Count your own files, and unlisted sites.")
]
InputText = Annotated[
    str,
    typer.Argument(
        metavar="INPUT", help="A YouTube link, a caption or media file, or a video's address."
    ),
]
DescriptionFile = Annotated[
    Path | None,
    typer.Option(
        "--description", metavar="FILE", readable=False, help="The video's description, as text."
    ),
]
ReportFile = Annotated[
    Path, typer.Argument(metavar="REPORT.json", readable=False, help="From `check --json`.")
]
Speaker = Annotated[
    str | None, typer.Option("--speaker", metavar="NAME", help="Only what this person says.")
]
AsOf = Annotated[
    str | None,
    typer.Option(
        "--as-of",
        metavar="DATE",
        help="The day on which the words were said. Default: the video's date, else today.",
    ),
]
Language = Annotated[
    str | None,
    typer.Option("--language", metavar="CODE", help="The language spoken, such as en or fr."),
]
Teen = Annotated[bool, typer.Option("--teen", help="Questions in place of scores.")]
EngineName = Annotated[
    str | None,
    typer.Option(
        "--engine",
        metavar="E",
        help="gemini, openai or local. Default: gemini if GEMINI_API_KEY is set, else local.",
    ),
]

# Captions and pages are not ours: brackets in them are not styles, nor colons emoji.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_TERMINAL_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Remove control characters and escape codes from a text, so that a terminal cannot
    obey them.
    """
    return _TERMINAL_CONTROLS.sub("", text)


def say(message: str) -> None:
    """Print one unwrapped line on stderr."""
    err.print(plain(message), soft_wrap=True)


def print_line(text: str, style: str | None = None) -> None:
    """Print one unwrapped line on stdout."""
    out.print(plain(text.rstrip()), style=style, soft_wrap=True)


def as_json_text(value: Any) -> str:
    data = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    return json.dumps(data, indent=1) + "\n"


def print_json(value: Any) -> None:
    sys.stdout.write(as_json_text(value))
