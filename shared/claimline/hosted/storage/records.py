"""Everything that the hosted service stores, and where. Times are seconds since the epoch."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Literal

from pydantic import Field

from claimline.hosted.storage.tables import Table
from claimline.method.constants import HOUR
from claimline.method.model import Model
from claimline.method.report.passage import Passage
from claimline.method.report.report import Score, Status, Usage, Video

Now = Callable[[], float]
"""Reads the clock."""
OWNER = "owner"
"""The id of the account of whoever runs `claimline serve`."""
Role = Literal["moderator", "operator"]
Stop = Literal["cost_cap", "engine_refused", "not_configured"]
EntryKind = Literal["grant", "charge", "refund", "purchase", "reversal", "reinstatement"]
"""A `refund` is for an analysis that failed, or could give no colour.

A `reversal` follows money that went back.
"""


class Account(Model):
    id: str
    name: str = ""
    adult: bool = False
    roles: tuple[Role, ...] = ()
    credits: int = 0
    entries: int = 0
    """How many lines its ledger has."""
    anonymous: bool = False
    """True of this sign-in, so set for each request."""
    extension_id: str | None = Field(default=None, exclude=True)
    """Set likewise, if the request came with an extension's token. It then has no role."""


class Entry(Model):
    """One line of the ledger. Never changed once written."""

    id: str
    account_id: str
    number: int
    at: datetime
    kind: EntryKind
    amount: int
    balance: int
    note: str = ""
    analysis_id: str | None = None
    video_id: str | None = None
    purchase_id: str | None = None


class Analysis(Model):
    id: str
    video: Video
    """Without YouTube's details, which only the `VideoRecord` keeps."""
    version: int
    created_at: float
    status: Status = "queued"
    reason: str | None = None
    code: str | None = None
    due_at: float | None = None
    """When upkeep should look at it, if it has not moved on by then."""
    nudges: int = 0

    account_id: str | None = None
    credits: int = 0
    max_credits: int | None = None
    """What its payer agreed to."""
    priced: bool = True
    """False while the charge rests on a guess at the length."""
    own_key: bool = False
    reserved_usd: float = 0.0
    cap_usd: float
    usage: Usage = Usage()

    step: int = 0
    tries: int = 0
    checkpoint: str
    reached: float = 0.0
    outline: str | None = Field(default=None, alias="draft")
    """The key of the blob that holds the outline, once the first pass has finished."""

    to_check: int = 0
    any_checked: bool = False
    waiting: tuple[str, ...] = ()
    wave: int = 0
    """The number of the latest batch of passages: see `batches`."""
    checking: tuple[str, ...] = ()
    """The passages of the open batch, each of which may spend `allowance_usd`."""
    allowance_usd: float = 0.0
    least_usd: float = 0.0
    queued: bool = False
    ends_at: float = 0.0
    stopped: Stop | None = None
    finishing: bool = False
    """The second pass is over, and the report does not say so yet."""
    retries: int = 0

    @property
    def video_id(self) -> str:
        return self.video.id

    @property
    def ended(self) -> bool:
        return self.status in ("complete", "failed")


class PassageRecord(Model):
    """The stored, current state of one passage, which takes the place of its copy in the outline.

    It takes the place of the outline's.
    """

    analysis_id: str
    passage: Passage
    wave: int = 0
    """The last batch that ended for it. The fields below are of that batch."""
    usage: Usage = Usage()
    operator_usd: float = 0.0
    stopped: Stop | None = None
    setup: str | None = None
    """For an upload: the engine, library and publishers that its result was reached with."""
    checked_on: date | None = None
    earlier: str | None = None
    """The key of the same passage in the draft's last version, whose result may serve."""


class VideoRecord(Model):
    """One video: which analysis its report shows, and what has happened to it since."""

    video: Video
    listed: bool
    alias: str | None = None
    """Set for an upload, which is its sender's alone. Earlier releases shared one among senders."""
    sent_as: str | None = None
    """A second alias, for a large one."""
    since: str | None = None
    """The id of the report of the draft's last version."""
    lapsed: tuple[str, ...] = ()
    """The earlier versions' rulings whose sources no longer counted when this one was analysed."""
    shares_library: bool = False
    """Its sender is the library's owner, or the owner lets every account be quoted from it."""
    current: str | None = None
    running: str | None = None
    version: int = 0
    method_version: str | None = None
    analysed_at: float = 0.0
    tried_at: float = 0.0
    out_of_date: bool = False
    taken_down: bool = False
    stale_at: float | None = None
    details_at: float = 0.0
    refresh_at: float | None = None

    ticket: int = 0
    """Each attempt to publish takes the next, and loses to any later one that has been written."""
    published: int = 0
    etag: str | None = None
    chunks: int = 0
    huge: bool = False
    """Whether its report has ever been too large for one commit."""

    def is_private(self, scheduler: str) -> bool:
        """Return whether this video's report may cite the library's own documents.

        An upload's report is never listed. A YouTube video's may become so.
        """
        return self.alias is not None and self.shares_library and scheduler == "local_queue"

    @property
    def is_public(self) -> bool:
        return self.listed and not self.taken_down


