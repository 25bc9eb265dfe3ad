"""Whether a claim is about a state that changes, and which years a quotation speaks of."""

import re
from collections.abc import Iterator

from claimline.figures.said import Said
from claimline.figures.units import CURRENCIES

_WORDS_OF_AN_OPENING = 2


def is_a_changing_state(claim: Said) -> bool:
    """Return whether a claim gives, in the present tense, something that changes: an office, count,
    price or record.
    """
    return any(_changes(claim, verb) for verb in _verbs_in_the_present(claim))


def _verbs_in_the_present(claim: Said) -> Iterator[re.Match[str]]:
    cues = claim.cues
    for verb in cues.present.finditer(claim.text):
        start, _ = claim.clause_around(*verb.span())
        # "Lives" is no verb in "it claimed 40 lives".
        if cues.to_be.fullmatch(verb.group()) or not cues.past.search(
            claim.text, start, verb.start()
        ):
            yield verb


def _changes(claim: Said, verb: re.Match[str]) -> bool:
    cues = claim.cues
    start, end = claim.clause_around(*verb.span())
    # "Is the town where 300 people died" says nothing of how things stand.
    past = cues.past.search(claim.text, verb.end(), end)
    is_an_aside = past and len(claim.text[verb.end() : past.start()].split()) > _WORDS_OF_AN_OPENING
    clause = claim.text[start:end]
    if _names_its_year(claim, verb.start()) or (is_an_aside and not cues.since.search(clause)):
        return False
    amounts = [each for each in claim.amounts if start <= each.span[0] < end]
    measures = {each.measure for each in amounts}
    is_of_a_count = cues.changing_count.search(clause) is not None
    is_a_body = cues.institution.search(claim.text, 0, verb.start()) is not None
    is_a_share = is_of_a_count or claim.has(cues.changing_share)
    return (
        ("count" in measures and (is_of_a_count or is_a_body) and not claim.has(cues.any_one))
        or not measures.isdisjoint(CURRENCIES)
        or ("percent" in measures and is_a_share)
        or bool(cues.now.search(clause))
        or _is_an_office(claim, verb, (start, end))
        or bool(cues.superlative.search(clause) and not claim.has(cues.lasting))
    )


def _is_an_office(claim: Said, verb: re.Match[str], clause: tuple[int, int]) -> bool:
    """Return whether a clause says who holds an office, as "is the mayor" does and "is the son of a
    mayor" does not.
    """
    cues, text = claim.cues, claim.text
    if held := cues.office.search(text, verb.start(), clause[1]):
        return not cues.of.search(text, verb.end(), held.start())
    names_someone = text[verb.end() :].lstrip()[:1].isupper()
    return names_someone and bool(cues.office.search(text, clause[0], verb.start()))


def _names_its_year(claim: Said, verb: int) -> bool:
    """Return whether a claim names the year that its present tense is about.

    The year of "in 2009 it has" dates the state. That of "founded in 1920" does not.
    """
    for year in claim.years:
        opens = len(claim.text[: year.span[0]].split()) <= _WORDS_OF_AN_OPENING
        is_in_its_clause = claim.clause_of(year)[0] <= verb < year.span[0]
        if (opens or is_in_its_clause) and not claim.leads_up_to(year, claim.cues.since):
            return True
    return False


def speaks_of(receipt: Said, year: int, written: int) -> bool:
    """Return whether a quotation from the year `written` says how things stood in `year`."""
    for each in receipt.years:
        first, last = each.ends or each.period or (each.value, each.value)
        if receipt.leads_up_to(each, receipt.cues.since):
            last = written
        if first <= year <= last and year <= written:
            return True
    return False


def is_a_forecast(claim: Said, receipt: Said, written: int) -> bool:
    """Return whether a quotation was written before the past event that the claim dates, and so
    only predicts it.
    """
    years = [each.value for each in (*claim.years, *receipt.years)]
    is_past = not claim.has(claim.cues.unasserted) and not any(_verbs_in_the_present(claim))
    return bool(is_past and claim.years and receipt.years) and min(years) > written
