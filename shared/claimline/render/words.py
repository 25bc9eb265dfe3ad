"""What the exports and the terminal call things, so that they all say the same."""

from typing import NamedTuple

from claimline.method.constants import (
    EXPECTED_SOURCES,
    MAX_COUNTING_TIER,
    PICTURE_SECONDS,
    RISK_WEIGHTS,
)
from claimline.method.report.card import Card
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.passage import Colour, Confidence, Kind, Label, Passage, Verdict
from claimline.method.report.report import (
    Axis,
    Report,
    Risk,
    RiskItem,
    Score,
    SignalKind,
    SpeakerTotals,
)
from claimline.method.report.source import Nearest, Origin, Reason, Receipt, Source, Stance
from claimline.method.rulings.correction import Correction
from claimline.method.scoring.assessment import counted_sources
from claimline.method.scoring.risk import shown_band
from claimline.method.scoring.tally import tally
from claimline.method.text import clock
from claimline.method.views.teen import TeenReport
from claimline.render.locales import language_name, marked, primary, t, tn, told

View = Report | TeenReport

NEAREST = marked("Nearest sentences found. They are not judged to confirm or contradict anything.")
EARLIER = marked("Checked before. Each is its publisher’s finding, on that wording and date.")
DIFFERS = marked("Differs: another figure, or the opposite")
MARKS: dict[Colour, str] = {"green": "✓", "orange": "!", "grey": "–"}
COLOURS: dict[Colour, str] = {
    "green": marked("Backed"),
    "orange": marked("Challenged"),
    "grey": marked("Unsettled"),
}
KINDS: dict[Kind, str] = {
    "fact": marked("Statement of fact"),
    "opinion": marked("Opinion"),
    "prediction": marked("Prediction"),
    "speculation": marked("Speculation"),
    "satire": marked("Satire"),
    "personal": marked("Personal account"),
    "question": marked("Question"),
    "none": marked("No claim"),
}
STANCES: dict[Stance, str] = {
    "supports": marked("Supports"),
    "contradicts": marked("Contradicts"),
    "qualifies": marked("Qualifies"),
}
SIGNALS: dict[SignalKind, str] = {
    "emotional_language": marked("Emotional language"),
    "framing": marked("Framing"),
    "music_against_picture": marked("Music against picture"),
    "missing_context": marked("Missing context"),
    "synthetic_suspected": marked("Suspected synthetic footage"),
}
AXES: dict[Axis, str] = {
    "harm": marked("Harm potential"),
    "factuality": marked("Factuality risk"),
    "persuasion": marked("Persuasion intensity"),
    "context": marked("Missing context"),
}
_LABELS: dict[Label, str] = {
    "supported": marked("Supported"),
    "contradicted": marked("Contradicted"),
    "misleading": marked("Misleading"),
    "plausible_unproven": marked("Plausible but unproven"),
    "unsupported": marked("Unsupported"),
    "could_not_verify": marked("Could not verify"),
}
# These labels come in several colours, which the words must tell apart too.
_SHARED_LABELS: dict[tuple[Colour, Label], str] = {
    ("green", "plausible_unproven"): marked("Plausible: one source"),
    ("orange", "plausible_unproven"): marked("Unproven: experts disagree"),
    ("orange", "could_not_verify"): marked("Sources disagree"),
}
_PHRASES: dict[tuple[Colour, Label], str] = {
    ("green", "supported"): marked("Backed by sources"),
    ("green", "plausible_unproven"): marked("Backed by one source"),
    ("orange", "contradicted"): marked("Contradicted"),
    ("orange", "misleading"): marked("Misleading"),
    ("orange", "plausible_unproven"): marked("Experts disagree"),
    ("orange", "could_not_verify"): marked("Sources disagree"),
}
_ORIGINS: dict[Origin, str] = {
    "creator": marked("Linked by the creator"),
    "community": marked("Added by a reader"),
    "editor": marked("Added by an editor"),
}
REASONS: dict[Reason, str] = {
    "invalid_url": marked("Not a web address"),
    "not_approved": marked("Not an approved publisher"),
    "audio_or_video": marked("Audio or video"),
    "social_media": marked("Social media"),
    "user_content": marked("A blog, forum or personal page"),
    "no_publisher": marked("Not a work with its own title"),
    "unreadable": marked("Could not be read"),
    "not_found": marked("Not found"),
    "retracted": marked("Retracted"),
    "personal_testimony": marked("Personal testimony"),
    "echo_of_speaker": marked("Only repeats the speaker"),
    "reaction_to_video": marked("A reaction to this video"),
    "no_stance": marked("Takes no side"),
    "wrong_stance": marked("Takes another side"),
    "no_receipt": marked("No sentence to quote"),
    "figures": marked("Its figures say otherwise"),
    "another_measure": marked("Measures something else"),
    "stale_source": marked("From another time"),
    "close_call": marked("Too close to call"),
    "duplicate": marked("Counts as one with another source"),
    "outranked": marked("Stronger sources were kept"),
    "dissent": marked("Disagrees with the majority"),
    "not_read": marked("Not read"),
}
_VERDICTS: dict[Verdict, str] = {
    "TRUE": marked("Verdict: true"),
    "FALSE": marked("Verdict: false"),
    "CONTESTED": marked("Verdict: contested"),
    "UNVERIFIABLE": marked("Verdict: unverifiable"),
}
CONFIDENCES: dict[Confidence, str] = {
    "HIGH": marked("high confidence"),
    "MEDIUM": marked("medium confidence"),
    "LOW": marked("low confidence"),
}


