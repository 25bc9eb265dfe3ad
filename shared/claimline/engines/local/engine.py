"""The engine that needs no key: rules pick the sentences, and an entailment model judges."""

from functools import cache
from pathlib import Path

from claimline.engines.local.claims import signals
from claimline.engines.local.language_data import languages_with
from claimline.engines.local.models.embedder import embedder
from claimline.engines.local.models.nli import EntailmentModel, Inference
from claimline.engines.local.models.pretrained import JUDGES
from claimline.engines.local.models.reranker import reranker
from claimline.evidence.ranking import MeaningModels, SentenceRanker
from claimline.method.constants import MAX_VIDEO_SECONDS
from claimline.method.ids import digest, sha256
from claimline.method.messages import table
from claimline.method.report.passage import Statement
from claimline.method.report.report import EngineInfo, Usage
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding, JudgeRequest, Window, WindowResult

_LIMITS = table("local_limit", {
    "one_passage": "The local engine reads five sentences of each source, and takes a side "
        "only when it is sure. A claim that takes two sources to decide stays grey.",
    "wording": "It picks out claims by their wording, so it misses implied claims, irony and"
        " satire.",
    "inference": "It does not weigh a speaker's inference, notice a caveat, or tell when a "
        "source only repeats the speaker. It can still mistake a namesake, so read "
        "the quotations.",
    "languages": "It gives colours in English and French only. It did not assess picture, "
        "music, tone of voice or potential harm, and it finds persuasion signals from"
        " lists of phrases.",
})  # fmt: skip


@cache
def rules_version(folder: Path = Path(__file__).parent) -> str:
    """Return a hash of the engine's packs, weights and code.

    Stored checks are keyed on it, so none outlives a change to what the engine decides.
    """
    files = sorted(file for file in folder.rglob("*") if file.suffix in (".toml", ".py"))
    # Read as text, so that a checkout with other line endings has the same version.
    return digest(*(sha256(file.read_text(encoding="utf-8")) for file in files))[:8]


class LocalEngine:
    """The engine that needs no key, with rules for claims and small models to judge them.

    Each is loaded when first needed, since a stored report needs only `info`.
    """

    def __init__(self, model_dir: Path) -> None:
        self._judges = {family: EntailmentModel(model_dir, family) for family in JUDGES}
        ranking = (MeaningModels(embedder(model_dir, f), reranker(model_dir, f)) for f in JUDGES)
        self._ranker = SentenceRanker(*ranking)

    def _infer(self, family: str, premise: str, hypothesis: str) -> Inference:
        return self._judges[family].infer(premise, hypothesis)

    @property
    def info(self) -> EngineInfo:
        return EngineInfo(
            name="local",
            model=f"{JUDGES['english'].label}+rules.{rules_version()}",
            small_judge=True,
            languages=tuple(sorted(languages_with("talk"))),
            signals=signals.KINDS,
            limits=tuple(_LIMITS.values()),
        )

    @property
    def window_seconds(self) -> float:
        return MAX_VIDEO_SECONDS

    def cut(self, window: Window, budget: Budget) -> WindowResult:
        from claimline.engines.local.claims import first_pass

        return first_pass.cut(window, budget)

    def claims_at(self, window: Window, budget: Budget) -> tuple[Statement, ...]:
        from claimline.engines.local.claims import first_pass

        return first_pass.claims_at(window, budget)

    def require_language(self, claim: str) -> None:
        """Accept every claim.

        One in a language that has not been measured gets nearest sentences.
        """

    def judge(self, case: JudgeRequest, budget: Budget) -> tuple[Finding, ...]:
        from claimline.engines.local.judge import judge
        from claimline.engines.local.judge.pages import Models
        from claimline.engines.local.judge.series import choose

        budget.timeout()
        budget.spend(Usage(model_calls=1))
        models = Models(self._infer, self._ranker)
        return (*judge(case, models, budget), *choose(case, models, budget))

    def estimate_usd(self, seconds: float, *, watching: bool) -> float:
        return 0.0

    def close(self) -> None:
        """Do nothing, since this engine uploads nothing."""
