"""A report or a card, for reading in a terminal. Colour is never the only signal."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.text import Text

from claimline.cli.console import out, plain
from claimline.method.messages import term
from claimline.method.report.card import Card
from claimline.method.report.own_documents import is_own_document
from claimline.method.report.passage import Colour, Passage
from claimline.method.report.report import Report, Score
from claimline.method.report.source import Receipt
from claimline.method.text import clock, shorten
from claimline.method.views.teen import TeenReport
from claimline.render import words
from claimline.render.locales import speaking, t, tn, told

_STYLES: dict[Colour, str] = {"green": "green", "orange": "dark_orange", "grey": "grey58"}
_BLOCKS: dict[Colour, str] = {"green": "█", "orange": "▓", "grey": "░"}
_WIDTH = 100
_MARGIN = 8
_SIGNALS_SHOWN = 8


def show_report(report: Report, language: str = "en", *, file: str = "") -> None:
    """`file` is the draft's, as an editor would be told to open it."""
    with speaking(language):
        video, usage = report.video, report.usage
        engine = t("{name} engine", name=report.engine.name)
        _row("", _text(video.title or video.id, "bold"))
        _row("", _text(f"{clock(video.duration or 0)} · {engine}", "dim"), _strip(report))
        _show_warnings(report)
        _show_changes(report, file)
        _show_passages(report, file)
        _show_signals(report)
        _heading(t("Score"))
        _row("", *_score(report.score), *_risk(report))
        if report.speakers:
            _heading(t("Speakers"))
            _row(
                "", *(_text(words.pair(s.name, words.speaker_figures(s))) for s in report.speakers)
            )
        if usage.cost_usd:
            cost = t(
                "Cost ${cost_usd}: {model_calls} model calls, {searches} searches, "
                "{tokens:,} tokens",
                **dict(usage) | {"cost_usd": f"{usage.cost_usd:.4f}"},
            )
            _row("", _text(cost, "dim"))
        _show_notes(report.uncertainty)


def show_card(card: Card, language: str = "en") -> None:
    with speaking(language):
        head = _marked(card.colour or "grey", words.phrase(card))
        context = [_text(words.context(card), "dim")] if card.context else []
        _row("", _text(card.claim, "bold"), *context, head, _text(told(card.explanation)))
        _show_evidence(card, card.language)
        _show_verdict(card)
        if card.limits:
            _show_notes(card.limits)


def show_teen_view(view: TeenReport, language: str = "en") -> None:
    with speaking(language):
        _row("", _text(view.video.title or view.video.id, "bold"))
        _show_warnings(view)
        claims = [passage for passage in view.passages if passage.checkable]
        _heading(t("Questions"))
        for passage in claims:
            out.print()
            _row(clock(passage.start), *_claim(passage))
            _row("", _text(told(passage.question.text), "italic"))
        _heading(t("Answers"))
        for passage in claims:
            out.print()
            answer = _marked(passage.colour, told(passage.phrase.text))
            _row(clock(passage.start), answer, _text(passage.claim or ""))
            _show_evidence(passage, view.video.language)
        _heading(t("The whole video, in a few words"))
        _row("", *(_text(told(phrase.text)) for phrase in view.summary))
        _show_notes(view.uncertainty)


def _show_warnings(view: Report | TeenReport) -> None:
    for warning in words.warnings(view):
        _row("", _text(warning, "bold"))


def _show_changes(report: Report, file: str) -> None:
    for title, claims in words.changes(report):
        _heading(title)
        for passage, text in claims:
            mark = words.MARKS[passage.colour] if passage else "-"
            place = (_place(passage, file) or clock(passage.start)) + ": " if passage else ""
            out.print(_text(f"{place}{mark} {text}"), soft_wrap=True)
    if report.changes:
        _heading(t("Passages"))


def _place(passage: Passage, file: str) -> str:
    return f"{file}:{passage.line}" if file and passage.line else ""


def _show_passages(report: Report, file: str) -> None:
    starts = {passage.id: passage.start for passage in report.passages}
    for checkable, passages in groupby(report.passages, key=lambda passage: passage.checkable):
        if checkable:
            for passage in passages:
                out.print()
                if place := _place(passage, file):
                    # Unwrapped, so that an editor can jump there.
                    out.print(_text(place, "dim"), soft_wrap=True)
                _show_claim(passage, starts.get(passage.repeat_of or ""), report.video.language)
        else:
            _show_other(list(passages))


def _term(word: str) -> str:
    return told(term(word))


def _show_verdict(claim: Passage | Card) -> None:
    """A terminal cannot fold it away, so it comes last, and only where it adds something."""
    if claim.confidence or claim.colour is None:
        _row("", _text(words.verdict(claim), "dim"))


def _claim(passage: Passage) -> list[Text]:
    aids = filter(None, (words.context(passage), words.resolved(passage)))
    return [_text(passage.claim or "", "bold"), *(_text(each, "dim") for each in aids)]


def _show_claim(passage: Passage, first_said: float | None, spoken_in: str | None) -> None:
    head = _marked(passage.colour, words.phrase(passage))
    if passage.speaker:
        head += _text(f" · {passage.speaker}")
    if passage.shown:
        head += _text(f" · {t('Shown on screen')}")
    _row(clock(passage.start), head, *_claim(passage))
    if passage.rebuttal:
        said = words.quoted(shorten(passage.quote, 300))
        _row("", _text(words.pair(t("A rebuttal"), said), "dim"))
    if first_said is not None:
        when = clock(first_said)
        _row("", _text(t("Said before at {time}, and scored there.", time=when), "dim"))
        return
    _row("", _text(told(passage.explanation), "dim"))
    _row("", *(_text(told(remark), "bold") for remark in passage.remarks))
    _show_evidence(passage, spoken_in)
    _show_verdict(passage)


