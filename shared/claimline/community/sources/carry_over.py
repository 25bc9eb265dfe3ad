"""What a new analysis leaves to do: corrections to apply again, and sources to judge again."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from claimline.community.moderation.notices import undoings
from claimline.community.overlay import VideoFacts
from claimline.community.records import (
    ACTIONS,
    PENDING_CARRY_OVERS,
    SUGGESTIONS,
    Action,
    PendingCarryOver,
    SourceRecord,
)
from claimline.community.sources.checking import SourceChecker
from claimline.errors import ClaimlineError
from claimline.hosted.analyses.corrections import Corrections
from claimline.hosted.errors import NotFound
from claimline.hosted.reports.outlines import Outlines
from claimline.hosted.reports.publishing import Publishing
from claimline.hosted.storage.records import Now
from claimline.method.claims.carry_over import Anchor, Anchored
from claimline.method.constants import MINUTE
from claimline.method.ids import as_written
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report, Video
from claimline.method.rulings.amendments import amended
from claimline.ports.budget import Budget
from claimline.ports.evidence import NotASource
from claimline.ports.storage import Store

log = logging.getLogger(__name__)

_SECONDS = 90
_RETRY_AFTER = 10 * MINUTE


@dataclass(frozen=True, kw_only=True)
class CarryOver:
    store: Store
    now: Now
    outlines: Outlines
    corrections: Corrections
    publishing: Publishing
    checker: SourceChecker

    def run_due(self) -> None:
        budget = Budget(_SECONDS)
        for video_id, _ in list(
            PENDING_CARRY_OVERS.scan(self.store, [("due_at", "<=", self.now())])
        ):
            if budget.remaining <= 0:
                return
            PENDING_CARRY_OVERS.put(
                self.store, video_id, PendingCarryOver(due_at=self.now() + _RETRY_AFTER)
            )
            try:
                self._run(video_id, budget)
            except NotFound:
                PENDING_CARRY_OVERS.delete(self.store, video_id)
            except ClaimlineError as error:
                log.warning(
                    "Carrying over is put off.", extra={"event": "errand", "code": error.code}
                )

    def apply_amendments(self, video_id: str) -> None:
        """Write the moderators' edits into a video's stored passages, which are then checked again.

        Raises `Conflict` while the analysis is running.
        """
        outline = self.outlines.current(video_id)
        stored = VideoFacts.of(self.store, video_id)
        actions, undone = stored.unapplied(outline.version), undoings(stored.actions)
        standing = [action for action in actions if action.id not in undone]
        amendments = [action.amendment for action in standing if action.amendment]
        # A new correction has its passage checked again even if it changes nothing.
        asked = {a.amendment.passage_id for a in standing if a.amendment and not a.amended_version}
        for passage in outline.passages:
            if amended(passage, amendments) != passage or passage.id in asked:
                # Correcting a passage changes its repeats, so each is read as it now stands.
                now = next(
                    p for p in self.outlines.current(video_id).passages if p.id == passage.id
                )
                self.corrections.replace_passage(video_id, amended(now, amendments))
        if standing != actions:
            self._take_back(video_id, stored.actions)
        for action in actions:
            ACTIONS.change(
                self.store, action.id, lambda old: old.but(amended_version=outline.version)
            )

    def _take_back(self, video_id: str, actions: Sequence[Action]) -> None:
        """Revert undone edits: rebuild each edited passage from its first cut and the edits that
        still stand.
        """
        undone = undoings(actions)
        every = [a.amendment for a in actions if a.amendment]
        standing = [a.amendment for a in actions if a.amendment and a.id not in undone]
        for first in self.corrections.first_cut(video_id):
            if all(amended(first, [each]) == first for each in every):
                continue
            wanted = amended(first, standing)
            now = next(p for p in self.outlines.current(video_id).passages if p.id == first.id)
            if (Anchor.of(now), now.kind) != (Anchor.of(wanted), wanted.kind):
                self.corrections.replace_passage(video_id, wanted.but(repeat_of=now.repeat_of))

    def _run(self, video_id: str, budget: Budget) -> None:
        self.apply_amendments(video_id)
        stored = VideoFacts.of(self.store, video_id)
        report = stored.laid_over(self.outlines.current(video_id))
        if self._judge_unplaced(stored, report, budget):
            # If a still newer analysis has left more to do, publishing asks for this again.
            PENDING_CARRY_OVERS.delete(self.store, video_id)
        self.publishing.publish(video_id)

    def _judge_unplaced(self, stored: VideoFacts, report: Report, budget: Budget) -> bool:
        """Judge each community source that fits no passage against the likely ones, and return
        False if some are left.

        One page that is down does not hold up the others.
        """
        finished = True
        for kept, passages in stored.to_judge_again(report):
            self.checker.refuse_unless_open()
            try:
                budget.timeout()
                self._judge_again(kept, passages, report.video)
            except ClaimlineError:
                finished = False
        return finished

    def _judge_again(self, kept: SourceRecord, passages: Sequence[Passage], video: Video) -> None:
        was = kept.source
        for passage in passages:
            try:
                source = self.checker.examine(was.url, passage, video)
            except NotASource:
                source = None
            if source and (source.work, source.stance) == (was.work, was.stance):
                judged = Anchored(anchor=Anchor.of(passage), source=source.but(id=was.id))
                SUGGESTIONS.change(self.store, was.id, partial(_also_for, judged, self.now()))
                return
            SUGGESTIONS.change(self.store, was.id, partial(_not_for, passage))


def _also_for(judged: Anchored, now: float, kept: SourceRecord) -> SourceRecord:
    return kept.but(judged=(*kept.judged, judged), at=now)


def _not_for(passage: Passage, kept: SourceRecord) -> SourceRecord:
    return kept.but(refused_for=(*kept.refused_for, as_written(passage.claim or "")))
