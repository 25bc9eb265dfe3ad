"""A web page as a source: its article, and what it says that it is."""

import re

from lxml.html import HtmlElement

from claimline.documents import html
from claimline.documents.blocks import Block, Unreadable
from claimline.documents.html.consent import strip_notices
from claimline.documents.html.saved import page_text, unpacked
from claimline.documents.sheets import sheets_in
from claimline.documents.tables import text_lines
from claimline.documents.text import one_line
from claimline.evidence.extract import Extract
from claimline.evidence.extract._metadata import Metadata
from claimline.evidence.extract._walls import refuse_retracted, refuse_walls
from claimline.evidence.extract.values import web_address
from claimline.method.messages import message
from claimline.ports.evidence import NotASource

_WAYBACK = re.compile(
    r"https?://(?:web|wayback)\.archive\.org/web/\d{1,14}(?:[a-z]{2}_)?/(?:(https?):/{1,2})?(.+)"
)
_TEXTS = "body//text()[normalize-space()]"
_CAPTION_CHARS = 200
_MEDIA_TYPES = {"VideoObject", "AudioObject", "PodcastEpisode", "RadioEpisode", "TVEpisode"}


def read_html(data: bytes, url: str | None = None, charset: str | None = None) -> Extract:
    """Extract a page's article and details.

    `url` resolves relative addresses; `charset` is the server's label. Raises `NotASource`.
    """
    try:
        return _read(page_text(data, charset), url, saved=False)
    except Unreadable as error:
        raise NotASource(
            "unreadable", message("page.fault", "The page {fault}", fault=str(error))
        ) from None


def read_saved_page(data: bytes) -> Extract:
    """Read a page or a web archive from a file. Raises `NotASource`."""
    try:
        page = unpacked(data)
        address = web_address(page.url)
        found = _read(page_text(page.data, page.charset), address, saved=True)
    except Unreadable as error:
        raise NotASource(
            "unreadable", message("page.fault", "The page {fault}", fault=str(error))
        ) from None
    return found.but(stated_url=_original(found.stated_url or address))


def _original(url: str | None) -> str | None:
    """Return the address that a copy in the Wayback Machine was made of."""
    found = _WAYBACK.match(url or "")
    return web_address(f"{found[1] or 'http'}://{found[2]}") if found else url


def _read(markup: str, url: str | None, *, saved: bool) -> Extract:
    tree = html.parse(markup)
    metadata = Metadata(tree)
    html.strip_unseen(tree)
    headings = {text: h1 for h1 in tree.iter("h1") if (text := one_line(h1.text_content()))}
    title = metadata.title(list(headings))
    lines = list(filter(None, map(one_line, tree.xpath(_TEXTS, smart_strings=False))))
    strip_notices(tree, title)
    date = metadata.date(next((h1 for text, h1 in headings.items() if title in text), None))
    # Of a document that was saved as a page, the extractor would drop short lines and tables.
    blocks = html.whole(tree) if saved and html.is_bare(tree) else html.article(tree)
    text = "\n".join(_with_summary(blocks, metadata, title, lines))
    shown = "\n".join(lines)
    titles = [title, metadata.tab_title, *list(headings)[:1]]
    refuse_retracted(titles, shown)
    locked = "false" in [value.lower() for value in metadata.linked("isAccessibleForFree")]
    refuse_walls(titles, text, shown, locked=locked, player=_player(tree, metadata, text))
    return Extract(
        title=title,
        text=text,
        date=date,
        doi=metadata.doi(),
        stated_url=metadata.address(markup, url),
        tables=tuple(sheets_in(blocks)) if saved else (),
    )


def _with_summary(read: list[Block], metadata: Metadata, title: str, lines: list[str]) -> list[str]:
    blocks = [block for block in text_lines(read) if block != title]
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
