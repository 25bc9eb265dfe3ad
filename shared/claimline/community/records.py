"""What the community and the moderators store, and where. Times are seconds since the epoch."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from claimline.errors import BadInput
from claimline.hosted.errors import NotFound
from claimline.hosted.storage.tables import R, Table
from claimline.method.claims.carry_over import Anchor, Anchored
from claimline.method.ids import digest
from claimline.method.model import Model
from claimline.method.report.passage import Colour
from claimline.method.report.source import Source
from claimline.method.rulings.amendments import Amendment
from claimline.method.rulings.overlay import Ground, Notice, Standing
from claimline.method.rulings.ruling import EditorRuling
from claimline.ports.storage import Row, Store, Transaction

VoteValue = Literal[-1, 0, 1]
Capacity = Literal["viewer", "educator", "creator"]
Outcome = Literal["upheld", "rejected"]
CaseOutcome = Literal[Outcome, "lapsed"]
"""A case lapses when its ground, or its report, has gone before anyone decided it."""
CaseKind = Literal["appeal", "abuse", "voting_group", Ground]
Remedy = Literal[
    "withdraw_colour",
    "withdraw_source",
    "count_source",
    "remove_source",
    "take_down",
    "count_as_one",
    "already_changed",
    "no_change",
]
"""What upholding a case does."""
ActionKind = Literal[
    "source_removed",
    "source_restored",
    "source_locked",
    "source_unlocked",
    "passage_corrected",
    "report_taken_down",
    "report_put_back",
    "account_banned",
    "ban_lifted",
    "appeal_upheld",
    "case_closed",
    "ruling",
    "ruling_undone",
]


class SourceRecord(Model):
    """A source that has been published, and so can be voted on by its id alone."""

    video_id: str
    judged: tuple[Anchored, ...]
    at: float
    account_id: str | None = None
    """Who suggested it."""
    refused_for: tuple[str, ...] = ()
    """Claims of later analyses that the judge found it does not bear on in the same way."""

    @property
    def source(self) -> Source:
        return self.judged[0].source

    @property
    def work(self) -> str:
        return self.source.work


class SuggestedName(Model):
    """A marker stored under each name of a suggested work, so that no other spelling gets in."""

    video_id: str


class VoteRecord(Model):
    """One account's vote on one source.

    A withdrawn vote stays as a zero, so that upkeep can see that it changed.
    """

    source_id: str
    video_id: str
    account_id: str | None
    value: VoteValue
    counts: VoteValue
    """The value, or zero while the account is banned."""
    cast_at: float
    at: float
    expires_at: float | None = None
    quarters: int = 0
    """Its weight, where votes are weighed."""

    @property
    def weighs(self) -> int:
        return self.counts * self.quarters


class Voter(Model):
    """An account's points and voting group, as last computed."""

    points: int = 0
    group: str | None = None
    """The case of the accounts that it counts as one with."""
    cleared_in: str | None = None


class Weighing(Model):
    at: float = 0.0
    in_force: bool = False


class SourceStanding(Standing):
    video_id: str
    ticket: int = 0
    """Each recount takes the next, and loses to any later one that has been written."""
    counted: int = 0


class Ban(Model):
    """An account's ban.

    It is stored under a hash of the id, so that deleting the account does not lift it.
    """

    banned: bool
    account_id: str | None = None
    """Set until every vote of the account has been brought into line."""
    at: float

    @property
    def unfinished(self) -> bool:
        return self.account_id is not None


class ModerationCase(Model):
    """An appeal, or something that the method sends to the moderators."""

    id: str
    kind: CaseKind
    video_id: str
    version: int
    passage_id: str | None = None
    source_id: str | None = None
    anchor: Anchor | None = None
    account_id: str | None = None
    capacity: Capacity | None = None
    text: str = ""
    at: float
    due_at: float
    outcome: CaseOutcome | None = None
    reply: str = ""
    decided_at: float | None = None
    round: int = 0
    """How many cases this source has had before, on the same ground."""
    shared_sources: tuple[str, ...] = ()
    """For a voting group: the sources on which most of its members took one side."""
    net: float | None = None
    """The source's votes when it was decided."""
    colour: Colour | None = None
    """Of its passage, when it was appealed against."""
    remedy: Remedy | None = None
    change_id: str | None = None
    """The line of the log that carries the remedy out."""
    undone: bool = False

    @property
    def decided(self) -> bool:
        return self.outcome in ("upheld", "rejected")

    @property
    def open_until(self) -> float | None:
        """Return when an open case is due, or None once it is decided.

        The queue is ordered by this.
        """
        return None if self.outcome else self.due_at

    @property
    def quarter(self) -> str | None:
        return quarter_of(self.at) if self.kind == "appeal" else None

    @property
    def late(self) -> bool:
        return self.decided and (self.decided_at or 0) > self.due_at


