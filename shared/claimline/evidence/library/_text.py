"""Markdown and plain text as people save them: perhaps a header with an address, then prose."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from claimline.evidence.extract import Extract
from claimline.evidence.extract.footnote_marks import without_footnote_marks
from claimline.evidence.extract.values import bare_doi, iso_date, one_line, raised

if TYPE_CHECKING:
    from markdown_it.token import Token

_ADDRESS_KEYS = (
    "canonical_url", "canonical", "url", "source_url", "url_source", "original_url", "source",
    "permalink", "link", "address",
)  # fmt: skip
_DATE_KEYS = ("date", "published", "published_time")
_HEADER_KEYS = frozenset({*_ADDRESS_KEYS, *_DATE_KEYS, "title", "doi"})
_HEADER_LINES = 8
_FENCE = re.compile(r"^(?:-{3,}|\+{3}|\.{3})\s*$", re.MULTILINE)
_FIELD = re.compile(r"(?:[>*_#-]+ ?){0,3}([A-Za-z][A-Za-z _-]{1,20}?)[*_ ]{0,3}[:=][*_]{0,2} ?(.*)")
_LINK = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)

_BULLET = re.compile(r"[-*•–] |\d{1,2}[.)] ")
_SENTENCE_END = re.compile(r"[.!?:…][\"”’')\]]?$")
_WRAP_WIDTHS = range(50, 133)
_SHORTEST_FULL_LINE = 0.85
_LONGEST_HEADING = 200
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]{1,40}\]:?")


def read_markdown(text: str, file_title: str) -> Extract:
    # Pasted text has no-break spaces, and Markdown sees no heading or list item before one.
    fields, body = _header(text.replace("\xa0", " "))
    blocks = list(_markdown_blocks(_FOOTNOTE_MARK.sub("", body)))
    heading = next((block for tag, block in blocks[:3] if tag in ("h1", "h2")), None)
    return _extract(fields, heading or file_title, [block for _, block in blocks])


def read_plain(text: str, file_title: str) -> Extract:
    fields, body = _header(text)
    blocks = unwrapped(body).split("\n")
    has_heading = len(blocks) > 1 and is_heading(blocks[0])
    return _extract(fields, blocks[0] if has_heading else file_title, blocks)


def is_heading(block: str) -> bool:
    ends_a_sentence = block.rstrip("\"”’'») ").endswith(".")
    return len(block) <= _LONGEST_HEADING and not ends_a_sentence and " | " not in block


def unwrapped(text: str) -> str:
    """One block a line, whether the text came so or was wrapped at a margin."""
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
    """The width that the text was wrapped at, if a full line breaks off in mid-sentence."""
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
    """What the file says of itself, and the rest of it."""
    fields, body = _front_matter(text.strip())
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
    key, value = _field(line) or ("", "")
    if key not in _HEADER_KEYS or (key in _ADDRESS_KEYS and not _link(value)):
        return None
    return key, value


def _field(line: str) -> tuple[str, str] | None:
    found = _FIELD.fullmatch(one_line(line))
    if found is None:
        return None
    return re.sub("[ -]", "_", found[1].lower()), _unquoted(found[2].strip())


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] + value[-1] in ('""', "''", "“”", "‘’"):
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    handler = YAMLHandler(fm_boundary=_FENCE)
    if not handler.detect(text):
        return {}, text
    try:
        matter, body = handler.split(text)
    except ValueError:
        return {}, text
    # The library refuses `title: Dams: a history`, which is common, and reads TOML only with
    # another package. Both are read a line at a time.
    lines = matter.split("\n")
    with suppress(yaml.YAMLError, RecursionError):
        if isinstance(stated := handler.load(matter, Loader=yaml.BaseLoader), dict):
            lines = [f"{key}: {value}" for key, value in stated.items() if isinstance(value, str)]
            return dict(filter(None, map(_field, lines))), body
    fields = dict(filter(None, map(_field, lines)))
    # With no field, the fences were rules across the page, and prose lies between them.
    return fields, body if fields else text


def _markdown_blocks(body: str) -> Iterator[tuple[str, str]]:
    """Each block's tag and visible words. A table row is one block; code is not prose."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    cells: list[str] = []
    for before, token in pairwise(parser.parse(body)):
        words = one_line("".join(_visible(token.children or [])))
        if token.type == "tr_close":
            yield "tr", " | ".join(cells)
            cells = []
        elif before.type in ("td_open", "th_open"):
            cells.append(words)
        elif words:
            yield before.tag, words


def _visible(tokens: "list[Token]") -> Iterator[str]:
    struck, superscript = 0, False
    for token in tokens:
        if token.tag == "s":
            struck += token.nesting
        elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
            yield " "
        elif token.type == "html_inline":
            superscript = token.content == "<sup>"
        elif token.type in ("text", "code_inline") and not struck:
            yield raised(token.content) if superscript else token.content
