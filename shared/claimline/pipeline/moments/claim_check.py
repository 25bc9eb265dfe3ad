"""The moment check: the claims around a time, and the card for the one that is chosen."""

from claimline.errors import BadInput
from claimline.language import detect
from claimline.language.text import normalise, words
from claimline.method.claims.anchor import Finder
from claimline.method.claims.timeline import TIME_TOLERANCE, place
from claimline.method.constants import (
    MAX_CLAIM_CHARS,
    MOMENT_AFTER,
    MOMENT_BEFORE,
    MOMENT_MAX_CLAIMS,
)
from claimline.method.model import Model
from claimline.method.report.card import Card, card
from claimline.method.report.occasion import Occasion
from claimline.method.report.passage import Passage
from claimline.method.report.report import Video
from claimline.method.text import clock
from claimline.pipeline.first_pass import screen
from claimline.pipeline.first_pass.clip_times import later, offset
from claimline.pipeline.first_pass.content import VideoContent
from claimline.pipeline.first_pass.cutting import watches
from claimline.pipeline.second_pass.verifying import Verifier
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Window


class AskedClaim(Model):
    """One claim, with all that a judge is told of it."""

    claim: str
    context: str = ""
    """The earlier words that it leans on."""
    speaker: str | None = None
    as_of: str | None = None
    """The ISO date on which it was said. With none, it is judged as of the day of the check."""
    language: str | None = None
    unclear: bool = False
    """A number or name in it was doubtfully heard."""


class SpokenClaim(AskedClaim):
    quote: str
    start: float


def claims_around(
    content: VideoContent, at: float, engine: Engine, budget: Budget
) -> list[SpokenClaim]:
    """Find up to five factual claims nearest a moment, and return them in the order spoken."""
    duration = content.video.duration or at + MOMENT_AFTER
    # A video goes on after its last caption.
    rough = content.video.duration_source in ("captions", "estimated")
    if not 0 <= at <= duration + (MOMENT_AFTER if rough else TIME_TOLERANCE):
        raise BadInput(f"That time is outside the video, which lasts {clock(duration)}.")
    start, end = max(0.0, at - MOMENT_BEFORE), min(duration, at + MOMENT_AFTER)
    found = [
        *_spoken_between(content, start, end, duration, engine, budget),
        *_shown_between(content, start, end, engine, budget),
    ]
    claims = {
        passage.claim_key: SpokenClaim.model_validate(dict(passage) | occasion_of(content.video))
        for passage in found
    }
    nearest = sorted(claims.values(), key=lambda claim: abs(claim.start - at))[:MOMENT_MAX_CLAIMS]
    return sorted(nearest, key=lambda claim: claim.start)


def _shown_between(
    content: VideoContent, start: float, end: float, engine: Engine, budget: Budget
) -> list[Passage]:
    """Find the claims shown on the screen between two times, leaving out any that may
    be misread.
    """
    shown = [s for s in content.screen or () if s.stay.start <= end and start < s.stay.end]
    if not shown or (content.transcript is None and watches(content, engine)):
        return []
    window = screen.window_of(shown[: screen.SENTENCES_A_CALL], content.video)
    claims = screen.claims_in(engine.cut(window, budget), window, shown)
    return [each for each in claims if not (each.unclear or each.unknown_subject)]


def _spoken_between(
    content: VideoContent, start: float, end: float, duration: float, engine: Engine, budget: Budget
) -> list[Passage]:
    transcript = content.transcript.between(start, end) if content.transcript else None
    if transcript is not None and not transcript.segments:
        return []
    if transcript is None and not watches(content, engine):
        if content.screen:
            return []
        raise BadInput("This engine needs the captions around that time.", code="no_transcript")
    window = Window(
        video=content.video,
        start=start,
        end=end,
        transcript=transcript,
        media=None if transcript else content.media,
    )
    finder = Finder(transcript) if transcript else None
    said = engine.claims_at(window, budget)
    placed = (
        place(statement, finder, duration, watched=finder is None)
        for statement in later(said, offset(said, window))
    )

    def inside(passage: Passage) -> bool:
        """Return whether a passage falls in the stretch around the moment.

        One long caption can hold words from minutes away. A model's own end is not trusted.
        """
        until = passage.end if finder else passage.start + TIME_TOLERANCE
        return start <= until and passage.start <= end

    return [passage for passage, _ in filter(None, placed) if passage.claim and inside(passage)]


def occasion_of(video: Video) -> dict[str, str | None]:
    """Return the date and language that a claim takes from its video.

    The language is given only if the user named it, since a platform's is often just its default.
    """
    return {"as_of": video.said_on, "language": video.language if video.language_given else None}


def clean_claim(text: str) -> str:
    if len(text) > MAX_CLAIM_CHARS:
        raise BadInput(
            f"The claim has {len(text):,} characters; the limit is {MAX_CLAIM_CHARS:,}.",
            code="too_large",
        )
    if not words(text):
        raise BadInput("The claim is empty.")
    return normalise(text)


def check_claim(asked: AskedClaim | str, verifier: Verifier, budget: Budget) -> Card:
    """Check one claim and return its card.

    It knows no account and no video, so the card can be cached for anyone.
    """
    asked = AskedClaim(claim=asked) if isinstance(asked, str) else asked
    claim = clean_claim(asked.claim)
    verifier.engine.require_language(claim)
    said = asked.model_dump(include={"context", "speaker", "unclear"})
    passage = Passage(id="", start=0, end=0, kind="fact", quote=claim, claim=claim, **said)
    as_of = asked.as_of or verifier.reading.clock().date().isoformat()
    occasion = Occasion(as_of=as_of, language=asked.language)
    video = occasion.applied_to(Video(id="", language=asked.language or detect(claim)))
    research = verifier.research(passage, video, budget)
    answer = card(research.passage, () if asked.unclear else research.stray)
    return answer.but(limits=verifier.engine.info.limits, as_of=as_of, language=video.language)
