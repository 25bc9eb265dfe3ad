"""Measuring speakers and earlier checks on transcripts whose sentences have labels."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from claimline.errors import BadInput
from claimline.evidence.urls import canonical_url
from claimline.method.model import Model
from claimline.method.report.report import Report
from claimline.tools.evaluation import Proportion
from claimline.tools.talk_evaluation import passages_saying


class Said(Model):
    event: str
    """The transcript's file name, without its ending."""
    speaker: str
    text: str
    url: str
    """Of a fact-check that the sentence repeats."""


class DebateFigures(Model):
    task: Literal["debates"] = "debates"
    transcripts: int
    speaker: Proportion
    """Of the labelled sentences of those transcripts. One that was not found counts as wrong."""
    recall: Proportion
    """Those for which a labelled check is among the checks offered."""
    precision: Proportion
    """The same, of those that got an offer."""


def read_said(text: str, path: Path) -> list[Said]:
    try:
        return [Said.model_validate_json(line) for line in text.split("\n") if line.strip()]
    except ValidationError:
        why = f'{path}: each line needs an "event", a "speaker", a "text" and a "url".'
        raise BadInput(why, code="broken_line") from None


def measure_debates(
    said: Sequence[Said], folder: Path, outline: Callable[[Path], Report]
) -> DebateFigures:
    """Measure how well speakers and earlier checks are found for labelled sentences.

    Events with no transcript in `folder` are left out.
    """
    events = {each.event for each in said}
    files = [file for file in sorted(folder.iterdir()) if file.stem in events]
    if not files:
        raise BadInput(f"{folder} holds no transcript that is named after an event.")
    results = [
        result
        for file in files
        for result in _results(outline(file), [s for s in said if s.event == file.stem])
    ]
    spoke, offered, right = map(sum, zip(*results, strict=True))
    return DebateFigures(
        transcripts=len(files),
        speaker=Proportion.of(spoke, len(results)),
        recall=Proportion.of(right, len(results)),
        precision=Proportion.of(right, offered),
    )


def _results(report: Report, said: Sequence[Said]) -> Iterator[tuple[bool, bool, bool]]:
    """Yield for each labelled sentence whether its speaker was found, a check was offered, and the
    right one was.

    A sentence that repeats two checks counts once.
    """
    wanted: dict[tuple[str, str], set[str | None]] = {}
    for each in said:
        wanted.setdefault((each.speaker, each.text), set()).add(canonical_url(each.url))
    saying = passages_saying(report)
    for (speaker, text), urls in wanted.items():
        places = list(saying(text))
        # Two people may say the same words; the label is then for one of the places.
        theirs = [p for p in places if {each.speaker for each in p} == {speaker}]
        passages = next(iter(theirs or places), [])
        offers = {canonical_url(check.url) for p in passages for check in p.checked_before}
        yield bool(theirs), bool(offers), bool(offers & urls)