class Summary(Model):
    """A public report, as lists show it."""

    video: Video
    status: Status
    analysed_at: datetime
    version: int
    out_of_date: bool
    score: Score
    url_sha256: str
    id_sha256: str

    @property
    def at(self) -> float:
        return self.analysed_at.timestamp()


class Alias(Model):
    """A pointer from the hash of an upload to its video's id."""

    to: str


class Upload(Model):
    """Says that an account sent this content, whether or not it was the one that paid."""

    account_id: str
    video_id: str
    content: str | None
    at: float


class AnsweredRequest(Model):
    """A request that came with an idempotency key, and its result."""

    account_id: str
    fingerprint: str
    result: str
    expires_at: float


class QuotaUses(Model):
    times: tuple[float, ...]
    expires_at: float


class LeaseRecord(Model):
    holder: str
    until: float
    expires_at: float


class SealedKey(Model):
    sealed: str
    expires_at: float


class Spend(Model):
    spent_usd: float = 0.0
    reserved_usd: float = 0.0
    expires_at: float


class Switch(Model):
    paused: bool = False


class PendingPublication(Model):
    """A publication that was queued. If it is still here when due, its task was lost."""

    video_id: str
    due_at: float


ACCOUNTS = Table("accounts", Account)
LEDGER = Table("ledger", Entry, ("account_id", "number"))
ANALYSES = Table("analyses", Analysis, ("account_id", "video_id", "due_at"))
PASSAGES = Table("passages", PassageRecord, ("analysis_id", "wave"))
VIDEOS = Table("videos", VideoRecord, ("stale_at", "refresh_at", "since"))
SUMMARIES = Table("summaries", Summary, ("at", "url_sha256", "id_sha256"))
ALIASES = Table("aliases", Alias)
UPLOADS = Table("uploads", Upload, ("account_id", "video_id", "content"))
REQUESTS = Table("requests", AnsweredRequest, ("account_id", "expires_at"))
QUOTAS = Table("quotas", QuotaUses, ("expires_at",))
LEASES = Table("leases", LeaseRecord, ("expires_at",))
OWN_KEYS = Table("own_keys", SealedKey, ("expires_at",))
SPEND = Table("spend", Spend, ("expires_at",))
SWITCHES = Table("switches", Switch)
PENDING_PUBLICATIONS = Table("owed", PendingPublication, ("due_at",))
# These hold gzipped JSON that clients read as it is: see `documents`.
REPORTS = "reports"
REPORT_CHUNKS = "report_chunks"

GIVE_UP_SECONDS = 6 * HOUR
"""No analysis runs for longer."""
TEMPORARY = "tmp/analyses/"


def passage_key(analysis_id: str, passage_id: str) -> str:
    return f"{passage_id}.{analysis_id}"


def temporary_key(analysis_id: str, name: str) -> str:
    return f"{TEMPORARY}{analysis_id}/{name}"


def video_key(video_id: str, name: str = "") -> str:
    return f"videos/{video_id}/{name}"


def version_key(video_id: str, version: int) -> str:
    return video_key(video_id, f"version-{version}")


def frame_use_key(frame_sha256: str, video_id: str = "") -> str:
    """Return the key of the empty blob which records that a video's report shows a frame.

    Two reports of one film share their pictures.
    """
    return f"frame-uses/{frame_sha256}/{video_id}"


def with_details(video: Video, source: Video) -> Video:
    """Return `video` with the title, channel, date and chapters of `source`.

    What YouTube says of a video may be kept for 30 days only, so it is stored in one place.
    """
    return video.but(
        title=source.title,
        channel=source.channel,
        published=source.published,
        chapters=source.chapters,
    )


def without_details(video: Video) -> Video:
    return with_details(video, Video(id=video.id))
