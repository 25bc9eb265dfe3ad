"""Which values agree with a spoken figure, and which clearly do not."""

from math import inf
from typing import Literal, NamedTuple

Bound = Literal["exact", "about", "nearly", "at_least", "at_most"]

_ROUGHLY = 0.05
# "Two million" is a rounding of 2.4 million, but too coarse a one to be called confirmed.
_COARSEST = 0.1
_HAIR = 1e-9


class Band(NamedTuple):
    low: float
    high: float
    far_low: float
    far_high: float
    """Between the near and the far bounds lies a close call."""
    said: float | None = None

    def agrees(self, value: float) -> bool:
        hair = _HAIR * abs(value)
        return self.low - hair <= value <= self.high + hair

    def is_far_from(self, value: float) -> bool:
        return not self.far_low <= value <= self.far_high

    def times(self, factor: float) -> "Band":
        low, high, far_low, far_high = (each * factor for each in self[:4])
        said = None if self.said is None else self.said * factor
        if factor > 0:
            return Band(low, high, far_low, far_high, said)
        return Band(high, low, far_high, far_low, said)


def band_of(value: float, rounding: float, bound: Bound, revision: float, least: float = 0) -> Band:
    """Return the band of a figure that was rounded by up to `rounding`.

    A revision may move a value by the share `revision` of it, or by `least` if that is more.
    """
    size = abs(value)
    slack = min(rounding, max(_COARSEST * size, min(rounding, 0.5)))
    rough = max(slack, _ROUGHLY * size)
    margin = max(revision * size, least, 2 * rounding if bound in ("exact", "about") else 0)
    if bound == "at_least":
        return Band(value, inf, value - margin, inf, value)
    if bound == "at_most":
        return Band(-inf, value, -inf, value + margin, value)
    if bound == "exact":
        return Band(value - slack, value + slack, value - margin, value + margin, value)
    margin = max(margin + rough, 3 * rough)
    high = value + (slack if bound == "nearly" and value > 0 else rough)
    return Band(value - rough, high, value - margin, value + margin, value)


def beyond(direction: int, doubt: float, least: float) -> Band:
    """Return the band of "it rose" or "it fell": by `least`, and not the other way by `doubt`."""
    return Band(least, inf, -doubt, inf).times(direction)
