"""A passage: one stretch of a video, with at most one claim."""

from datetime import datetime
from operator import not_
from typing import Literal

from pydantic import Field, computed_field

from claimline.method.claims.same_claim import claim_key
from claimline.method.model import Model, Worded
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.method.report.screen import Stay
from claimline.method.report.source import Nearest, Reason, Source, Stance, Trail
from claimline.method.report.transcript import Unit
from claimline.method.rulings.correction import Correction

Kind = Literal[
    "fact", "opinion", "prediction", "speculation", "satire", "personal", "question", "none"
]
Colour = Literal["green", "orange", "grey"]
Verdict = Literal["TRUE", "FALSE", "CONTESTED", "UNVERIFIABLE"]
Confidence = Literal["HIGH", "MEDIUM", "LOW"]
Label = Literal[
    "supported",
    "contradicted",
    "misleading",
    "plausible_unproven",
    "unsupported",
    "could_not_verify",
]
GreyReason = Literal[
    "not_a_claim",
    "nothing_found",
    "context_only",
    "too_recent",
    "stale_source",
    "close_call",
    "unreadable",
    "search_unavailable",
    "out_of_time",
    "unclear_speech",
    "unknown_subject",
    "judge_unsure",
    "unmeasured_language",
    "withdrawn",
]
Check = Literal["pending", "done", "unreadable", "search_unavailable", "out_of_time"]
"""How far the second pass got. Only `done` and `unreadable` are final."""


class Proposal(Model):
    """A publication that the first pass remembers. Nothing in it is trusted."""

    publisher: str
    title: str
    stance: Stance = "supports"
    note: str = ""
    url: str | None = None
    """Only a place to try reading."""
    named_by_speaker: bool = False


class Harm(Model):
    """What acting on the claim could cost someone, were it false."""

    kind: Literal["physical", "financial", "psychological"]
    severity: Literal["low", "medium", "high"]


class Resolved(Model):
    """A word that the speaker said, such as "I", and the name that the claim has in its place."""

    said: str
    meant: str


class Citation(Model):
    """An address that a draft gives as the source of one sentence, and what reading it showed."""

    url: str
    stance: Stance | None = None
    refused: Reason | None = None
    """Why it gave no stance. With neither, it has not been looked at."""


class EarlierClaim(Model):
    """A claim as it stood in the draft's last version."""

    claim: str
    colour: Colour


class SignOff(Model):
    """An editor's word that they checked a claim some other way. It is no receipt."""

    at: datetime
    reason: str
    by_owner: bool = Field(default=False, exclude_if=not_)
    """The sender of an upload made it, and not a moderator."""


class Statement(Model):
    """What the first pass says about a stretch of the video."""

    start: float
    end: float
    kind: Kind
    quote: str = ""
    summary: str = ""
    claim: str | None = None
    context: str = ""
    """The earlier words that the claim leans on, a line each: its heading, then sentences."""
    resolved: tuple[Resolved, ...] = ()
    unknown_subject: bool = False
    """It leans on words that were not there, or its sources fit two subjects and disagree."""
    unmeasured_language: bool = False
    """The engine has not been measured on the claim's language, and so takes no side."""
    rebuttal: bool = False
    """The speaker quotes a thesis to attack it; `claim` is the speaker's own position."""
    speaker: str | None = None
    event_date: str | None = None
    """ISO date of the event that the claim reports, if it reports one."""
    queries: tuple[str, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    harm: Harm | None = None
    strength: Literal["hedged", "plain", "emphatic"] = "plain"
    specific: bool = False
    """The claim gives a figure, a date or a name."""


class Passage(Statement, Worded):
    prose = ("explanation", "remarks")

    id: str
    repeat_of: str | None = None
    timing: Literal["transcript", "model", "screen"] = "transcript"
    """Whether the quote and times are from a transcript, the screen, or the model itself."""
    unclear: bool = False
    """A number or name in the claim was doubtfully heard, or read."""
    creator_links: tuple[str, ...] = ()
    line: int | None = Field(default=None, exclude_if=not_)
    """In a draft, where its sentence begins: the line, unless `line_unit` says otherwise."""
    line_unit: Unit | None = Field(default=None, exclude_if=not_)
    shown: bool = Field(default=False, exclude_if=not_)
    """It is text on the screen, and nobody says it."""
    on_screen: Stay | None = Field(default=None, exclude_if=not_)
    """Where we read it in the picture. It can stay past `end`, where the next passage begins."""
    citations: tuple[Citation, ...] = Field(default=(), exclude_if=not_)
    was: EarlierClaim | None = Field(default=None, exclude_if=not_)

    check: Check = "pending"
    too_recent: bool = False
    sources: tuple[Source, ...] = ()
    nearest: tuple[Nearest, ...] = ()
    """Best first. A draft keeps them whatever the colour; readers get them only on a grey."""
    trail: Trail = Trail()
    checked_before: tuple[EarlierCheck, ...] = ()
    """Best first."""
    reused_from: str | None = None
    """The ISO date on which this claim was checked for another video, if that result is reused."""
    withdrawn: bool = False
    """An editor has withdrawn its colour."""
    signed_off: SignOff | None = Field(default=None, exclude_if=not_)
    """Only on a grey claim: a colour says more than a sign-off does."""
    corrections: tuple[Correction, ...] = ()
    """Those of the report that are about it, oldest first."""

    # Derived from the fields above by `method.assessment`; never set by hand.
    colour: Colour = "grey"
    grey_reason: GreyReason | None = None
    provisional: Colour | None = None
    verdict: Verdict = "UNVERIFIABLE"
    confidence: Confidence | None = None
    label: Label = "could_not_verify"
    by_community: bool = False
    explanation: str = ""
    remarks: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """What a writer should know, whatever the colour."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def challenge(self) -> Literal["awaiting_review", "reviewed"] | None:
        """Say whether a reader's counted source disagrees with the analysis's colour, and if that
        was reviewed.
        """
        if not (sources := self.challengers):
            return None
        return "reviewed" if all(source.reviewed for source in sources) else "awaiting_review"

    @property
    def challengers(self) -> list[Source]:
        if self.colour == "grey" or self.by_community:
            return []
        theirs = (
            s for s in self.sources if s.origin == "community" and s.counted and not s.by_editor
        )
        return [s for s in theirs if (s.stance == "supports") != (self.colour == "green")]

    @property
    def claim_key(self) -> str:
        """Return a key that is equal for passages that make the same claim in the same context."""
        return claim_key(self.claim or "", self.context)

    @property
    def checkable(self) -> bool:
        return self.kind == "fact" and bool(self.claim)

    @property
    def is_open(self) -> bool:
        """Return whether this is a grey claim that no editor has signed off."""
        return self.checkable and self.colour == "grey" and not self.signed_off

    @property
    def needs_check(self) -> bool:
        """Return whether the second pass still has work to do here.

        A repeat shares the first's result.
        """
        searchable = self.checkable and not self.repeat_of and not self.unknown_subject
        return searchable and self.check not in ("done", "unreadable")

    @property
    def awaits_the_web(self) -> bool:
        """Return whether this passage was checked while the widest search was down, and so should
        be checked again.
        """
        return self.check == "done" and not self.repeat_of and self.trail.search_was_down

    @property
    def unfinished(self) -> bool:
        """Return whether the next run, or upkeep, should check this passage again."""
        return self.needs_check or self.awaits_the_web
