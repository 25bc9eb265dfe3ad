"""A whole analysis in one process, as the command line runs it: stored, and resumable."""

import logging
import math
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from claimline.errors import BadInput, ClaimlineError
from claimline.inputs.links import YouTubeLink
from claimline.method.claims.revision import compared_with
from claimline.method.claims.timeline import length_changed
from claimline.method.claims.versions import Wording
from claimline.method.ids import digest
from claimline.method.messages import message
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.scoring.conclude import conclude
from claimline.pipeline.editing.kept_rulings import KeptRulings
from claimline.pipeline.editing.lapsing import on_todays_sources, rests_on_sources
from claimline.pipeline.first_pass.content import described
from claimline.pipeline.first_pass.cutting import FirstPassFailed, cut_next
from claimline.pipeline.first_pass.earlier_checks import with_earlier_checks
from claimline.pipeline.first_pass.loading import OpenInput, Progress
from claimline.pipeline.first_pass.observe import with_frames
from claimline.pipeline.first_pass.outline import make_outline
from claimline.pipeline.first_pass.same_claim_checked import SameClaimJudge
from claimline.pipeline.inputs import MediaAddress, MediaFile
from claimline.pipeline.policy import check_passage, limits
from claimline.pipeline.runs import Run, RunStore
from claimline.pipeline.second_pass.own_documents import apart_from
from claimline.pipeline.second_pass.reading import OnceReader
from claimline.pipeline.second_pass.reuse import Reuse
from claimline.pipeline.second_pass.revising import EarlierResult, unchanged
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget, Meter
from claimline.ports.engine import Engine

log = logging.getLogger(__name__)

_SAVE_EVERY_SECONDS = 10
_THREADS = 8


class Stopped(ClaimlineError):
    """A spent quota, a refusal or the cost cap ended the second pass. The work done is kept."""

    code = "stopped"
    report: Report
    """As far as it got."""


def check_input(
    source: OpenInput,
    description: str | None,
    *,
    again: bool,
    resume: bool = True,
    old: Report | None = None,
) -> Report:
    """Check one input and return its report, using a stored report or unfinished work if there is
    any.

    `old` is the report of its last version, to compare with.
    """
    parts = source.parts
    store = _run_store(source, description)
    run = store.load(again=again) if resume else None
    if run is not None and run.final:
        log.info("This was checked before: here is the stored report. Add --again for a new one.")
        return _as_of_today(run.report(), source, old)
    if run is None:
        content = source.content()
        run = Run(subject=content if description is None else described(content, description))
    verifier = parts.ready_verifier(source.progress)
    reuse = replace(parts.own_reuse, afresh=again)
    checker = Checker(
        verifier=verifier,
        run_store=store,
        cost_cap_usd=parts.general.cost_cap_usd,
        progress=source.progress,
        reuse=reuse,
        total=parts.total,
    )
    run = run if run.outline else _outlined(run, source, checker)
    # Anyone may have edited `old`, so it only names the stored check to take results from.
    last = _run_store(source, description, old.video.id).load() if old and not again else None
    run = checker.second_pass(run, last.outline if last else None)
    report = _as_of_today(run.report(), source, old)
    if run.stopped:
        stopped = Stopped(f"{run.stopped} The report is kept; run this again to finish it.")
        stopped.report = report
        raise stopped
    if not run.final and verifier.providers:
        log.warning("Some claims could not be checked this time. Run this again to finish them.")
    return report


def stored_report(source: OpenInput) -> Report | None:
    """Return the report of a finished check, or None. Does no checking."""
    run = _run_store(source, None).load()
    return _as_of_today(run.report(), source) if run is not None and run.final else None


def _run_store(source: OpenInput, description: str | None, video_id: str = "") -> RunStore:
    """Return the store for this input's check, keyed by the engine, library, publishers and options
    in use.
    """
    parts, name = source.parts, video_id or source.id
    return RunStore(parts.blobs, digest(name, parts.fingerprint, description, *source.occasion.key))


def outline_of(source: OpenInput) -> Report:
    """Run the first pass afresh and return its outline, with no claim checked."""
    parts = source.parts
    verifier, cap = parts.ready_verifier(source.progress), parts.general.cost_cap_usd
    checker = Checker(
        verifier=verifier,
        run_store=_run_store(source, None),
        cost_cap_usd=cap,
        progress=source.progress,
    )
    return _outlined(Run(subject=source.content()), source, checker).outlined


def _outlined(run: Run, source: OpenInput, checker: "Checker") -> Run:
    run = _first_pass(run, source, checker)
    parts, engine = source.parts, checker.verifier.engine
    meter = Meter(checker.cost_cap_usd, run.usage, checker.total)
    judge = SameClaimJudge(engine, Budget(limits(engine).window, meter))
    outline = with_earlier_checks(run.outlined, parts.archive, own_documents=True, judge=judge)
    setup = parts.fingerprint if source.is_a_draft else None
    return run.but(outline=outline.but(setup=setup), usage=meter.used)


