"""Holds a stance to the figures of its receipt. Where it cannot tell, the stance stands."""

from typing import Literal, NamedTuple

from claimline.figures.matching import Match
from claimline.figures.measures import other_measure
from claimline.figures.said import Said
from claimline.figures.sums import Sum, starts_when_claimed, worked_out
from claimline.language.negation import are_opposed

# A receipt with less of the claim's words than this may give its figure for something else.
_SAME_SUBJECT = 0.5
# A receipt that says more than this besides may contradict the claim by what it adds.
_MOST_ADDED = 6
_FEWEST_TERMS = 2


class Objection(NamedTuple):
    kind: Literal["figures", "another_measure"]
    shown: str
    """The working, or the receipt's word for the other measure."""


class Decision(NamedTuple):
    supports: bool
    working: str


class Figures:
    """Compares the figures of one claim with those of one receipt."""

    def __init__(self, claim: Said, receipt: Said) -> None:
        self._claim, self._receipt = claim, receipt
        self._sum: Sum | None = None
        self._matches: list[Match] = []
        # "It is not 90 metres tall" is borne out by any other height.
        if not claim.is_negated:
            self._sum = worked_out(claim, receipt)
            summed = self._sum.claimed if self._sum else None
            self._matches = [Match(f, claim, receipt) for f in claim.figures if f is not summed]

    def objection(self, *, supports: bool) -> Objection | None:
        """Return why the receipt's figures rule out this stance (support, or else contradiction),
        or None.
        """
        if word := other_measure(self._claim, self._receipt, supports=supports):
            return Objection("another_measure", word)
        working = self._against_support() if supports else self._against_contradiction()
        return Objection("figures", working) if working else None

    def working(self, *, supports: bool) -> str:
        """Write out the arithmetic or conversion behind a stance, or return "" if it takes none."""
        if self._sum and self._sum.agrees is supports:
            return self._sum.working
        pairs = ((each, each.bearer if supports else each.clash) for each in self._matches)
        sign = "≈" if supports else "≠"
        return "; ".join(m.working(f, sign) for m, f in pairs if f and m.is_converted(f))

    def decision(self) -> Decision | None:
        """Decide a stance by arithmetic alone, or return None unless the receipt says all else in
        the claim's words.
        """
        claim, receipt, result = self._claim, self._receipt, self._sum
        if len(claim.subject) < _FEWEST_TERMS or not receipt.amounts or not self._is_plain():
            return None
        said = receipt.terms_in(0, receipt.clause_of(receipt.figures[-1])[1])
        if claim.share_in(receipt) < 1 or not claim.vocabulary.issuperset(said):
            return None
        if claim.has(claim.cues.unasserted) or receipt.text.endswith("?"):
            return None
        unmet = [each for each in self._matches if not each.bearer]
        if result:
            is_sure = not unmet and starts_when_claimed(claim, receipt, result)
            supports = result.agrees if is_sure else None
        elif len(claim.figures) != len(receipt.figures) or self._is_opposed():
            supports = None
        else:
            supports = False if len(unmet) == 1 and unmet[0].clash else (not unmet or None)
        if supports is None or self.objection(supports=supports):
            return None
        working = self.working(supports=supports)
        return Decision(supports, working) if working else None

    def _against_support(self) -> str | None:
        claim, receipt, result = self._claim, self._receipt, self._sum
        if claim.share_in(receipt) < _SAME_SUBJECT:
            return None
        if result and result.agrees is False:
            # The receipt may state the claim outright, and then give figures for something else.
            stated = result.claimed and Match(result.claimed, claim, receipt).bearer
            is_stated = stated and stated not in result.used
            if not is_stated and (result.claimed or claim.share_in(receipt) == 1):
                return result.working
        belied = next((each for each in self._matches if each.is_belied), None)
        return belied.working(belied.rivals[-1], "≠") if belied else None

    def _against_contradiction(self) -> str | None:
        claim, receipt, result = self._claim, self._receipt, self._sum
        if not (result or self._matches) or not self._is_plain():
            return None
        missing = set(claim.subject) - receipt.vocabulary
        added = set(receipt.subject) - claim.vocabulary
        if (missing and (added or not claim.amounts)) or len(added) > _MOST_ADDED:
            return None
        if result:
            is_met = result.agrees and all(each.bearer for each in self._matches)
            return result.working if is_met else None
        if self._is_opposed() or not all(each.is_allowed for each in self._matches):
            return None
        # Another year may be the very point, though the claim names none.
        if receipt.years and not claim.years and added:
            return None
        first = next((each for each in self._matches if not each.figure.is_date), self._matches[0])
        return first.working(first.bearer or first.rivals[-1], "≈")

    def _is_plain(self) -> bool:
        """Return whether the receipt states its figures outright, with no negation, contrast or
        supposition.
        """
        receipt, cues = self._receipt, self._receipt.cues
        is_turned = receipt.is_negated or receipt.has(cues.contrast) or receipt.has(cues.unasserted)
        return self._claim.language == receipt.language and not is_turned

    def _is_opposed(self) -> bool:
        """Return whether the receipt has a word opposite to the claim's, or its names in another
        order.
        """
        claim, receipt = self._claim, self._receipt
        names = (
            (claim.names | receipt.names | {*claim.subject[:1]})
            & {*claim.subject}
            & {*receipt.subject}
        )
        ours, theirs = (
            [term for term in each.subject if term in names] for each in (claim, receipt)
        )
        moves = [{cue for cue in (s.cues.up, s.cues.down) if s.has(cue)} for s in (claim, receipt)]
        bounds = claim.cues.above, claim.cues.below
        plain = [bounds[1].sub("", bounds[0].sub("", each.text)) for each in (claim, receipt)]
        return ours != theirs or moves[0] != moves[1] or are_opposed(*plain)
