"""The moment check: the claims around a time, and the card for the one that is chosen."""

from claimline.errors import BadInput
from claimline.language.text import normalise, words
from claimline.method.anchor import Finder
from claimline.method.card import Card, card
from claimline.method.constants import (
    MAX_CLAIM_CHARS,
    MOMENT_AFTER,
    MOMENT_BEFORE,
    MOMENT_MAX_CLAIMS,
)
from claimline.method.model import Model
from claimline.method.passage import Passage
from claimline.method.text import clock
from claimline.method.timeline import TIME_TOLERANCE, place
from claimline.pipeline.clip_times import later, offset
from claimline.pipeline.content import VideoContent
from claimline.pipeline.first_pass import watches
from claimline.pipeline.second_pass import Verifier
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, Window


class SpokenClaim(Model):
    quote: str
    claim: str
    context: str = ""
    """The earlier words that it leans on."""
    start: float
    unclear: bool = False
    """A number or name in it was doubtfully heard."""


def claims_around(
    content: VideoContent, at: float, engine: Engine, budget: Budget
) -> list[SpokenClaim]:
    """Up to five factual claims, those nearest the moment, in the order spoken."""
    duration = content.video.duration or at + MOMENT_AFTER
    # A video goes on after its last caption.
    rough = content.video.duration_source in ("captions", "estimated")
    if not 0 <= at <= duration + (MOMENT_AFTER if rough else TIME_TOLERANCE):
        raise BadInput(f"That time is outside the video, which lasts {clock(duration)}.")
    start, end = max(0.0, at - MOMENT_BEFORE), min(duration, at + MOMENT_AFTER)
    transcript = content.transcript.between(start, end) if content.transcript else None
    if transcript is not None and not transcript.segments:
        return []
    if transcript is None and not watches(content, engine):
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
        """One long caption can hold words from minutes away. A model's own end is not trusted."""
        until = passage.end if finder else passage.start + TIME_TOLERANCE
        return start <= until and passage.start <= end

    claims = {
        passage.claim_key: SpokenClaim.model_validate(dict(passage))
        for passage, _ in filter(None, placed)
        if passage.claim and inside(passage)
    }
    nearest = sorted(claims.values(), key=lambda claim: abs(claim.start - at))[:MOMENT_MAX_CLAIMS]
    return sorted(nearest, key=lambda claim: claim.start)


def clean_claim(text: str) -> str:
    if len(text) > MAX_CLAIM_CHARS:
        raise BadInput(
            f"The claim has {len(text):,} characters; the limit is {MAX_CLAIM_CHARS:,}.",
            code="too_large",
        )
    if not words(text):
        raise BadInput("The claim is empty.")
    return normalise(text)


def check_claim(
    text: str, verifier: Verifier, budget: Budget, *, context: str = "", unclear: bool = False
) -> Card:
    """Knows no account and no video, so its answer can be cached for anyone."""
    claim = clean_claim(text)
    verifier.engine.require_language(claim)
    passage = Passage(id="", start=0, end=0, kind="fact", quote=claim, claim=claim, unclear=unclear)
    research = verifier.research(passage.but(context=context), None, budget)
    answer = card(research.passage, () if unclear else research.stray)
    return answer.but(limits=verifier.engine.info.limits)
