import random

import cv2
import numpy as np
import pytest

from claimline.errors import BadInput, OutOfTime
from claimline.inputs.media import _sound, is_media, is_media_file
from claimline.language.text import words
from claimline.method.constants import MAX_MEDIA_BYTES
from claimline.ports.budget import Budget
from claimline.settings.base import General
from claimline.wiring.video import media_lab
from tests.support.loopback import Loopback, Reply
from tests.support.public_data import files
from tests.support.samples.media import COLOURS, RATE, make_video, speech, tone, write_media

TYPES = {
    "mp4": "video/mp4",
    "mov": "video/quicktime",
    "mkv": "video/x-matroska",
    "webm": "video/webm",
    "avi": "video/avi",
    "flv": "video/x-flv",
    "ts": "video/mp2t",
    "m4a": "audio/mp4",
    "mp3": "audio/mpeg",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
    "flac": "audio/flac",
    "aac": "audio/aac",
}


@pytest.fixture(scope="module")
def lab():
    return media_lab(General.load())


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """Twelve seconds of a tone in the format asked for, with cuts at 4 and 8."""
    folder = tmp_path_factory.mktemp("samples")

    def made(suffix):
        path = folder / f"sample.{suffix}"
        return path if path.exists() else write_media(path, 12, tone(12), [4, 8], size=(160, 90))

    return made


def code_of(call, *arguments):
    with pytest.raises(BadInput) as caught:
        call(*arguments)
    return caught.value.code


def saved(folder, data):
    (folder / "upload").write_bytes(data)
    return folder / "upload"


def image_of(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)


def scene_shown(jpeg):
    colour = np.median(image_of(jpeg), axis=(0, 1))
    return int(np.abs(np.array(COLOURS) - colour).sum(axis=1).argmin())


@pytest.mark.parametrize("suffix", TYPES)
def test_each_format_is_known_by_its_content(lab, sample, suffix, tmp_path):
    path = saved(tmp_path, sample(suffix).read_bytes())
    assert is_media_file(path)
    info = lab.probe(path)
    assert info.duration == pytest.approx(12, abs=0.2)
    assert (info.mime_type, info.has_audio) == (TYPES[suffix], True)
    assert info.has_picture == info.mime_type.startswith("video")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("text", ["", "WEBVTT", "The free press", "ID3 tags", "G" * 999, "OggS"])
def test_text_is_never_taken_for_media(text, encoding):
    assert not is_media(text.encode(encoding))