def title(view: View) -> str:
    return view.video.title.strip() or t("Untitled video")


def byline(view: View) -> list[str]:
    video = view.video
    facts = [
        video.channel,
        video.published and t("Published {date}", date=video.published),
        video.as_of and t("Judged as of {date}", date=video.as_of),
        not video.still and video.duration and t("Length {time}", time=clock(video.duration)),
        t("Checked {date}", date=view.analysed_at.date().isoformat()),
    ]
    return [fact for fact in facts if fact]


def colophon(view: View) -> str:
    made = {"version": view.method_version, "name": view.engine.name, "model": view.engine.model}
    how = t("Method {version}; engine {name} ({model}).", **made)
    if any(correction.stands for correction in view.corrections):
        return (
            t("Made automatically by Claimline, and corrected by an editor where marked.")
            + f" {how}"
        )
    return t("Made automatically by Claimline, without an editor’s review.") + f" {how}"


def warnings(view: View) -> list[str]:
    """List the warnings for the top of a report: it is unfinished, out of date or partly unread."""
    found = []
    if view.status != "complete":
        found.append(t("This analysis has not finished, so the report is incomplete."))
    if view.out_of_date:
        found.append(t("The video has changed since this analysis, so times may be off."))
    if view.unread:
        found.append(
            " ".join([t("Part of this was not read, and so not checked."), *map(told, view.unread)])
        )
    return found


def phrase(claim: Passage | Card) -> str:
    """Return the short phrase that sums up a claim's result for readers, such as "Contradicted".

    The verdict and its confidence are details.
    """
    if isinstance(claim, Passage) and not claim.checkable:
        return label(claim)
    if isinstance(claim, Passage) and claim.signed_off:
        return t("Signed off")
    if claim.colour is None:
        return t("Its sources could not be shown")
    if claim.colour == "grey" and claim.check in ("pending", "search_unavailable", "out_of_time"):
        return t("Not checked yet")
    return t(_PHRASES.get((claim.colour, claim.label), marked("Unsettled")))


def label(passage: Passage) -> str:
    """Return a passage's rating for other programs: its label, or its kind if it is no claim."""
    if not passage.checkable:
        return t(KINDS["none" if passage.kind == "fact" else passage.kind])
    if passage.colour == "grey" and passage.check == "pending":
        return t("Not checked yet")
    return t(_SHARED_LABELS.get((passage.colour, passage.label), _LABELS[passage.label]))


