"""A model that is shown a clip may count its times from the clip's start, whatever it is asked."""

import math
from collections.abc import Sequence
from typing import TypeVar

from claimline.method.claims.timeline import TIME_TOLERANCE
from claimline.method.report.passage import Statement
from claimline.method.report.report import Scene
from claimline.ports.engine import Window, WindowResult

_Timed = TypeVar("_Timed", Statement, Scene)


def on_the_videos_clock(cut: WindowResult, window: Window) -> WindowResult:
    if not (by := offset(cut.statements, window)):
        return cut
    statements = later(cut.statements, by)
    length = cut.duration
    if length is not None and length < max(each.end for each in statements) - TIME_TOLERANCE:
        # That is the clip's length, which is the video's only if the clip runs to its end.
        length = length + by if window.end is None else None
    return cut.but(
        statements=statements,
        signals=tuple(signal.but(start=signal.start + by) for signal in cut.signals),
        scenes=later(cut.scenes, by),
        duration=length,
    )


def offset(statements: Sequence[Statement], window: Window) -> float:
    """Return the seconds to add to a model's times: the window's start if it counted from the clip,
    or else 0.
    """
    # Sound alone is never clipped.
    if not (statements and window.media and window.media.mime_type.startswith("video/")):
        return 0.0
    length = (window.end or window.video.duration or math.inf) - window.start
    early = min(each.start for each in statements) < window.start / 2
    fits = max(each.end for each in statements) <= length + TIME_TOLERANCE
    # Then it has described the start of the video again, and not the clip.
    claims = {each.claim for each in statements if each.claim}
    again = 2 * len(claims & set(window.earlier_claims)) > len(claims)
    return window.start if early and fits and not again else 0.0


def later(timed: Sequence[_Timed], by: float) -> tuple[_Timed, ...]:
    return tuple(each.but(start=each.start + by, end=each.end + by) for each in timed)
