"""What every export calls things, so that they all say the same."""

from claimline.method.constants import EXPECTED_SOURCES, MAX_COUNTING_TIER, RISK_WEIGHTS
from claimline.method.passage import Colour, Kind, Label, Passage
from claimline.method.report import Axis, Report, Risk, Score, SignalKind
from claimline.method.risk import shown_band
from claimline.method.source import Origin, Receipt, Source, Stance
from claimline.method.teen import TeenReport
from claimline.method.text import clock, counted

View = Report | TeenReport

AUTOMATED = "Made automatically by Claimline, without an editor’s review."
NEAREST = "Nearest sentences found. They are not judged to confirm or contradict anything."
MARKS: dict[Colour, str] = {"green": "✓", "orange": "!", "grey": "–"}
KINDS: dict[Kind, str] = {
    "fact": "Statement of fact",
    "opinion": "Opinion",
    "prediction": "Prediction",
    "speculation": "Speculation",
    "satire": "Satire",
    "personal": "Personal account",
    "question": "Question",
    "none": "No claim",
}
STANCES: dict[Stance, str] = {
    "supports": "Supports",
    "contradicts": "Contradicts",
    "qualifies": "Qualifies",
}
SIGNALS: dict[SignalKind, str] = {
    "emotional_language": "Emotional language",
    "framing": "Framing",
    "music_against_picture": "Music against picture",
    "missing_context": "Missing context",
    "synthetic_suspected": "Suspected synthetic footage",
}
AXES: dict[Axis, str] = {
    "harm": "Harm potential",
    "factuality": "Factuality risk",
    "persuasion": "Persuasion intensity",
    "context": "Missing context",
}
_LABELS: dict[Label, str] = {
    "supported": "Supported",
    "contradicted": "Contradicted",
    "misleading": "Misleading",
    "plausible_unproven": "Plausible but unproven",
    "unsupported": "Unsupported",
    "could_not_verify": "Could not verify",
}
# These labels come in several colours, which the words must tell apart too.
_SHARED_LABELS: dict[tuple[Colour, Label], str] = {
    ("green", "plausible_unproven"): "Plausible: one source",
    ("orange", "plausible_unproven"): "Unproven: experts disagree",
    ("orange", "could_not_verify"): "Sources disagree",
}
_ORIGINS: dict[Origin, str] = {
    "creator": "Linked by the creator",
    "community": "Added by a reader",
}


def title(view: View) -> str:
    return view.video.title.strip() or "Untitled video"


def byline(view: View) -> list[str]:
    video = view.video
    facts = [
        video.channel,
        video.published and f"Published {video.published}",
        video.duration and f"Length {clock(video.duration)}",
        f"Checked {view.analysed_at.date().isoformat()}",
    ]
    return [fact for fact in facts if fact]


def colophon(view: View) -> str:
    engine = view.engine
    return f"{AUTOMATED} Method {view.method_version}; engine {engine.name} ({engine.model})."


def warnings(view: View) -> list[str]:
    """What a reader must know before trusting anything below."""
    found = []
    if view.status != "complete":
        found.append("This analysis has not finished, so the report is incomplete.")
    if view.out_of_date:
        found.append("The video has changed since this analysis, so times may be off.")
    return found


def label(passage: Passage) -> str:
    if not passage.checkable:
        return KINDS["none" if passage.kind == "fact" else passage.kind]
    if passage.colour == "grey" and passage.check == "pending":
        return "Not checked yet"
    return _SHARED_LABELS.get((passage.colour, passage.label), _LABELS[passage.label])


def verdict(passage: Passage) -> str:
    confidence = f", {passage.confidence.lower()} confidence" if passage.confidence else ""
    return f"Verdict: {passage.verdict.lower()}{confidence}"


def standing(source: Source) -> list[str]:
    """Everything that sets a source apart from one that the analysis found and counted."""
    flags = [_ORIGINS[source.origin]] if source.origin in _ORIGINS else []
    if source.state == "proposed":
        flags.append("Proposed, not checked")
    elif source.tier > MAX_COUNTING_TIER:
        flags.append("Context only")
    elif not source.counted:
        flags.append("Not counted")
    return [*flags, "Disputed"] if source.disputed else flags


def note(source: Source) -> str:
    """The local judge's note says the quotation again; only what follows it is news."""
    quote = " ".join(source.receipt.quote.split()) if source.receipt else ""
    return source.note.rpartition(quote)[2].strip() if quote else source.note


def resolved(passage: Passage) -> str:
    """Marks the words of a claim that are ours and not the speaker's."""
    pairs = ", ".join(f"“{each.said}” as “{each.meant}”" for each in passage.resolved)
    return pairs and f"We read {pairs}."


def whereabouts(receipt: Receipt | None, claim_language: str | None) -> list[str]:
    """Its file, its page, and its language if that is not the claim's."""
    if receipt is None:
        return []
    facts = [receipt.file, receipt.page and f"Page {receipt.page}"]
    if receipt.language and _primary(receipt.language) != _primary(claim_language or "en"):
        from babel import Locale

        name = Locale("en").languages.get(_primary(receipt.language), receipt.language)
        facts.append(f"In {name}")
    return [fact for fact in facts if fact]


def _primary(language: str) -> str:
    return language.partition("-")[0].lower()


def band(report: Report) -> str:
    # Worked out afresh, since an earlier release stored no `shown_band`.
    return shown_band(report.risk.band, report.score) or "Not assessed"


def arithmetic(score: Score) -> str:
    if score.evidence is None:
        return "No passage has a colour, so there is no score."
    return (
        f"{counted(score.supporting, 'supporting source')} ÷ {score.expected} expected "
        f"({EXPECTED_SOURCES} × {counted(score.coloured, 'coloured passage')})"
    )


def risk_parts(risk: Risk) -> list[tuple[Axis, str, int, int | None]]:
    """Each part's key, name, weight and figure."""
    return [(axis, name, RISK_WEIGHTS[axis], getattr(risk, axis)) for axis, name in AXES.items()]
