"""What moderators can read. Nothing here is public."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial
from typing import Any

from claimline.community.moderation.appeals import Appeal
from claimline.community.moderation.notices import published, undoings
from claimline.community.moderation.remedies import CHANGES, Subject, current_report
from claimline.community.moderation.undoing import can_be_undone, related
from claimline.community.records import (
    ACTIONS,
    CASES,
    VOTERS,
    VOTES,
    Action,
    ActionKind,
    CaseKind,
    CaseOutcome,
    ModerationCase,
    Remedy,
    VoteValue,
    action_cursor,
    at_cursor,
    find_source,
    find_standing,
    moment,
    source_record,
)
from claimline.community.sources.voting import is_banned
from claimline.hosted.accounts.accounts import account
from claimline.hosted.errors import NotFound
from claimline.hosted.reports.outlines import Outlines
from claimline.hosted.storage.records import VIDEOS
from claimline.hosted.storage.tables import R, Table
from claimline.method.ids import digest
from claimline.method.messages import message
from claimline.method.model import Model, Worded
from claimline.method.report.passage import Colour
from claimline.method.report.source import Source
from claimline.method.rulings.correction import Correction
from claimline.method.scoring.votes import with_standing
from claimline.ports.storage import Filter, Row, Store


class Person(Model):
    id: str
    name: str
    """For an account with none, a short tag that is always the same."""
    banned: bool


class NamedSource(Model):
    title: str
    publisher: str


class SharedSource(NamedSource):
    video_id: str
    source_id: str


class Group(Model):
    """The evidence on a voting group: its members, and the sources on which most of them took one
    side.
    """

    members: list[Person]
    sources: list[SharedSource]


class PassageNow(Model):
    """The case's passage in the present analysis, which a remedy would change."""

    passage_id: str
    claim: str | None
    colour: Colour


class QueuedCase(Appeal):
    group: Group | None = None
    account_id: str | None
    sender: Person | None = None
    source: NamedSource | None = None
    video_title: str | None = None
    taken_down: bool = False
    remedies: tuple[Remedy, ...] = ()
    """What upholding it can do now. The first is what it does if none is named."""
    now: PassageNow | None = None


class DecidedCase(QueuedCase, Worded):
    prose = ("changed",)

    changed: str
    """What the decision did, in a sentence."""
    ruling_id: str | None
    """For `PUT /v1/rulings/{id}/undone`."""


class LogEntry(Model):
    id: str
    kind: ActionKind
    at: datetime
    moderator_id: str
    moderator: Person
    reason: str
    video_id: str | None
    video_title: str | None = None
    passage_id: str | None = None
    claim: str | None = None
    source_id: str | None
    source: NamedSource | None = None
    account_id: str | None
    account: Person | None = None
    case_id: str | None
    case_kind: CaseKind | None = None
    outcome: CaseOutcome | None = None
    correction: str | None
    """What the report says of it."""
    said: Correction | None = None
    """The same, with the code that translates it."""
    in_force: bool = False
    """What it did still holds: there is something to undo."""
    undone: bool = False
    remedy: Remedy | None = None


class Voter(Model):
    account_id: str
    account: Person
    value: VoteValue
    counted: bool
    at: datetime


class SourceFile(Model):
    video_id: str
    source: Source
    removed: bool
    author_id: str | None
    author: Person | None
    voters: list[Voter]
    next: str | None
    """The cursor of the next page of voters."""


def person(store: Store, account_id: str) -> Person:
    name = account(store, account_id).name or f"#{digest('tag', account_id)[:6]}"
    return Person(id=account_id, name=name, banned=is_banned(store, account_id))


def queue(
    outlines: Outlines, limit: int, cursor: str | None
) -> tuple[list[QueuedCase], str | None]:
    store, report_of = outlines.store, cache(partial(current_report, outlines))
    # The case that ended the last page may have been decided since, but keeps its due time.
    after = (cursor, {"open_until": at_cursor(store, CASES, cursor).due_at}) if cursor else None
    cases, following = _page(store, CASES, limit, after, order_by="open_until")
    return [_queued(store, Subject.of(case, report_of(case.video_id))) for case in cases], following


def case_file(outlines: Outlines, case_id: str) -> QueuedCase:
    if (case := CASES.get(outlines.store, case_id)) is None:
        raise NotFound("There is no such case.")
    return _queued(outlines.store, Subject.of(case, current_report(outlines, case.video_id)))


def decided(outlines: Outlines, case: ModerationCase) -> DecidedCase:
    changed = CHANGES[case.remedy or "no_change"]
    if case.undone:
        changed = message("remedy_undone", "What this decision did has since been undone.")
    elif (case.kind, case.outcome) == ("voting_group", "rejected"):
        changed = message("counted_apart", "The accounts will count separately.")
    file = case_file(outlines, case.id)
    return DecidedCase(**dict(file), changed=changed, ruling_id=case.change_id)


