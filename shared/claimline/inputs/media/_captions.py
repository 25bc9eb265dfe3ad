"""Turns what stood on the screen from moment to moment into whole sentences, each once."""

import re
from collections.abc import Iterable, Iterator

from claimline.documents.pictures.layout import runs_on
from claimline.language.sentences import sentences
from claimline.language.text import words
from claimline.method.report.screen import ScreenText

# A line that is read again, after a cut behind it, is missing for about this long.
_BLINK_SECONDS = 1.6
_NEXT_CAPTION_SECONDS = 0.6
_MOST_WORDS_JOINED = 40
_LEAST_WORDS = 3
_NEIGHBOURS = 200
_LOOK_ALIKE = re.compile("[il]+")


def sentences_shown(texts: Iterable[ScreenText]) -> tuple[ScreenText, ...]:
    """Join on-screen texts into sentences, each once.

    `texts` are paragraphs in order of their start. Logos and labels are too short to be kept.
    """
    whole = _each_once(_sentences(_continued(_each_once(texts))))
    return tuple(each for each in whole if len(words(each.text)) >= _LEAST_WORDS)


def _each_once(texts: Iterable[ScreenText]) -> list[ScreenText]:
    """Merge the on-screen texts that are one text read twice, or caught while it was being typed
    out.
    """
    kept: list[ScreenText] = []
    for text in texts:
        for index in reversed(range(len(kept))[-_NEIGHBOURS:]):
            if merged := _merged(kept[index], text):
                kept[index] = merged
                break
        else:
            kept.append(text)
    return kept


def _merged(first: ScreenText, second: ScreenText) -> ScreenText | None:
    if second.stay.start - first.stay.end > _BLINK_SECONDS:
        return None
    one, other = ("".join(words(each.text)) for each in (first, second))
    if _LOOK_ALIKE.sub("l", one) == _LOOK_ALIKE.sub("l", other):
        best = min(first, second, key=lambda each: len(each.doubtful))
        if _figures(first) != _figures(second):
            # One has a point or a space that the other lacks.
            best = best.but(doubtful=(*best.doubtful, *_figures(best)))
    elif second.stay.start < first.stay.end - _BLINK_SECONDS:
        return None  # They stood side by side.
    elif other.startswith(one) and not first.text.endswith(tuple(".!?")):
        best = second
    elif f" {second.text} " in f" {first.text} ":
        return first
    else:
        return None
    stay = best.stay.but(start=first.stay.start, end=max(first.stay.end, second.stay.end))
    return best.but(stay=stay)


def _figures(text: ScreenText) -> list[str]:
    return [word.rstrip(".,!?") for word in text.text.split() if any(map(str.isdigit, word))]


def _continued(texts: list[ScreenText]) -> list[ScreenText]:
    """Join a caption to the one that takes its place, where a sentence runs on."""
    joined: list[ScreenText] = []
    for text in texts:
        for index in reversed(range(len(joined))[-_NEIGHBOURS:]):
            last = joined[index]
            follows = abs(text.stay.start - last.stay.end) <= _NEXT_CAPTION_SECONDS
            is_short = len(last.text.split()) < _MOST_WORDS_JOINED
            if follows and is_short and runs_on(last.text, text.text):
                joined[index] = ScreenText(
                    text=f"{last.text} {text.text}",
                    stay=last.stay.but(end=text.stay.end),
                    doubtful=last.doubtful + text.doubtful,
                )
                break
        else:
            joined.append(text)
    return joined


def _sentences(texts: Iterable[ScreenText]) -> Iterator[ScreenText]:
    for each in texts:
        for sentence in sentences(each.text):
            doubtful = tuple(word for word in dict.fromkeys(each.doubtful) if word in sentence)
            yield each.but(text=sentence, doubtful=doubtful)
