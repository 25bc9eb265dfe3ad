"""What code checks after any engine: that a stance fits its receipt's figures, measure and date."""

import calendar
import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from claimline.figures.checking import Figures, Objection
from claimline.figures.said import Said
from claimline.figures.states import is_a_changing_state, is_a_forecast, speaks_of
from claimline.method.constants import MAX_COUNTING_TIER, STALE_AFTER_DAYS
from claimline.method.messages import message, sentences
from claimline.method.report.source import Reason, Rejection, Source

_DATE = re.compile(r"([1-9][0-9]{3})(?:-(0[1-9]|1[0-2]))?(?:-([0-3][0-9]))?")


class Dropped(NamedTuple):
    """A source that has lost its stance. Its receipt is still shown, as a nearest sentence."""

    source: Source
    reason: Reason
    detail: str

    @property
    def rejection(self) -> Rejection:
        source = self.source
        return Rejection(url=source.url, title=source.title, reason=self.reason, detail=self.detail)


def held_to_its_figures(claim: Said, source: Source) -> Source | Dropped:
    """Check a source's stance against its receipt's figures, and return it with any working, or
    else as `Dropped`.
    """
    if source.stance == "qualifies":
        return source
    figures, supports = Figures(claim, _quoted(claim, source)), source.stance == "supports"
    if objection := figures.objection(supports=supports):
        return Dropped(source, objection.kind, _why(objection))
    if working := figures.working(supports=supports):
        shown = message("working", "Worked out: {working}.", working=working)
        return source.but(note=sentences(source.note, shown))
    return source


def of_its_time(
    claim: Said, as_of: date, sources: Sequence[Source]
) -> tuple[list[Source], list[Dropped]]:
    """Split sources into those that bear on the claim's date and those that are dropped as from
    another time.
    """
    changes = is_a_changing_state(claim)
    stale, apart = [], {}
    for source in sources:
        if source.tier > MAX_COUNTING_TIER or (written := _days_of(source.date)) is None:
            continue
        quoted, (first, last) = _quoted(claim, source), written
        days = max((first - as_of).days, (as_of - last).days, 0)
        if is_a_forecast(claim, quoted, last.year):
            stale.append(source)
        elif not changes or (first > as_of and _looks_back(source, quoted, as_of, last.year)):
            continue
        elif days > STALE_AFTER_DAYS:
            stale.append(source)
        elif source.stance != "qualifies":
            apart[source] = days
    nearest = {source.stance for source, days in apart.items() if days == min(apart.values())}
    stale += [source for source in apart if source.stance not in nearest]
    dropped = [Dropped(source, "stale_source", _dated(source, as_of)) for source in stale]
    return [source for source in sources if source not in stale], dropped


def _looks_back(source: Source, quoted: Said, as_of: date, written: int) -> bool:
    """Return whether a later source bears on the time of the claim.

    It does if it speaks of that year, or goes against the claim as a fact-check or with "never".
    """
    was_wrong = source.stance != "supports" and (
        source.fact_checker or quoted.has(quoted.cues.never)
    )
    return was_wrong or speaks_of(quoted, as_of.year, written)


def _days_of(stated: str | None) -> tuple[date, date] | None:
    """Return the first and last day that a date may mean: a page may give only its year."""
    found = _DATE.match(stated or "")
    if found is None:
        return None
    year, months = int(found[1]), (int(found[2] or 1), int(found[2] or 12))
    most = calendar.monthrange(year, months[1])[1]
    days = (min(max(int(found[3] or day), 1), most) for day in (1, most))
    first, last = (date(year, month, day) for month, day in zip(months, days, strict=True))
    return first, last


def _quoted(claim: Said, source: Source) -> Said:
    receipt = source.receipt
    text = " ".join(each.quote for each in receipt.quotations) if receipt else ""
    return Said(text, (receipt and receipt.language) or claim.language, source.title)


def _why(objection: Objection) -> str:
    if objection.kind == "another_measure":
        return message(
            "dropped_for_measure",
            "The judge’s stance was dropped: the quotation is about “{measure}”, unlike the claim.",
            measure=objection.shown,
        )
    return message(
        "dropped_for_figures",
        "The judge’s stance was dropped, since the figures belie it: {working}.",
        working=objection.shown,
    )


def _dated(source: Source, as_of: date) -> str:
    return message(
        "dropped_for_date",
        "It is dated {date}, and the claim is judged as of {as_of}.",
        date=(source.date or "")[:10],
        as_of=as_of.isoformat(),
    )
