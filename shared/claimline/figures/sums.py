"""Changes, shares and comparisons that a claim states and a quotation's figures work out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from claimline.figures.quantities import Quantity
from claimline.figures.said import Said

_Hedge = Literal["nearly", "roughly", "above", "below"] | None
_HEDGES: tuple[_Hedge, ...] = ("nearly", "roughly", "above", "below")
# As shares of the size claimed. Between the two, the figures decide nothing.
_AGREES: dict[_Hedge, tuple[float, float]] = {
    None: (0.9, 1.1),
    "nearly": (0.8, 1.03),
    "roughly": (0.85, 1.15),
}
_CLASHES_BEYOND = (0.75, 1.25)
_WORDS_TO_THE_SIZE = 7
_TOO_NEAR = 0.02
_LIKELY_YEARS = range(1800, 2101)


class Sum(NamedTuple):
    agrees: bool | None
    """None where the result is too near the claim to refute it, and too far to bear it out."""
    working: str
    claimed: Quantity | None
    """The figure of the claim that it stands for."""
    used: tuple[Quantity, ...]


class _Change(NamedTuple):
    percent: float
    figure: Quantity


def worked_out(claim: Said, receipt: Said) -> Sum | None:
    """Work out the claim's change, share or comparison from the receipt's figures, or return None.

    A result that agrees is preferred.
    """
    sums = [*_changes(claim, receipt), *_shares(claim, receipt), *_comparisons(claim, receipt)]
    return next((each for each in sums if each.agrees), sums[0] if sums else None)


def shown(value: float) -> str:
    """Format a sum's result for readers, to three significant figures or the nearest whole."""
    return f"{value:,.0f}".replace(",", " ") if abs(value) >= 100 else f"{value:.3g}"


def _changes(claim: Said, receipt: Said) -> Iterator[Sum]:
    claimed = list(_stated_changes(claim))
    if len(claimed) != 1:
        return
    (percent, figure), hedge = claimed[0], _hedge(claim, claimed[0].figure)
    stated = list(_stated_changes(receipt))
    for other in stated:
        if other.figure.measure != figure.measure or figure.measure == "times":
            working = f"{receipt.words_of(other.figure)} = {_signed(other.percent)}"
            agrees = _agrees(percent, other.percent, hedge)
            if not agrees and _hedge(receipt, other.figure) in ("above", "below"):
                agrees = None
            yield Sum(agrees, working, figure, (other.figure,))
    if pair := _before_and_after(receipt, [each.figure for each in stated]):
        before, after = pair
        points = replace(after, value=abs(after.value - before.value))
        # People say "by 2 percent" of a rise from 4% to 6%, so that is no false claim.
        if figure.measure == after.measure and figure.borne_out_by(points):
            return
        ratio = after.value / before.value
        change = 100 * (ratio - 1)
        division = f"{receipt.words_of(after)} ÷ {receipt.words_of(before)}"
        working = f"{division} = {shown(ratio)} ({_signed(change)})"
        yield Sum(_agrees(percent, change, hedge), working, figure, pair)


def _signed(percent: float) -> str:
    return f"{'+' if percent >= 0 else '−'}{shown(abs(percent))}%"


def _stated_changes(said: Said) -> Iterator[_Change]:
    cues = said.cues
    for figure in said.amounts:
        if figure.measure == "times" and not _is_compared(said, figure):
            is_a_verb = cues.multiplied.search(said.words_of(figure))
            if is_a_verb or _sign(said, figure) > 0 or _is_set_against_a_year(said, figure):
                yield _Change(100 * (figure.value - 1), figure)
        elif figure.measure == "percent" and not figure.ends and (sign := _sign(said, figure)):
            yield _Change(sign * figure.value, figure)


