"""Reading documents: ten times the pages should cost about ten times as much, in every format."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench.harness import Row, paired, run, scratch
from claimline.evidence.library._folder import File
from claimline.evidence.library._formats import read_file
from claimline.inputs.captions import read_captions
from tests.support.samples.pdf import printed_pdf
from tests.support.samples.word import docx_of, para, row, table

_PAGES = 10
_MOST_TIMES = 13
_ROUNDS = 3

_Page = tuple[list[str], list[tuple[str, str]]]
"""Its paragraphs, and the rows of its table."""


def documents() -> Iterator[Row]:
    for name, save in (("a.docx", _word), ("a.md", _markdown), ("a.html", _html), ("a.pdf", _pdf)):
        few, many = (save([_page(n) for n in range(count)]) for count in (_PAGES, 10 * _PAGES))
        for role, read in (("draft", read_captions), ("source", _as_a_source)):
            seconds = partial(_seconds, read, name=name)
            seconds(few)  # Imports are no part of the cost.
            rounds = [(seconds(many), (seconds(few) + seconds(few)) / 2) for _ in range(_ROUNDS)]
            label = f"Reading {10 * _PAGES} pages against {_PAGES}, {name} as a {role}"
            yield paired(label, rounds, "s", most=_MOST_TIMES)


def _seconds(read: Callable[[bytes, str], object], data: bytes, name: str) -> float:
    """Return the processor time, with that of the process that reads a PDF."""
    began = time.process_time() + sum(os.times()[2:4])
    read(data, name)
    return time.process_time() + sum(os.times()[2:4]) - began


def _as_a_source(data: bytes, name: str) -> None:
    with scratch() as folder:
        (path := Path(folder) / name).write_bytes(data)
        [contents] = read_file(File(path, name), 0, 1)
    assert contents.parts, contents.left_out


def _page(number: int) -> _Page:
    said = [f"The lake at site {number} fell by {n} metres in that year." for n in range(30)]
    return said, [("Lake", "Fall"), *((f"Site {number}", f"{n} m") for n in range(5))]


def _word(pages: list[_Page]) -> bytes:
    return docx_of(*("".join(map(para, p)) + table(*(row(*r) for r in rows)) for p, rows in pages))


def _markdown(pages: list[_Page]) -> bytes:
    def written(said: list[str], rows: list[tuple[str, str]]) -> str:
        head, *body = (f"| {name} | {value} |" for name, value in rows)
        return "\n\n".join([*said, "\n".join([head, "|-|-|", *body])])

    return "\n\n".join(written(*page) for page in pages).encode()


def _html(pages: list[_Page]) -> bytes:
    def written(said: list[str], rows: list[tuple[str, str]]) -> str:
        cells = "".join(f"<tr><td>{name}<td>{value}" for name, value in rows)
        return "".join(f"<p>{each}</p>" for each in said) + f"<table>{cells}</table>"

    return f"<html><body>{''.join(written(*page) for page in pages)}".encode()


def _pdf(pages: list[_Page]) -> bytes:
    def written(said: list[str], rows: list[tuple[str, str]]) -> str:
        cells = "".join(f"({name}) Tj 90 0 Td ({value}) Tj -90 -14 Td " for name, value in rows)
        return f"BT /F 10 Tf 20 TL 50 800 Td {''.join(f'({n}) Tj T* ' for n in said)}{cells}ET"

    return printed_pdf(*(written(*page) for page in pages))


if __name__ == "__main__":
    raise SystemExit(run({"documents": documents}, []))
