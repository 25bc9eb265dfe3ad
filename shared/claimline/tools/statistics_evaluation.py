"""Measuring checks against tables, with each claim judged as of its own date."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import PurePosixPath
from typing import Literal

from pydantic import ValidationError, field_validator

from claimline.errors import BadInput
from claimline.method.model import Model
from claimline.method.report.card import Card
from claimline.pipeline.moments.claim_check import AskedClaim
from claimline.ports.evidence import TableShelf
from claimline.tools.evaluation import Proportion

_LABELS = {"green": "true", "orange": "false"}


class Labelled(Model):
    claim: str
    date: date
    label: Literal["true", "false", "unknown", "misleading"]
    series: tuple[str, ...] = ()
    """The library's files that decide it."""

    @field_validator("label", mode="before")
    @classmethod
    def _as_a_word(cls, label: object) -> str:
        return str(label).strip().lower()


class StatisticsFigures(Model):
    lines: int
    right: Proportion
    """Of the true and false claims, those with the right colour."""
    precision: Proportion
    """The same, of those among them that got a colour."""
    shown: Proportion
    """Of the true and false claims, those for which a deciding series is a source or a nearest."""
    others_coloured: Proportion
    """Of the claims that are labelled unknown or misleading."""
    outcomes: dict[str, int]
    """What became of the true and false claims."""


def read_labelled(text: str, name: str) -> list[Labelled]:
    found = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            found += [Labelled.model_validate(json.loads(line))] if line.strip() else []
        except (ValidationError, ValueError, RecursionError):
            shape = '{"claim", "date", "label", "series"}, with the date as 2024-03-31'
            raise BadInput(f"{name}, line {number}: write {shape}.", code="broken_line") from None
    if not found:
        raise BadInput(f"{name} is empty.", code="empty_file")
    return found


def measure_statistics(
    lines: Sequence[Labelled], check: Callable[[AskedClaim], Card], shelf: TableShelf | None
) -> tuple[list[str], StatisticsFigures]:
    """Check each labelled claim against the tables, and return the predicted labels and the
    accuracy figures.
    """
    cards = [check(AskedClaim(claim=line.claim, as_of=line.date.isoformat())) for line in lines]
    predicted = [_LABELS.get(card.colour or "", "unknown") for card in cards]
    outcomes: Counter[str] = Counter()
    shown = others = 0
    for line, card, label in zip(lines, cards, predicted, strict=True):
        if line.label not in _LABELS.values():
            others += label != "unknown"
            continue
        is_shown = not _files_shown(card, shelf).isdisjoint(line.series)
        shown += is_shown
        if label != "unknown":
            outcomes["right" if label == line.label else "wrong"] += 1
        elif card.grey_reason == "close_call":
            outcomes["close_call"] += 1
        else:
            outcomes["shown_but_not_decided" if is_shown else "series_not_shown"] += 1
    right, scored = outcomes["right"], outcomes.total()
    return predicted, StatisticsFigures(
        lines=len(lines),
        right=Proportion.of(right, scored),
        precision=Proportion.of(right, right + outcomes["wrong"]),
        shown=Proportion.of(shown, scored),
        others_coloured=Proportion.of(others, len(lines) - scored),
        outcomes=dict(outcomes.most_common()),
    )


def _files_shown(card: Card, shelf: TableShelf | None) -> set[str]:
    cited = [each.url for each in card.sources if each.figures]
    cited += [each.url for each in card.nearest if each.figures]
    tables = [table for url in cited for table in (shelf.tables_at(url) if shelf else ())]
    names = {file.name for table in tables for file in table.document.files}
    return names | {PurePosixPath(name).name for name in names}
