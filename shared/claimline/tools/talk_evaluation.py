"""Measuring a whole check on a talk whose claims have labels, and where each claim was lost."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import AliasChoices, Field, ValidationError, field_validator

from claimline.errors import BadInput
from claimline.language.text import words
from claimline.method.claims.same_claim import claim_key
from claimline.method.model import Model
from claimline.method.report.passage import Colour, Passage, Statement
from claimline.method.report.report import EngineInfo, Report
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Finding, JudgeRequest, Window, WindowResult
from claimline.tools.evaluation import LabelFigures, Proportion, figures_for

COLOURS: dict[str, Colour] = {"true": "green", "false": "orange"}


class LabelledClaim(Model):
    claim: str = Field(validation_alias=AliasChoices("claim", "text"))
    label: Literal["true", "false", "unknown", "none"]
    """`unknown` is a claim that the library does not decide, and `none` is no claim."""
    page: str | None = None
    """The title of the page that decides it."""
    evidence: tuple[str, ...] = ()
    """The sentences that decide it."""

    @field_validator("label", mode="before")
    @classmethod
    def _in_any_spelling(cls, label: object) -> str:
        return str(label).strip().lower()


class ClaimResult(Model):
    claim: str
    checked_as: tuple[str, ...]
    """The claims that the check made of it."""
    label: str
    colour: Colour
    shown: bool
    """A deciding sentence is in a receipt, or among the nearest."""
    outcome: str
    """`right`, `rightly_grey`, `wrong_colour`, or where it was lost, as `vetoed:figures`."""


class TalkFigures(Model):
    task: Literal["talk"] = "talk"
    engine: str
    model: str
    labels: dict[str, LabelFigures]
    shown: Proportion
    """Of the true and false claims."""
    mistaken_for_claims: Proportion
    """Of the lines that are labelled as no claim."""
    offered: Proportion
    """The talk's claims that were offered an earlier check."""
    outcomes: dict[str, int]
    claims: tuple[ClaimResult, ...]


