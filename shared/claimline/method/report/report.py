"""The report, which is the public format. Fields may be added, never changed or removed."""

from datetime import datetime
from operator import not_
from typing import Literal

from pydantic import Field, computed_field

from claimline.method.constants import METHOD_VERSION, REPORT_SCHEMA
from claimline.method.model import Model, Worded
from claimline.method.report.passage import EarlierClaim, Passage
from claimline.method.report.screen import ScreenText
from claimline.method.report.source import Source
from claimline.method.report.transcript import Segment, Timing
from claimline.method.rulings.correction import Correction
from claimline.method.rulings.ruling import EditorRuling

Status = Literal["queued", "segmenting", "verifying", "complete", "failed"]
SignalKind = Literal[
    "emotional_language",
    "framing",
    "music_against_picture",
    "missing_context",
    "synthetic_suspected",
]
Band = Literal["Routine", "Worth a closer look", "Be careful"]
ShownBand = Literal[Band, "Too little checked to say"]
Axis = Literal["harm", "factuality", "persuasion", "context"]


class Chapter(Model):
    start: float
    title: str


class Video(Model):
    id: str
    url: str | None = None
    title: str = ""
    duration: float | None = None
    """Unknown only until the first pass has watched the video."""
    duration_source: Literal["youtube_api", "captions", "estimated", "media", "model", "user"] = (
        "captions"
    )
    still: bool = Field(default=False, exclude_if=not_)
    """It is one picture, so its duration and its passages' times mean nothing."""
    youtube_id: str | None = None
    channel: str | None = None
    published: str | None = None
    """ISO date."""
    as_of: str | None = Field(default=None, exclude_if=not_)
    """The ISO date on which its words were said, if the user gave one."""
    language: str | None = None
    language_given: bool = Field(default=False, exclude_if=not_)
    """The user named the language, so nothing that is detected replaces it."""
    chapters: tuple[Chapter, ...] = ()

    @property
    def said_on(self) -> str | None:
        """Return the date on which the words were said: the user's, else the video's publication,
        else None.
        """
        return self.as_of or self.published


class Score(Model):
    evidence: int | None = None
    contradiction: int | None = None
    provisional: int | None = None
    expected: int = 0
    supporting: int = 0
    contradicting: int = 0
    coloured: int = 0
    checkable: int = 0


class SpeakerTotals(Model):
    """The counts of one speaker's claims, by colour.

    It is never shown without `coloured` of `checkable`.
    """

    name: str
    checkable: int
    coloured: int
    green: int
    orange: int
    grey: int


class Signal(Worded):
    prose = ("note",)

    kind: SignalKind
    start: float
    excerpt: str
    note: str = ""
    spoken: bool = True
    """False when the excerpt describes picture or sound rather than quoting speech."""


class RiskItem(Worded):
    """One finding, and the points that it adds to one part of the risk."""

    prose = ("text",)

    axis: Axis
    start: float
    passage_id: str | None = None
    text: str
    points: float


class Risk(Worded):
    prose = ("rubric",)

    score: int | None = None
    band: Band | None = None
    shown_band: ShownBand | None = None
    """What readers are told in place of `band`. Reports of method 1.0 have none."""
    harm: int | None = None
    factuality: int | None = None
    persuasion: int | None = None
    context: int | None = None
    contradicted: int = 0
    items: tuple[RiskItem, ...] = ()
    rubric: dict[Axis, str] = Field(default_factory=dict)


class Scene(Model):
    start: float
    end: float
    description: str = ""


class Frame(Model):
    time: float
    reason: Literal["scene", "claim"]
    sha256: str
    """Names the JPEG in the blob store."""


