"""Scenes, text and frames. PyAV decodes, so that OpenCV never opens an untrusted file itself."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from scenedetect import AdaptiveDetector, FrameTimecode

from claimline.documents.pictures.ocr import Pixels
from claimline.inputs.media import _file, _screen
from claimline.inputs.media._captions import sentences_shown
from claimline.method.messages import message
from claimline.method.report.report import Scene
from claimline.ports.budget import Budget
from claimline.ports.media import Seen

# Cuts are found between small frames a quarter of a second apart, which is plenty for a timeline.
_SAMPLES_PER_SECOND = 4
_SAMPLE_WIDTH, _SAMPLE_HEIGHT = 128, 72
_FRAME_PIXELS = 480
_JPEG_QUALITY = 70
# Nearer than this, decoding onward is cheaper than going back to a key frame.
_SEEK_BEYOND_SECONDS = 5
# Broadcast containers have no index and may land past the key frame that we need.
_SEEK_MARGINS = (0, 15, math.inf)
_SAME_MOMENT = 0.002
_READ_PIXELS = 1920
_TOO_MUCH_TEXT = message(
    "unread.screen", "The screen held more text than is read, so some of it was passed over."
)


def look(path: Path, duration: float, budget: Budget, progress: Callable[[float], None]) -> Seen:
    reader, next_reading = _screen.ScreenReader(), 0.0
    detector = AdaptiveDetector(min_scene_len=_SAMPLES_PER_SECOND)
    times: list[float] = []
    cuts: list[float] = []
    with _file.opened(path) as media:
        if (stream := _file.picture_of(media)) is None:
            return Seen()
        stream.thread_type = "AUTO"
        stream.codec_context.skip_frame = "NONREF"
        shape = float(stream.sample_aspect_ratio or 1)
        for time, frame in _held(_timed(media, stream, path), duration):
            budget.timeout()
            if time >= next_reading:
                next_reading = (time // _screen.SAMPLE_SECONDS + 1) * _screen.SAMPLE_SECONDS
                grey = _upright(frame, shape, _screen.SAMPLE_SIDE, "gray")
                reader.see(time, grey, partial(_upright, frame, shape, _READ_PIXELS))
                progress(min(1, time / duration))
            if times and time - times[-1] < 1 / _SAMPLES_PER_SECOND:
                continue
            position = FrameTimecode(len(times), fps=float(_SAMPLES_PER_SECOND))
            times.append(time)
            small = frame.to_ndarray(
                format="bgr24", interpolation="AREA", width=_SAMPLE_WIDTH, height=_SAMPLE_HEIGHT
            )
            cuts += (times[cut.frame_num] for cut in detector.process_frame(position, small))
    edges = [0, *(round(cut, 3) for cut in cuts if 0 < cut < duration), duration]
    return Seen(
        scenes=tuple(Scene(start=start, end=end) for start, end in pairwise(edges)),
        screen=sentences_shown(reader.texts(duration)),
        unread=(_TOO_MUCH_TEXT,) * reader.skipped,
    )


def _held(
    frames: Iterator[tuple[float, av.VideoFrame]], duration: float
) -> Iterator[tuple[float, av.VideoFrame]]:
    """Pass video frames through, repeating any that stays long, as in a slide show, so that it is
    seen to be still.
    """
    for (time, frame), (following, _) in pairwise(chain(frames, [(duration, None)])):
        assert frame is not None
        yield time, frame
        if following - time > _screen.SAMPLE_SECONDS:
            yield time + _screen.SAMPLE_SECONDS, frame


def frames(path: Path, times: Sequence[float]) -> list[bytes]:
    with _file.opened(path) as media:
        if (stream := _file.picture_of(media)) is None:
            return []
        stream.thread_type = "AUTO"
        reel = _Reel(media, stream, path)
        shape = float(stream.sample_aspect_ratio or 1)
        jpegs = {
            time: jpeg(_upright(reel.at(time), shape, _FRAME_PIXELS)) for time in sorted(set(times))
        }
    return [jpegs[time] for time in times]


def _timed(
    media: InputContainer, stream: av.VideoStream, path: Path
) -> Iterator[tuple[float, av.VideoFrame]]:
    origin = _file.origin_of(media)
    for frame in _file.decoded(media, stream, path):
        if frame.time is not None:
            yield frame.time - origin, frame


class _Reel:
    """Finds the frame on screen at each of a rising series of times."""

    def __init__(self, media: InputContainer, stream: av.VideoStream, path: Path) -> None:
        self._media, self._stream, self._path = media, stream, path
        self._frames = _timed(media, stream, path)
        self._next = next(self._frames, None)
        if self._next is None:
            raise _file.corrupt(path)
        self._shown = self._next[1]

    def at(self, time: float) -> av.VideoFrame:
        if self._next and time - self._next[0] > _SEEK_BEYOND_SECONDS:
            self._seek(time)
        while self._next and self._next[0] <= time + _SAME_MOMENT:
            self._shown = self._next[1]
            self._next = next(self._frames, None)
        return self._shown

    def _seek(self, time: float) -> None:
        for margin in _SEEK_MARGINS:
            target = _file.origin_of(self._media) + max(-1, time - margin)
            self._media.seek(int(target * av.time_base))
            self._frames = _timed(self._media, self._stream, self._path)
            self._next = next(self._frames, None)
            if self._next and self._next[0] <= time + _SAME_MOMENT:
                return
        if self._next is None:
            raise _file.corrupt(self._path)


def jpeg(pixels: Pixels) -> bytes:
    height, width = pixels.shape[:2]
    scale = min(1, _FRAME_PIXELS / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()


def _upright(frame: av.VideoFrame, pixel_shape: float, side: int, format: str = "bgr24") -> Pixels:
    """Return the frame as a player shows it, at most `side` pixels long."""
    width = frame.width * pixel_shape
    scale = min(1, side / max(width, frame.height))
    image = frame.to_ndarray(
        format=format,
        interpolation="AREA",
        width=max(1, round(width * scale)),
        height=max(1, round(frame.height * scale)),
    )
    # Phones store a video on its side, with a note of how to turn it.
    return np.ascontiguousarray(np.rot90(image, round(frame.rotation / 90)), np.uint8)
