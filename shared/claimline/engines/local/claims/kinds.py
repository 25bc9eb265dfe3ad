"""Which sentences state a checkable fact, and how firmly.

Each cue has a reason and a whole number of points. They were set by reasoning, not fitted.
"""

import re
from typing import Literal

from claimline.engines.local import talk
from claimline.engines.local.claims.sentences import has_a_verb, is_an_order, names_in
from claimline.engines.local.tagging import without_titles
from claimline.figures.quantities import Quantity, quantities
from claimline.language.terms import names, terms
from claimline.method.report.passage import Kind

_FACT_POINTS = 3
_CLAUSE_TERMS = 3
_NARRATED_TERMS = 6
_DETAILED_TERMS = 9
_POINTS = {
    # What has happened, or can be counted, leaves a record.
    "past": 2,
    "change": 1,
    "comparison": 2,
    "large_amount": 2,
    "on_record": 1,
    "measurable": 1,
    "when": 1,
    "cause": 1,
    # What is wished, valued, foreseen or supposed does not.
    "taste": -1,
    "future": -2,
    "speculation": -1,
    "personal": -1,
    "patter": -3,
    "instruction": -1,
}
_NOT_FLAT = ("personal", "addressed", "shared", "opinion", "future", "instruction", "supposed")
_OF_THE_TELLER = ("personal", "shared", "opinion", "patter", "instruction", "future")
_OTHER_KINDS: dict[str, Kind] = {
    "patter": "none",
    "opinion": "opinion",
    "speculation": "speculation",
    "future": "prediction",
    "personal": "personal",
    "taste": "opinion",
}
_QUESTION = re.compile(r"[?？؟][\"'”»)\s]*$")
# For a language with no lists of its own. Letters, since not every script has spaces.
_FIGURE = re.compile(r"\d")
_LETTERS_WITH_A_FIGURE = 12
_LETTERS_WITH_A_NAME = 30


def kind_of(sentence: str, language: str = "en", *, is_written: bool = False) -> Kind:
    """Classify a sentence, after `wording.tidy`, as a fact, an opinion, a question and so on.

    A written script has little of a debate's talk, so more of its sentences are taken for facts.
    """
    if _QUESTION.search(sentence):
        return "question"
    if not talk.is_known(language):
        return "fact" if _looks_factual(sentence) else "none"
    plain = without_titles(sentence, language)
    if _cue(language, "asking").match(plain):
        return "question"
    if _cue(language, "supposing").match(plain):
        return "speculation"
    if _is_foretold(plain, language):
        return "prediction"
    states = has_a_verb(sentence, language) and not is_an_order(sentence, language)
    if states and _points(sentence, plain, language) >= _FACT_POINTS:
        return "fact"
    if states and is_written and _is_narration(sentence, plain, language):
        return "fact"
    return next((k for cue, k in _OTHER_KINDS.items() if _cue(language, cue).search(plain)), "none")


def strength_of(spoken: str, language: str = "en") -> Literal["hedged", "plain", "emphatic"]:
    if _cue(language, "hedge").search(spoken):
        return "hedged"
    return "emphatic" if _cue(language, "emphasis").search(spoken) else "plain"


def is_specific(claim: str, language: str = "en") -> bool:
    return bool(quantities(claim, language) or names(claim, language))


def _cue(language: str, name: str) -> re.Pattern[str]:
    return talk.cue(language, f"kinds.{name}")


def _is_narration(sentence: str, plain: str, language: str) -> bool:
    """Return whether a sentence reads as narration: it is long, and gives no view of the teller's
    own.
    """
    is_long = len(terms(sentence, language)) >= _NARRATED_TERMS
    # What is told as past has been stated, whatever follows it.
    told = _cue(language, "past").search(plain)
    opening = plain[: told.start()] if told else plain
    return is_long and not any(_cue(language, cue).search(opening) for cue in _OF_THE_TELLER)


def _looks_factual(sentence: str) -> bool:
    letters = sum(map(str.isalpha, sentence))
    has_a_name = any(word.istitle() for word in sentence.split()[1:])
    return (bool(_FIGURE.search(sentence)) and letters >= _LETTERS_WITH_A_FIGURE) or (
        has_a_name and letters >= _LETTERS_WITH_A_NAME
    )


def _points(sentence: str, plain: str, language: str) -> int:
    """Score how much a sentence looks like a checkable fact.

    `plain` is the sentence with the words of its names and titles out of the way.
    """
    content = len(terms(sentence, language))
    figures = quantities(sentence, language)
    if not (content or figures):
        return 0
    points = sum(worth for cue, worth in _POINTS.items() if _cue(language, cue).search(plain))
    points += max(map(_figure_points, figures), default=0)
    points += bool(names_in(sentence, language))
    if opinion := _cue(language, "opinion").search(plain):
        # A fact that comes before the opinion has already been stated.
        points -= 1 if len(terms(plain[: opinion.start()], language)) >= _CLAUSE_TERMS else 2
    if not any(_cue(language, cue).search(plain) for cue in _NOT_FLAT):
        # A statement about the world, as a narrator or an encyclopedia would put it.
        least = _CLAUSE_TERMS if names_in(sentence, language) else _NARRATED_TERMS
        is_slight = content < least and _cue(language, "vague_subject").search(plain)
        points += 1 if is_slight else 3 + (content >= _DETAILED_TERMS)
    return points


def _figure_points(figure: Quantity) -> int:
    """Score how much a figure makes its sentence look like a checkable fact.

    People say "two things" and "four years" in passing, but not "40%" or "1936".
    """
    is_small = figure.measure in ("count", "duration") and figure.value <= 10 * figure.unit_size
    return 2 if is_small else 3


def _is_foretold(sentence: str, language: str) -> bool:
    """Return whether a sentence's first verb is in the future, whatever figures follow."""
    future = _cue(language, "future").search(sentence)
    return (
        future is not None
        and not _cue(language, "past").search(sentence)
        and not _cue(language, "is_so").search(sentence[: future.start()])
    )
