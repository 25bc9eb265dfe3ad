"""What the statistics offices share: a catalogue that is searched here, and one request a claim."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, Protocol

import httpx
from pydantic import ValidationError

from claimline.errors import OutOfTime, Unavailable
from claimline.evidence.statistics.catalogue import Catalogue, Entry
from claimline.evidence.statistics.matching import Claim, Match, match
from claimline.evidence.statistics.naming import naming
from claimline.figures.series.series import Series
from claimline.language.statistics import glossary_version
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.source import Scope
from claimline.ports.budget import Budget
from claimline.ports.clock import Clock
from claimline.ports.evidence import Candidate, Document, Query, Table
from claimline.ports.storage import Blobs, read_blob

log = logging.getLogger(__name__)

CATALOGUE_LIFE = timedelta(days=30)
_REPLY_LIFE = timedelta(hours=1)
_REPLIES_KEPT = 32
_RETRY_SECONDS = 60
_LONGEST_WAIT = 60
_SHORTLIST = 30
_MOST_SERIES = 6
# With more words than this that a name does not account for, it is not worth a request.
_MOST_UNEXPLAINED = 4


class Listing(NamedTuple):
    code: str
    name: str
    unit: str = ""
    months: int = 12
    """The length of its periods."""
    size: int = 0


class Reply(NamedTuple):
    series: Sequence[Series]
    date: str | None = None


class Client(Protocol):
    name: str

    def listings(self, budget: Budget) -> list[Listing]: ...

    def covers(self, claim: Claim) -> bool: ...

    def request(self, listing: Listing, claim: Claim) -> httpx.Request: ...

    def fetch(self, request: httpx.Request, budget: Budget) -> Reply: ...

    def page(self, listing: Listing) -> str:
        """Return the address at which a reader finds the table."""


class _Kept(Model):
    fetched: datetime
    glossary: str
    listings: list[tuple[Listing, str, str]]
    """Each with the stems that it needs and allows, which take seconds to work out."""


class Office:
    scope: Scope = "statistics"

    def __init__(self, client: Client, blobs: Callable[[], Blobs], clock: Clock) -> None:
        self.name = client.name
        self._client, self._blobs, self._clock = client, blobs, clock
        self._key = f"catalogues/{client.name}.json"
        self._lock = threading.Lock()
        self._loaded: tuple[_Kept, Catalogue[int]] | None = None
        self._next_try = 0.0
        self._replies: dict[str, tuple[datetime, Reply]] = {}

    def search(self, query: Query, budget: Budget) -> list[Candidate]:
        claim = Claim.of(query)
        if not (query.tables and claim.is_for_an_office and self._client.covers(claim)):
            return []
        listing = self._best(claim, budget)
        if listing is None:
            return []
        at, reply = self._reply(self._client.request(listing, claim), budget)
        url = self._client.page(listing)
        best = sorted(reply.series, key=lambda series: _distance(match(claim, series)))
        return [
            Candidate(
                url=url,
                title=series.title,
                table=Table(
                    Document(
                        url=url, title=series.title, text="", date=reply.date, retrieved_at=at
                    ),
                    series,
                ),
            )
            for series in best[:_MOST_SERIES]
        ]

    def _best(self, claim: Claim, budget: Budget) -> Listing | None:
        kept, catalogue = self._catalogue(budget)
        hits = catalogue.closest(claim.stems, _SHORTLIST)
        listings = [kept.listings[key][0] for key, hit in hits.items() if hit.share == 1]
        months = min((t.period.months for t in claim.question.times if t.period), default=12)
        matches = {each: match(claim, Series(each.name, {}, each.unit)) for each in listings}

        def order(listing: Listing) -> tuple[object, ...]:
            unfit = listing.months != min(months, 12)
            return *_distance(matches[listing]), unfit, len(listing.name), listing.size

        best = min(listings, key=order, default=None)
        return best if best and len(matches[best].unexplained) <= _MOST_UNEXPLAINED else None

    def _reply(self, request: httpx.Request, budget: Budget) -> tuple[datetime, Reply]:
        now, known = self._clock(), self._replies.get(url := str(request.url))
        if known is None or now - known[0] > _REPLY_LIFE:
            known = now, self._client.fetch(request, budget)
            self._replies = dict([*self._replies.items()][-_REPLIES_KEPT:]) | {url: known}
        return known

    def _catalogue(self, budget: Budget) -> tuple[_Kept, Catalogue[int]]:
        if not self._lock.acquire(timeout=budget.timeout(_LONGEST_WAIT)):
            raise OutOfTime(
                message(
                    "search.catalogue_late",
                    "The catalogue of {who} was still loading at the time limit.",
                    who=self.name,
                )
            )
        try:
            known = self._loaded[0] if self._loaded else self._stored()
            kept = (
                known
                if known and self._clock() - known.fetched < CATALOGUE_LIFE
                else self._refreshed(known, budget)
            )
            if self._loaded is None or kept is not self._loaded[0]:
                entries = (
                    Entry(frozenset(a.split()), frozenset(b.split())) for _, a, b in kept.listings
                )
                self._loaded = kept, Catalogue(dict(enumerate(entries)))
            return self._loaded
        finally:
            self._lock.release()

    def _stored(self) -> _Kept | None:
        try:
            kept = _Kept.model_validate_json(read_blob(self._blobs(), self._key) or b"")
        except ValidationError:
            return None
        if kept.glossary == glossary_version():
            return kept
        return self._keep([listing for listing, _, _ in kept.listings], kept.fetched)

    def _refreshed(self, old: _Kept | None, budget: Budget) -> _Kept:
        """Return a new catalogue, or the old one while the office does not answer."""
        try:
            if time.monotonic() < self._next_try:
                raise Unavailable(
                    message(
                        "search.no_catalogue",
                        "{who} did not give its catalogue a moment ago.",
                        who=self.name,
                    )
                )
            try:
                listings = self._client.listings(budget)
            except Unavailable:
                self._next_try = time.monotonic() + _RETRY_SECONDS
                raise
        except Unavailable as error:
            if old is None:
                raise
            log.info("The old catalogue stays: %s", error)
            return old
        return self._keep(listings, self._clock())

    def _keep(self, listings: Sequence[Listing], fetched: datetime) -> _Kept:
        named = ((each, naming(each.name, each.unit)) for each in listings)
        rows = [(each, " ".join(n.needed), " ".join(n.allowed)) for each, n in named]
        kept = _Kept(fetched=fetched, glossary=glossary_version(), listings=rows)
        self._blobs().write(self._key, [kept.model_dump_json().encode()])
        return kept


def _distance(found: Match) -> tuple[int, bool]:
    return len(found.missing) + len(found.unexplained), found.differs


def first_year_to_rank(claim: Claim) -> int | None:
    """Return the year from which every country is wanted, if the claim ranks one among them."""
    question = claim.question
    if (
        not question.extreme
        or question.of_all_time
        or any(t.role == "start" for t in question.times)
    ):
        return None
    return min((t.period.year for t in question.times if t.period), default=claim.as_of.year - 8)
