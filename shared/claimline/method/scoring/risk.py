"""Risk, computed by a published rubric from itemised findings. No model gives a figure."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from claimline.method import constants
from claimline.method.messages import message, sentences, table, term
from claimline.method.report.passage import Passage
from claimline.method.report.report import Axis, Band, Report, Risk, RiskItem, ShownBand, SignalKind
from claimline.method.scoring.score import round_half_up, scored

_SIGNALS: dict[Axis, tuple[SignalKind, ...]] = {
    "persuasion": ("emotional_language", "framing", "music_against_picture"),
    "context": ("missing_context",),
}

_Findings = list[tuple[RiskItem, Fraction]]

RUBRIC: dict[Axis, str] = {
    "harm": message(
        "rubric_harm",
        "Each claim that is not green adds points for the harm of acting on it (low {low}, medium "
        "{medium}, high {high}), or {grey}% of them if it is grey, up to 100.",
        grey=constants.HARM_SHARE_WHEN_GREY,
        **constants.HARM_POINTS,
    ),
    "factuality": message(
        "rubric_factuality",
        "The mean of the checked claims' labels (supported {supported}, plausible unproven "
        "{plausible_unproven}, unsupported {unsupported}, could not verify {could_not_verify}, "
        "misleading {misleading}, contradicted {contradicted}), weighted by how firmly each is put "
        "(hedged {hedged}, plain {plain}, emphatic {emphatic}), times {specific} if it is "
        "specific. Claims that could not be checked are left out.",
        specific=constants.SPECIFIC_WEIGHT,
        **constants.LABEL_POINTS | constants.STRENGTH_WEIGHTS,
    ),
    "persuasion": message(
        "rubric_persuasion",
        "Signals of emotional language, framing and music against picture: {n} points for one a "
        "minute, up to 100.",
        n=constants.POINTS_PER_SIGNAL_A_MINUTE,
    ),
    "context": message(
        "rubric_context",
        "Signals of missing context: {n} points for one a minute, up to 100.",
        n=constants.POINTS_PER_SIGNAL_A_MINUTE,
    ),
}
_SEVERITIES = table("severity", {"low": "Low", "medium": "Medium", "high": "High"})
_LABELS = table("finding", {
    "supported": "Supported:",
    "plausible_unproven": "Plausible unproven:",
    "unsupported": "Unsupported:",
    "could_not_verify": "Could not verify:",
    "misleading": "Misleading:",
    "contradicted": "Contradicted:",
})  # fmt: skip


def risk(report: Report) -> Risk:
    """Compute the risk of a report whose passages have been assessed and scored, with the findings
    behind it.
    """
    claims = scored(report.passages)
    findings: dict[Axis, _Findings | None] = {
        "harm": _harm(claims) if report.engine.assesses_harm else None,
        "factuality": _factuality(claims) or None,
        "persuasion": _signals(report, "persuasion"),
        "context": _signals(report, "context"),
    }
    parts = {axis: _total(found) for axis, found in findings.items()}
    overall = combine(parts)
    reached = None if overall is None else band(overall)
    return Risk(
        score=overall,
        band=reached,
        shown_band=recorded_band(reached, report),
        harm=parts["harm"],
        factuality=parts["factuality"],
        persuasion=parts["persuasion"],
        context=parts["context"],
        contradicted=sum(passage.label == "contradicted" for passage in claims),
        items=tuple(
            item.but(points=round(float(points), 1))
            for found in findings.values()
            for item, points in found or ()
            if points
        ),
        rubric=RUBRIC,
    )


def combine(parts: Mapping[Axis, int | None]) -> int | None:
    """Return the weighted mean of the parts that were assessed."""
    known = [(constants.RISK_WEIGHTS[a], part) for a, part in parts.items() if part is not None]
    if not known:
        return None
    total = sum(weight * part for weight, part in known)
    return round_half_up(Fraction(total, sum(weight for weight, _ in known)))


def band(score: int) -> Band:
    if score <= constants.RISK_ROUTINE_MAX:
        return "Routine"
    return "Worth a closer look" if score <= constants.RISK_CLOSER_LOOK_MAX else "Be careful"


def shown_band(band: Band | None, report: Report) -> ShownBand | None:
    """Return the risk band to show readers, replacing "Routine" if little was settled, part was
    unread or a claim is orange.

    Finding little wrong is no comfort then. A warning always stands.
    """
    if band == "Routine" and not report.score.checkable:
        return "Too little checked to say"
    shown = _unless_thin(band, report)
    challenged = any(passage.colour == "orange" for passage in report.passages)
    return "Worth a closer look" if shown == "Routine" and challenged else shown


def recorded_band(band: Band | None, report: Report) -> ShownBand | None:
    """Return the risk band to show under the method version that made the report, so that an old
    one reads as it did.
    """
    return (_unless_thin if report.method_version in ("1.0", "1.1") else shown_band)(band, report)


def _unless_thin(band: Band | None, report: Report) -> ShownBand | None:
    score = report.score
    thin = 100 * score.coloured < constants.MIN_COLOURED_FOR_ROUTINE * score.checkable
    return "Too little checked to say" if band == "Routine" and (thin or report.unread) else band


def _total(found: _Findings | None) -> int | None:
    if found is None:
        return None
    return min(100, round_half_up(sum((points for _, points in found), Fraction())))


def _about(axis: Axis, passage: Passage, finding: str) -> RiskItem:
    text = sentences(finding, passage.claim or "")
    return RiskItem(axis=axis, start=passage.start, passage_id=passage.id, text=text, points=0)


def _harm(claims: Sequence[Passage]) -> _Findings:
    found = []
    for passage in claims:
        if passage.harm and passage.colour != "green":
            share = constants.HARM_SHARE_WHEN_GREY if passage.colour == "grey" else 100
            points = Fraction(constants.HARM_POINTS[passage.harm.severity] * share, 100)
            how, kind = _SEVERITIES[passage.harm.severity], term(passage.harm.kind)
            finding = message("harm", "{how} {kind} harm if wrong:", how=how, kind=kind)
            found.append((_about("harm", passage, finding), points))
    return found


def _factuality(claims: Sequence[Passage]) -> _Findings:
    checked = [p for p in claims if p.colour != "grey" or p.label != "could_not_verify"]
    weights = [
        constants.STRENGTH_WEIGHTS[p.strength] * (constants.SPECIFIC_WEIGHT if p.specific else 1)
        for p in checked
    ]
    total = sum(weights)
    return [
        (
            _about("factuality", passage, _LABELS[passage.label]),
            Fraction(constants.LABEL_POINTS[passage.label] * weight, total),
        )
        for passage, weight in zip(checked, weights, strict=True)
    ]


def _signals(report: Report, axis: Axis) -> _Findings | None:
    kinds = set(_SIGNALS[axis]) & set(report.engine.signals)
    if not kinds:
        return None
    # A clip shorter than a minute counts as one, or a single signal would fill the scale.
    minutes = max(Fraction(1), Fraction(report.video.duration or 0) / constants.MINUTE)
    points = Fraction(constants.POINTS_PER_SIGNAL_A_MINUTE) / minutes
    return [
        (RiskItem(axis=axis, start=signal.start, text=signal.excerpt, points=0), points)
        for signal in report.signals
        if signal.kind in kinds
    ]
