"""A claim taken apart, so that code can tell whether a sentence is about the same thing."""

import re
from dataclasses import dataclass
from functools import cached_property

from claimline.engines.local.quantities import Quantity, quantities
from claimline.engines.local.referents import leaves_open_which
from claimline.engines.local.terms import NEGATION, PAST_TENSE, PRESENT_TENSE, any_of, names, terms
from claimline.engines.local.wording import as_sentence
from claimline.ports.engine import JudgeRequest

_MAX_SUBJECT_TERMS = 4
_OPENING_PHRASE = re.compile(
    r"(?:In|On|At|By|Since|Over|During|From|Between|After|Before|According|Compared|"
    r"Currently|Today)\b[^,]{0,60}, "
)
_DENYING = any_of(
    NEGATION.pattern
    + r"""|insignificant|negligible|too(?= \w+ to)|(?<!a )(?:few|little)|hardly|barely|unable|
    impossible|unrelated|lacks?|yet to|fail(?:s|ed)? to|stopped|ceased|harmless|
    disprove[nd]|hoax|non(?=-)"""
)
_NOT_A_DENIAL = any_of(
    r"(?<=\w )(?:that|which|who) (?:is|are|was|were|do|does|did|has|have)(?: not|n't)|"
    "not (?:only|just)|whether or not|not(?= [^,.]{0,40} until)|"
    "no (?:doubt|(?:more|less|fewer) than)"
)
_TERMS_IN_REACH = 2
# "There is no evidence that X" is about X.
_NO_EVIDENCE = any_of(
    r"""there(?:'s| is| has been)(?:n't| not)? (?:\w+ ){0,3}(?:no|any|little) (?:\w+ ){0,2}
    (?:evidence|proof)(?: (?:\w+ ){0,3}that)?"""
)
_NO_LINK = any_of(r"no (?:\w+ )?(?:link|connection|association|correlation|relationship|evidence)")
_AFFIRMATIONS = (
    (any_of("can't|cannot"), "can"),
    (any_of("won't"), "will"),
    (any_of("n't", before=""), ""),
    (any_of("not|never", after=" "), ""),
    (any_of("no", after=" "), "some "),
    (any_of("nobody"), "somebody"),
    (any_of("nothing"), "something"),
)


@dataclass(frozen=True)
class Thesis:
    text: str
    terms: list[str]
    subject: list[str]
    """The terms before the first verb, as far as that can be told without a parser."""
    names: list[frozenset[str]]
    figures: list[Quantity]
    is_denial: bool
    is_fragment: bool
    """Cut from captions with no capitals or full stops, so perhaps not a whole sentence."""
    leaves_open_which: bool
    """It speaks of "the law" or "a fire", and a source may mean another."""
    year_spoken: int | None

    @classmethod
    def of(cls, text: str, case: JudgeRequest) -> "Thesis":
        figures = quantities(text)
        # Figures are compared by value, so the words that spell them are not looked for.
        wording = text
        for figure in reversed(figures):
            wording = f"{wording[: figure.span[0]]}#{wording[figure.span[1] :]}"
        wording = _NO_LINK.sub("", _NO_EVIDENCE.sub("", wording))
        return cls(
            text=text,
            terms=terms(wording),
            subject=_subject(wording),
            names=names(wording),
            figures=figures,
            is_denial=denies(text, frozenset(terms(text))),
            is_fragment=case.quote[:1].islower() and not case.quote.endswith((".", "!", "?")),
            leaves_open_which=leaves_open_which(text),
            year_spoken=year_of(case.video.published) if case.video else None,
        )

    @property
    def is_about_something_unnamed(self) -> bool:
        """It opens like "The dam", with no word of which."""
        return self.text.startswith("The ") and len(self.subject) == 1 and not self.names

    @cached_property
    def affirmed(self) -> str | None:
        """A denial with its "not" taken out."""
        if not self.is_denial:
            return None
        if (frame := _NO_EVIDENCE.search(self.text)) and frame.group().endswith("that"):
            return as_sentence(self.text[frame.end() :])
        for negative, positive in _AFFIRMATIONS:
            if negative.search(self.text):
                return as_sentence(negative.sub(positive, self.text, count=1))
        return None


def year_of(iso_date: str | None) -> int | None:
    return int(iso_date[:4]) if iso_date and iso_date[:4].isdecimal() else None


def denies(text: str, about: frozenset[str]) -> bool:
    """Whether a "not", or a word like it, bears on one of these terms and not on an aside."""
    text = _NOT_A_DENIAL.sub("", text.replace("’", "'"))
    if frame := _NO_EVIDENCE.search(text) or _NO_LINK.search(text):
        return bool(about.intersection(terms(text[frame.end() :])))
    for denial in _DENYING.finditer(text):
        before, after = terms(text[: denial.start()]), terms(text[denial.end() :])
        if about.intersection(after[:_TERMS_IN_REACH] or before[-_TERMS_IN_REACH:]):
            return True
    return False


def _subject(text: str) -> list[str]:
    if opening := _OPENING_PHRASE.match(text):
        text = text[opening.end() :]
    verbs = (verb for tense in (PAST_TENSE, PRESENT_TENSE) for verb in tense.finditer(text))
    for start in sorted(verb.start() for verb in verbs if verb.group().islower()):
        if subject := terms(text[:start]):
            return subject if len(subject) <= _MAX_SUBJECT_TERMS else subject[:2]
    return terms(text)[:2]