class Action(Model):
    """One line of the audit log."""

    id: str
    kind: ActionKind
    at: float
    moderator_id: str
    reason: str
    video_id: str | None = None
    source_id: str | None = None
    account_id: str | None = None
    case_id: str | None = None
    notice: Notice | None = None
    ruling: EditorRuling | None = None
    ruling_id: str | None = None
    """Of the ruling or correction that this undoes."""
    upholds: CaseKind | None = None
    """The kind of case that a removal is the remedy for."""
    amendment: Amendment | None = None
    amended_version: int = 0
    """The last version of the report whose own passages have taken the amendment in."""


class PendingCarryOver(Model):
    """A video whose latest analysis leaves work for upkeep."""

    due_at: float


class Citations(Model):
    """How often each publisher is cited: by one public report, or by all of them."""

    publishers: dict[str, int]


class UpkeepRun(Model):
    """When a job of upkeep last ran, and what it keeps for the next time."""

    at: float
    citations: Citations | None = None


# A change in either of the first two collections leads to a recount.
VOTES = Table(
    "votes",
    VoteRecord,
    ("source_id", "video_id", "account_id", "counts", "weighs", "at", "expires_at"),
)
SUGGESTIONS = Table("sources", SourceRecord, ("video_id", "account_id", "at"))
SUGGESTED_NAMES = Table("suggested", SuggestedName, ("video_id",))
CITED = Table("cited", SourceRecord, ("video_id", "work"))
STANDINGS = Table("standings", SourceStanding, ("video_id",))
VOTERS = Table("voters", Voter, ("group",))
WEIGHINGS = Table("weighings", Weighing)
LATEST = "latest"
BANS = Table("bans", Ban, ("unfinished",))
CASES = Table(
    "cases", ModerationCase, ("video_id", "account_id", "open_until", "quarter", "outcome", "late")
)
ACTIONS = Table("actions", Action, ("video_id", "account_id", "at"))
PENDING_CARRY_OVERS = Table("errands", PendingCarryOver, ("due_at",))
CITATIONS = Table("citations", Citations)
UPKEEP_RUNS = Table("marks", UpkeepRun)


def find_source(source: Transaction, source_id: str) -> SourceRecord | None:
    return SUGGESTIONS.get(source, source_id) or CITED.get(source, source_id)


def source_record(source: Transaction, source_id: str) -> SourceRecord:
    found = find_source(source, source_id)
    if found is None:
        raise NotFound("There is no such source, or it has not been checked yet.")
    return found


def find_standing(source: Transaction, source_id: str) -> Standing:
    return STANDINGS.get(source, source_id) or Standing()


def votes_are_weighed(source: Transaction) -> bool:
    return (WEIGHINGS.get(source, LATEST) or Weighing()).in_force


def rulings_of(actions: Iterable[Action]) -> list[EditorRuling]:
    """Return the rulings among some log entries, in the order in which they were made."""
    return [a.ruling for a in sorted(actions, key=lambda a: (a.at, a.id)) if a.ruling]


def at_cursor(store: Store, table: Table[R], cursor: str) -> R:
    found = table.get(store, cursor)
    if found is None:
        raise BadInput("That cursor did not come from this list.", code="bad_cursor")
    return found


def action_cursor(store: Store, cursor: str | None) -> Row | None:
    return (cursor, {"at": at_cursor(store, ACTIONS, cursor).at}) if cursor else None


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def quarter_of(seconds: float) -> str:
    day = moment(seconds)
    return f"{day.year}-Q{(day.month + 2) // 3}"


def vote_id(source_id: str, voter: str) -> str:
    """Return the id of one account's vote on a source.

    It begins with the source's id, since a change event gives us only this.
    """
    return f"{source_id}.{digest(source_id, voter)[:32]}"


def source_of(vote_id: str) -> str:
    return vote_id.partition(".")[0]