def _queued(store: Store, subject: Subject) -> QueuedCase:
    case, passage = subject.case, subject.passage
    now = passage and PassageNow(passage_id=passage.id, claim=passage.claim, colour=passage.colour)
    sender = person(store, case.account_id) if case.account_id else None
    about = _named(store, case.video_id, case.source_id)
    group = _group(store, case) if case.kind == "voting_group" else None
    about |= {"remedies": tuple(subject.remedies()), "now": now}
    return QueuedCase.of(case).but(sender=sender, group=group, **about)


def _group(store: Store, case: ModerationCase) -> Group:
    members = [person(store, id) for id, _ in VOTERS.scan(store, [("group", "==", case.id)])]
    sources = [
        SharedSource.model_validate(
            dict(kept.source) | {"video_id": kept.video_id, "source_id": id}
        )
        for id in case.shared_sources
        if (kept := find_source(store, id))
    ]
    return Group(members=members, sources=sources)


def audit_log(store: Store, limit: int, cursor: str | None) -> tuple[list[LogEntry], str | None]:
    after = action_cursor(store, cursor)
    actions, following = _page(store, ACTIONS, limit, after, order_by="at", descending=True)
    around: dict[str, list[Action]] = {}
    entries = []
    for action in actions:
        key = action.video_id or action.account_id or action.id
        if key not in around:
            around[key] = related(store, action)
        entries.append(_entry(store, action, around[key]))
    return entries, following


def log_entry(store: Store, action: Action) -> LogEntry:
    return _entry(store, action, related(store, action))


def source_file(store: Store, source_id: str, limit: int, cursor: str | None) -> SourceFile:
    kept, standing = source_record(store, source_id), find_standing(store, source_id)
    after: Row | None = (cursor, {}) if cursor else None
    votes, following = _page(store, VOTES, limit, after, [("source_id", "==", source_id)])
    source = kept.judged[-1].source.but(votes=standing.votes, locked=standing.locked)
    return SourceFile(
        video_id=kept.video_id,
        source=with_standing(source),
        removed=standing.removed,
        author_id=kept.account_id,
        author=person(store, kept.account_id) if kept.account_id else None,
        voters=[
            Voter(
                account_id=who,
                account=person(store, who),
                value=each.value,
                counted=each.counts != 0,
                at=moment(each.cast_at),
            )
            for each in votes
            if each.value and (who := each.account_id)
        ],
        next=following,
    )


def _entry(store: Store, action: Action, others: Sequence[Action]) -> LogEntry:
    case = CASES.get(store, action.case_id) if action.case_id else None
    said, undone = _said(store, action, others), action.id in undoings(others)
    source_id = action.source_id or (case.source_id if case else None)
    anchor = case.anchor if case else action.notice and action.notice.anchor
    about = _named(store, action.video_id, source_id) | {
        "moderator": person(store, action.moderator_id),
        "account": action.account_id and person(store, action.account_id),
        "source_id": source_id,
        "passage_id": case.passage_id if case else said and said.passage_id,
        "claim": (anchor.claim if anchor else said and said.claim) or None,
        "case_kind": case and case.kind,
        "outcome": case and case.outcome,
        "correction": said and said.text,
        "said": said,
        "in_force": can_be_undone(store, action) and not undone,
        "undone": undone or bool(case and case.undone),
        "remedy": case and case.remedy,
    }
    return LogEntry.model_validate(dict(action) | about)


def _said(store: Store, action: Action, others: Sequence[Action]) -> Correction | None:
    first = next((each for each in others if each.id == action.ruling_id), action)
    if first.ruling:
        said = first.ruling.corrections()
    else:
        kept = find_source(store, first.source_id) if first.source_id else None
        names = {kept.source.id: kept.source.publisher} if kept else {}
        said = [notice.correction for notice in published(others, names)] if first.notice else []
    return next((each for each in said if each.id == action.id), None)


def _named(store: Store, video_id: str | None, source_id: str | None) -> dict[str, Any]:
    named: dict[str, Any] = {}
    if video_id and (record := VIDEOS.get(store, video_id)):
        named |= {"video_title": record.video.title, "taken_down": record.taken_down}
    if source_id and (kept := find_source(store, source_id)):
        named["source"] = NamedSource(title=kept.source.title, publisher=kept.source.publisher)
    return named


def _page(
    store: Store,
    table: Table[R],
    limit: int,
    after: Row | None,
    where: Sequence[Filter] = (),
    order_by: str | None = None,
    descending: bool = False,
) -> tuple[list[R], str | None]:
    """Return a page of records, and the id of the last if more follow."""
    rows = store.query(
        table.name, where, order_by=order_by, descending=descending, limit=limit + 1, after=after
    )
    ids = [id for id, _ in rows[:limit]]
    records = [record for record in table.get_many(store, ids) if record]
    return records, ids[-1] if len(rows) > limit else None
