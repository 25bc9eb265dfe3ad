"""What a quotation makes of one figure of a claim: it bears it out, allows it or belies it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations

from claimline.figures.measures import are_of_two_measures
from claimline.figures.quantities import YEAR, Quantity
from claimline.figures.said import Said
from claimline.figures.sums import shown
from claimline.figures.units import CURRENCIES, unit_named
from claimline.language.negation import are_opposed

# One number in two of these is a slip, though neither converts to the other.
_CONFUSED = (
    set(CURRENCIES),
    {"percent", "points"},
    {"length", "area", "volume"},
    {"power", "energy"},
)
_ROUNDING = 0.1
_WIDE_RANGE = 1.25
_MOST_PARTS = 8
_MOST_LISTED = 5


@dataclass(frozen=True)
class Match:
    figure: Quantity
    claim: Said
    receipt: Said

    @cached_property
    def stated(self) -> list[Quantity]:
        """Return the receipt's figures, converted to the claim's period where they are rates such
        as "a year".
        """
        return [self._per_the_same(each) for each in self.receipt.figures]

    @cached_property
    def bearer(self) -> Quantity | None:
        """Return the receipt's figure that confirms the claim's, or None."""
        fitting = (each for each in self.stated if self.figure.borne_out_by(each))
        return next((each for each in fitting if not self._is_overstated(each)), None)

    @cached_property
    def rivals(self) -> list[Quantity]:
        """List the receipt's figures that measure the same thing as this one of the claim's, and
        confirm no other.
        """
        others = [each for each in self.claim.figures if each is not self.figure]
        return [
            each
            for each in self.stated
            if self._is_alike(each) and not any(other.borne_out_by(each) for other in others)
            if not are_of_two_measures(
                self.claim, self.claim.clause(self.figure), self.receipt.clause(each)
            )
        ]

    @property
    def is_belied(self) -> bool:
        """Return whether the receipt gives a different figure for the same thing, and no sum of its
        figures gives the claim's.
        """
        if self.bearer or not self.rivals or any(map(self._is_near, self.rivals)):
            return False
        figure, cues = self.figure, self.claim.cues
        # A receipt is read with its page's title, which may be what gives the figure.
        if any(map(figure.borne_out_by, Said(self.receipt.title, self.receipt.language).figures)):
            return False
        is_small = figure.measure == "count" and figure.value <= _MOST_LISTED
        if (is_small and self.receipt.has(self.receipt.cues.listing)) or (
            figure.measure == "count" and self.claim.leads_up_to(figure, cues.the_whole)
        ):
            return False
        plain = replace(self.figure, bound="exact", ends=None, span=(0, 0))
        return not any(self._is_near(replace(plain, value=each)) for each in self._results())

    @property
    def is_allowed(self) -> bool:
        """Return whether every figure that the receipt gives for the same thing is compatible with
        the claim's.
        """
        figure = self.figure
        return bool(self.bearer or self.rivals) and all(
            each.measure == figure.measure
            and (
                (figure.borne_out_by(each) and not self._is_opposed(each))
                or self._is_within(each)
                or (each.bound in ("at_least", "at_most") and self._is_beyond(each))
                or (self._is_rounded(each) and figure.bound in ("exact", "about"))
            )
            for each in self.rivals
        )

    @property
    def clash(self) -> Quantity | None:
        """Return the receipt's one figure for the same thing, if it and the claim's cannot both be
        true.
        """
        is_sure = self.is_belied and len(self.rivals) == 1
        return self.rivals[0] if is_sure and self.figure.clashes_with(self.rivals[0]) else None

    def is_converted(self, stated: Quantity) -> bool:
        original = next(each for each in self.receipt.figures if each.span == stated.span)
        return original != stated or not math.isclose(stated.unit_size, self.figure.unit_size)

    def working(self, stated: Quantity, sign: str) -> str:
        """Write the receipt's figure beside the claim's, converted to the claim's unit, for the
        reader.
        """
        figure = self.figure
        ours, theirs = _with_its_words(self.claim, figure), _with_its_words(self.receipt, stated)
        if self.is_converted(stated) and stated.measure == figure.measure:
            value = (stated.value - figure.unit_offset) / figure.unit_size
            return f"{theirs} → {shown(value)} {sign} {ours}"
        return f"{theirs} {sign} {ours}"

    def _per_the_same(self, stated: Quantity) -> Quantity:
        if not (self.figure.per and stated.per) or self.figure.per == stated.per:
            return stated
        times = self.figure.per / stated.per
        # A working week is no whole one, so a rate for another period is only ever about right.
        bound = "about" if stated.bound == "exact" else stated.bound
        return replace(stated, value=stated.value * times, step=stated.step * times, bound=bound)

    def _is_alike(self, stated: Quantity) -> bool:
        figure = self.figure
        if figure.measure != stated.measure:
            confused = any({figure.measure, stated.measure} <= each for each in _CONFUSED)
            return confused and math.isclose(figure.written, stated.written)
        if figure.is_date:
            return self._dates_the_same_event(stated)
        if figure.measure == "duration" and self.claim.leads_up_to(
            figure, self.claim.cues.relative_time
        ):
            # What held over the last fifty years held over the last thirty.
            return figure.borne_out_by(stated)
        if figure.per and stated.per and min(figure.per, stated.per) < unit_named("week").size:
            # Nobody is paid for every hour of a year.
            written = next(each for each in self.receipt.figures if each.span == stated.span)
            return figure.per == stated.per or math.isclose(figure.value, written.value)
        if figure.comparable(stated) or figure.measure == "ordinal":
            return figure.comparable(stated)
        if stated.ends or not (figure.counted and stated.counted):
            return bool(stated.ends) or figure.counted == stated.counted or self._is_alone(stated)
        return self._is_alone(stated) and _same_digits(figure.value, stated.value)

    def _is_alone(self, stated: Quantity) -> bool:
        """Return whether the claim and the receipt each have just one amount, plainly of the same
        thing.
        """
        if not len(self.claim.amounts) == len(self.receipt.amounts) == 1:
            return False
        # "He was 80" is no count of "3 children".
        is_of_it = not stated.counted or not stated.counted.isdisjoint(self.claim.vocabulary)
        is_plain = is_of_it and self.claim.share_in(self.receipt) == 1
        return is_plain or _same_digits(self.figure.value, stated.value)

    def _dates_the_same_event(self, stated: Quantity) -> bool:
        claim, receipt = self.claim, self.receipt
        if claim.language != receipt.language or receipt.has(receipt.cues.relative_time):
            return False
        ours = set(claim.terms_in(*claim.clause_of(self.figure))) - claim.names
        theirs = set(receipt.terms_in(*receipt.clause_of(stated)))
        return bool(ours) and ours <= theirs and claim.share_in(receipt) == 1

    def _is_opposed(self, stated: Quantity) -> bool:
        """Return whether the receipt puts the same number on the other side of the claim's bound.

        More than 40 is neither less than 40 nor nearly 40.
        """
        figure, receipt = self.figure, self.receipt
        if figure.is_date or not math.isclose(figure.value, stated.value):
            return False
        falls_short = stated.bound == "at_most" or receipt.leads_up_to(stated, receipt.cues.nearly)
        exceeds = stated.bound == "at_least"
        return (figure.bound == "at_least" and falls_short) or (
            figure.bound == "at_most" and exceeds
        )

    def _is_overstated(self, stated: Quantity) -> bool:
        """Return whether the claim states as plain fact what is only a limit, or a range's end."""
        figure, claim, receipt = self.figure, self.claim, self.receipt
        if self._is_opposed(stated):
            return True
        if (
            figure.is_date
            or figure.bound != "exact"
            or figure.ends
            or claim.has(claim.cues.ceiling)
        ):
            return False
        if stated.ends and receipt.has(receipt.cues.span) and not self._has_moved():
            return stated.ends[1] > _WIDE_RANGE * stated.ends[0] > 0
        return receipt.leads_up_to(stated, receipt.cues.only_a_ceiling)

    def _has_moved(self) -> bool:
        receipt, cues = self.receipt, self.receipt.cues
        goes = receipt.has(cues.from_value) and not receipt.has(cues.span)
        return goes or receipt.has(cues.up) or receipt.has(cues.down)

    def _is_within(self, stated: Quantity) -> bool:
        """Return whether the claim's figure lies in a range that the receipt gives, or the other
        way round.
        """
        if (ends := self.figure.ends) and not stated.ends and not stated.is_date:
            return ends[0] <= stated.value <= ends[1] and not self.claim.has(
                self.claim.cues.from_value
            )
        is_a_range = stated.ends and not self.figure.ends and not self._has_moved()
        return bool(
            is_a_range and stated.ends and stated.ends[0] <= self.figure.value <= stated.ends[1]
        )

    def _is_beyond(self, stated: Quantity) -> bool:
        """Return whether the claim's figure meets the receipt's bound, as 50,000 does "more than
        20,000".
        """
        return not self._is_opposed(stated) and stated.borne_out_by(
            replace(self.figure, bound="exact")
        )

    def _is_near(self, stated: Quantity) -> bool:
        """Return whether the claim's figure is close enough to the receipt's to be a fair way of
        saying it.
        """
        figure = self.figure
        if figure.measure != stated.measure:
            return False
        if figure.is_date or figure.measure == "ordinal":
            return not figure.clashes_with(stated)
        if figure.borne_out_by(stated):
            return not self._is_overstated(stated)
        if self._is_within(stated):
            return figure.value not in (stated.ends or ())
        if figure.bound in ("at_least", "at_most"):
            return stated.bound == "about" and math.isclose(
                figure.value, stated.value, rel_tol=_ROUNDING
            )
        if stated.bound in ("at_least", "at_most"):
            return math.isclose(figure.value, stated.value, rel_tol=_ROUNDING)
        is_loose = "about" in (figure.bound, stated.bound) or figure.unit_size != stated.unit_size
        return self._is_rounded(stated) or (is_loose and not figure.clashes_with(stated))

    def _is_rounded(self, stated: Quantity) -> bool:
        apart = abs(self.figure.value - stated.value)
        return not stated.is_date and any(
            apart <= min(each.last_digit / 2, _ROUNDING * abs(each.value))
            or each.borne_out_by(other)
            for each, other in ((self.figure, stated), (stated, self.figure))
            if each.bound in ("exact", "about")
        )

    def _results(self) -> Iterator[float]:
        """Yield the values that a speaker could work out from the receipt's figures: a total, gap,
        share or remainder.
        """
        figure, stated = self.figure, self.stated
        if figure.is_date:
            return
        measure = "percent" if figure.measure == "points" else figure.measure
        parts = [each.value for each in stated if each.measure == measure][:_MOST_PARTS]
        if self._has_moved() or not any(each.ends for each in self.rivals):
            yield from (abs(one - other) for one, other in combinations(parts, 2))
            for count in range(2, len(parts) + 1):
                yield from map(sum, combinations(parts, count))
        if figure.measure == "duration":
            years = [each.value for each in stated if each.measure == YEAR][:_MOST_PARTS]
            yield from (abs(a - b) * unit_named("year").size for a, b in combinations(years, 2))
        amounts = [each for each in self.receipt.amounts if each.value > 0][:_MOST_PARTS]
        for one, other in permutations(amounts, 2):
            if figure.measure == "percent" and one.measure == other.measure:
                ratio = 100 * one.value / other.value
                yield from (ratio, abs(ratio - 100))
            elif one.measure == figure.measure and other.measure in ("percent", "count", "times"):
                factor = other.value / (100 if other.measure == "percent" else 1)
                yield from (one.value * factor, one.value / factor)
        # "40% were against" may be said of "60% were in favour", but not in the same words.
        if figure.measure == "percent" and (
            self.claim.share_in(self.receipt) < 1
            or self.receipt.is_negated
            or are_opposed(self.claim.text, self.receipt.text)
        ):
            yield from (100 - each for each in parts)


def _same_digits(one: float, other: float) -> bool:
    """Return whether two numbers differ only by a power of ten."""
    if one <= 0 or other <= 0:
        return False
    power = math.log10(one / other)
    return math.isclose(power, round(power), abs_tol=1e-9)


def _with_its_words(said: Said, figure: Quantity) -> str:
    """Return a figure as its text writes it, with words such as "more than" and "a year"."""
    start, end = figure.phrase or figure.span
    return said.text[start:end].strip()
