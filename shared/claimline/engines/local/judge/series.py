"""Which series a claim is about: those of which code's reading means what the claim does."""

from claimline.engines.local.judge.pages import Models
from claimline.language import detect
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding, JudgeRequest, SeriesOption

_SAYS_NO_MORE, _SAYS_NO_LESS = 0.7, 0.9


def choose(case: JudgeRequest, models: Models, budget: Budget) -> tuple[Finding, ...]:
    """Return the choice as a finding, or none if there is nothing to choose from.

    Entailment must run both ways. "Rooftop solar makes 3%" is taken to imply "solar makes 3%", and
    only the way back shows that it says more.
    """
    if not case.series or (case.language or detect(case.claim, "en") or "en") != "en":
        return ()
    whole = f"{case.context} {case.claim}".strip()

    def means_the_same(option: SeriesOption) -> bool:
        budget.timeout()
        return (
            models.infer("english", option.reading, option.statement).entailment >= _SAYS_NO_MORE
            and models.infer("english", whole, option.reading).entailment >= _SAYS_NO_LESS
        )

    chosen = tuple(each.number for each in case.series if means_the_same(each))
    return (Finding(number=0, stance=None, series=chosen),)
