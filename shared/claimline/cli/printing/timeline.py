"""A whole report or a card, for reading in a terminal."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.text import Text

from claimline.cli.console import out
from claimline.cli.printing.layout import (
    MARGIN,
    STYLES,
    heading,
    marked_text,
    row,
    show_nearest,
    show_quotation,
    show_source,
    text,
    width,
)
from claimline.method.messages import term
from claimline.method.report.card import Card
from claimline.method.report.passage import Colour, Passage
from claimline.method.report.report import Report, Score
from claimline.method.text import clock, shorten
from claimline.method.views.teen import TeenReport
from claimline.render import words
from claimline.render.locales import speaking, t, tn, told

_BLOCKS: dict[Colour, str] = {"green": "█", "orange": "▓", "grey": "░"}
_SIGNALS_SHOWN = 8


def show_report(report: Report, language: str = "en", *, file: str = "") -> None:
    """Print a report to the terminal.

    `file` is the draft's name, as an editor would be told to open it.
    """
    with speaking(language):
        show_totals(report)
        show_changes(words.changes(report), file)
        heading(t("Passages"))
        _show_passages(report, file)
        _show_signals(report)
        heading(t("Score"))
        row("", *_score(report.score), *_risk(report))
        show_ending(report, report.uncertainty)


def show_totals(report: Report) -> None:
    video, engine = report.video, t("{name} engine", name=report.engine.name)
    row("", text(video.title or video.id, "bold"))
    if video.still:
        row("", text(engine, "dim"))
    else:
        row("", text(f"{clock(video.duration or 0)} · {engine}", "dim"), _strip(report))
    _show_warnings(report)
    first, *more = words.totals(report)
    row("", text(first, "bold"), *map(text, more), text(words.figures(report), "dim"))


def show_ending(report: Report, notes: Iterable[str]) -> None:
    """Print the speakers' totals, the cost, and these notes on what is uncertain."""
    if report.speakers:
        heading(t("Speakers"))
        row("", *(text(words.pair(s.name, words.speaker_figures(s))) for s in report.speakers))
    if note := words.speakers_note(report):
        row("", text(note, "dim"))
    if (usage := report.usage).cost_usd:
        cost = t(
            "Cost ${cost_usd}: {model_calls} model calls, {searches} searches, {tokens:,} tokens",
            **dict(usage) | {"cost_usd": f"{usage.cost_usd:.4f}"},
        )
        row("", text(cost, "dim"))
    _show_notes(notes)


def show_card(card: Card, language: str = "en") -> None:
    with speaking(language):
        head = marked_text(card.colour or "grey", words.phrase(card))
        context = [text(words.context(card), "dim")] if card.context else []
        row("", text(card.claim, "bold"), *context, head, text(told(card.explanation)))
        _show_evidence(card, card.language)
        _show_verdict(card)
        if card.limits:
            _show_notes(card.limits)


def show_teen_view(view: TeenReport, language: str = "en") -> None:
    with speaking(language):
        row("", text(view.video.title or view.video.id, "bold"))
        _show_warnings(view)
        claims = [passage for passage in view.passages if passage.checkable]
        heading(t("Questions"))
        for passage in claims:
            out.print()
            row(clock(passage.start), text(passage.claim or "", "bold"), *reading_aids(passage))
            row("", text(told(passage.question.text), "italic"))
        heading(t("Answers"))
        for passage in claims:
            out.print()
            answer = marked_text(passage.colour, told(passage.phrase.text))
            row(clock(passage.start), answer, text(passage.claim or ""))
            _show_evidence(passage, view.video.language)
        heading(t("The whole video, in a few words"))
        row("", *(text(told(phrase.text)) for phrase in view.summary))
        _show_notes(view.uncertainty)


def _show_warnings(view: Report | TeenReport) -> None:
    for warning in words.warnings(view):
        row("", text(warning, "bold"))


def show_changes(changes: Iterable[words.Changed], file: str) -> None:
    for title, claims in changes:
        heading(title)
        for passage, said in claims:
            mark = words.MARKS[passage.colour] if passage else "-"
            place = f"{words.where(passage, file)}: " if passage else ""
            out.print(text(f"{place}{mark} {said}"), soft_wrap=True)


def show_head(passage: Passage, file: str) -> None:
    """Print a claim under its place, finding and id."""
    finding = marked_text(passage.colour, words.phrase(passage))
    shown = words.shown(passage) if file or not passage.line else None
    about = "".join(f" · {each}" for each in (passage.speaker, shown, passage.id) if each)
    out.print()
    # Unwrapped, so that an editor can jump there.
    out.print(text(f"{words.where(passage, file)}  ") + finding + text(about), soft_wrap=True)
    row("", text(passage.claim or "", "bold"))
    if passage.rebuttal:
        said = words.quoted(shorten(passage.quote, 300))
        row("", text(words.pair(t("A rebuttal"), said), "dim"))


def _show_passages(report: Report, file: str) -> None:
    places = {passage.id: words.where(passage, file) for passage in report.passages}
    for checkable, passages in groupby(report.passages, key=lambda passage: passage.checkable):
        if checkable:
            for passage in passages:
                show_claim(passage, file, report.video.language)
                if first := places.get(passage.repeat_of or ""):
                    said = t("Said before at {time}, and scored there.", time=first)
                    row("", text(said, "dim"))
        else:
            _show_other(list(passages))


