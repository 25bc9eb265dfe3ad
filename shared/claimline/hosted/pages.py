"""Each page is fetched once for an analysis, whichever processes its passages run in."""

import time
from contextlib import suppress

from claimline.errors import Unavailable
from claimline.evidence.urls import canonical_url
from claimline.hosted.errors import Busy
from claimline.hosted.leases import Leases
from claimline.hosted.records import Analysis, temporary_key
from claimline.hosted.tables import find_blob, save_blob
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.method.source import Reason
from claimline.ports.budget import Budget
from claimline.ports.evidence import Document, NotASource, PageReader
from claimline.ports.storage import Blobs

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 1.0


class _Outcome(Model):
    document: Document | None = None
    reason: Reason | None = None
    message: str = ""


class SharedReader:
    def __init__(
        self, blobs: Blobs, leases: Leases, analysis: Analysis, reader: PageReader
    ) -> None:
        self._blobs = blobs
        self._leases = leases
        self._analysis = analysis
        self._reader = reader

    def read(self, url: str, budget: Budget) -> Document:
        # A later try at the analysis fetches afresh: it is there to outlive an outage.
        name = digest(self._analysis.id, self._analysis.retries, canonical_url(url) or url)
        key = temporary_key(self._analysis.id, f"page-{name}")
        # Most pages are wanted by one passage alone, so the first try does not look beforehand.
        pause, outcome = _FIRST_PAUSE, self._fetched(url, name, key, budget)
        while not outcome:
            time.sleep(budget.timeout(pause))
            outcome = self._kept(key) or self._fetched(url, name, key, budget)
            pause = min(pause * 1.5, _LONGEST_PAUSE)
        if outcome.document:
            return outcome.document
        if outcome.reason:
            raise NotASource(outcome.reason, outcome.message)
        raise Unavailable(outcome.message)

    def _kept(self, key: str) -> _Outcome | None:
        return find_blob(self._blobs, key, _Outcome)

    def _fetched(self, url: str, name: str, key: str, budget: Budget) -> _Outcome | None:
        """None while another worker is fetching it."""
        with suppress(Busy), self._leases.named(name):
            if kept := self._kept(key):
                return kept
            try:
                outcome = _Outcome(document=self._reader.read(url, budget))
            except NotASource as error:
                outcome = _Outcome(reason=error.reason, message=str(error))
            except Unavailable as error:
                outcome = _Outcome(message=str(error))
            save_blob(self._blobs, key, outcome)
            return outcome
        return None
