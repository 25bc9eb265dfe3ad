"""What moderators can read. Nothing here is public."""

from collections.abc import Sequence
from datetime import datetime

from claimline.community.appeals import Appeal
from claimline.community.records import (
    ACTIONS,
    CASES,
    STANDINGS,
    VOTES,
    Action,
    CaseKind,
    VoteValue,
    moment,
    source_record,
)
from claimline.errors import BadInput
from claimline.hosted.tables import R, Table
from claimline.method.model import Model
from claimline.method.overlay import Standing
from claimline.method.source import Source
from claimline.method.votes import with_standing
from claimline.ports.storage import Filter, Row, Store


class QueuedCase(Appeal):
    kind: CaseKind
    account_id: str | None


class Voter(Model):
    account_id: str
    value: VoteValue
    counted: bool
    at: datetime


class SourceFile(Model):
    video_id: str
    source: Source
    removed: bool
    author_id: str | None
    voters: list[Voter]
    next: str | None
    """The cursor of the next page of voters."""


def queue(store: Store, limit: int, cursor: str | None) -> tuple[list[QueuedCase], str | None]:
    # The case that ended the last page may have been decided since, but keeps its due time.
    after = (cursor, {"open_until": _at_cursor(store, CASES, cursor).due_at}) if cursor else None
    cases, following = _page(store, CASES, limit, after, order_by="open_until")
    return [QueuedCase.of(case) for case in cases], following


def audit_log(store: Store, limit: int, cursor: str | None) -> tuple[list[Action], str | None]:
    after = (cursor, {"at": _at_cursor(store, ACTIONS, cursor).at}) if cursor else None
    return _page(store, ACTIONS, limit, after, order_by="at", descending=True)


def source_file(store: Store, source_id: str, limit: int, cursor: str | None) -> SourceFile:
    kept = source_record(store, source_id)
    standing = STANDINGS.get(store, source_id) or Standing()
    after: Row | None = (cursor, {}) if cursor else None
    votes, following = _page(store, VOTES, limit, after, [("source_id", "==", source_id)])
    source = kept.judged[-1].source.but(votes=standing.votes, locked=standing.locked)
    return SourceFile(
        video_id=kept.video_id,
        source=with_standing(source),
        removed=standing.removed,
        author_id=kept.account_id,
        voters=[
            Voter(
                account_id=who, value=each.value, counted=each.counts != 0, at=moment(each.cast_at)
            )
            for each in votes
            if each.value and (who := each.account_id)
        ],
        next=following,
    )


def _at_cursor(store: Store, table: Table[R], cursor: str) -> R:
    found = table.get(store, cursor)
    if found is None:
        raise BadInput("That cursor did not come from this list.", code="bad_cursor")
    return found


def _page(
    store: Store,
    table: Table[R],
    limit: int,
    after: Row | None,
    where: Sequence[Filter] = (),
    order_by: str | None = None,
    descending: bool = False,
) -> tuple[list[R], str | None]:
    """The records, and the id of the last if more follow."""
    rows = store.query(
        table.name, where, order_by=order_by, descending=descending, limit=limit + 1, after=after
    )
    ids = [id for id, _ in rows[:limit]]
    records = [record for record in table.get_many(store, ids) if record]
    return records, ids[-1] if len(rows) > limit else None
