"""The engine that needs no key: rules pick the sentences, and an entailment model judges."""

from pathlib import Path

from claimline.engines.local import nli, signals
from claimline.engines.local.cutting import statements_of, tile
from claimline.engines.local.judge import judge
from claimline.engines.local.language import foreign_language
from claimline.engines.local.speech import Sentence, spoken_sentences
from claimline.errors import BadInput
from claimline.method.constants import MAX_VIDEO_SECONDS
from claimline.method.passage import Statement
from claimline.method.report import EngineInfo, Usage
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding, JudgeRequest, Window, WindowResult

# Stored reports are keyed on this: raise it with any change to what the rules decide.
_RULES_VERSION = 4
_ROUNDING_SECONDS = 0.01

_LIMITS = (
    "The local engine is cautious: it takes a side only when a source says nearly the same "
    "thing, or its opposite, in a few sentences. Many true and many false claims stay grey.",
    "It picks out claims by their wording, so it misses implied claims, irony and satire, and it "
    "leaves grey a claim that depends on who is speaking or on what was said before.",
    "It does not weigh a speaker's inference, notice a caveat, or tell when a source only "
    "repeats the speaker. It can still mistake a namesake, so read the quotations.",
    "It reads English text only. It did not assess picture, music, tone of voice or potential "
    "harm, and it finds persuasion signals from lists of phrases.",
)
_GUESSED_SENTENCES = (
    "The transcript has little punctuation, so where its sentences begin and end was guessed."
)


class LocalEngine:
    """Loads nothing until a claim and a source have enough in common to need the model."""

    def __init__(self, model_dir: Path) -> None:
        self._model = nli.EntailmentModel(model_dir)

    @property
    def info(self) -> EngineInfo:
        return EngineInfo(
            name="local",
            model=f"{nli.REPO.partition('/')[2]}@{nli.REVISION[:7]}+rules.{_RULES_VERSION}",
            small_judge=True,
            signals=signals.KINDS,
            limits=_LIMITS,
        )

    @property
    def window_seconds(self) -> float:
        return MAX_VIDEO_SECONDS

    def cut(self, window: Window, budget: Budget) -> WindowResult:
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

    def claims_at(self, window: Window, budget: Budget) -> tuple[Statement, ...]:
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

    def require_language(self, claim: str) -> None:
        _require_english(claim, "claim")

    def judge(self, case: JudgeRequest, budget: Budget) -> tuple[Finding, ...]:
        budget.timeout()
        budget.spend(Usage(model_calls=1))
        return judge(case, self._model, budget)

    def estimate_usd(self, seconds: float, *, watching: bool) -> float:
        return 0.0

    def close(self) -> None:
        """It uploads nothing."""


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
