"""A claim or a quotation, read once for its figures and for what they are figures of."""

import re
from dataclasses import dataclass
from functools import cached_property

from claimline.figures.quantities import YEAR, Quantity, quantities
from claimline.language.cues import Cue, Cues, cues
from claimline.language.negation import negations
from claimline.language.terms import names, share, terms
from claimline.language.text import normalise

_STOPS = re.compile(r"[;:!?…]|[,.](?!\d)")
_LOOK_BACK = 80


@dataclass(frozen=True)
class Said:
    written: str
    language: str = "en"
    title: str = ""
    """That of its page, which may name what the words leave out."""

    @cached_property
    def text(self) -> str:
        return normalise(self.written)

    @property
    def cues(self) -> Cues:
        return cues(self.language)

    @cached_property
    def figures(self) -> list[Quantity]:
        return quantities(self.text, self.language)

    @cached_property
    def amounts(self) -> list[Quantity]:
        return [each for each in self.figures if not each.is_date and each.measure != "ordinal"]

    @cached_property
    def years(self) -> list[Quantity]:
        return [each for each in self.figures if each.measure == YEAR]

    @cached_property
    def is_negated(self) -> bool:
        """Return whether the text has a negation. The "no" of "no more than 40" denies nothing."""
        bounds = (self.text[slice(*each.phrase)] for each in self.figures if each.phrase)
        return negations(self.text) > sum(map(negations, bounds))

    @cached_property
    def wording(self) -> str:
        """Return the text with its figures blanked out, so that every other word keeps
        its offset.
        """
        text = self.text
        for start, end in (each.span for each in self.figures):
            text = text[:start] + "|" * (end - start) + text[end:]
        return text

    @cached_property
    def subject(self) -> list[str]:
        return self.terms_in(0, len(self.text))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(terms(f"{self.title}. {self.text}", self.language))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*names(self.wording, self.language))

    def terms_in(self, start: int, end: int) -> list[str]:
        """Return the content words between two offsets, leaving out figures and words such as
        "rose" or "higher".
        """
        text, cues = self.wording[start:end], self.cues
        for cue in (cues.up, cues.down, cues.greater, cues.lesser, cues.measuring):
            text = cue.sub("|", text)
        return terms(text, self.language)

    def share_in(self, other: "Said") -> float:
        """Return the share of this text's subject words that the other text has.

        Across languages it is 1.
        """
        wanted = self.subject if self.language == other.language else []
        return share(wanted, other.vocabulary) if wanted else 1.0

    def has(self, cue: Cue) -> bool:
        return cue.search(self.text) is not None

    def words_of(self, figure: Quantity) -> str:
        return self.text[slice(*figure.span)]

    def leads_up_to(self, figure: Quantity, cue: Cue, gap: int = 0) -> bool:
        """Return whether a pattern matches just before a figure, with at most `gap`
        words between.
        """
        before = self.text[max(figure.span[0] - _LOOK_BACK, 0) : figure.span[0]]
        return any(
            len(before[found.end() :].split()) <= gap and not _STOPS.search(before, found.end())
            for found in cue.finditer(before)
        )

    def follows(self, figure: Quantity, cue: Cue, gap: int = 0) -> bool:
        """Return whether a pattern matches just after a figure, with at most `gap`
        words between.
        """
        found = cue.search(self.text, figure.span[1])
        between = self.text[figure.span[1] : found.start()] if found else ""
        return bool(found) and len(between.split()) <= gap and not _STOPS.search(between)

    def clause_of(self, figure: Quantity) -> tuple[int, int]:
        return self.clause_around(*figure.span)

    def clause_around(self, first: int, last: int) -> tuple[int, int]:
        breaks = [*_STOPS.finditer(self.wording), *self.cues.clause_break.finditer(self.wording)]
        start = max((each.end() for each in breaks if each.end() <= first), default=0)
        ends = (each.start() for each in breaks if each.start() >= last)
        return start, min(ends, default=len(self.text))

    def clause(self, figure: Quantity) -> str:
        return self.text[slice(*self.clause_of(figure))]
