"""Markdown, with tables, footnotes and front matter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from claimline.video.captions._markup import without_markup
from claimline.video.captions.drafts._blocks import (
    Block,
    addresses_in,
    is_title,
    link,
    table_blocks,
)

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_SIGNS = re.compile(
    r"^#{1,6} \S|\]\(<?https?:|\[\^\w{1,40}\]|<!--|\*\*[^\s*][^\n*]{0,200}\*\*"
    r"|\A---\n|^\|? ?:?-{3,}:? ?\|"
    r"|^\[[^]\n]{1,80}\]: <?https?:|^```|~~\w",
    re.MULTILINE,
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|%%.{0,2000}?%%", re.DOTALL)
_TAG = re.compile(r"</?[a-z][^<>]{0,300}>", re.IGNORECASE)
_TICK_BOX = re.compile(r"^\[[ xX]\] ")
_UNSAID = ("s", "image")


def recognises(text: str) -> bool:
    return bool(_SIGNS.search(text))


def blocks(text: str) -> Iterator[Block]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    # Writers indent speech, and put Markdown straight after a tag.
    parser = (
        MarkdownIt(options_update={"store_labels": True})
        .enable(["table", "strikethrough"])
        .disable(["code", "html_block"])
    )
    parser.use(footnote_plugin).use(front_matter_plugin)
    # A comment may hold blank lines. Its own stay, so that every line keeps its number.
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    root = SyntaxTreeNode(parser.parse(text))
    notes = {
        node.meta["id"]: " ".join(block.text for block in _blocks(node, {}))
        for node in root.walk()
        if node.type == "footnote"
    }
    return _blocks(root, notes)


def _blocks(parent: "SyntaxTreeNode", notes: Mapping[int, str]) -> Iterator[Block]:
    for node in parent.children:
        if node.type == "table":
            rows = [row.children for part in node.children for row in part.children]
            yield from table_blocks([[list(_blocks(c, notes)) for c in row] for row in rows])
        elif node.type == "inline":
            first = node.map[0] + 1 if node.map else 0
            lines = _TICK_BOX.sub("", _words(node.children, notes)).split("\n")
            block = Block(tuple(enumerate(map(without_markup, lines), start=first)))
            bold = [each.type for each in node.children if each.content or each.children] == [
                "strong"
            ]
            heading = parent.type == "heading" or (
                bold and is_title(block.text) and ":" not in block.text
            )
            yield block._replace(kind="heading") if heading else block
        elif node.type != "footnote_block":
            yield from _blocks(node, notes)


def _words(nodes: Sequence["SyntaxTreeNode"], notes: Mapping[int, str]) -> str:
    text = ""
    for node in nodes:
        if node.type in ("softbreak", "hardbreak"):
            text += "\n"
        elif node.type == "footnote_ref":
            text += "".join(map(link, addresses_in(notes.get(node.meta["id"], ""))))
        elif node.type == "html_inline":
            text += (
                node.content
                if node.content.startswith(("<br", "<sup"))
                else _TAG.sub("", node.content)
            )
        elif node.type in _UNSAID:
            text += "\n" * _words(node.children, notes).count("\n")
        elif node.type == "link":
            words = "" if node.markup == "autolink" else _words(node.children, notes)
            bare = re.fullmatch(r"\W*(?:\d{1,3}|source|link|ref|https?://\S*)\W*", words, re.I)
            # "[168](address) metres" is a figure, and "tall [1]" with a reference a mark.
            figure = words.isdigit() and not node.meta and re.search(r"\w $", text)
            text += ("" if bare and not figure else words) + link(str(node.attrs["href"]))
        else:
            text += _words(node.children, notes) if node.children else node.content
    return text
