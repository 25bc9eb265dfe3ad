"""The public list of corrections, and its Atom feed."""

import re
from datetime import UTC, datetime
from typing import Annotated
from urllib.parse import urlencode
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Query, Response

from claimline.api.dependencies import PageSize, TheStore
from claimline.api.origin import Site
from claimline.community.moderation.public_corrections import PublicCorrection, public_corrections
from claimline.community.records import action_cursor
from claimline.method.model import Model
from claimline.method.text import clock, shorten

router = APIRouter(prefix="/v1/corrections", tags=["accountability"])

_ATOM = "application/atom+xml"
_FEED_ENTRIES = 50
_TITLE_CHARS = 200
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Cursor = Annotated[str | None, Query(max_length=128)]


class Corrections(Model):
    corrections: list[PublicCorrection]
    next: str | None
    """The cursor of the next page."""


@router.get("")
def corrections(store: TheStore, limit: PageSize = 20, cursor: Cursor = None) -> Corrections:
    """List every correction to a public report, newest first."""
    found, following = public_corrections(store, limit, action_cursor(store, cursor))
    return Corrections(corrections=found, next=following)


@router.get("/feed.atom", response_class=Response, responses={200: {"content": {_ATOM: {}}}})
def corrections_feed(store: TheStore, site: Site, cursor: Cursor = None) -> Response:
    """List the corrections as an Atom feed. A `next` link leads to older entries."""
    found, following = public_corrections(store, _FEED_ENTRIES, action_cursor(store, cursor))
    address = f"{site}{router.prefix}/feed.atom"
    updated = found[0].correction.at if found else datetime.fromtimestamp(0, UTC)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _fill(feed, id=address, title="Claimline: corrections", updated=updated.isoformat())
    _fill(SubElement(feed, "author"), name="Claimline")
    SubElement(feed, "link", rel="self", href=address)
    SubElement(feed, "link", href=f"{site}/#page=corrections")
    if following:
        SubElement(feed, "link", rel="next", href=f"{address}?{urlencode({'cursor': following})}")
    feed.extend([_entry(each, site) for each in found])
    text = _NOT_XML.sub("\ufffd", tostring(feed, "unicode", xml_declaration=True))
    return Response(text, media_type=_ATOM)


def _entry(each: PublicCorrection, site: str) -> Element:
    correction, entry = each.correction, Element("entry")
    when = "" if correction.start is None else f" at {clock(correction.start)}"
    where = f"{each.title or each.video_id}{when}"
    _fill(
        entry,
        id=f"urn:claimline:correction:{correction.id}",
        title=shorten(f"{where}: {correction.claim}" if correction.claim else where, _TITLE_CHARS),
        updated=correction.at.isoformat(),
        content=correction.wording,
    )
    place = {"video": each.video_id, "passage": correction.passage_id}
    fragment = urlencode({name: value for name, value in place.items() if value})
    SubElement(entry, "link", href=f"{site}/#{fragment}")
    return entry


def _fill(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = text
