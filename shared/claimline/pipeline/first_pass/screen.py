"""Makes claims of the sentences on the screen that nobody says."""

from collections.abc import Iterable, Sequence

from claimline.figures.quantities import quantities
from claimline.language.negation import negations
from claimline.language.text import words
from claimline.method.claims.anchor import Finder
from claimline.method.claims.timeline import place
from claimline.method.report.passage import Passage
from claimline.method.report.report import Video
from claimline.method.report.screen import ScreenText
from claimline.method.report.transcript import Segment, Transcript, Written
from claimline.ports.engine import Window, WindowResult

SENTENCES_A_CALL = 60
_AROUND_SECONDS = 4
_LEAST_LIKENESS = 75
# Sentences on screen overlap in time, so the engine is given each in a slot of its own.
_SLOT_SECONDS, _WORDS_SECONDS = 10, 8


def unspoken(screen: Iterable[ScreenText], speech: Transcript | None) -> list[ScreenText]:
    """Return the on-screen sentences that are not subtitles of the speech."""
    return [each for each in screen if not (speech and _repeats(each, speech))]


def _repeats(shown: ScreenText, speech: Transcript) -> bool:
    """Return whether an on-screen text only repeats what is said around it.

    A caption with another figure, or the opposite sense, makes a claim of its own.
    """
    from rapidfuzz.fuzz import partial_ratio, ratio

    near = speech.between(shown.stay.start - _AROUND_SECONDS, shown.stay.end + _AROUND_SECONDS)
    language = (speech.language or "en").partition("-")[0]
    (said, heard), (read, figures) = (_apart(each.text, language) for each in (near, shown))
    if (partial_ratio if len(read) <= len(said) else ratio)(read, said) < _LEAST_LIKENESS:
        return False
    in_doubt = (*shown.doubtful, *(word for each in near.segments for word in each.doubtful))
    is_unsure = any(character.isdigit() for word in in_doubt for character in word)
    denies = bool(negations(shown.text)) and not negations(near.text)
    return (figures <= heard or is_unsure) and not denies


def _apart(text: str, language: str) -> tuple[str, set[float]]:
    """Split a text into its other letters and its figures' values, so that "900" matches "nine
    hundred".
    """
    figures = quantities(text, language)
    rest = (c for at, c in enumerate(text) if not any(at in range(*f.span) for f in figures))
    return "".join(words("".join(rest))), {each.value for each in figures}


def window_of(shown: Sequence[ScreenText], video: Video) -> Window:
    """Present on-screen sentences as a window of script, so that the engine can find
    their claims.
    """
    segments = tuple(
        Segment(
            start=index * _SLOT_SECONDS,
            end=index * _SLOT_SECONDS + _WORDS_SECONDS,
            text=each.text,
            doubtful=each.doubtful,
            written=Written(line=index + 1, opens=True, shown=True),
        )
        for index, each in enumerate(shown)
    )
    end = len(shown) * _SLOT_SECONDS
    transcript = Transcript(segments=segments, timing="estimated", language=video.language)
    return Window(video=video.but(duration=end, chapters=()), end=end, transcript=transcript)


def claims_in(cut: WindowResult, window: Window, shown: Sequence[ScreenText]) -> list[Passage]:
    """Return the claims that the engine found in `window_of(shown)`, at their real times."""
    assert window.transcript and window.end
    finder = Finder(window.transcript)
    placed = (place(each, finder, window.end, watched=False) for each in cut.statements)
    return [
        _as_shown(passage, shown[int(passage.start // _SLOT_SECONDS)]).but(speaker=None, summary="")
        for passage, _ in filter(None, placed)
        if passage.checkable
    ]


def marked(passages: Iterable[Passage], screen: Sequence[ScreenText]) -> list[Passage]:
    """Mark the claims that an engine which watched took from the screen, and not from speech."""

    def mark(passage: Passage) -> Passage:
        quoted = "".join(words(passage.quote))
        if not (passage.checkable and passage.timing == "model" and quoted):
            return passage
        alike = (each for each in screen if "".join(words(each.text)) == quoted)
        text = min(alike, key=lambda each: abs(each.stay.start - passage.start), default=None)
        return _as_shown(passage.but(quote=text.text), text) if text else passage

    return list(map(mark, passages))


def _as_shown(passage: Passage, text: ScreenText) -> Passage:
    stay = text.stay
    return passage.but(start=stay.start, end=stay.end, shown=True, on_screen=stay, timing="screen")
