"""The note that ends every report, made from what happened in this run."""

from collections.abc import Iterator

from claimline.method.constants import FRAMES_PER_SECOND, MAX_COUNTING_TIER
from claimline.method.own_documents import is_own_document
from claimline.method.passage import Passage
from claimline.method.report import Report, SignalKind
from claimline.method.score import scored
from claimline.method.text import counted, listed

_POOR_CONFIDENCE = 0.6
_LOOKED_FOR: dict[SignalKind, str] = {
    "emotional_language": "emotional language",
    "framing": "framing",
    "music_against_picture": "music against picture",
    "missing_context": "missing context",
}


def uncertainty(report: Report) -> tuple[str, ...]:
    """The report's passages have been assessed and scored."""
    return (
        *_what_was_checked(report),
        *_where_we_searched(report),
        *_what_was_heard(report),
        *_what_was_seen(report),
        *_what_was_not_assessed(report),
        *report.engine.limits,
        *report.notes,
        "Synthetic or spliced footage can pass unnoticed; a suspicion of it is never proof.",
        "No figure here settles anything. Before a decision that matters, read the sources.",
    )


def _what_was_checked(report: Report) -> Iterator[str]:
    if report.out_of_date:
        yield "The video's length has changed since this analysis, so the report is out of date."
    score = report.score
    yield (
        f"Sources gave a colour to {score.coloured} of {counted(score.checkable, 'claim')}. "
        "A grey claim may still be true. Opinions, predictions and the like were not evaluated."
    )
    claims = scored(report.passages)
    if waiting := sum(passage.needs_check for passage in claims):
        yield f"Not checked yet: {counted(waiting, 'claim')}."
    if unreadable := sum(passage.grey_reason == "unreadable" for passage in claims):
        yield f"The publications found for {counted(unreadable, 'claim')} could not be read."
    if unknown := sum(passage.unknown_subject for passage in claims):
        yield f"We could not tell who or what is meant in {counted(unknown, 'claim')}."
    if any(passage.unmeasured_language for passage in claims):
        yield "The engine has not been measured on this language, so it gives no colours."
    if untrusted := sum(map(_rests_on_untrusted_documents, claims)):
        yield (
            f"Your own documents bear on {counted(untrusted, 'claim')}, as context only. "
            "To make them count, check again with --trust-library."
        )


def _rests_on_untrusted_documents(passage: Passage) -> bool:
    cited = (*passage.sources, *passage.nearest)
    return any(each.tier > MAX_COUNTING_TIER and is_own_document(each.url) for each in cited)


def _where_we_searched(report: Report) -> Iterator[str]:
    searches = [search for passage in report.passages for search in passage.trail.searches]
    answered = [search for search in searches if search.outcome == "ok"]
    if answered:
        names = listed(sorted({search.provider for search in answered}))
        web = any(search.scope == "web" for search in answered)
        yield f"Searched: {names}." + ("" if web else " The open web was not searched.")
    if silent := {search.provider for search in searches if search.outcome != "ok"}:
        yield f"Failed or skipped for some claims: {listed(sorted(silent))}."


def _what_was_heard(report: Report) -> Iterator[str]:
    observed = report.observed
    if observed.timing is None:
        yield "There was no transcript: times and quotes are the model's, and times can drift."
    elif loose := sum(p.timing == "model" and p.checkable for p in report.passages):
        yield f"Not in the transcript, so timed and quoted by the model: {counted(loose, 'claim')}."
    if observed.timing == "estimated":
        yield "The transcript had no times: they are estimated from the number of words."
    if observed.timing == "speech" or observed.automatic:
        yield "A machine wrote the transcript, and may have misheard names and numbers."
    heard = [s.confidence for s in observed.segments if s.confidence is not None]
    if poor := sum(confidence < _POOR_CONFIDENCE for confidence in heard):
        yield f"The audio was poor in {poor} of {counted(len(heard), 'segment')}."
    if unclear := sum(passage.unclear for passage in scored(report.passages)):
        yield f"A number or name was doubtfully heard in {counted(unclear, 'claim')}."


def _what_was_seen(report: Report) -> Iterator[str]:
    if report.engine.watches:
        yield (
            f"The model saw one frame every {1 / FRAMES_PER_SECOND:g} seconds. "
            "What it says of the picture is its own account."
        )
    elif report.observed.frames:
        yield "Frames were sampled for you to look at; the picture was not evaluated."
    else:
        yield "Only the words were evaluated, not the picture or the sound."


def _what_was_not_assessed(report: Report) -> Iterator[str]:
    missing = [name for kind, name in _LOOKED_FOR.items() if kind not in report.engine.signals]
    if not report.engine.assesses_harm:
        missing.insert(0, "harm potential")
    if missing:
        yield f"Not assessed: {listed(missing)}. Risk is weighted over the parts that were."
