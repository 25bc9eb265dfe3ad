"""A report or a card, for reading in a terminal. Colour is never the only signal."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.text import Text

from claimline.cli.console import out, plain
from claimline.method.card import Card
from claimline.method.constants import MAX_COUNTING_TIER
from claimline.method.own_documents import is_own_document
from claimline.method.passage import Colour, Passage
from claimline.method.report import Report, Score
from claimline.method.source import Nearest, Receipt, Source
from claimline.method.teen import TeenReport
from claimline.method.text import clock, counted, shorten
from claimline.render import words

_STYLES: dict[Colour, str] = {"green": "green", "orange": "dark_orange", "grey": "grey58"}
_MARKS: dict[Colour, str] = {"green": "✓", "orange": "!", "grey": "?"}
_BLOCKS: dict[Colour, str] = {"green": "█", "orange": "▓", "grey": "░"}
_WIDTH = 100
_MARGIN = 8
_SIGNALS_SHOWN = 8


def show_report(report: Report) -> None:
    video, engine = report.video, report.engine
    _row("", _text(video.title or video.id, "bold"))
    _row("", _text(f"{clock(video.duration or 0)} · {engine.name} engine", "dim"))
    _row("", _strip(report))
    starts = {passage.id: passage.start for passage in report.passages}
    for checkable, passages in groupby(report.passages, key=lambda passage: passage.checkable):
        if checkable:
            for passage in passages:
                _show_claim(passage, starts.get(passage.repeat_of or ""), video.language)
        else:
            _show_other(list(passages))
    _show_signals(report)
    _heading("Score")
    _row("", *_score(report.score), *_risk(report))
    if report.usage.cost_usd:
        usage = report.usage
        used = f"{usage.model_calls} model calls, {usage.searches} searches"
        _row("", _text(f"Cost ${usage.cost_usd:.4f}: {used}, {usage.tokens:,} tokens", "dim"))
    _show_notes(report.uncertainty)


def show_card(card: Card) -> None:
    confidence = f", {card.confidence.lower()} confidence" if card.confidence else ""
    head = _marked(card.colour or "grey", card.verdict + confidence)
    _row("", _text(card.claim, "bold"), head, _text(card.explanation))
    _show_evidence(card, card.language)
    if card.limits:
        _show_notes(card.limits)


def show_teen_view(view: TeenReport) -> None:
    _row("", _text(view.video.title or view.video.id, "bold"))
    for passage in view.passages:
        if passage.claim:
            out.print()
            _row(clock(passage.start), *_claim(passage))
            _row("", _text(passage.question.text, "italic"))
            _row("", _marked(passage.colour, passage.phrase.text))
            _show_evidence(passage, view.video.language)
    _heading("The whole video, in a few words")
    _row("", *(_text(phrase.text) for phrase in view.summary))
    _show_notes(view.uncertainty)


def _claim(passage: Passage) -> list[Text]:
    resolved = [_text(words.resolved(passage), "dim")] if passage.resolved else []
    return [_text(passage.claim or "", "bold"), *resolved]


def _show_claim(passage: Passage, first_said: float | None, language: str | None) -> None:
    label = (passage.grey_reason or passage.label).replace("_", " ")
    head = _marked(passage.colour, f"{passage.colour} · {label}")
    if passage.confidence:
        head.append(f" · {passage.verdict}, {passage.confidence.lower()} confidence")
    out.print()
    _row(clock(passage.start), head, *_claim(passage))
    if passage.rebuttal:
        _row("", _text(f"A rebuttal: “{shorten(passage.quote, 300)}”", "dim"))
    if first_said is not None:
        _row("", _text(f"Said before at {clock(first_said)}, and scored there.", "dim"))
        return
    _row("", _text(passage.explanation, "dim"))
    _show_evidence(passage, language)


def _show_other(passages: Sequence[Passage]) -> None:
    """A run of passages with nothing to check takes one line."""
    kinds = dict.fromkeys(p.kind for p in passages if p.kind not in ("none", "fact"))
    said = " ".join(passage.quote or passage.summary for passage in passages)
    line = f"· {', '.join(kinds) or 'nothing to check'}  {said}"
    out.print()
    _row(clock(passages[0].start), _text(shorten(line, _width() - _MARGIN), "dim"))


def _show_evidence(claim: Passage | Card, language: str | None) -> None:
    for source in claim.sources:
        facts = [f"tier {source.tier}", *filter(None, [source.date])]
        if source.tier > MAX_COUNTING_TIER:
            facts.append("context only")
        stance = source.stance if source.receipt else "proposed, not checked"
        _row(
            "",
            _text(f"{source.publisher} ({', '.join(facts)}), {stance}: {source.title}"),
            bar="│",
        )
        _show_quotation(source, source.receipt, language, "│")
    if claim.nearest:
        _row("", _text(words.NEAREST, "dim"))
    for nearest in claim.nearest:
        _row("", _text(f"{nearest.publisher}: {nearest.title}", "dim"), bar="┆")
        _show_quotation(nearest, nearest, language, "┆")


def _show_quotation(
    work: Source | Nearest, receipt: Receipt | None, language: str | None, bar: str
) -> None:
    if receipt:
        _row("", _text(f"“{' '.join(receipt.quote.split())}”", "italic"), bar=bar)
    if facts := words.whereabouts(receipt, language):
        _row("", _text(" · ".join(facts), "dim"), bar=bar)
    if not is_own_document(work.url):
        # Unwrapped, so that the address can be clicked or copied.
        out.print(_text(" " * _MARGIN + f"{bar} {work.url}", "dim"), soft_wrap=True)


def _show_signals(report: Report) -> None:
    if report.signals:
        _heading("Persuasion signals")
    for signal in report.signals[:_SIGNALS_SHOWN]:
        _row(clock(signal.start), _text(f"{signal.kind.replace('_', ' ')}: “{signal.excerpt}”"))
    if (more := len(report.signals) - _SIGNALS_SHOWN) > 0:
        _row("", _text(f"and {more} more in the --html and --json reports", "dim"))


def _show_notes(notes: Iterable[str]) -> None:
    _heading("What this cannot tell you")
    for note in notes:
        _row("-", _text(note))


def _score(score: Score) -> list[Text]:
    coverage = f"{score.coloured} of {counted(score.checkable, 'checkable claim')} coloured"
    if score.evidence is None:
        return [_text(f"No evidence score: {coverage}.", "bold")]
    return [
        _text(f"Evidence {score.evidence} of 100", "bold")
        + _text(f"  ({score.supporting} supporting sources of {score.expected} expected)"),
        _text(f"Contradiction {score.contradiction} of 100")
        + _text(f"  ({score.contradicting} that contradict or qualify)"),
        _text(coverage),
    ]


def _risk(report: Report) -> list[Text]:
    risk = report.risk
    if risk.score is None:
        return []
    axes = {
        "harm": risk.harm,
        "factuality": risk.factuality,
        "persuasion": risk.persuasion,
        "missing context": risk.context,
    }
    parts = ", ".join(f"{name} {'not assessed' if n is None else n}" for name, n in axes.items())
    contradicted = counted(risk.contradicted, "contradicted claim")
    head = f"Risk {risk.score}, {words.band(report)}; {contradicted}"
    return [_text(head), _text(f"({parts})", "dim")]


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
    return Text.assemble((f"{_MARKS[colour]} {text}", f"bold {_STYLES[colour]}"))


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