class RecordingEngine:
    """Wraps an engine, and records what its judge was shown and answered."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.judged: dict[str, tuple[JudgeRequest, tuple[Finding, ...]]] = {}

    def judge(self, case: JudgeRequest, budget: Budget) -> tuple[Finding, ...]:
        findings = self._engine.judge(case, budget)
        self.judged[claim_key(case.claim, case.context)] = case, findings
        return findings

    @property
    def info(self) -> EngineInfo:
        return self._engine.info

    @property
    def window_seconds(self) -> float:
        return self._engine.window_seconds

    def cut(self, window: Window, budget: Budget) -> WindowResult:
        return self._engine.cut(window, budget)

    def claims_at(self, window: Window, budget: Budget) -> tuple[Statement, ...]:
        return self._engine.claims_at(window, budget)

    def require_language(self, claim: str) -> None:
        self._engine.require_language(claim)

    def estimate_usd(self, seconds: float, *, watching: bool) -> float:
        return self._engine.estimate_usd(seconds, watching=watching)

    def close(self) -> None:
        self._engine.close()


def read_labels(text: str, path: Path) -> list[LabelledClaim]:
    found = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if line.strip():
                found.append(LabelledClaim.model_validate_json(line))
        except ValidationError:
            raise BadInput(
                f'{path}, line {number}: it needs a "claim", and a "label" of true, false, '
                "unknown or none.",
                code="broken_line",
            ) from None
    return found


def measure_talk(
    report: Report, labelled: Sequence[LabelledClaim], engine: RecordingEngine
) -> TalkFigures:
    """Compare a talk's report with the labels of its claims.

    Labelled claims that the talk does not speak are left out.
    """
    results = tuple(
        _result(claim, passages, engine) for claim, passages in _spoken(report, labelled)
    )
    if not results:
        raise BadInput("The talk speaks none of the labelled claims word for word.")
    pairs = [(COLOURS.get(result.label), result.colour) for result in results]
    decided = [result for result in results if result.label in COLOURS]
    others = [result for result in results if result.label == "none"]
    claims = [passage for passage in report.passages if passage.checkable]
    return TalkFigures(
        engine=report.engine.name,
        model=report.engine.model,
        labels={colour: figures_for(colour, pairs) for colour in COLOURS.values()},
        shown=Proportion.of(sum(result.shown for result in decided), len(decided)),
        mistaken_for_claims=Proportion.of(sum(bool(r.checked_as) for r in others), len(others)),
        offered=Proportion.of(sum(bool(p.checked_before) for p in claims), len(claims)),
        outcomes=dict(Counter(result.outcome for result in results).most_common()),
        claims=results,
    )


def _letters(text: str) -> str:
    """Reduce a text to its lower-case letters and digits."""
    return "".join(filter(str.isalnum, "".join(words(text))))


def passages_saying(report: Report) -> Callable[[str], Iterator[list[Passage]]]:
    """Return a function that finds each place where a talk says a text, and yields the passages
    there.
    """
    transcript = "".join(_letters(segment.text) for segment in report.observed.segments)
    places, reached = [], 0
    for passage in report.passages:
        quote = _letters(passage.quote)
        if quote and (start := transcript.find(quote, reached)) >= 0:
            reached = start
            places.append((start, start + len(quote), passage))

    def saying(text: str) -> Iterator[list[Passage]]:
        said = _letters(text)
        for first, last in (found.span() for found in re.finditer(said or "(?!)", transcript)):
            yield [
                passage
                for start, end, passage in places
                if 2 * (min(end, last) - max(start, first)) > min(end - start, len(said))
            ]

    return saying


def _spoken(
    report: Report, labelled: Sequence[LabelledClaim]
) -> Iterator[tuple[LabelledClaim, list[Passage]]]:
    saying = passages_saying(report)
    for claim in labelled:
        if (passages := next(saying(claim.claim), None)) is not None:
            yield claim, [passage for passage in passages if passage.checkable]


def _result(claim: LabelledClaim, passages: list[Passage], engine: RecordingEngine) -> ClaimResult:
    """Compare a labelled claim with the colour that its passages got, and say at which step it was
    lost if it is grey.

    One false part makes a claim orange. Any green part counts, for it or against it.
    """
    colours = {passage.colour for passage in passages}
    colour: Colour = "orange" if "orange" in colours else "green" if "green" in colours else "grey"
    receipts = [source.receipt for p in passages for source in p.sources if source.receipt]
    receipts += [each for passage in passages for each in passage.nearest]
    quotes = [each.quote for receipt in receipts for each in receipt.quotations]
    if colour == "grey" and claim.label not in COLOURS:
        outcome = "rightly_grey"
    elif colour == "grey":
        outcome = _where_lost(claim, passages, engine)
    else:
        outcome = "right" if colour == COLOURS.get(claim.label) else "wrong_colour"
    shown = any(_decides(quote, claim) for quote in quotes)
    return ClaimResult(
        claim=claim.claim,
        checked_as=tuple(p.claim for p in passages if p.claim),
        label=claim.label,
        colour=colour,
        shown=shown,
        outcome=outcome,
    )


def _decides(text: str, claim: LabelledClaim) -> bool:
    found = _letters(text)
    return bool(found) and any(
        found in wanted or wanted in found for wanted in filter(None, map(_letters, claim.evidence))
    )


def _where_lost(claim: LabelledClaim, passages: list[Passage], engine: RecordingEngine) -> str:
    if not passages:
        return "not_picked"
    if all(passage.unknown_subject for passage in passages):
        return "unknown_subject"
    judged = [engine.judged[p.claim_key] for p in passages if p.claim_key in engine.judged]
    pages = [
        (document, finding)
        for request, findings in judged
        for document in request.exhibits
        for finding in findings
        if finding.number == document.number and claim.page in (None, document.title)
    ]
    deciding = [pair for pair in pages if not claim.evidence or _decides(pair[0].text, claim)]
    if not deciding:
        return "page_not_retrieved"
    document, finding = deciding[0]
    if finding.outcome == "not_read":
        return "page_not_read"
    if finding.outcome not in (None, "unsure", "supports", "contradicts"):
        return f"vetoed:{finding.outcome}"
    read = document.excerpts if finding.nearest is None else finding.nearest
    seen = not claim.evidence or any(_decides(text, claim) for text in read)
    return "model_unsure" if seen else "sentence_not_selected"
