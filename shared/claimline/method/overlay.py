"""Laying what the community and the moderators have done over whichever cut is being published."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from claimline.method.amendments import Amendment, with_amendments
from claimline.method.assessment import assess
from claimline.method.carry_over import Anchor, Anchored, ClaimFinder, with_lasting_ids
from claimline.method.model import Model
from claimline.method.passage import Passage
from claimline.method.report import Correction, Report
from claimline.method.source import Source, Votes

Ground = Literal["source_disputed", "turned_orange", "disagrees_with_colour"]


class Standing(Model):
    """What has happened to a source since it was published."""

    votes: Votes = Votes()
    locked: bool = False
    removed: bool = False


class Notice(Model):
    """A public correction, and the passage that it is about."""

    correction: Correction
    anchor: Anchor | None = None


@dataclass(frozen=True)
class Facts:
    cited: Sequence[Anchored]
    """Every source that an analysis of the video has published."""
    suggested: Sequence[Sequence[Anchored]]
    """For each community source, every claim that it has been judged for."""
    standings: Mapping[str, Standing]
    amendments: Sequence[Amendment]
    """Those that this cut has not taken in yet."""
    notices: Sequence[Notice]


class Referral(NamedTuple):
    ground: Ground
    passage: Passage
    source: Source


def overlay(draft: Report, facts: Facts) -> Report:
    """Not yet concluded."""
    passages = with_lasting_ids(with_amendments(draft.passages, facts.amendments), facts.cited)
    finder = ClaimFinder(passages)
    added: dict[str, list[Source]] = {}
    unplaced: list[Source] = []
    for judged in facts.suggested:
        if found := place(finder, judged):
            added.setdefault(found[0].id, []).append(found[1])
        else:
            unplaced.append(judged[-1].source)
    still_cited = {source.id for passage in passages for source in passage.sources}
    unplaced += [
        old.source
        for old in facts.cited
        if old.source.id not in still_cited
        and facts.standings.get(old.source.id, Standing()).votes != Votes()
    ]
    return draft.but(
        passages=tuple(
            passage.but(sources=_standing([*passage.sources, *added.get(passage.id, ())], facts))
            for passage in passages
        ),
        unplaced_sources=_standing(unplaced, facts),
        corrections=tuple(_placed(notice, finder, passages) for notice in facts.notices),
    )


def place(cut: ClaimFinder, judged: Sequence[Anchored]) -> tuple[Passage, Source] | None:
    """The passage of a community source, and the source with the receipt for that claim."""
    for each in judged:
        if passage := cut.same(each.anchor):
            return passage, each.source
    return None


def referrals(report: Report) -> Iterator[Referral]:
    """What the method sends to the moderators."""
    for passage in report.passages:
        if passage.repeat_of or all(source.votes == Votes() for source in passage.sources):
            continue
        assessed = assess(passage)
        for source in assessed.sources:
            if ground := _ground(assessed, source):
                yield Referral(ground, assessed, source)


def _ground(passage: Passage, source: Source) -> Ground | None:
    if source.origin != "community":
        return "source_disputed" if source.disputed else None
    if not source.counted or passage.colour == "grey":
        return None
    supports = source.stance == "supports"
    if supports != (passage.colour == "green"):
        return "disagrees_with_colour"
    return "turned_orange" if passage.by_community and not supports else None


def _standing(sources: Sequence[Source], facts: Facts) -> tuple[Source, ...]:
    pairs = ((source, facts.standings.get(source.id, Standing())) for source in sources)
    return tuple(s.but(votes=now.votes, locked=now.locked) for s, now in pairs if not now.removed)


def _placed(notice: Notice, finder: ClaimFinder, passages: Sequence[Passage]) -> Correction:
    if notice.anchor is None or any(p.id == notice.correction.passage_id for p in passages):
        return notice.correction
    passage = finder.closest(notice.anchor)
    return notice.correction.but(passage_id=passage.id if passage else None)
