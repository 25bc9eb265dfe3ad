"""Every microphone of a recording in one channel, whichever track or channel holds it."""

from collections.abc import Iterator

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from claimline.inputs.media._file import sound_of

RATE = 16000
Samples = NDArray[np.float32]

_MOST_TRACKS = 16
_NOT_THE_RECORDING = Disposition.dub | Disposition.comment | Disposition.visual_impaired
# Two voices are never nearly this opposed, and one voice through a miswired cable always is.
_OPPOSED = -0.5
_KEPT_A_FRAME = 0.98


def tracks_of(media: InputContainer) -> list[av.AudioStream]:
    """Return the track that a player would choose, and all others but dubs and commentaries."""
    if (chosen := sound_of(media)) is None:
        return []
    others = (
        track
        for track in media.streams.audio
        if track is not chosen and track.codec_context
        if not track.disposition & _NOT_THE_RECORDING
        if len({track.language, chosen.language} - {None, "und"}) < 2
    )
    return [chosen, *others][:_MOST_TRACKS]


class Mixer:
    """Mixes sound channels into one, inverting any that would cancel the others."""

    def __init__(self) -> None:
        self._resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}
        self._products = np.zeros((0, 0))
        self.turned_over = False

    def mixed(self, frame: av.AudioFrame) -> Iterator[Samples]:
        """Resample an audio frame to our rate, and yield it mixed to one channel.

        Recordings that were joined can change format part-way.
        """
        kind = (frame.format.name, frame.layout.name, frame.sample_rate)
        if kind not in self._resamplers:
            self._resamplers = {kind: av.AudioResampler("s16", frame.layout, RATE)}
        frame.pts = None
        for each in self._resamplers[kind].resample(frame):
            channels = each.to_ndarray().reshape(each.samples, -1).T.astype(np.float32)
            yield self.added(channels) / np.float32(32768 * min(len(channels), 2))

    def added(self, channels: Samples) -> Samples:
        if len(channels) == 1:
            return channels.reshape(-1)
        past = self._products * _KEPT_A_FRAME if len(self._products) == len(channels) else 0
        self._products = products = past + channels @ channels.T
        signs = np.ones(len(channels), np.float32)
        for n in range(1, len(channels)):
            power = signs[:n] @ products[:n, :n] @ signs[:n] * products[n, n]
            if signs[:n] @ products[:n, n] < _OPPOSED * np.sqrt(max(power, 0)):
                signs[n], self.turned_over = -1, True
        return signs @ channels


def together(tracks: list[Iterator[Samples]]) -> Iterator[Samples]:
    """Mix tracks that begin at the same moment, a second at a time."""
    mixer = Mixer()
    held: list[Samples] = [np.zeros(0, np.float32) for _ in tracks]
    while True:
        for n, track in enumerate(tracks):
            while len(held[n]) < RATE and (piece := next(track, None)) is not None:
                held[n] = np.concatenate([held[n], piece])
        if not (length := min(max(map(len, held)), RATE)):
            return
        second = np.stack([np.pad(each[:length], (0, max(length - len(each), 0))) for each in held])
        yield np.clip(mixer.added(second), -1, 1)
        held = [each[length:] for each in held]
