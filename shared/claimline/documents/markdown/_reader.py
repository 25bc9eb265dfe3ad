"""The parser's tokens, as blocks."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from claimline.documents.blocks import Block, Kind, Unreadable, block_of
from claimline.documents.markdown._inline import words_of
from claimline.documents.tables import Spanning, table_of
from claimline.documents.text import addresses, is_title
from claimline.method.messages import message

# A level of a list counts twice. Past this the parser drops the rest of the file, in silence.
_MAX_NESTING = 100
_TICK_BOX = re.compile(r"^\[[ xX]\] ")
_KINDS: dict[str, Kind] = {"heading": "heading", "list_item": "item", "footnote_reference": "note"}


class Reader:
    def __init__(self, text: str) -> None:
        # Writers indent speech, and put Markdown straight after a tag.
        self._parser = (
            MarkdownIt(options_update={"store_labels": True, "maxNesting": _MAX_NESTING})
            .enable(["table", "strikethrough"])
            .disable(["code", "html_block"])
            .use(footnote_plugin, move_to_end=False, always_match_refs=True)
        )
        self._lines = text.split("\n")
        self._found: dict[str, Any] = {}
        self._tokens = self._parser.parse(text, self._found)
        if unclosed := [each for each in self._tokens if self._is_unclosed(each)]:
            for fence in unclosed:
                self._lines[_place(fence) - 1] = ""
            self._tokens = self._parser.parse("\n".join(self._lines), self._found)
        if any(token.level >= _MAX_NESTING - 1 for token in self._tokens):
            raise Unreadable(
                message("file.nested", "has lists or quotations nested too deeply to read."),
                code="too_large",
            )
        self._notes = dict(self._footnotes())

    def blocks(self) -> Iterator[Block]:
        tokens = iter(self._tokens)
        kinds: list[Kind] = ["paragraph"]
        for token in tokens:
            if token.type == "table_open":
                yield from self._table(takewhile(lambda each: each.type != "table_close", tokens))
            elif token.type == "fence":
                yield from block_of("code", enumerate(token.content.split("\n"), _place(token) + 1))
            elif token.type == "inline":
                yield from self._paragraph(token, kinds[-1], _place(token))
            elif kind := _KINDS.get(token.type.rpartition("_")[0]):
                inner: Kind = "note" if kinds[-1] == "note" else kind
                kinds = [*kinds, inner] if token.nesting > 0 else kinds[:-1]

    def _is_unclosed(self, token: Token) -> bool:
        if token.type != "fence" or not token.map:
            return False
        return token.map[1] - token.map[0] < len(token.content.splitlines()) + 2

    def _paragraph(self, token: Token, kind: Kind, place: int) -> list[Block]:
        if re.match(r"<table\b.*</table>", token.content, re.IGNORECASE | re.DOTALL):
            from claimline.documents.html import fragment

            return fragment(token.content, place)
        inside = token.children or []
        lines = _TICK_BOX.sub("", words_of(inside, self._cited)).split("\n")
        found = block_of(kind, enumerate(lines, place))
        shape = [each.type for each in inside if each.type != "text" or each.content]
        if shape == ["strong_open", "text", "strong_close"] and found and kind != "note":
            titled = is_title(found[0].text) and ":" not in found[0].text
            return [found[0]._replace(kind="heading")] if titled else found
        return found

    def _table(self, tokens: Iterator[Token]) -> list[Block]:
        rows: list[list[Spanning]] = []
        place = 0
        for token in tokens:
            if token.type == "tr_open":
                place = _place(token)
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(Spanning(self._paragraph(token, "paragraph", place)))
            elif token.type == "tr_close":
                # The parser drops the cells that a row has beyond its table's heading.
                written = escapedSplit(self._lines[place - 1].lstrip("> \t").removeprefix("|"))
                for extra in filter(str.strip, written[len(rows[-1]) :]):
                    [inline] = self._parser.parseInline(extra.strip(), self._found)
                    rows[-1].append(Spanning(self._paragraph(inline, "paragraph", place)))
        return table_of(rows)

    def _footnotes(self) -> Iterator[tuple[str, list[str]]]:
        tokens = iter(self._tokens)
        for token in tokens:
            if token.type == "footnote_reference_open":
                inside = takewhile(lambda each: each.type != "footnote_reference_close", tokens)
                cited = [url for each in inside for url in _addresses(each)]
                yield token.meta["label"], list(dict.fromkeys(cited))

    def _cited(self, mark: Token) -> list[str]:
        if "label" in mark.meta:
            return self._notes.get(mark.meta["label"], [])
        return addresses(self._found["footnotes"]["list"][mark.meta["id"]].get("content", ""))


def _addresses(token: Token) -> Iterator[str]:
    for each in token.children or []:
        yield from addresses(str(each.attrs.get("href", each.content)))


def _place(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0
