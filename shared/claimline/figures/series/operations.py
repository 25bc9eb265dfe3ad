"""The sums that are done on cells. An audit does them again."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal

Operation = Literal[
    "level", "mean", "change", "difference", "ratio", "highest", "lowest", "rises", "falls"
]


def result_of(operation: Operation, values: Sequence[float]) -> float:
    """Work it out. A change is in percent of the first value, and a rank is the first value's."""
    first, last = values[0], values[-1]
    match operation:
        case "level":
            return first
        case "mean":
            return fmean(values)
        case "change":
            return 100 * (last - first) / first
        case "difference":
            return last - first
        case "ratio":
            return last / first
        case "highest":
            return 1 + sum(value > first for value in values)
        case "lowest":
            return 1 + sum(value < first for value in values)
        case "rises":
            return sum(after > before for before, after in pairwise(values))
        case "falls":
            return sum(after < before for before, after in pairwise(values))
