"""What changed between two reports of one video."""

from typing import Literal, Self

from claimline.method.claims.carry_over import Anchor, ClaimFinder
from claimline.method.model import Model
from claimline.method.report.passage import Colour, Label, Passage, Verdict
from claimline.method.report.report import Report, Score
from claimline.method.scoring.score import scored


class ClaimState(Model):
    passage_id: str
    start: float
    claim: str
    colour: Colour
    verdict: Verdict
    label: Label

    @classmethod
    def of(cls, passage: Passage) -> Self:
        return cls.model_validate(dict(passage) | {"passage_id": passage.id})


class ClaimChange(Model):
    change: Literal["added", "dropped", "changed"]
    before: ClaimState | None = None
    after: ClaimState | None = None
    sources_added: tuple[str, ...] = ()
    """Addresses."""
    sources_dropped: tuple[str, ...] = ()


class Changes(Model):
    from_version: int
    to_version: int
    score_before: Score
    score_after: Score
    claims: tuple[ClaimChange, ...]
    """In the order of the video. A claim that has only moved in time is not listed."""


def changes(old: Report, new: Report) -> Changes:
    was = _predecessors(old, new)
    followed = {passage.id for passage in was.values()}
    found = [(p.start, _change(was.get(p.id), p)) for p in scored(new.passages)]
    found += [(p.start, _change(p, None)) for p in scored(old.passages) if p.id not in followed]
    return Changes(
        from_version=old.version,
        to_version=new.version,
        score_before=old.score,
        score_after=new.score,
        claims=tuple(change for _, change in sorted(found, key=lambda pair: pair[0]) if change),
    )


def _predecessors(old: Report, new: Report) -> dict[str, Passage]:
    """Map each new passage's id to the old passage that it continues.

    The same claim is paired before one that is only alike.
    """
    finder, was, unpaired = ClaimFinder(new.passages), dict[str, Passage](), []
    for passage in scored(old.passages):
        if same := finder.same(Anchor.of(passage)):
            was.setdefault(same.id, passage)
        else:
            unpaired.append(passage)
    for passage in unpaired:
        if free := [alike for alike in finder.alike(Anchor.of(passage)) if alike.id not in was]:
            was[free[0].id] = passage
    return was


def _change(old: Passage | None, new: Passage | None) -> ClaimChange | None:
    had, has = ({source.url for source in p.sources} if p else set() for p in (old, new))
    if old and new and had == has and _outcome(old) == _outcome(new):
        return None
    return ClaimChange(
        change="changed" if old and new else "added" if new else "dropped",
        before=ClaimState.of(old) if old else None,
        after=ClaimState.of(new) if new else None,
        sources_added=tuple(sorted(has - had)),
        sources_dropped=tuple(sorted(had - has)),
    )


def _outcome(passage: Passage) -> tuple[str | None, ...]:
    return passage.claim, passage.colour, passage.verdict, passage.label
