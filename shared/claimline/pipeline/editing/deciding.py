"""From what an editor asks for to a ruling. They take the judge's seat, and code does the rest."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, StringConstraints

from claimline.errors import BadInput
from claimline.language.text import normalise
from claimline.method.claims.carry_over import ClaimFinder
from claimline.method.claims.same_claim import same_claim
from claimline.method.constants import MAX_CLAIM_CHARS, MAX_REASON_CHARS, RECEIPT_MAX_CHARS
from claimline.method.ids import source_id
from claimline.method.messages import message, table
from claimline.method.model import Model
from claimline.method.report.own_documents import is_own_document, own_file
from claimline.method.report.passage import Kind, Passage
from claimline.method.report.report import Report
from claimline.method.report.source import Receipt, Source, Stance
from claimline.method.rulings.correction import Undoing
from claimline.method.rulings.ruling import (
    ABOUT_THE_EVIDENCE,
    KINDS,
    CheckedClaim,
    EditorRuling,
    RulingAction,
)
from claimline.method.scoring.independence import fingerprint
from claimline.method.scoring.votes import has_receipt
from claimline.method.text import shorten
from claimline.ports.budget import Budget
from claimline.ports.evidence import Candidate, NotASource
from claimline.ports.storage import read_blob

if TYPE_CHECKING:
    from claimline.pipeline.second_pass.verifying import Verifier


def _text(most: int) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=1, max_length=most)


Reason = Annotated[str, _text(MAX_REASON_CHARS)]

_REFUSALS = table("cannot_rule", {
    "no_change": "That is already so. Nothing was changed.",
    "not_a_claim": "That passage has no claim. Give it one first.",
    "unknown_subject": "That claim does not say what it is about. Correct the claim first.",
    "no_such_source": "That passage has no such source with a receipt.",
    "no_receipt": "That sentence was not found in the page. Copy one to three whole sentences, "
    "word for word.",
    "no_speaker": "That passage has no speaker to name. Correct its speaker instead.",
    "no_colour": "That passage has no colour to withdraw.",
    "no_such_nearest": "That passage has no nearest sentence with that number.",
    "not_kept": "That sentence is not in the text that the check kept. Use the data folder of the "
    "check, or add the source by its address.",
    "has_a_colour": "Only a grey claim can be signed off. If its colour is wrong, withdraw it.",
    "needs_a_claim": "To make it a statement of fact, give its claim.",
    "bad_times": "A passage must start before it ends, and lie inside the video.",
    "later_ruling": "A later ruling rests on this one. Undo that one first.",
})  # fmt: skip


class RulingRequest(Model):
    """An editor's request for a ruling on a passage.

    Each action takes the fields that name it, and no others.
    """

    action: RulingAction
    reason: Reason | None = Field(None, description="Public. Only `accept` may go without.")
    nearest: int | None = Field(
        None, ge=1, description="`accept`: which of its nearest sentences, counted from 1."
    )
    url: Annotated[str, _text(4096)] | None = Field(None, description="`add_source`.")
    sentence: Annotated[str, _text(RECEIPT_MAX_CHARS)] | None = Field(
        None, description="`add_source`: the page's own words, which code must find in it."
    )
    stance: Stance | None = Field(None, description="`add_source`, `accept`, `change_stance`.")
    source: Annotated[str, _text(4096)] | None = Field(
        None, description="`change_stance` and `withdraw_source`: its id or address."
    )
    claim: Annotated[str, _text(MAX_CLAIM_CHARS)] | None = Field(
        None, description="`correct_claim`. The passage is checked again."
    )
    kind: Kind | None = Field(None, description="`correct_kind`.")
    speaker: Annotated[str, _text(100)] | None = Field(
        None, description="`correct_speaker`, here only; `name_speaker`, wherever they speak."
    )
    start: float | None = Field(None, ge=0, description="`correct_times`, in seconds.")
    end: float | None = Field(None, ge=0, description="`correct_times`, in seconds.")


@dataclass(frozen=True)
class Editing:
    """Turns an editor's requests on one report into rulings.

    `report` is as its readers see it. Only a source or a new claim calls `checker`.
    """

    report: Report
    checker: Callable[[], tuple["Verifier", Budget]]

    def ruling(self, passage: Passage, request: RulingRequest, now: datetime) -> EditorRuling:
        _check_fields(request)
        if request.action in ABOUT_THE_EVIDENCE:
            passage = ClaimFinder(self.report.passages).first(passage)
            refuse_if(not passage.checkable, "not_a_claim")
            closes = request.action in ("accept", "sign_off")
            refuse_if(passage.unknown_subject and not closes, "unknown_subject")
        decided = self._decided(passage, request)
        made = ruling_on(self.report, passage, request.action, request.reason or "", now)
        return made.but(**decided)

    def _decided(self, passage: Passage, request: RulingRequest) -> dict[str, Any]:
        if request.url and request.sentence and request.stance:
            return {"source": self._found(passage, request.url, request.sentence, request.stance)}
        if request.nearest and request.stance:
            return {"source": self._accepted(passage, request.nearest, request.stance)}
        if request.source:
            return {"source": read_again(passage, request.source, request.stance)}
        if request.claim:
            return {"corrected": self._checked(passage, request.claim)}
        if request.kind:
            refuse_if(request.kind == "fact" and not passage.checkable, "needs_a_claim")
            refuse_if(request.kind == passage.kind, "no_change")
            return {"kind": request.kind}
        if request.speaker:
            refuse_if(request.action == "name_speaker" and not passage.speaker, "no_speaker")
            refuse_if(normalise(request.speaker) == passage.speaker, "no_change")
            return {"speaker": normalise(request.speaker)}
        if request.start is not None and request.end is not None:
            times = request.start, request.end
            check_times(self.report, passage, *times)
            refuse_if(times == (passage.start, passage.end), "no_change")
            return {"times": times}
        refuse_if(request.action == "withdraw_colour" and passage.colour == "grey", "no_colour")
        if request.action == "sign_off":
            refuse_if(passage.colour != "grey", "has_a_colour")
            refuse_if(passage.signed_off is not None, "no_change")
        return {}

    def _accepted(self, passage: Passage, number: int, stance: Stance) -> Source:
        """Make a source of a nearest sentence, without reading its page again.

        Anyone can edit a report's file, so the sentence is looked for in the text that was kept.
        """
        from claimline.evidence.receipts import text_key
        from claimline.evidence.urls import canonical_url, doi_in

        refuse_if(number > len(passage.nearest), "no_such_nearest")
        near, (verifier, _) = passage.nearest[number - 1], self.checker()
        text = (read_blob(verifier.blobs, text_key(near.sha256)) or b"").decode(errors="replace")
        # A caller's own passages are never kept.
        is_there = near.text_kind == "given" or all(q.quote in text for q in near.quotations)
        refuse_if(not is_there, "not_kept")
        listed = verifier.reading.policy.admission(near.url, trusted=near.trusted).publisher
        doi = doi_in(near.url)
        work = f"doi:{doi.lower()}" if doi else canonical_url(near.url) or near.url
        return Source.model_validate(
            dict(near)
            | self._as_the_editors(passage, work, stance)
            | {
                "receipt": Receipt.model_validate(dict(near)),
                "note": near.figures.working if near.figures else "",
                "fingerprint": fingerprint(text) if text else "",
                "voice": (listed.group or listed.domain) if listed else own_file(near.url) or work,
                "fact_checker": bool(listed and listed.fact_checker),
            }
        )

    def _as_the_editors(self, passage: Passage, work: str, stance: Stance) -> dict[str, Any]:
        # Apart from the analysis's source of the same work, and from that one's votes.
        id = source_id(self.report.video.id, passage.claim or "", f"editor {work}", passage.context)
        ruled = {"origin": "editor", "by_editor": True, "state": "verified", "stance": stance}
        return {"id": id, "work": work, **ruled}

    def _found(self, passage: Passage, url: str, sentence: str, stance: Stance) -> Source:
        from claimline.evidence.receipts import find_receipt, text_key
        from claimline.pipeline.second_pass.judging import TITLE_CHARS
        from claimline.pipeline.second_pass.leads import Lead

        (verifier, budget), video = self.checker(), self.report.video
        lead = Lead(Candidate(url=url), own_document=is_own_document(url))
        try:
            read = verifier.reading.publication(lead, video, passage.speaker, budget)
        except NotASource as error:
            raise BadInput(str(error), code=error.reason) from None
        document = read.document
        receipt = find_receipt(document, sentence)
        if receipt is None:
            raise _refusal("no_receipt")
        ruled = [(s.work, s.stance, s.receipt.quote) for s in _standing(passage) if s.receipt]
        refuse_if((read.work, stance, receipt.quote) in ruled, "no_change")
        verifier.blobs.write(text_key(receipt.sha256), [document.text.encode(errors="replace")])
        return Source(
            **self._as_the_editors(passage, read.work, stance),
            url=document.url,
            title=shorten(document.title, TITLE_CHARS),
            date=document.date,
            note=read.caveat,
            receipt=receipt,
            fingerprint=fingerprint(document.text),
            publisher=read.publisher,
            tier=read.tier,
            voice=read.voice,
            fact_checker=read.fact_checker,
        )

    def _checked(self, passage: Passage, text: str) -> CheckedClaim:
        """Check an editor's new wording of a claim.

        An outage does not hold the correction up: the claim stays grey until it is asked for again.
        """
        from claimline.pipeline.moments.claim_check import clean_claim
        from claimline.pipeline.policy import check_passage

        claim = clean_claim(text)
        settled = not (passage.needs_check or passage.unclear or passage.unknown_subject)
        refuse_if(passage.checkable and claim == passage.claim and settled, "no_change")
        said = passage.model_dump(include={"id", "start", "end", "quote", "context", "speaker"})
        fresh = Passage(
            **said, kind="fact", claim=claim, unmeasured_language=passage.unmeasured_language
        )
        (verifier, budget), video = self.checker(), self.report.video
        checked = check_passage(fresh, budget, lambda p, b: verifier.verify(p, video, b))
        return CheckedClaim.of(checked.passage)


def ruling_on(
    report: Report, passage: Passage, action: RulingAction, reason: str, now: datetime
) -> EditorRuling:
    """Make an `EditorRuling` on a passage, with only the fields that every action has.

    That is all that withdrawing a colour needs.
    """
    return EditorRuling(
        id=new_id(),
        at=now,
        action=action,
        reason=reason,
        video_id=report.video.id,
        analysed_at=report.analysed_at,
        passage_id=passage.id,
        start=passage.start,
        end=passage.end,
        quote=passage.quote,
        seen=CheckedClaim.of(passage),
        speaker_was=passage.speaker,
    )


def check_times(report: Report, passage: Passage, start: float, end: float) -> None:
    last = report.video.duration or max(each.end for each in report.passages)
    refuse_if(not 0 <= start < end <= max(last, passage.end), "bad_times")


def new_id() -> str:
    """Make a ruling's id.

    Ids sort by time, and so break a tie between two actions at one reading of the clock.
    """
    return f"{time.time_ns():x}{secrets.token_hex(6)}"


def undone(
    ruling: EditorRuling, rulings: Sequence[EditorRuling], reason: str, now: datetime
) -> EditorRuling:
    """Return the ruling marked as undone, or refuse if a later one rests on it.

    `rulings` are all of the video's, oldest first.
    """
    refuse_if(ruling.undone is not None, "no_change")
    if ruling.corrected and not same_claim(ruling.corrected.claim, ruling.seen.claim):
        later = rulings[rulings.index(ruling) + 1 :]
        rests = (same_claim(r.seen.claim, ruling.corrected.claim) for r in later if not r.undone)
        refuse_if(any(rests), "later_ruling")
    return ruling.but(undone=Undoing(at=now, reason=reason))


def _check_fields(request: RulingRequest) -> None:
    needs = {"reason", *KINDS[request.action].needs}
    given = set(request.model_dump(exclude={"action"}, exclude_none=True))
    if request.action == "accept":
        # The sentence is its own reason.
        given.add("reason")
    if missing := sorted(needs - given):
        about = {"action": request.action, "names": missing}
        raise BadInput(message("ruling_lacks", "{action} needs {names}.", **about))
    if extra := sorted(given - needs):
        about = {"action": request.action, "names": extra}
        raise BadInput(message("ruling_has_extra", "{action} does not take {names}.", **about))


def _standing(passage: Passage) -> list[Source]:
    ruled = (source for source in passage.sources if source.by_editor and not source.withdrawn)
    return [] if passage.withdrawn else list(ruled)


def read_again(passage: Passage, name: str, stance: Stance | None) -> Source:
    """Return a passage's source with the stance that an editor gives it.

    With no stance, it is to be withdrawn.
    """
    found = next((s for s in passage.sources if name in (s.id, s.url) and has_receipt(s)), None)
    if found is None:
        raise _refusal("no_such_source")
    if stance is None:
        refuse_if(found.withdrawn, "no_change")
        return found
    awaits_an_editor = found.origin == "community" and not found.by_editor
    held_back = found.withdrawn or passage.withdrawn or awaits_an_editor
    refuse_if(stance == found.stance and not held_back, "no_change")
    # The judge's note argued for the judge's stance.
    ruled = {"by_editor": True, "small_judge": False, "withdrawn": False, "note": ""}
    return found.but(stance=stance, **ruled)


def refuse_if(wrong: bool, code: str) -> None:
    if wrong:
        raise _refusal(code)


def _refusal(code: str) -> BadInput:
    return BadInput(_REFUSALS[code], code=code)
