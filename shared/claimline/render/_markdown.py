"""The report as a Markdown document. Each function yields blocks."""

import re
from collections.abc import Iterable, Iterator

from claimline.method.passage import Passage
from claimline.method.report import Report, Score, Video
from claimline.method.source import Nearest, Source
from claimline.method.teen import TeenPassage, TeenSignal
from claimline.method.text import clock, counted
from claimline.render import words
from claimline.render._outside import moment_link, nearest_link, one_line, source_link, web_link

_MARKUP = re.compile(
    r"[\\`*_\[\]<>&|~#$@{}]"
    # What starts a list or underlines a heading.
    r"|^[-+=]"
    # What some renderers turn into a link or an emoji unasked.
    r"|:(?=[/a-z])|(?<=www)\.",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"^\d{1,9}(?=[.)](?: |$))")


def document(view: words.View) -> str:
    blocks = [
        f"# {_text(words.title(view))}",
        " · ".join([*map(_text, words.byline(view)), *_watch(view.video)]),
        *(f"**{warning}**" for warning in words.warnings(view)),
        _text(words.colophon(view)),
        _score(view.score) if isinstance(view, Report) else _list(p.text for p in view.summary),
        "## Passages",
        *(block for passage in view.passages for block in _passage(passage, view.video)),
        *_unplaced(view),
        *_signals(view),
        *(_risk(view) if isinstance(view, Report) else ()),
        *_corrections(view),
        "## What this report cannot tell you",
        _list(map(_text, view.uncertainty)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(text: str) -> str:
    return _NUMBERED.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def _link(text: str, url: str | None) -> str:
    # Markdown reads entities in an address too: `&copy;` must stay as it is.
    return f"[{text}]({url.replace(';', '%3B')})" if url else text


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _watch(video: Video) -> list[str]:
    return [_link("Watch", url)] if (url := web_link(video.url)) else []


def _score(score: Score) -> str:
    figure = "none" if score.evidence is None else f"{score.evidence}%"
    lines = [
        f"**Evidence score: {figure}.** {words.arithmetic(score)}",
        f"**Coverage:** {score.coloured} of {counted(score.checkable, 'claim')} coloured",
    ]
    if score.contradiction is not None:
        lines.append(
            f"**Contradiction: {score.contradiction}%.** {score.contradicting} contradicting or "
            f"qualifying ÷ {score.expected} expected"
        )
    if score.provisional != score.evidence:
        lines.append(f"**Provisional: {score.provisional}%**, if the unchecked sources hold")
    return _list(lines)


def _passage(passage: Passage, video: Video) -> Iterator[str]:
    time = _link(clock(passage.start), moment_link(video, passage.start))
    label = f"{words.MARKS[passage.colour]} {words.label(passage)} ({passage.colour})"
    yield f"### {time}" if isinstance(passage, TeenPassage) else f"### {time} {label}"
    if passage.claim:
        yield f"Claim: {_text(passage.claim)}"
    yield _text(words.resolved(passage))
    if passage.quote and passage.quote != passage.claim:
        yield f"Said: “{_text(passage.quote)}”"
    if isinstance(passage, TeenPassage):
        yield f"**Ask yourself:** {passage.question.text}"
        yield passage.phrase.text
    verdict = f" {words.verdict(passage)}." if passage.checkable else ""
    yield _text(passage.explanation) + verdict
    if passage.repeat_of:
        yield "Said before; it is counted once."
    yield from (_source(source, video) for source in passage.sources)
    if passage.nearest:
        yield f"*{words.NEAREST}*"
        yield from (_nearest(each, video) for each in passage.nearest)


def _nearest(nearest: Nearest, video: Video) -> str:
    facts = [
        _text(nearest.publisher),
        _link(_text(nearest.title), nearest_link(nearest)),
        *map(_text, words.whereabouts(nearest, video.language)),
    ]
    return f"> “{_text(nearest.quote)}”\n>\n> {' · '.join(facts)}"


def _source(source: Source, video: Video) -> str:
    facts = [
        f"**{words.STANCES[source.stance]}**",
        _text(source.publisher),
        _link(_text(source.title), source_link(source)),
        *map(_text, words.whereabouts(source.receipt, video.language)),
        f"tier {source.tier}",
        _text(source.date or ""),
        *(f"*{flag}*" for flag in words.standing(source)),
        _text(words.note(source)),
    ]
    credit = " · ".join(filter(None, facts))
    return f"> “{_text(source.receipt.quote)}”\n>\n> {credit}" if source.receipt else credit


def _unplaced(view: words.View) -> Iterator[str]:
    if view.unplaced_sources:
        yield "## Readers’ sources that fit no passage"
        yield from (_source(source, view.video) for source in view.unplaced_sources)


def _signals(view: words.View) -> Iterator[str]:
    if view.signals:
        yield "## Persuasion signals"
    for signal in view.signals:
        excerpt = f"“{_text(signal.excerpt)}”" if signal.spoken else _text(signal.excerpt)
        question = signal.question.text if isinstance(signal, TeenSignal) else ""
        head = f"- {clock(signal.start)} **{words.SIGNALS[signal.kind]}:**"
        yield " ".join(filter(None, [head, excerpt, _text(signal.note), question]))


def _risk(report: Report) -> Iterator[str]:
    risk = report.risk
    yield "## Risk"
    overall = "Not assessed" if risk.score is None else f"{words.band(report)}: {risk.score} of 100"
    yield f"**{overall}.** {counted(risk.contradicted, 'contradicted claim')}."
    for axis, name, weight, figure in words.risk_parts(risk):
        yield f"### {name}: {'not assessed' if figure is None else figure} (weight {weight}%)"
        yield _text(risk.rubric.get(axis, ""))
        items = (item for item in risk.items if item.axis == axis)
        yield _list(f"{clock(i.start)} {_text(i.text)} (+{i.points:g})" for i in items)


def _corrections(view: words.View) -> Iterator[str]:
    if view.corrections:
        yield "## Corrections"
        yield _list(f"{c.at.date().isoformat()}: {_text(c.text)}" for c in view.corrections)
