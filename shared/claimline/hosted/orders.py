"""What a user asks to have analysed, checked before anything is charged."""

from collections.abc import Callable
from dataclasses import dataclass

from claimline.errors import BadInput, NotConfigured
from claimline.hosted.records import ALIASES, VIDEOS, VideoRecord
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.method.report import Video
from claimline.pipeline.content import VideoContent, from_transcript
from claimline.pipeline.first_pass import FirstPass
from claimline.pipeline.inputs import (
    Captions,
    MediaAddress,
    classify_url,
    clean_title,
    read_transcript,
)
from claimline.ports.platform import Listing
from claimline.ports.storage import Transaction


class Checkpoint(Model):
    """What the next first_pass task starts from. At first, one of the first three is set."""

    listing: Listing | None = None
    media_url: str | None = None
    subject: VideoContent | None = None
    first_pass: FirstPass = FirstPass()


@dataclass(frozen=True)
class Order:
    video: Video
    """An upload has no id until its record is stored."""
    work: Checkpoint = Checkpoint()  # noqa: RUF009
    alias: str | None = None
    """For an upload: a hash of its content, under which its unguessable id is kept."""

    @property
    def name(self) -> str:
        return self.alias or self.video.id

    def record(self, source: Transaction) -> VideoRecord | None:
        if self.alias is None:
            return VIDEOS.get(source, self.video.id)
        pointer = ALIASES.get(source, self.alias)
        return VIDEOS.get(source, pointer.to) if pointer else None


@dataclass(frozen=True)
class Orders:
    offline: bool
    can_listen: Callable[[], bool]

    def read(self, url: str | None, transcript: str | None, title: str = "") -> Order:
        """Reaches no network."""
        if transcript is not None and url is None:
            return _for_captions(read_transcript(transcript, title))
        if url is None or transcript is not None:
            raise BadInput("Give either a url or a transcript.")
        given = classify_url(url)
        if not isinstance(given, MediaAddress):
            return for_youtube(given.id)
        if self.offline:
            raise NotConfigured("This server is offline: send the video's captions instead.")
        if not self.can_listen():
            raise NotConfigured("This server cannot listen to media: send the captions instead.")
        title = clean_title(title)
        video = Video(id="", url=given.shareable_url, title=title or given.file_name)
        return Order(video, Checkpoint(media_url=given.url), digest("media", given.url, title))


def for_youtube(youtube_id: str) -> Order:
    return Order(Video(id=youtube_id, youtube_id=youtube_id))


def _for_captions(captions: Captions) -> Order:
    content = from_transcript(captions.transcript, "", captions.title)
    # With the title in it, two people who send the same file never see each other's.
    alias = digest("transcript", captions.sha256, captions.title)
    return Order(content.video, Checkpoint(subject=content), alias)
