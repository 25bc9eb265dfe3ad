"""The persuasion signals that show in the words alone."""

import re
from collections.abc import Iterator, Sequence

from claimline.engines.local import talk
from claimline.figures.quantities import quantities
from claimline.method.messages import message
from claimline.method.report.passage import Statement
from claimline.method.report.report import Signal, SignalKind

KINDS: tuple[SignalKind, ...] = ("emotional_language", "framing", "missing_context")

_EXCERPT_CHARS = 160
# A source that is named a sentence or two away still tells the listener where to look.
_SENTENCES_AROUND = 2

_FRAMES = {
    "hidden_truth": message("signal.hidden", "Presents the claim as a truth that others hide."),
    "beyond_dispute": message("signal.beyond_dispute", "Presents the point as beyond dispute."),
    "loaded_label": message("signal.loaded", "Uses a loaded label for one side."),
    "urgency": message("signal.urgent", "Presses for a decision at once."),
}
_STATISTIC = ("percent", "points", "times")
_LARGE = 1e6


def signals_in(sentences: Sequence[Statement], language: str = "en") -> tuple[Signal, ...]:
    """Find the persuasion signals in some sentences, at most one of each kind in each."""
    found: list[Signal] = []
    for index, sentence in enumerate(sentences):
        around = sentences[max(index - _SENTENCES_AROUND, 0) : index + _SENTENCES_AROUND + 1]
        cited = any(
            talk.cue(language, "signals.citation").search(neighbour.quote) for neighbour in around
        )
        text = sentence.quote.replace("’", "'")
        for kind, span, note in _cues(text, language, is_fact=sentence.kind == "fact", cited=cited):
            excerpt = _excerpt(sentence.quote, *span)
            found.append(Signal(kind=kind, start=sentence.start, excerpt=excerpt, note=note))
    return tuple(found)


def _cues(
    text: str, language: str, *, is_fact: bool, cited: bool
) -> Iterator[tuple[SignalKind, tuple[int, int], str]]:
    if word := talk.cue(language, "signals.emotional").search(text):
        note: str = message("charged_wording", "Charged wording: “{words}”.", words=word.group())
        yield "emotional_language", word.span(), note
    for frame, note in _FRAMES.items():
        if phrase := talk.cue(language, f"signals.{frame}").search(text):
            yield "framing", phrase.span(), note
            break
    if cited or not talk.is_known(language):
        return
    if authority := talk.cue(language, "signals.unnamed_authority").search(text):
        yield (
            "missing_context",
            authority.span(),
            message("signal.unnamed_research", "Appeals to research without naming it."),
        )
    elif is_fact:
        for figure in quantities(text, language):
            if figure.measure in _STATISTIC or figure.value / figure.unit_size >= _LARGE:
                yield (
                    "missing_context",
                    figure.span,
                    message("signal.bare_statistic", "Gives a statistic without its source."),
                )
                break


def _excerpt(text: str, start: int, end: int) -> str:
    """Cut a short excerpt of whole words from a text, centred on the span from `start` to `end`."""
    if len(text) <= _EXCERPT_CHARS:
        return text
    first = max(start - max(_EXCERPT_CHARS - (end - start), 0) // 2, 0)
    kept = [
        word
        for word in re.finditer(r"\S+", text)
        if word.start() >= first and word.end() <= first + _EXCERPT_CHARS
    ]
    return text[kept[0].start() : kept[-1].end()] if kept else text[start:end][:_EXCERPT_CHARS]
