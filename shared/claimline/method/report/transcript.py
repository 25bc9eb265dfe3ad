"""What was said, and when.

An uploaded transcript is known by the hash of its JSON, less its `messages`, so newer fields are
written only when set.
"""

from operator import not_
from typing import Literal

from pydantic import Field

from claimline.method.model import Model, Worded

Timing = Literal["captions", "estimated", "speech"]
Unit = Literal["paragraph", "page"]


class Written(Model):
    """Where a sentence stands in a draft."""

    line: int
    """From 1."""
    unit: Unit | None = Field(default=None, exclude_if=not_)
    """What `line` counts, in a document that has no lines."""
    opens: bool = Field(default=False, exclude_if=not_)
    """It begins a paragraph, a bullet or a cell."""
    heading: str | None = Field(default=None, exclude_if=not_)
    """On the first sentence under it."""
    shown: bool = Field(default=False, exclude_if=not_)
    links: tuple[str, ...] = Field(default=(), exclude_if=not_)


class Segment(Model):
    start: float
    end: float
    text: str
    confidence: float | None = None
    """0 to 1, where speech recognition made the text."""
    doubtful: tuple[str, ...] = ()
    """Words of `text` that speech recognition heard with low confidence."""
    speaker: str | None = Field(default=None, exclude_if=not_)
    """Who says it, where the file tells: a name, or "Speaker 2" where it marks only a change."""
    written: Written | None = Field(default=None, exclude_if=not_)


class Transcript(Worded):
    """Segments in order of their start, each said once, with no markup."""

    prose = ("warnings", "unread")

    segments: tuple[Segment, ...]
    timing: Timing = "captions"
    language: str | None = None
    """The language that the file or platform declares, if it declares one."""
    automatic: bool = False
    """True when a machine is known to have written the words."""
    warnings: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """What was skipped or adjusted in reading the file, as sentences for the user."""
    unread: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """Those of the warnings that name words which were not read, and so cannot be checked."""

    source_list: str = Field(default="", exclude_if=not_)
    """A draft's own list of sources, which is read as a video's description would be."""

    @property
    def is_a_draft(self) -> bool:
        return any(segment.written for segment in self.segments)

    @property
    def duration(self) -> float:
        return max((segment.end for segment in self.segments), default=0.0)

    @property
    def text(self) -> str:
        return " ".join(segment.text for segment in self.segments)

    def between(self, start: float, end: float) -> "Transcript":
        """Return a transcript of the segments that overlap a stretch of time."""
        kept = (s for s in self.segments if s.start < end and (s.end > start or s.start >= start))
        return self.but(segments=tuple(kept))
