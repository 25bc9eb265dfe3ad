"""The engine that needs no key: rules pick the sentences, and an entailment model judges."""

from pathlib import Path

from claimline.engines.local import first_pass, nli, signals
from claimline.engines.local.judge import judge
from claimline.engines.local.language import foreign_language
from claimline.engines.local.models import JUDGES
from claimline.errors import BadInput
from claimline.method.constants import MAX_VIDEO_SECONDS
from claimline.method.passage import Statement
from claimline.method.report import EngineInfo, Usage
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding, JudgeRequest, Window, WindowResult

# Stored reports are keyed on this: raise it with any change to what the rules decide.
_RULES_VERSION = 4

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


class LocalEngine:
    """Loads nothing until a claim and a source have enough in common to need the model."""

    def __init__(self, model_dir: Path) -> None:
        self._model = nli.EntailmentModel(model_dir)

    @property
    def info(self) -> EngineInfo:
        return EngineInfo(
            name="local",
            model=f"{JUDGES['english'].label}+rules.{_RULES_VERSION}",
            small_judge=True,
            signals=signals.KINDS,
            limits=_LIMITS,
        )

    @property
    def window_seconds(self) -> float:
        return MAX_VIDEO_SECONDS

    def cut(self, window: Window, budget: Budget) -> WindowResult:
        return first_pass.cut(window, budget)

    def claims_at(self, window: Window, budget: Budget) -> tuple[Statement, ...]:
        return first_pass.claims_at(window, budget)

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
