"""A report cut down to what one person says."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from claimline.errors import BadInput
from claimline.language.text import normalise, words
from claimline.method.messages import message
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report
from claimline.method.report.transcript import Segment
from claimline.method.scoring.conclude import conclude
from claimline.method.views.sharing import with_queries, without_earlier_words

# Passages' times are rounded.
_SLACK = 0.02
_UNREAD = message("unread_elsewhere", "The whole report names the lines.")


def spoken_by(report: Report, speaker: str) -> Report:
    """Return the report with nobody else's words in it, and with that person's figures."""
    name = _named(report, speaker)
    report = without_earlier_words(report)
    segments = tuple(_segments_of(name, report))
    theirs = [passage for passage in report.passages if passage.speaker == name]
    said = normalise(" ".join(each.text for each in segments) + " ".join(p.quote for p in theirs))
    headings = {chapter.title for chapter in report.video.chapters}
    known = set(words(" ".join((said, *headings, *(each.claim or "" for each in theirs)))))
    # A repeat of someone else's claim holds its result, and becomes the first.
    firsts: dict[str, str] = {}
    for at, passage in enumerate(theirs):
        first = firsts.setdefault(passage.repeat_of or passage.id, passage.id)
        lines = passage.context.split("\n")
        theirs[at] = passage.but(
            repeat_of=None if first == passage.id else first,
            context="\n".join(x for x in lines if x in headings or normalise(x) in said),
            summary=passage.summary if known.issuperset(words(passage.summary)) else "",
            queries=tuple(each for each in passage.queries if known.issuperset(words(each))),
            trail=with_queries(passage.trail, lambda query: known.issuperset(words(query))),
        )
    ids = {passage.id for passage in theirs}
    signals = (
        signal
        for signal in report.signals
        if any(passage.start <= signal.start < passage.end for passage in theirs)
        if not signal.spoken or normalise(signal.excerpt).removesuffix("…") in said
    )
    note = message("one_speaker", "This shows and counts only what {name} says.", name=name)
    return conclude(
        report.but(
            passages=tuple(theirs),
            # A model's account of a scene may tell what anyone in it says.
            observed=report.observed.but(segments=segments, scenes=(), screen=None),
            signals=tuple(signals),
            corrections=tuple(each for each in report.corrections if each.passage_id in ids),
            unplaced_sources=(),
            rulings=(),
            before_rulings=(),
            # They may quote what they name, and nothing tells who said that.
            unread=(_UNREAD,) if report.unread else (),
            notes=(*(each for each in report.notes if each not in report.unread), note),
        )
    )


def _named(report: Report, speaker: str) -> str:
    names = [each.name for each in report.speakers]
    name = next((each for each in names if each.casefold() == speaker.strip().casefold()), None)
    if name is None and names:
        why = message("no_such_speaker", "The speakers in this report are {names}.", names=names)
        raise BadInput(why, code="no_such_speaker")
    if name is None:
        raise BadInput(message("no_speakers", "This report names no speaker."))
    return name


def _segments_of(name: str, report: Report) -> Iterator[Segment]:
    """Yield one speaker's segments of the transcript.

    Where a segment is shared with another speaker, their own quotations take its place.
    """
    segments, passages = report.observed.segments, report.passages
    starts = [passage.start for passage in passages]
    within: list[list[Segment]] = [[] for _ in passages]
    shared: set[Segment] = set()
    for segment in segments:
        first = max(bisect_right(starts, segment.start + _SLACK) - 1, 0)
        last = max(bisect_left(starts, segment.end - _SLACK), first + 1)
        for each in within[first:last]:
            each.append(segment)
        if any(passage.speaker != name for passage in passages[first:last]):
            shared.add(segment)
    kept: dict[Segment, None] = {}
    for passage, cues in zip(passages, within, strict=True):
        if passage.speaker == name and segments:
            kept |= dict.fromkeys(_theirs(passage, cues, shared))
    yield from sorted(kept, key=lambda segment: segment.start)


def _theirs(passage: Passage, cues: Sequence[Segment], shared: set[Segment]) -> list[Segment]:
    # An editor may have renamed them, so their label is that of the cue which opens the passage.
    own = [cue for cue in cues if cue not in shared and cue.speaker == cues[0].speaker]
    if normalise(passage.quote) in normalise(" ".join(cue.text for cue in own)):
        return [cue.but(speaker=passage.speaker) for cue in own]
    quote, speaker = passage.quote, passage.speaker
    return [Segment(start=passage.start, end=passage.end, text=quote, speaker=speaker)]
