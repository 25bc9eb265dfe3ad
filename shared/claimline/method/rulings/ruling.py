"""An editor's ruling: a stored decision on one passage. `placing` applies them.

A new kind of ruling takes a line in `KINDS`, its words here, its effect in `placing`, and what it
needs from an editor's request in `pipeline.editing`. Storing, carrying and undoing are shared.
"""

from collections.abc import Mapping
from datetime import datetime
from operator import not_
from typing import Literal, NamedTuple, Self

from pydantic import Field

from claimline.method.messages import message, sentences, table, term
from claimline.method.model import Model
from claimline.method.report.passage import Check, Kind, Passage
from claimline.method.report.source import Nearest, Source, Stance, Trail
from claimline.method.rulings.correction import UPHELD, Correction, Undoing
from claimline.method.text import clock

RulingAction = Literal[
    "add_source",
    "change_stance",
    "withdraw_source",
    "correct_claim",
    "correct_kind",
    "correct_speaker",
    "name_speaker",
    "withdraw_colour",
    "correct_times",
    "accept",
    "sign_off",
]


class RulingKind(NamedTuple):
    about: Literal["evidence", "speaker", "passage"]
    """What is ruled on the evidence holds for a claim's repeats; the rest is for one passage."""
    needs: tuple[str, ...] = ()
    """The fields of a request, beside its reason."""


KINDS: Mapping[RulingAction, RulingKind] = {
    "add_source": RulingKind("evidence", ("url", "sentence", "stance")),
    "accept": RulingKind("evidence", ("nearest", "stance")),
    "sign_off": RulingKind("evidence"),
    "change_stance": RulingKind("evidence", ("source", "stance")),
    "withdraw_source": RulingKind("evidence", ("source",)),
    "withdraw_colour": RulingKind("evidence"),
    "correct_claim": RulingKind("passage", ("claim",)),
    "correct_kind": RulingKind("passage", ("kind",)),
    "correct_times": RulingKind("passage", ("start", "end")),
    "correct_speaker": RulingKind("speaker", ("speaker",)),
    "name_speaker": RulingKind("speaker", ("speaker",)),
}
ABOUT_THE_SPEAKER = tuple(name for name, kind in KINDS.items() if kind.about == "speaker")
ABOUT_THE_EVIDENCE = tuple(name for name, kind in KINDS.items() if kind.about == "evidence")

_STANCES: Mapping[Stance, str] = table("ruled_stance", {
    "supports": "supports the claim",
    "contradicts": "contradicts the claim",
    "qualifies": "sets a limit on the claim",
})  # fmt: skip
_BY_OWNER = message("ruled.by_owner", "This is the ruling of the report’s owner, not a moderator.")


class CheckedClaim(Model):
    """A claim, with what the second pass found for it."""

    claim: str
    check: Check
    sources: tuple[Source, ...] = ()
    nearest: tuple[Nearest, ...] = ()
    trail: Trail = Trail()
    too_recent: bool = False
    unmeasured_language: bool = False

    @classmethod
    def of(cls, passage: Passage) -> Self:
        found = tuple(s for s in passage.sources if s.origin != "community")
        return cls.model_validate(dict(passage) | {"claim": passage.claim or "", "sources": found})


class EditorRuling(Model):
    id: str
    at: datetime
    action: RulingAction
    reason: str
    """Public."""
    undone: Undoing | None = None
    upholds: str | None = None
    """The kind of case that it is the remedy for."""
    by_owner: bool = Field(default=False, exclude_if=not_)
    """The sender of an upload made it, and not a moderator."""

    # The passage as the editor saw it, by which it is found again in another analysis.
    video_id: str
    analysed_at: datetime
    passage_id: str
    start: float
    end: float
    quote: str = ""
    seen: CheckedClaim
    speaker_was: str | None = None

    # What the action needs.
    source: Source | None = None
    """As ruled: with the editor's stance, and the receipt that the stance rests on."""
    corrected: CheckedClaim | None = None
    kind: Kind | None = None
    speaker: str | None = None
    times: tuple[float, float] | None = None

    def corrections(self) -> list[Correction]:
        """Return the corrections that tell readers of this ruling, and of its undoing."""
        whose = _BY_OWNER if self.by_owner else UPHELD.get(self.upholds or "", "")
        made = Correction(
            id=self.id,
            at=self.at,
            kind=self.action,
            text=sentences(self._in_words(), whose, self.reason),
            passage_id=self.passage_id,
            source_id=self.source.id if self.source else None,
            claim=(self.corrected or self.seen).claim or self.quote or None,
            start=self.start,
            ruling_id=self.id,
            undone=self.undone is not None,
            by_owner=self.by_owner,
        )
        if self.undone is None:
            return [made]
        what = message("ruled.undo", "This ruling was undone: {what}", what=self._in_words())
        if self.action == "withdraw_colour":
            what = message(
                "ruled.colour_back", "Its colour is no longer withdrawn: its sources decide again."
            )
        return [made, made.undone_by(self.undone, what).but(claim=self.seen.claim or made.claim)]

    def _in_words(self) -> str:
        """Say what the ruling did.

        A source is named by its publisher alone: its title may later be removed as abuse.
        """
        if self.action == "sign_off":
            return message("ruled.signed_off", "It was checked another way, with no receipt.")
        if self.source:
            return _of_a_source(self.action, self.source)
        if self.corrected:
            return _of_a_claim(self.seen.claim, self.corrected.claim)
        if self.kind:
            return message("ruled.kind", "Its kind is now “{kind}”.", kind=term(self.kind))
        if self.times:
            now, was = ([clock(at) for at in span] for span in (self.times, (self.start, self.end)))
            spans = dict(zip(("start", "end", "was_start", "was_end"), now + was, strict=True))
            return message(
                "ruled.times",
                "It runs from {start} to {end}, not from {was_start} to {was_end}.",
                **spans,
            )
        if self.speaker and self.action == "name_speaker":
            names = {"was": self.speaker_was or "", "name": self.speaker}
            return message("ruled.named", "{was} is named: {name}.", **names)
        if self.speaker:
            return message("ruled.speaker", "The speaker here is {name}.", name=self.speaker)
        return message("ruled.colour", "Its colour was withdrawn.")


def _of_a_source(action: RulingAction, source: Source) -> str:
    about = {"who": source.publisher, "stance": _STANCES[source.stance]}
    if action == "add_source":
        return message("ruled.added", "A source was added ({who}), which {stance}.", **about)
    if action == "accept":
        return message("ruled.accepted", "A sentence ({who}) was accepted: it {stance}.", **about)
    if action == "change_stance":
        return message("ruled.stance", "A source ({who}) was read again: it {stance}.", **about)
    return message("ruled.source", "A source ({who}) no longer counts.", who=source.publisher)


def _of_a_claim(was: str, now: str) -> str:
    was, now = was.removesuffix("."), now.removesuffix(".")
    if was in ("", now):
        return message("ruled.checked", "It was checked as the claim “{now}”.", now=now)
    return message(
        "ruled.claim", "The claim is now “{now}”, in place of “{was}”.", now=now, was=was
    )
