"""A sentence that says several things. Few sources speak to all of them at once."""

import re

from claimline.engines.local import talk
from claimline.engines.local.mentions import has_its_verb, parse
from claimline.engines.local.quantities import quantities
from claimline.engines.local.terms import any_of, terms
from claimline.engines.local.wording import as_sentence

_NAME = r"(?:[Tt]he )?[A-Z][\w'-]+(?: [A-Z][\w'-]+){0,3}"
_TWO_PREDICATES = re.compile(
    rf"({_NAME}) ([a-z].{{8,200}}?),? (?:and|but) "
    r"((?:is|was|has|had|cost|[a-z]{3,20}ed) .+)"
)
_SEVERAL_SUBJECTS = re.compile(
    rf"((?:{_NAME}, ){{0,5}}{_NAME},? and {_NAME}) (are|were) (?:all|both) (.+)"
)
# Whoever says "studies show" without naming one is putting the finding forward as fact.
_UNNAMED_RESEARCH = any_of(
    r"""(?:an? |the )?(?:new |recent |many )?(?:stud(?:y|ies)|research|science|scientists|data)[ ]
    (?:has |have )?(?:shows?|shown|finds?|found|proves?|proven?|proved|confirms?)""",
    before="^",
    after="(?: that)? ",
)
# After one of these, the second verb may have another subject, or be denied too.
_BLURS_THE_JOIN = any_of("who|which|that|where|after|before|because|not|never")
_CLAUSE_TERMS = 2


def main_clauses(spoken: str, language: str = "en") -> list[str]:
    """The words divided where "and" or "but" opens a clause that is a claim of its own.

    That takes a subject of its own, or a figure on both sides. Anything less is one thought, and
    a colour on half of it would mislead.
    """
    clauses = []
    start = 0
    for joint in talk.cue(language, "clauses.joint_raw").finditer(spoken):
        first, rest = spoken[start : joint.start()], spoken[joint.end() :]
        if _governs_the_rest(first, language):
            break
        if _are_independent(first, rest, language):
            clauses.append(first)
            start = joint.end()
    return [*clauses, spoken[start:]]


def _are_independent(first: str, rest: str, language: str) -> bool:
    second = parse(rest, language)
    one, other = parse(first, language).subject, second.subject
    if one is None or other is None or other.first != 1 or not has_its_verb(second.tokens, other):
        return False
    if min(len(terms(first, language)), len(terms(rest, language))) < _CLAUSE_TERMS:
        return False
    # The last item of a list also follows ", and".
    is_listing = "," in first.rstrip(",;")[one.span[1] :] and not other.is_pronoun
    are_two = one.is_named and other.is_named and one.tokens[-1].word != other.tokens[-1].word
    have_figures = bool(quantities(first, language) and quantities(rest, language))
    return not is_listing and (are_two or have_figures)


def _governs_the_rest(clause: str, language: str) -> bool:
    """What follows "if" or "said" may be supposed or reported along with the first clause."""
    return bool(talk.cue(language, "clauses.governs_the_rest").search(clause))


def parts_of(claim: str) -> list[str]:
    """What a claim says of each subject, or with each verb. It is false if any one part is."""
    if research := _UNNAMED_RESEARCH.match(claim):
        return [as_sentence(claim[research.end() :])]
    if _governs_the_rest(claim, "en"):
        return []
    if several := _SEVERAL_SUBJECTS.fullmatch(claim):
        subjects, verb, predicate = several.groups()
        verb = "is" if verb == "are" else "was"
        return [as_sentence(f"{one} {verb} {predicate}") for one in re.findall(_NAME, subjects)]
    both = _TWO_PREDICATES.fullmatch(claim)
    if both and terms(both.group(1)) and not _BLURS_THE_JOIN.search(both.group(2)):
        subject, *predicates = both.groups()
        return [as_sentence(f"{subject} {predicate}") for predicate in predicates]
    return []