def _show_other(passages: Sequence[Passage]) -> None:
    """A run of passages with nothing to check takes one line."""
    kinds = dict.fromkeys(_term(p.kind) for p in passages if p.kind not in ("none", "fact"))
    said = " ".join(passage.quote or passage.summary for passage in passages)
    what = ", ".join(kinds) or t("nothing to check")
    out.print()
    _row(clock(passages[0].start), _text(shorten(f"· {what}  {said}", _width() - _MARGIN), "dim"))
    for passage in passages:
        if passage.checked_before or passage.corrections:
            said = words.quoted(shorten(passage.quote, 300))
            _row(clock(passage.start), _text(words.pair(passage.speaker or t("Speaker"), said)))
            _show_history(passage)


def _show_evidence(claim: Passage | Card, spoken_in: str | None) -> None:
    for source in claim.sources:
        facts = [t("Tier {n}", n=source.tier), *filter(None, [source.date])]
        facts += words.standing(source) if source.receipt else []
        stance = t(words.STANCES[source.stance]) if source.receipt else t("Proposed, not checked")
        credit = words.publisher(source) + f" ({', '.join(facts)}), {stance}".lower()
        _row("", _text(words.pair(credit, source.title)), bar="│")
        _show_quotation(source.url, source.receipt, spoken_in, "│")
    if claim.nearest:
        _row("", _text(t(words.NEAREST), "dim"))
    for nearest in claim.nearest:
        _row("", _text(words.pair(words.publisher(nearest), nearest.title), "dim"), bar="┆")
        _show_quotation(nearest.url, nearest, spoken_in, "┆")
    _show_history(claim)


def _show_history(claim: Passage | Card) -> None:
    if claim.checked_before:
        _row("", _text(t(words.EARLIER), "dim"))
    for check in claim.checked_before:
        differs = f" [{t(words.DIFFERS)}]" if check.differs else ""
        _row("", _text(words.earlier_check(check) + differs), bar="┆")
        _show_quotation(check.url, None, None, "┆")
    for each in claim.corrections:
        corrected = t("Corrected on {date}.", date=each.at.date().isoformat())
        _row("", _text(f"{corrected} {told(each.wording)}"))


def _show_quotation(url: str, receipt: Receipt | None, spoken_in: str | None, bar: str) -> None:
    for each in receipt.quotations if receipt else ():
        _row("", _text(words.quoted(" ".join(each.quote.split())), "italic"), bar=bar)
    if facts := words.whereabouts(receipt, spoken_in):
        _row("", _text(" · ".join(facts), "dim"), bar=bar)
    if not is_own_document(url):
        # Unwrapped, so that the address can be clicked or copied.
        out.print(_text(" " * _MARGIN + f"{bar} {url}", "dim"), soft_wrap=True)


def _show_signals(report: Report) -> None:
    if report.signals:
        _heading(t("Persuasion signals"))
    for signal in report.signals[:_SIGNALS_SHOWN]:
        line = words.pair(_term(signal.kind), words.quoted(signal.excerpt))
        _row(clock(signal.start), _text(line))
    if (more := len(report.signals) - _SIGNALS_SHOWN) > 0:
        _row("", _text(t("and {n} more in the --html and --json reports", n=more), "dim"))


def _show_notes(notes: Iterable[str]) -> None:
    _heading(t("What this cannot tell you"))
    for note in notes:
        _row("-", _text(told(note)))


def _score(score: Score) -> list[Text]:
    coverage = tn(
        score.checkable,
        "{coloured} of {n} checkable claim coloured",
        "{coloured} of {n} checkable claims coloured",
        coloured=score.coloured,
    )
    if score.evidence is None:
        return [_text(t("No evidence score: {coverage}.", coverage=coverage), "bold")]
    found = t("{n} supporting sources of {of} expected", n=score.supporting, of=score.expected)
    against = t("{n} that contradict or qualify", n=score.contradicting)
    return [
        _text(t("Evidence {n} of 100", n=score.evidence), "bold") + _text(f"  ({found})"),
        _text(t("Contradiction {n} of 100", n=score.contradiction) + f"  ({against})"),
        _text(coverage),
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
    return [_text(head), _text(parts, "dim")]


def _strip(report: Report) -> Text:
    """The whole video on one line. Orange wins a shared cell, so that none is hidden."""
    cells = _width() - _MARGIN
    colours: list[Colour] = ["grey"] * cells
    scale = cells / (report.video.duration or 1)
    coloured = (passage for passage in report.passages if passage.colour != "grey")
    for passage in sorted(coloured, key=lambda passage: passage.colour == "orange"):
        first = min(cells - 1, int(passage.start * scale))
        for cell in range(first, min(cells, max(first + 1, int(passage.end * scale)))):
            colours[cell] = passage.colour
    return Text.assemble(*((_BLOCKS[colour], _STYLES[colour]) for colour in colours))


def _marked(colour: Colour, text: str) -> Text:
    return Text.assemble((f"{words.MARKS[colour]} {text}", f"bold {_STYLES[colour]}"))


def _heading(title: str) -> None:
    out.print()
    out.print(_text(title, "bold"))


def _row(margin: str, *lines: Text, bar: str = "") -> None:
    """Text beside a margin, wrapped under itself."""
    prefix = bar and f"{bar} "
    room = _width() - _MARGIN - len(prefix)
    for part in (part for line in lines for part in line.wrap(out, room)):
        part.rstrip()
        out.print(Text.assemble((f"{margin:>{_MARGIN - 1}} {prefix}", "dim"), part), soft_wrap=True)
        margin = ""


def _width() -> int:
    return max(4 * _MARGIN, min(out.width, _WIDTH))


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((plain(text), style))
