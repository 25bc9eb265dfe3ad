"""Finding accounts that vote together far more than chance, and a shared interest, would explain.

A small ring shows as accounts that keep meeting. A large one shows as sources in different videos
that have nearly the same voters.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple, TypeVar

from claimline.method.constants import VIDEOS_TO_BE_A_GROUP

_Key = TypeVar("_Key", bound=Hashable)
_Member = TypeVar("_Member", bound=Hashable)

_CHANCE = 1e-7
_SHARE_OF_AN_ACCOUNTS_VIDEOS = 1 / 3
_SHARE_OF_TWO_SOURCES_VOTERS = 1 / 2
# Pairs grow as the square, and what so many share says little about any two of them.
_MOST_TO_PAIR = 500


class Side(NamedTuple):
    """A position for or against one source."""

    video_id: str
    source_id: str
    value: int


def voting_groups(sides_of: Mapping[str, set[Side]]) -> list[frozenset[str]]:
    videos = {voter: _videos(sides) for voter, sides in sides_of.items()}
    voters_of: defaultdict[Side, set[str]] = defaultdict(set)
    for voter, sides in sides_of.items():
        for side in sides:
            voters_of[side].add(voter)

    def meetings(one: str, other: str) -> int:
        # Whoever reads a report may vote all the way down it, so a video counts once.
        shared = _videos(sides_of[one] & sides_of[other])
        fewer = min(videos[one], videos[other])
        return shared if shared >= _SHARE_OF_AN_ACCOUNTS_VIDEOS * fewer else 0

    def same_voters(one: Side, other: Side) -> int:
        shared, either = voters_of[one] & voters_of[other], voters_of[one] | voters_of[other]
        alike = len(shared) >= _SHARE_OF_TWO_SOURCES_VOTERS * len(either)
        return len(shared) if alike and one.video_id != other.video_id else 0

    together: list[Iterable[str]] = [*_surprising_pairs(sides_of, voters_of, meetings)]
    for targets in _joined(_surprising_pairs(voters_of, sides_of, same_voters)):
        voters = {voter for side in targets for voter in voters_of[side]}
        together.append(
            [v for v in voters if _videos(sides_of[v] & targets) >= VIDEOS_TO_BE_A_GROUP]
        )
    return _joined(together)


def _videos(sides: Iterable[Side]) -> int:
    return len({side.video_id for side in sides})


def _surprising_pairs(
    members_of: Mapping[_Key, set[_Member]],
    keys_of: Mapping[_Member, set[_Key]],
    overlap: Callable[[_Key, _Key], int],
) -> Iterator[tuple[_Key, _Key]]:
    """Yield the pairs of sets, such as two sources' voters, that share far more members than chance
    would give.

    It allows for each set's size and each member's popularity.
    """
    total = sum(map(len, members_of.values()))
    reach = {
        key: sum(len(keys_of[member]) for member in members) / total
        for key, members in members_of.items()
    }
    order = {key: number for number, key in enumerate(members_of)}
    for one, members in members_of.items():
        few = (keys_of[member] for member in members if len(keys_of[member]) <= _MOST_TO_PAIR)
        for other, count in Counter(key for keys in few for key in keys).items():
            if count >= VIDEOS_TO_BE_A_GROUP and order[one] < order[other]:
                expected = max(reach[one] * len(members_of[other]), reach[other] * len(members))
                if _is_surprising(count, expected) and _is_surprising(
                    overlap(one, other), expected
                ):
                    yield one, other


def _is_surprising(count: int, expected: float) -> bool:
    """Return whether a count is too far above the expected one for chance.

    The Poisson tail is bounded by its first term and a geometric series.
    """
    if count < VIDEOS_TO_BE_A_GROUP or count <= expected:
        return False
    first = count * math.log(expected) - expected - math.lgamma(count + 1)
    return first - math.log1p(-expected / (count + 1)) < math.log(_CHANCE)


def _joined(sets: Iterable[Iterable[_Key]]) -> list[frozenset[_Key]]:
    """Merge the sets that overlap, and drop those of a single member."""
    group_of: dict[_Key, set[_Key]] = {}
    for members in sets:
        for one, other in pairwise(members):
            pair = (group_of.setdefault(each, {each}) for each in (one, other))
            smaller, larger = sorted(pair, key=len)
            if smaller is not larger:
                larger |= smaller
                group_of |= dict.fromkeys(smaller, larger)
    return [frozenset(group) for group in {id(each): each for each in group_of.values()}.values()]