def _sign(said: Said, figure: Quantity) -> int:
    """Return 1 if the figure is the size of a rise, -1 if of a fall, and otherwise 0."""
    cues = said.cues
    hedged = any(said.leads_up_to(figure, getattr(cues, each)) for each in _HEDGES if each)
    gap = 2 * hedged
    is_a_level = any(said.leads_up_to(figure, cue, gap) for cue in (cues.to_value, cues.from_value))
    # French has one word for "by" and "from", and only a "to" tells them apart.
    is_a_size = said.leads_up_to(figure, cues.by, gap) and not said.follows(
        figure, cues.to_value, 2
    )
    if is_a_level and not is_a_size:
        return 0
    reach = _WORDS_TO_THE_SIZE if said.leads_up_to(figure, cues.by, gap) else gap
    for sign, cue in ((1, cues.up), (-1, cues.down)):
        if said.leads_up_to(figure, cue, reach) or said.follows(figure, cue):
            return sign
    return 0


def _hedge(said: Said, figure: Quantity) -> _Hedge:
    hedges = (each for each in _HEDGES if each)
    return next((h for h in hedges if said.leads_up_to(figure, getattr(said.cues, h), 1)), None)


def _agrees(claimed: float, found: float, hedge: _Hedge) -> bool | None:
    if not claimed:
        return None
    part = found / claimed
    if hedge in ("above", "below"):
        return None if abs(part - 1) < _TOO_NEAR else (part > 1) == (hedge == "above")
    least, most = _AGREES[hedge]
    if least <= part <= most or abs(found - claimed) <= 0.5:
        return True
    return None if _CLASHES_BEYOND[0] <= part <= _CLASHES_BEYOND[1] else False


def _before_and_after(said: Said, changes: list[Quantity]) -> tuple[Quantity, Quantity] | None:
    """Find the earlier and later value in a text such as "rose from 10 to 20", or None unless there
    is one such pair.
    """
    cues = said.cues
    amounts = [each for each in said.amounts if each not in changes]
    if len(amounts) < 2:
        amounts = sorted((*amounts, *_taken_for_years(said)), key=lambda each: each.span)
    pairs = []
    for first, second in pairwise(amounts):
        if first.measure != second.measure or min(first.value, second.value) <= 0:
            continue
        if first.per != second.per and first.per and second.per:
            continue
        years = [_year_of(said, each, amounts) for each in (first, second)]
        if years[0] and years[1] and years[0] != years[1]:
            pairs.append((first, second) if years[0] < years[1] else (second, first))
        elif said.leads_up_to(first, cues.from_value, 2) and said.leads_up_to(
            second, cues.to_value, 2
        ):
            pairs += [] if said.has(cues.span) else [(first, second)]
        elif said.leads_up_to(second, cues.from_value, 2) or (
            said.leads_up_to(second, cues.against_value, 2)
            and (years[1] or said.follows(second, cues.earlier, 3))
        ):
            pairs.append((second, first))
    # A temperature's zero is a convention, so no temperature is twice another.
    return pairs[0] if len(pairs) == 1 and pairs[0][0].measure != "temperature" else None


def _taken_for_years(said: Said) -> list[Quantity]:
    """Return the figures that were read as years but are counts: those of "from 1200 to 2400", not
    "from 2010 to 2020".
    """
    leading = (said.cues.from_value, said.cues.to_value)
    led = [year for year in said.years if any(said.leads_up_to(year, cue) for cue in leading)]
    if len(led) == len(said.years) > 1 and all(each.value in _LIKELY_YEARS for each in led):
        return []
    return [replace(each, measure="count") for each in led]


def _year_of(said: Said, amount: Quantity, amounts: list[Quantity]) -> float | None:
    """Return the year that a text gives for an amount, or None."""
    years = [year for year in said.years if all(year.span != each.span for each in amounts)]
    in_order = sorted((*years, *amounts), key=lambda each: each.span)
    if in_order[::2] == years and in_order[1::2] == amounts:
        return in_order[in_order.index(amount) - 1].value
    later = (each.span[0] for each in amounts if each.span > amount.span)
    end = min(said.clause_of(amount)[1], *later, len(said.text))
    return next((y.value for y in years if amount.span[1] <= y.span[0] < end), None)


