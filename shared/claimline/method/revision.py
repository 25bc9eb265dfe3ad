"""A draft's claims, followed from one version to the next through moved and reworded lines."""

from collections import defaultdict
from collections.abc import Sequence

from claimline.method.claims import resemblance, same_claim, stems_of, wording_key
from claimline.method.passage import Passage
from claimline.method.report import DraftChanges
from claimline.method.score import scored

_LEAST_RESEMBLANCE = 0.5


def predecessors(old: Sequence[Passage], new: Sequence[Passage]) -> dict[str, Passage]:
    """By the new passage's id. The same claims are paired first, and then the most alike."""
    by_wording = {wording_key(each.claim or ""): each for each in scored(old)}
    was: dict[str, Passage] = {}
    for passage in scored(new):
        twin = by_wording.get(wording_key(passage.claim or ""))
        if twin and same_claim(twin.claim or "", passage.claim or ""):
            was[passage.id] = twin
    taken = {each.id for each in was.values()}
    holding: defaultdict[str, dict[str, Passage]] = defaultdict(dict)
    for passage in scored(old):
        for stem in () if passage.id in taken else stems_of(passage.claim or ""):
            holding[stem][passage.id] = passage
    pairs = [
        (resemblance(before.claim or "", after.claim or ""), after, before)
        for after in scored(new)
        if after.id not in was
        for before in {
            id: each for stem in stems_of(after.claim or "") for id, each in holding[stem].items()
        }.values()
    ]
    pairs.sort(key=lambda pair: (-pair[0], abs(pair[1].start - pair[2].start), pair[2].start))
    for alike, after, before in pairs:
        if alike >= _LEAST_RESEMBLANCE and after.id not in was and before.id not in taken:
            was[after.id] = before
            taken.add(before.id)
    return was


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
    return None if passage.colour == "green" else "still_open"
