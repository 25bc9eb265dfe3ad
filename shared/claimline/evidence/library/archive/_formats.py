"""Reading one archive: ClaimReview, a Fact Check Tools reply, a CSV, or an export of ours."""

import csv
import html
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from claimline.documents.text import one_line
from claimline.errors import BadInput
from claimline.evidence.library._folder import File
from claimline.evidence.library.archive._dates import read_dates
from claimline.evidence.library.archive._table import Table, rows_of, table_in
from claimline.method.constants import MB
from claimline.system.files import decode, read_head, read_text

_MAX_BYTES = 256 * MB
_HEAD_BYTES = 64 * 1024
_TABLES = (".csv", ".tsv")
_LINES = (".jsonl", ".ndjson")
_DOCUMENTS = (".json", ".jsonld")
_REVIEW_KEY = re.compile(r'(?<!\\)"claimReview(?:ed)?"\s*:')
_REPORT_KEY = re.compile(r'(?<!\\)"method_version"\s*:')
_COLUMNS = {
    "claim": (
        "claim",
        "claimreviewed",
        "statement",
        "claimtext",
        "affirmation",
        "claimreviewedtext",
        "text",
    ),
    "url": ("url", "reviewurl", "factcheckurl", "link", "address", "lien", "claimreviewurl"),
    "rating": (
        "rating",
        "textualrating",
        "reviewrating",
        "ruling",
        "label",
        "verdict",
        "reviewratingalternatename",
        "reviewratingname",
        "claimreviewtextualrating",
    ),
    "date": ("date", "reviewdate", "datepublished", "published", "claimreviewreviewdate"),
    "title": ("title", "headline", "titre", "name"),
}
_IN_A_RATING = (b"rating", b"ruling", b"label", b"verdict")
_NO_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())
_OUR_AUTHOR = "Claimline"


class Review(NamedTuple):
    """A fact-check as a file gives it.

    Whom it names as publisher is not read: the address decides that.
    """

    claim: str
    url: str = ""
    rating: str = ""
    date: str | None = None
    title: str = ""
    ours: bool = False
    """From an export of Claimline's."""


def is_archive(file: File) -> bool:
    """Return whether a file holds fact-checks.

    Only its start is read, so other files cost next to nothing.
    """
    ending = file.path.suffix.lower()
    if ending not in (*_TABLES, *_LINES, *_DOCUMENTS):
        return False
    # A check asks this of every file several times, and a library may hold thousands of tables.
    stamp = file.stamp()
    return (_opens_as_one if stamp else _opens_as_one.__wrapped__)(file.path, ending, stamp)


@lru_cache(maxsize=65536)
def _opens_as_one(path: Path, ending: str, _stamp: str) -> bool:
    try:
        start = read_head(path, _HEAD_BYTES)
        if ending in _TABLES:
            letters = start.translate(None, _NO_LETTERS).lower()
            if not any(word in letters for word in _IN_A_RATING):
                return False
        head = decode(start)
        if ending in _TABLES:
            return _table(head.split("\n")) is not None
    except (BadInput, csv.Error):
        return False
    return bool(_REVIEW_KEY.search(head) or (ending in _DOCUMENTS and _REPORT_KEY.search(head)))


def read_reviews(file: File) -> tuple[list[Review], list[str]]:
    """Read the fact-checks in a file, with warnings on what was left out.

    Raises `BadInput` if the file is damaged.
    """
    text, ending = read_text(file.path, _MAX_BYTES), file.path.suffix.lower()
    warnings: list[str] = []
    try:
        if ending in _TABLES:
            reviews = list(_in_a_table(text, warnings))
        else:
            reviews = [review for value in _json_values(text) for review in _in_json(value)]
    except json.JSONDecodeError as error:
        why = f"It is not valid JSON at line {error.lineno}, column {error.colno}."
    except (csv.Error, RecursionError, ValueError) as error:
        why = f"It cannot be read as an archive of fact-checks: {error}."
    else:
        dates, unclear = read_dates([review.date or "" for review in reviews])
        dated = [review._replace(date=date) for review, date in zip(reviews, dates, strict=True)]
        return dated, [*unclear, *warnings]
    raise BadInput(f"{file.name}: {why}")


