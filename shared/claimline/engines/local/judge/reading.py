"""What one page makes of a claim, and the fewest of its sentences that say so."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, combinations
from typing import Literal

from claimline.engines.local.claims.sentences import has_no_subject
from claimline.engines.local.judge.pages import Page, Sentences
from claimline.engines.local.models.nli import Inference
from claimline.figures.quantities import Quantity, quantities, reworded
from claimline.language.text import normalise
from claimline.method.constants import MAX_QUOTATIONS

Side = Literal["supports", "contradicts"]

# Under this probability the passage takes no side, and no receipt is looked for.
_LEANS = 0.7
# Some of the passage is a receipt when, alone, it takes the same side this surely.
_DECIDES = 0.9
_CONFLICTS_BACKWARDS = 0.7
_MOST_MENDINGS = 3


@dataclass(eq=False)
class Reading:
    """Holds what the entailment model makes of one claim against one page.

    The model runs only when an answer is asked for.
    """

    page: Page
    _read: dict[Sentences, Inference] = field(default_factory=dict)
    _read_backwards: dict[Sentences, float] = field(default_factory=dict)

    def of(self, sentences: Sentences) -> Inference:
        """Ask the model whether these sentences, read after the page's title, support or contradict
        the claim.
        """
        key = tuple(sorted(sentences))
        if key not in self._read:
            self._read[key] = self._infer(key)
        return self._read[key]

    def _infer(self, sentences: Sentences) -> Inference:
        page, claim = self.page, self.page.claim
        said = page.joined(sentences)
        hypothesis = reworded(claim.text, said, claim.language, page.language)
        # The multilingual model is unsure that a sentence entails itself.
        if normalise(hypothesis) == normalise(said):
            return Inference(entailment=1, neutral=0, contradiction=0)
        return page.infer(page.premise(sentences), hypothesis)

    @cached_property
    def passage(self) -> Inference:
        return self.of(self.page.best)

    @cached_property
    def side(self) -> Side:
        return "supports" if self.passage.entailment > self.passage.contradiction else "contradicts"

    def sureness(self, inference: Inference) -> float:
        return inference.entailment if self.side == "supports" else inference.contradiction

    @cached_property
    def receipt(self) -> Sentences:
        """Find the fewest of the page's sentences that give the model's stance by themselves.

        With no stance, none.
        """
        sure = self.sureness(self.passage)
        if sure < _LEANS:
            return ()
        least = min(sure, _DECIDES)
        alone = [(place,) for place in self.page.best]
        deciding = (each for each in alone if self._sureness_of(each) >= least)
        if first := next(deciding, None):
            return next(filter(self._holds_both_ways, chain([first], deciding)), first)
        together = self._together()
        for part in together:
            if self._sureness_of(part) >= least:
                return part
        best = max((*alone, *together), key=self._sureness_of)
        return best if self._sureness_of(best) >= _LEANS else ()

    def _sureness_of(self, sentences: Sentences) -> float:
        return self.sureness(self.of(sentences))

    def _together(self) -> list[Sentences]:
        """List the combinations of sentences to try as a receipt when no single one decides."""
        best = self.page.best
        others = sorted(best[1:], key=lambda place: -self._sureness_of((place,)))
        likeliest = tuple(dict.fromkeys((*best[:2], *others)))[:MAX_QUOTATIONS]
        return [*combinations(likeliest, 2), likeliest]

    def _holds_both_ways(self, sentences: Sentences) -> bool:
        return self.side == "supports" or self.backwards(sentences) >= _CONFLICTS_BACKWARDS

    def backwards(self, sentences: Sentences) -> float:
        """Return the model's probability of a contradiction when it reads the claim first and these
        sentences second.

        A real conflict holds whichever text is read first; a change of topic seldom does.
        """
        if sentences not in self._read_backwards:
            found = self.page.infer(self.page.claim.text, self.page.joined(sentences))
            self._read_backwards[sentences] = found.contradiction
        return self._read_backwards[sentences]

    @cached_property
    def shown(self) -> Sentences:
        """Return the receipt's sentences, with the one before if that says who an opening "he" or
        "it" is.
        """
        page, first = self.page, min(self.receipt)
        if first and has_no_subject(page.sentence(first), page.language):
            wider = (first - 1, *self.receipt)
            if len(page.quotations(wider)) == len(page.quotations(self.receipt)):
                return wider
        return self.receipt

    @cached_property
    def figures(self) -> list[Quantity]:
        return quantities(self.page.premise(self.receipt), self.page.language)

    @cached_property
    def unmet(self) -> list[Quantity]:
        """Return the claim's figures that the receipt does not bear out."""
        claimed = self.page.claim.figures
        return [each for each in claimed if not any(map(each.borne_out_by, self.figures))]

    @cached_property
    def clashes(self) -> list[tuple[Quantity, Quantity]]:
        """List the pairs of a claim's figure and a receipt's figure that cannot both be true."""
        pairs = ((ours, theirs) for ours in self.unmet for theirs in self.figures)
        return [(ours, theirs) for ours, theirs in pairs if ours.clashes_with(theirs)]

    @cached_property
    def mended(self) -> float:
        """Put the receipt's figure into the claim, and return how surely the receipt then supports
        it.

        If it still does not, the two figures measure different things.
        """
        page, premise = self.page, self.page.premise(self.receipt)
        said = page.claim.text
        claims = (
            said[: ours.span[0]] + premise[slice(*theirs.span)] + said[ours.span[1] :]
            for ours, theirs in self.clashes[:_MOST_MENDINGS]
        )
        return max(page.infer(premise, claim).entailment for claim in claims)
