"""Follows the text in a video, reading each line once for as long as it stays.

The models take a tenth of a second a call, so they see only where sharp edges have appeared and
then held still. That is what a caption does, and what footage and a ticker do not.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from claimline.documents.pictures import ocr
from claimline.documents.pictures.layout import Box, Printed, paragraphs
from claimline.documents.pictures.ocr import Pixels
from claimline.method.report.screen import ScreenText, Stay

SAMPLE_SECONDS = 0.5
SAMPLE_SIDE = 640
"""The longer side of the grey frames in which edges are followed. Sizes below are in these."""

_EDGE, _FAINT_EDGE = 14, 4
# An edge is still if it has changed by less than one part in this many.
_STEADY = 3
_WINDOW = (25, 7)
# In a window of new text, this share of pixels are new edges, and this share of edges are still.
_DENSITY, _STILL = 0.12, 0.55
_LEAST_NEW_PIXELS = 100
_BAND_MARGIN = 14
_FINEST_SCALE, _DETECTOR_PIXELS = 1.25, 250_000
# A line has changed if, at some place along it, this share of its edges have gone.
_CHANGED = 0.15
_REST_SECONDS = 1.5
# At first, and then for each second. A scrolling document would otherwise take hours.
_LINES_AT_FIRST, _LINES_A_SECOND = 100, 1.5


@dataclass(eq=False)
class _Line:
    printed: Printed | None
    """None for something that looks like text, and is followed so as not to be read again."""
    box: Box
    edges: Pixels
    """Within `box`: by how much each edge of a letter is lighter than what is beside it."""
    start: float


class ScreenReader:
    """Tracks the text on a video's screen.

    Give `see` a frame every `SAMPLE_SECONDS`, and then ask for `texts`.
    """

    def __init__(self) -> None:
        self.skipped = False
        """There was more text than is read."""
        self._lines: list[_Line] = []
        self._open: dict[str, ScreenText] = {}
        self._closed: list[ScreenText] = []
        self._times: list[float] = []
        self._edges = self._examined = self._age = np.zeros((0, 0), np.int8)
        self._contrast: Pixels = self._edges
        self._rest_until, self._lines_read = 0.0, 0

    def see(self, time: float, grey: Pixels, whole: Callable[[], Pixels]) -> None:
        """Take in the next frame, and note which text has come or gone.

        `whole` gives the same frame in colour and at full size.
        """
        # Only upright strokes count, since the bar behind a ticker holds still.
        contrast = cv2.subtract(grey, cv2.blur(grey, (7, 1)), dtype=cv2.CV_16S)
        edges = (contrast > _EDGE).astype(np.int8) - (contrast < -_EDGE)
        if edges.shape != self._edges.shape:
            self._edges, self._examined, self._age = np.zeros((3, *edges.shape), np.int8)
            self._contrast, self._lines = np.zeros_like(contrast), []
        still = edges * (cv2.absdiff(contrast, self._contrast) * _STEADY < np.abs(contrast))
        self._age = np.where(still, np.minimum(self._age, 100) + 1, 0).astype(np.int8)
        self._edges, self._contrast = edges, contrast
        self._times.append(time)
        self._examined[self._examined * contrast <= _FAINT_EDGE] = 0
        for line in [each for each in self._lines if _has_changed(each, contrast)]:
            self._lines.remove(line)
            _within(self._examined, line.box)[:] = 0
            self._rest_until = 0
        if time >= self._rest_until:
            self._look(time, still, whole)
        self._note(time)

    def texts(self, duration: float) -> list[ScreenText]:
        """Return each paragraph that was on the screen, with the time for which it
        stood unchanged.
        """
        last = (each.but(stay=each.stay.but(end=duration)) for each in self._open.values())
        return sorted((*self._closed, *last), key=lambda each: each.stay.start)

    def _look(self, time: float, still: Pixels, whole: Callable[[], Pixels]) -> None:
        new = (still != 0) & (still != self._examined)
        density, held, sharp = (
            cv2.blur(each.astype(np.float32), _WINDOW)
            for each in (new, still != 0, self._edges != 0)
        )
        new &= (density > _DENSITY) & (held > _STILL * sharp)
        if not (bands := _bands(new)):
            return
        if self._lines_read > _LINES_AT_FIRST + _LINES_A_SECOND * time:
            self.skipped = True
            return
        pixels = whole()
        scale = pixels.shape[0] / new.shape[0]
        found = False
        for box in _lines_in(bands, new, pixels):
            small = box.scaled(1 / scale)
            if np.count_nonzero(_within(new, small)) < small.height:
                continue
            held, sharp = (np.count_nonzero(_within(each, small)) for each in (still, self._edges))
            if held > _STILL * sharp:
                found |= self._follow(ocr.read_line(pixels, box), small, still, new)
        self._examined = np.where(still, still, self._examined)
        self._rest_until = time if found else time + _REST_SECONDS

    def _follow(self, printed: Printed | None, box: Box, still: Pixels, new: Pixels) -> bool:
        """Start tracking a newly read line in place of any that it covers, and return whether it
        was legible.
        """
        self._lines_read += 1
        if box.left <= 1 or box.right >= still.shape[1] - 1:
            # It may go on past the edge of the picture, perhaps in the middle of a figure.
            printed = printed and printed._replace(doubtful=tuple(printed.text.split()))
        age = int(np.median(_within(self._age, box)[_within(new, box)]))
        self._lines = [
            each
            for each in self._lines
            if not (each.box.is_level_with(box) and each.box.shared_width(box) > box.height)
        ]
        start = self._times[max(0, len(self._times) - 1 - age)]
        # The sharpest edges are the letters'. The others may be of footage that moves behind them.
        sharpness = np.abs(_within(self._contrast, box) * _within(still, box))
        is_ink = sharpness >= np.percentile(sharpness[sharpness > 0], 90) / 2
        self._lines.append(_Line(printed, box, _within(self._contrast, box) * is_ink, start))
        return printed is not None

    def _note(self, time: float) -> None:
        lines = [(each.printed, each.start) for each in self._lines if each.printed]
        now = {}
        for each in paragraphs(printed for printed, _ in lines):
            start = max(start for line, start in lines if each.box.around(line.box) == each.box)
            stay = Stay(start=round(start, 2), end=0, time=round(time, 3))
            new = ScreenText(text=each.text, stay=stay, doubtful=each.doubtful)
            now[each.text] = self._open.pop(each.text, new)
        gone = (each.but(stay=each.stay.but(end=round(time, 2))) for each in self._open.values())
        self._closed += gone
        self._open = now


def _bands(new: Pixels) -> list[tuple[int, int]]:
    """Find the horizontal bands of a frame with enough new edges to be text, as pairs of top and
    bottom.
    """
    near = cv2.dilate(new.max(axis=1).astype(np.uint8), np.ones(2 * _BAND_MARGIN + 1, np.uint8))
    runs = np.flatnonzero(np.diff(near.ravel(), prepend=0, append=0)).reshape(-1, 2).tolist()
    return [(top, end) for top, end in runs if np.count_nonzero(new[top:end]) >= _LEAST_NEW_PIXELS]


def _lines_in(bands: list[tuple[int, int]], new: Pixels, pixels: Pixels) -> list[Box]:
    larger = pixels.shape[0] / new.shape[0]
    area = sum(bottom - top for top, bottom in bands) * new.shape[1]
    scale = min(_FINEST_SCALE, math.sqrt(_DETECTOR_PIXELS / area))
    return [
        box._replace(top=box.top + top, bottom=box.bottom + top)
        for top, bottom in ((int(top * larger), int(end * larger)) for top, end in bands)
        for box in ocr.find_lines(pixels[top:bottom], scale / larger)
    ]


def _has_changed(line: _Line, contrast: Pixels) -> bool:
    """Return whether a line on the screen has changed, going by the edges lost in any letter's
    width of it.
    """
    had = line.edges != 0
    gone = had & (np.sign(line.edges) * _within(contrast, line.box) * _STEADY < np.abs(line.edges))
    letter = np.ones(max(3, line.box.height // 3))
    had_along, gone_along = (np.convolve(each.sum(axis=0), letter) for each in (had, gone))
    is_inked = had_along > had_along.max() / 3
    return bool(np.any(gone_along[is_inked] > _CHANGED * had_along[is_inked]))


def _within(image: Pixels, box: Box) -> Pixels:
    return image[box.top : box.bottom, box.left : box.right]
