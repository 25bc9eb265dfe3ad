"""What a command's INPUT can be: a YouTube link, a caption file, a media file or its address."""

import hashlib
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Annotated

import typer

from claimline.errors import BadInput
from claimline.evidence.urls import canonical_url
from claimline.files import read_bytes, read_text
from claimline.method.constants import MAX_CAPTION_BYTES, MAX_MEDIA_BYTES, MB
from claimline.method.ids import digest, sha256
from claimline.method.report import Video
from claimline.pipeline.check import Progress, Run, RunStore
from claimline.pipeline.content import VideoContent, from_listing, from_transcript, listing_of
from claimline.pipeline.observe import from_media
from claimline.ports.budget import Budget
from claimline.ports.platform import Listing
from claimline.video.captions import read_captions
from claimline.video.links import is_youtube, parse_link
from claimline.video.media import is_media_file
from claimline.wiring import video as adapters
from claimline.wiring.components import Components

InputText = Annotated[
    str,
    typer.Argument(
        metavar="INPUT", help="A YouTube link, a caption or media file, or a video's address."
    ),
]
DescriptionFile = Annotated[
    Path | None,
    typer.Option(
        "--description", metavar="FILE", readable=False, help="The video's description, as text."
    ),
]

_PLATFORM_SECONDS = 60
_ID_CHARS = 24


class Input(ABC):
    identity: str
    """The SHA-256 of a file's content, or of a normalised address."""
    title = ""
    """A file's name, which is no part of its identity."""

    def __init__(self, components: Components) -> None:
        self.components = components

    @abstractmethod
    def subject(self, show: Progress) -> VideoContent: ...


class CaptionFile(Input):
    def __init__(self, components: Components, path: Path) -> None:
        super().__init__(components)
        data = read_bytes(path, MAX_CAPTION_BYTES)
        self.transcript = read_captions(data, str(path))
        self.identity, self.title = sha256(data), _title_of(path)

    def subject(self, show: Progress) -> VideoContent:
        return from_transcript(self.transcript, self.identity[:_ID_CHARS], self.title)


class YouTubeVideo(Input):
    def __init__(self, components: Components, text: str) -> None:
        super().__init__(components)
        self.link = parse_link(text)
        self.identity = sha256(self.link.url)

    @cached_property
    def listing(self) -> Listing:
        catalogue = None if self.components.general.offline else adapters.catalogue()
        return listing_of(self.link, catalogue, Budget(_PLATFORM_SECONDS))

    def subject(self, show: Progress) -> VideoContent:
        if self.components.general.offline:
            raise BadInput("A link needs the network. Drop --offline, or give a caption file.")
        show("Asking YouTube", 0, None)
        subject = self.with_captions(self.listing, can_watch=self.components.engine.info.watches)
        show("Asking YouTube", 1, 1)
        return subject

    def with_captions(self, listing: Listing, *, can_watch: bool) -> VideoContent:
        captions = None if self.components.general.offline else adapters.caption_source()
        return from_listing(listing, captions, Budget(_PLATFORM_SECONDS), can_watch=can_watch)


class MediaInput(Input):
    url: str | None = None

    @property
    @abstractmethod
    def path(self) -> Path: ...

    def subject(self, show: Progress) -> VideoContent:
        """Listening is slow and depends on the media alone, so it is kept apart from any report."""
        heard = RunStore(self.components.backends.blobs, digest("heard", self.identity))
        if (kept := heard.load()) and kept.subject.transcript:
            return self.here(kept.subject)
        subject = from_media(
            self.path,
            Video(id=self.identity[:_ID_CHARS], url=self.url, title=self.title),
            adapters.media_lab(self.components.general),
            Budget(),
            can_watch=self.components.engine.info.watches,
            progress=lambda share: show("Listening", share, 1),
        )
        return heard.save(Run(subject=subject)).subject

    def here(self, subject: VideoContent) -> VideoContent:
        """A stored subject, pointing at where the media is today."""
        return subject.but(media=subject.media and subject.media.but(path=self.path))


class MediaFile(MediaInput):
    def __init__(self, components: Components, path: Path) -> None:
        super().__init__(components)
        self._path, self.title = path, _title_of(path)
        if path.stat().st_size > MAX_MEDIA_BYTES:
            # Refused by the probe in its own words, without first hashing gigabytes.
            adapters.media_lab(components.general).probe(path)
        with path.open("rb") as file:
            self.identity = hashlib.file_digest(file, "sha256").hexdigest()

    @property
    def path(self) -> Path:
        return self._path


class MediaAddress(MediaInput):
    def __init__(self, components: Components, url: str, scratch: Path) -> None:
        super().__init__(components)
        canonical = canonical_url(url)
        if canonical is None:
            raise BadInput("That is not a web address that can be opened.")
        self._address, self._scratch = url, scratch
        self.url, self.identity = url, sha256(canonical)

    @cached_property
    def path(self) -> Path:
        if self.components.general.offline:
            raise BadInput("An address needs the network. Drop --offline, or give a file.")
        from claimline.video.media.download import download

        path, self.title = download(self._address, self._scratch)
        return path


@contextmanager
def opened(text: str, components: Components) -> Iterator[Input]:
    """Whatever is downloaded for it is deleted on the way out."""
    if not text.strip():
        raise BadInput("The input is empty: give a link or a file.")
    if is_youtube(text):
        yield YouTubeVideo(components, text)
    elif re.match(r"\s*https?://", text, re.IGNORECASE):
        with tempfile.TemporaryDirectory(prefix="claimline-") as scratch:
            yield MediaAddress(components, text.strip(), Path(scratch))
    elif is_media_file(Path(text)):
        yield MediaFile(components, Path(text))
    else:
        yield CaptionFile(components, Path(text))


def read_description(path: Path | None) -> str | None:
    return None if path is None else read_text(path, MB)


def _title_of(path: Path) -> str:
    """A file name need not be valid Unicode; a report must be."""
    return path.stem.encode(errors="replace").decode()
