"""Laying an editor's rulings over an analysis: the one that they were made on, or a later one.

    report = conclude(with_rulings(report, earlier.rulings))

A ruling changes only a passage's facts. `conclude` derives the colours from those, as ever.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from claimline.language.text import normalise
from claimline.method.claims.carry_over import Anchor, ClaimFinder
from claimline.method.claims.same_claim import likeness, same_claim, same_figures
from claimline.method.constants import MAX_COUNTING_TIER
from claimline.method.report.passage import Passage, SignOff
from claimline.method.report.report import Report
from claimline.method.report.source import Source, Trail
from claimline.method.report.speakers import is_numbered
from claimline.method.rulings.amendments import SAME_TIME_SECONDS
from claimline.method.rulings.correction import ABOUT_VOTING, Correction
from claimline.method.rulings.ruling import (
    ABOUT_THE_EVIDENCE,
    ABOUT_THE_SPEAKER,
    CheckedClaim,
    EditorRuling,
)

_LIKENESS_OF_A_REWORDING = 0.5


def with_rulings(report: Report, rulings: Sequence[EditorRuling]) -> Report:
    """Apply these rulings to a report, in place of any that it had.

    The result is not yet concluded.

    `rulings` are in the order in which they were made. In another video, such as a revised script,
    one applies only to the very same claim.
    """
    base = without_rulings(report)
    placed = place_rulings(base, rulings)
    passages = placed.on_evidence(placed.passages)
    ruled = base.but(
        passages=tuple(passages),
        rulings=tuple(rulings),
        before_rulings=tuple(
            old for old, new in zip(base.passages, passages, strict=True) if old != new
        ),
    )
    return with_corrections(ruled, [*base.corrections, *placed.corrections()])


def without_rulings(report: Report) -> Report:
    """Return the report as the analysis alone left it, not yet concluded."""
    before = {passage.id: passage for passage in report.before_rulings}
    ids = {ruling.id for ruling in report.rulings}
    passages = tuple(before.get(passage.id, passage) for passage in report.passages)
    bare = report.but(passages=passages, rulings=(), before_rulings=())
    return with_corrections(bare, (c for c in report.corrections if c.ruling_id not in ids))


def with_corrections(report: Report, corrections: Iterable[Correction]) -> Report:
    """Set a report's corrections, oldest first, and put each on the passage that it is about."""
    listed = tuple(sorted(corrections, key=lambda correction: (correction.at, correction.id or "")))
    marks = [each for each in listed if each.passage_id and each.kind not in ABOUT_VOTING]

    def marked(passage: Passage) -> Passage:
        its = tuple(
            each
            for each in marks
            if each.passage_id == passage.id
            or (each.passage_id == passage.repeat_of and each.kind not in ABOUT_THE_SPEAKER)
        )
        return passage if its == passage.corrections else passage.but(corrections=its)

    return report.but(corrections=listed, passages=tuple(map(marked, report.passages)))


@dataclass(frozen=True)
class PlacedRulings:
    """Rulings matched to passages.

    They apply in two steps, since readers' sources are placed by the claims as corrected.
    """

    passages: Sequence[Passage]
    """With their claims, kinds and speakers as ruled."""
    places: Sequence[tuple[EditorRuling, str | None]]
    """Each ruling with its passage's id, if this analysis has that passage."""

    def on_evidence(self, passages: Sequence[Passage]) -> list[Passage]:
        by_id = {passage.id: passage for passage in passages}
        for at, (ruling, id) in enumerate(self.places):
            if ruling.undone or ruling.action not in ABOUT_THE_EVIDENCE:
                continue
            later = (each for each, where in self.places[at + 1 :] if where == id)
            if id and any(map(_replaces_the_claim, later)):
                # It was about the old claim, which only a repeat can still be making.
                repeat = ClaimFinder(passages).same(_anchor(ruling))
                id = repeat.id if repeat else None
            if id:
                by_id[id] = _with_evidence(by_id[id], ruling)
        return list(by_id.values())

    def corrections(self) -> Iterator[Correction]:
        starts = {passage.id: passage.start for passage in self.passages}
        for ruling, id in self.places:
            id = id or (ruling.passage_id if ruling.passage_id in starts else None)
            for correction in ruling.corrections():
                yield correction.but(passage_id=id, start=starts.get(id or "", ruling.start))