def _term(word: str) -> str:
    return told(term(word))


def _show_verdict(claim: Passage | Card) -> None:
    """Print a claim's verdict, but only if it adds to the colour: it has a confidence, or there is
    no colour.
    """
    if claim.confidence or claim.colour is None:
        row("", text(words.verdict(claim), "dim"))


def reading_aids(passage: Passage) -> list[Text]:
    return [text(each, "dim") for each in (words.context(passage), words.resolved(passage)) if each]


def show_claim(passage: Passage, file: str, spoken_in: str | None) -> None:
    show_head(passage, file)
    row("", *reading_aids(passage))
    row("", text(told(passage.explanation), "dim"))
    row("", *(text(told(remark), "bold") for remark in passage.remarks))
    _show_evidence(passage, spoken_in)
    _show_verdict(passage)


def _show_other(passages: Sequence[Passage]) -> None:
    """Print a run of passages with nothing to check as one line."""
    if not any(map(words.has_words, passages)):
        return
    kinds = dict.fromkeys(_term(p.kind) for p in passages if p.kind not in ("none", "fact"))
    said = " ".join(passage.quote or told(passage.summary) for passage in passages)
    what = ", ".join(kinds) or t("nothing to check")
    out.print()
    row(clock(passages[0].start), text(shorten(f"· {what}  {said}", width() - MARGIN), "dim"))
    for passage in passages:
        if passage.checked_before or passage.corrections:
            said = words.quoted(shorten(passage.quote, 300))
            row(clock(passage.start), text(words.pair(passage.speaker or t("Speaker"), said)))
            show_history(passage)


def _show_evidence(claim: Passage | Card, spoken_in: str | None) -> None:
    for source in claim.sources:
        show_source(source, spoken_in)
    if claim.nearest:
        row("", text(t(words.NEAREST), "dim"))
    for number, nearest in enumerate(claim.nearest, start=1):
        show_nearest(nearest, number, spoken_in)
    show_history(claim)


def show_history(claim: Passage | Card) -> None:
    if claim.checked_before:
        row("", text(t(words.EARLIER), "dim"))
    for check in claim.checked_before:
        differs = f" [{t(words.DIFFERS)}]" if check.differs else ""
        row("", text(words.earlier_check(check) + differs), bar="┆")
        show_quotation(check.url, None, None, "┆")
    for each in claim.corrections:
        row("", text(f"{words.corrected_on(each)} {told(each.wording)}"))


def _show_signals(report: Report) -> None:
    if report.signals:
        heading(t("Persuasion signals"))
    for signal in report.signals[:_SIGNALS_SHOWN]:
        line = words.pair(_term(signal.kind), words.quoted(signal.excerpt))
        row(clock(signal.start), text(line))
    if (more := len(report.signals) - _SIGNALS_SHOWN) > 0:
        row("", text(t("and {n} more in the --html and --json reports", n=more), "dim"))


def _show_notes(notes: Iterable[str]) -> None:
    heading(t("What this cannot tell you"))
    for note in notes:
        row("-", text(told(note)))


def _score(score: Score) -> list[Text]:
    coverage = tn(
        score.checkable,
        "{coloured} of {n} checkable claim coloured",
        "{coloured} of {n} checkable claims coloured",
        coloured=score.coloured,
    )
    if score.evidence is None:
        return [text(t("No evidence score: {coverage}.", coverage=coverage), "bold")]
    found = t("{n} supporting sources of {of} expected", n=score.supporting, of=score.expected)
    against = t("{n} that contradict or qualify", n=score.contradicting)
    return [
        text(t("Evidence {n} of 100", n=score.evidence), "bold") + text(f"  ({found})"),
        text(t("Contradiction {n} of 100", n=score.contradiction) + f"  ({against})"),
        text(coverage),
    ]


def _risk(report: Report) -> list[Text]:
    risk = report.risk
    if risk.score is None:
        return []
    figures = {axis: getattr(risk, axis) for axis in words.AXES}
    parts = t(
        "(harm {harm}, factuality {factuality}, persuasion {persuasion}, "
        "missing context {context})",
        **{axis: t("Not assessed").lower() if n is None else n for axis, n in figures.items()},
    )
    band, count = words.band(report), words.contradicted(risk)
    head = t("Risk {n}, {band}; {count}", n=risk.score, band=band, count=count)
    return [text(head), text(parts, "dim")]


def _strip(report: Report) -> Text:
    """Draw the whole video as one line of colours.

    Orange wins a shared cell, so that none is hidden.
    """
    cells = width() - MARGIN
    colours: list[Colour] = ["grey"] * cells
    scale = cells / (report.video.duration or 1)
    coloured = (passage for passage in report.passages if passage.colour != "grey")
    for passage in sorted(coloured, key=lambda passage: passage.colour == "orange"):
        first = min(cells - 1, int(passage.start * scale))
        for cell in range(first, min(cells, max(first + 1, int(passage.end * scale)))):
            colours[cell] = passage.colour
    return Text.assemble(*((_BLOCKS[colour], STYLES[colour]) for colour in colours))
