"""Teen mode: the same report, with phrases and guiding questions in place of numeric scores."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from operator import not_
from typing import Literal

from pydantic import Field

from claimline.method.messages import code_of, message, sentences, table
from claimline.method.model import Worded
from claimline.method.report.passage import Passage
from claimline.method.report.report import (
    EngineInfo,
    Observed,
    Report,
    ShownBand,
    Signal,
    Status,
    Video,
)
from claimline.method.report.source import Source
from claimline.method.rulings.correction import Correction
from claimline.method.scoring.risk import shown_band
from claimline.method.scoring.score import scored
from claimline.method.scoring.uncertainty import not_assessed, uncertainty

PHRASES = table("phrase", {
    "supported": "Independent sources agree with this.",
    "one_source": "One source agrees. A second would make it firmer.",
    "contradicted": "Published evidence says otherwise.",
    "sources_disagree": "The sources disagree with each other.",
    "misleading": "This leaves out something that matters.",
    "live_debate": "Experts are still debating this.",
    "background_only": "Only background reading was found.",
    "nothing_found": "No source was found either way. It may still be true.",
    "judge_unsure": "Related sentences were found, but nothing that settles it.",
    "unknown_subject": "It is not clear who or what this is about.",
    "withdrawn": "An editor has withdrawn the finding on this.",
    "not_checked": "This has not been checked.",
    "not_a_claim": "This is not a claim that sources can settle.",
    "no_claims": "Nothing in this video could be checked against sources.",
    "none_coloured": "No source was found that settles any of the claims.",
    "some_coloured": "Sources were found for some of the claims. The rest are open questions.",
    "all_coloured": "Sources were found for every claim.",
    "sources_agree": "Where there are sources, they agree with the speaker.",
    "sources_mixed": "The sources back some claims and challenge others.",
    "sources_challenge": "Where there are sources, they challenge the speaker.",
    "too_little_checked": "Too little checked to say how far you can rely on this video.",
    "routine": "Watch this with your usual care.",
    "closer_look": "This is worth a closer look before you believe or share it.",
    "be_careful": "Be careful with this: talk to someone you trust before you act on it.",
})  # fmt: skip
QUESTIONS = table("question", {
    "rebuttal": "The speaker says that other people are wrong. How could you tell who is right?",
    "harm": "What could happen to someone who acted on this, if it were wrong?",
    "specific": "Who would have measured or recorded this, and where could you look it up?",
    "emphatic": "The speaker sounds very sure. What evidence do they give?",
    "fact": "What would you need to see before believing this?",
    "opinion": "Could someone who knows the same facts think differently?",
    "prediction": "When could you find out whether this came true?",
    "speculation": "Is the speaker saying that this is so, or only that it might be?",
    "satire": "Could someone take this joke for a fact?",
    "personal": "Would one person’s experience hold for everyone?",
    "question": "Does the question nudge you towards one answer?",
    "none": "What is this part of the video for?",
    "emotional_language": "How do these words make you feel? Would plainer ones convince you?",
    "framing": "How else could the same thing be described?",
    "music_against_picture": "Would this feel the same with the sound off?",
    "missing_context": "What are you not being told: who, when, where?",
    "synthetic_suspected": "Where could you look for the original of this footage?",
})  # fmt: skip
_BANDS: dict[ShownBand, str] = {
    "Too little checked to say": "too_little_checked",
    "Routine": "routine",
    "Worth a closer look": "closer_look",
    "Be careful": "be_careful",
}
# "3 of 5 claims" would be read as a mark out of five.
_NOTES = table("teen", {
    "none": "Sources gave a colour to none of the claims.",
    "some": "Sources gave a colour to some of the claims.",
    "all": "Sources gave a colour to all of the claims.",
    "grey": "A grey claim may still be true. Opinions, predictions and the like were not "
    "evaluated.",
    "poor_audio": "The audio was poor in some or all of the segments.",
    "partly_described": "The first pass described part of the video, and not the rest.",
    "note.last": "Nothing here settles anything. Before a decision that matters, read the sources.",
    "withheld": "One more caution is in the full report.",
})  # fmt: skip


class Phrase(Worded):
    prose = ("text",)

    key: str
    """Stable: branch on this."""
    text: str


class TeenPassage(Passage):
    phrase: Phrase
    question: Phrase
    """For the reader to answer before seeing the colour, so it never gives the colour away."""


class TeenSignal(Signal):
    question: Phrase


class TeenReport(Worded):
    """A report with no numeric scores.

    It lists what it keeps, so that a figure added to the report stays out until it is chosen.
    """

    prose = ("unread", "uncertainty")

    schema_version: int = Field(alias="schema")
    view: Literal["teen"] = "teen"
    method_version: str
    status: Status
    analysed_at: datetime
    version: int
    out_of_date: bool
    unread: tuple[str, ...] = Field(default=(), exclude_if=not_)
    video: Video
    engine: EngineInfo
    summary: tuple[Phrase, ...]
    passages: tuple[TeenPassage, ...]
    unplaced_sources: tuple[Source, ...]
    corrections: tuple[Correction, ...]
    observed: Observed
    signals: tuple[TeenSignal, ...]
    uncertainty: tuple[str, ...]


def teen_view(report: Report) -> TeenReport:
    """Convert a concluded report to its teen view."""
    segments = tuple(segment.but(confidence=None) for segment in report.observed.segments)
    # Method 1.0 stored its notes with no codes, so they are made again.
    notes = report.uncertainty if "uncertainty" in report.messages else uncertainty(report)
    changes = {
        "engine": report.engine.but(limits=tuple(_without_figures(report.engine.limits, report))),
        "summary": tuple(_phrase(key) for key in _summary(report)),
        "passages": tuple(
            TeenPassage(**dict(p), phrase=_phrase(_finding(p)), question=_question(_angle(p)))
            for p in report.passages
        ),
        "observed": report.observed.but(segments=segments),
        "signals": tuple(TeenSignal(**dict(s), question=_question(s.kind)) for s in report.signals),
        "uncertainty": tuple(_without_figures(notes, report)),
    }
    return TeenReport.model_validate(dict(report) | changes)


def _phrase(key: str) -> Phrase:
    return Phrase(key=key, text=PHRASES[key])


def _question(key: str) -> Phrase:
    return Phrase(key=key, text=QUESTIONS[key])


def _summary(report: Report) -> Iterator[str]:
    colours = {passage.colour for passage in scored(report.passages)}
    if not colours:
        yield "no_claims"
    elif colours == {"grey"}:
        yield "none_coloured"
    else:
        yield "some_coloured" if "grey" in colours else "all_coloured"
        if "orange" not in colours:
            yield "sources_agree"
        else:
            yield "sources_mixed" if "green" in colours else "sources_challenge"
    if band := shown_band(report.risk.band, report):
        yield _BANDS[band]


def _finding(passage: Passage) -> str:
    if passage.colour == "green":
        return "supported" if passage.label == "supported" else "one_source"
    if passage.colour == "orange":
        renamed = {"could_not_verify": "sources_disagree", "plausible_unproven": "live_debate"}
        return renamed.get(passage.label, passage.label)
    greys = {
        "not_a_claim": "not_a_claim",
        "context_only": "background_only",
        "nothing_found": "nothing_found",
        "too_recent": "nothing_found",
        "judge_unsure": "judge_unsure",
        "stale_source": "judge_unsure",
        "close_call": "judge_unsure",
        "unknown_subject": "unknown_subject",
        "withdrawn": "withdrawn",
    }
    return greys.get(passage.grey_reason or "", "not_checked")


def _angle(passage: Passage) -> str:
    """Choose which guiding question to ask, going only by how the claim was put."""
    if not passage.checkable:
        return passage.kind
    if passage.rebuttal:
        return "rebuttal"
    if passage.harm:
        return "harm"
    if passage.strength == "emphatic":
        return "emphatic"
    return "specific" if passage.specific else "fact"


def _without_figures(notes: Iterable[str], report: Report) -> Iterator[str]:
    score = report.score
    for note in notes:
        code = code_of(note)
        if code == "coverage":
            share = "all" if score.coloured == score.checkable else "some"
            yield sentences(_NOTES[share if score.coloured else "none"], _NOTES["grey"])
        elif code == "not_assessed":
            what = not_assessed(report.engine)
            yield message("teen_not_assessed", "Not assessed: {what}.", what=what)
        else:
            yield _NOTES.get(code or "") or (_NOTES["withheld"] if "%" in note else note)
