"""A moderator's changes to passages, which hold when a new cut makes the same mistake."""

from collections.abc import Sequence

from claimline.method.claims.carry_over import Anchor
from claimline.method.claims.same_claim import same_claim
from claimline.method.model import Model
from claimline.method.report.passage import Kind, Passage
from claimline.method.report.source import Trail

SAME_TIME_SECONDS = 2


class Amendment(Model):
    passage_id: str
    before: Anchor
    after: Anchor
    kind: Kind | None = None
    """Set when it was changed."""


def amended(passage: Passage, amendments: Sequence[Amendment]) -> Passage:
    """Apply to a passage the amendments that concern it.

    They must be in the order in which they were made.
    """
    for amendment in amendments:
        before, after = amendment.before, amendment.after
        itself = passage.id == amendment.passage_id
        recurs = before.gap(passage) < 0 and same_claim(before.claim, passage.claim or "")
        if not (itself or (recurs and before.claim)):
            continue
        if after.claim != before.claim:
            # The old summary says the old claim.
            passage = passage.but(claim=after.claim, summary=f"The speaker says: {after.claim}")
            passage = passage.but(resolved=(), unknown_subject=False)
        drift = max(abs(passage.start - before.start), abs(passage.end - before.end))
        retimed = (after.start, after.end) != (before.start, before.end)
        if retimed and drift <= SAME_TIME_SECONDS:
            passage = passage.but(start=after.start, end=after.end)
        passage = passage.but(kind=amendment.kind or passage.kind)
    return passage


def with_amendments(passages: Sequence[Passage], amendments: Sequence[Amendment]) -> list[Passage]:
    """Apply the moderators' amendments to every passage.

    A passage whose claim changes has no result until it has been checked again.
    """
    pairs = [(old, amended(old, amendments)) for old in passages]
    changed = {old.id for old, new in pairs if (old.claim, old.kind) != (new.claim, new.kind)}
    return [_unchecked(new) if changed & {new.id, new.repeat_of} else new for _, new in pairs]


def _unchecked(passage: Passage) -> Passage:
    return passage.but(
        check="pending", sources=(), nearest=(), trail=Trail(), too_recent=False, repeat_of=None
    )
