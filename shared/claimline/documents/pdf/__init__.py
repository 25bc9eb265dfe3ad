"""A PDF's text layer as its pages show it."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from claimline.documents.blocks import Block, Unreadable
from claimline.documents.pdf._flow import blocks_of
from claimline.documents.pdf._grids import page_lines
from claimline.documents.pdf._lines import Word
from claimline.documents.text import one_line
from claimline.errors import OutOfTime
from claimline.method.messages import message

_PROGRAM = Path(__file__).with_name("_printed.py")
_REFUSALS = {
    "locked": message("file.locked", "needs a password."),
    "damaged": message("file.no_pages", "is damaged: its pages cannot be found."),
}


class Pdf(NamedTuple):
    blocks: list[Block]
    first_page: list[str]
    """The printed lines of the first page that has any, with its running heads."""
    fields: dict[str, str]
    """The `title`, `url` and `doi` that the file stores."""
    page_count: int
    """Of the whole file, however much of it was read."""
    scans: list[int]
    """The pages that show something, but have no text."""


def read(data: bytes, *, max_pages: int, seconds: float) -> Pdf:
    """Read the text of a PDF's first `max_pages` pages into blocks.

    Raises `Unreadable`, or `OutOfTime`.
    """
    about, *printed = run_program(data, seconds, max_pages)
    if "refused" in about:
        raise Unreadable(_REFUSALS[about["refused"]])
    pages, scans = [], []
    for number, page in enumerate(printed, start=1):
        words = [Word(*word) for word in page["words"]]
        pages.append(page_lines(number, words, page["rules"], page["dots"]))
        scans += [number] if page["pictured"] and len(page["words"]) < 4 else []
    return Pdf(
        blocks=blocks_of(pages),
        first_page=[line.text for line in next(filter(None, pages), [])],
        fields={key: one_line(text) for key, text in about["fields"].items()},
        page_count=about["pages"],
        scans=scans,
    )


def run_program(data: bytes, seconds: float, *arguments: str | int) -> Any:
    """Run the PDF reader in a process of its own, and return its JSON: on the file, then on each
    page.

    A damaged PDF can then exhaust only that process.
    """
    command = [sys.executable, "-P", str(_PROGRAM), *map(str, arguments)]
    try:
        ran = subprocess.run(command, input=data, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise OutOfTime(message("pdf.slow", "The PDF takes too long to read.")) from None
    if ran.returncode < 0 or b"MemoryError" in ran.stderr:
        raise Unreadable(
            message("file.heavy", "is damaged, or too intricate to read in 1 GB."), code="too_large"
        )
    if ran.returncode:
        raise RuntimeError(f"The PDF reader failed: {ran.stderr.decode(errors='replace')[-500:]}")
    return map(json.loads, ran.stdout.splitlines())
