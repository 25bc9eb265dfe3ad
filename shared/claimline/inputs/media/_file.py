"""Opening a media file that nobody vouches for, and finding out whether it is whole."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from claimline.errors import BadInput
from claimline.inputs.media import DEMUXERS, HEAD_BYTES, Container, container_of
from claimline.method.constants import HOUR, MAX_MEDIA_BYTES, MAX_VIDEO_SECONDS, MB
from claimline.method.text import clock
from claimline.ports.media import MediaInfo
from claimline.system.files import read_head

# FFmpeg may read the bytes that we hand it, as one of our containers, and may open nothing else.
_CONFINED = {"format_whitelist": ",".join(DEMUXERS), "protocol_whitelist": "none"}
_MAX_PIXELS = 8192 * 4320
# For the other containers FFmpeg's length is a guess, or is read from whatever end is there.
_STATE_THEIR_LENGTH = ("mov", "matroska", "flac", "flv", "asf", "avi")
_LENGTH_SLACK_SECONDS = 1.5
# Programs that write to a pipe cannot know the size, and state about 2 or 4 GB.
_UNKNOWN_SIZE = 0x7F00_0000
_MAX_BOXES = 100_000
# Generous allowances for what a container puts round a packet, and between two of them.
_PACKET_OVERHEAD = 600
_PAGE_BYTES = 16384
_MAX_OGG_PAGE_BYTES = 65307
# About half a second. Healthy files have a few, most often at a join.
_MAX_BAD_PACKETS = 25


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    _check_bytes(path)
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=_CONFINED, metadata_errors="ignore") as media,
        ):
            yield media
    except av.FFmpegError:
        raise corrupt(path) from None


def sound_of(media: InputContainer) -> av.AudioStream | None:
    """Return the sound track that a player would choose, or None."""
    tracks = media.streams.audio
    return max(tracks, key=lambda track: Disposition.default in track.disposition, default=None)


def picture_of(media: InputContainer) -> av.VideoStream | None:
    for stream in media.streams.video:
        if stream.codec_context and Disposition.attached_pic not in stream.disposition:
            stream.codec_context.options = {"max_pixels": str(_MAX_PIXELS)}
            return stream
    return None


def origin_of(media: InputContainer) -> float:
    """Return the timestamp that a player shows as 0:00. Broadcast recordings start anywhere."""
    return (media.start_time or 0) / av.time_base


def decoded(media: InputContainer, stream: av.stream.Stream, path: Path) -> Iterator[Any]:
    """Yield a stream's frames, passing over a few bad packets but refusing a file with many."""
    good = bad = 0
    for packet in media.demux(stream):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            bad += 1
            if bad > _MAX_BAD_PACKETS:
                raise corrupt(path) from None
        else:
            good += len(frames)
            yield from frames
    if bad > good:
        raise corrupt(path)


def probe(path: Path) -> MediaInfo:
    with opened(path) as media:
        sound, picture = sound_of(media), picture_of(media)
        if not (sound or picture) or (sound and not sound.codec_context):
            raise corrupt(path)
        container = _container(media, path)
        stated = _stated_length(media, container, path)
        check_length(stated or 0, path)
        found = _found_length(media, path)
        check_length(found, path)
    if stated and found < stated - _LENGTH_SLACK_SECONDS:
        raise _truncated(path, f"it stops at {clock(found)} of {clock(stated)}")
    if found <= 0:
        raise corrupt(path)
    return MediaInfo(
        duration=round(min(found, stated or found), 3),
        has_audio=sound is not None,
        has_picture=picture is not None,
        mime_type=container.video_type if picture else container.audio_type,
    )


def check_length(seconds: float, path: Path) -> None:
    if seconds > MAX_VIDEO_SECONDS:
        raise BadInput(
            f"{path} runs past the limit of {MAX_VIDEO_SECONDS // HOUR} hours.", code="too_long"
        )


def corrupt(path: Path) -> BadInput:
    return BadInput(f"{path} is corrupt: it cannot be decoded.", code="corrupt_media")


def _truncated(path: Path, sign: str) -> BadInput:
    return BadInput(
        f"{path} is truncated: {sign}. Copy or download it again.", code="truncated_media"
    )


