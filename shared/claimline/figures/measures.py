"""Whether a quotation measures something else than its claim: deficit for debt, rats for people."""

from collections.abc import Iterator

from claimline.figures.quantities import Quantity
from claimline.figures.said import Said
from claimline.language.cues import Cue
from claimline.language.terms import terms


def other_measure(claim: Said, receipt: Said, *, supports: bool) -> str | None:
    """Return the receipt's word for what it measures, if that is not what the claim measures."""
    # "It was the deficit that fell, not the debt" refutes the claim by naming the other measure.
    refutes = receipt.is_negated or receipt.has(receipt.cues.contrast)
    if claim.language != receipt.language or claim.is_negated or (refutes and not supports):
        return None
    found = (
        *_animals(claim, receipt),
        *_rates(claim, receipt, supports),
        *_rivals(claim, receipt, supports),
    )
    return found[0] if found else None


def are_of_two_measures(claim: Said, ours: str, theirs: str) -> bool:
    """Return whether a claim's clause and a receipt's name different look-alike measures, such as
    debt and deficit.
    """
    named = (
        [{cue for cue in group if cue.search(text)} for text in (ours, theirs)]
        for group in claim.cues.measures
    )
    return any(one and other and one.isdisjoint(other) for one, other in named)


def _animals(claim: Said, receipt: Said) -> Iterator[str]:
    cues = claim.cues
    if (found := cues.animals.search(receipt.text)) and not receipt.has(cues.people):
        kind = terms(found.group(), claim.language)[-1]
        speaks_of_them = claim.has(cues.animals) or kind in claim.vocabulary
        if not speaks_of_them and not claim.has(cues.any_animal):
            yield found.group()


def _rates(claim: Said, receipt: Said, supports: bool) -> Iterator[str]:
    """Yield the receipt's words where one text is about a level and the other about its rate of
    change.

    A price that rises more slowly has not fallen.
    """
    cues = claim.cues
    claimed, stated = (cues.rate_of_change.search(each.text) for each in (claim, receipt))
    rises = claim.has(cues.up)
    if stated and not claimed:
        word = stated.group()
        after = receipt.text[stated.end() : receipt.clause_around(*stated.span())[1]]
        # "Growth fell to -2%" is a fall of the thing itself.
        if any(each.value < 0 for each in receipt.amounts):
            return
        slows = len(cues.down.findall(receipt.text)) == 1 and cues.down.search(after)
        if not supports:
            yield from [word] if slows and rises and not claim.amounts else []
        elif claim.has(cues.down):
            yield from [word] if slows else []
        elif not rises and _is_only_of_the_rate(claim, receipt, stated.start()):
            has_doubled = claim.has(cues.multiplied) and cues.multiplied.search(after)
            is_ranked = claim.has(cues.superlative) and not claim.has(cues.moving)
            yield from [word] if has_doubled or is_ranked else []
    elif claimed and not stated and not receipt.amounts:
        moves = (cues.down if supports else cues.up).search(receipt.text)
        if moves and claim.has(cues.down) and _is_only_of_the_rate(receipt, claim, claimed.start()):
            yield moves.group()


def _is_only_of_the_rate(level: Said, rate: Said, place: int) -> bool:
    """Return whether one text speaks of a level, such as "rent", and the other only of its rate,
    "rent growth".
    """
    last = terms(" ".join(rate.text[:place].split()[-1:]), rate.language)
    elsewhere = terms(rate.text[place:], rate.language)
    return bool(last) and last[0] in level.vocabulary and last[0] not in elsewhere


def _rivals(claim: Said, receipt: Said, supports: bool) -> Iterator[str]:
    cues = claim.cues
    moves = (cues.up, cues.down, cues.superlative)
    is_alike = any(claim.has(cue) and receipt.has(cue) for cue in moves)
    for group in cues.measures:
        ours = [cue for cue in group if claim.has(cue)]
        if len(ours) != 1:
            continue
        rest = set(terms(ours[0].sub("", claim.text), claim.language))
        is_all_else_the_same = len(rest) > 1 and rest <= receipt.vocabulary
        others = [cue for cue in group if cue is not ours[0]]
        holders = [_holders(figure, receipt) for figure in claim.amounts if supports]
        # "Revenue was 5 million and profit 2 million" has both words, and one has the figure.
        for texts in [each for each in holders if each] or [[receipt.text]]:
            found = [_only(others, ours[0], text) for text in texts]
            word = found[0] if all(found) else None
            if word and (
                claim.amounts or is_all_else_the_same or (is_alike and _moves(receipt, word, moves))
            ):
                yield word


def _moves(receipt: Said, measure: str, cues: tuple[Cue, ...]) -> bool:
    """Return whether the receipt's clause that names a measure also has one of these words for
    change.
    """
    at = receipt.text.index(measure)
    start, end = receipt.clause_around(at, at + len(measure))
    return any(cue.search(receipt.text, start, end) for cue in cues)


def _holders(figure: Quantity, receipt: Said) -> list[str]:
    """Return the receipt's clauses that confirm a figure, but only if another clause has a
    different figure of its kind.
    """
    alike = [each for each in receipt.amounts if each.measure == figure.measure]
    holding = [receipt.clause(each) for each in alike if figure.borne_out_by(each)]
    return holding if any(receipt.clause(each) not in holding for each in alike) else []


def _only(others: list[Cue], ours: Cue, text: str) -> str | None:
    found = next(filter(None, (cue.search(text) for cue in others)), None)
    return found.group() if found and not ours.search(text) else None
