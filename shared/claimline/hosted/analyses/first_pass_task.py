"""The first_pass task: one window of a video, and after the last, the passages to check."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from claimline.errors import ClaimlineError, EngineRefused, Unavailable
from claimline.hosted.accounts.accounts import Accounts, account
from claimline.hosted.accounts.own_keys import OwnKeys
from claimline.hosted.analyses import ending
from claimline.hosted.analyses.batches import Batches
from claimline.hosted.analyses.ending import Endings
from claimline.hosted.analyses.leases import Lease, Leases
from claimline.hosted.analyses.media import MediaFiles
from claimline.hosted.analyses.orders import Checkpoint
from claimline.hosted.analyses.starting import queue_first_pass
from claimline.hosted.billing import spending
from claimline.hosted.billing.spending import OperatorMeter
from claimline.hosted.errors import Busy, NotFound
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import (
    ANALYSES,
    PASSAGES,
    VIDEOS,
    Analysis,
    PassageRecord,
    passage_key,
    temporary_key,
    video_key,
    with_details,
    without_details,
)
from claimline.hosted.storage.tables import load_blob, save_blob
from claimline.method.claims.revision import compared_with
from claimline.method.constants import FIRST_PASS_SECONDS
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.views.sharing import without_earlier_words
from claimline.pipeline.first_pass.content import VideoContent, from_listing
from claimline.pipeline.first_pass.cutting import cut_next
from claimline.pipeline.first_pass.earlier_checks import with_earlier_checks
from claimline.pipeline.first_pass.outline import make_outline
from claimline.pipeline.first_pass.same_claim_checked import SameClaimJudge
from claimline.pipeline.policy import Scheduler, limits, may_pass
from claimline.pipeline.second_pass.revising import unchanged
from claimline.ports.archive import Archive
from claimline.ports.budget import Budget
from claimline.ports.clock import Clock
from claimline.ports.engine import Engine
from claimline.ports.evidence import SourcePolicy
from claimline.ports.platform import CaptionSource
from claimline.ports.queue import Queue, Task
from claimline.ports.storage import Blobs, Store, Transaction
from claimline.render.locales import primary

MAX_TRIES = 8
_PASSAGES_PER_COMMIT = 200


@dataclass(frozen=True, kw_only=True)
class FirstPassTask:
    store: Store
    blobs: Blobs
    queue: Queue
    clock: Clock
    captions: Callable[[], CaptionSource]
    policy: Callable[[], SourcePolicy]
    leases: Leases
    accounts: Accounts
    own_keys: OwnKeys
    media: MediaFiles
    batches: Batches
    publishing: Publishing
    endings: Endings
    stall_seconds: float
    scheduler: Scheduler
    archive: Callable[[], Archive | None]
    refresh_library: Callable[[], None]
    note_lapsed_rulings: Callable[[Report], None]

    def run(self, task: Task) -> None:
        analysis_id = str(task.payload["analysis_id"])
        analysis = ANALYSES.get(self.store, analysis_id)
        if analysis and _is_at(analysis, task):
            with self.leases.named(analysis_id) as lease:
                # Counted first, so that a video which kills its worker is given up too.
                analysis = lease.commit(partial(self._count_try, task))
                if analysis and _is_at(analysis, task):
                    _Step(self, lease, analysis).run()
            analysis = ANALYSES.get(self.store, analysis_id)
        if analysis:
            self.resume(analysis)

    def resume(self, analysis: Analysis) -> None:
        """Start whatever follows the last saved step: the next window, or the second pass.

        It is safe to repeat, in case the first delivery died.
        """
        if analysis.ended:
            return
        if analysis.outline is None:
            queue_first_pass(self.queue, analysis)
            return
        if analysis.status == "segmenting":
            self.blobs.delete(temporary_key(analysis.id, ending.MEDIA))
        # Before publishing, so that the passages are being checked meanwhile.
        self.batches.advance(analysis)
        if analysis.status == "segmenting" and analysis.version == 1:
            self.publishing.publish(analysis.video.id)

    def _count_try(self, task: Task, transaction: Transaction) -> Analysis | None:
        analysis = ANALYSES.get(transaction, str(task.payload["analysis_id"]))
        if analysis is None or not _is_at(analysis, task):
            return analysis
        due_at = self.clock().timestamp() + self.stall_seconds
        tried = analysis.but(status="segmenting", tries=analysis.tries + 1, due_at=due_at)
        return ANALYSES.put(transaction, analysis.id, tried)


def _is_at(analysis: Analysis, task: Task) -> bool:
    return not analysis.ended and analysis.outline is None and analysis.step == task.payload["step"]


class _Step:
    """One attempt at the next window of an analysis's first pass, made under a lease."""

    def __init__(self, task: FirstPassTask, lease: Lease, analysis: Analysis) -> None:
        self.task, self.lease, self.analysis = task, lease, analysis
        self.meter = OperatorMeter(analysis.cap_usd, analysis.usage, own_key=analysis.own_key)
        self.booked_usd = 0.0

    def run(self) -> None:
        if self.analysis.tries > MAX_TRIES:
            self._fail(Unavailable(f"The first pass did not finish in {MAX_TRIES} tries."))
            return
        try:
            self._work()
        except Busy:
            raise
        except Exception as error:
            again = may_pass(error) and self.analysis.tries < MAX_TRIES
            if isinstance(error, ClaimlineError) and not again:
                self._fail(error)
                return
            self._record_spending()
            raise

    def _work(self) -> None:
        task = self.task
        work = load_blob(task.blobs, self.analysis.checkpoint, Checkpoint)
        with ExitStack() as stack:
            key = task.own_keys.key_of(self.analysis)
            engine = stack.enter_context(task.own_keys.engine_for(key))
            self._start_the_clock(engine)
            path = stack.enter_context(
                task.media.on_disk(self.analysis.id, work, self._listening_budget())
            )
            content = self._content(work, path, engine)
            if work.subject is None:
                work = Checkpoint(subject=content, media_url=work.media_url, picture=work.picture)
                self._save(work, content, moved_on=False)
            while True:
                work = work.but(first_pass=cut_next(content, work.first_pass, engine, self.budget))
                if work.first_pass.done:
                    break
                self._save(work, content, moved_on=True)
                # A file would have to be copied and uploaded again by the next task.
                if path is None or self.budget.remaining < FIRST_PASS_SECONDS / 2:
                    return
            outline = make_outline(content, work.first_pass, engine, task.policy(), task.clock())
            if path:
                outline = task.media.with_frames(outline, path)
            record = VIDEOS.get(task.store, self.analysis.video.id)
            private = record is not None and record.is_private(task.scheduler)
            task.refresh_library()
            outline = with_earlier_checks(
                outline,
                task.archive(),
                own_documents=private,
                judge=SameClaimJudge(engine, self.budget),
            )
        if since := (record and record.since) or work.since:
            self._save_revision(outline, since)
        else:
            self._save_outline(outline, {})

    def _save_revision(self, outline: Report, since: str) -> None:
        """Save the outline of a draft's new version, noting which of the last version's results it
        can reuse.

        No words of the last one are kept with it.
        """
        task = self.task
        try:
            shown = documents.read(task.store, since).report()
        except NotFound:
            return self._save_outline(outline, {})
        task.note_lapsed_rulings(outline)
        record, earlier = VIDEOS.get(task.store, since), {}
        last = ANALYSES.get(task.store, record.current) if record and record.current else None
        # Whoever asks for a second look wants one.
        if last and last.outline and self.analysis.version == 1:
            same = unchanged(load_blob(task.blobs, last.outline, Report), outline)
            earlier = {id: passage_key(last.id, before.id) for id, before in same.items()}
        return self._save_outline(without_earlier_words(compared_with(outline, shown)), earlier)

    def _start_the_clock(self, engine: Engine) -> None:
        self.budget = Budget(limits(engine, self.task.scheduler).window, self.meter)

    def _listening_budget(self) -> Budget:
        """Return the budget for transcribing.

        On one machine it has no deadline, since listening cannot be resumed.
        """
        return self.budget if self.task.scheduler == "cloud_queue" else Budget(math.inf, self.meter)

    def _content(self, work: Checkpoint, path: Path | None, engine: Engine) -> VideoContent:
        task = self.task
        if work.listing and not work.subject:
            watches = engine.info.watches
            return from_listing(work.listing, task.captions(), self.budget, can_watch=watches)
        if work.subject:
            kept = work.subject.media
            return work.subject.but(
                video=work.subject.video.but(id=self.analysis.video.id),
                media=kept.but(path=path) if kept and path else kept,
            )
        record = VIDEOS.get(task.store, self.analysis.video.id)
        if path is None or record is None:
            raise Unavailable("The analysis has lost its video.")
        video = with_details(self.analysis.video, record.video).but(duration=None)
        content = task.media.content_of(path, video, engine, self._listening_budget())
        if task.scheduler != "cloud_queue":
            self._start_the_clock(engine)
        return content

    def _save(self, work: Checkpoint, content: VideoContent, *, moved_on: bool) -> None:
        step = self.analysis.step + moved_on
        # Named by the worker, so that one which has lost its lease overwrites nothing.
        key = temporary_key(self.analysis.id, f"step-{step}-{self.lease.holder}")
        save_blob(self.task.blobs, key, work)
        video = content.video.but(duration=content.video.duration or work.first_pass.duration)

        def edit(transaction: Transaction, analysis: Analysis) -> Analysis:
            return self._priced(transaction, analysis, video.duration, strictly=True).but(
                video=without_details(video),
                checkpoint=key,
                step=step,
                tries=0 if moved_on else analysis.tries,
                reached=work.first_pass.reached,
            )

        self._commit(edit)

    def _save_outline(self, outline: Report, earlier: dict[str, str]) -> None:
        task, analysis_id = self.task, self.analysis.id
        video = without_details(outline.video)
        key = video_key(video.id, f"draft-{analysis_id}-{self.lease.holder}")
        save_blob(task.blobs, key, outline.but(video=video))
        to_check = [passage for passage in outline.passages if passage.needs_check]
        # A recording's language is known only now. What can get no colour is not charged for.
        known, language = outline.engine.languages, primary(outline.video.language or "")
        unknown = bool(known and language) and language not in known
        no_colours = unknown and all(each.unmeasured_language for each in to_check)
        for at in range(0, len(to_check), _PASSAGES_PER_COMMIT):
            batch = to_check[at : at + _PASSAGES_PER_COMMIT]
            self.lease.commit(partial(self._put, batch, earlier))

        def edit(transaction: Transaction, analysis: Analysis) -> Analysis:
            analysis = self._priced(transaction, analysis, video.duration, strictly=False)
            if no_colours:
                analysis = task.accounts.refund(transaction, analysis)
            analysis = task.batches.with_work(analysis, [passage.id for passage in to_check])
            reached = video.duration or 0.0
            return analysis.but(video=video, outline=key, to_check=len(to_check), reached=reached)

        self._commit(edit, last=True)

    def _put(
        self, passages: list[Passage], earlier: dict[str, str], transaction: Transaction
    ) -> None:
        for passage in passages:
            checked = PassageRecord(
                analysis_id=self.analysis.id, passage=passage, earlier=earlier.get(passage.id)
            )
            PASSAGES.put(transaction, passage_key(self.analysis.id, passage.id), checked)

    def _priced(
        self, transaction: Transaction, analysis: Analysis, seconds: float | None, *, strictly: bool
    ) -> Analysis:
        """Charge an analysis its real price, now that the video's length is known.

        Unless `strictly`, take only what the account has.
        """
        if analysis.priced or seconds is None or analysis.account_id is None:
            return analysis
        credits = self.task.accounts.price(seconds)
        if not strictly:
            balance = account(transaction, analysis.account_id).credits
            credits = min(credits, analysis.credits + balance, analysis.max_credits or credits)
        return self.task.accounts.charge(transaction, analysis, credits).but(priced=True)

    def _commit(
        self, edit: Callable[[Transaction, Analysis], Analysis], *, last: bool = False
    ) -> None:
        """Apply `edit` to the stored analysis under the lease, and book what has been
        spent so far.
        """
        spent = self.meter.operator_usd

        def work(transaction: Transaction) -> Analysis:
            analysis = ANALYSES.get(transaction, self.analysis.id)
            if analysis is None or analysis.ended:
                raise Busy("The analysis was ended while this worker had it.")
            spending.book(transaction, self.task.clock().timestamp(), spent=spent - self.booked_usd)
            changed = edit(transaction, analysis.but(usage=self.meter.used))
            return ANALYSES.put(transaction, analysis.id, changed)

        self.analysis, self.booked_usd = self.lease.commit(work, last=last), spent

    def _record_spending(self) -> None:
        self._commit(lambda _, analysis: analysis)

    def _fail(self, error: ClaimlineError) -> None:
        ours = isinstance(error, EngineRefused) and not self.analysis.own_key
        if ours and error.code != "content_blocked":
            spending.alert_of_refusal(error)
        self._record_spending()
        self.lease.commit(
            lambda t: self.task.endings.fail_in(t, self.analysis.id, error), last=True
        )
        self.task.endings.after_failure(self.analysis.id, error)
