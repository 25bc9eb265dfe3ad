"""Checking many inputs: files, folders, playlists and channels. One that fails stops no other."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from claimline.errors import BadInput, ClaimlineError, EngineRefused, NotConfigured
from claimline.inputs.links import collection_in, watch_url
from claimline.method.report.batch import Batch, Failure, recurring
from claimline.method.report.occasion import Occasion
from claimline.method.report.report import Report
from claimline.method.text import clock, counted, listed
from claimline.pipeline.check import Stopped, check_input, stored_report
from claimline.pipeline.first_pass.loading import Parts, Progress, opened
from claimline.pipeline.plan import Plan, plan_for
from claimline.ports.budget import Budget

log = logging.getLogger(__name__)

Given = str | os.PathLike[str]

_LISTING_SECONDS = 120
# What lies beside recordings, and what we write ourselves.
_NO_INPUTS = frozenset(".csv .gif .html .jpeg .jpg .jsonl .pdf .png .toml .webp .xlsx .zip".split())


def is_many(given: Given) -> bool:
    """Return whether an input is a folder, a playlist or a channel."""
    return os.path.isdir(given) or (isinstance(given, str) and collection_in(given) is not None)  # noqa: PTH112


def check_inputs(
    inputs: Iterable[Given], parts: Parts, progress: Progress, occasion: Occasion, *, again: bool
) -> Batch:
    """Check each input, and return the reports, the failures and the claims that recur.

    A second run takes finished reports from the store, and so resumes.
    """
    failed: list[Failure] = []

    def attempt(given: Given, step: Callable[[Given], None]) -> None:
        try:
            step(given)
        except Exception as error:
            failed.append(Failure(input=os.fspath(given), reason=_reason_for(error)))

    each: list[Given] = []
    plans: dict[Given, Plan | None] = {}
    reports: dict[str, Report] = {}
    refusals: list[ClaimlineError] = []

    def price(given: Given) -> None:
        with opened(given, parts, progress, occasion) as source:
            done = not again and stored_report(source)
            plans[given] = None if done else plan_for(source, None, None)

    def check(given: Given) -> None:
        if refusals:
            raise refusals[0]
        try:
            with opened(given, parts, progress, occasion) as source:
                report = check_input(source, None, again=again)
        except Stopped as error:
            reports.setdefault(error.report.video.id, error.report)
            raise
        except EngineRefused as error:
            # A bad key or a spent quota: every other input would meet it too.
            refusals.append(error)
            raise
        reports.setdefault(report.video.id, report)

    for given in inputs:
        attempt(given, lambda given: each.extend(_within(given, parts)))
    for given in dict.fromkeys(each):
        attempt(given, price)
    if plans:
        log.info(_cost(list(plans.values())))
        # A fault of the set-up is no fault of any input, so it is raised.
        parts.ready_verifier(progress)
    for number, given in enumerate(plans):
        progress("Checking the videos", number, len(plans))
        attempt(given, check)
    found = tuple(reports.values())
    return Batch(reports=found, failed=tuple(failed), recurring=recurring(found))


def _reason_for(error: Exception) -> str:
    if isinstance(error, ClaimlineError | OSError):
        return str(error)
    # Only our own messages are known to hold no key.
    log.debug("An input failed.", exc_info=error)
    return f"It could not be checked: unexpected {type(error).__name__}."


def _within(given: Given, parts: Parts) -> Iterator[Given]:
    if isinstance(given, str) and (collection := collection_in(given)):
        if parts.general.offline:
            raise NotConfigured("A playlist or a channel needs the network. Drop --offline.")
        yield from map(watch_url, parts.playlists.videos(collection, Budget(_LISTING_SECONDS)))
    elif is_many(given):
        yield from _files_in(Path(given), parts)
    else:
        yield given


def _files_in(folder: Path, parts: Parts) -> list[Path]:
    ours = [each.resolve() for each in (parts.general.library, parts.general.data_dir) if each]
    ours = [each for each in ours if each != folder.resolve()]
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(map(path.resolve().is_relative_to, ours))
        if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    if others := sorted({path.suffix.lower() for path in files} & _NO_INPUTS):
        log.info("In %s, files that end in %s are passed over.", folder, listed(others))
    if not (inputs := [path for path in files if path.suffix.lower() not in _NO_INPUTS]):
        raise BadInput(f"{folder} holds no caption or media file.")
    return inputs


def _cost(plans: list[Plan | None]) -> str:
    new = [plan for plan in plans if plan]
    usd = sum(plan.estimated_cost_usd or 0 for plan in new)
    length = clock(sum(plan.duration or 0 for plan in new))
    said = [
        f"To check: {counted(len(new), 'video')}, {length} in all.",
        f"Model cost: about ${usd:.2f}." if usd else "Model cost: none.",
    ]
    if unknown := sum(not plan.duration for plan in new):
        said.append(f"That leaves out {unknown} of unknown length.")
    if done := len(plans) - len(new):
        said.append(f"Checked before, and free: {done}.")
    return " ".join(said)
