"""Where code overrules the model. Each veto answers a fault that the model is known to have."""

from collections.abc import Iterator

from claimline.engines.local import talk
from claimline.engines.local.judge import voice
from claimline.engines.local.judge.cues import cue, listed_terms
from claimline.engines.local.judge.names import is_among
from claimline.engines.local.judge.roles import are_swapped
from claimline.engines.local.judge.sentences import Sentence, SourceSentence
from claimline.engines.local.judge.subject import Relation
from claimline.engines.local.quantities import YEAR, Quantity
from claimline.engines.local.tagging import Tag
from claimline.engines.local.terms import share, terms
from claimline.ports.engine import Veto

_YEARS_CURRENT = 2
_LISTED, _MOST_LISTED = ("count", "times", "ordinal"), 3
_SAYS_THE_SAME = 0.5
_CHANGING = ("count", "percent", "$", "€", "£")


def against_any_stance(
    claim: Sentence, source: SourceSentence, relation: Relation
) -> Iterator[Veto]:
    if veto := voice.why_not_asserted(source, claim):
        yield veto
    if relation == "other":
        yield "another_subject"
    if relation == "aside" and source.unknown_subject:
        yield "unclear_subject"
    if claim.language == source.language and are_swapped(claim.text, source.text, claim.language):
        yield "swapped_roles"


def against_support(claim: Sentence, source: SourceSentence, relation: Relation) -> Iterator[Veto]:
    if relation == "other_holder":
        yield "another_subject"
    # The model does no arithmetic, and takes "about right" for right.
    if not all(_is_left_to_the_model(figure, source) for figure in unmet(claim, source)):
        yield "figures"


def against_contradiction(
    claim: Sentence, source: SourceSentence, relation: Relation, year_spoken: int | None
) -> Iterator[Veto]:
    """The model learned that two different scenes contradict each other. Two facts need not."""
    if relation == "aside" or _is_of_something_of_its(claim, source):
        yield "unclear_subject"
    if _is_of_a_neighbour(claim, source, relation):
        yield "another_subject"
    if _is_of_another_occasion(claim, source) or _is_stale(claim, source, year_spoken):
        yield "another_occasion"
    missing = unmet(claim, source)
    compared = [f for f in missing if any(map(f.comparable, source.figures))]
    # Two roundings of one figure, or a height against a length.
    if compared and not clashing(claim, source):
        yield "figures"


def first(vetoes: Iterator[Veto]) -> Veto | None:
    """Every veto passes through here, so the bench can take one out and measure its worth."""
    return next(vetoes, None)


def unmet(claim: Sentence, source: Sentence) -> list[Quantity]:
    """The claim's figures that the sentence does not bear out."""
    return [f for f in claim.figures if not any(map(f.borne_out_by, source.figures))]


def clashing(claim: Sentence, source: Sentence) -> list[Quantity]:
    return [f for f in unmet(claim, source) if any(map(f.clashes_with, source.figures))]


def _is_left_to_the_model(figure: Quantity, source: Sentence) -> bool:
    """A source bears out "twice" or "two sons" by listing them, with no figure to compare."""
    is_small = figure.measure in _LISTED and figure.value <= _MOST_LISTED
    return is_small and not any(map(figure.comparable, source.figures))


def _is_of_something_of_its(claim: Sentence, source: SourceSentence) -> bool:
    """On a person's page "her son was born", and on a dam's "the visitor centre opened"."""
    theirs = source.parsed.subject
    if not claim.subject or claim.language != source.language:
        return False
    if theirs is None:
        return source.unknown_subject
    if not theirs.noun or (theirs.is_named and not theirs.owner):
        return False
    # "Crowds came when the dam opened" and "a study found no link with the dam" do speak of it.
    has_a_clause = any(token.tag is Tag.SUBORDINATOR for token in source.parsed.tokens)
    denies = cue(source.language, "negation").search(source.text)
    if (has_a_clause or denies) and is_among(claim.subject, source.words):
        return False
    ours = {*claim.terms, *source.topic_terms}
    return ours.isdisjoint(terms(theirs.noun, source.language)) and _says_the_same(claim, source)


def _says_the_same(claim: Sentence, source: SourceSentence) -> bool:
    """Of whatever subject, the sentence says much of what the claim says of its own."""
    said = [term for term in claim.terms if term not in claim.subject_terms]
    return share(said, source.terms_with_topic) >= _SAYS_THE_SAME


def _is_of_a_neighbour(claim: Sentence, source: SourceSentence, relation: Relation) -> bool:
    if relation == "unmatched" or cue(claim.language, "leaves_open_which").search(claim.text):
        return True
    if relation in ("same", "other_holder"):
        return False
    # "The tower beside the dam is 40 m tall" says nothing of the dam's height.
    if any(not figure.is_date for figure in clashing(claim, source)):
        is_ours = claim.subject_terms and set(source.subject_terms) <= set(claim.terms)
        return bool(source.subject) or not is_ours
    if claim.names or claim.language != source.language:
        return False
    # What falls in one town may be rising overall.
    if cue(source.language, "in_one_place").search(source.text):
        return True
    # "Smoking causes cancer" says the claim's words of something that is not coffee.
    return not set(claim.subject_terms) <= source.terms_with_topic and _says_the_same(claim, source)


def _is_of_another_occasion(claim: Sentence, source: SourceSentence) -> bool:
    """A river floods in many years, and a firm recalls cars more than once; a dam opens once."""
    if talk.cue(claim.language, "wording.deictic").search(claim.text):
        return True
    if _happens_once(claim) and not cue(source.language, "another_version").search(source.text):
        return False
    clash = clashing(claim, source)
    dated = [figure for figure in claim.figures if figure.is_date]
    if any(figure.is_date for figure in clash):
        return True
    if dated:
        return bool(clash) and any(figure in unmet(claim, source) for figure in dated)
    if not clash:
        return False
    is_an_event = cue(claim.language, "event").search(claim.text)
    return bool(is_an_event) or any(figure.measure == YEAR for figure in source.figures)


def _happens_once(sentence: Sentence) -> bool:
    return not listed_terms(sentence.language, "happens_once").isdisjoint(sentence.terms)


def _is_stale(claim: Sentence, source: SourceSentence, year_spoken: int | None) -> bool:
    """A count, share or price, from a page written years before or after the claim was made."""
    written = year_of(source.document.date)
    if written is None or year_spoken is None or any(f.is_date for f in claim.figures):
        return False
    changes = any(figure.measure in _CHANGING for figure in clashing(claim, source))
    return changes and abs(written - year_spoken) > _YEARS_CURRENT


def year_of(iso_date: str | None) -> int | None:
    return int(iso_date[:4]) if iso_date and iso_date[:4].isdecimal() else None
