"""Passes withdrawals, sign-offs and accepted sentences on to an uploaded draft's later versions.

They are read from the earlier versions' logs at each publication and never copied, so undoing one
undoes it everywhere. A ruling that gives a colour rests on a source as it was, so it stays behind
unless the new check finds the same sentence.
"""

from collections.abc import Iterator

from claimline.community.records import ACTIONS, Action, find_standing, rulings_of
from claimline.hosted.errors import NotFound
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import UPLOADS, VIDEOS
from claimline.method.ids import digest
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.rulings.carrying import carried
from claimline.method.rulings.ruling import EditorRuling
from claimline.ports.storage import Store

_PASSED_ON = ("withdraw_colour", "withdraw_source", "sign_off", "accept")


def inherited_rulings(store: Store, outline: Report) -> list[EditorRuling]:
    """Return its earlier versions' standing rulings on claims that it makes, oldest first."""
    found: list[EditorRuling] = []
    record = VIDEOS.get(store, outline.video.id) if outline.since else None
    while record and record.since:
        found[:0] = _passed_on(store, record.since, outline)
        record = VIDEOS.get(store, record.since)
    return found


def with_later_versions(store: Store, video_id: str) -> Iterator[str]:
    """Yield the id, and that of each report which its rulings may reach."""
    waiting = [video_id]
    while waiting:
        yield (id := waiting.pop())
        waiting += (later for later, _ in VIDEOS.scan(store, [("since", "==", id)]))


def _passed_on(store: Store, video_id: str, outline: Report) -> list[EditorRuling]:
    logged = (action for _, action in ACTIONS.scan(store, [("video_id", "==", video_id)]))
    made = rulings_of(each for each in logged if _speaks_for(store, each, outline.video.id))
    standing = [each for each in made if each.action in _PASSED_ON and not each.undone]
    if not standing:
        return []
    try:
        old = documents.read(store, video_id).report()
    except NotFound:
        return []
    return [
        ruling
        for ruling, passage in carried(standing, old, outline)
        if ruling.action != "accept" or _is_found_again(store, ruling, passage)
    ]


def _speaks_for(store: Store, action: Action, video_id: str) -> bool:
    """Return whether a ruling may pass to this report.

    An owner's passes only to their own uploads, since anyone can name a report as their last
    version.
    """
    if not (action.ruling and action.ruling.by_owner):
        return True
    return UPLOADS.get(store, digest(action.moderator_id, video_id)) is not None


def _is_found_again(store: Store, ruling: EditorRuling, passage: Passage) -> bool:
    """Return whether the new check found the accepted sentence too, at no lower a tier."""
    source = ruling.source
    if source is None or source.receipt is None or find_standing(store, source.id).removed:
        return False
    return any(
        (each.url, each.quote) == (source.url, source.receipt.quote) and each.tier <= source.tier
        for each in passage.nearest
    )
