"""A media file from a user's address: kept among the temporary blobs, and lent to one task."""

import itertools
import tempfile
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from claimline.errors import BadInput, Unavailable
from claimline.hosted.analyses.ending import MEDIA
from claimline.hosted.analyses.orders import Checkpoint
from claimline.hosted.storage.records import frame_use_key, temporary_key
from claimline.inputs.media import HEAD_BYTES, container_of, mime_type_of
from claimline.method.constants import MAX_MEDIA_BYTES
from claimline.method.report.report import Report, Video
from claimline.pipeline.first_pass import observe
from claimline.pipeline.first_pass.content import VideoContent
from claimline.ports.budget import Budget
from claimline.ports.download import Downloader
from claimline.ports.engine import Engine, Media
from claimline.ports.media import MediaLab
from claimline.ports.storage import Blobs


@dataclass(frozen=True)
class MediaFiles:
    blobs: Blobs
    downloader: Callable[[], Downloader]
    lab: Callable[[], MediaLab | None]
    """None where the `media` extra is not installed."""

    @contextmanager
    def on_disk(self, analysis_id: str, work: Checkpoint, budget: Budget) -> Iterator[Path | None]:
        """Yield the path of a temporary copy of the media file, or None if there is no address.

        The file is downloaded once for the analysis.
        """
        if work.picture:
            chunks = iter([b64decode(work.picture)])
        elif work.media_url:
            chunks = self._downloaded_once(analysis_id, work.media_url, budget)
        else:
            yield None
            return
        with tempfile.TemporaryDirectory(prefix="claimline-") as folder:
            path = Path(folder) / MEDIA
            with path.open("wb") as file:
                file.writelines(chunks)
            try:
                yield path
            except BadInput as error:
                # The reason is shown to the user, to whom our path means nothing.
                raise BadInput(str(error).replace(str(path), "The file"), code=error.code) from None

    def _downloaded_once(self, analysis_id: str, url: str, budget: Budget) -> Iterator[bytes]:
        key = temporary_key(analysis_id, MEDIA)
        if not self.blobs.exists(key):
            self.blobs.write(key, _if_media(self.downloader().stream(url, MAX_MEDIA_BYTES, budget)))
        if (chunks := self.blobs.read(key)) is None:
            raise Unavailable("The downloaded file has gone from the blob store.")
        return chunks

    def content_of(self, path: Path, video: Video, engine: Engine, budget: Budget) -> VideoContent:
        if (lab := self.lab()) is not None:
            return observe.from_media(path, video, lab, budget, can_watch=engine.info.watches)
        return VideoContent(video=video, media=Media(path=path, mime_type=mime_type_of(path)))

    def with_frames(self, outline: Report, path: Path) -> Report:
        if (lab := self.lab()) is None:
            return outline
        outline = observe.with_frames(outline, path, lab, self.blobs)
        for sha256 in {frame.sha256 for frame in outline.observed.frames}:
            self.blobs.write(frame_use_key(sha256, outline.video.id), [])
        return outline


def _if_media(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Pass a download through, but refuse it at its first bytes if it is not audio or video."""
    head = b""
    while len(head) < HEAD_BYTES and (chunk := next(chunks, None)) is not None:
        head += chunk
    if container_of(head) is None:
        raise BadInput("The address is not that of an audio or video file.", code="not_media")
    yield from itertools.chain([head], chunks)
