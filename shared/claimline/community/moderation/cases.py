"""Keeping the moderators' queue in step with a report: a case is open while its ground is there."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from claimline.community.records import CASES, ModerationCase
from claimline.method.claims.carry_over import Anchor
from claimline.method.constants import APPEAL_TRIAGE
from claimline.method.ids import digest
from claimline.method.rulings.overlay import GROUNDS, Referral, Standing, has_moved_on
from claimline.ports.storage import Store, Transaction

_Change = tuple[ModerationCase | None, ModerationCase]


def latest_referrals(cases: Sequence[ModerationCase]) -> dict[tuple[str, str], ModerationCase]:
    """Return the latest case for each pair of a source and a ground for referring it."""
    referred = sorted((case for case in cases if case.kind in GROUNDS), key=lambda case: case.round)
    return {(case.source_id or "", case.kind): case for case in referred}


def marked_undone(cases: Sequence[ModerationCase], undone: Collection[str]) -> list[ModerationCase]:
    """Mark each case whose remedy is among the log entries that have been undone."""
    return [case.but(undone=True) if case.change_id in undone else case for case in cases]


def is_reviewed(
    source_id: str, standing: Standing, latest: Mapping[tuple[str, str], ModerationCase]
) -> bool:
    """Return whether a moderator has already looked at a source's disputing votes, as they stand
    now, and changed nothing.
    """
    net = standing.votes.net
    if net < 0:
        case = latest.get((source_id, "source_disputed"))
        return bool(case and case.outcome == "rejected" and not has_moved_on(case.net, net))
    case = latest.get((source_id, "disagrees_with_colour"))
    if case is None or not (case.outcome == "rejected" or case.remedy == "no_change"):
        return False
    return not (case.undone or has_moved_on(case.net, net))


def follow(
    store: Store,
    cases: Sequence[ModerationCase],
    referrals: Sequence[Referral],
    undone: Collection[str],
    blank: ModerationCase,
) -> None:
    """Open, reopen and close a video's cases so that they match its referrals now.

    `blank` has the video, its version and the time, and `undone` are lines of the log. A case that
    has changed since `cases` were read is left to the publication that follows that change.
    """
    marked = marked_undone(cases, undone)
    changes: list[_Change] = [
        (old, new) for old, new in zip(cases, marked, strict=True) if old != new
    ]
    for old, new in [*changes, *_changes(latest_referrals(marked), referrals, blank)]:
        store.transact(partial(_replace, old, new))


def close_answered_flags(
    store: Store, cases: Sequence[ModerationCase], removed: set[str] | None, now: float
) -> None:
    """Close as upheld the abuse cases about the `removed` sources, or all of them if that is None
    because the whole report is down.
    """
    for case in cases:
        if (
            case.kind == "abuse"
            and not case.outcome
            and (removed is None or case.source_id in removed)
        ):
            store.transact(partial(_replace, case, case.but(outcome="upheld", decided_at=now)))


def _changes(
    latest: Mapping[tuple[str, str], ModerationCase],
    referrals: Sequence[Referral],
    blank: ModerationCase,
) -> Iterator[_Change]:
    grounds: dict[tuple[str, str], Referral] = {(r.source.id, r.ground): r for r in referrals}
    for key, referral in grounds.items():
        old = latest.get(key)
        if old is None:
            yield None, _opened(referral, blank, 0)
        elif old.outcome == "lapsed":
            # The same case again, so that votes which swing cannot fill the store.
            yield old, _opened(referral, blank, old.round).but(id=old.id)
        elif old.decided and _is_open_again(old, referral):
            yield None, _opened(referral, blank, old.round + 1)
    for key, old in latest.items():
        if key not in grounds and not old.outcome:
            yield old, old.but(outcome="lapsed", decided_at=blank.at)


def _is_open_again(case: ModerationCase, referral: Referral) -> bool:
    """Return whether a decided case needs a new decision: the votes have moved on, or its remedy
    was undone or never carried out.
    """
    if case.undone or has_moved_on(case.net, referral.source.votes.net):
        return True
    # A withdrawn source that fits no passage any more is as harmless as it was.
    harmless = case.remedy == "withdraw_source" and referral.passage is None
    return case.outcome == "upheld" and case.remedy != "no_change" and not harmless


def _opened(referral: Referral, blank: ModerationCase, round: int) -> ModerationCase:
    ground, passage, source = referral
    return blank.but(
        id=digest("referral", source.id, ground, round)[:32],
        kind=ground,
        round=round,
        passage_id=passage.id if passage else None,
        source_id=source.id,
        anchor=Anchor.of(passage) if passage else None,
        due_at=blank.at + APPEAL_TRIAGE,
    )


def _replace(old: ModerationCase | None, new: ModerationCase, transaction: Transaction) -> None:
    if CASES.get(transaction, new.id) == old:
        CASES.put(transaction, new.id, new)
