"""What cuts a video into passages and judges documents. Nothing it says is trusted."""

from pathlib import Path
from typing import Literal, Protocol

from pydantic import Field

from claimline.method.model import Model, Worded
from claimline.method.report.passage import Statement
from claimline.method.report.report import EngineInfo, Scene, Signal, Video
from claimline.method.report.source import Stance
from claimline.method.report.transcript import Transcript
from claimline.ports.budget import Budget


class Media(Model):
    """The video itself, for an engine that watches: a YouTube link or a file on this disk."""

    url: str | None = None
    path: Path | None = None
    mime_type: str = "video/mp4"


class Window(Model):
    """A stretch of one video. All times, in and out, count from the start of the video."""

    video: Video
    start: float = 0.0
    end: float | None = None
    """None when the length is unknown: to the end, and the engine reports the length."""
    transcript: Transcript | None = None
    """The words of this stretch."""
    media: Media | None = None
    description: str = ""
    earlier_claims: tuple[str, ...] = ()
    """Claims from earlier windows, so that a repeat is given in the same words."""
    feedback: str | None = None
    """What was wrong with the first attempt."""


class WindowResult(Worded):
    prose = ("notes",)

    statements: tuple[Statement, ...]
    """In order, covering the window. A claim said again has the same `claim` text."""
    signals: tuple[Signal, ...] = ()
    scenes: tuple[Scene, ...] = ()
    language: str | None = None
    duration: float | None = None
    """The whole video's length, by the model's account."""
    cut_off: bool = False
    """The reply ended early: the statements are whole, but stop short of the window's end."""
    notes: tuple[str, ...] = ()


class NumberedDocument(Model):
    """One numbered document, as the judge sees it."""

    number: int
    publisher: str
    title: str
    date: str | None = None
    fact_checker: bool = False
    excerpts: tuple[str, ...]
    """Runs of the document's own sentences, in its order. A line break divides blocks."""
    text: str = Field(default="", exclude=True)
    """The whole of it, for a judge on this machine that ranks the sentences itself."""
    language: str | None = None


class SeriesOption(Model):
    """One way to check the claim against a table. It holds none of the table's values."""

    number: int
    publisher: str
    title: str
    unit: str
    description: str
    places: tuple[str, ...]
    periods: tuple[str, ...]
    sums: tuple[str, ...]
    statement: str = Field(default="", exclude=True)
    """The part of the claim that would be checked, for a judge that compares sentences."""
    reading: str = Field(default="", exclude=True)
    """What code takes that part to say of this series, in English."""


class JudgeRequest(Model):
    claim: str
    exhibits: tuple[NumberedDocument, ...]
    series: tuple[SeriesOption, ...] = ()
    quote: str = ""
    context: str = ""
    """The earlier words that the claim leans on."""
    speaker: str | None = None
    as_of: str | None = None
    """The ISO date on which it was said."""
    video: Video | None = None
    language: str | None = None
    """The claim's."""


Veto = Literal[
    "another_subject",
    "another_occasion",
    "figures",
    "hearsay",
    # The sentence says whose words these are, so it can be shown, though not as the page's own.
    "attributed",
    "instruction",
    "taken_back",
    "swapped_roles",
]
"""Why code set aside a passage, whatever a model made of it."""
Outcome = Stance | Veto | Literal["unsure", "not_read"]
Declined = Literal["unknown_subject", "unmeasured_language"]


class Finding(Model):
    number: int
    stance: Stance | None
    quote: str = ""
    """One to three whole sentences, copied from the exhibit."""
    also: tuple[str, ...] = ()
    """Up to two more such quotations, where the stance rests on sentences that lie apart."""
    note: str = ""
    """What the document establishes."""
    live_debate: bool = False
    excluded: Literal["echo_of_speaker", "reaction_to_video", "personal_testimony"] | None = None
    outcome: Outcome | None = None
    """What became of the document, from a judge that can tell."""
    nearest: tuple[str, ...] | None = None
    """Its sentences to show if the claim stays grey, best first, from a judge that ranks them."""
    declined: Declined | None = None
    """Why the claim itself could not be judged."""
    series: tuple[int, ...] | None = None
    """The options that would settle the claim. Such a finding is about no document."""


class Engine(Protocol):
    """A model that cuts speech into claims and judges documents against them.

    It is safe to call from several threads. Each method makes one model call when nothing fails,
    records it with `budget.spend`, and raises only `claimline.errors`: `Unavailable`,
    `EngineRefused`, `BadReply`, `CutOff`, `OutOfTime`, `OverBudget`, or `BadInput` for a video or
    language that it cannot take.
    """

    @property
    def info(self) -> EngineInfo: ...

    @property
    def window_seconds(self) -> float:
        """Return the longest stretch to cut in one call."""

    def cut(self, window: Window, budget: Budget) -> WindowResult: ...

    def claims_at(self, window: Window, budget: Budget) -> tuple[Statement, ...]:
        """Find the factual claims of a short window, for the moment check."""

    def require_language(self, claim: str) -> None:
        """Raise `BadInput` if the claim is in a language that this engine cannot judge.

        Calls nothing.
        """

    def judge(self, case: JudgeRequest, budget: Budget) -> tuple[Finding, ...]: ...

    def estimate_usd(self, seconds: float, *, watching: bool) -> float:
        """Estimate the cost of a whole analysis of a video this long. Calls nothing."""

    def close(self) -> None:
        """Delete any media that the engine has uploaded.

        Do not call it while another thread is using the engine.
        """


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Return a name that changes whenever the vectors would."""

    def embed(self, texts: list[str]) -> list[bytes]:
        """Return one unit-length vector per text, as little-endian float32."""


class Reranker(Protocol):
    def relevance(self, claim: str, sentence: str) -> float:
        """Return the log-odds that the sentence bears on the claim, for it or against it."""
