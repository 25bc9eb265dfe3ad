"""The stance of each page on a claim: the model reads a passage, and code may only take it away."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from claimline.engines.local.claims import wording
from claimline.engines.local.claims.corrections import corrected
from claimline.engines.local.claims.sentences import has_a_verb, has_no_subject
from claimline.engines.local.judge import vetoes
from claimline.engines.local.judge.calibration import is_sure
from claimline.engines.local.judge.cues import is_measured
from claimline.engines.local.judge.features import features
from claimline.engines.local.judge.pages import Claim, Models, Page, Sentences
from claimline.engines.local.judge.reading import Reading
from claimline.engines.local.judge.roles import are_swapped
from claimline.engines.local.judge.subject import Fit, are_rivals, names_of
from claimline.engines.local.judge.voice import refuted, why_not_asserted
from claimline.engines.local.tagging import with_capitals
from claimline.evidence.ranking import Text
from claimline.language import detect
from claimline.language.terms import terms
from claimline.method.constants import MAX_NEAREST
from claimline.method.report.source import Stance
from claimline.ports.budget import Budget
from claimline.ports.engine import Declined, Finding, JudgeRequest, NumberedDocument, Outcome

_OPPOSITE: dict[Stance, Stance] = {"supports": "contradicts", "contradicts": "supports"}
_FEWEST_TERMS = 2
_THE_SAME_THESIS = 0.95
# The entailment model is nearly all of a check's time.
_MOST_PAGES = 4
_RERANKED_TO_CHOOSE = 4
# In the reranker's log-odds. The model finds conflict between texts that share no topic.
_UNRELATED, _A_SECOND_SOURCE = -7.0, 0.0
# How far behind the best page another may be, in the share of the context that it holds.
_FITS_AS_WELL = 0.15


class _Result(NamedTuple):
    page: Page
    outcome: Outcome
    receipt: Sentences = ()
    """The sentences that moved the model, whether or not they were let stand."""


def judge(case: JudgeRequest, models: Models, budget: Budget) -> tuple[Finding, ...]:
    """Return a finding for each document, the one that bears most on the claim first."""
    language = case.language or detect(case.claim, "en") or "en"
    said = corrected(with_capitals(case.claim, language), language) or ""
    text = wording.tidy(said, language)
    rejected = wording.rebutted_thesis(text, language)
    claim = Claim(wording.as_sentence(rejected or text), language, case.context)
    if not is_measured(language):
        return tuple(
            _unread(each, "unmeasured_language").but(nearest=None) for each in case.exhibits
        )
    if not claim.context and has_no_subject(claim.text, language):
        return tuple(_unread(each, "unknown_subject") for each in case.exhibits)
    if len(claim.terms) + len(claim.figures) < _FEWEST_TERMS - bool(claim.context):
        return tuple(_unread(each, None) for each in case.exhibits)
    pages = [_page(claim, models, document) for document in case.exhibits]
    may_judge = has_a_verb(claim.text, language)
    results = []
    for fit, outcome in _in_order(pages):
        budget.timeout()
        is_read = outcome is None and may_judge and is_measured(fit.page.language)
        results.append(_read(fit) if is_read else _Result(fit.page, outcome or "unsure"))
    declined: Declined | None = "unknown_subject" if _look_alikes_disagree(results) else None
    return tuple(_finding(each, declined, is_rebuttal=rejected is not None) for each in results)


def _unread(document: NumberedDocument, why: Declined | None) -> Finding:
    return Finding(number=document.number, stance=None, declined=why, nearest=())


def _page(claim: Claim, models: Models, document: NumberedDocument) -> Page:
    body = document.text or "\n".join(document.excerpts)
    language = document.language or detect(body, claim.language) or claim.language
    return Page(
        claim, models, document.number, document.title, body, language, document.fact_checker
    )


def _in_order(pages: Sequence[Page]) -> list[tuple[Fit, Outcome | None]]:
    """Return the pages, the likeliest first, each with the reason for not reading it, if any."""
    fits = [Fit(page) for page in pages]
    others = [fit for fit in fits if fit.is_another_subject]
    fits = [fit for fit in fits if fit not in others]
    relevance = _relevance([fit.page for fit in fits])
    followed = [fit.context_share for fit in fits if fit.follows_the_context]

    def strays(fit: Fit) -> bool:
        """Return whether another page follows the context far better, and this is not the subject's
        own.
        """
        if not followed or fit.is_titled_for_it:
            return False
        return not fit.follows_the_context or fit.context_share < max(followed) - _FITS_AS_WELL

    fits.sort(key=lambda fit: (strays(fit), not fit.is_its_page, -relevance[fit.page]))
    ordered: list[tuple[Fit, Outcome | None]] = []
    for place, fit in enumerate(fits):
        fit.is_first = not place
        least = _A_SECOND_SOURCE if place else _UNRELATED
        bears = relevance[fit.page] > least or (fit.is_its_page and not place)
        if strays(fit) and not fit.names:
            ordered.append((fit, "another_subject"))
        else:
            ordered.append((fit, None if bears and place < _MOST_PAGES else "not_read"))
    return [*ordered, *((fit, "another_subject") for fit in others)]


def _relevance(pages: Sequence[Page]) -> dict[Page, float]:
    """Return how much each page's best sentence bears on the claim."""
    best = dict.fromkeys(pages, 2 * _UNRELATED)
    for english in {page.english for page in pages}:
        alike = [page for page in pages if page.english == english]
        texts = [Text(page.headline, page.body) for page in alike]
        claim, ranker = alike[0].claim.text, alike[0].models.ranker
        for each in ranker.rank(claim, texts, english=english, reranked=_RERANKED_TO_CHOOSE):
            page = alike[each.document]
            best[page] = max(best[page], each.relevance)
    return best