def _json_values(text: str) -> Iterator[Any]:
    """Yield the JSON values in a text: one, or one a line, or the pages of an API saved
    end to end.
    """
    decoder, at, start = json.JSONDecoder(strict=False), 0, re.compile(r"\S")
    while found := start.search(text, at):
        value, at = decoder.raw_decode(text, found.start())
        yield value


def _in_json(node: Any) -> Iterator[Review]:
    """Yield every fact-check in a JSON value.

    Feeds, graphs and lists nest their reviews in many ways, so every branch is looked at.
    """
    if isinstance(node, list):
        for item in node:
            yield from _in_json(item)
    elif not isinstance(node, dict):
        return
    elif "claimReviewed" in node:
        yield _claim_review(node)
    elif "claimReview" in node and "text" in node:
        for each in filter(lambda each: isinstance(each, dict), _listed(node["claimReview"])):
            said = (each.get(key) for key in ("url", "textualRating", "reviewDate", "title"))
            yield _review(node["text"], *said)
    elif "method_version" in node and "passages" in node:
        yield from _in_a_report(node)
    else:
        yield from _in_json(list(node.values()))


def _claim_review(node: dict[str, Any]) -> Review:
    rating = _first(node.get("reviewRating"))
    title = node.get("name") or node.get("headline")
    review = _review(
        node["claimReviewed"], node.get("url"), _rating(rating), node.get("datePublished"), title
    )
    return review._replace(ours=_text(node.get("author")).startswith(_OUR_AUTHOR))


def _rating(rating: Any) -> str:
    if not isinstance(rating, dict):
        return _text(rating)
    scale = (_text(rating.get(key)) for key in ("ratingValue", "bestRating"))
    return _text(rating.get("alternateName") or rating.get("name")) or "/".join(filter(None, scale))


def _in_a_report(report: dict[str, Any]) -> Iterator[Review]:
    video = report.get("video")
    title = video.get("title") if isinstance(video, dict) else ""
    for passage in _listed(report["passages"]):
        if isinstance(passage, dict):
            yield from _our_finding(passage, report.get("analysed_at"), title)


def _our_finding(passage: dict[str, Any], date: Any, title: Any) -> Iterator[Review]:
    """Yield a passage of one of our reports as a fact-check, unless it is grey or a repeat."""
    if passage.get("colour") in ("green", "orange") and not passage.get("repeat_of"):
        rating = _text(passage.get("label")).replace("_", " ")
        yield _review(passage.get("claim"), "", rating, date, title)._replace(ours=True)


def _in_a_table(text: str, warnings: list[str]) -> Iterator[Review]:
    if (table := _table(lines := text.split("\n"))) is None:
        return
    columns = _columns(table.headings)
    for row in rows_of(lines, table, warnings):
        if "passage_id" in row:
            # Its link, title and date are a source's.
            yield from _our_finding(row, row.get("retrieved_at"), "")
        else:
            yield _review(*(row.get(columns.get(name, ""), "") for name in _COLUMNS))


def _table(lines: list[str]) -> Table | None:
    return table_in(lines, lambda cells: {"claim", "rating"} <= _columns(cells).keys())


def _columns(headings: Any) -> dict[str, str]:
    bare = {re.sub(r"[\W_]", "", heading).casefold(): heading for heading in headings}
    known = {name: [bare[n] for n in names if n in bare] for name, names in _COLUMNS.items()}
    return {name: found[0] for name, found in known.items() if found}


def _review(claim: Any, url: Any, rating: Any, date: Any, title: Any) -> Review:
    address = _first(url)
    return Review(
        _text(claim),
        # Not unescaped: `&copy=1` is a parameter.
        address.strip() if isinstance(address, str) else "",
        _text(rating),
        _text(date),
        _text(title),
    )


def _text(value: Any) -> str:
    value = _first(value)
    if isinstance(value, dict):
        return _text(value.get("@value") or value.get("text") or value.get("name"))
    return "" if value is None else one_line(html.unescape(str(value)))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _first(value: Any) -> Any:
    return next(iter(_listed(value)), None)
