"""What upholding a case can do, given its report as that stands now."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from claimline.community.draft_versions import inherited_rulings
from claimline.community.overlay import VideoFacts
from claimline.community.records import CaseKind, ModerationCase, Remedy, moment
from claimline.hosted.errors import NotFound
from claimline.hosted.reports.outlines import Outlines, shown
from claimline.hosted.storage import documents
from claimline.hosted.storage.records import VIDEOS
from claimline.method.claims.carry_over import ClaimFinder
from claimline.method.messages import table
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Source
from claimline.method.scoring.conclude import conclude
from claimline.method.scoring.votes import has_receipt

# The first that applies is the change that such a case asks for.
_BY_KIND: Mapping[CaseKind, tuple[Remedy, ...]] = {
    "appeal": ("withdraw_source", "withdraw_colour", "already_changed", "no_change"),
    "abuse": ("remove_source", "take_down", "no_change"),
    "source_disputed": ("withdraw_source", "remove_source", "no_change"),
    "turned_orange": ("withdraw_source", "remove_source", "no_change"),
    "disagrees_with_colour": ("withdraw_colour", "count_source", "no_change"),
    "awaits_ruling": ("count_source", "no_change"),
    "voting_group": ("count_as_one",),
}
CHANGES: Mapping[Remedy, str] = table("remedied", {
    "withdraw_colour": "The passage’s colour is withdrawn.",
    "withdraw_source": "The source is still shown, and no longer counts.",
    "count_source": "The reader’s source now counts as an editor’s.",
    "remove_source": "The source is removed from the report.",
    "take_down": "The report is taken down.",
    "count_as_one": "The accounts go on counting as one.",
    "already_changed": "The passage had been changed already, and stays as it is now.",
    "no_change": "No colour or source was changed.",
})  # fmt: skip


def current_report(outlines: Outlines, video_id: str) -> Report | None:
    """Return a video's report as readers see it, or would if it were not taken down.

    Returns None if it has none.
    """
    with suppress(NotFound):
        return documents.read(outlines.store, video_id).report()
    record = VIDEOS.get(outlines.store, video_id)
    analysis = shown(outlines.store, record) if record else None
    if record is None or analysis is None:
        return None
    outline, facts = outlines.of(analysis, record), VideoFacts.of(outlines.store, video_id)
    return conclude(facts.laid_over(outline, inherited_rulings(outlines.store, outline)))


@dataclass(frozen=True)
class Subject:
    """What a case is about, found again in a report that may have been analysed again since."""

    case: ModerationCase
    report: Report | None = None
    passage: Passage | None = None
    source: Source | None = None

    @classmethod
    def of(cls, case: ModerationCase, report: Report | None) -> Self:
        if report is None:
            return cls(case)
        finder = ClaimFinder(report.passages)
        for passage in report.passages:
            if source := next((s for s in passage.sources if s.id == case.source_id), None):
                return cls(case, report, finder.first(passage), source)
        unplaced = next((s for s in report.unplaced_sources if s.id == case.source_id), None)
        found = next((p for p in report.passages if p.id == case.passage_id), None)
        if found is None and (anchor := case.anchor) and anchor.claim:
            overlapping = (each for each in finder.alike(anchor) if anchor.gap(each) < 0)
            found = finder.same(anchor) or next(overlapping, None)
        return cls(case, report, found and finder.first(found), unplaced)

    def remedies(self) -> list[Remedy]:
        """List the remedies that apply to the case now, the default first.

        The first is what the case asks for.
        """
        if self.case.outcome:
            return []
        applying = [each for each in _BY_KIND[self.case.kind] if self._applies(each)]
        if moot := self._moot():
            return [moot, *(each for each in applying if each != moot)]
        return applying

    def _moot(self) -> Remedy | None:
        """Return the remedy for a case whose subject has gone or changed, or None if it has not.

        What took its place is not touched unasked.
        """
        case, source = self.case, self.source
        if case.kind == "abuse":
            return "no_change" if case.source_id and source is None else None
        if case.kind != "appeal" or self.passage is None:
            return None
        if case.source_id and (source is None or source.withdrawn):
            return "already_changed"
        if case.colour is None:
            # An earlier release did not keep the colour, so a ruling on it since must tell.
            recolouring = ("add_source", "change_stance", "withdraw_source", "correct_claim")
            return "already_changed" if self._changes_since() & {*recolouring} else None
        return "already_changed" if self.passage.colour != case.colour else None

    def _changes_since(self) -> set[str]:
        corrections = self.passage.corrections if self.passage else ()
        since = (each for each in corrections if each.stands and each.at >= moment(self.case.at))
        return {each.kind for each in since} - {"appeal_upheld", "case_upheld"}

    def _applies(self, remedy: Remedy) -> bool:
        passage, source = self.passage, self.source
        match remedy:
            case "withdraw_colour":
                return passage is not None and passage.colour != "grey"
            case "withdraw_source" | "count_source":
                if passage is None or source is None or source not in passage.sources:
                    return False
                counted_already = remedy == "count_source" and source.by_editor
                return has_receipt(source) and not (source.withdrawn or counted_already)
            case "remove_source":
                return source is not None and has_receipt(source)
            case "take_down":
                return self.report is not None
            case "already_changed":
                return bool(self._changes_since())
        return True