@pytest.mark.parametrize("suffix", sorted(set(TYPES) - {"ts", "aac"}))
def test_a_truncated_file_says_so(lab, sample, suffix, tmp_path):
    data = sample(suffix).read_bytes()
    assert code_of(lab.probe, saved(tmp_path, data[: len(data) // 2])) == "truncated_media"


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "flv", "ts", "ogg"])
def test_a_file_with_its_middle_overwritten_is_corrupt(lab, sample, suffix, tmp_path):
    data = sample(suffix).read_bytes()
    third = len(data) // 3
    path = saved(tmp_path, data[:third] + random.Random(1).randbytes(third) + data[2 * third :])
    assert code_of(lab.transcribe, path, Budget()) == "corrupt_media"


def test_a_file_that_is_missing_empty_or_only_a_header_says_so(lab, sample, tmp_path):
    assert code_of(lab.probe, tmp_path / "absent") == "missing_file"
    assert code_of(lab.probe, saved(tmp_path, b"")) == "empty_file"
    header = sample("mp4").read_bytes()[:32]
    assert code_of(lab.probe, saved(tmp_path, header + bytes(5000))) == "corrupt_media"


def test_the_limits_are_two_gigabytes_and_four_hours(lab, sample, tmp_path):
    large = saved(tmp_path, sample("mp3").read_bytes())
    with large.open("r+b") as file:
        file.truncate(MAX_MEDIA_BYTES + 1)
    assert code_of(lab.probe, large) == "too_large"
    long = write_media(tmp_path / "long.mkv", 1, tone(1), sound_at=4 * 3600)
    assert code_of(lab.probe, long) == "too_long"


@pytest.mark.parametrize("disguise", [b"", b"ID3\4\0\0\0\0\0\0"])
def test_a_playlist_opens_no_other_file_or_address(lab, sample, disguise, tmp_path):
    part = sample("ts").read_bytes()
    (tmp_path / "part.ts").write_bytes(part)
    with Loopback(lambda _: Reply(part)) as server:
        playlists = {
            "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\n{server.url}/part.ts\n"
            "#EXT-X-ENDLIST\n",
            "list.ffconcat": "ffconcat version 1.0\nfile part.ts\n",
        }
        for name, playlist in playlists.items():
            (tmp_path / name).write_bytes(disguise + playlist.encode())
            assert code_of(lab.probe, tmp_path / name) in ("not_media", "corrupt_media")
    assert server.requests == []


def test_no_words_are_invented_where_nobody_speaks(lab, sample, tmp_path):
    mute = write_media(tmp_path / "mute.mp4", 2, None)
    silent = write_media(tmp_path / "silent.mp4", 2, np.zeros(2 * RATE, np.int16))
    hiss = np.random.default_rng(1).normal(0, 2000, 5 * RATE).astype(np.int16)
    assert not lab.probe(mute).has_audio
    assert code_of(lab.transcribe, mute, Budget()) == "no_audio"
    assert code_of(lab.transcribe, silent, Budget()) == "silent_media"
    for noise in (sample("wav"), write_media(tmp_path / "hiss.wav", 5, hiss)):
        assert code_of(lab.transcribe, noise, Budget()) == "no_speech"


@pytest.mark.parametrize("path", files("audio/jfk.*"))
def test_real_speech_is_transcribed_word_for_word(lab, path):
    transcript = lab.transcribe(path, Budget())
    assert " ".join(words(transcript.text)) == (
        "and so my fellow americans ask not what your country can do for you "
        "ask what you can do for your country"
    )
    assert (transcript.timing, transcript.language, transcript.automatic) == ("speech", "en", True)
    assert all(0.8 < segment.confidence <= 1 for segment in transcript.segments)


@pytest.mark.parametrize(("pause", "stretch"), [(1, 300), (6, 20)])
def test_each_sentence_is_timed_where_it_is_spoken(lab, tmp_path, monkeypatch, pause, stretch):
    monkeypatch.setattr(_sound, "_STRETCH_SECONDS", stretch)
    said = ["Welcome to this talk about water.", "The bridge was finished in 1936.", "Thank you."]
    starts = make_video(tmp_path / "talk.mp4", said, pause=pause)
    progress = []
    segments = lab.transcribe(tmp_path / "talk.mp4", Budget(), progress.append).segments
    assert [segment.start for segment in segments] == pytest.approx(starts, abs=0.5)
    assert "1936" in segments[1].text
    assert progress == sorted(progress)
    assert progress[0] < progress[-1] == 1


def test_sound_that_starts_late_is_timed_from_the_picture(lab, tmp_path):
    path = write_media(tmp_path / "late.mkv", 9, speech("Thank you for watching."), sound_at=6)
    assert lab.transcribe(path, Budget()).segments[0].start == pytest.approx(6, abs=0.5)


@pytest.mark.parametrize("suffix", ["mp4", "webm", "ts"])
def test_scenes_meet_at_the_cuts_and_frames_show_them(lab, sample, suffix):
    path = sample(suffix)
    scenes = lab.look(path, Budget()).scenes
    assert [scene.start for scene in scenes] == pytest.approx([0, 4, 8], abs=0.5)
    assert [scene.end for scene in scenes[:-1]] == [scene.start for scene in scenes[1:]]
    assert scenes[-1].end == lab.probe(path).duration
    assert [scene_shown(f) for f in lab.frames(path, [s.start for s in scenes])] == [0, 1, 2]
    assert [scene_shown(f) for f in lab.frames(path, [99, 7, 0, 7])] == [2, 1, 0, 1]


def test_a_frame_is_small_and_upright(lab, tmp_path):
    wide = write_media(tmp_path / "wide.mp4", 0.2, None, size=(1280, 720))
    assert image_of(lab.frames(wide, [0])[0]).shape == (270, 480, 3)
    # The track's matrix as a phone held upright writes it: a quarter turn clockwise.
    data = wide.read_bytes()
    matrix = data.index(b"tkhd") + 44
    turn = np.array([0, 1 << 16, 0, -1 << 16, 0], ">i4").tobytes()
    turned = saved(tmp_path, data[:matrix] + turn + data[matrix + len(turn) :])
    image = image_of(lab.frames(turned, [0])[0])
    assert image.shape == (480, 270, 3)
    assert image[10, -10].tolist() == pytest.approx([128] * 3, abs=12)


def test_sound_alone_has_no_scenes_or_frames(lab, sample):
    assert lab.look(sample("mp3"), Budget()).scenes == ()
    assert lab.frames(sample("mp3"), [1]) == []


def test_long_work_stops_when_time_is_up(lab, sample):
    for work in (lab.transcribe, lab.look):
        with pytest.raises(OutOfTime):
            work(sample("mp4"), Budget(0))