def verdict(passage: Passage | Card) -> str:
    confidence = f", {t(CONFIDENCES[passage.confidence])}" if passage.confidence else ""
    return t(_VERDICTS[passage.verdict]) + confidence


def publisher(work: Source | Nearest | EarlierCheck) -> str:
    return t("Your document") if is_own_document(work.url) else work.publisher


def standing(source: Source) -> list[str]:
    """List the flags to show on a source, such as "Context only" or "Disputed"."""
    flags = [t(_ORIGINS[source.origin])] if source.origin in _ORIGINS else []
    if source.by_owner:
        flags = [t("Stance set by the report’s owner")]
    elif source.by_editor and source.origin != "editor":
        flags.append(t("Stance set by an editor"))
    if source.withdrawn:
        flags.append(t("Withdrawn by an editor"))
    elif source.state == "proposed":
        flags.append(t("Proposed, not checked"))
    elif source.tier > MAX_COUNTING_TIER:
        flags.append(t("Context only"))
    elif not source.counted:
        flags.append(t("Not counted"))
    return [*flags, t("Disputed")] if source.disputed else flags


def note(source: Source) -> str:
    """Return a source's note without its quotation, which older reports repeat in it."""
    said, quote = told(source.note), source.receipt and " ".join(source.receipt.quote.split())
    return told(said.rpartition(quote)[2].strip()) if quote else said


def context(claim: Passage | Card) -> str:
    """Return the earlier words that a claim leans on, as one line for readers."""
    return claim.context and " ".join((t("Context:"), " · ".join(claim.context.splitlines())))


def resolved(passage: Passage) -> str:
    """Write the note that says which of the speaker's words the claim replaces, and with what."""
    pairs = ", ".join(t("“{said}” as “{meant}”", **dict(each)) for each in passage.resolved)
    return pairs and t("We read {pairs}.", pairs=pairs)


def found_in(receipt: Receipt) -> str:
    """Say what text the quotation was found in, and when."""
    day = receipt.retrieved_at.date().isoformat()
    if receipt.text_kind == "given":
        return t("Found in the text that you gave")
    if receipt.text_kind == "excerpt":
        return t("Found in a search excerpt on {date}", date=day)
    return t("Found in the page on {date}", date=day)


def whereabouts(receipt: Receipt | None, claim_language: str | None) -> list[str]:
    """List the small facts to print under a quotation: its file, page, date, working and language,
    where they apply.
    """
    if receipt is None:
        return []
    facts = [
        t("Trusted by you") if receipt.trusted else receipt.file,
        receipt.page and t("Page {n}", n=receipt.page),
        t("Read from a scan by a machine") if receipt.text_kind == "scan" else None,
        receipt.date if isinstance(receipt, Nearest) else None,
        told(receipt.figures.working) if isinstance(receipt, Nearest) and receipt.figures else None,
    ]
    if receipt.language and primary(receipt.language) != primary(claim_language or "en"):
        facts.append(t("In {language}", language=language_name(receipt.language)))
    return [fact for fact in facts if fact]


def earlier_check(check: EarlierCheck) -> str:
    """Describe an earlier fact-check, as "X rated “...”: False", so that it reads as that
    publisher's finding and not ours.
    """
    said = {"publisher": publisher(check), "claim": check.claim, "rating": check.rating}
    if check.rating:
        finding = t("{publisher} rated “{claim}”: {rating}", **said)
    else:
        finding = t("{publisher} checked “{claim}”", **said)
    return f"{finding} ({check.date})" if check.date else finding


def correction(each: Correction) -> str:
    """Describe a correction with its time and claim, for a list that stands apart from the
    passages.
    """
    about = ["" if each.start is None else clock(each.start), each.claim and quoted(each.claim)]
    what = " ".join(filter(None, about))
    return pair(what, told(each.wording)) if what else told(each.wording)


