"""Getting an input's content on the user's own machine: asking YouTube, downloading, listening."""

import logging
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Protocol

from claimline.errors import BadInput
from claimline.evidence.urls import canonical_url
from claimline.inputs.links import YouTubeLink
from claimline.method.constants import MAX_MEDIA_BYTES
from claimline.method.ids import digest, sha256
from claimline.method.report.occasion import Occasion
from claimline.method.report.report import Video
from claimline.pipeline.first_pass.content import (
    VideoContent,
    from_listing,
    from_transcript,
    listing_of,
    said_on,
)
from claimline.pipeline.first_pass.observe import from_media
from claimline.pipeline.inputs import Captions, Input, MediaAddress, MediaFile, classify
from claimline.pipeline.runs import Run, RunStore
from claimline.pipeline.second_pass.reuse import Reuse
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.archive import Archive
from claimline.ports.budget import Budget, Meter
from claimline.ports.engine import Engine, Media
from claimline.ports.evidence import SearchProvider, SourcePolicy
from claimline.ports.media import MediaLab
from claimline.ports.platform import CaptionSource, Catalogue, Listing, Playlists
from claimline.ports.storage import Blobs
from claimline.settings.base import General

log = logging.getLogger(__name__)

_PLATFORM_SECONDS = 60
_ID_CHARS = 24

Progress = Callable[[str, float, float | None], None]
"""Told a step's name, how much of it is done, and of how much."""


class Parts(Protocol):
    """The engine, source policy and other adapters that a check in one process needs.

    Each is built only if it is asked for.
    """

    general: General
    engine_name: str | None
    total: Meter | None

    @property
    def engine(self) -> Engine: ...
    @property
    def policy(self) -> SourcePolicy: ...
    @property
    def providers(self) -> list[SearchProvider]: ...
    @property
    def blobs(self) -> Blobs: ...
    @property
    def catalogue(self) -> Catalogue | None: ...
    @property
    def captions(self) -> CaptionSource | None: ...
    @property
    def media_lab(self) -> MediaLab: ...
    @property
    def playlists(self) -> Playlists: ...
    @property
    def archive(self) -> Archive | None: ...
    @property
    def own_reuse(self) -> Reuse: ...
    @property
    def fingerprint(self) -> str: ...
    @property
    def left_out(self) -> tuple[str, ...]: ...
    def ready_verifier(self, progress: Progress) -> Verifier: ...
    def download(self, url: str, folder: Path) -> tuple[Path, str]: ...
    def delete_uploads(self) -> None: ...


class OpenInput:
    """An input that is open for one call, and fetches or transcribes its content at most once.

    Nothing is fetched for it twice.
    """

    def __init__(
        self, input: Input, parts: Parts, progress: Progress, scratch: Path, occasion: Occasion
    ) -> None:
        self.occasion = occasion
        self.input, self.parts, self.progress, self._scratch = input, parts, progress, scratch
        self.title = input.title if isinstance(input, Captions | MediaFile) else ""
        """A file's name, which is no part of its identity."""
        self.identity = self._identity()
        """The SHA-256 of a file's content, or of a normalised address."""
        self.id = self.identity[:_ID_CHARS]

    @property
    def is_a_draft(self) -> bool:
        return isinstance(self.input, Captions) and self.input.transcript.is_a_draft

    def content(self) -> VideoContent:
        return said_on(self.occasion, self._content())

    def _content(self) -> VideoContent:
        if isinstance(self.input, Captions):
            return from_transcript(self.input.transcript, self.id, self.title)
        if not isinstance(self.input, YouTubeLink):
            return self._heard()
        if self.parts.general.offline:
            raise BadInput("A link needs the network. Drop --offline, or give a caption file.")
        self.progress("Asking YouTube", 0, None)
        content = self._with_captions(self.listing, can_watch=self.parts.engine.info.watches)
        self.progress("Asking YouTube", 1, 1)
        return content

    def preview(self, duration: float | None) -> VideoContent:
        """Return what is known of the input without downloading or listening to any media."""
        video = Video(id=self.identity, title=self.title, duration_source="media")
        match self.input:
            case YouTubeLink():
                video = self.listing.video.but(duration=duration or self.listing.video.duration)
                return self._with_captions(self.listing.but(video=video), can_watch=True)
            case MediaFile(path):
                info = self.parts.media_lab.probe(path)
                media = None if info.is_a_still else Media(path=path)
                return VideoContent(video=video.but(duration=info.duration), media=media)
            case MediaAddress(url):
                return VideoContent(video=video, media=Media(url=url))
        return self.content()

    @cached_property
    def listing(self) -> Listing:
        assert isinstance(self.input, YouTubeLink)
        return listing_of(self.input, self.parts.catalogue, Budget(_PLATFORM_SECONDS))

    @cached_property
    def media_path(self) -> Path:
        if isinstance(self.input, MediaFile):
            return self.input.path
        assert isinstance(self.input, MediaAddress)
        if self.parts.general.offline:
            raise BadInput("An address needs the network. Drop --offline, or give a file.")
        path, self.title = self.parts.download(self.input.url, self._scratch)
        return path

    def here(self, content: VideoContent) -> VideoContent:
        """Return stored content with its media's path set to where the file is today."""
        return content.but(media=content.media and content.media.but(path=self.media_path))

    def _identity(self) -> str:
        match self.input:
            case YouTubeLink():
                return sha256(self.input.url)
            case MediaAddress(url):
                if canonical := canonical_url(url):
                    return sha256(canonical)
                raise BadInput("That is not a web address that can be opened.")
            case MediaFile(path) if path.stat().st_size > MAX_MEDIA_BYTES:
                # Refused by the probe in its own words, without first hashing gigabytes.
                self.parts.media_lab.probe(path)
        return self.input.sha256

    def _with_captions(self, listing: Listing, *, can_watch: bool) -> VideoContent:
        budget = Budget(_PLATFORM_SECONDS)
        listing = listing.but(video=self.occasion.applied_to(listing.video))
        return from_listing(listing, self.parts.captions, budget, can_watch=can_watch)

    def _heard(self) -> VideoContent:
        """Transcribe the media, or load the stored transcript.

        Listening is slow and depends on the media alone, so it is kept apart from any report.
        """
        spoken = Occasion(language=self.occasion.language)
        heard = RunStore(self.parts.blobs, digest("heard and seen", self.identity, *spoken.key))
        if (kept := heard.load()) and (kept.subject.transcript or kept.subject.screen):
            return self.here(kept.subject)
        url = self.input.url if isinstance(self.input, MediaAddress) else None
        content = from_media(
            self.media_path,
            spoken.applied_to(Video(id=self.id, url=url, title=self.title)),
            self.parts.media_lab,
            Budget(),
            can_watch=self.parts.engine.info.watches,
            progress=lambda step, share: self.progress(step, share, 1),
        )
        return heard.save(Run(subject=content)).subject


@contextmanager
def opened(
    given: str | os.PathLike[str] | Captions,
    parts: Parts,
    progress: Progress,
    occasion: Occasion | None = None,
) -> Iterator[OpenInput]:
    """Open an input for checking, and on the way out delete whatever was downloaded for it."""
    input = given if isinstance(given, Captions) else classify(given)
    if isinstance(input, Captions):
        for warning in input.transcript.warnings:
            log.warning("%s: %s", "Draft" if input.transcript.is_a_draft else "Captions", warning)
    with tempfile.TemporaryDirectory(prefix="claimline-") as scratch:
        yield OpenInput(input, parts, progress, Path(scratch), occasion or Occasion())
