"""The bars of an exported timeline. `web/js/report/timeline.js` draws the client's."""

from collections.abc import Sequence
from typing import NamedTuple

from claimline.method.report.passage import Passage

# Green rises above the line and orange hangs below it, so the shape says what the colour does.
# Later ones are drawn on top.
_SHAPES = {"aside": (23, 2), "grey": (18, 12), "green": (0, 27), "orange": (21, 27)}
# In percent. A claim of a few seconds in an hour would be thinner than a pixel.
_LEAST_WIDTH = 0.6
_MOST_FOR_CLAIMS = 80
_WIDE_ENOUGH_TO_OUTLINE = 2


class Bar(NamedTuple):
    passage: Passage
    looks: str
    x: float
    width: float
    y: int
    height: int


def bars(passages: Sequence[Passage], length: float) -> list[Bar]:
    """Lay out a timeline bar for each passage.

    Thin ones are widened, each colour by the same rule.
    """
    found = []
    least = min(_LEAST_WIDTH, _MOST_FOR_CLAIMS / (sum(each.checkable for each in passages) or 1))
    for shape, (y, height) in _SHAPES.items():
        theirs = [
            each for each in passages if shape == (each.colour if each.checkable else "aside")
        ]
        for each in theirs:
            width = max(100 * (each.end - each.start) / length, least)
            x = max(0, min(50 * (each.start + each.end) / length - width / 2, 100 - width))
            looks = f"{shape} broad" if width >= _WIDE_ENOUGH_TO_OUTLINE else shape
            found.append(
                Bar(
                    passage=each,
                    looks=looks,
                    x=round(x, 3),
                    width=round(width, 3),
                    y=y,
                    height=height,
                )
            )
    return found
