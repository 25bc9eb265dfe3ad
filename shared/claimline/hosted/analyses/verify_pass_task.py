"""The verify_pass task: one passage, inside its time limit."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property, lru_cache

from claimline.errors import ClaimlineError, EngineRefused, OverBudget
from claimline.hosted.accounts.own_keys import OwnKeys
from claimline.hosted.analyses.batches import Batches
from claimline.hosted.analyses.leases import Leases
from claimline.hosted.analyses.pages import SharedReader
from claimline.hosted.billing.spending import OperatorMeter, alert_of_refusal
from claimline.hosted.storage.records import (
    ANALYSES,
    PASSAGES,
    VIDEOS,
    Analysis,
    Now,
    PassageRecord,
    Stop,
    VideoRecord,
    passage_key,
    with_details,
)
from claimline.hosted.storage.tables import Deferred, load_blob
from claimline.method.claims.versions import Wording
from claimline.method.ids import digest
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.pipeline.policy import Scheduler, check_passage, limits
from claimline.pipeline.second_pass.own_documents import apart_from, with_own_documents
from claimline.pipeline.second_pass.reuse import Reuse
from claimline.pipeline.second_pass.revising import EarlierResult
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.ports.queue import Task
from claimline.ports.storage import Blobs, Store, Transaction


@dataclass(frozen=True, kw_only=True)
class VerifyPassTask:
    store: Store
    blobs: Blobs
    now: Now
    verifier: Callable[[], Verifier]
    leases: Leases
    own_keys: OwnKeys
    batches: Batches
    scheduler: Scheduler
    reuse: Callable[[], Reuse]

    def run(self, task: Task) -> None:
        began = time.monotonic()
        analysis = ANALYSES.get(self.store, str(task.payload["analysis_id"]))
        if analysis is None or analysis.status == "failed":
            return
        passage_id = str(task.payload["passage_id"])
        if task.payload["wave"] != analysis.wave or passage_id not in analysis.checking:
            # A second delivery. The first may have died before it did what comes next.
            self.batches.advance(analysis)
            return
        key = passage_key(analysis.id, passage_id)
        with self.leases.named(key) as lease, self.batches.checking(analysis):
            stored = Deferred(self.store, [(PASSAGES.name, key), (VIDEOS.name, analysis.video.id)])
            before, record = PASSAGES.get(stored, key), VIDEOS.get(stored, analysis.video.id)
            if before is None or record is None:
                return
            if before.wave < analysis.wave:
                after = self._checked(analysis, before, record, began, stored)

                def save(transaction: Transaction) -> None:
                    stored.write_to(transaction)
                    # A moderator may have corrected the passage meanwhile.
                    if PASSAGES.get(transaction, key) == before:
                        PASSAGES.put(transaction, key, after)

                lease.commit(save, last=True, ahead=[(PASSAGES.name, key)])
        self.batches.passage_ended(analysis, passage_id)

    def _checked(
        self,
        analysis: Analysis,
        before: PassageRecord,
        record: VideoRecord,
        began: float,
        results: Transaction,
    ) -> PassageRecord:
        video, private = (
            with_details(analysis.video, record.video),
            record.is_private(self.scheduler),
        )

        setup = None

        def verify(passage: Passage, budget: Budget) -> Passage:
            nonlocal setup
            verifier = self.verifier()
            if private and analysis.outline:
                verifier = self._apart_from(analysis.outline, video.title, verifier)
            if record.alias:
                setup = digest(self.reuse().setup, private, analysis.own_key)
                if carried := self._carried(before, setup, video.id, verifier):
                    return carried
            if reader := verifier.reading.reader:
                shared = SharedReader(self.blobs, self.leases, analysis, reader)
                verifier = verifier.reading_with(shared)
            key = self.own_keys.key_of(analysis)
            with self.own_keys.engine_for(key) if key else nullcontext(verifier.engine) as engine:
                left = limits(engine, self.scheduler).passage - (time.monotonic() - began)
                verifier, budget = replace(verifier, engine=engine), budget.within(left)
                if not record.is_public:
                    return verifier.verify(passage, video, budget)
                # Whoever asks for a second look wants one.
                afresh = analysis.version > 1 or analysis.ended
                reuse = replace(self.reuse(), store=results, afresh=afresh)
                return reuse.verify(verifier, passage, video, budget)

        own_key = analysis.own_key and not analysis.ended
        meter = OperatorMeter(analysis.allowance_usd, own_key=own_key)
        outcome = check_passage(
            before.passage, Budget(analysis.ends_at - self.now(), meter), verify
        )
        return PassageRecord(
            analysis_id=analysis.id,
            passage=outcome.passage,
            wave=analysis.wave,
            usage=meter.used,
            operator_usd=meter.operator_usd,
            stopped=_stop_for(outcome.stop, own_key=own_key) if outcome.stop else None,
            setup=setup,
            checked_on=datetime.fromtimestamp(self.now(), UTC).date(),
        )

    def _apart_from(self, outline_key: str, title: str, verifier: Verifier) -> Verifier:
        verifier = with_own_documents(verifier)
        if verifier.reading.library is None:
            return verifier
        return apart_from(self._wording_of(outline_key, title), verifier)

    def _carried(
        self, stored: PassageRecord, setup: str, video_id: str, verifier: Verifier
    ) -> Passage | None:
        """Give a passage the result that it had in the draft's last version, or return None if that
        no longer holds.
        """
        old = PASSAGES.get(self.store, stored.earlier) if stored.earlier else None
        if old is None or old.setup != setup or old.checked_on is None:
            return None
        # A moderator may have corrected either since they were paired.
        if old.passage.claim_key != stored.passage.claim_key:
            return None
        result = EarlierResult(old.passage, old.checked_on)
        return result.given_to(stored.passage, video_id, verifier)

    @cached_property
    def _wording_of(self) -> Callable[[str, str], Wording]:
        """Return a cached loader of a draft's `Wording`, since each of its passages asks for it."""
        return lru_cache(maxsize=4)(
            lambda key, title: Wording.of(load_blob(self.blobs, key, Report), title)
        )


def _stop_for(error: ClaimlineError, *, own_key: bool) -> Stop:
    if isinstance(error, OverBudget):
        return "cost_cap"
    if not own_key:
        alert_of_refusal(error)
    return "engine_refused" if isinstance(error, EngineRefused) else "not_configured"
