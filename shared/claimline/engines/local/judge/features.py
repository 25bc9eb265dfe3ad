"""What the fitted score is told of one reading."""

import math

from claimline.engines.local.judge.reading import Reading
from claimline.engines.local.judge.subject import Fit
from claimline.language.cues import cues
from claimline.language.terms import share, terms

_CERTAIN = 0.9995
_TOP, _ON_THE_TOPIC = 8, 0.4
_LEAST_RELEVANCE = -10.0


def features(reading: Reading, fit: Fit) -> dict[str, float]:
    """Compute the inputs of the fitted score: the model's answers, and how closely the receipt and
    its page match the claim.
    """
    page, claim, receipt = reading.page, reading.page.claim, reading.receipt
    said = page.joined(receipt)
    ranks = [each for each in page.ranked if each.sentence in receipt]
    stated = terms(said, page.language)
    denials = [bool(cues(claim.language).negation.search(claim.text))]
    denials += [bool(cues(page.language).negation.search(said))]
    missing = share(claim.terms, {*stated, *terms(page.headline, page.language)})
    found = {
        "constant": 1,
        "passage": _log_odds(reading.sureness(reading.passage)),
        "receipt": _log_odds(reading.sureness(reading.of(receipt))),
        "sentences": len(receipt) - 1,
        "relevance": max(_LEAST_RELEVANCE, *(each.relevance for each in ranks)),
        "similarity": max(each.similarity for each in ranks),
        "sentences_on_it": sum(each.similarity > _ON_THE_TOPIC for each in page.ranked[:_TOP]),
        "behind_the_best": page.best.index(receipt[0]) > 0,
        "shared_words": missing,
        "words_on_the_page": share(claim.terms, page.terms),
        "receipt_share": share(stated, set(claim.terms)),
        "claim_length": math.log(1 + len(claim.terms)),
        "missing_names": len(fit.missing_names(receipt)),
        "names_off_the_page": len(fit.names_off_the_page),
        "general_claim": not fit.names,
        "titled_for_it": fit.is_titled_for_it,
        "follows_the_context": fit.follows_the_context,
        "figures_agree": bool(claim.figures) and not reading.unmet,
        "figures_unmet": bool(reading.unmet),
        "a_later_page": not fit.is_first,
        "one_denies": denials[0] != denials[1],
    }
    if reading.side == "contradicts":
        found["backwards"] = _log_odds(reading.backwards(receipt))
        found["shares_differ"] = any(each.measure == "percent" for each in reading.unmet)
        found["mended"] = reading.mended if reading.clashes else 0
    return found


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _CERTAIN), _CERTAIN)
    return math.log(probability / (1 - probability))
