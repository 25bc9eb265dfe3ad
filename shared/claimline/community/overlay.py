"""Gathering a video's stored facts for a publication, and noting what follows from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from claimline.community.draft_versions import inherited_rulings
from claimline.community.moderation.cases import (
    close_answered_flags,
    follow,
    is_reviewed,
    latest_referrals,
    marked_undone,
)
from claimline.community.moderation.notices import in_order, published, undoings
from claimline.community.records import (
    ACTIONS,
    CASES,
    CITATIONS,
    CITED,
    PENDING_CARRY_OVERS,
    STANDINGS,
    SUGGESTIONS,
    Action,
    Citations,
    ModerationCase,
    PendingCarryOver,
    SourceRecord,
    SourceStanding,
    moment,
    rulings_of,
)
from claimline.hosted.storage.records import VIDEOS, Now
from claimline.method.claims.carry_over import Anchor, Anchored, ClaimFinder
from claimline.method.ids import as_written
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.rulings.overlay import Facts, overlay, place, referrals
from claimline.method.rulings.ruling import EditorRuling
from claimline.method.scoring.score import scored
from claimline.method.scoring.votes import has_receipt
from claimline.ports.storage import Filter, Store, Transaction

_WRITES_PER_COMMIT = 200


@dataclass(frozen=True)
class VideoFacts:
    cited: Sequence[SourceRecord]
    suggestions: Sequence[SourceRecord]
    standings: dict[str, SourceStanding]
    actions: Sequence[Action]
    cases: Sequence[ModerationCase]

    @classmethod
    def of(cls, store: Store, video_id: str) -> "VideoFacts":
        here: list[Filter] = [("video_id", "==", video_id)]
        # First, so that a case which is seen as upheld is never seen without its remedy.
        cases = [case for _, case in CASES.scan(store, here)]
        suggestions = (kept for _, kept in SUGGESTIONS.scan(store, here))
        return cls(
            cited=[kept for _, kept in CITED.scan(store, here)],
            suggestions=sorted(suggestions, key=lambda kept: kept.at),
            standings=dict(STANDINGS.scan(store, here)),
            actions=in_order(a for _, a in ACTIONS.scan(store, here)),
            cases=cases,
        )

    def unapplied(self, version: int) -> list[Action]:
        return [a for a in self.actions if a.amendment and a.amended_version < version]

    def laid_over(self, outline: Report, inherited: Sequence[EditorRuling] = ()) -> Report:
        publishers = {k.source.id: k.source.publisher for k in (*self.cited, *self.suggestions)}
        undone = undoings(self.actions)
        latest = latest_referrals(marked_undone(self.cases, undone))
        unapplied = (a for a in self.unapplied(outline.version) if a.id not in undone)
        facts = Facts(
            cited=[kept.judged[0] for kept in self.cited],
            suggested=[kept.judged for kept in self.suggestions],
            standings=self.standings,
            amendments=[a.amendment for a in unapplied if a.amendment],
            notices=list(published(self.actions, publishers)),
            rulings=[*inherited, *rulings_of(self.actions)],
            reviewed={id for id, each in self.standings.items() if is_reviewed(id, each, latest)},
        )
        return overlay(outline, facts)

    def to_judge_again(self, report: Report) -> Iterator[tuple[SourceRecord, list[Passage]]]:
        """Yield each community source that fits no passage, with the passages to try judging it
        against.
        """
        finder = ClaimFinder(report.passages)
        unplaced = {source.id for source in report.unplaced_sources}
        for kept in self.suggestions:
            if kept.source.id in unplaced and not place(finder, kept.judged):
                alike = next(filter(None, map(finder.worth_judging, kept.judged)), [])
                if untried := [
                    p for p in alike if as_written(p.claim or "") not in kept.refused_for
                ]:
                    yield kept, untried


@dataclass(frozen=True)
class CommunityOverlay:
    store: Store
    now: Now

    def for_publication(self, outline: Report) -> Report:
        """Lay the community's stored facts over an outline, and record the cases and carry-overs
        that follow.

        Those writes come before the report's, and are safe to repeat.
        """
        stored = VideoFacts.of(self.store, outline.video.id)
        report = stored.laid_over(outline, inherited_rulings(self.store, outline))
        self._keep_cited(report, {kept.source.id for kept in stored.cited})
        self._refer(report, stored)
        self._note_citations(report)
        work_is_left = stored.unapplied(outline.version) or any(stored.to_judge_again(report))
        if work_is_left and not PENDING_CARRY_OVERS.get(self.store, outline.video.id):
            PENDING_CARRY_OVERS.put(
                self.store, outline.video.id, PendingCarryOver(due_at=self.now())
            )
        return report

    def _keep_cited(self, report: Report, known: set[str]) -> None:
        new = [
            Anchored(anchor=Anchor.of(passage), source=source)
            for passage in scored(report.passages)
            for source in passage.sources
            if source.origin != "community" and has_receipt(source) and source.id not in known
        ]

        def put(batch: Sequence[Anchored], transaction: Transaction) -> None:
            for each in batch:
                kept = SourceRecord(video_id=report.video.id, judged=(each,), at=self.now())
                CITED.put(transaction, each.source.id, kept)

        for at in range(0, len(new), _WRITES_PER_COMMIT):
            self.store.transact(partial(put, new[at : at + _WRITES_PER_COMMIT]))

    def _refer(self, report: Report, stored: VideoFacts) -> None:
        about = {"video_id": report.video.id, "version": report.version}
        blank = ModerationCase(id="", kind="source_disputed", at=self.now(), due_at=0, **about)
        dates = {kept.source.id: moment(kept.at) for kept in stored.suggestions}
        grounds = list(referrals(report, dates))
        follow(self.store, stored.cases, grounds, undoings(stored.actions).keys(), blank)
        removed = {id for id, standing in stored.standings.items() if standing.removed}
        close_answered_flags(self.store, stored.cases, removed, self.now())

    def _note_citations(self, report: Report) -> None:
        if report.status != "complete":
            return
        video_id = report.video.id
        record, old = VIDEOS.get(self.store, video_id), CITATIONS.get(self.store, video_id)
        sources = (source for passage in scored(report.passages) for source in passage.sources)
        cited = (source for source in sources if has_receipt(source) and not source.withdrawn)
        new = Citations(publishers=Counter(source.publisher for source in cited))
        if record and record.is_public:
            if new != old:
                CITATIONS.put(self.store, video_id, new)
        elif old:
            CITATIONS.delete(self.store, video_id)