def _first_pass(run: Run, source: OpenInput, checker: "Checker") -> Run:
    if not isinstance(source.input, MediaFile | MediaAddress):
        return checker.first_pass(run)
    parts = source.parts
    try:
        run = checker.first_pass(run.but(subject=source.here(run.subject)))
    finally:
        parts.delete_uploads()
    return run.but(
        outline=with_frames(run.outlined, source.media_path, parts.media_lab, parts.blobs)
    )


def _as_of_today(report: Report, source: OpenInput, old: Report | None = None) -> Report:
    """Bring a stored report up to date with later rulings, a renamed file or a trimmed video."""
    kept = KeptRulings(source.parts.blobs)
    report = kept.passed_on(old, report) if old else kept.laid_over(report)
    if rests_on_sources(report):
        report = _with_rulings_of_today(report, source)
    if left_out := source.parts.left_out:
        report = conclude(report.but(left_out=left_out))
    if old:
        report = conclude(compared_with(report, old))
    if not isinstance(source.input, YouTubeLink):
        return report.but(video=report.video.but(title=source.title or report.video.title))
    try:
        return conclude(report.but(out_of_date=length_changed(report.video, source.listing.video)))
    except BadInput as error:
        # The video has gone, or the key is refused: neither takes away a report that was paid for.
        note = message(
            "not_looked_up", "The video could not be looked up again. {why}", why=str(error)
        )
        return conclude(report.but(notes=(*report.notes, note)))


def _with_rulings_of_today(report: Report, source: OpenInput) -> Report:
    parts = source.parts
    verifier = apart_from(Wording.of(report), parts.ready_verifier(source.progress))
    meter = Meter(parts.general.cost_cap_usd, total=parts.total)

    def research(passage: Passage, budget: Budget) -> Passage:
        return parts.own_reuse.verify(verifier, passage, report.video, budget)

    def check(passage: Passage) -> Passage:
        budget = Budget(limits(verifier.engine).passage, meter)
        return check_passage(passage, budget, research).passage

    return on_todays_sources(report, verifier.reading, check)


@dataclass(frozen=True, kw_only=True)
class Checker:
    verifier: Verifier
    run_store: RunStore
    cost_cap_usd: float
    progress: Progress
    reuse: Reuse | None = None
    total: Meter | None = None

    def first_pass(self, run: Run) -> Run:
        """Cut the input into passages and make the outline.

        Each window is saved, so an error or Ctrl-C costs at most the one in hand.
        """
        engine, meter = self.verifier.engine, Meter(self.cost_cap_usd, run.usage, self.total)
        seconds, attempt = limits(engine).window, run.first_pass.attempt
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
        outline = make_outline(run.subject, run.first_pass, engine, reading.policy, reading.clock())
        return run.but(outline=outline)

    def second_pass(self, run: Run, last: Report | None = None) -> Run:
        """Check the passages that still need it, side by side, unless `last` has their results."""
        outline, meter = run.outlined, Meter(self.cost_cap_usd, run.usage, self.total)
        limit = limits(self.verifier.engine)
        whole = Budget(limit.second_pass, meter)
        reader = self.verifier.reading.reader
        verifier = self.verifier.reading_with(OnceReader(reader)) if reader else self.verifier
        verifier = apart_from(Wording.of(outline), verifier)
        earlier = unchanged(last, outline) if last else {}
        passages = {passage.id: passage for passage in outline.passages}
        waiting = [passage for passage in outline.passages if passage.unfinished]
        stops: list[ClaimlineError] = []

        def research(passage: Passage, budget: Budget) -> Passage:
            if last and passage.id in earlier:
                result = EarlierResult(earlier[passage.id], last.analysed_at.date())
                if carried := result.given_to(passage, outline.video.id, verifier):
                    return carried
            if self.reuse:
                return self.reuse.verify(verifier, passage, outline.video, budget)
            return verifier.verify(passage, outline.video, budget)

        def verify(passage: Passage) -> Passage:
            budget = whole.within(0 if stops else limit.passage)
            checked, stop = check_passage(passage, budget, research)
            stops.extend(filter(None, [stop]))
            return checked

        def save() -> Run:
            checked = outline.but(passages=tuple(passages.values()))
            stopped = str(stops[0]) if stops else None
            return self.run_store.save(run.but(outline=checked, usage=meter.used, stopped=stopped))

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
        if stops and isinstance(stops[0], BadInput):
            raise stops[0]  # A second run would not help until the user has mended it.
        return finished


def time_limit(engine: Engine, seconds: float) -> float:
    """Return `seconds`, or infinity for the local engine, which costs nothing and may have to
    download its models.
    """
    return math.inf if engine.info.runs_here else seconds
