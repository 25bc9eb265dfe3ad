"""What a new cut leaves to do: corrections to apply again, and sources to judge again."""

import logging
from collections.abc import Sequence
from functools import partial

from claimline.community import checking
from claimline.community.facts import Stored
from claimline.community.records import ACTIONS, ERRANDS, SUGGESTIONS, Errand, KeptSource
from claimline.errors import ClaimlineError
from claimline.hosted.corrections import replace_passage
from claimline.hosted.errors import NotFound
from claimline.hosted.hub import Hub
from claimline.hosted.publishing import current_draft, publish
from claimline.method.amendments import amended
from claimline.method.carry_over import Anchor, Anchored
from claimline.method.constants import MINUTE
from claimline.method.ids import claim_key
from claimline.method.passage import Passage
from claimline.method.report import Report, Video
from claimline.ports.budget import Budget
from claimline.ports.evidence import NotASource

log = logging.getLogger(__name__)

_SECONDS = 90
_RETRY_AFTER = 10 * MINUTE


def run_errands(hub: Hub) -> None:
    budget = Budget(_SECONDS)
    for video_id, _ in list(ERRANDS.scan(hub.store, [("due_at", "<=", hub.now())])):
        if budget.remaining <= 0:
            return
        ERRANDS.put(hub.store, video_id, Errand(due_at=hub.now() + _RETRY_AFTER))
        try:
            _run(hub, video_id, budget)
        except NotFound:
            ERRANDS.delete(hub.store, video_id)
        except ClaimlineError as error:
            log.warning("An errand is put off.", extra={"event": "errand", "code": error.code})


def apply_amendments(hub: Hub, video_id: str) -> None:
    """Write them into the analysis's own passages, which are then checked again.

    Raises `Conflict` while the analysis is running.
    """
    draft = current_draft(hub, video_id)
    actions = Stored.of(hub, video_id).unapplied(draft.version)
    amendments = [action.amendment for action in actions if action.amendment]
    # A new correction has its passage checked again even if it changes nothing.
    asked = {a.amendment.passage_id for a in actions if a.amendment and not a.amended_version}
    for passage in draft.passages:
        if amended(passage, amendments) != passage or passage.id in asked:
            # Correcting a passage changes its repeats, so each is read as it now stands.
            now = next(p for p in current_draft(hub, video_id).passages if p.id == passage.id)
            replace_passage(hub, video_id, amended(now, amendments))
    for action in actions:
        ACTIONS.change(hub.store, action.id, lambda old: old.but(amended_version=draft.version))


def _run(hub: Hub, video_id: str, budget: Budget) -> None:
    apply_amendments(hub, video_id)
    stored = Stored.of(hub, video_id)
    report = stored.laid_over(current_draft(hub, video_id))
    if _judge_strays(hub, stored, report, budget):
        # If a still newer cut has left more to do, publishing notes the errand again.
        ERRANDS.delete(hub.store, video_id)
    publish(hub, video_id)


def _judge_strays(hub: Hub, stored: Stored, report: Report, budget: Budget) -> bool:
    """False if some are left. One page that is down does not hold up the others."""
    finished = True
    for kept, passages in stored.to_judge_again(report):
        checking.refuse_unless_open(hub)
        try:
            budget.timeout()
            _judge_again(hub, kept, passages, report.video)
        except ClaimlineError:
            finished = False
    return finished


def _judge_again(hub: Hub, kept: KeptSource, passages: Sequence[Passage], video: Video) -> None:
    was = kept.source
    for passage in passages:
        try:
            source = checking.examine(hub, was.url, passage, video)
        except NotASource:
            source = None
        if source and (source.work, source.stance) == (was.work, was.stance):
            judged = Anchored(anchor=Anchor.of(passage), source=source.but(id=was.id))
            SUGGESTIONS.change(hub.store, was.id, partial(_also_for, judged, hub.now()))
            return
        SUGGESTIONS.change(hub.store, was.id, partial(_not_for, passage))


def _also_for(judged: Anchored, now: float, kept: KeptSource) -> KeptSource:
    return kept.but(judged=(*kept.judged, judged), at=now)


def _not_for(passage: Passage, kept: KeptSource) -> KeptSource:
    return kept.but(refused_for=(*kept.refused_for, claim_key(passage.claim or "")))
