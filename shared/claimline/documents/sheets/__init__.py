"""CSV files, workbooks and the tables inside documents, as rows of cells."""

import csv
import io
import json
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from claimline.documents.blocks import Block, Unreadable
from claimline.documents.text import one_line
from claimline.language.statistics import stems_of, vocabulary
from claimline.method.messages import message

MAX_ROWS = 250_000
MAX_CELLS = 2_000_000

Value = str | float
"""A workbook's number is a float. All else is text, and is empty for a blank."""

_PROGRAM = Path(__file__).with_name("_workbook.py")
_SECONDS = 60
_SEPARATORS = ",;\t|"
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．－％", "0123456789.-%")
_SAMPLE_ROWS = 200
_LONGEST_CAPTION = 200
_TOO_LARGE = message(
    "file.many_cells",
    "is over the limit of {rows:,} rows or {cells:,} cells.",
    rows=MAX_ROWS,
    cells=MAX_CELLS,
)


class Sheet(NamedTuple):
    """A merged cell stands in each place that it covers."""

    name: str
    rows: list[list[Value]]
    separator: str = ""


def read_delimited(text: str) -> Sheet:
    """Read a CSV or TSV file, whichever separator it has. Raises `Unreadable`."""
    if text.count("\n") > 2 * MAX_ROWS:
        raise Unreadable(_TOO_LARGE, code="too_large")
    if text[:4].lower() == "sep=":
        text = text.partition("\n")[2]
    text = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_FULL_WIDTH)
    rows: list[list[Value]] = []
    cells = 0
    try:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text, each))
        for row in _reader(text, separator):
            cells += len(row)
            if len(rows) > MAX_ROWS or cells > MAX_CELLS:
                raise Unreadable(_TOO_LARGE, code="too_large")
            if any(cell.count("\n") > 1 and cell.count(separator) > len(row) for cell in row):
                raise csv.Error(
                    message(
                        "table.open_quote",
                        "a quotation mark in row {row} is not closed",
                        row=len(rows) + 1,
                    )
                )
            rows.append([sys.intern(" ".join(cell.split())) for cell in row])
    except csv.Error as error:
        raise Unreadable(
            message("file.not_a_table", "cannot be read as a table: {why}.", why=str(error))
        ) from None
    return Sheet("", rows, separator)


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text)
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def _regularity(text: str, separator: str) -> tuple[int, bool]:
    """Return how many rows it cuts alike. `csv.Sniffer` is misled by titles and decimal commas."""
    sample = _reader(text[: 1000 * _SAMPLE_ROWS // 2], separator)
    widths = Counter(len(row) for row in islice(sample, _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0), separator != ","


def read_workbook(data: bytes) -> list[Sheet]:
    """Read the visible sheets of an Excel or ODS file. Raises `Unreadable`."""
    command = [sys.executable, "-P", str(_PROGRAM), str(MAX_ROWS), str(MAX_CELLS)]
    try:
        ran = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreadable(message("file.slow", "takes too long to read.")) from None
    if ran.returncode < 0 or b"MemoryError" in ran.stderr:
        raise Unreadable(_TOO_LARGE, code="too_large")
    if ran.returncode:
        raise RuntimeError(
            f"The workbook reader failed: {ran.stderr.decode(errors='replace')[-500:]}"
        )
    found = json.loads(ran.stdout)
    if isinstance(found, str):
        raise Unreadable(
            _TOO_LARGE
            if found == "large"
            else message("file.damaged_or_locked", "is damaged, or needs a password.")
        )
    return [Sheet(name, rows) for name, rows in found]


def sheets_in(blocks: Sequence[Block]) -> Iterator[Sheet]:
    """Yield a document's tables, each with the caption or heading above it and the note below."""
    heading = ""
    for at, block in enumerate(blocks):
        heading = block.text if block.kind == "heading" else heading
        if block.kind == "table":
            above, below = blocks[max(at - 1, 0)], blocks[min(at + 1, len(blocks) - 1)]
            caption = _caption(above)
            # A sentence is no title, but may say that the table is of a part only.
            is_title = (
                not caption.endswith((".", ":")) or stems_of(caption) & vocabulary().narrowing
            )
            rows: list[list[Value]] = [[one_line(c.text) for c in row] for row in block.rows]
            yield Sheet(heading, [[caption if is_title else ""], *rows, [_caption(below)]])


def _caption(block: Block) -> str:
    return block.text if block.kind == "paragraph" and len(block.text) <= _LONGEST_CAPTION else ""
