"""The report as a Markdown document. Each function yields blocks."""

import re
from collections.abc import Iterable, Iterator

from claimline.method.report.earlier_checks import EarlierCheck
from claimline.method.report.passage import Passage
from claimline.method.report.report import Report, Score, Video
from claimline.method.report.source import Nearest, Source
from claimline.method.rulings.correction import Correction
from claimline.method.text import clock
from claimline.method.views.teen import TeenReport, TeenSignal
from claimline.render import words
from claimline.render._outside import moment_link, nearest_link, one_line, source_link, web_link
from claimline.render.locales import t, told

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
        *(f"**{_text(warning)}**" for warning in words.warnings(view)),
        _text(words.colophon(view)),
        *(_report(view) if isinstance(view, Report) else _worksheet(view)),
        *_corrections(view),
        "## " + t("What this report cannot tell you"),
        _list(_text(told(note)) for note in view.uncertainty),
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
    return [_link(t("Watch the video"), url)] if (url := web_link(video.url)) else []


def _score(score: Score) -> str:
    evidence = words.pair(t("Evidence score"), words.percent(score.evidence))
    coverage = t("Coverage")
    lines = [
        f"**{evidence}.** {words.arithmetic(score)}",
        f"**{words.pair(coverage)}** {words.coverage(score)}",
    ]
    if score.contradiction is not None:
        against = words.pair(t("Contradiction"), words.percent(score.contradiction))
        lines.append(f"**{against}.** {words.contradiction(score)}")
    if score.provisional != score.evidence:
        lines.append(words.provisional(score))
    return _list(lines)


def _report(report: Report) -> Iterator[str]:
    yield from words.totals(report)
    for title, claims in words.changes(report):
        yield f"## {title}"
        yield _list(f"{words.place(p) if p else ''} {_text(text)}".strip() for p, text in claims)
    yield _score(report.score)
    if report.speakers:
        yield "## " + t("Speakers")
        yield _list(words.pair(_text(s.name), words.speaker_figures(s)) for s in report.speakers)
        yield words.speakers_note(report)
    yield "## " + t("Passages")
    for passage in filter(words.has_words, report.passages):
        mark = f"{words.MARKS[passage.colour]} " if passage.checkable else ""
        yield f"{_heading(passage, report.video)} {mark}{words.phrase(passage)}"
        yield from _said(passage)
        yield from _evidence(passage, report.video)
        if passage.checkable and passage.check != "pending":
            yield f"*{words.verdict(passage)}.*"
    yield from _unplaced(report)
    yield from _signals(report)
    yield from _risk(report)


def _worksheet(view: TeenReport) -> Iterator[str]:
    """Yield the teen worksheet: the questions, and then the answers, so that the first part can be
    handed out.
    """
    yield "## " + t("Questions")
    for passage in view.passages:
        if passage.kind != "none":
            yield _heading(passage, view.video)
            yield from _said(passage)
            yield f"**{t('Ask yourself:')}** {told(passage.question.text)}"
    yield from _signals(view)
    yield "---"
    yield "## " + t("Answers")
    yield _list(told(phrase.text) for phrase in view.summary)
    for passage in view.passages:
        if passage.checkable:
            yield f"{_heading(passage, view.video)} {told(passage.phrase.text)}"
            yield words.pair(t("Claim"), _text(passage.claim or ""))
            yield from _evidence(passage, view.video)
    yield from _unplaced(view)


def _heading(passage: Passage, video: Video) -> str:
    return f"### {_link(clock(passage.start), moment_link(video, passage.start))}"


def _said(passage: Passage) -> Iterator[str]:
    yield words.place(passage)
    if passage.speaker:
        yield words.pair(t("Speaker"), _text(passage.speaker))
    if passage.claim:
        yield words.pair(t("Claim"), _text(passage.claim))
    yield _text(words.context(passage))
    yield _text(words.resolved(passage))
    if passage.quote and passage.quote != passage.claim:
        yield t("Said:") + " " + words.quoted(_text(passage.quote))