def place_rulings(report: Report, rulings: Sequence[EditorRuling]) -> PlacedRulings:
    passages: Sequence[Passage] = report.passages
    places: list[tuple[EditorRuling, str | None]] = []
    for ruling in rulings:
        # Only a new analysis of the same video may say the same thing in other words.
        redone = ruling.video_id == report.video.id and ruling.analysed_at != report.analysed_at
        found = _same(ruling, passages)
        if found is None and redone and (found := _reworded(ruling, passages, rulings)):
            # No receipt was judged for the new wording, so the one that the editor saw is kept.
            passages = passages if ruling.undone else _with_claim(passages, found, ruling.seen)
        if found is None and redone:
            found = _likeliest(ruling, passages)
        if found and not ruling.undone:
            passages = _restated(passages, found, ruling)
            passages = _retimed(passages, found, ruling, report)
        places.append((ruling, found.id if found else None))
    return PlacedRulings(passages, places)


def _replaces_the_claim(ruling: EditorRuling) -> bool:
    new = None if ruling.undone else ruling.corrected
    return new is not None and not same_claim(new.claim, ruling.seen.claim)


def _retimed(
    passages: Sequence[Passage], found: Passage, ruling: EditorRuling, report: Report
) -> Sequence[Passage]:
    """Apply a ruling's new times to its passage.

    Another analysis of the video keeps its own times, unless it makes the same mistake.
    """
    if ruling.times is None or ruling.video_id != report.video.id:
        return passages
    drift = max(abs(found.start - ruling.start), abs(found.end - ruling.end))
    if ruling.analysed_at != report.analysed_at and drift > SAME_TIME_SECONDS:
        return passages
    start, end = ruling.times
    return [p.but(start=start, end=end) if p.id == found.id else p for p in passages]


def _anchor(ruling: EditorRuling, claim: str | None = None) -> Anchor:
    return Anchor(claim=claim or ruling.seen.claim, start=ruling.start, end=ruling.end)


def _same(ruling: EditorRuling, passages: Sequence[Passage]) -> Passage | None:
    """Find the passage that a ruling was made on, or the one with the same claim in a later
    analysis.

    What is ruled on the evidence holds for a claim's repeats; the rest is for one passage.
    """
    anchor, finder = _anchor(ruling), ClaimFinder(passages)
    if ruling.action in ABOUT_THE_EVIDENCE:
        return finder.same(anchor)

    def is_it(passage: Passage) -> bool:
        if ruling.corrected and same_claim(ruling.corrected.claim, passage.claim or ""):
            return True
        if anchor.claim and passage.claim:
            return same_claim(anchor.claim, passage.claim)
        return _same_words(ruling, passage) or passage.id == ruling.passage_id

    def distance(passage: Passage) -> tuple[bool, float]:
        return passage.id != ruling.passage_id, anchor.gap(passage)

    return min(filter(is_it, passages), key=distance, default=None)


def _same_words(ruling: EditorRuling, passage: Passage) -> bool:
    return bool(ruling.quote) and normalise(ruling.quote) == normalise(passage.quote)


def _reworded(
    ruling: EditorRuling, passages: Sequence[Passage], rulings: Sequence[EditorRuling]
) -> Passage | None:
    was = ruling.seen.claim
    ruled_on = [each.claim for r in rulings for each in (r.seen, r.corrected) if each]
    for passage in ClaimFinder(passages).alike(_anchor(ruling)):
        now = passage.claim or ""
        close = _same_words(ruling, passage) or likeness(was, now) >= _LIKENESS_OF_A_REWORDING
        if close and same_figures(was, now) and not any(same_claim(now, c) for c in ruled_on):
            return passage
    return None


def _likeliest(ruling: EditorRuling, passages: Sequence[Passage]) -> Passage | None:
    """Find a passage that only resembles the one that a ruling was made on, or return None.

    That will do for a ruling that can give no colour.
    """
    anchor = _anchor(ruling)
    if ruling.action in ("withdraw_colour", "withdraw_source"):
        return next((p for p in ClaimFinder(passages).alike(anchor) if anchor.gap(p) < 0), None)
    if ruling.action in ABOUT_THE_EVIDENCE:
        return None
    return min((p for p in passages if _same_words(ruling, p)), key=anchor.gap, default=None)


