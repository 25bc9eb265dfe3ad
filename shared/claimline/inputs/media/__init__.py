"""Sound, video and picture files. This module is light; the others need the `media` extra."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from claimline.documents.pictures import picture_type
from claimline.errors import BadInput
from claimline.settings import extras
from claimline.system.files import read_head

HEAD_BYTES = 1024
"""How much of a file `is_media` wants to see."""


class Container(NamedTuple):
    demuxer: str
    """FFmpeg's name for it."""
    video_type: str
    audio_type: str


def _signature(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern, re.DOTALL)


_MPEG_TS = Container("mpegts", "video/mp2t", "audio/mp2t")
# Only containers that hold their own data. Playlists, which name other files, are not among them.
_CONTAINERS = {
    _signature(rb"\0...ftypqt|[\0-\x08]...(?:moov|mdat|wide|free|skip)"): Container(
        "mov", "video/quicktime", "audio/mp4"
    ),
    _signature(rb"\0...ftyp(?!avi[fs]|hei[cx]|mif1)"): Container("mov", "video/mp4", "audio/mp4"),
    _signature(rb"\x1aE\xdf\xa3.{0,60}webm"): Container("matroska", "video/webm", "audio/webm"),
    _signature(rb"\x1aE\xdf\xa3"): Container("matroska", "video/x-matroska", "audio/x-matroska"),
    _signature(rb"(?:RIFF|RF64)....WAVE"): Container("wav", "audio/wav", "audio/wav"),
    _signature(rb"RIFF....AVI "): Container("avi", "video/avi", "video/avi"),
    _signature(rb"FORM....AIF[FC]"): Container("aiff", "audio/aiff", "audio/aiff"),
    _signature(rb"OggS\0"): Container("ogg", "video/ogg", "audio/ogg"),
    _signature(rb"fLaC[\0\x80]"): Container("flac", "audio/flac", "audio/flac"),
    _signature(rb"caff\0"): Container("caf", "audio/x-caf", "audio/x-caf"),
    _signature(rb"#!AMR"): Container("amr", "audio/amr", "audio/amr"),
    _signature(rb"FLV\x01"): Container("flv", "video/x-flv", "video/x-flv"),
    _signature(rb"0&\xb2u\x8ef\xcf\x11"): Container("asf", "video/x-ms-wmv", "audio/x-ms-wma"),
    _signature(rb"\0\0\x01\xba"): Container("mpeg", "video/mpeg", "video/mpeg"),
    _signature(rb"\xff[\xf0\xf1\xf8\xf9]"): Container("aac", "audio/aac", "audio/aac"),
    # Not `ff fe`, which would be a valid frame but is UTF-16's byte-order mark.
    _signature(rb"ID3[\2-\4]|\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd]"): Container(
        "mp3", "audio/mpeg", "audio/mpeg"
    ),
    # A `G` every 188 bytes, the first with a low packet id that text would not have.
    _signature(rb"G[\x40\0][\0\x11][\x10-\x3f].{184}G.{187}G"): _MPEG_TS,
    _signature(rb"....G[\x40\0][\0\x11][\x10-\x3f].{188}G.{191}G"): _MPEG_TS,
}
DEMUXERS = {container.demuxer: container for container in _CONTAINERS.values()}


def container_of(head: bytes) -> Container | None:
    return next((kind for signature, kind in _CONTAINERS.items() if signature.match(head)), None)


def is_media(head: bytes) -> bool:
    """Return whether a file that begins with these bytes is sound, video or a picture."""
    return bool(container_of(head) or picture_type(head))


def is_media_file(path: Path) -> bool:
    """Return whether a path is a sound or video file.

    A pipe is left unread, since it can be read only once.
    """
    # `Path.is_file` raises on a name that is too long or a folder that may not be entered.
    return os.path.isfile(path) and is_media(read_head(path, HEAD_BYTES))  # noqa: PTH113


def mime_type_of(path: Path) -> str:
    """Work out a media file's type from its streams, since one container may hold a film or only
    sound.
    """
    extras.require("decoding")
    from claimline.inputs.media import _file

    try:
        return _file.mime_type_of(path)
    except BadInput:
        # Whether it can be used is then for the engine's own decoder to say.
        if (container := container_of(read_head(path, HEAD_BYTES))) is None:
            raise
        return container.video_type
