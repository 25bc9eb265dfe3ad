"""A file's sound as Whisper wants it, a few minutes at a time so that memory stays flat."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from claimline.errors import BadInput
from claimline.inputs.media import _file
from claimline.inputs.media._mixing import RATE as RATE
from claimline.inputs.media._mixing import Mixer, together, tracks_of
from claimline.inputs.media._mixing import Samples as Samples

_STRETCH_SECONDS = 300
_SAMPLED_SECONDS = 60
_PAUSE_SEARCH_SECONDS = 15
_PAUSE_SAMPLES = RATE // 4
_MAX_DRIFT_SECONDS = 0.25
_TICK_SAMPLES = RATE // 50
# Of the power at its loudest: 25 dB down.
_QUIET_SHARE = 0.003


def stretches(path: Path) -> Iterator[tuple[float, Samples]]:
    """Yield a file's sound a few minutes at a time, each piece with its start time.

    They are cut at pauses, so that no word is cut in two.
    """
    held: list[Samples] = []
    count = done = 0
    for piece in mixed(path):
        held.append(piece)
        count += len(piece)
        if count >= _STRETCH_SECONDS * RATE:
            samples = np.concatenate(held)
            cut = _last_pause(samples)
            yield done / RATE, samples[:cut]
            held, count, done = [samples[cut:]], count - cut, done + cut
    if count:
        yield done / RATE, np.concatenate(held)


def sounding(samples: Samples, start: float, end: float) -> tuple[float, float]:
    """Trim the silence from both ends of a stretch of sound, and return its new start and end."""
    power = _power(samples[round(start * RATE) : round(end * RATE)], _TICK_SAMPLES)
    loud = np.flatnonzero(power > _QUIET_SHARE * power.max(initial=0))
    if not len(loud):
        return start, end
    tick = _TICK_SAMPLES / RATE
    return start + int(loud[0]) * tick, start + int(loud[-1] + 1) * tick


def _power(samples: Samples, step: int) -> Samples:
    whole = samples[: len(samples) // step * step]
    power: Samples = np.square(whole).reshape(-1, step).mean(axis=1)
    return power


def _last_pause(samples: Samples) -> int:
    tail = samples[-_PAUSE_SEARCH_SECONDS * RATE :]
    loudness = _power(tail, _PAUSE_SAMPLES)
    return len(samples) - len(tail) + int(loudness.argmin()) * _PAUSE_SAMPLES + _PAUSE_SAMPLES // 2


def mixed(path: Path) -> Iterator[Samples]:
    """Yield a file's sound, with all its tracks mixed into one channel."""
    with _file.opened(path) as media:
        indexes = [track.index for track in tracks_of(media)]
    if not indexes:
        raise BadInput(f"{path} is silent: it has no sound track.", code="no_audio")
    tracks = [_track(path, index, Mixer()) for index in indexes]
    yield from together(tracks) if tracks[1:] else tracks[0]


def needs_mixing(path: Path) -> bool:
    """Return whether a player would lose a voice: on a second track, or in opposed channels."""
    with _file.opened(path) as media:
        tracks = tracks_of(media)
        if len(tracks) != 1 or tracks[0].channels < 2:
            return len(tracks) > 1
        index = tracks[0].index
    mixer, heard = Mixer(), 0
    for piece in _track(path, index, mixer):
        if (heard := heard + len(piece)) > _SAMPLED_SECONDS * RATE or mixer.turned_over:
            break
    return mixer.turned_over


def _track(path: Path, index: int, mixer: Mixer) -> Iterator[Samples]:
    """Yield one track's samples, with its gaps filled with silence so that later words are not
    timed early.
    """
    with _file.opened(path) as media:
        stream = media.streams[index]
        origin, position = _file.origin_of(media), 0.0
        for frame in _file.decoded(media, stream, path):
            due = position if frame.time is None else frame.time - origin
            _file.check_length(max(due, position), path)
            while due - position > _MAX_DRIFT_SECONDS:
                gap = min(due - position, 1)
                yield np.zeros(round(gap * RATE), np.float32)
                position += gap
            position += frame.samples / frame.sample_rate
            yield from mixer.mixed(frame)
