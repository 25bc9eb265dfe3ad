"""Reading a web page."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from claimline.evidence.extract import Extract
from claimline.evidence.extract._body import main_blocks
from claimline.evidence.extract._charset import page_text
from claimline.evidence.extract._consent import strip_notices
from claimline.evidence.extract._metadata import Metadata
from claimline.evidence.extract._unseen import strip_unseen
from claimline.evidence.extract._walls import refuse_retracted, refuse_walls
from claimline.evidence.extract.values import one_line
from claimline.ports.evidence import NotASource

# Extraction cannot be interrupted, so its work is bounded instead.
_SPRAWLS = "count(//*) > 50000 or //*[text()[normalize-space()][2000]]"
_ENDLESS_TAG = re.compile(
    r"""<[a-zA-Z][^\s<>]*+(?:\s++[^\s<>"'=]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?+){1000}"""
)
# lxml parses these, bare or as references, but raises when their text is later moved.
_NOT_XML = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?"
    r"|&#x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?",
    re.IGNORECASE,
)
_TOO_COMPLEX = "The page's markup is too large or too deeply nested to read."
_CAPTION_CHARS = 200
_MEDIA_TYPES = {"VideoObject", "AudioObject", "PodcastEpisode", "RadioEpisode", "TVEpisode"}


def read_html(data: bytes, url: str | None = None, charset: str | None = None) -> Extract:
    """`url` resolves relative addresses; `charset` is the server's label. Raises `NotASource`."""
    markup = page_text(data, charset)
    tree = _parse(markup)
    metadata = Metadata(tree)
    strip_unseen(tree)
    headings = {text: h1 for h1 in tree.iter("h1") if (text := one_line(h1.text_content()))}
    title = metadata.title(list(headings))
    lines = [line for text in tree.xpath("body//text()") if (line := one_line(text))]
    strip_notices(tree, title)
    text = "\n".join(_article(tree, metadata, title, lines))
    shown = "\n".join(lines)
    titles = [title, metadata.tab_title, *list(headings)[:1]]
    refuse_retracted(titles, shown)
    locked = "false" in [value.lower() for value in metadata.linked("isAccessibleForFree")]
    refuse_walls(titles, text, shown, locked=locked, player=_player(tree, metadata, text))
    return Extract(
        title=title,
        text=text,
        date=metadata.date(next((h1 for text, h1 in headings.items() if title in text), None)),
        doi=metadata.doi(),
        stated_url=metadata.address(markup, url),
    )


def _parse(markup: str) -> HtmlElement:
    if _ENDLESS_TAG.search(markup):
        raise NotASource("unreadable", _TOO_COMPLEX)
    markup = _NOT_XML.sub(" ", markup)
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        tree = document_fromstring(markup.encode(errors="replace"), parser=parser)
    except etree.LxmlError:
        raise NotASource("unreadable", "The page is empty.") from None
    # A fatal error means that the parser gave up part way, and half a page can mislead.
    if parser.error_log.filter_from_fatals() or tree.xpath(_SPRAWLS):
        raise NotASource("unreadable", _TOO_COMPLEX)
    return tree


def _article(tree: HtmlElement, metadata: Metadata, title: str, lines: list[str]) -> list[str]:
    blocks = [block for block in main_blocks(tree) if block != title]
    # The summary under a headline sits outside the article's body, yet often holds its verdict.
    for summary in metadata.meta("description", "og:description"):
        if blocks and summary != title and summary in lines:
            return blocks if any(summary in block for block in blocks) else [summary, *blocks]
    return blocks


def _player(tree: HtmlElement, metadata: Metadata, text: str) -> bool:
    if len(text) < _CAPTION_CHARS and next(tree.iter("video", "audio"), None) is not None:
        return True
    kinds = metadata.linked("@type")
    if any(kind.endswith("Article") for kind in kinds):
        return False
    declared = any(kind.startswith(("video", "music")) for kind in metadata.meta("og:type"))
    return declared or not _MEDIA_TYPES.isdisjoint(kinds)
