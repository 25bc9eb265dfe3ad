"""Why a passage has its colour, in plain words. Made by code, so it never outruns the sources."""

from collections import Counter
from collections.abc import Iterator, Sequence

from claimline.method.constants import RECENT_EVENT_DAYS
from claimline.method.messages import Message, message, plural, sentences, table
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.passage import GreyReason, Kind, Passage
from claimline.method.report.source import Source, Stance, Trail

_NOT_A_CLAIM: dict[Kind, Message] = table("not_a_claim", {
    "fact": "No claim here stands on its own well enough to check.",
    "opinion": "An opinion, which no source can confirm or contradict.",
    "prediction": "A prediction, which cannot be checked yet.",
    "speculation": "Speculation, not a statement of fact.",
    "satire": "Satire, not a statement of fact.",
    "personal": "A personal account, which publications cannot check.",
    "question": "A question, not a claim.",
    "none": "Nothing to check here.",
})  # fmt: skip
_GREY: dict[GreyReason, Message] = table("grey", {
    "nothing_found": "No sources were found that confirm or contradict this. It may still be true.",
    "context_only": "Only background sources bear on this, and they never give a colour.",
    "stale_source": "This can change, and the sources that speak of it are from another time.",
    "close_call": "The table’s figures are too close to this to refute it, but do not bear it out.",
    "unreadable": "Publications turned up but could not be read, so this was not checked.",
    "search_unavailable": "The search or the judge was unavailable, so this is not checked yet.",
    "out_of_time": "The check stopped before it reached this, so it is not checked yet.",
    "unclear_speech": "A number or name here was not heard clearly, so it is not judged.",
    "unknown_subject": "We could not tell who or what this is about, so it was not looked up.",
    "judge_unsure": "Sentences near this were found, but the judge was not sure of any.",
    "unmeasured_language": "This is not judged: the engine has not been measured on its language.",
    "withdrawn": "An editor has withdrawn the colour, or the sources that gave it.",
})  # fmt: skip
_BY_POLICY = (
    "not_approved", "audio_or_video", "social_media", "user_content", "no_publisher", "retracted",
    "personal_testimony", "echo_of_speaker", "reaction_to_video",
)  # fmt: skip
_GREY["too_recent"] = message(
    "too_recent",
    "This is about the last {n} days, and no source was found yet.",
    n=RECENT_EVENT_DAYS,
)


def explain(passage: Passage, deciding: Sequence[Source]) -> str:
    """Say why a passage has its colour. `deciding` are the sources that gave it."""
    why = _why(passage, deciding)
    stands = any(each.stands and each.kind != "sign_off" for each in passage.corrections)
    if stands and passage.grey_reason != "withdrawn":
        return sentences(why, message("corrected", "An editor has corrected this passage."))
    return why


def _why(passage: Passage, deciding: Sequence[Source]) -> str:
    reason = passage.grey_reason
    if reason is None:
        return sentences(*_who_says_what(deciding), *_caveats(passage), *_challenge(passage))
    if reason == "not_a_claim":
        return _NOT_A_CLAIM[passage.kind]
    if reason == "out_of_time" and passage.check == "pending":
        return message("pending", "Not checked yet.")
    searched = reason in ("nothing_found", "judge_unsure")
    why = _GREY[reason]
    if reason == "unclear_speech" and passage.on_screen:
        why = message(
            "unclear_text", "A number or name here could not be read clearly, so it is not judged."
        )
    if passage.withdrawn:
        why = message(
            "colour_withdrawn",
            "An editor has withdrawn the colour. It gets one again only from a source that an "
            "editor accepts.",
        )
    if reason == "unknown_subject" and passage.nearest:
        why = message(
            "two_subjects",
            "Sources on more than one subject fit these words, and they disagree. We could not "
            "tell which is meant.",
        )
    if reason == "nothing_found" and (n := _set_aside(passage.trail)):
        why = plural(
            "set_aside",
            "{n} page turned up but was set aside by the source policy, and no other source was "
            "found. The research trail names it.",
            "{n} pages turned up but were set aside by the source policy, and no other source was "
            "found. The research trail names them.",
            n=n,
        )
    if reason in ("nothing_found", "too_recent") and any(
        source.origin == "community" for source in passage.sources
    ):
        why = message(
            "only_readers",
            "Our search found no source for this. Readers have added one or more, which do not "
            "count.",
        )
    return sentences(why, *(_holes_in(passage.trail) if searched else ()))


def _set_aside(trail: Trail) -> int:
    return sum(entry.reason in _BY_POLICY for entry in trail.rejected if entry.url)


def _challenge(passage: Passage) -> Iterator[str]:
    who = list(dict.fromkeys(map(_name, passage.challengers)))
    if passage.challenge == "awaiting_review":
        yield message(
            "challenged",
            "Readers challenge this, citing {who}. It awaits a moderator’s review.",
            who=who,
        )
    elif passage.challenge == "reviewed":
        yield message(
            "challenge_reviewed",
            "Readers challenged this, citing {who}. A moderator has let the colour stand.",
            who=who,
        )


def _holes_in(trail: Trail) -> Iterator[str]:
    if not trail.searched_widely:
        yield message("only_specialists", "Only specialist indexes were searched.")
    answered = {search.provider for search in trail.for_the_claim if search.outcome == "ok"}
    if silent := {search.provider for search in trail.for_the_claim} - answered:
        yield message("no_answer", "No answer came from {names}.", names=sorted(silent))
    reasons = Counter(entry.reason for entry in trail.rejected if entry.url)
    if n := reasons["unreadable"]:
        yield plural("unread", "{n} page could not be read.", "{n} pages could not be read.", n=n)
    if reasons["figures"] or reasons["another_measure"]:
        yield message(
            "belied",
            "The judge took a side that the quotation does not bear out; see the research trail.",
        )
    if n := reasons["no_receipt"]:
        yield plural(
            "unquoted",
            "The judge took a side on {n} page but gave no true quotation.",
            "The judge took a side on {n} pages but gave no true quotation.",
            n=n,
        )


def _who_says_what(deciding: Sequence[Source]) -> Iterator[str]:
    def names(stance: Stance) -> list[str]:
        return [_name(source) for source in deciding if source.stance == stance]

    if who := names("supports"):
        yield plural("supports", "{who} supports this.", "{who} support this.", n=len(who), who=who)
    if who := names("contradicts"):
        yield plural(
            "contradicts", "{who} contradicts this.", "{who} contradict this.", n=len(who), who=who
        )
    if who := names("qualifies"):
        n = len(who)
        yield plural(
            "qualifies", "{who} sets a limit on this.", "{who} set limits on this.", n=n, who=who
        )


def _name(source: Source) -> str:
    if is_own_document(source.url):
        return message("own_document", "Your document “{title}”", title=source.title)
    return source.publisher


def _caveats(passage: Passage) -> Iterator[str]:
    if passage.colour == "green" and passage.verdict != "TRUE":
        yield message("one_source", "That is one source; a second is needed to call it true.")
    if passage.colour == "orange" and passage.label == "plausible_unproven":
        yield message("live_debate", "The sources describe a live debate among experts.")
    if n := sum(entry.reason == "dissent" for entry in passage.trail.rejected):
        yield plural(
            "dissent",
            "One source disagrees with the majority; see the research trail.",
            "{n} sources disagree with the majority; see the research trail.",
            n=n,
        )
    if passage.by_community:
        yield message("by_community", "This colour comes from sources that readers added.")
