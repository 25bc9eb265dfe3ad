"""The local engine's first pass: from a transcript to passages and their claims."""

from claimline.engines.local import talk
from claimline.engines.local.claims import signals
from claimline.engines.local.claims.speech import Sentence, spoken_sentences
from claimline.engines.local.claims.statements import statements_of
from claimline.engines.local.claims.tiling import tile
from claimline.errors import BadInput
from claimline.language import detect, name_of
from claimline.method.messages import language_called, message
from claimline.method.report.passage import Statement
from claimline.method.report.report import Usage
from claimline.ports.budget import Budget
from claimline.ports.engine import Window, WindowResult

_ROUNDING_SECONDS = 0.01
_GUESSED_SENTENCES = message(
    "guessed_sentences",
    "The transcript has little punctuation, so where its sentences begin and end was guessed.",
)


def cut(window: Window, budget: Budget) -> WindowResult:
    sentences, language, end = _heard(window, budget)
    sentences = [s for s in sentences if s.end >= window.start and s.start <= end]
    statements = statements_of(sentences, language)
    notes: list[str] = []
    if sum(sentence.guessed for sentence in sentences) > len(sentences) / 2:
        notes.append(_GUESSED_SENTENCES)
    if not talk.is_known(language):
        notes.append(
            message(
                "unmeasured_picking",
                "The local engine has not been measured on {language}. It picked the sentences "
                "that hold a figure or a name, and gives them no colour.",
                language=language_called(name_of(language), language),
            )
        )
    return WindowResult(
        statements=tile(statements, window.start, end),
        signals=signals.signals_in(statements, language),
        language=language,
        duration=end if window.end is None else None,
        notes=tuple(notes),
    )


def claims_at(window: Window, budget: Budget) -> tuple[Statement, ...]:
    sentences, language, end = _heard(window, budget)
    if sentences and sentences[0].text[0].islower() and not sentences[0].guessed:
        # The tail of a sentence that began earlier, perhaps with "It is false that".
        sentences = sentences[1:] if window.start > 0 else sentences
    return tuple(
        statement
        for statement in statements_of(sentences, language)
        if statement.claim
        and not statement.unknown_subject
        and statement.start >= window.start - _ROUNDING_SECONDS
        and statement.end <= end + _ROUNDING_SECONDS
    )


def _heard(window: Window, budget: Budget) -> tuple[list[Sentence], str, float]:
    """Split a window's transcript into sentences, and return them with their language and the
    window's end time.
    """
    budget.timeout()
    transcript = window.transcript
    if transcript is None:
        raise BadInput(
            "The local engine cannot watch a video: give it captions or a media file, "
            "or set GEMINI_API_KEY.",
            code="needs_transcript",
        )
    budget.spend(Usage(model_calls=1))
    # What a file or platform declares is often its default, so the words have the last say.
    declared = (transcript.language or window.video.language or "en").split("-")[0].lower()
    given = window.video.language_given and (window.video.language or "").split("-")[0].lower()
    language = given or detect(transcript.text, declared) or declared
    end = window.end if window.end is not None else window.video.duration or transcript.duration
    return spoken_sentences(transcript.segments, language), language, end
