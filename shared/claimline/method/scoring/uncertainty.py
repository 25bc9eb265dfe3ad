"""The note that ends every report, made from what happened in this run."""

from collections.abc import Iterable, Iterator

from claimline.method.constants import FRAMES_PER_SECOND, MAX_COUNTING_TIER, REUSE_DAYS
from claimline.method.messages import message, plural, table, term
from claimline.method.report.own_documents import is_own_document, own_file
from claimline.method.report.passage import Passage
from claimline.method.report.report import EngineInfo, Report
from claimline.method.report.source import Rejection, Search
from claimline.method.scoring.score import scored

_POOR_CONFIDENCE = 0.6
_LOOKED_FOR = ("emotional_language", "framing", "music_against_picture", "missing_context")
_NOTES = table("note", {
    "out_of_date": "The video's length has changed since this analysis, so the report is out of "
    "date.",
    "unmeasured": "The engine has not been measured on this language, so it gives no colours.",
    "no_transcript": "There was no transcript: times and quotes are the model's, and times can "
    "drift.",
    "estimated": "The transcript had no times: they are estimated from the number of words.",
    "automatic": "A machine wrote the transcript, and may have misheard names and numbers.",
    "frames": "Frames were sampled for you to look at; the picture was not evaluated.",
    "screen": "Words that hold still on the screen were read by a machine. The rest of the "
    "picture was not evaluated.",
    "words_only": "Only the words were evaluated, not the picture or the sound.",
    "synthetic": "Synthetic or spliced footage can pass unnoticed; a suspicion of it is never "
    "proof.",
    "last": "No figure here settles anything. Before a decision that matters, read the sources.",
})  # fmt: skip


def uncertainty(report: Report) -> tuple[str, ...]:
    """Write the sentences of the uncertainty note, for a report that has been assessed
    and scored.
    """
    return (
        *_what_was_checked(report),
        *_where_we_searched(report),
        *_what_was_heard(report),
        _what_was_seen(report),
        *_what_was_not_assessed(report),
        *report.engine.limits,
        *report.notes,
        _NOTES["synthetic"],
        _NOTES["last"],
    )


def _claims(n: int) -> str:
    return plural("claims", "{n} claim", "{n} claims", n=n)


def _what_was_checked(report: Report) -> Iterator[str]:
    if report.out_of_date:
        yield _NOTES["out_of_date"]
    yield message(
        "coverage",
        "Sources gave a colour to {coloured} of {claims}. A grey claim may still be true. "
        "Opinions, predictions and the like were not evaluated.",
        coloured=report.score.coloured,
        claims=_claims(report.score.checkable),
    )
    claims = scored(report.passages)
    if n := sum(passage.needs_check for passage in claims):
        yield message("waiting", "Not checked yet: {claims}.", claims=_claims(n))
    if n := sum(passage.grey_reason == "unreadable" for passage in claims):
        yield message(
            "closed", "The publications found for {claims} could not be read.", claims=_claims(n)
        )
    if n := sum(passage.unknown_subject for passage in claims):
        yield message(
            "no_subject", "We could not tell who or what is meant in {claims}.", claims=_claims(n)
        )
    if n := sum(passage.reused_from is not None for passage in claims):
        yield message(
            "reused",
            "Checked in the last {days} days for another video, and not searched again: {claims}.",
            claims=_claims(n),
            days=REUSE_DAYS,
        )
    if any(passage.unmeasured_language for passage in claims):
        yield _NOTES["unmeasured"]
    if n := sum(map(_rests_on_untrusted_documents, claims)):
        yield message(
            "untrusted_library",
            "Your own documents bear on {claims}, as context only. "
            "To make them count, check again with --trust-library.",
            claims=_claims(n),
        )


def _rests_on_untrusted_documents(passage: Passage) -> bool:
    cited = [(s.tier, s.url) for s in passage.sources] + [(n.tier, n.url) for n in passage.nearest]
    return any(tier > MAX_COUNTING_TIER and is_own_document(url) for tier, url in cited)


def _where_we_searched(report: Report) -> Iterator[str]:
    searches = [search for passage in report.passages for search in passage.trail.searches]
    answered = [search for search in searches if search.outcome == "ok"]
    if any(search.scope == "web" for search in answered):
        yield message("searched", "Searched: {names}.", names=_names(answered))
    elif names := _names(answered):
        yield message("no_web", "Searched: {names}. The open web was not searched.", names=names)
    if names := _names(search for search in searches if search.outcome != "ok"):
        yield message("silent", "Failed or skipped for some claims: {names}.", names=names)
    for line in report.left_out:
        yield message("left_out", "Left out of the library: {what}", what=line)
    rejected = (each for passage in report.passages for each in passage.trail.rejected)
    if echoes := sorted(set(filter(None, map(_own_echo, rejected)))):
        yield message(
            "own_echoes",
            "Set aside as this very text, or another version of it: {names}.",
            names=echoes,
        )


def _own_echo(rejection: Rejection) -> str | None:
    url = rejection.url or ""
    if rejection.reason == "echo_of_speaker" and (rejection.private or is_own_document(url)):
        return own_file(url) or rejection.title
    return None


def _names(searches: Iterable[Search]) -> list[str]:
    return sorted({term(s.provider) if s.scope == "library" else s.provider for s in searches})


def _what_was_heard(report: Report) -> Iterator[str]:
    observed = report.observed
    if observed.timing is None and (observed.by_model or observed.screen is None):
        yield _NOTES["no_transcript"]
    elif n := sum(p.timing == "model" and p.checkable for p in report.passages):
        yield message(
            "timed_by_model",
            "Not in the transcript, so timed and quoted by the model: {claims}.",
            claims=_claims(n),
        )
    if observed.timing == "estimated":
        yield _NOTES["estimated"]
    if observed.timing == "speech" or observed.automatic:
        yield _NOTES["automatic"]
    heard = [s.confidence for s in observed.segments if s.confidence is not None]
    if poor := sum(confidence < _POOR_CONFIDENCE for confidence in heard):
        yield plural(
            "poor_audio",
            "The audio was poor in {poor} of {n} segment.",
            "The audio was poor in {poor} of {n} segments.",
            n=len(heard),
            poor=poor,
        )
    unclear = [passage for passage in scored(report.passages) if passage.unclear]
    if n := sum(passage.on_screen is not None for passage in unclear):
        yield message(
            "misread", "A number or name was doubtfully read in {claims}.", claims=_claims(n)
        )
    if n := sum(passage.on_screen is None for passage in unclear):
        yield message(
            "misheard", "A number or name was doubtfully heard in {claims}.", claims=_claims(n)
        )


def _what_was_seen(report: Report) -> str:
    if not report.engine.watches and report.observed.screen is not None:
        return _NOTES["screen"]
    if not report.engine.watches:
        return _NOTES["frames" if report.observed.frames else "words_only"]
    return message(
        "watched",
        "The model saw one frame every {n:g} seconds. What it says of the picture is its own "
        "account.",
        n=1 / FRAMES_PER_SECOND,
    )


def _what_was_not_assessed(report: Report) -> Iterator[str]:
    if what := not_assessed(report.engine):
        yield message(
            "not_assessed",
            "Not assessed: {what}. Risk is weighted over the parts that were.",
            what=what,
        )


def not_assessed(engine: EngineInfo) -> list[str]:
    harm = [] if engine.assesses_harm else [term("harm_potential")]
    return [*harm, *(term(kind) for kind in _LOOKED_FOR if kind not in engine.signals)]
