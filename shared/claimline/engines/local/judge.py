"""The stance of an exhibit on a claim. The model proposes, and the guards must all agree."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, Protocol

from claimline.engines.local import guards, voice, wording
from claimline.engines.local.clauses import parts_of
from claimline.engines.local.corrections import corrected
from claimline.engines.local.language import foreign_language
from claimline.engines.local.nli import Inference
from claimline.engines.local.quantities import reworded
from claimline.engines.local.quotations import Quotation, quotations
from claimline.engines.local.roles import are_swapped
from claimline.engines.local.terms import share, terms
from claimline.engines.local.thesis import Thesis
from claimline.method.source import Stance
from claimline.ports.budget import Budget
from claimline.ports.engine import Finding, JudgeRequest, NumberedDocument

_SURE = 0.9
# The fewer of the claim's words a quotation has, or the more sentences, the more the model
# fills in from what it already believes, and the surer it has to be.
_SURE_ACROSS_SENTENCES = 0.96
_SURE_OF_A_PARAPHRASE = 0.98
_PARAPHRASE_SHARE = 0.6
_LIKELY = 0.5
_SURE_BOTH_WAYS = 0.99
_READINGS_PER_EXHIBIT = 2
_SHARE_OF_A_MYTH = 0.6
_OPPOSITE: dict[Stance, Stance] = {"supports": "contradicts", "contradicts": "supports"}

_Reading = tuple[Stance, str]


class _Lead(NamedTuple):
    """A quotation that is worth the model's time, and what the guards allow it to show."""

    quotation: Quotation
    may_support: bool
    may_contradict: bool
    may_affirm: bool
    may_clash: bool

    @property
    def may_oppose(self) -> bool:
        return self.may_contradict or self.may_affirm or self.may_clash


class Reader(Protocol):
    def infer(self, premise: str, hypothesis: str) -> Inference: ...


def judge(case: JudgeRequest, model: Reader, budget: Budget) -> tuple[Finding, ...]:
    claim = wording.tidy(corrected(case.claim) or "")
    rejected = wording.rebutted_thesis(claim)
    thesis = Thesis.of(wording.as_sentence(rejected or claim), case)
    if not _can_be_judged(thesis) or foreign_language(case.claim):
        return tuple(Finding(number=exhibit.number, stance=None) for exhibit in case.exhibits)
    parts = [Thesis.of(part, case) for part in parts_of(thesis.text)]
    return tuple(
        _finding(
            exhibit,
            [*_readings(thesis, exhibit, model, budget), *_myths(thesis, exhibit, model, budget)]
            or _against_a_part(parts, exhibit, model, budget),
            is_rebuttal=rejected is not None,
        )
        for exhibit in case.exhibits
    )


def _against_a_part(
    parts: list[Thesis], exhibit: NumberedDocument, model: Reader, budget: Budget
) -> list[_Reading]:
    """One false part makes the claim false, though one true part does not make it true."""
    for part in filter(_can_be_judged, parts):
        readings = list(_readings(part, exhibit, model, budget))
        if {stance for stance, _ in readings} == {"contradicts"}:
            return readings
    return []


def _can_be_judged(thesis: Thesis) -> bool:
    return len(thesis.terms) >= 2 and wording.stands_alone(thesis.text)


def _finding(exhibit: NumberedDocument, readings: list[_Reading], *, is_rebuttal: bool) -> Finding:
    # A page that seems to say both has been misread at least once.
    if len({stance for stance, _ in readings}) != 1:
        return Finding(number=exhibit.number, stance=None)
    stance, quote = readings[0]
    return Finding(
        number=exhibit.number,
        stance=_OPPOSITE[stance] if is_rebuttal else stance,
        quote=quote,
        note=f"{exhibit.publisher or 'The source'} states: {' '.join(quote.split())}",
    )


def _readings(
    thesis: Thesis, exhibit: NumberedDocument, model: Reader, budget: Budget
) -> Iterator[_Reading]:
    """Only the words of the receipt are read, so the receipt is what earned the stance."""
    # Each side has its own turns, or near misses for one would crowd out the other.
    to_support = to_oppose = _READINGS_PER_EXHIBIT
    for lead in _leads(thesis, exhibit):
        if not ((lead.may_support and to_support > 0) or (lead.may_oppose and to_oppose > 0)):
            continue
        to_support -= lead.may_support
        to_oppose -= lead.may_oppose
        budget.timeout()
        if stance := _stance(thesis, lead, model):
            to_support = 0 if stance == "supports" else to_support
            yield stance, lead.quotation.text


def _leads(thesis: Thesis, exhibit: NumberedDocument) -> Iterator[_Lead]:
    # A source that agrees in every detail means the same thing; one that differs may not.
    refutable = not thesis.leaves_open_which
    for quotation in quotations(thesis.text, exhibit.excerpts):
        lead = _Lead(
            quotation,
            guards.could_support(thesis, quotation, exhibit.title),
            refutable and guards.could_contradict(thesis, quotation, exhibit.date),
            refutable and guards.could_affirm_what_is_denied(thesis, quotation),
            refutable and guards.could_clash(thesis, quotation),
        )
        if (
            (lead.may_support or lead.may_oppose)
            and voice.is_asserted(quotation, thesis.text, fact_checker=exhibit.fact_checker)
            and not are_swapped(thesis.text, quotation.text)
            and not foreign_language(quotation.text)
        ):
            yield lead


def _stance(thesis: Thesis, lead: _Lead, model: Reader) -> Stance | None:
    text = lead.quotation.text
    inference = model.infer(text, reworded(thesis.text, text))
    if lead.may_support and inference.entailment >= _needed_to_support(thesis, lead.quotation):
        return "supports"
    if inference.contradiction < _SURE:
        return None
    if lead.may_contradict:
        return "contradicts"
    if lead.may_affirm and model.infer(text, thesis.affirmed or "").entailment >= _LIKELY:
        return "contradicts"
    # A real conflict holds whichever text is read first; a change of topic seldom does.
    if (
        lead.may_clash
        and inference.contradiction >= _SURE_BOTH_WAYS
        and model.infer(thesis.text, text).contradiction >= _SURE
    ):
        return "contradicts"
    return None


def _needed_to_support(thesis: Thesis, quotation: Quotation) -> float:
    if share(thesis.terms, quotation.shared) < _PARAPHRASE_SHARE:
        return _SURE_OF_A_PARAPHRASE
    return _SURE if len(quotation.sentences) == 1 else _SURE_ACROSS_SENTENCES


def _myths(
    thesis: Thesis, exhibit: NumberedDocument, model: Reader, budget: Budget
) -> Iterator[_Reading]:
    """A page that calls something false contradicts any claim that says as much."""
    alike = (
        (myth, quote)
        for excerpt in exhibit.excerpts
        for myth, quote in voice.refutations(excerpt)
        if share(thesis.terms, set(terms(myth))) >= _SHARE_OF_A_MYTH
        and set(thesis.subject) <= set(terms(myth))
        and not are_swapped(thesis.text, myth)
    )
    for myth, quote in islice(alike, _READINGS_PER_EXHIBIT):
        budget.timeout()
        if model.infer(thesis.text, myth).entailment >= _SURE:
            yield "contradicts", quote
