"""The words that a paragraph of Markdown shows, with its links."""

import re
from collections.abc import Callable, Sequence

from markdown_it.token import Token

from claimline.documents.blocks import link
from claimline.documents.text import superscript

_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_HREF = re.compile(r"""\bhref=["']?([^"'\s>]+)""")
_UNSEEN = ("del", "s", "strike", "script", "style", "template", "rt")
_HIDDEN = re.compile(r"\shidden[\s>=]|display: ?none|line-through")
_APART = frozenset("br p div li tr td th h1 h2 h3 h4 h5 h6 summary dt dd figcaption".split())
_CITING = re.compile(r"\W*(?:\d{1,3}|source|link|ref|https?://\S*)\W*", re.IGNORECASE)


def words_of(tokens: Sequence[Token], cited: Callable[[Token], list[str]]) -> str:
    """Turn a paragraph's inline Markdown tokens into plain text with `link` markers.

    It has a line end wherever the source has one.
    """
    parts: list[str] = []
    opened: dict[str, list[tuple[int, Token]]] = {}
    for token in tokens:
        name, closes = _element(token)
        if name and not closes:
            opened.setdefault(name, []).append((len(parts), token))
        elif name and opened.get(name):
            # Only what is closed changes its words, so a stray tag hides nothing.
            start, opening = opened[name].pop()
            if name in (*_UNSEEN, "sup", "a") or _HIDDEN.search(opening.content):
                before = "".join(parts[max(start - 2, 0) : start])
                parts[start:] = [_closed(name, opening, "".join(parts[start:]), before)]
        if token.type in ("text", "code_inline"):
            parts.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type == "footnote_ref":
            parts += map(link, cited(token))
        elif token.type in ("html_inline", "image"):
            parts.append("\n" * token.content.count("\n") + " " * (name in _APART))
    return "".join(parts)


def _element(token: Token) -> tuple[str, bool]:
    if token.type == "html_inline" and (tag := _TAG.match(token.content)):
        return tag[2].lower(), bool(tag[1])
    return (token.tag, token.nesting < 0) if token.tag in ("a", "s") else ("", False)


def _closed(name: str, opening: Token, words: str, before: str) -> str:
    if name == "sup":
        return superscript(words, before) if "\ue000" not in words else words
    if name != "a":
        return "\n" * words.count("\n")
    address = str(opening.attrs.get("href") or "".join(_HREF.findall(opening.content)[:1]))
    # "[168](address) metres" is a figure, and "tall [1]" with a reference a mark.
    figure = re.search(r"\w $", before) and not opening.meta and re.search(r"\d", words)
    is_a_mark = _CITING.fullmatch(words) and (not figure or words.startswith(("[", "http")))
    # "The [source](address) of the river" is a word of its sentence.
    if (
        is_a_mark
        and words.isalpha()
        and words.islower()
        and re.search(r"\b(?:the|a) $", before, re.I)
    ):
        is_a_mark = False
    return ("" if is_a_mark else words) + (link(address) if address else "")
