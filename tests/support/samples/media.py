"""Videos made on the spot from synthesised speech and plain scenes."""

import io
import shutil
import subprocess
import wave

import av
import numpy as np
import pytest

RATE = 22050
COLOURS = [(200, 70, 30), (30, 30, 200), (30, 200, 30), (240, 240, 240), (20, 20, 20)]
"""Red, green and blue of each scene in turn."""

needs_espeak = pytest.mark.skipif(
    not shutil.which("espeak-ng"), reason="espeak-ng is not installed"
)

_CODECS = {
    ".webm": ("libvpx", "libopus"),
    ".avi": ("mpeg4", "libmp3lame"),
    ".ogg": (None, "libopus"),
    ".mp3": (None, "libmp3lame"),
    ".wav": (None, "pcm_s16le"),
    ".flac": (None, "flac"),
    ".m4a": (None, "aac"),
    ".aac": (None, "aac"),
}


def make_video(path, sentences, *, pause=1.0, voice="en-us", **options):
    """Says each sentence after a pause, in a scene of its own. Returns when each one starts.

    The suffix chooses the format; `.wav`, `.mp3` and their like give sound alone.
    """
    gap = np.zeros(round(pause * RATE), np.int16)
    sound, starts = gap, []
    for sentence in sentences:
        starts.append(len(sound) / RATE)
        sound = np.concatenate([sound, speech(sentence, voice), gap])
    cuts = [start - pause / 2 for start in starts[1:]]
    write_media(path, len(sound) / RATE, sound, cuts, **options)
    return starts


def speech(sentence, voice="en-us"):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    command = ["espeak-ng", "-v", voice, "-s", "150", "--stdout"]
    said = subprocess.run(command, input=sentence.encode(), capture_output=True, check=True)
    with wave.open(io.BytesIO(said.stdout)) as file:
        assert file.getframerate() == RATE
        return np.frombuffer(file.readframes(file.getnframes()), np.int16)


def tone(seconds):
    return (8000 * np.sin(np.arange(seconds * RATE) * 2 * np.pi * 440 / RATE)).astype(np.int16)


def write_media(path, seconds, sound, cuts=(), *, size=(320, 180), fps=10, sound_at=0, muxer=None):
    """`sound` is 16-bit samples at `RATE`, or None for no track. `muxer` holds FFmpeg options."""
    picture_codec, sound_codec = _CODECS.get(path.suffix, ("libx264", "aac"))
    with av.open(str(path), "w", container_options=muxer or {}) as media:
        picture = picture_codec and media.add_stream(picture_codec, rate=fps)
        track = sound is not None and media.add_stream(sound_codec, rate=48000, layout="mono")
        packets = []
        if picture:
            picture.width, picture.height = size
            packets += _encoded(picture, _scenes(seconds, cuts, size, fps))
        if track:
            packets += _encoded(track, _sound_frames(sound, sound_at))
        media.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def _encoded(stream, frames):
    return [packet for frame in frames for packet in stream.encode(frame)] + stream.encode(None)


def _scenes(seconds, cuts, size, fps):
    width, height = size
    for number in range(round(seconds * fps)):
        scene = sum(cut <= number / fps for cut in cuts)
        image = np.full((height, width, 3), COLOURS[scene % len(COLOURS)], np.uint8)
        # Something moves, so that a cut has to stand out from more than stillness.
        left = number * 3 % width
        image[: height // 6, left : left + width // 10] = 128
        frame = av.VideoFrame.from_ndarray(image, format="rgb24")
        frame.pts = number
        yield frame


def _sound_frames(sound, start):
    for at in range(0, len(sound), RATE):
        frame = av.AudioFrame.from_ndarray(sound[None, at : at + RATE], format="s16", layout="mono")
        frame.sample_rate, frame.pts = RATE, at + round(start * RATE)
        yield frame
