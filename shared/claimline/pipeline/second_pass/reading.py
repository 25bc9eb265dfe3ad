"""The read step of the second pass: from a lead to a publication that the method allows."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from claimline.errors import OutOfTime, Unavailable
from claimline.evidence.extract.values import titled_retracted
from claimline.evidence.our_outputs import WHY_NOT_A_SOURCE, is_our_text
from claimline.evidence.urls import canonical_url, doi_in
from claimline.method.messages import message
from claimline.method.report.own_documents import is_own_document, own_publisher
from claimline.method.report.refusals import REFUSALS
from claimline.method.report.report import Video
from claimline.method.report.source import Origin, Publisher, Tier
from claimline.pipeline.second_pass.leads import Lead, may_read
from claimline.ports.budget import Budget
from claimline.ports.clock import Clock
from claimline.ports.evidence import (
    Document,
    NotASource,
    PageReader,
    Records,
    SourcePolicy,
    Table,
    TableShelf,
    Work,
)

DocumentLookup = Callable[[str], Document | None]
"""The library's copy of an address, if it has one."""

_RECORD_SECONDS = 6
_ANY_WAIT = 3600.0
_A_VERSION = message("a_version", "It is another version of what is being checked.")


@dataclass(frozen=True)
class Publication:
    """A document that passed the source policy. No word of it was written by a model."""

    document: Document
    publisher: str
    tier: Tier
    work: str
    voice: str
    fact_checker: bool = False
    origin: Origin = "analysis"
    caveat: str = ""
    guessed: bool = False
    """It answered at an address that a model suggested."""


