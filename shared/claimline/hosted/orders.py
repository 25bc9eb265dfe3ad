"""What a user asks to have analysed, checked before anything is charged."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from claimline.errors import BadInput, NotConfigured
from claimline.hosted.hub import Hub
from claimline.hosted.records import ALIASES, VIDEOS, Filing
from claimline.method.ids import digest, sha256
from claimline.method.model import Model
from claimline.method.report import Video
from claimline.method.text import normalise, shorten
from claimline.pipeline.content import VideoContent, from_transcript
from claimline.pipeline.first_pass import FirstPass
from claimline.ports.platform import Listing
from claimline.ports.storage import Transaction
from claimline.video.captions import read_captions
from claimline.video.links import is_youtube, parse_link

MAX_TITLE_CHARS = 200


class Checkpoint(Model):
    """What the next first_pass task starts from. At first, one of the first three is set."""

    listing: Listing | None = None
    media_url: str | None = None
    subject: VideoContent | None = None
    first_pass: FirstPass = FirstPass()


@dataclass(frozen=True)
class Order:
    video: Video
    """An upload has no id until it is filed."""
    work: Checkpoint = Checkpoint()  # noqa: RUF009
    alias: str | None = None
    """For an upload: a hash of its content, under which its unguessable id is kept."""

    @property
    def name(self) -> str:
        return self.alias or self.video.id

    def filing(self, source: Transaction) -> Filing | None:
        if self.alias is None:
            return VIDEOS.get(source, self.video.id)
        pointer = ALIASES.get(source, self.alias)
        return VIDEOS.get(source, pointer.to) if pointer else None


def order_for(hub: Hub, url: str | None, transcript: str | None, title: str = "") -> Order:
    """Reaches no network."""
    title = shorten(normalise(title), MAX_TITLE_CHARS)
    if transcript is not None and url is None:
        return _for_transcript(transcript, title)
    if url is None or transcript is not None:
        raise BadInput("Give either a url or a transcript.")
    if is_youtube(url):
        return for_youtube(parse_link(url).id)
    return _for_media(hub, url.strip(), title)


def for_youtube(youtube_id: str) -> Order:
    return Order(Video(id=youtube_id, youtube_id=youtube_id))


def _for_transcript(text: str, title: str) -> Order:
    transcript = read_captions(text, "The transcript")
    subject = from_transcript(transcript, "", title)
    # With the title in it, two people who send the same file never see each other's.
    alias = digest("transcript", sha256(transcript.model_dump_json()), title)
    return Order(subject.video, Checkpoint(subject=subject), alias)


def _for_media(hub: Hub, url: str, title: str) -> Order:
    try:
        address = urlsplit(url)
        plain = address.scheme == "https" and address.hostname and "@" not in address.netloc
    except ValueError:
        plain = False
    if not plain:
        raise BadInput(
            "Give a YouTube link, or the https address of an audio or video file.",
            code="invalid_url",
        )
    if hub.general.offline:
        raise NotConfigured("This server is offline: send the video's captions instead.")
    if hub.media_lab is None and not hub.engine.info.watches:
        raise NotConfigured("This server cannot listen to media: send the captions instead.")
    name = shorten(normalise(unquote(PurePosixPath(address.path).name)), MAX_TITLE_CHARS)
    # A query often holds a signature, which a shared report must not give away.
    video = Video(id="", url=None if address.query else url, title=title or name)
    return Order(video, Checkpoint(media_url=url), digest("media", url, title))