def _evidence(passage: Passage, video: Video) -> Iterator[str]:
    yield from (_source(source, video) for source in passage.sources)
    yield from (_text(told(each)) for each in (passage.explanation, *passage.remarks))
    if passage.repeat_of:
        yield t("Said before, and counted once") + "."
    if passage.nearest:
        yield f"*{t(words.NEAREST)}*"
        yield from (_nearest(each, video) for each in passage.nearest)
    if passage.checked_before:
        yield f"*{t(words.EARLIER)}*"
        yield _list(map(_earlier_check, passage.checked_before))
    for each in passage.corrections:
        yield f"**{words.corrected_on(each)}** {_text(told(each.wording))}"


def _earlier_check(check: EarlierCheck) -> str:
    line = _link(_text(words.earlier_check(check)), web_link(check.url))
    return f"{line} · *{t(words.DIFFERS)}*" if check.differs else line


def _nearest(nearest: Nearest, video: Video) -> str:
    facts = [
        _text(words.publisher(nearest)),
        _link(_text(nearest.title), nearest_link(nearest)),
        *map(_text, words.whereabouts(nearest, video.language)),
    ]
    return f"> {words.quoted(_text(nearest.quote))}\n>\n> {' · '.join(facts)}"


def _source(source: Source, video: Video) -> str:
    facts = [
        f"**{t(words.STANCES[source.stance])}**",
        _text(words.publisher(source)),
        _link(_text(source.title), source_link(source)),
        *map(_text, words.whereabouts(source.receipt, video.language)),
        t("Tier {n}", n=source.tier).lower(),
        _text(source.date or ""),
        *(f"*{flag}*" for flag in words.standing(source)),
        _text(words.note(source)),
    ]
    credit = " · ".join(filter(None, facts))
    quote = source.receipt and words.quoted(_text(source.receipt.whole))
    return f"> {quote}\n>\n> {credit}" if quote else credit


def _unplaced(view: words.View) -> Iterator[str]:
    if view.unplaced_sources:
        yield "## " + t("Readers’ sources that fit no passage")
        yield from (_source(source, view.video) for source in view.unplaced_sources)


def _signals(view: words.View) -> Iterator[str]:
    if view.signals:
        yield "## " + t("Persuasion signals")
    for signal in view.signals:
        excerpt = words.quoted(_text(signal.excerpt)) if signal.spoken else _text(signal.excerpt)
        question = told(signal.question.text) if isinstance(signal, TeenSignal) else ""
        head = f"- {clock(signal.start)} **{words.pair(t(words.SIGNALS[signal.kind]))}**"
        yield " ".join(filter(None, [head, excerpt, _text(told(signal.note)), question]))


def _risk(report: Report) -> Iterator[str]:
    risk, overall = report.risk, words.band(report)
    yield "## " + t("Risk")
    if risk.score is not None:
        overall = words.pair(overall, t("{n} of 100", n=risk.score))
    yield f"**{overall}.** {words.contradicted(risk)}."
    for axis, name, weight, figure in words.risk_parts(risk):
        points = t("Not assessed").lower() if figure is None else str(figure)
        yield f"### {words.pair(name, points)} ({weight})"
        yield _text(told(risk.rubric.get(axis, "")))
        items = (item for item in risk.items if item.axis == axis)
        yield _list(f"{clock(i.start)} {_text(words.finding(i))} (+{i.points:g})" for i in items)


def _corrections(view: words.View) -> Iterator[str]:
    if view.corrections:
        yield "## " + t("Corrections")
        yield _list(
            f"{each.at.date()}: {_link(_text(words.correction(each)), _moment(view.video, each))}"
            for each in view.corrections
        )


def _moment(video: Video, correction: Correction) -> str | None:
    return None if correction.start is None else moment_link(video, correction.start)
