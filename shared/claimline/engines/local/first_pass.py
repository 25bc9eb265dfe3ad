"""The local engine's first pass: from a transcript to passages and their claims."""

from claimline.engines.local import signals
from claimline.engines.local.cutting import statements_of, tile
from claimline.engines.local.language import foreign_language
from claimline.engines.local.speech import Sentence, spoken_sentences
from claimline.errors import BadInput
from claimline.method.passage import Statement
from claimline.method.report import Usage
from claimline.ports.budget import Budget
from claimline.ports.engine import Window, WindowResult

_ROUNDING_SECONDS = 0.01
_GUESSED_SENTENCES = (
    "The transcript has little punctuation, so where its sentences begin and end was guessed."
)


def cut(window: Window, budget: Budget) -> WindowResult:
    sentences, end = _heard(window, budget)
    sentences = [s for s in sentences if s.end >= window.start and s.start <= end]
    statements = statements_of(sentences)
    guessed = sum(sentence.guessed for sentence in sentences) > len(sentences) / 2
    return WindowResult(
        statements=tile(statements, window.start, end),
        signals=signals.signals_in(statements),
        language="en",
        duration=end if window.end is None else None,
        notes=(_GUESSED_SENTENCES,) if guessed else (),
    )


def claims_at(window: Window, budget: Budget) -> tuple[Statement, ...]:
    sentences, end = _heard(window, budget)
    if sentences and sentences[0].text[0].islower() and not sentences[0].guessed:
        # The tail of a sentence that began earlier, perhaps with "It is false that".
        sentences = sentences[1:] if window.start > 0 else sentences
    return tuple(
        statement
        for statement in statements_of(sentences)
        if statement.claim
        and statement.start >= window.start - _ROUNDING_SECONDS
        and statement.end <= end + _ROUNDING_SECONDS
    )


def _require_english(text: str, what: str) -> None:
    if language := foreign_language(text):
        raise BadInput(
            f"This {what} is in {language}, and the local engine reads only English. Use "
            "Gemini (set GEMINI_API_KEY) or an OpenAI-compatible engine (--engine openai).",
            code="unsupported_language",
        )


def _heard(window: Window, budget: Budget) -> tuple[list[Sentence], float]:
    """The window's sentences, and where it ends."""
    budget.timeout()
    transcript = window.transcript
    if transcript is None:
        raise BadInput(
            "The local engine cannot watch a video: give it captions or a media file, "
            "or set GEMINI_API_KEY.",
            code="needs_transcript",
        )
    _require_english(transcript.text, "transcript")
    budget.spend(Usage(model_calls=1))
    end = window.end if window.end is not None else window.video.duration or transcript.duration
    return spoken_sentences(transcript.segments), end