class Observed(Model):
    """What was heard and seen in a video: its transcript, scenes and frames."""

    by_model: bool = False
    """True when this is the model's account rather than our own transcript and frames."""
    timing: Timing | None = None
    automatic: bool = False
    segments: tuple[Segment, ...] = ()
    scenes: tuple[Scene, ...] = ()
    frames: tuple[Frame, ...] = ()
    screen: tuple[ScreenText, ...] | None = Field(default=None, exclude_if=lambda s: s is None)
    """The sentences read in the picture, but for subtitles. None if it was not read."""


class EngineInfo(Worded):
    prose = ("limits",)

    name: str
    model: str
    watches: bool = False
    """It can be given the video itself, not only a transcript."""
    small_judge: bool = False
    """Its stances come from a small model, so confidence in them is capped."""
    languages: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """The only ones in which it gives colours. Empty if it gives them in any."""
    assesses_harm: bool = False
    signals: tuple[SignalKind, ...] = ()
    """The signals that it looked for. One that is missing here was not assessed."""
    limits: tuple[str, ...] = ()
    """What it cannot do, in sentences for the uncertainty note."""

    @property
    def runs_here(self) -> bool:
        """Return whether the engine's models run in our own process, and so cost processor time and
        no money.
        """
        return self.name == "local"


class Usage(Model):
    model_calls: int = 0
    searches: int = 0
    tokens: int = 0
    cost_usd: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            model_calls=self.model_calls + other.model_calls,
            searches=self.searches + other.searches,
            tokens=self.tokens + other.tokens,
            cost_usd=round(self.cost_usd + other.cost_usd, 6),
        )


class Since(Model):
    """What a report on a draft's new version keeps of the last version: the claims that were
    removed.
    """

    removed: tuple[EarlierClaim, ...] = ()
    withheld: bool = Field(default=False, exclude_if=not_)
    """Claims were cut or reworded, and this copy does not have their earlier words."""


class DraftChanges(Model):
    """What a draft's new version changed, as lists of passage ids."""

    fixed: tuple[str, ...] = ()
    """Orange before, and green now."""
    new: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    """Any other change of colour."""
    still_open: tuple[str, ...] = ()
    """Orange or grey, as before, and not signed off."""


class Report(Worded):
    prose = ("notes", "unread", "left_out", "uncertainty")

    schema_version: int = Field(default=REPORT_SCHEMA, alias="schema")
    method_version: str = METHOD_VERSION
    status: Status = "complete"
    analysed_at: datetime
    version: int = 1
    """Counts the analyses of this video."""
    out_of_date: bool = False
    """The video's length has changed since, so times may be off."""
    video: Video
    engine: EngineInfo
    passages: tuple[Passage, ...] = ()
    unplaced_sources: tuple[Source, ...] = ()
    """Suggested or voted sources that fit no passage of this cut. Shown, never counted."""
    corrections: tuple[Correction, ...] = ()
    rulings: tuple[EditorRuling, ...] = ()
    """In a private report. The service keeps a public one's, and publishes their corrections."""
    before_rulings: tuple[Passage, ...] = ()
    """The passages that `rulings` changed, as they were, so that a ruling can be undone."""
    observed: Observed = Observed()
    signals: tuple[Signal, ...] = ()
    notes: tuple[str, ...] = ()
    """What went differently in this run, for the uncertainty note."""

    unread: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """Sentences that name the lines or cues which were not read, and so were not checked."""
    left_out: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """The files of its owner's library that could not be sources, each with its reason."""
    usage: Usage = Usage()
    since: Since | None = Field(default=None, exclude_if=not_)
    setup: str | None = Field(default=None, exclude_if=not_)
    """For a draft: changes with the engine and with what was searched."""

    # Derived from the fields above by `method.conclude`; never set by hand.
    score: Score = Score()
    speakers: tuple[SpeakerTotals, ...] = ()
    risk: Risk = Risk()
    changes: DraftChanges | None = Field(default=None, exclude_if=not_)
    uncertainty: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def as_of(self) -> str:
        """Return the ISO date that its claims are judged as of."""
        return self.video.said_on or self.analysed_at.date().isoformat()
