"""Why a passage has its colour, in plain words. Made by code, so it never outruns the sources."""

from collections import Counter
from collections.abc import Iterator, Sequence

from claimline.method.constants import RECENT_EVENT_DAYS
from claimline.method.passage import GreyReason, Kind, Passage
from claimline.method.source import Source, Stance, Trail
from claimline.method.text import counted, listed

_NOT_A_CLAIM: dict[Kind, str] = {
    "fact": "No claim here stands on its own well enough to check.",
    "opinion": "An opinion, which no source can confirm or contradict.",
    "prediction": "A prediction, which cannot be checked yet.",
    "speculation": "Speculation, not a statement of fact.",
    "satire": "Satire, not a statement of fact.",
    "personal": "A personal account, which publications cannot check.",
    "question": "A question, not a claim.",
    "none": "Nothing to check here.",
}
_GREY: dict[GreyReason, str] = {
    "nothing_found": "No sources were found that confirm or contradict this. It may still be true.",
    "context_only": "Only background sources bear on this, and they never give a colour.",
    "too_recent": f"This is about the last {RECENT_EVENT_DAYS} days, and no source was found yet.",
    "unreadable": "Publications turned up but could not be read, so this was not checked.",
    "search_unavailable": "The search or the judge was unavailable, so this is not checked yet.",
    "out_of_time": "The check stopped before it reached this, so it is not checked yet.",
    "unclear_speech": "A number or name here was not heard clearly, so it is not judged.",
    "unknown_subject": "We could not tell who or what this is about, so it was not looked up.",
    "judge_unsure": "Sentences near this were found, but the judge was not sure of any.",
    "unmeasured_language": "This is not judged: the engine has not been measured on its language.",
}
_VERBS: dict[Stance, tuple[str, str]] = {
    "supports": ("supports this", "support this"),
    "contradicts": ("contradicts this", "contradict this"),
    "qualifies": ("sets a limit on this", "set limits on this"),
}


def explain(passage: Passage, deciding: Sequence[Source]) -> str:
    """`passage` has its colour already; `deciding` are the sources that gave it."""
    if passage.grey_reason is not None:
        return " ".join(_why_grey(passage, passage.grey_reason))
    return " ".join(_why_coloured(passage, deciding))


def _why_grey(passage: Passage, reason: GreyReason) -> list[str]:
    if reason == "not_a_claim":
        return [_NOT_A_CLAIM[passage.kind]]
    if reason == "out_of_time" and passage.check == "pending":
        return ["Not checked yet."]
    parts = [_GREY[reason]]
    if reason in ("nothing_found", "judge_unsure"):
        parts += _holes_in(passage.trail)
    return parts


def _holes_in(trail: Trail) -> Iterator[str]:
    if not trail.searched_widely:
        yield "Only specialist indexes were searched."
    answered = {search.provider for search in trail.for_the_claim if search.outcome == "ok"}
    if silent := {search.provider for search in trail.for_the_claim} - answered:
        yield f"No answer came from {listed(sorted(silent))}."
    reasons = Counter(entry.reason for entry in trail.rejected if entry.url)
    if unreadable := reasons["unreadable"]:
        yield f"{counted(unreadable, 'page')} could not be read."
    if unquoted := reasons["no_receipt"]:
        yield f"The judge took a side on {counted(unquoted, 'page')} but gave no true quotation."


def _why_coloured(passage: Passage, deciding: Sequence[Source]) -> list[str]:
    parts = []
    for stance, (one, several) in _VERBS.items():
        if names := [source.publisher for source in deciding if source.stance == stance]:
            parts.append(f"{listed(names)} {one if len(names) == 1 else several}.")
    if passage.colour == "green" and passage.verdict != "TRUE":
        parts.append("That is one source; a second is needed to call it true.")
    if passage.colour == "orange" and passage.label == "plausible_unproven":
        parts.append("The sources describe a live debate among experts.")
    if dissent := sum(entry.reason == "dissent" for entry in passage.trail.rejected):
        who = "One source disagrees" if dissent == 1 else f"{dissent} sources disagree"
        parts.append(f"{who} with the majority; see the research trail.")
    if passage.by_community:
        parts.append("This colour comes from sources that readers added.")
    return parts
