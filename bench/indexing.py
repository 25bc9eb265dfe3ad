"""Indexing a library: ten times the pages should cost about ten times as much.

A stand-in embeds, since a model's time is the same for each chunk and would hide the rest.
"""

import json
import random
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.harness import Row, paired, run, scratch
from tests.support.samples.library import FakeEmbedder, Shelf, found

_PAGES = 200
_MOST_TIMES = 13
_ROUNDS = 3


def indexing() -> Iterator[Row]:
    _seconds(_one_jsonl_file, 10)  # Imports are no part of the cost.
    for what, fill in (
        ("one JSONL file", _one_jsonl_file),
        ("a file each", _a_file_each),
        ("one long text", _one_long_text),
    ):
        rounds = [_round(fill) for _ in range(_ROUNDS)]
        label = f"Indexing {10 * _PAGES:,} pages against {_PAGES}, {what}"
        yield paired(label, rounds, "s", most=_MOST_TIMES)


def _round(fill: Callable[[Shelf, list[str]], None]) -> tuple[float, float]:
    """The short runs lie on both sides of the long one, so as to meet the same noise."""
    before = [_seconds(fill, _PAGES) for _ in range(3)]
    many = _seconds(fill, 10 * _PAGES)
    return many, statistics.mean(before + [_seconds(fill, _PAGES) for _ in range(3)])


def _seconds(fill: Callable[[Shelf, list[str]], None], count: int) -> float:
    """Processor time to index, and to answer a first query."""
    with scratch() as folder:
        shelf = Shelf(Path(folder))
        fill(shelf, [_page(number) for number in range(count)])
        library = shelf.library(FakeEmbedder())
        began = time.process_time()
        library.refresh()
        assert found(library, "the lake", language="en", own_documents=True)
        return time.process_time() - began


def _page(number: int) -> str:
    pick = random.Random(number).randrange
    return " ".join(
        f"The lake at site{pick(50_000)} fell by {pick(900)} metres, and that was the year."
        for _ in range(40)
    )


def _one_jsonl_file(shelf: Shelf, pages: list[str]) -> None:
    records = (
        {"url": f"https://water.example/{number}", "title": f"Lake {number}", "text": text}
        for number, text in enumerate(pages)
    )
    shelf.write("pages.jsonl", "\n".join(map(json.dumps, records)))


def _a_file_each(shelf: Shelf, pages: list[str]) -> None:
    for number, text in enumerate(pages):
        shelf.write(f"{number}.txt", text)


def _one_long_text(shelf: Shelf, pages: list[str]) -> None:
    shelf.write("book.txt", " ".join(pages))


if __name__ == "__main__":
    raise SystemExit(run({"indexing": indexing}, []))
