"""What a user asks to have analysed, checked before anything is charged."""

import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, replace

from claimline.documents.pictures import picture_type
from claimline.errors import BadInput, NotConfigured
from claimline.hosted.accounts.quotas import Quota
from claimline.hosted.errors import NoCredits
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import (
    ALIASES,
    ANALYSES,
    UPLOADS,
    VIDEOS,
    Account,
    Now,
    VideoRecord,
)
from claimline.language.text import words
from claimline.method.constants import LARGE_UPLOAD_BYTES, OWN_KEY_ANALYSES_PER_DAY, PICTURE_SECONDS
from claimline.method.ids import digest, sha256
from claimline.method.messages import message
from claimline.method.model import Model
from claimline.method.report.occasion import Occasion
from claimline.method.report.report import Video
from claimline.pipeline.first_pass.content import VideoContent, from_transcript, said_on
from claimline.pipeline.first_pass.cutting import FirstPass
from claimline.pipeline.inputs import (
    Captions,
    MediaAddress,
    classify_url,
    clean_title,
    read_transcript,
)
from claimline.ports.platform import Listing
from claimline.ports.storage import Store, Transaction

_UNPAID_READS = Quota("large uploads without credits", OWN_KEY_ANALYSES_PER_DAY)
_NO_PICTURES = message("no_pictures", "This server cannot read pictures: paste the words instead.")
_NOT_SPEECH = re.compile(r"\[[^][]*\]|\([^()]*\)")


class Checkpoint(Model):
    """The saved input and progress from which the next first_pass task starts.

    At first, one of the first four is set.
    """

    listing: Listing | None = None
    media_url: str | None = None
    picture: str | None = None
    """In base64. It is decoded and read only by the task, once it is paid for."""
    subject: VideoContent | None = None
    first_pass: FirstPass = FirstPass()
    since: str | None = None
    """The id of the report of a draft's last version."""


@dataclass(frozen=True)
class Order:
    video: Video
    """An upload has no id until its record is stored."""
    work: Checkpoint = Checkpoint()  # noqa: RUF009
    alias: str | None = None
    """For an upload: a hash of its content, under which its unguessable id is kept."""
    content: str | None = None
    """For captions: a hash of the words and times, whatever their title."""
    sent_as: str | None = None
    """For a large upload: a hash of its very text, by which it is known again unread."""

    @property
    def name(self) -> str:
        return self.alias or self.video.id

    def on(self, occasion: Occasion) -> "Order":
        """Apply the date and language that the user gave to an order, which then gets a report of
        its own.
        """
        if not occasion.key:
            return self
        if self.alias is None:
            raise BadInput(
                "A YouTube video's report is everyone's, and has the video's own date and "
                "language. To give `as_of` or `language`, send its captions."
            )
        subject = self.work.subject and said_on(occasion, self.work.subject)
        return replace(
            self,
            video=occasion.applied_to(self.video),
            work=self.work.but(subject=subject),
            alias=digest(self.alias, *occasion.key),
            content=self.content and digest(self.content, *occasion.key),
            sent_as=None,
        )

    def sent_by(self, who: Account, store: Store) -> "Order":
        """Tie an upload's order to its sender's account, so that nobody else who sends the same
        finds its report.
        """
        if self.alias is None:
            return self
        # Earlier releases named an upload by its content alone.
        if (record := self.record(store)) and has_sent(store, who, record):
            return self
        sent_as = self.sent_as and digest(self.sent_as, who.id)
        return replace(self, alias=digest(self.alias, who.id), sent_as=sent_as)

    def record(self, source: Transaction) -> VideoRecord | None:
        if self.alias is None:
            return VIDEOS.get(source, self.video.id)
        pointer = ALIASES.get(source, self.alias)
        return VIDEOS.get(source, pointer.to) if pointer else None


@dataclass(frozen=True, kw_only=True)
class Orders:
    store: Store
    now: Now
    offline: bool
    can_listen: Callable[[], bool]
    can_read_pictures: Callable[[], bool]

    def admit(
        self,
        who: Account,
        url: str | None,
        transcript: str | bytes | None,
        title: str,
        *,
        own_key: bool,
    ) -> Order:
        """Make an order as `read` does, but refuse to parse a large upload for someone who could
        not pay for it.
        """
        if transcript is None or url is not None or len(transcript) <= LARGE_UPLOAD_BYTES:
            return self.read(url, transcript, title)
        sent_as = digest("sent", sha256(transcript), clean_title(title))
        if who.credits < 1 and not self._is_known(sent_as, who):
            if not own_key:
                why = message("no_credits_at_all", "An analysis needs credits, and you have none.")
                raise NoCredits(why)
            _UNPAID_READS.take(self.store, who.id, self.now())
        return replace(self.read(url, transcript, title), sent_as=sent_as)

    def _is_known(self, sent_as: str, who: Account) -> bool:
        order = Order(Video(id=""), alias=sent_as).sent_by(who, self.store)
        return order.record(self.store) is not None

    def revising(self, order: Order, since: str | None) -> Order:
        """Mark the order as the next version of the draft in report `since`.

        That makes it a report of its own.
        """
        if since is None:
            return order
        if order.content is None:
            raise BadInput("`since` goes with a transcript or a document, not with a url.")
        documents.read(self.store, since)
        work, alias = order.work.but(since=since), digest(order.alias, "since", since)
        return replace(order, work=work, alias=alias, sent_as=None)

    def read(self, url: str | None, transcript: str | bytes | None, title: str = "") -> Order:
        """Make an order from a link or an uploaded text, without reaching the network."""
        if isinstance(transcript, bytes) and url is None and picture_type(transcript):
            if not self.can_read_pictures():
                raise NotConfigured(_NO_PICTURES, code="no_pictures")
            return _for_a_picture(transcript, clean_title(title))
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


def has_sent(store: Store, who: Account, record: VideoRecord) -> bool:
    paid = ANALYSES.get(store, record.current or record.running or "")
    noted = UPLOADS.get(store, digest(who.id, record.video.id))
    return noted is not None or (paid is not None and paid.account_id == who.id)


def for_youtube(youtube_id: str) -> Order:
    return Order(Video(id=youtube_id, youtube_id=youtube_id))


def _for_a_picture(data: bytes, title: str) -> Order:
    video = Video(id="", title=title, duration=PICTURE_SECONDS, duration_source="media")
    work = Checkpoint(picture=b64encode(data).decode())
    return Order(video, work, digest("picture", sha256(data), title))


def _for_captions(captions: Captions) -> Order:
    if not words(_NOT_SPEECH.sub(" ", captions.transcript.text)):
        why = message("no_speech", "These captions hold no speech, so there is nothing to check.")
        raise BadInput(why, code="no_captions")
    content = from_transcript(captions.transcript, "", captions.title)
    alias = digest("transcript", captions.sha256, captions.title)
    return Order(content.video, Checkpoint(subject=content), alias, captions.sha256)
