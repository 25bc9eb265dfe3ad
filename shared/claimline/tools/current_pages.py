"""A source's page as it is today, for an audit: from the library, or else from the web."""

from claimline.errors import OutOfTime, Unavailable
from claimline.pipeline.second_pass.reading import DocumentLookup, OnceReader
from claimline.ports.budget import Budget
from claimline.ports.evidence import Document, NotASource, PageReader

_PAGE_SECONDS = 20


def current_pages(library: DocumentLookup | None, reader: PageReader | None) -> DocumentLookup:
    web = OnceReader(reader) if reader else None

    def page(url: str) -> Document | None:
        kept = library(url) if library else None
        try:
            return kept or (web.read(url, Budget(_PAGE_SECONDS)) if web else None)
        except (NotASource, Unavailable, OutOfTime):
            return None

    return page
