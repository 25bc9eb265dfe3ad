"""Makes the outline: a report's passages and facts, from which no colour is derived yet."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime
from urllib.parse import urlencode

from claimline.evidence.urls import canonical_url
from claimline.inputs.descriptions import ListedLink, listed_links
from claimline.language.stems import stems
from claimline.method.claims.safeguards import coverage
from claimline.method.claims.timeline import tile
from claimline.method.constants import SIGNAL_EXCERPT_CHARS
from claimline.method.ids import source_id
from claimline.method.messages import message, plural
from claimline.method.report.passage import Citation, Passage
from claimline.method.report.report import Chapter, EngineInfo, Observed, Report, Video
from claimline.method.report.source import Source
from claimline.method.report.speakers import named_only_by, with_every_turn
from claimline.method.report.transcript import Transcript
from claimline.method.text import shorten, without_links
from claimline.pipeline.first_pass.content import VideoContent
from claimline.pipeline.first_pass.cutting import FirstPass, watches
from claimline.pipeline.second_pass.leads import may_read
from claimline.ports.engine import Engine
from claimline.ports.evidence import SourcePolicy

_TITLE_SEARCH = "https://duckduckgo.com/?"
_LINKS_PER_PASSAGE = 2
_MOST_CITATIONS = 4
_ROUNDING = 0.02
_SECONDS_AROUND_A_LINK = 20
_COVERAGE_WORTH_A_NOTE = 0.9


def make_outline(
    subject: VideoContent,
    first_pass: FirstPass,
    engine: Engine,
    policy: SourcePolicy,
    now: datetime,
) -> Report:
    """Build the outline from a finished first pass. `conclude` turns it into a readable report."""
    # What a platform declares is often its default. The first pass has read the words.
    video = subject.video
    if first_pass.language and not video.language_given:
        video = video.but(language=first_pass.language)
    if video.duration is None:
        video = video.but(duration=first_pass.duration, duration_source="model")
    duration = video.duration or 0.0
    links = [link for link in listed_links(subject.description) if may_read(link.url, policy)]
    transcript = subject.transcript
    tiled = tile(_attributed(first_pass.passages, subject, engine), video.id, duration)
    passages = tuple(
        passage.but(
            sources=tuple(_proposed(passage, video, policy)),
            creator_links=tuple(each.url for each in passage.citations)
            or _creator_links(passage, links, video.chapters),
        )
        if passage.needs_check
        else passage
        for passage in (_in_the_draft(each, transcript) for each in tiled)
    )
    missed = tuple(_missed(first_pass, duration))
    unread = (*(transcript.unread if transcript else ()), *subject.unread)
    return Report(
        status="verifying",
        analysed_at=now,
        video=video,
        engine=engine.info
        if _saw_a_picture(subject, engine)
        else _without_the_picture(engine.info),
        passages=passages,
        observed=Observed(
            by_model=watches(subject, engine)
            and not (transcript and transcript.timing == "speech"),
            timing=transcript.timing if transcript else None,
            automatic=transcript.automatic if transcript else False,
            segments=transcript.segments if transcript else (),
            scenes=subject.scenes or first_pass.scenes,
            screen=subject.screen,
        ),
        signals=tuple(sorted(dict.fromkeys(first_pass.signals), key=lambda signal: signal.start)),
        notes=tuple(dict.fromkeys((*subject.notes, *first_pass.notes, *missed))),
        # A video may hold music or silence, but every part of a draft has words.
        unread=(*unread, *missed) if transcript and transcript.is_a_draft else unread,
    )


def _in_the_draft(passage: Passage, transcript: Transcript | None) -> Passage:
    segments = transcript.segments if transcript else ()
    at = bisect_right(segments, passage.start + _ROUNDING, key=lambda segment: segment.start)
    if not at or (written := segments[at - 1].written) is None:
        return passage
    links = written.links[:_MOST_CITATIONS] if passage.checkable else ()
    citations = tuple(Citation(url=url) for url in links if canonical_url(url))
    return passage.but(
        line=written.line, line_unit=written.unit, shown=written.shown, citations=citations
    )


def _attributed(placed: Sequence[Passage], subject: VideoContent, engine: Engine) -> list[Passage]:
    """Settle who says each passage.

    Only an engine that saw the picture may give a name that our text does not hold.
    """
    video, transcript = subject.video, subject.transcript
    if transcript and not _saw_a_picture(subject, engine):
        labels = {segment.speaker for segment in transcript.segments}
        given = [video.title, video.channel, subject.description, transcript.text, *labels]
        placed = named_only_by(placed, " ".join(filter(None, given)))
    spoken = with_every_turn([each for each in placed if not each.on_screen], transcript)
    return [*spoken, *(each for each in placed if each.on_screen)]


def _saw_a_picture(subject: VideoContent, engine: Engine) -> bool:
    sound_only = subject.media is not None and subject.media.mime_type.startswith("audio/")
    return watches(subject, engine) and not sound_only


def _without_the_picture(info: EngineInfo) -> EngineInfo:
    unseen = ("music_against_picture", "synthetic_suspected")
    return info.but(watches=False, signals=tuple(s for s in info.signals if s not in unseen))


def _missed(first_pass: FirstPass, duration: float) -> Iterator[str]:
    share = coverage(first_pass.spans, duration)
    if first_pass.spans and share < _COVERAGE_WORTH_A_NOTE:
        yield message(
            "partly_described",
            "The first pass described {n}% of the video, and not the rest.",
            n=int(share * 100),
        )
    if first_pass.invalid:
        yield plural(
            "passages_left_out",
            "Left out: {n} passage that the model placed outside the video, "
            "or whose words are not in the transcript.",
            "Left out: {n} passages that the model placed outside the video, "
            "or whose words are not in the transcript.",
            n=first_pass.invalid,
        )


def _proposed(passage: Passage, video: Video, policy: SourcePolicy) -> Iterator[Source]:
    """Yield a model's proposals as sources, to show until the second pass has looked.

    The link is a search, never the model's own.
    """
    seen = set()
    for proposal in passage.proposals:
        publisher = policy.named(proposal.publisher)
        title = shorten(without_links(proposal.title), SIGNAL_EXCERPT_CHARS)
        if publisher is None or not title or title in seen:
            continue
        seen.add(title)
        url = _TITLE_SEARCH + urlencode({"q": f"{_as_phrase(title)} site:{publisher.domain}"})
        yield Source(
            id=source_id(video.id, passage.claim or "", url),
            state="proposed",
            stance=proposal.stance,
            url=url,
            title=title,
            publisher=publisher.name,
            tier=publisher.tier,
            note=shorten(without_links(proposal.note), 2 * SIGNAL_EXCERPT_CHARS),
            voice=publisher.group or publisher.domain,
            fact_checker=publisher.fact_checker,
        )


def _as_phrase(title: str) -> str:
    """Quote a title for a search engine, without the `"` that would end the phrase or the `!` that
    redirects.
    """
    return '"' + title.replace('"', " ").replace("!", " ") + '"'


def _creator_links(
    passage: Passage, links: Sequence[ListedLink], chapters: Sequence[Chapter]
) -> tuple[str, ...]:
    """Return the description's links that match this passage by time or by words, best first."""
    claim = {stem for stem in stems(passage.claim or "") if len(stem) > 3}
    chapter = max((c.start for c in chapters if c.start <= passage.start), default=None)

    def match(link: ListedLink) -> int:
        shared = len(claim & stems(f"{link.label} {link.url}".replace("_", " ").replace(".", " ")))
        if link.start is None:
            return shared
        near = passage.start - _SECONDS_AROUND_A_LINK <= link.start <= passage.end
        return shared + (3 if near else link.start == chapter)

    # A short list of bare addresses gives no clue, and is cheap to try on every claim.
    least = 0 if len(links) <= _LINKS_PER_PASSAGE else 1
    ranked = sorted((link for link in links if match(link) >= least), key=match, reverse=True)
    return tuple(link.url for link in ranked[:_LINKS_PER_PASSAGE])
