"""Which of the sources that the second pass verified a passage keeps."""

from collections.abc import Collection, Sequence

from claimline.method.constants import (
    MAJORITY_RATIO,
    MAX_CONTEXT_SOURCES,
    MAX_COUNTING_TIER,
    MAX_SOURCES,
)
from claimline.method.messages import message, table
from claimline.method.report.source import Reason, Rejection, Source
from claimline.method.scoring.independence import independent

_STANCES = table("set_aside_stance", {
    "supports": "supports the claim",
    "contradicts": "contradicts the claim",
    "qualifies": "qualifies the claim",
})  # fmt: skip


def select(
    sources: Sequence[Source], named: Collection[str] = (), proposed: Collection[str] = ()
) -> tuple[list[Source], list[Rejection]]:
    """Choose the sources to keep, and make a trail entry for each of the others.

    `named` holds the ids of works that the speaker named; `proposed`, of proposals that turned up.
    """
    newest_first = sorted(sources, key=lambda source: source.date or "", reverse=True)
    ranked = sorted(
        newest_first,
        key=lambda source: (
            source.tier > MAX_COUNTING_TIER,
            not source.fact_checker,
            source.id not in named,
            source.id not in proposed,
            source.tier,
        ),
    )
    distinct = independent(ranked)
    counting, dissent = _weigh_sides([s for s in distinct if s.tier <= MAX_COUNTING_TIER])
    kept = counting + [s for s in distinct if s.tier > MAX_COUNTING_TIER][:MAX_CONTEXT_SOURCES]

    def reason(source: Source) -> Reason:
        if source not in distinct:
            return "duplicate"
        return "dissent" if source in dissent else "outranked"

    return kept, [_left_out(source, reason(source)) for source in ranked if source not in kept]


def _weigh_sides(ranked: list[Source]) -> tuple[list[Source], list[Source]]:
    backing = [source for source in ranked if source.stance == "supports"]
    against = [source for source in ranked if source.stance != "supports"]
    fewer, more = sorted((backing, against), key=len)
    if len(more) >= MAJORITY_RATIO * len(fewer):
        return more[:MAX_SOURCES], fewer
    return [source for source in ranked if source in (backing[0], against[0])], []


def _left_out(source: Source, reason: Reason) -> Rejection:
    said = {"who": source.publisher, "stance": _STANCES[source.stance]}
    detail = message("set_aside_source", "{who} {stance}.", **said)
    if source.receipt:
        quote = source.receipt.whole
        detail = message("set_aside_quote", "{who} {stance}: “{quote}”", **said, quote=quote)
    return Rejection(url=source.url, title=source.title, reason=reason, detail=detail)