def _check_bytes(path: Path) -> None:
    head = read_head(path, HEAD_BYTES)
    if not head:
        raise BadInput(f"{path} is empty.", code="empty_file")
    if (container := container_of(head)) is None:
        raise BadInput(f"{path} is not a sound or video file of a known kind.", code="not_media")
    size = path.stat().st_size
    if size > MAX_MEDIA_BYTES:
        raise BadInput(
            f"{path} is over the limit of {MAX_MEDIA_BYTES / (1024 * MB):g} GB.", code="too_large"
        )
    measure = {"mov": _size_of_boxes, "ogg": _size_of_pages}.get(container.demuxer)
    stated = measure(path, size) if measure else _size_in_header(head)
    # Some writers count the header's own eight bytes.
    if stated > size + 8:
        raise _truncated(path, f"it has {size:,} bytes of at least {stated:,}")


def _size_in_header(head: bytes) -> int:
    if not head.startswith((b"RIFF", b"FORM")):
        return 0
    size = int.from_bytes(head[4:8], "little" if head.startswith(b"RIFF") else "big")
    return size + 8 if size < _UNKNOWN_SIZE else 0


def _size_of_boxes(path: Path, size: int) -> int:
    """Return the size that an MP4's boxes say it has.

    Its index often comes last, so FFmpeg cannot tell a cut file from a corrupt one.
    """
    end = 0
    with path.open("rb") as file:
        for _ in range(_MAX_BOXES):
            file.seek(end)
            length, kind, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
            length = long_length if length == 1 else length
            if length < 8:
                break
            if end + length > size:
                # Cameras append data of their own, which is no box.
                return end + length if kind in (b"mdat", b"moov", b"moof") else end
            end += length
    return end


def _size_of_pages(path: Path, size: int) -> int:
    """Return the size that an Ogg file's last page says it has.

    Ogg states no length, but each page does, and a cut falls inside one.
    """
    with path.open("rb") as file:
        file.seek(max(0, size - _MAX_OGG_PAGE_BYTES))
        _, mark, page = file.read().rpartition(b"OggS\0")
    if not mark or len(page) < 22:
        return size
    pieces = page[21]
    return size - len(page) + 22 + pieces + sum(page[22 : 22 + pieces])


def _container(media: InputContainer, path: Path) -> Container:
    # The first bytes tell WebM from Matroska; only FFmpeg knows what follows an ID3 tag.
    sniffed = container_of(read_head(path, HEAD_BYTES))
    actual = DEMUXERS[media.format.name.partition(",")[0]]
    return sniffed if sniffed and sniffed.demuxer == actual.demuxer else actual


def _stated_length(media: InputContainer, container: Container, path: Path) -> float | None:
    states = container.demuxer in _STATE_THEIR_LENGTH or (
        container.demuxer == "mp3" and _counts_its_frames(path)
    )
    if not (states and media.duration):
        return None
    # Matroska counts its length from zero, wherever its first frame is.
    return media.duration / av.time_base - (
        origin_of(media) if container.demuxer == "matroska" else 0
    )


def _counts_its_frames(path: Path) -> bool:
    with path.open("rb") as file:
        tag = file.read(10)
        length = sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
        file.seek(10 + length if tag.startswith(b"ID3") else 0)
        first_frame = file.read(64)
    return any(mark in first_frame for mark in (b"Xing", b"Info", b"VBRI"))


def _found_length(media: InputContainer, path: Path) -> float:
    """Measure a file's length from its packets, and refuse it if sound is missing with unread bytes
    in its place.

    FFmpeg steps over such damage.
    """
    sound = sound_of(media)
    end = origin = origin_of(media)
    heard_to, heard_at, explained = None, 0, 0
    gap_at, skipped = None, False
    for packet in media.demux():
        explained += packet.size + _PACKET_OVERHEAD
        if packet.pts is None or not packet.time_base:
            continue
        start = float(packet.pts * packet.time_base)
        stop = start + float((packet.duration or 0) * packet.time_base)
        end = max(end, stop)
        if packet.stream is sound and packet.pos is not None:
            if heard_to is not None:
                skipped |= packet.pos - heard_at > 1.1 * explained + _PAGE_BYTES
                gap_at = heard_to if start - heard_to > _LENGTH_SLACK_SECONDS else gap_at
            heard_to, heard_at, explained = stop, packet.pos, 0
    if skipped and gap_at is not None:
        raise BadInput(
            f"{path} is corrupt: sound is lost after {clock(max(0, gap_at - origin))}.",
            code="corrupt_media",
        )
    return end - origin


def mime_type_of(path: Path) -> str:
    with opened(path) as media:
        container = _container(media, path)
        return container.video_type if picture_of(media) else container.audio_type