def corrected_on(each: Correction) -> str:
    day = each.at.date().isoformat()
    if each.kind == "sign_off":
        return t("Signed off on {date}.", date=day)
    return t("Corrected on {date}.", date=day)


def deciding(passage: Passage) -> list[Source]:
    """Return the sources to show for a claim's colour: the first that counts of each stance, those
    against it first.
    """
    firsts = {each.stance: each for each in reversed(counted_sources(passage)) if each.receipt}
    return sorted(firsts.values(), key=lambda source: source.stance == "supports")


def totals(report: Report) -> list[str]:
    """Write a report's totals, as "5 claims: 1 contradicted, 4 backed", with a second line for any
    repeats.
    """
    counts, claims = tally(report.passages), report.score.checkable
    parts = [
        tn(len(counts.contradicted), "{n} contradicted", "{n} contradicted"),
        counts.disputed and tn(len(counts.disputed), "{n} disputed", "{n} disputed"),
        tn(len(counts.open), "{n} open", "{n} open"),
        counts.signed_off and tn(len(counts.signed_off), "{n} signed off", "{n} signed off"),
        tn(len(counts.backed), "{n} backed", "{n} backed"),
    ]
    said = ", ".join(part for part in parts if part)
    lines = [pair(tn(claims, "{n} claim", "{n} claims"), said)]
    if n := len(counts.repeats):
        lines.append(tn(n, "Plus {n} repeat, counted once.", "Plus {n} repeats, counted once."))
    return lines


def speakers_note(report: Report) -> str:
    """Say why the speakers' claims do not add up to the report's, where they do not."""
    spoken = {p.repeat_of or p.id for p in report.passages if p.checkable and p.speaker}
    shared = sum(each.checkable for each in report.speakers) - len(spoken)
    unnamed = report.score.checkable - len(spoken) if report.speakers else 0
    notes = [
        shared and t("Repeats of another speaker’s claim, counted for both: {n}.", n=shared),
        unnamed and t("Claims with no named speaker: {n}.", n=unnamed),
    ]
    return " ".join(note for note in notes if note)


def speaker_figures(totals: SpeakerTotals) -> str:
    counts = t("{green} backed, {orange} challenged, {grey} unsettled", **dict(totals))
    return f"{coverage(totals)} ({counts})" if totals.checkable else t("No claim")


def figures(report: Report) -> str:
    """Write the line that gives the score, with its coverage, contradiction and risk band."""
    score = report.score
    evidence = pair(t("Evidence score"), percent(score.evidence))
    against = pair(t("Contradiction"), percent(score.contradiction))
    return " · ".join([coverage(score), evidence, against, band(report)])


def pair(name: str, value: str = "") -> str:
    return t("{name}: {value}", name=name, value=value).rstrip()


def quoted(text: str) -> str:
    return t("“{text}”", text=text)


def percent(figure: int | None) -> str:
    return t("None") if figure is None else t("{n}%", n=figure)


def arithmetic(score: Score) -> str:
    if score.evidence is None:
        return t("No passage has a colour, so there is no score.")
    return t(
        "{sources} ÷ {expected} expected ({each} × {passages})",
        sources=tn(score.supporting, "{n} supporting source", "{n} supporting sources"),
        passages=tn(score.coloured, "{n} coloured passage", "{n} coloured passages"),
        expected=score.expected,
        each=EXPECTED_SOURCES,
    )


def contradiction(score: Score) -> str:
    n, expected = score.contradicting, score.expected
    return t("{n} contradicting or qualifying ÷ {expected} expected", n=n, expected=expected)


def coverage(score: Score | SpeakerTotals) -> str:
    return tn(
        score.checkable,
        "{coloured} of {n} claim coloured",
        "{coloured} of {n} claims coloured",
        coloured=score.coloured,
    )


