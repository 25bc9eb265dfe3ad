"""What was said, and when."""

from typing import Literal

from claimline.method.model import Model

Timing = Literal["captions", "estimated", "speech"]


class Segment(Model):
    start: float
    end: float
    text: str
    confidence: float | None = None
    """0 to 1, where speech recognition made the text."""
    doubtful: tuple[str, ...] = ()
    """Words of `text` that speech recognition heard with low confidence."""
    speaker: str | None = None
    """Who says it, where the file tells: a name, or "Speaker 2" where it marks only a change."""


class Transcript(Model):
    """Segments in order of their start, each said once, with no markup."""

    segments: tuple[Segment, ...]
    timing: Timing = "captions"
    language: str | None = None
    """The language that the file or platform declares, if it declares one."""
    automatic: bool = False
    """True when a machine is known to have written the words."""
    warnings: tuple[str, ...] = ()
    """What was skipped or adjusted in reading the file, as sentences for the user."""

    @property
    def duration(self) -> float:
        return max((segment.end for segment in self.segments), default=0.0)

    @property
    def text(self) -> str:
        return " ".join(segment.text for segment in self.segments)

    def between(self, start: float, end: float) -> "Transcript":
        """The segments that overlap a stretch of time."""
        kept = (s for s in self.segments if s.start < end and (s.end > start or s.start >= start))
        return self.but(segments=tuple(kept))
