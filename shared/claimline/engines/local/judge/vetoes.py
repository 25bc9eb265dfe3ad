"""Where code overrules the model. Each veto answers a fault that the model is known to have."""

from collections.abc import Iterator

from claimline.engines.local import talk
from claimline.engines.local.claims.sentences import common_subject
from claimline.engines.local.judge.cues import cue
from claimline.engines.local.judge.reading import Reading
from claimline.engines.local.judge.roles import are_swapped
from claimline.engines.local.judge.subject import Fit
from claimline.engines.local.judge.voice import debunks, is_attributed, why_not_asserted
from claimline.engines.local.tagging import is_rare
from claimline.figures.quantities import quantities
from claimline.language.cues import cues
from claimline.language.terms import share, terms
from claimline.ports.engine import Veto

_SAYS_THE_SAME = 0.5


def against(reading: Reading, fit: Fit) -> Iterator[Veto]:
    """Yield each reason to overrule the model's stance on a page, the cheapest to find first."""
    page, claim = reading.page, reading.page.claim
    for place in reading.receipt:
        veto = why_not_asserted(page, place)
        if veto and not (veto == "hearsay" and _rejects(reading, place)):
            yield veto
        if not veto and is_attributed(fit, place):
            yield "attributed"
    if fit.speaks_of_a_rival(reading.receipt):
        yield "another_subject"
    said = page.joined(reading.receipt)
    if claim.language == page.language and are_swapped(claim.text, said, claim.language):
        yield "swapped_roles"
    compared = [f for f in reading.unmet if any(map(f.comparable, reading.figures))]
    if reading.side == "supports":
        yield from _against_support(reading, figures_differ=bool(compared))
        return
    # Two roundings of one figure.
    if compared and not reading.clashes:
        yield "figures"
    # The model learned that two different scenes contradict each other. Two facts need not.
    if not fit.follows_the_context:
        if _is_of_a_neighbour(reading, fit):
            yield "another_subject"
        if _is_of_another_occasion(reading):
            yield "another_occasion"


def _against_support(reading: Reading, *, figures_differ: bool) -> Iterator[Veto]:
    if debunks(reading.page):
        yield "hearsay"
    if _is_only_intended(reading):
        yield "another_occasion"
    # The model takes "about right" for right.
    if figures_differ or _says_both(reading):
        yield "figures"


def _rejects(reading: Reading, place: int) -> bool:
    """Return whether a sentence reports the claim in order to call it false."""
    page, claim = reading.page, reading.page.claim
    # A myth about another figure, or one that the claim itself denies, is not the claim.
    if reading.side == "supports" or reading.clashes:
        return False
    if cues(claim.language).negation.search(claim.text):
        return False
    sentence = page.sentence(place)
    return "?" not in sentence and bool(cue(page.language, "rejected").search(sentence))


def _is_only_intended(reading: Reading) -> bool:
    """Return whether the receipt only says that someone means to do what the claim says is done."""
    page, claim = reading.page, reading.page.claim
    if cue(claim.language, "intends").search(claim.text):
        return False
    intends, said = cue(page.language, "intends"), page.joined(reading.receipt)
    intended = set(terms(" ".join(intends.findall(said)), page.language))
    done = set(terms(intends.sub("", said), page.language))
    stated = terms(cue(claim.language, "not_yet_done").sub("", claim.text), claim.language)
    return not (intended - done).isdisjoint(stated)


def _says_both(reading: Reading) -> bool:
    """Return whether another of the page's best sentences repeats the claim with a
    clashing figure.
    """
    page, claim = reading.page, reading.page.claim
    for sentence in map(page.sentence, set(page.best) - set(reading.receipt)):
        stated = quantities(sentence, page.language)
        if set(terms(sentence, page.language)) == set(claim.terms) and any(
            ours.clashes_with(theirs) for ours in claim.figures for theirs in stated
        ):
            return True
    return False


def _is_of_a_neighbour(reading: Reading, fit: Fit) -> bool:
    """Return whether the receipt may be about something related to the claim's subject, such as one
    town of a country.
    """
    page, claim = reading.page, reading.page.claim
    said = page.joined(reading.receipt)
    if not fit.names:
        # What falls in one town may be rising overall.
        return bool(cue(page.language, "in_one_place").search(said))
    # Someone can be a professor of two things, and so can two people of one name.
    both = (
        cue(claim.language, "is_one_of").search(claim.text),
        cue(page.language, "is_one_of").search(said),
    )
    if all(both) and not (fit.is_titled_for_it or reading.clashes):
        return True
    # The model knows that Liverpool is in England, but not where a village lies.
    places = cue(claim.language, "in_one_place").findall(claim.text)
    unheard_of = (
        each for each in places if each not in page.body and is_rare(each, claim.language)
    )
    if any(unheard_of) and cue(page.language, "in_one_place").search(said):
        return True
    # "The old Orrin Dam" and "northern Vell".
    for which, name in cue(page.language, "one_of_its_kind").findall(said):
        if which.lower() not in claim.text.lower() and fit.is_named_in_the_claim(name):
            return True
    # On a person's page "a daughter was born", and on a dam's "the visitor centre opened".
    theirs = terms(common_subject(said, page.language), page.language)
    is_a_stranger = bool(theirs) and set(theirs).isdisjoint(claim.terms)
    rest = [term for term in claim.terms if not any(term in name for name in fit.names)]
    says_the_same = share(rest, set(terms(said, page.language))) >= _SAYS_THE_SAME
    return is_a_stranger and says_the_same and not fit.is_named_in_the_claim(said)


def _is_of_another_occasion(reading: Reading) -> bool:
    """Return whether the claim leaves open which bill, match or year it means."""
    claim = reading.page.claim
    if cue(claim.language, "leaves_open_which").search(claim.text):
        return True
    if talk.cue(claim.language, "wording.deictic").search(claim.text):
        return True
    is_ongoing = cue(claim.language, "ongoing").search(claim.text)
    return bool(is_ongoing) and any(figure.is_date for figure in reading.figures)