def starts_when_claimed(claim: Said, receipt: Said, result: Sum) -> bool:
    """Return whether a sum covers the period that the claim names, and no other."""
    claimed, stated = ({each.value for each in said.years} for said in (claim, receipt))
    stated -= {each.value for each in result.used}
    if any(claim.leads_up_to(year, claim.cues.since) for year in claim.years):
        return bool(stated) and claimed == {min(stated)}
    return claimed == stated


def _shares(claim: Said, receipt: Said) -> Iterator[Sum]:
    changes = [each.figure for each in _stated_changes(claim)]
    claimed = [f for f in claim.amounts if f.measure == "percent" and f not in changes]
    if len(claimed) != 1 or any(each.measure == "percent" for each in receipt.amounts):
        return
    for first, second in pairwise(receipt.amounts):
        between = receipt.text[first.span[1] : second.span[0]].strip()
        whole_is_first = receipt.leads_up_to(first, receipt.cues.the_whole) and between.endswith(
            ","
        )
        part, whole = (second, first) if whole_is_first else (first, second)
        is_a_part = part.measure == whole.measure and 0 < part.value <= whole.value
        if is_a_part and (whole_is_first or receipt.cues.out_of.fullmatch(between)):
            percent, hedge = 100 * part.value / whole.value, _hedge(claim, claimed[0])
            working = f"{receipt.words_of(part)} ÷ {receipt.words_of(whole)} = {shown(percent)}%"
            agrees = _agrees(claimed[0].value, percent, hedge)
            # "A third stayed away" may be said of "600 of the 900 came".
            is_the_rest = _agrees(claimed[0].value, 100 - percent, hedge)
            if agrees is False and is_the_rest and claim.share_in(receipt) < 1:
                agrees = None
            yield Sum(agrees, working, claimed[0], (part, whole))


def _is_set_against_a_year(said: Said, figure: Quantity) -> bool:
    """Return whether a multiple compares with an earlier year, as in "three times higher than in
    2010".
    """
    is_last = bool(said.years) and not said.terms_in(figure.span[1], len(said.text))
    is_set = said.follows(figure, said.cues.than, 4) and not said.has(said.cues.lesser)
    return is_last and is_set and said.years[-1].span > figure.span


def _is_compared(said: Said, figure: Quantity) -> bool:
    if _is_set_against_a_year(said, figure):
        return False
    return not said.cues.multiplied.search(said.words_of(figure)) and said.follows(
        figure, said.cues.than, 4
    )


def _comparisons(claim: Said, receipt: Said) -> Iterator[Sum]:
    """Yield the sum for "A is higher than B" or "A is twice as high as B", given both figures."""
    cues = claim.cues
    than = [*cues.than.finditer(claim.text)]
    multiples = [f for f in claim.amounts if f.measure == "times" and _is_compared(claim, f)]
    more, less = claim.has(cues.greater), claim.has(cues.lesser)
    if not than or claim.amounts != multiples or len(multiples) > 1 or len(receipt.amounts) != 2:
        return
    if (less if multiples else more == less) or claim.language != receipt.language:
        return
    first, second = receipt.amounts
    if first.measure != second.measure or min(first.value, second.value) <= 0:
        return
    cut = than[-1].start()
    left, right = set(claim.terms_in(0, cut)), set(claim.terms_in(cut, len(claim.text)))
    middle = receipt.clause_of(first)[1]
    ours, theirs = (
        set(receipt.terms_in(0, middle)),
        set(receipt.terms_in(middle, len(receipt.text))),
    )
    left, right = left - right, right - left
    if middle > second.span[0] or not left or not right:
        return
    if right <= ours - theirs and left & (theirs - ours):
        first, second = second, first
    elif not (right <= theirs - ours and left & (ours - theirs)):
        return
    ratio = first.value / second.value
    a, b = receipt.words_of(first), receipt.words_of(second)
    if multiples:
        figure = multiples[0]
        agrees = _agrees(100 * figure.value, 100 * ratio, _hedge(claim, figure))
        yield Sum(agrees, f"{a} ÷ {b} = {shown(ratio)}", figure, (first, second))
    elif ratio != 1:
        yield Sum(
            (ratio > 1) == more, f"{a} {'>' if ratio > 1 else '<'} {b}", None, (first, second)
        )
