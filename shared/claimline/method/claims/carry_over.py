"""Finding, in a new cut of a video, what was said about a passage of an old one."""

from collections.abc import Iterable, Sequence
from typing import Self

from claimline.method.claims.same_claim import claim_key, likeness, same_figures, shared_words
from claimline.method.model import Model
from claimline.method.report.passage import Passage
from claimline.method.report.source import Source

_DRIFT_SECONDS = 60
_MAX_CANDIDATES = 3


class Anchor(Model):
    """Identifies a passage by its claim and time, which outlast a re-analysis as its id
    does not.
    """

    claim: str
    start: float
    end: float

    @classmethod
    def of(cls, passage: Passage) -> Self:
        return cls(claim=passage.claim or "", start=passage.start, end=passage.end)

    def gap(self, passage: Passage) -> float:
        """Return the seconds between this anchor and a passage, which are below zero if they
        overlap.
        """
        return max(self.start, passage.start) - min(self.end, passage.end)


class Anchored(Model):
    """A source, and the claim that its receipt was judged for."""

    anchor: Anchor
    source: Source


class ClaimFinder:
    """Looks up the passages of one analysis by their claims.

    For a repeated claim it gives the first passage.
    """

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._by_id = {passage.id: passage for passage in passages}
        self._claims = [passage for passage in passages if passage.checkable]
        self._by_key: dict[str, list[Passage]] = {}
        for passage in self._claims:
            self._by_key.setdefault(claim_key(passage.claim or ""), []).append(passage)

    def first(self, passage: Passage) -> Passage:
        return self._by_id.get(passage.repeat_of or "", passage)

    def has(self, anchor: Anchor) -> bool:
        """Return whether some passage makes this very claim."""
        return claim_key(anchor.claim) in self._by_key

    def same(self, anchor: Anchor) -> Passage | None:
        """Find the passage that makes the same claim, or the nearest if several do."""
        found = self._by_key.get(claim_key(anchor.claim))
        return self.first(min(found, key=anchor.gap)) if found else None

    def alike(self, anchor: Anchor) -> list[Passage]:
        """List the nearby passages that may be the claim reworded, split or merged, likeliest
        first.
        """
        scored = [(likeness(anchor.claim, p.claim or ""), p) for p in self._near(anchor)]
        scored.sort(key=lambda pair: (-pair[0], anchor.gap(pair[1])))
        firsts = (self.first(passage) for score, passage in scored if score)
        return list({passage.id: passage for passage in firsts}.values())

    def closest(self, anchor: Anchor) -> Passage | None:
        """Find the same claim, or else the likeliest rewording.

        Use it only for what gives no colour, such as a note.
        """
        return self.same(anchor) or next(iter(self.alike(anchor)), None)

    def worth_judging(self, old: Anchored) -> list[Passage]:
        """List the passages against which to judge a source that fits none."""
        quote = old.source.receipt.whole if old.source.receipt else ""
        alike = self.alike(old.anchor)[:_MAX_CANDIDATES]
        return sorted(alike, key=lambda passage: -shared_words(passage.claim or "", quote))

    def _near(self, anchor: Anchor) -> list[Passage]:
        return [passage for passage in self._claims if anchor.gap(passage) <= _DRIFT_SECONDS]


def with_lasting_ids(passages: Sequence[Passage], earlier: Iterable[Anchored]) -> list[Passage]:
    """Give the analysis's own sources the ids that they had under their claims' old wordings.

    Only the id passes on, and with it the votes: the new analysis judged its own receipt.
    """
    finder = ClaimFinder(passages)
    known = {old.source.id: old for old in earlier}
    present = {source.id for passage in passages for source in passage.sources}
    renamed: dict[str, str] = {}
    for id, old in sorted(known.items()):
        if id in present:
            continue
        # The same words have other ids when the context that they lean on has changed.
        same = finder.same(old.anchor) if finder.has(old.anchor) else None
        heirs = (
            source.id
            for passage in ([same] if same else finder.worth_judging(old))
            for source in passage.sources
            if source.id not in known and source.id not in renamed
            if _continues(old, source, passage)
        )
        if heir := next(heirs, None):
            renamed[heir] = id
    return [
        passage.but(sources=tuple(s.but(id=renamed.get(s.id, s.id)) for s in passage.sources))
        if renamed
        else passage
        for passage in passages
    ]


def _continues(old: Anchored, source: Source, passage: Passage) -> bool:
    was = old.source
    if not (source.receipt and was.receipt):
        return False
    if (source.work, source.stance) != (was.work, was.stance):
        return False
    same_receipt = source.receipt.quote == was.receipt.quote
    return same_receipt or same_figures(old.anchor.claim, passage.claim or "")
