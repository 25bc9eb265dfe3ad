"""A draft's claims, followed from one version to the next through moved and reworded lines."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from claimline.method.claims.same_claim import (
    Sketch,
    resemblance,
    same_claim,
    sketch_of,
    stems_of,
    wording_key,
)
from claimline.method.report.passage import EarlierClaim, Passage
from claimline.method.report.report import DraftChanges, Report, Since
from claimline.method.scoring.score import scored

_LEAST_RESEMBLANCE = 0.5
_CANDIDATES = 16
# A claim whose candidates all went to others looks again among those that are left.
_ROUNDS = 3


def compared_with(report: Report, old: Report) -> Report:
    """Mark each claim of a report with what it was in the draft's last version, and list those that
    were removed.

    It is not yet concluded.
    """
    was = predecessors(old.passages, report.passages)
    followed = {each.repeat_of or each.id for each in was.values()}
    removed = (_as_it_was(each) for each in scored(old.passages) if each.id not in followed)
    passages = (
        each.but(was=_as_it_was(was[each.id]) if each.id in was else None)
        for each in report.passages
    )
    return report.but(passages=tuple(passages), since=Since(removed=tuple(removed)))


def _as_it_was(passage: Passage) -> EarlierClaim:
    return EarlierClaim(claim=passage.claim or "", colour=passage.colour)


class _Claim(NamedTuple):
    """A passage with the keys by which its claim is matched across versions.

    They are worked out once, since a long draft outgrows the cache of wordings.
    """

    passage: Passage
    in_context: str
    alone: str
    stems: list[str]
    sketch: Sketch

    @classmethod
    def of(cls, passage: Passage) -> Self:
        text = passage.claim or ""
        keys = wording_key(text, passage.context), wording_key(text)
        return cls(passage, *keys, sorted(stems_of(text)), sketch_of(text))

    @property
    def text(self) -> str:
        return self.passage.claim or ""


def predecessors(old: Sequence[Passage], new: Sequence[Passage]) -> dict[str, Passage]:
    """Match a draft's new passages to its old ones, by new id: first the same claims, then the most
    alike.

    An old repeat that has gone can be a new claim's earlier wording, as when one of two identical
    mistakes is fixed.
    """
    was: dict[str, Passage] = {}
    before, after = ([_Claim.of(each) for each in scored(version)] for version in (old, new))
    before += map(_Claim.of, _repeats_that_went(old, new))
    for pair in (_same_in_context, _same_words, *[_most_alike] * _ROUNDS):
        if not (before and after):
            break
        was |= pair(before, after)
        taken = {each.id for each in was.values()}
        before = [each for each in before if each.passage.id not in taken]
        after = [each for each in after if each.passage.id not in was]
    return was


def _repeats_that_went(old: Sequence[Passage], new: Sequence[Passage]) -> Iterator[Passage]:
    staying = Counter(each.claim_key for each in new if each.repeat_of)
    for repeat in (each for each in old if each.checkable and each.repeat_of):
        staying[repeat.claim_key] -= 1
        if staying[repeat.claim_key] < 0:
            yield repeat


def _same_in_context(old: list[_Claim], new: list[_Claim]) -> dict[str, Passage]:
    return _twins(old, new, lambda each: each.in_context)


def _same_words(old: list[_Claim], new: list[_Claim]) -> dict[str, Passage]:
    """Match new claims to old ones that have the same words, whatever their context."""
    return _twins(old, new, lambda each: each.alone)


def _twins(
    old: list[_Claim], new: list[_Claim], key: Callable[[_Claim], str]
) -> dict[str, Passage]:
    waiting: defaultdict[str, list[_Claim]] = defaultdict(list)
    for claim in reversed(old):
        waiting[key(claim)].append(claim)
    return {
        claim.passage.id: twins.pop().passage
        for claim in new
        if (twins := waiting[key(claim)]) and same_claim(twins[-1].text, claim.text)
    }


def _most_alike(old: list[_Claim], new: list[_Claim]) -> dict[str, Passage]:
    holding: defaultdict[str, list[int]] = defaultdict(list)
    for number, claim in enumerate(old):
        for stem in claim.stems:
            holding[stem].append(number)
    pairs = []
    for at, after in enumerate(new):
        place = at * len(old) // len(new)
        for number in _candidates([holding[stem] for stem in after.stems], place):
            if (alike := resemblance(old[number].sketch, after.sketch)) >= _LEAST_RESEMBLANCE:
                pairs.append((-alike, abs(number - place), number, after.passage.id))
    was: dict[str, Passage] = {}
    taken: set[int] = set()
    for *_, number, id in sorted(pairs):
        if id not in was and number not in taken:
            was[id] = old[number].passage
            taken.add(number)
    return was


def _candidates(holders: list[list[int]], place: int) -> set[int]:
    """Shortlist the old claims to compare a new one with: those that share its rarest words, the
    nearest first.

    Comparing every pair that shares a word would take a long draft minutes.
    """
    found: set[int] = set()
    for numbers in sorted(holders, key=len):
        if (room := _CANDIDATES - len(found)) <= 0:
            break
        first = max(0, min(bisect_left(numbers, place) - room // 2, len(numbers) - room))
        found.update(numbers[first : first + room])
    return found


def draft_changes(passages: Sequence[Passage]) -> DraftChanges:
    lists: defaultdict[str, list[str]] = defaultdict(list)
    for passage in scored(passages):
        if name := _change_in(passage):
            lists[name].append(passage.id)
    return DraftChanges.model_validate(lists)


def _change_in(passage: Passage) -> str | None:
    if passage.was is None:
        return "new"
    if passage.check == "pending" and passage.needs_check:
        return None
    if (passage.was.colour, passage.colour) == ("orange", "green"):
        return "fixed"
    if passage.was.colour != passage.colour:
        return "changed"
    return None if passage.colour == "green" or passage.signed_off else "still_open"
