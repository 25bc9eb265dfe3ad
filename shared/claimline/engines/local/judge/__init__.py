"""The stance of each document on a claim. Calibrated scores decide, and code may veto."""

from collections.abc import Mapping

from claimline.engines.local import wording
from claimline.engines.local.clauses import parts_of
from claimline.engines.local.corrections import corrected
from claimline.engines.local.judge.cues import is_measured
from claimline.engines.local.judge.deciding import Reading, read, refutations
from claimline.engines.local.judge.scores import Models
from claimline.engines.local.judge.sentences import Sentence, read_claim
from claimline.language import detect
from claimline.method.source import Stance
from claimline.ports.budget import Budget
from claimline.ports.engine import Considered, Declined, Finding, JudgeRequest, NumberedDocument

_OPPOSITE: dict[Stance, Stance] = {"supports": "contradicts", "contradicts": "supports"}
_FEWEST_TERMS = 2


def judge(case: JudgeRequest, models: Mapping[str, Models], budget: Budget) -> tuple[Finding, ...]:
    language = case.language or detect(case.claim, "en") or "en"
    if not is_measured(language):
        return _declined(case, "unmeasured_language")
    text = wording.tidy(corrected(case.claim, language) or "", language)
    rejected = wording.rebutted_thesis(text, language)
    claim = read_claim(wording.as_sentence(rejected or text), language)
    if claim.unknown_subject:
        return _declined(case, "unknown_subject")
    if len(claim.terms) + len(claim.figures) < _FEWEST_TERMS:
        return _declined(case, None)
    readings = read(claim, case, models, budget) + refutations(claim, case, models, budget)
    if not any(each.stance for each in readings):
        readings += _against_a_part(claim, case, models, budget)
    return tuple(
        _finding(document, readings, is_rebuttal=rejected is not None) for document in case.exhibits
    )


def _declined(case: JudgeRequest, why: Declined | None) -> tuple[Finding, ...]:
    return tuple(Finding(number=each.number, stance=None, declined=why) for each in case.exhibits)


def _against_a_part(
    claim: Sentence, case: JudgeRequest, models: Mapping[str, Models], budget: Budget
) -> list[Reading]:
    """One false part makes the claim false, though one true part does not make it true."""
    for part in parts_of(claim.text) if claim.language == "en" else ():
        readings = read(read_claim(part, claim.language), case, models, budget)
        taken = [each for each in readings if each.stance]
        if {each.stance for each in taken} == {"contradicts"}:
            return taken
    return []


def _finding(document: NumberedDocument, readings: list[Reading], *, is_rebuttal: bool) -> Finding:
    own = [each for each in readings if each.document == document.number]
    considered = tuple(Considered(sentence=each.sentence, outcome=each.outcome) for each in own)
    stances = {each.stance for each in own if each.stance}
    # A page that seems to say both has been misread at least once.
    if len(stances) != 1:
        return Finding(number=document.number, stance=None, considered=considered)
    (stance,) = stances
    quote = next(each.receipt for each in own if each.stance)
    return Finding(
        number=document.number,
        stance=_OPPOSITE[stance] if is_rebuttal else stance,
        quote=quote,
        note=f"{document.publisher or 'The source'} states: {' '.join(quote.split())}",
        considered=considered,
    )
