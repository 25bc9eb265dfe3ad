"""Each page is fetched once for an analysis, whichever processes its passages run in."""

import time
from contextlib import suppress

from claimline.errors import Unavailable
from claimline.evidence.urls import canonical_url
from claimline.hosted.analyses.leases import Leases
from claimline.hosted.errors import Busy
from claimline.hosted.storage.records import Analysis, temporary_key
from claimline.hosted.storage.tables import find_blob, save_blob
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.method.report.source import Reason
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
        pause = _FIRST_PAUSE
        # Most pages are wanted by one passage alone, so fetching comes before looking.
        while not (outcome := self._fetched(url, name, key, budget) or self._kept(key)):
            time.sleep(budget.timeout(pause))
            pause = min(pause * 1.5, _LONGEST_PAUSE)
        if outcome.document:
            return outcome.document
        if outcome.reason:
            raise NotASource(outcome.reason, outcome.message)
        raise Unavailable(outcome.message)

    def _kept(self, key: str) -> _Outcome | None:
        return find_blob(self._blobs, key, _Outcome)

    def _fetched(self, url: str, name: str, key: str, budget: Budget) -> _Outcome | None:
        """Fetch a page under a lease and store the outcome.

        Returns None while another worker is fetching it.
        """
        with suppress(Busy), self._leases.named(name) as lease:
            outcome = self._kept(key) if lease.had_lapsed else None
            if outcome is None:
                outcome = self._outcome(url, budget)
                save_blob(self._blobs, key, outcome)
            lease.let_lapse()
            return outcome
        return None

    def _outcome(self, url: str, budget: Budget) -> _Outcome:
        try:
            return _Outcome(document=self._reader.read(url, budget))
        except NotASource as error:
            return _Outcome(reason=error.reason, message=str(error))
        except Unavailable as error:
            return _Outcome(message=str(error))