def _read(fit: Fit) -> _Result:
    page, reading = fit.page, Reading(fit.page)
    if denial := _denial(fit):
        return _Result(page, "contradicts", denial)
    if not page.best or not reading.receipt:
        return _Result(page, "unsure")
    outcome = outcome_of(reading, fit)
    return _Result(page, outcome, reading.shown if outcome in _OPPOSITE else reading.receipt)


def _denial(fit: Fit) -> Sentences:
    """Return the sentences that quote the claim and call it false, if the page has any."""
    page, claim = fit.page, fit.page.claim
    for thesis, sentences in filter(None, (refuted(page, place) for place in page.best)):
        said = Claim(thesis, page.language)
        if (
            fit.speaks_of_a_rival(sentences)
            or why_not_asserted(page, sentences[0]) == "instruction"
        ):
            continue
        if page.english and are_swapped(claim.text, thesis, claim.language):
            continue
        # A claim is false if something that follows from it is.
        is_borne_out = all(any(map(f.borne_out_by, claim.figures)) for f in said.figures)
        if is_borne_out and page.infer(claim.text, thesis).entailment >= _THE_SAME_THESIS:
            return sentences
    return ()


def outcome_of(reading: Reading, fit: Fit) -> Outcome:
    """Return the side that a reading with a receipt takes, or why it takes none."""
    if veto := next(vetoes.against(reading, fit), None):
        return veto
    return reading.side if is_sure(reading, features(reading, fit)) else "unsure"


def _look_alikes_disagree(results: Sequence[_Result]) -> bool:
    """Return whether two pages take opposite sides, and are on two things of one kind or name."""
    taken = [each for each in results if each.outcome in _OPPOSITE]
    return any(
        one.outcome != other.outcome and _are_look_alikes(one.page, other.page)
        for one, other in combinations(taken, 2)
    )


def _are_look_alikes(one: Page, other: Page) -> bool:
    names = [names_of(page.headline, page.language)[:1] for page in (one, other)]
    # "Georgia (country)" and "Georgia (state)".
    topics = [page.headline.partition("(") for page in (one, other)]
    if topics[0][0] == topics[1][0] and topics[0][2] != topics[1][2]:
        return True
    return all(names) and are_rivals(names[0][0], names[1][0])


def _finding(result: _Result, declined: Declined | None, *, is_rebuttal: bool) -> Finding:
    page, outcome, receipt = result
    finding = Finding(
        number=page.number,
        stance=None,
        outcome=outcome,
        nearest=() if _is_beside_the_point(result) else _nearest(page, receipt),
        declined=declined,
    )
    if declined or not (outcome == "supports" or outcome == "contradicts"):
        return finding
    quote, *also = page.quotations(receipt)
    return finding.but(
        stance=_OPPOSITE[outcome] if is_rebuttal else outcome,
        quote=quote,
        also=tuple(also),
    )


def _is_beside_the_point(result: _Result) -> bool:
    is_elsewhere = result.outcome == "another_subject" and not Fit(result.page).is_titled_for_it
    return is_elsewhere or result.outcome == "not_read"


def _nearest(page: Page, receipt: Sentences) -> tuple[str, ...]:
    """Return the sentences to show if the claim stays grey: first those that moved the model."""
    is_its_page = Fit(page).is_its_page
    near = [each.sentence for each in page.ranked if each.near]
    # On its own page, a paraphrase may share no word with the sentence that decides it.
    best = (place for place in page.best[: MAX_NEAREST * is_its_page] if _says_enough(page, place))
    places = dict.fromkeys((*receipt[:1], *near, *best))
    fair = (place for place in places if not why_not_asserted(page, place))
    return tuple(map(page.sentence, fair))[:MAX_NEAREST]


def _says_enough(page: Page, place: int) -> bool:
    said = terms(page.sentence(place), page.language)
    return len(said) > _FEWEST_TERMS or not set(said).isdisjoint(page.claim.terms)
