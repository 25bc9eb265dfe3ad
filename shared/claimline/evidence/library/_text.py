"""Markdown and plain text as people save them: perhaps a header with an address, then prose."""

import re
from itertools import pairwise

from claimline.documents.footnote_marks import without_footnote_marks
from claimline.documents.markdown.front_matter import field, front_matter
from claimline.documents.sheets import sheets_in
from claimline.documents.tables import text_lines
from claimline.documents.text import one_line
from claimline.evidence.extract import Extract
from claimline.evidence.extract.values import bare_doi, iso_date

_ADDRESS_KEYS = (
    "canonical_url", "canonical", "url", "source_url", "url_source", "original_url", "source",
    "permalink", "link", "address",
)  # fmt: skip
_DATE_KEYS = ("date", "published", "published_time")
_HEADER_KEYS = frozenset({*_ADDRESS_KEYS, *_DATE_KEYS, "title", "doi"})
_HEADER_LINES = 8
_LINK = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)

_BULLET = re.compile(r"[-*•–] |\d{1,2}[.)] ")
_SENTENCE_END = re.compile(r"[.!?:…][\"”’')\]]?$")
_WRAP_WIDTHS = range(50, 133)
_SHORTEST_FULL_LINE = 0.85
_LONGEST_HEADING = 200


def read_markdown(text: str, file_title: str) -> tuple[Extract, tuple[str, ...]]:
    """Extract a Markdown file's text and details, with warnings on what was not read.

    Raises `Unreadable`.
    """
    from claimline.documents import markdown

    # An address inside a comment is not the file's own.
    fields, body = _header(markdown.visible(text.replace("\xa0", " ")))
    blocks, unread = markdown.read(body)
    heading = next((block.text for block in blocks[:3] if block.kind == "heading"), None)
    extract = _extract(fields, heading or file_title, list(text_lines(blocks)))
    return extract.but(tables=tuple(sheets_in(blocks))), unread


def read_plain(text: str, file_title: str) -> Extract:
    fields, body = _header(text)
    blocks = unwrapped(body).split("\n")
    has_heading = len(blocks) > 1 and is_heading(blocks[0])
    return _extract(fields, blocks[0] if has_heading else file_title, blocks)


def is_heading(block: str) -> bool:
    ends_a_sentence = block.rstrip("\"”’'») ").endswith(".")
    return len(block) <= _LONGEST_HEADING and not ends_a_sentence and " | " not in block


def unwrapped(text: str) -> str:
    """Return a text with one block a line, joining lines that were wrapped at a margin."""
    lines = [one_line(line) for line in text.splitlines()]
    margin = _margin(lines)
    blocks: list[list[str]] = []
    for previous, line in pairwise(["", *lines]):
        if previous and line and _runs_on(previous, line, margin):
            blocks[-1].append(line)
        elif line:
            blocks.append([line])
    return "\n".join(" ".join(block) for block in blocks)


def _margin(lines: list[str]) -> int | None:
    """Return the width that the text was wrapped at, if a full line breaks off in mid-sentence."""
    width = max((len(line) for line in lines if " " in line), default=0)
    wrapped = width in _WRAP_WIDTHS and any(
        line and _is_full(previous, line, width) and not _SENTENCE_END.search(previous)
        for previous, line in pairwise(lines)
    )
    return width if wrapped else None


def _is_full(previous: str, line: str, width: int) -> bool:
    return len(previous) + 1 + len(line.partition(" ")[0]) > width * _SHORTEST_FULL_LINE


def _runs_on(previous: str, line: str, margin: int | None) -> bool:
    if _BULLET.match(line):
        return False
    if line[0].islower() and not _SENTENCE_END.search(previous):
        return True
    return margin is not None and _is_full(previous, line, margin)


def _extract(fields: dict[str, str], heading: str, blocks: list[str]) -> Extract:
    title = fields.get("title") or one_line(heading)
    links = (_link(fields.get(key, "")) for key in _ADDRESS_KEYS)
    dates = (iso_date(fields.get(key)) for key in _DATE_KEYS)
    return Extract(
        title=title,
        text=without_footnote_marks("\n".join(blocks[1:] if blocks[:1] == [title] else blocks)),
        date=next(filter(None, dates), None),
        doi=bare_doi(fields.get("doi")),
        stated_url=next(filter(None, links), None),
    )


def _link(value: str) -> str | None:
    # In [text](address), the text may itself look like an address.
    found = _LINK.search(value.rpartition("](")[2])
    if found is None:
        return None
    link = found.group().rstrip(".,;*'`")
    return link[:-1] if link.endswith(")") and link.count(")") > link.count("(") else link


def _header(text: str) -> tuple[dict[str, str], str]:
    """Split a text file into its own details, such as title and address, and its body."""
    fields, body = front_matter(text)
    lines = body.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    stated = {number: found for number in filled if (found := _header_field(lines[number]))}
    addresses = [number for number, (key, _) in stated.items() if key in _ADDRESS_KEYS]
    # A Source line among the paragraphs is a citation, and so is the last of several.
    own = _above_the_prose(lines, filled, stated) + (addresses if addresses == filled[-1:] else [])
    for number in own:
        if number in stated:
            fields.setdefault(*stated[number])
            lines[number] = ""
    return fields, "\n".join(lines)


def _above_the_prose(
    lines: list[str], filled: list[int], stated: dict[int, tuple[str, str]]
) -> list[int]:
    top = filled[:_HEADER_LINES]
    for count, number in enumerate(top):
        line = lines[number].strip()
        if count and number not in stated and line.endswith(".") and not line.startswith("#"):
            return top[:count]
    return top


def _header_field(line: str) -> tuple[str, str] | None:
    key, value = field(line) or ("", "")
    if key not in _HEADER_KEYS or (key in _ADDRESS_KEYS and not _link(value)):
        return None
    return key, value
