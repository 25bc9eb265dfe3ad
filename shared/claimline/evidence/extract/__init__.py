"""A page's or a PDF's own words, and what it says that it is."""

from pydantic import InstanceOf

from claimline.documents.sheets import Sheet
from claimline.method.model import Model


class Extract(Model):
    title: str
    """Empty only when the document gives nothing to call it by."""
    text: str
    """One block (paragraph, heading, list item, table row) a line."""
    date: str | None = None
    """ISO 8601, as precise as the document states it."""
    doi: str | None = None
    """The document's own, never one that it cites."""
    stated_url: str | None = None
    """Where the document says that it lives. Anyone can write anything here."""
    tables: tuple[InstanceOf[Sheet], ...] = ()
