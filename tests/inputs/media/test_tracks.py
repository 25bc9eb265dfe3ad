"""Each speaker is heard, whichever track or channel holds them."""

import av
import numpy as np
import pytest

from claimline.inputs.media._sound import RATE, mixed
from claimline.inputs.media.repack import needs_mixing, repack
from claimline.ports.budget import Budget

TIME = np.arange(2 * RATE) / RATE
LOW, HIGH = ((8000 * np.sin(2 * np.pi * pitch * TIME)).astype(np.int16) for pitch in (300, 700))
QUIET = 0 * LOW


def recording(path, tracks, languages=()):
    with av.open(str(path), "w") as media:
        layouts = ["mono" if len(channels) == 1 else "stereo" for channels in tracks]
        streams = [media.add_stream("pcm_s16le", RATE, layout=layout) for layout in layouts]
        for stream, language in zip(streams, languages, strict=False):
            stream.metadata["language"] = language
        for stream, channels, layout in zip(streams, tracks, layouts, strict=True):
            frame = av.AudioFrame.from_ndarray(np.stack(channels).T.reshape(1, -1), "s16", layout)
            frame.sample_rate, frame.pts = RATE, 0
            media.mux(stream.encode(frame) + stream.encode(None))
    return path


def pitches(path):
    second = np.concatenate(list(mixed(path)))[RATE // 2 :][:RATE]
    return set(np.flatnonzero(np.abs(np.fft.rfft(second)) > RATE / 50))


@pytest.mark.parametrize(
    ("tracks", "heard"),
    [
        ([[LOW], [HIGH]], {300, 700}),
        ([[QUIET], [HIGH]], {700}),
        ([[LOW, -LOW]], {300}),
        ([[LOW], [-LOW]], {300}),
    ],
    ids=["two tracks", "second track", "inverted channel", "inverted track"],
)
def test_no_voice_is_lost_here_or_in_the_copy_for_a_remote_engine(tmp_path, tracks, heard):
    path = recording(tmp_path / "a.mkv", tracks)
    assert needs_mixing(path)
    repack(path, tmp_path / "b.mp4", Budget())
    assert pitches(path) == pitches(tmp_path / "b.mp4") == heard


def test_plain_stereo_needs_no_copy(tmp_path):
    path = recording(tmp_path / "a.mkv", [[LOW, HIGH]])
    assert (pitches(path), needs_mixing(path)) == ({300, 700}, False)


def test_a_dub_is_not_heard_over_the_original(tmp_path):
    assert pitches(recording(tmp_path / "a.mkv", [[LOW], [HIGH]], ["eng", "fra"])) == {300}
