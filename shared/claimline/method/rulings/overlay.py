"""Laying what the community and the moderators have done over whichever cut is being published."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, get_args

from claimline.method.claims.carry_over import Anchor, Anchored, ClaimFinder, with_lasting_ids
from claimline.method.constants import VOTES_TO_DISPUTE
from claimline.method.model import Model
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Source, Votes
from claimline.method.rulings.amendments import Amendment, with_amendments
from claimline.method.rulings.correction import Correction
from claimline.method.rulings.placing import place_rulings, with_corrections
from claimline.method.rulings.ruling import EditorRuling
from claimline.method.scoring.assessment import assess
from claimline.method.scoring.conclude import conclude

Ground = Literal["source_disputed", "turned_orange", "disagrees_with_colour", "awaits_ruling"]
GROUNDS: tuple[Ground, ...] = get_args(Ground)


class Standing(Model):
    """A published source's votes, and whether a moderator has locked or removed it."""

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
    rulings: Sequence[EditorRuling] = ()
    reviewed: Collection[str] = ()
    """Sources whose votes a moderator has looked at, and let the assessment stand."""


class Referral(NamedTuple):
    ground: Ground
    passage: Passage | None
    """None for a source that fits no passage."""
    source: Source


def overlay(outline: Report, facts: Facts) -> Report:
    """Apply moderators' changes, rulings, readers' sources and votes to an analysis's outline.

    The result is not yet concluded.
    """
    passages = with_lasting_ids(with_amendments(outline.passages, facts.amendments), facts.cited)
    ruled = place_rulings(outline.but(passages=tuple(passages)), facts.rulings)
    finder = ClaimFinder(ruled.passages)
    added: dict[str, list[Source]] = {}
    unplaced: list[Source] = []
    for judged in facts.suggested:
        if found := place(finder, judged):
            added.setdefault(found[0].id, []).append(found[1])
        else:
            unplaced.append(judged[-1].source)
    passages = ruled.on_evidence(
        [p.but(sources=(*p.sources, *added.get(p.id, ()))) for p in ruled.passages]
    )
    still_cited = {source.id for passage in passages for source in passage.sources}
    unplaced += [
        old.source
        for old in facts.cited
        if old.source.id not in still_cited and old.source.origin != "editor"
        if facts.standings.get(old.source.id, Standing()).votes != Votes()
    ]
    report = outline.but(
        passages=tuple(p.but(sources=_standing(p.sources, facts)) for p in passages),
        unplaced_sources=_standing(unplaced, facts),
    )
    notices = (_placed(notice, finder, passages) for notice in facts.notices)
    return with_corrections(report, [*notices, *ruled.corrections()])


def without_removed(old: Report, latest: Report) -> Report:
    """Return an earlier version, less the sources that a moderator has removed since."""
    marks = ("source_removed", "source_restored")
    last = {each.source_id: each.kind for each in latest.corrections if each.kind in marks}
    reworded = {(each.at, each.kind): each.text for each in latest.corrections}

    def kept(sources: Sequence[Source]) -> tuple[Source, ...]:
        return tuple(source for source in sources if last.get(source.id) != "source_removed")

    new = old.but(
        passages=tuple(passage.but(sources=kept(passage.sources)) for passage in old.passages),
        unplaced_sources=kept(old.unplaced_sources),
        corrections=tuple(
            c.but(text=reworded.get((c.at, c.kind), c.text)) for c in old.corrections
        ),
    )
    return new if new.passages == old.passages else conclude(new)


def place(cut: ClaimFinder, judged: Sequence[Anchored]) -> tuple[Passage, Source] | None:
    """Find the passage that a community source belongs to, and the source as it was judged for that
    claim.
    """
    for each in judged:
        if passage := cut.same(each.anchor):
            return passage, each.source
    return None


def referrals(report: Report, suggested_at: Mapping[str, datetime]) -> Iterator[Referral]:
    """Yield each source of a report whose votes call for a moderator's decision, with the reason.

    `suggested_at` dates readers' sources.
    """
    for passage in report.passages:
        if passage.repeat_of or all(source.votes == Votes() for source in passage.sources):
            continue
        assessed = assess(passage)
        for source in assessed.sources:
            if ground := _ground(assessed, source, suggested_at.get(source.id)):
                yield Referral(ground, assessed, source)
    for source in report.unplaced_sources:
        if source.votes.net <= VOTES_TO_DISPUTE:
            yield Referral("source_disputed", None, source)


def has_moved_on(decided_at: float | None, net: float) -> bool:
    """Return whether a source's net votes have moved far enough since its case was decided to open
    a new one.

    A case from before the net was kept counts as decided at the least that raises one.
    """
    then = min(abs(net), -VOTES_TO_DISPUTE) if decided_at is None else abs(decided_at)
    return abs(net) - then >= -VOTES_TO_DISPUTE


def _ground(passage: Passage, source: Source, suggested_at: datetime | None) -> Ground | None:
    if source.withdrawn:
        return None
    if source.votes.net <= VOTES_TO_DISPUTE:
        return "source_disputed"
    if suggested_at is None or source.by_editor or not source.counted:
        return None
    if passage.withdrawn:
        # Votes cannot overrule an editor, so what the editor had not seen goes to one.
        times = [c.at for c in passage.corrections if c.kind == "withdraw_colour" and c.stands]
        return "awaits_ruling" if times and suggested_at >= max(times) else None
    if passage.colour == "grey":
        return None
    supports = source.stance == "supports"
    if supports != (passage.colour == "green"):
        return "disagrees_with_colour"
    return "turned_orange" if passage.by_community and not supports else None


def _standing(sources: Sequence[Source], facts: Facts) -> tuple[Source, ...]:
    pairs = ((source, facts.standings.get(source.id, Standing())) for source in sources)
    return tuple(
        s.but(votes=now.votes, locked=now.locked, reviewed=s.id in facts.reviewed)
        for s, now in pairs
        if not now.removed
    )


def _placed(notice: Notice, finder: ClaimFinder, passages: Sequence[Passage]) -> Correction:
    correction, anchor = notice.correction, notice.anchor
    if anchor is None:
        return correction
    named = (passage for passage in passages if passage.id == correction.passage_id)
    passage = next(named, None) or finder.closest(anchor)
    return correction.but(
        passage_id=passage.id if passage else None,
        claim=anchor.claim or (passage.quote if passage else "") or None,
        start=(passage or anchor).start,
    )
