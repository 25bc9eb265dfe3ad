"""Media files on their way to Gemini: inline when small, else uploaded once and later deleted."""

import io
import logging
import math
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from google.genai import Client, types

from claimline.errors import BadInput
from claimline.method.constants import FIRST_PASS_SECONDS, MB
from claimline.ports.budget import Budget

_log = logging.getLogger(__name__)

# A request may hold 20 MB, and base64 adds a third.
_MAX_INLINE_BYTES = 10 * MB
_SHORTEST_DEADLINE = 10
# The types that Gemini lists, by the usual name where it has one of its own.
_TYPES = {"video/quicktime": "video/mov", "video/x-ms-wmv": "video/wmv", "audio/mp4": "audio/m4a"}
_TYPES |= {f"video/{name}": f"video/{name}" for name in ("mp4", "mpeg", "avi", "x-flv", "webm")}
_TYPES |= {
    f"audio/{name}": f"audio/{name}"
    for name in ("wav", "mpeg", "aiff", "aac", "ogg", "flac", "webm")
}
_POLL_SECONDS = 1.0
_DELETE_SECONDS = 10.0
# Google deletes an upload after 48 hours.
_REUSE_SECONDS = 40 * 3600


def within(budget: Budget) -> types.HttpOptions:
    """Make the SDK's options for a call that must end within the budget.

    The SDK counts in milliseconds, and by default waits for ever. It would pass our timeout on as
    Gemini's deadline, which may not be short.
    """
    seconds = budget.timeout(FIRST_PASS_SECONDS)
    deadline = {"X-Server-Timeout": str(max(_SHORTEST_DEADLINE, math.ceil(seconds)))}
    return types.HttpOptions(timeout=int(seconds * 1000) + 1, headers=deadline)


@dataclass
class _Upload:
    file: types.File | None = None
    made: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)


class _ReadInTime(io.FileIO):
    """A file whose reads fail once the budget's deadline has passed.

    The SDK times only each chunk of an upload, not the whole.
    """

    def __init__(self, path: Path, budget: Budget) -> None:
        super().__init__(path)
        self._budget = budget

    def read(self, size: int | None = -1, /) -> bytes:
        self._budget.timeout()
        return super().read(size)


def _loses_a_voice(path: Path) -> bool:
    """Return whether a model that hears one track, in one channel, would miss a speaker."""
    from claimline.inputs.media.repack import needs_mixing

    try:
        return needs_mixing(path)
    except BadInput:
        return False  # Sending it says what is wrong with it.


class Uploads:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._uploads: dict[tuple[Path, int, int], _Upload] = {}
        self._copies: dict[Path, tempfile.TemporaryDirectory[str]] = {}
        self._copying = threading.Lock()

    def part(self, path: Path, mime_type: str, budget: Budget) -> types.Part:
        if mime_type not in _TYPES or path in self._copies or _loses_a_voice(path):
            path, mime_type = self._as_mp4(path, budget), f"{mime_type.partition('/')[0]}/mp4"
        mime_type = _TYPES[mime_type]
        try:
            stat = path.stat()
            if stat.st_size <= _MAX_INLINE_BYTES:
                return types.Part.from_bytes(data=path.read_bytes(), mime_type=mime_type)
            source = _ReadInTime(path, budget)
        except OSError as error:
            raise BadInput(f"{path.name} could not be read: {error.strerror}.") from None
        upload = self._uploads.setdefault((path, stat.st_size, stat.st_mtime_ns), _Upload())
        with source, upload.lock:
            if upload.file is None or time.time() - upload.made > _REUSE_SECONDS:
                # Given a stream rather than a path, the SDK does not send the file's name.
                config = types.UploadFileConfig(mime_type=mime_type, http_options=within(budget))
                upload.file = self._client.files.upload(file=source, config=config)
                upload.made = time.time()
            upload.file = self._processed(upload.file, budget)
            return types.Part(
                file_data=types.FileData(file_uri=upload.file.uri, mime_type=mime_type)
            )

    def _as_mp4(self, path: Path, budget: Budget) -> Path:
        from claimline.inputs.media.repack import repack

        with self._copying:
            if path not in self._copies:
                folder = tempfile.TemporaryDirectory(prefix="claimline-")
                repack(path, Path(folder.name, "copy.mp4"), budget)
                self._copies[path] = folder
            return Path(self._copies[path].name, "copy.mp4")

    def delete_all(self) -> None:
        while self._copies:
            self._copies.popitem()[1].cleanup()
        while self._uploads:
            file = self._uploads.popitem()[1].file
            if file is None or file.name is None:
                continue
            config = types.DeleteFileConfig(http_options=within(Budget(_DELETE_SECONDS)))
            try:
                self._client.files.delete(name=file.name, config=config)
            except Exception as error:
                # Tidying up must not lose a finished analysis, and the error may hold the key.
                _log.warning(
                    "An upload to Gemini could not be deleted (%s); Google keeps it for 48 hours.",
                    type(error).__name__,
                )

    def _processed(self, file: types.File, budget: Budget) -> types.File:
        pause = 0.0
        while file.state == types.FileState.PROCESSING:
            time.sleep(budget.timeout(pause))
            pause = _POLL_SECONDS
            config = types.GetFileConfig(http_options=within(budget))
            file = self._client.files.get(name=file.name or "", config=config)
        if file.state == types.FileState.FAILED:
            raise BadInput(
                "Gemini could not decode this file. Convert it to MP4, or use --engine local.",
                code="video_refused",
            )
        return file
