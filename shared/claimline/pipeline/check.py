"""A whole analysis in one process, as the command line runs it: stored, and resumable."""

import json
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from pydantic import ValidationError

from claimline.errors import EngineRefused, NotConfigured, OverBudget
from claimline.method.conclude import conclude
from claimline.method.constants import FIRST_PASS_SECONDS, SECOND_PASS_SECONDS, VERIFY_PASS_SECONDS
from claimline.method.model import Model
from claimline.method.passage import Passage
from claimline.method.report import Report, Usage
from claimline.pipeline.content import VideoContent
from claimline.pipeline.first_pass import FirstPass, FirstPassFailed, cut_next
from claimline.pipeline.outline import outline
from claimline.pipeline.reading import OnceReader
from claimline.pipeline.second_pass import Verifier
from claimline.ports.budget import Budget, Meter
from claimline.ports.engine import Engine
from claimline.ports.storage import Blobs, read_blob

FORMAT = 1
_SAVE_EVERY_SECONDS = 10
_THREADS = 8
# Longer than a cloud task has: room to wait out a free key's limit, or for a slow local server.
_PASSAGE_SECONDS = 4 * VERIFY_PASS_SECONDS

Progress = Callable[[str, float, float | None], None]
"""Told a step's name, how much of it is done, and of how much."""


class Run(Model):
    """One analysis, as far as it has got."""

    format: int = FORMAT
    subject: VideoContent
    first_pass: FirstPass = FirstPass()
    draft: Report | None = None
    usage: Usage = Usage()
    stopped: str | None = None
    """Why the last try ended early, if it was not an outage."""

    @property
    def final(self) -> bool:
        return self.draft is not None and not any(p.needs_check for p in self.draft.passages)

    @property
    def outlined(self) -> Report:
        """The draft, for callers that come after the first pass."""
        if self.draft is None:
            raise FirstPassFailed("The first pass has not finished.")
        return self.draft

    def report(self) -> Report:
        notes = (*self.outlined.notes, *filter(None, [self.stopped]))
        return conclude(self.outlined.but(status="complete", usage=self.usage, notes=notes))


@dataclass(frozen=True)
class RunStore:
    """Where one analysis is kept. Work in hand lies beside the last report, and cannot harm it."""

    blobs: Blobs
    key: str

    def load(self, *, again: bool = False) -> Run | None:
        """The finished run, or else the one in hand. `again` passes over a finished one."""
        finished = None if again else self._read(self._finished)
        return finished or self._read(self._in_hand)

    def save(self, run: Run) -> Run:
        name = self._finished if run.final else self._in_hand
        self.blobs.write(name, [run.model_dump_json().encode()])
        if run.final:
            self.blobs.delete(self._in_hand)
        return run

    def _read(self, name: str) -> Run | None:
        """None also for a damaged one, which can be worked out again."""
        try:
            stored = json.loads(read_blob(self.blobs, name) or b"")
            if stored["format"] > FORMAT:
                raise NotConfigured("A newer Claimline stored this report. Upgrade to read it.")
            return Run.model_validate(stored)
        except (ValueError, KeyError, TypeError, ValidationError):
            return None

    @property
    def _finished(self) -> str:
        return f"checks/{self.key}.json"

    @property
    def _in_hand(self) -> str:
        return f"checks/{self.key}.unfinished.json"


@dataclass(frozen=True)
class Checker:
    verifier: Verifier
    run_store: RunStore
    cost_cap_usd: float
    progress: Progress

    def first_pass(self, run: Run) -> Run:
        """Each window is saved, so an error or Ctrl-C costs at most the one in hand."""
        engine, meter = self.verifier.engine, Meter(self.cost_cap_usd, run.usage)
        seconds, attempt = time_limit(engine, FIRST_PASS_SECONDS), run.first_pass.attempt
        budget = Budget(seconds, meter)
        while not run.first_pass.done:
            self.progress("Finding claims", run.first_pass.reached, run.subject.video.duration)
            # Each window has a deadline of its own, which a second attempt does not renew.
            if run.first_pass.attempt == attempt:
                budget = Budget(seconds, meter)
            attempt = run.first_pass.attempt
            try:
                run = run.but(first_pass=cut_next(run.subject, run.first_pass, engine, budget))
            except FirstPassFailed:
                # The next try starts afresh, with two attempts of its own.
                run, meter = Run(subject=run.subject), Meter()
                raise
            finally:
                run = self.run_store.save(run.but(usage=meter.used))
        self.progress("Finding claims", 1, 1)
        reading = self.verifier.reading
        draft = outline(run.subject, run.first_pass, engine, reading.policy, reading.clock())
        return run.but(draft=draft)

    def second_pass(self, run: Run) -> Run:
        """Checks the passages that still need it, side by side."""
        draft, meter = run.outlined, Meter(self.cost_cap_usd, run.usage)
        whole = Budget(time_limit(self.verifier.engine, SECOND_PASS_SECONDS), meter)
        reader = self.verifier.reading.reader
        verifier = self.verifier.reading_with(OnceReader(reader)) if reader else self.verifier
        passages = {passage.id: passage for passage in draft.passages}
        waiting = [passage for passage in draft.passages if passage.needs_check]
        stops: list[str] = []

        def verify(passage: Passage) -> Passage:
            try:
                if not stops and whole.remaining > 0:
                    budget = whole.within(time_limit(self.verifier.engine, _PASSAGE_SECONDS))
                    return verifier.verify(passage, draft.video, budget)
            except (EngineRefused, OverBudget) as error:
                stops.append(str(error))
            return passage.but(check="out_of_time")

        def save() -> Run:
            checked = draft.but(passages=tuple(passages.values()))
            stopped = next(iter(stops), None)
            return self.run_store.save(run.but(draft=checked, usage=meter.used, stopped=stopped))

        pool, saved_at = ThreadPoolExecutor(_THREADS), -math.inf
        try:
            futures = [pool.submit(verify, passage) for passage in waiting]
            self.progress("Checking claims", 0, len(waiting))
            for count, future in enumerate(as_completed(futures), start=1):
                passages[future.result().id] = future.result()
                self.progress("Checking claims", count, len(waiting))
                if time.monotonic() - saved_at > _SAVE_EVERY_SECONDS:
                    save()
                    saved_at = time.monotonic()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            finished = save()
        return finished


def time_limit(engine: Engine, seconds: float) -> float:
    """None for the local engine: it costs nothing, and its first call includes a download."""
    return math.inf if engine.info.small_judge else seconds