@dataclass(frozen=True)
class Reading:
    policy: SourcePolicy
    clock: Clock
    reader: PageReader | None = None
    """None when offline."""
    library: DocumentLookup | None = None
    records: Records | None = None
    own_documents: bool = False
    """Whether the user's own documents may be read. Never so for a public result."""
    is_a_version: Callable[[str], bool] = lambda _: False
    """Whether the library's document at an address is another version of what is being checked."""
    tables: TableShelf | None = None

    def table(self, table: Table, video: Video | None, speaker: str | None) -> Publication:
        """Apply the source policy to a table, as to a page, and return it as a publication.

        Raises `NotASource`.
        """
        document = table.document
        trusted = document.trusted and self.own_documents
        if is_own_document(document.url) and self.own_documents:
            publisher, work = own_publisher(document.url, trusted=trusted), document.url
        else:
            publisher = self._publisher_of(document.url, trusted=trusted)
            work = canonical_url(document.url) or document.url
        self._refuse_echoes(document, publisher, video, speaker)
        voice = publisher.group or publisher.domain
        return Publication(
            document=document, publisher=publisher.name, tier=publisher.tier, work=work, voice=voice
        )

    def publication(
        self, lead: Lead, video: Video | None, speaker: str | None, budget: Budget
    ) -> Publication:
        """Read a lead, and return it as a publication that the method allows.

        Raises `NotASource`, or `Unavailable` or `OutOfTime` where a later try may succeed.
        """
        if lead.own_document and self.own_documents:
            return self._own_publication(lead.candidate.url, video)
        document = self._trusted(lead.candidate.url) or self._listed(lead, budget)
        publisher = self._publisher_of(document.url, trusted=document.trusted)
        stated = document.stated_url
        # Many sites ignore part of an address, so one that a model wrote can work and be wrong.
        if lead.guessed and stated and self.policy.admission(stated).publisher == publisher:
            document = document.but(url=stated)
        if not document.title.strip():
            raise NotASource(
                "no_publisher", message("page.no_own_title", "The page has no title of its own.")
            )
        self._refuse_echoes(document, publisher, video, speaker)
        work = lead.candidate.work
        doi = document.doi or doi_in(document.url) or doi_in(lead.candidate.url)
        doi = doi or (work.doi if work else None)
        caveat = ""
        if doi and not work:
            work, caveat = self._record(doi, budget)
        if (work and work.retracted) or titled_retracted(document.title):
            raise NotASource("retracted", REFUSALS["retracted"])
        key = f"doi:{doi.lower()}" if doi else canonical_url(document.url) or document.url
        paper = work.peer_reviewed and not work.preprint if work else publisher.journal
        return Publication(
            document=document.but(date=document.date or (work.date if work else None)),
            publisher=work.journal if work and work.journal and paper else publisher.name,
            tier=3 if work and work.preprint else publisher.tier,
            work=key,
            voice=key if paper else publisher.group or publisher.domain,
            fact_checker=publisher.fact_checker or lead.candidate.checks_claim,
            origin=lead.origin,
            caveat=caveat,
            guessed=lead.guessed,
        )

    def _trusted(self, url: str) -> Document | None:
        """Return the library's copy of a page if it counts only by `--trust-library`, or
        else None.
        """
        saved = self.library(url) if self.library and self.own_documents else None
        return saved if saved and saved.trusted and not is_own_document(url) else None

    def _listed(self, lead: Lead, budget: Budget) -> Document:
        if not may_read(lead.candidate.url, self.policy):
            self._publisher_of(lead.candidate.url)
        return self._document(lead, budget).but(trusted=False)

    def _own_publication(self, url: str, video: Video | None) -> Publication:
        document = self.library(url) if self.library else None
        if document is None:
            raise NotASource(
                "not_found", message("library.gone", "It is no longer in the library.")
            )
        publisher = own_publisher(url, trusted=document.trusted)
        self._refuse_echoes(document, publisher, video, None)
        return Publication(
            document=document,
            publisher=publisher.name,
            tier=publisher.tier,
            work=url,
            voice=publisher.group or url,
        )

    def _publisher_of(self, url: str, *, trusted: bool = False) -> Publisher:
        admission = self.policy.admission(url, trusted=trusted)
        if admission.publisher is None:
            reason = admission.reason or "not_approved"
            raise NotASource(reason, REFUSALS[reason])
        return admission.publisher

    def _document(self, lead: Lead, budget: Budget) -> Document:
        candidate = lead.candidate
        if self.library and (kept := self.library(candidate.url)):
            return kept
        if self.reader is None:
            raise NotASource(
                "not_read",
                message("library.offline", "It is not in the library, and this run is offline."),
            )
        try:
            return self.reader.read(candidate.url, budget)
        except (NotASource, Unavailable, OutOfTime) as error:
            # A page that is dead or against the policy is not rescued by its excerpt.
            closed = not isinstance(error, NotASource) or error.reason == "unreadable"
            if not (closed and candidate.excerpt and self.policy.admission(candidate.url).accepted):
                raise
        return Document(
            url=candidate.url,
            title=candidate.title,
            text=candidate.excerpt,
            date=candidate.date,
            text_kind="excerpt",
            retrieved_at=self.clock(),
        )

    def _refuse_echoes(
        self, document: Document, publisher: Publisher, video: Video | None, speaker: str | None
    ) -> None:
        """Raise `NotASource` for a page that is plainly the speaker's own words.

        The judge is asked about interviews, hearings and books.
        """
        if video and document.is_the_file(video.id):
            raise NotASource(
                "echo_of_speaker",
                message("library.the_draft", "It is the very file that is being checked."),
            )
        if self.is_a_version(document.url):
            raise NotASource("echo_of_speaker", _A_VERSION)
        if is_our_text(document.text):
            raise NotASource("echo_of_speaker", WHY_NOT_A_SOURCE)
        if video and video.youtube_id and video.youtube_id in document.text:
            raise NotASource("reaction_to_video", REFUSALS["reaction_to_video"])
        for name in filter(None, (video.channel if video else None, speaker)):
            own = self.policy.named(name)
            if own and (own.group or own.domain) == (publisher.group or publisher.domain):
                raise NotASource("echo_of_speaker", REFUSALS["echo_of_speaker"])

    def _record(self, doi: str, budget: Budget) -> tuple[Work | None, str]:
        unchecked = message(
            "retraction_unchecked", "We could not check whether it has been retracted."
        )
        if self.records is None:
            return None, unchecked
        try:
            return self.records.work(doi, budget.within(_RECORD_SECONDS)), ""
        except (Unavailable, OutOfTime):
            return None, unchecked


class OnceReader:
    """Fetches each page once, however many passages ask for it, at once or in turn."""

    def __init__(self, reader: PageReader) -> None:
        self._reader = reader
        self._pages: dict[str, Future[Document]] = {}
        self._lock = threading.Lock()

    def read(self, url: str, budget: Budget) -> Document:
        mine: Future[Document] = Future()
        key = canonical_url(url) or url
        with self._lock:
            page = self._pages.setdefault(key, mine)
        if page is mine:
            try:
                mine.set_result(self._reader.read(url, budget))
            except Exception as error:
                if isinstance(error, OutOfTime):
                    # That passage's deadline is no fact about the page.
                    with self._lock:
                        del self._pages[key]
                mine.set_exception(error)
        try:
            return page.result(0 if page.done() else budget.timeout(_ANY_WAIT))
        except TimeoutError:
            raise OutOfTime(
                message("page.late", "The page was still loading at the time limit.")
            ) from None
