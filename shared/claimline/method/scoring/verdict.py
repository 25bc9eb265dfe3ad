"""The table that turns independent tier 1-2 sources into a colour, a verdict and a label."""

from collections.abc import Sequence
from typing import NamedTuple

from claimline.method.constants import SOURCES_FOR_TRUE
from claimline.method.report.passage import Colour, Confidence, Label, Verdict
from claimline.method.report.source import Source, Stance


class Row(NamedTuple):
    colour: Colour
    verdict: Verdict
    label: Label


def row_for(stances: Sequence[Stance], *, live_debate: bool = False) -> Row | None:
    """Return the colour, verdict and label that some stances give, or None for grey.

    The kind of grey depends on how the search went.
    """
    supporting = stances.count("supports")
    if "contradicts" in stances:
        if supporting:
            return Row("orange", "CONTESTED", "could_not_verify")
        return Row("orange", "FALSE", "contradicted")
    if "qualifies" in stances:
        return Row("orange", "CONTESTED", "plausible_unproven" if live_debate else "misleading")
    if supporting >= SOURCES_FOR_TRUE:
        return Row("green", "TRUE", "supported")
    return Row("green", "UNVERIFIABLE", "plausible_unproven") if supporting else None


def row_of(sources: Sequence[Source]) -> Row | None:
    stances = [source.stance for source in sources]
    return row_for(stances, live_debate=any(source.live_debate for source in sources))


def confidence(verdict: Verdict, sources: Sequence[Source]) -> Confidence | None:
    if verdict not in ("TRUE", "FALSE"):
        return None
    stance = "supports" if verdict == "TRUE" else "contradicts"
    deciding = [source for source in sources if source.stance == stance]
    if any(source.small_judge for source in deciding):
        return "LOW"
    several = len(deciding) >= SOURCES_FOR_TRUE
    strong = any(source.tier == 1 or source.fact_checker for source in deciding)
    if several and strong:
        return "HIGH"
    return "MEDIUM" if several or strong else "LOW"
