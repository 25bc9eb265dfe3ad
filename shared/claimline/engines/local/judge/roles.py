"""Who does what to whom. The model often reads "B causes A" as "A causes B"."""

from claimline.engines.local.judge.cues import cue, listed_terms
from claimline.language.terms import terms

# Stands for every way of saying "causes".
_CAUSE = "xcausex"


def are_swapped(claim: str, text: str, language: str) -> bool:
    """Return whether a text reverses the claim's roles, as "B causes A" does "A causes B"."""
    ours, our_passives = _order(claim, language)
    theirs, their_passives = _order(text, language)
    denied = " ".join(cue(language, "denied_verb").findall(f"{claim} {text}"))
    verbs = set(terms(f"{_CAUSE} {denied}", language)) - listed_terms(language, "mutual")
    shared = [term for term in ours if term in theirs]
    for first, verb, second in zip(shared, shared[1:], shared[2:], strict=False):
        places = [theirs.index(term) for term in (first, verb, second)]
        turned = (verb in our_passives) != (verb in their_passives)
        if verb in verbs and places == sorted(places, reverse=not turned):
            return True
    return False


def _order(text: str, language: str) -> tuple[list[str], set[str]]:
    """Return a text's content words in order, and the set of those that are passive verbs."""
    text, caused = cue(language, "caused_by").subn(f"{_CAUSE} ", text)
    text = cue(language, "causes").sub(_CAUSE, text)
    passives = [*cue(language, "passive").findall(text), _CAUSE if caused else ""]
    return terms(text, language), set(terms(" ".join(passives), language))
