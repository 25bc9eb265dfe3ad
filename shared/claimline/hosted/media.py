"""A media file from a user's address: kept among the temporary blobs, and lent to one task."""

import itertools
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from claimline.errors import BadInput, Unavailable
from claimline.files import read_head
from claimline.hosted.ending import MEDIA
from claimline.hosted.hub import Hub
from claimline.hosted.records import temporary_key
from claimline.method.constants import MAX_MEDIA_BYTES
from claimline.method.report import Video
from claimline.pipeline.content import VideoContent
from claimline.pipeline.observe import from_media
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Media
from claimline.video.media import HEAD_BYTES, container_of


@contextmanager
def on_disk(hub: Hub, analysis_id: str, url: str | None, budget: Budget) -> Iterator[Path | None]:
    """Downloaded once for the analysis. None when there is no address."""
    if url is None:
        yield None
        return
    key = temporary_key(analysis_id, MEDIA)
    if not hub.blobs.exists(key):
        hub.blobs.write(key, _if_media(hub.downloader.stream(url, MAX_MEDIA_BYTES, budget)))
    chunks = hub.blobs.read(key)
    if chunks is None:
        raise Unavailable("The downloaded file has gone from the blob store.")
    with tempfile.TemporaryDirectory(prefix="claimline-") as folder:
        path = Path(folder) / MEDIA
        with path.open("wb") as file:
            file.writelines(chunks)
        try:
            yield path
        except BadInput as error:
            # The reason is shown to the user, to whom our path means nothing.
            raise BadInput(str(error).replace(str(path), "The file"), code=error.code) from None


def subject_of(hub: Hub, path: Path, video: Video, engine: Engine, budget: Budget) -> VideoContent:
    if hub.media_lab is not None:
        return from_media(path, video, hub.media_lab, budget, can_watch=engine.info.watches)
    container = container_of(read_head(path, HEAD_BYTES))
    media = Media(path=path, mime_type=container.video_type) if container else Media(path=path)
    return VideoContent(video=video, media=media)


def _if_media(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Stops at the first bytes of anything else, rather than after two gigabytes."""
    head = b""
    while len(head) < HEAD_BYTES and (chunk := next(chunks, None)) is not None:
        head += chunk
    if container_of(head) is None:
        raise BadInput("The address is not that of an audio or video file.", code="not_media")
    yield from itertools.chain([head], chunks)