def _restated(
    passages: Sequence[Passage], found: Passage, ruling: EditorRuling
) -> Sequence[Passage]:
    if ruling.corrected:
        claims = (found.claim or "", ruling.seen.claim)
        is_right, was_right = (same_claim(ruling.corrected.claim, claim) for claim in claims)
        # An analysis that does not make the mistake has checked the right claim itself.
        mended = is_right and not was_right
        return passages if mended else _with_claim(passages, found, ruling.corrected)
    if ruling.kind:
        bare = {"sources": (), "nearest": (), "trail": Trail(), "unknown_subject": False}
        return _replaced(
            passages, found.but(kind=ruling.kind, claim=None, context="", resolved=(), **bare)
        )
    if ruling.speaker:
        # Another analysis may number its speakers otherwise, so the passage says who is meant.
        label = found.speaker or ""
        everywhere = ruling.action == "name_speaker" and (
            label == ruling.speaker_was or is_numbered(label)
        )
        return [
            passage.but(speaker=ruling.speaker)
            if passage.id == found.id or (everywhere and passage.speaker == label)
            else passage
            for passage in passages
        ]
    return passages


def _with_claim(
    passages: Sequence[Passage], found: Passage, checked: CheckedClaim
) -> list[Passage]:
    # The old summary says the old claim.
    summary = found.summary if found.claim == checked.claim else ""
    stated = found.but(kind="fact", summary=summary, resolved=(), unknown_subject=False)
    return _replaced(passages, stated.but(**dict(checked), proposals=(), unclear=False))


def _replaced(passages: Sequence[Passage], new: Passage) -> list[Passage]:
    """Put a changed passage in place of the old one.

    Its repeats still say the old claim, so the first takes over the old result.
    """
    old = next(passage for passage in passages if passage.id == new.id)
    changed = {new.id: new.but(repeat_of=None)}
    if new.claim == old.claim and not old.repeat_of:
        repeats = []
    else:
        repeats = [passage for passage in passages if passage.repeat_of == new.id]
    for repeat in repeats:
        heir = repeat is repeats[0]
        result = {name: getattr(old, name) for name in ("check", "sources", "nearest", "trail")}
        changed[repeat.id] = repeat.but(**result, repeat_of=None if heir else repeats[0].id)
    return [changed.get(passage.id, passage) for passage in passages]


def _with_evidence(passage: Passage, ruling: EditorRuling) -> Passage:
    ruled = ruling.source
    if ruling.action == "withdraw_colour":
        return passage.but(withdrawn=True)
    if ruling.action == "sign_off":
        signed = SignOff(at=ruling.at, reason=ruling.reason, by_owner=ruling.by_owner)
        return passage.but(signed_off=signed)
    if ruled is None:
        return passage
    if ruling.action == "accept":
        # Where sentences on two subjects fit, choosing one says which is meant.
        passage = passage.but(unknown_subject=False)
    same = [each for each in passage.sources if _same_work(each, ruled)]
    others = [each for each in passage.sources if each not in same]
    if ruling.action == "withdraw_source":
        return passage.but(sources=(*others, *(each.but(withdrawn=True) for each in same)))
    if ruling.action == "change_stance":
        if not same and ruled.origin in ("community", "editor"):
            return passage  # It has gone since, and this must not bring it back.
        ruled = ruled.but(id=same[0].id) if same else ruled
    if passage.withdrawn and ruled.tier <= MAX_COUNTING_TIER:
        # New evidence ends the withdrawal, and what gave the wrong colour stays out.
        others = [s.but(withdrawn=s.withdrawn or _decides(s)) for s in others]
        passage = passage.but(withdrawn=False)
    # These doubts are about the machine's hearing and judging, and a person has now done both.
    sure = {"unmeasured_language": False, "unclear": passage.unclear and ruled.stance == "supports"}
    return passage.but(sources=(ruled, *others), **sure)


def _decides(source: Source) -> bool:
    """Return whether a source counts against an editor's source, as a reader's does not.

    Readers' sources give way, so they need not be withdrawn.
    """
    return source.origin != "community" or source.by_editor


def _same_work(one: Source, other: Source) -> bool:
    return (one.work or one.url) == (other.work or other.url)
