"""The verify_pass task: one passage, inside a strict time limit."""

import logging
from dataclasses import replace

from claimline.errors import EngineRefused, OverBudget, Unavailable
from claimline.hosted import own_keys, waves
from claimline.hosted.hub import Hub
from claimline.hosted.leases import Lease
from claimline.hosted.pages import SharedReader
from claimline.hosted.records import (
    ANALYSES,
    PASSAGES,
    VIDEOS,
    Analysis,
    Checked,
    passage_key,
    with_details,
)
from claimline.hosted.spending import Tally
from claimline.method.constants import VERIFY_PASS_SECONDS
from claimline.method.passage import Passage
from claimline.method.report import Video
from claimline.ports.budget import Budget
from claimline.ports.queue import Task
from claimline.ports.storage import Transaction

log = logging.getLogger(__name__)

_SECONDS_TO_SAVE = 10


def verify_pass(hub: Hub, task: Task) -> None:
    invocation = Budget(VERIFY_PASS_SECONDS - _SECONDS_TO_SAVE)
    analysis = ANALYSES.get(hub.store, str(task.payload["analysis_id"]))
    if analysis is None or analysis.status == "failed":
        return
    passage_id = str(task.payload["passage_id"])
    if task.payload["wave"] != analysis.wave or passage_id not in analysis.checking:
        # A second delivery. The first may have died before it did what comes next.
        waves.advance(hub, analysis)
        return
    key = passage_key(analysis.id, passage_id)
    with Lease(hub, key) as lease:
        before = PASSAGES.get(hub.store, key)
        filing = VIDEOS.get(hub.store, analysis.video.id)
        if before is None or filing is None:
            return
        if before.wave < analysis.wave:
            video = with_details(analysis.video, filing.video)
            seconds = min(invocation.remaining, analysis.ends_at - hub.now())
            after = _checked(hub, analysis, before.passage, video, seconds)
            lease.commit(lambda transaction: _save(transaction, key, before, after), last=True)
    waves.passage_ended(hub, analysis)


def _save(transaction: Transaction, key: str, before: Checked, after: Checked) -> None:
    # A moderator may have corrected the passage meanwhile.
    if PASSAGES.get(transaction, key) == before:
        PASSAGES.put(transaction, key, after)


def _checked(
    hub: Hub, analysis: Analysis, passage: Passage, video: Video, seconds: float
) -> Checked:
    tally = Tally(analysis.allowance_usd, own_key=analysis.own_key and not analysis.ended)
    result = Checked(
        analysis_id=analysis.id, passage=passage.but(check="out_of_time"), wave=analysis.wave
    )
    try:
        if seconds > 0:
            result = result.but(
                passage=_verify(hub, analysis, passage, video, Budget(seconds, tally))
            )
    except OverBudget:
        result = result.but(stopped="cost_cap")
    except EngineRefused as error:
        log.warning("The engine refused.", extra={"event": "engine_refused", "code": error.code})
        result = result.but(stopped="engine_refused")
    except Exception as error:
        # One passage that cannot be checked must not hold up the rest. Upkeep tries it again.
        log.error("A passage failed.", exc_info=not isinstance(error, Unavailable))
        result = result.but(passage=passage.but(check="search_unavailable"))
    return result.but(usage=tally.used, operator_usd=tally.operator_usd)


def _verify(
    hub: Hub, analysis: Analysis, passage: Passage, video: Video, budget: Budget
) -> Passage:
    verifier = hub.verifier
    if reader := verifier.reading.reader:
        verifier = verifier.reading_with(SharedReader(hub, analysis, reader))
    key = own_keys.key_of(hub, analysis)
    if key is None:
        return verifier.verify(passage, video, budget)
    with hub.engine_for(key) as engine:
        return replace(verifier, engine=engine).verify(passage, video, budget)