def provisional(score: Score) -> str:
    figure = percent(score.provisional)
    return t("Provisional: {figure}, if the unchecked sources hold", figure=figure)


def band(report: Report) -> str:
    # Worked out afresh, since an earlier release stored no `shown_band`.
    return t(shown_band(report.risk.band, report) or marked("Not assessed"))


def contradicted(risk: Risk) -> str:
    return tn(risk.contradicted, "{n} contradicted claim", "{n} contradicted claims")


def finding(item: RiskItem) -> str:
    """Return the text of one item of the risk, translated unless it is the speaker's own words."""
    return told(item.text) if item.passage_id else item.text


def risk_parts(risk: Risk) -> list[tuple[Axis, str, str, int | None]]:
    """List the key, name, weight and figure of each part of the risk."""
    weights = {axis: t("weight {figure}", figure=percent(RISK_WEIGHTS[axis])) for axis in AXES}
    return [(axis, t(name), weights[axis], getattr(risk, axis)) for axis, name in AXES.items()]


def place(passage: Passage) -> str:
    """Say where a draft has a passage, and whether it is shown on screen.

    For a video it is empty.
    """
    n = str(passage.line)
    named = {"page": t("Page {n}", n=n), "paragraph": t("Paragraph {n}", n=n)}
    line = named.get(passage.line_unit or "", t("Line {n}", n=n)) if passage.line else ""
    return " · ".join(filter(None, [line, shown(passage)]))


def shown(passage: Passage) -> str:
    """Write the label "Shown on screen" for a passage, with its times, or return "" if it is
    spoken.
    """
    if (stay := passage.on_screen) and stay.end > PICTURE_SECONDS:
        start, end = clock(stay.start), clock(stay.end)
        return t("Shown on screen from {start} to {end}", start=start, end=end)
    return t("Shown on screen") if passage.shown else ""


def has_words(passage: Passage) -> bool:
    """Return whether a passage has anything to list, unlike a silence, which only the timeline
    shows.
    """
    return bool(passage.claim or passage.quote or passage.corrections)


def where(passage: Passage, file: str = "") -> str:
    """Return where a passage is, in the form that `rule` takes: a draft's line, or else
    its time.
    """
    if not passage.line:
        return clock(passage.start)
    return f"{file}:{passage.line}" if file else place(passage)


class Changed(NamedTuple):
    title: str
    claims: list[tuple[Passage | None, str]]
    """Each passage, unless it has gone, and what it says and said."""


def changes(view: View, *, with_open: bool = True) -> list[Changed]:
    """List what changed since the draft's last version, leaving out empty lists."""
    if not isinstance(view, Report) or view.changes is None or view.since is None:
        return []

    def told_of(passage: Passage) -> tuple[Passage | None, str]:
        was = passage.was if passage.was and passage.was.claim not in ("", passage.claim) else None
        before = f" {t('It was:')} {quoted(was.claim)}" if was else ""
        return passage, f"{passage.claim}{before}"

    by_id, lists = {passage.id: passage for passage in view.passages}, view.changes
    named = {
        t("Fixed"): lists.fixed,
        t("New"): lists.new,
        t("Changed colour"): lists.changed,
        t("Still open"): lists.still_open,
    }
    listed = {id for ids in named.values() for id in ids}
    named[t("Reworded, and still backed")] = tuple(
        p.id for p in view.passages if p.was and p.was.claim != p.claim and p.id not in listed
    )
    if not with_open:
        del named[t("Still open")]
    found = [
        Changed(title, [told_of(by_id[id]) for id in ids if id in by_id])
        for title, ids in named.items()
    ]
    found.append(Changed(t("Removed"), [(None, each.claim) for each in view.since.removed]))
    found = [each for each in found if each.claims]
    if view.since.withheld:
        return [*found, Changed(t("Only the draft’s owner sees what was cut from it."), [])]
    return found or [Changed(t("No claim has changed."), [])]
