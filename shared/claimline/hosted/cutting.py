"""The first_pass task: one window of a video, and after the last, the passages to check."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from claimline.errors import ClaimlineError, OutOfTime, Unavailable
from claimline.hosted import accounts, ending, media, own_keys, spending, waves
from claimline.hosted.errors import Busy
from claimline.hosted.hub import Hub
from claimline.hosted.leases import Lease
from claimline.hosted.orders import Checkpoint
from claimline.hosted.publishing import publish
from claimline.hosted.records import (
    ANALYSES,
    PASSAGES,
    VIDEOS,
    Analysis,
    Checked,
    frame_use_key,
    passage_key,
    temporary_key,
    video_key,
    with_details,
    without_details,
)
from claimline.hosted.starting import queue_first_pass
from claimline.hosted.tables import load_blob, save_blob
from claimline.method.constants import FIRST_PASS_SECONDS
from claimline.method.passage import Passage
from claimline.method.report import Report
from claimline.pipeline.content import VideoContent, from_listing
from claimline.pipeline.first_pass import cut_next
from claimline.pipeline.observe import with_frames
from claimline.pipeline.outline import outline
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine
from claimline.ports.queue import Task
from claimline.ports.storage import Transaction

MAX_TRIES = 8
_SECONDS_TO_SAVE = 40
_PASSAGES_PER_COMMIT = 200


def first_pass(hub: Hub, task: Task) -> None:
    analysis_id = str(task.payload["analysis_id"])
    analysis = ANALYSES.get(hub.store, analysis_id)
    if analysis and _is_at(analysis, task):
        with Lease(hub, analysis_id) as lease:
            # Counted first, so that a video which kills its worker is given up too.
            analysis = lease.commit(partial(_count_try, hub, task))
            if analysis and _is_at(analysis, task):
                _Step.of(hub, lease, analysis).run()
        analysis = ANALYSES.get(hub.store, analysis_id)
    if analysis:
        go_on(hub, analysis)


def go_on(hub: Hub, analysis: Analysis) -> None:
    """What follows a saved step. A second delivery does it again, in case the first died."""
    if analysis.ended:
        return
    if analysis.draft is None:
        queue_first_pass(hub, analysis)
        return
    if analysis.status == "segmenting":
        hub.blobs.delete(temporary_key(analysis.id, ending.MEDIA))
        if analysis.version == 1:
            publish(hub, analysis.video.id)
    waves.advance(hub, analysis)


def _is_at(analysis: Analysis, task: Task) -> bool:
    return not analysis.ended and analysis.draft is None and analysis.step == task.payload["step"]


def _count_try(hub: Hub, task: Task, transaction: Transaction) -> Analysis | None:
    analysis = ANALYSES.get(transaction, str(task.payload["analysis_id"]))
    if analysis is None or not _is_at(analysis, task):
        return analysis
    due_at = hub.now() + hub.settings.stall_seconds
    tried = analysis.but(status="segmenting", tries=analysis.tries + 1, due_at=due_at)
    return ANALYSES.put(transaction, analysis.id, tried)


@dataclass
class _Step:
    hub: Hub
    lease: Lease
    analysis: Analysis
    tally: spending.Tally
    budget: Budget
    booked_usd: float = 0.0

    @classmethod
    def of(cls, hub: Hub, lease: Lease, analysis: Analysis) -> "_Step":
        tally = spending.Tally(analysis.cap_usd, analysis.usage, own_key=analysis.own_key)
        return cls(hub, lease, analysis, tally, _budget(tally))

    def run(self) -> None:
        if self.analysis.tries > MAX_TRIES:
            self._fail(Unavailable(f"The first pass did not finish in {MAX_TRIES} tries."))
            return
        try:
            self._work()
        except Busy:
            raise
        except Exception as error:
            may_pass = (
                isinstance(error, Unavailable | OutOfTime) and self.analysis.tries < MAX_TRIES
            )
            if isinstance(error, ClaimlineError) and not may_pass:
                self._fail(error)
                return
            self._record_spending()
            raise

    def _work(self) -> None:
        hub = self.hub
        work = load_blob(hub.blobs, self.analysis.checkpoint, Checkpoint)
        with (
            hub.engine_for(own_keys.key_of(hub, self.analysis)) as engine,
            media.on_disk(hub, self.analysis.id, work.media_url, self._unhurried()) as path,
        ):
            subject = self._subject(work, path, engine)
            if work.subject is None:
                work = Checkpoint(subject=subject, media_url=work.media_url)
                self._save(work, subject, moved_on=False)
            while True:
                work = work.but(first_pass=cut_next(subject, work.first_pass, engine, self.budget))
                if work.first_pass.done:
                    break
                self._save(work, subject, moved_on=True)
                # A file would have to be copied and uploaded again by the next task.
                if path is None or self.budget.remaining < FIRST_PASS_SECONDS / 2:
                    return
            draft = outline(subject, work.first_pass, engine, hub.policy, hub.clock())
            if path and hub.media_lab:
                draft = with_frames(draft, path, hub.media_lab, hub.blobs)
                for sha256 in {frame.sha256 for frame in draft.observed.frames}:
                    hub.blobs.write(frame_use_key(sha256, draft.video.id), [])
        self._save_draft(draft)

    def _unhurried(self) -> Budget:
        """Listening cannot be resumed, and one machine has no platform that would cut it off."""
        return self.budget if self.hub.is_cloud else Budget(math.inf, self.tally)

    def _subject(self, work: Checkpoint, path: Path | None, engine: Engine) -> VideoContent:
        hub = self.hub
        if work.listing:
            watches = engine.info.watches
            return from_listing(work.listing, hub.captions, self.budget, can_watch=watches)
        if work.subject:
            kept = work.subject.media
            return work.subject.but(
                video=work.subject.video.but(id=self.analysis.video.id),
                media=kept.but(path=path) if kept and path else kept,
            )
        filing = VIDEOS.get(hub.store, self.analysis.video.id)
        if path is None or filing is None:
            raise Unavailable("The analysis has lost its video.")
        video = with_details(self.analysis.video, filing.video).but(duration=None)
        subject = media.subject_of(hub, path, video, engine, self._unhurried())
        self.budget = self.budget if hub.is_cloud else _budget(self.tally)
        return subject

    def _save(self, work: Checkpoint, subject: VideoContent, *, moved_on: bool) -> None:
        step = self.analysis.step + moved_on
        # Named by the worker, so that one which has lost its lease overwrites nothing.
        key = temporary_key(self.analysis.id, f"step-{step}-{self.lease.holder}")
        save_blob(self.hub.blobs, key, work)
        video = subject.video.but(duration=subject.video.duration or work.first_pass.duration)

        def edit(transaction: Transaction, analysis: Analysis) -> Analysis:
            return self._priced(transaction, analysis, video.duration, strictly=True).but(
                video=without_details(video),
                checkpoint=key,
                step=step,
                tries=0 if moved_on else analysis.tries,
                reached=work.first_pass.reached,
            )

        self._commit(edit)

    def _save_draft(self, draft: Report) -> None:
        hub, analysis_id = self.hub, self.analysis.id
        video = without_details(draft.video)
        key = video_key(video.id, f"draft-{analysis_id}-{self.lease.holder}")
        save_blob(hub.blobs, key, draft.but(video=video))
        to_check = [passage for passage in draft.passages if passage.needs_check]
        for at in range(0, len(to_check), _PASSAGES_PER_COMMIT):
            self.lease.commit(partial(self._put, to_check[at : at + _PASSAGES_PER_COMMIT]))

        def edit(transaction: Transaction, analysis: Analysis) -> Analysis:
            analysis = self._priced(transaction, analysis, video.duration, strictly=False)
            analysis = waves.with_work(hub, analysis, [passage.id for passage in to_check])
            reached = video.duration or 0.0
            return analysis.but(video=video, draft=key, to_check=len(to_check), reached=reached)

        self._commit(edit, last=True)

    def _put(self, passages: list[Passage], transaction: Transaction) -> None:
        for passage in passages:
            checked = Checked(analysis_id=self.analysis.id, passage=passage)
            PASSAGES.put(transaction, passage_key(self.analysis.id, passage.id), checked)

    def _priced(
        self, transaction: Transaction, analysis: Analysis, seconds: float | None, *, strictly: bool
    ) -> Analysis:
        """Settle a charge that was a guess. Once the whole video is cut, take what there is."""
        if analysis.priced or seconds is None or analysis.account_id is None:
            return analysis
        credits = accounts.price(self.hub, seconds)
        if not strictly:
            balance = accounts.account(transaction, analysis.account_id).credits
            credits = min(credits, analysis.credits + balance)
        return accounts.charge(self.hub, transaction, analysis, credits).but(priced=True)

    def _commit(
        self, edit: Callable[[Transaction, Analysis], Analysis], *, last: bool = False
    ) -> None:
        """Every write also records what has been spent, whether or not it came to anything."""
        spent = self.tally.operator_usd

        def work(transaction: Transaction) -> Analysis:
            analysis = ANALYSES.get(transaction, self.analysis.id)
            if analysis is None or analysis.ended:
                raise Busy("The analysis was ended while this worker had it.")
            spending.book(transaction, self.hub.now(), spent=spent - self.booked_usd)
            changed = edit(transaction, analysis.but(usage=self.tally.used))
            return ANALYSES.put(transaction, analysis.id, changed)

        self.analysis, self.booked_usd = self.lease.commit(work, last=last), spent

    def _record_spending(self) -> None:
        self._commit(lambda _, analysis: analysis)

    def _fail(self, error: ClaimlineError) -> None:
        self._record_spending()
        self.lease.commit(lambda t: ending.fail_in(self.hub, t, self.analysis.id, error), last=True)
        ending.after_failure(self.hub, self.analysis.id, error)


def _budget(tally: spending.Tally) -> Budget:
    return Budget(FIRST_PASS_SECONDS - _SECONDS_TO_SAVE, tally)
