"""Passes a moderator's withdrawals on to the later versions of an uploaded draft.

They are read from the earlier versions' logs at each publication and never copied, so undoing one
undoes it everywhere. A ruling that gives a colour rests on a source as it was, and stays behind.
"""

from collections.abc import Iterator

from claimline.community.records import ACTIONS, rulings_of
from claimline.hosted.errors import NotFound
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import VIDEOS
from claimline.method.claims.same_claim import same_context
from claimline.method.report.report import Report
from claimline.method.rulings.placing import place_rulings
from claimline.method.rulings.ruling import EditorRuling
from claimline.ports.storage import Store

_WITHDRAWALS = ("withdraw_colour", "withdraw_source")


def inherited_rulings(store: Store, outline: Report) -> list[EditorRuling]:
    """Return its earlier versions' standing withdrawals on claims that it makes, oldest first."""
    found: list[EditorRuling] = []
    record = VIDEOS.get(store, outline.video.id) if outline.since else None
    while record and record.since:
        found[:0] = _withdrawals(store, record.since, outline)
        record = VIDEOS.get(store, record.since)
    return found


def with_later_versions(store: Store, video_id: str) -> Iterator[str]:
    """Yield the id, and that of each report which its rulings may reach."""
    waiting = [video_id]
    while waiting:
        yield (id := waiting.pop())
        waiting += (later for later, _ in VIDEOS.scan(store, [("since", "==", id)]))


def _withdrawals(store: Store, video_id: str, outline: Report) -> list[EditorRuling]:
    made = rulings_of(action for _, action in ACTIONS.scan(store, [("video_id", "==", video_id)]))
    standing = [each for each in made if each.action in _WITHDRAWALS and not each.undone]
    if not standing:
        return []
    try:
        old = documents.read(store, video_id).report()
    except NotFound:
        return []
    contexts = {each.id: each.context for each in (*old.passages, *outline.passages)}
    were, are = (place_rulings(report, standing).places for report in (old, outline))
    return [
        ruling
        for (ruling, was), (_, now) in zip(were, are, strict=True)
        if was and now and same_context(contexts[was], contexts[now])
    ]
