"""Passes the rulings on a claim's evidence on to an uploaded draft's later versions.

They are read from the earlier versions' logs at each publication and never copied, so undoing one
undoes it everywhere. One that gives a source a stance is held to the sources as they were when the
new version was analysed, like the rest of that report.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from claimline.community.records import ACTIONS, Action, find_standing, rulings_of
from claimline.hosted.errors import NotFound
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import UPLOADS, VIDEOS, VideoRecord
from claimline.hosted.storage.tables import transact
from claimline.method.claims.versions import Wording
from claimline.method.ids import digest
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Source
from claimline.method.rulings.carrying import carried, lapsed, source_given_by
from claimline.method.rulings.ruling import ABOUT_THE_EVIDENCE, EditorRuling
from claimline.ports.storage import Store, Transaction

if TYPE_CHECKING:
    from claimline.pipeline.second_pass.verifying import Verifier


def inherited_rulings(store: Store, outline: Report) -> list[EditorRuling]:
    """Return the standing rulings from a draft's earlier versions on claims that this version
    makes, oldest first.
    """
    record = VIDEOS.get(store, outline.video.id) if outline.since else None
    if record is None:
        return []
    return [
        lapsed(ruling, outline.analysed_at) if ruling.id in record.lapsed else ruling
        for ruling, passage in _standing(store, record, outline)
        if _is_held_to_its_source(ruling, passage, outline)
    ]


def note_lapsed_rulings(store: Store, outline: Report, verifier: Callable[[], "Verifier"]) -> None:
    """Record which of the rulings that a new version inherits have lost their source."""
    from claimline.pipeline.editing.lapsing import has_lost_its_source
    from claimline.pipeline.second_pass.own_documents import apart_from

    record = VIDEOS.get(store, outline.video.id)
    if record is None:
        return
    resting = [each for each, _ in _standing(store, record, outline) if source_given_by(each)]
    if not (resting or record.lapsed):
        return
    reading = apart_from(Wording.of(outline), verifier()).reading
    lost = tuple(each.id for each in resting if has_lost_its_source(each, reading))

    def note(transaction: Transaction) -> None:
        if now := VIDEOS.get(transaction, outline.video.id):
            VIDEOS.put(transaction, outline.video.id, now.but(lapsed=lost))

    transact(store, note)


def with_later_versions(store: Store, video_id: str) -> Iterator[str]:
    """Yield a draft's video id, and the ids of all its later versions."""
    waiting = [video_id]
    while waiting:
        yield (id := waiting.pop())
        waiting += (later for later, _ in VIDEOS.scan(store, [("since", "==", id)]))


def _standing(
    store: Store, record: VideoRecord, outline: Report
) -> list[tuple[EditorRuling, Passage]]:
    """List the rulings that may reach this version, each with the passage that it is about."""
    found: list[tuple[EditorRuling, Passage]] = []
    later: VideoRecord | None = record
    while later and later.since:
        found[:0] = _passed_on(store, later.since, outline)
        later = VIDEOS.get(store, later.since)
    return [
        (ruling, passage)
        for ruling, passage in found
        if (source := source_given_by(ruling)) is None or _may_cite(store, record, source)
    ]


def _passed_on(store: Store, video_id: str, outline: Report) -> list[tuple[EditorRuling, Passage]]:
    logged = (action for _, action in ACTIONS.scan(store, [("video_id", "==", video_id)]))
    made = rulings_of(each for each in logged if _speaks_for(store, each, outline.video.id))
    standing = [each for each in made if each.action in ABOUT_THE_EVIDENCE and not each.undone]
    if not standing:
        return []
    try:
        old = documents.read(store, video_id).report()
    except NotFound:
        return []
    return list(carried(standing, old, outline))


def _speaks_for(store: Store, action: Action, video_id: str) -> bool:
    """Return whether a ruling on an earlier version may apply to this video's report.

    An owner's passes only to their own uploads, since anyone can name a report as their last
    version.
    """
    if not (action.ruling and action.ruling.by_owner):
        return True
    return UPLOADS.get(store, digest(action.moderator_id, video_id)) is not None


def _may_cite(store: Store, record: VideoRecord, source: Source) -> bool:
    """Return whether no moderator has removed it, and this sender may be quoted from it."""
    if source.receipt is None or find_standing(store, source.id).removed:
        return False
    return record.shares_library or not source.receipt.private


def _is_held_to_its_source(ruling: EditorRuling, passage: Passage, outline: Report) -> bool:
    """Return whether a ruling's source was looked at during this version's analysis, or after it.

    A later ruling on an old version may rest on a sentence that has gone since, unless its page was
    read for the ruling or the new check found it too.
    """
    source = source_given_by(ruling)
    if source is None or ruling.at <= outline.analysed_at or ruling.action == "add_source":
        return True
    found = [(each.url, each.quote, each.tier) for each in passage.nearest]
    found += [(each.url, each.receipt.quote, each.tier) for each in passage.sources if each.receipt]
    wanted = source.url, source.receipt and source.receipt.quote
    return any((url, quote) == wanted and tier <= source.tier for url, quote, tier in found)
