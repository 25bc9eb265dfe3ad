"""Confirms that an earlier check is of the claim that was made, and not only of its subject.

The judge is asked only where the two have nothing in common but names. Asked about every match, it
turns down most of the right ones: a fact-checker's wording seldom follows from a speaker's.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from claimline.errors import BadReply, EngineRefused, OutOfTime, OverBudget, Unavailable
from claimline.figures.quantities import quantities
from claimline.language.stems import keywords
from claimline.language.terms import names, terms
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.ports.archive import Match
from claimline.ports.budget import Budget
from claimline.ports.engine import Engine, JudgeRequest, NumberedDocument


@dataclass(frozen=True)
class SameClaimJudge:
    engine: Engine
    budget: Budget

    def confirms(self, said: str, check: EarlierCheck, language: str | None) -> bool:
        """Return whether what was said bears out, or contradicts, the claim that was checked."""
        spoken = NumberedDocument(
            number=1, publisher="", title="", excerpts=(said,), language=language
        )
        request = JudgeRequest(claim=check.claim, exhibits=(spoken,), language=language)
        try:
            findings = self.engine.judge(request, self.budget)
        except (BadReply, EngineRefused, OutOfTime, OverBudget, Unavailable):
            # The second pass meets the same trouble, and reports it.
            return False
        return any(each.stance in ("supports", "contradicts") for each in findings)


def confirmed(
    said: str, matches: Sequence[Match], language: str | None, judge: SameClaimJudge | None
) -> list[Match]:
    """Keep the earlier fact-checks that are about the same claim as what was said, or about its
    denial.

    If the best is not, the weaker ones were only riding on it, and none is returned.
    """
    if not matches:
        return []
    best, *others = matches
    is_same = shares_more_than_names(said, best.check, language)
    if not (is_same or (judge and judge.confirms(said, best.check, language))):
        return []
    return [best, *(each for each in others if shares_more_than_names(said, each.check, language))]


def shares_more_than_names(said: str, check: EarlierCheck, language: str | None) -> bool:
    """Return whether a sentence and an earlier fact-check share a figure, or a word that is not a
    name.
    """
    language = language or "en"
    if keywords(said) == keywords(check.claim):
        return True
    ours, theirs = terms(said, language), terms(check.claim, language)
    found = (*names(said, language), *names(check.claim, language))
    named = {stem for name in found for stem in name}
    if _sizes(said, language) & _sizes(check.claim, language):
        return True
    # A capital proves nothing in a first word, but the word that both open with is their subject.
    named |= set(ours[:1]) & set(theirs[:1])
    return not named.issuperset(set(ours) & {*theirs, *terms(check.title, language)})


def _sizes(text: str, language: str) -> set[tuple[float, str]]:
    found = quantities(text, "fr" if language == "fr" else "en")
    return {(each.value, each.measure) for each in found if not each.is_date}
