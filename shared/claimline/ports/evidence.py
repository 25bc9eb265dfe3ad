"""Finding and reading publications."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Protocol

from pydantic import InstanceOf

from claimline.errors import ClaimlineError
from claimline.figures.series.series import Series
from claimline.method.model import Model
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.method.report.source import Admission, Publisher, Reason, Scope, TextKind
from claimline.ports.budget import Budget


class Work(Model):
    """A scholarly index's record of a publication."""

    doi: str | None = None
    title: str
    journal: str | None = None
    date: str | None = None
    peer_reviewed: bool = False
    preprint: bool = False
    retracted: bool = False


@dataclass(frozen=True)
class Table:
    """One series, read by our own code from a file or from an office's reply."""

    document: "Document"
    """Where it is from. It has no text."""
    series: Series


class Candidate(Model):
    """An address that a provider nominates. We read it ourselves before it is a source."""

    url: str
    title: str = ""
    date: str | None = None
    excerpt: str = ""
    """The document's own words as the provider holds them (an abstract, a snippet), to fall
    back on when the page cannot be read. Empty where a model wrote them."""
    work: Work | None = None
    checks_claim: bool = False
    """A fact-checker's review of a claim like ours."""
    review: EarlierCheck | None = None
    """What that review says of the claim, where the provider tells."""
    trusted: bool = False
    """It is a page saved in the user's library, and counts only because they say so."""
    table: InstanceOf[Table] | None = None
    """The answer to a query for tables."""


class Query(Model):
    text: str
    language: str | None = None
    title: bool = False
    """The text is the title of a publication to find, not a claim."""
    own_documents: bool = False
    """The library may answer with the user's own documents: the result will not be public."""
    tables: bool = False
    """The text is a claim, and series are wanted in place of pages."""
    context: str = ""
    as_of: date | None = None


PageStart = tuple[int, int]
"""An offset in a PDF's text, and the page that the text from there on is printed on."""


class SavedFile(Model):
    name: str
    """Its path inside the library."""
    sha256: str


class Document(Model):
    """Text that we retrieved, with what the page itself says it is."""

    url: str
    """The final address, after redirects."""
    title: str
    text: str
    """One block (paragraph, heading, list item) a line, with no line break inside a block."""
    date: str | None = None
    doi: str | None = None
    stated_url: str | None = None
    """The address that the page gives as its own."""
    text_kind: TextKind = "page"
    retrieved_at: datetime
    language: str | None = None
    """Of the text as a whole, where that is already known."""
    page_starts: tuple[PageStart, ...] = ()
    scanned_pages: tuple[int, ...] = ()
    """Those whose text was read from their picture."""
    trusted: bool = False
    """It counts because the user says so: their own, or saved from an unlisted or tier 3 site."""
    files: tuple[SavedFile, ...] = ()
    """The library's files that hold it."""

    def is_the_file(self, video_id: str) -> bool:
        """Return whether this document comes from the very file being checked, whose id is the
        start of its hash.
        """
        return bool(video_id) and any(each.sha256.startswith(video_id) for each in self.files)


class NotASource(ClaimlineError):
    """An address cannot be used: it is against the policy, dead or unreadable."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message, code=reason)
        self.reason: Reason = reason


class SourcePolicy(Protocol):
    def admission(self, url: str, *, trusted: bool = False) -> Admission:
        """Return an address's publisher and tier, or why it cannot be a source.

        Never raises, whatever the text. For a `trusted` page, which the user saved, an unlisted or
        tier 3 site counts as tier 2.
        """

    def named(self, name: str) -> Publisher | None:
        """Return the approved publisher that goes by this name or domain, or None."""


class SearchProvider(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def scope(self) -> Scope: ...

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        """Find candidate sources, best first.

        The list is empty only when the provider answered that it has nothing.

        Raises `RateLimited` when out of its budget, `Unavailable` on any other failure, and
        `OutOfTime` or `OverBudget`.
        """


class PageReader(Protocol):
    def read(self, url: str, budget: Budget) -> Document:
        """Fetch a page and return its text.

        Raises `NotASource`, `OutOfTime`, or `Unavailable` when a later try may succeed.
        """


class TableShelf(Protocol):
    @property
    def has_tables(self) -> bool: ...

    def tables_at(self, url: str) -> list[Table]:
        """Return the library's table series that come from this address."""


class Records(Protocol):
    def work(self, doi: str, budget: Budget) -> Work | None:
        """Look up a paper's record, or return None for an unknown DOI.

        Raises as `SearchProvider.search` does.
        """


class RateLimiter(Protocol):
    def reserve(self, name: str, per_second: float, max_wait: float) -> float | None:
        """Book the next free slot of a limit that all workers share.

        Returns the seconds to wait for it, or None, booking nothing, if that is over `max_wait`.
        """
