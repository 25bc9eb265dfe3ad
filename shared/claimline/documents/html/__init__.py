"""A web page as a visitor sees it."""

import copy
import re
from itertools import count, repeat

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from claimline.documents.blocks import Block, Unreadable
from claimline.documents.html._unseen import strip_unseen
from claimline.documents.html._walk import blocks_in
from claimline.documents.html.consent import strip_notices
from claimline.documents.tables import text_lines
from claimline.documents.text import one_line
from claimline.method.messages import message

__all__ = ["article", "fragment", "is_bare", "linked_article", "parse", "strip_unseen", "whole"]

# Extraction cannot be interrupted, so its work is bounded instead.
_SPRAWLS = "count(//*) > 50000 or //*[text()[normalize-space()][2000]]"
_ENDLESS_TAG = re.compile(
    r"""<[a-zA-Z][^\s<>]*+(?:\s++[^\s<>"'=]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?+){1000}"""
)
# lxml parses these, bare or as references, but raises when their text is later moved.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_XML_REFERENCE = re.compile(
    r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)"
    r"|(?i:x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f])));?"
)
_TOO_COMPLEX = message(
    "file.intricate", "has markup that is too large or too deeply nested to read."
)
_SURROUNDINGS = ("nav", "aside", "footer", "button", "select")
_MENU_LINKS = "count(//a[@href][not(ancestor::p or ancestor::td or starts-with(@href, '#'))])"
_MOST_LOOSE_LINKS = 5


def parse(markup: str) -> HtmlElement:
    """Parse HTML into a tree, or raise `Unreadable` if it is too complex."""
    if _ENDLESS_TAG.search(markup):
        raise Unreadable(_TOO_COMPLEX, code="too_large")
    markup = _NOT_XML_REFERENCE.sub(" ", _NOT_XML.sub(" ", markup))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        tree = document_fromstring(markup.encode(errors="replace"), parser=parser)
    except etree.LxmlError:
        raise Unreadable(message("file.empty", "is empty."), code="empty_file") from None
    # A fatal error means that the parser gave up part way, and half a page can mislead.
    if parser.error_log.filter_from_fatals() or tree.xpath(_SPRAWLS):
        raise Unreadable(_TOO_COMPLEX, code="too_large")
    return tree


def fragment(markup: str, place: int) -> list[Block]:
    """Read a piece of HTML inside another document, such as Markdown, into blocks at
    line `place`.
    """
    strip_unseen(tree := parse(markup))
    return [block for body in tree.iter("body") for block in blocks_in(body, repeat(place))]


def is_bare(tree: HtmlElement) -> bool:
    """Return whether a page is a document alone, with none of a site's menus around it."""
    surrounded = next(tree.iter(*_SURROUNDINGS, "form"), None) is not None
    return not surrounded and tree.xpath(_MENU_LINKS) <= _MOST_LOOSE_LINKS


def whole(tree: HtmlElement) -> list[Block]:
    """Read a page's whole body into blocks, numbered by paragraph."""
    return [block for body in tree.iterfind("body") for block in blocks_in(body, count(1))]


def article(tree: HtmlElement) -> list[Block]:
    """Extract a page's article as blocks, without links or the menus and teasers around it.

    It rearranges the tree.
    """
    from claimline.documents.html._article import main_blocks

    return main_blocks(tree)


def linked_article(tree: HtmlElement) -> list[Block]:
    """Extract a page that is to be checked as a draft: its article, with links and any other prose
    inside it.
    """
    strip_unseen(tree)
    if is_bare(tree):
        return whole(tree)
    strip_notices(tree, one_line(tree.findtext("head/title") or ""))
    lines = set(text_lines(article(copy.deepcopy(tree))))
    for each in list(tree.iter(*_SURROUNDINGS)):
        if not any(one_line(p.text_content()) in lines for p in each.iter("p")):
            each.drop_tree()
    blocks = whole(tree)
    inside = [at for at, block in enumerate(blocks) if _is_among(block, lines)]
    if not inside:
        return blocks
    headline = next((one_line(each.text_content()) for each in tree.iter("h1")), "")
    above = [block for block in blocks[: inside[0]] if block.text == headline]
    return above[-1:] + blocks[inside[0] : inside[-1] + 1]


def _is_among(block: Block, lines: set[str]) -> bool:
    """Return whether a block has one of the article's lines.

    A menu may repeat a short line of the article, so only a long one counts.
    """
    texts = (*text_lines([block]), *(line.text for line in block.lines))
    return any(text in lines and (len(text) > 40 or text.endswith(".")) for text in texts)
