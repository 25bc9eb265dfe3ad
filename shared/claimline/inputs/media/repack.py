"""Copies a file's sound and picture into MP4, for an engine that takes few containers."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer

from claimline.inputs.media._file import opened, origin_of, picture_of, sound_of
from claimline.inputs.media._sound import RATE, mixed, needs_mixing
from claimline.ports.budget import Budget

__all__ = ["needs_mixing", "repack"]

_COPIED = ("h264", "hevc", "vp9", "av1", "mpeg4", "aac")
_WIDTH = 640

_Convert = Callable[[Any], Iterable[Any]]


def repack(path: Path, copy: Path, budget: Budget) -> None:
    """Write a copy of a media file as MP4.

    Streams that every MP4 player knows are copied. Others are encoded again, small.
    """
    with opened(path) as media, av.open(copy, "w", "mp4") as out:
        mixing = needs_mixing(path)
        streams = [
            each for each in (picture_of(media), None if mixing else sound_of(media)) if each
        ]
        converters = {each.index: _converter(each, out) for each in streams}
        origin = origin_of(media)
        if mixing:
            _add_mixed(path, out, budget)
        for packet in media.demux(streams) if streams else ():
            budget.timeout()
            # A broadcast's clock starts anywhere, and a window's offsets count from zero.
            shift = round(origin / (packet.time_base or 1))
            packet.pts = None if packet.pts is None else packet.pts - shift
            packet.dts = None if packet.dts is None else packet.dts - shift
            for converted in converters[packet.stream.index](packet):
                out.mux(converted)


def _add_mixed(path: Path, out: OutputContainer, budget: Budget) -> None:
    track = out.add_stream("aac", RATE, layout="mono")
    done = 0
    for samples in filter(len, mixed(path)):
        budget.timeout()
        frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
        frame.sample_rate, frame.pts, done = RATE, done, done + len(samples)
        out.mux(track.encode(frame))
    out.mux(track.encode(None))


def _converter(stream: Any, out: OutputContainer) -> _Convert:
    if stream.codec_context.codec.canonical_name in _COPIED:
        target = out.add_stream_from_template(stream, opaque=True)

        def copied(packet: Any) -> Iterable[Any]:
            packet.stream = target
            return [packet] if packet.size else []

        return copied
    if stream.type == "audio":
        return _encoding(out.add_stream("aac", RATE, layout="mono"), lambda frame: frame)
    height = 2 * round(_WIDTH * stream.height / stream.width / 2)
    small = out.add_stream("mpeg4", 1, width=_WIDTH, height=height)
    last = -1

    def one_a_second(frame: av.VideoFrame) -> av.VideoFrame | None:
        nonlocal last
        if (second := int(frame.time or 0)) <= last:
            return None
        last, frame = second, frame.reformat(_WIDTH, height, "yuv420p")
        frame.pts, frame.time_base = second, Fraction(1)
        return frame

    return _encoding(small, one_a_second)


def _encoding(target: Any, prepared: Callable[[Any], Any]) -> _Convert:
    def encoded(packet: Any) -> Iterable[Any]:
        frames = [each for each in map(prepared, packet.decode()) if each is not None]
        # An empty packet ends its stream, and None empties the encoder.
        last = [] if packet.size else [None]
        return [each for frame in (*frames, *last) for each in target.encode(frame)]

    return encoded
