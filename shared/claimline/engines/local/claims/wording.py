"""From words as spoken to the claim that they make."""

import re

from claimline.engines.local import talk
from claimline.engines.local.tagging import Tag, tagged, without_titles
from claimline.language.cues import cues
from claimline.language.terms import terms

_NOT_SPEECH = re.compile(
    r"\[[^\[\]]{0,40}\]|\((?i:laugh|applau|musi|inaudible|rire)\w{0,12}\)|>>|[♪♫]"
)
_SPEAKER_LABEL = re.compile(r"^[-–— ]*(?:\d{1,2}[.)] )?(?:[A-Z][A-Z.' -]{1,30}: )?")
_IN_QUOTES = re.compile('["“«]([^"“”«»]+)["”»]?')


def tidy(spoken: str, language: str = "en") -> str:
    """Return the sentence without filler, a lead-in, stage directions or a speaker's label."""
    text = without_filler(spoken, language)
    while lead_in := _cue(language, "lead_in_raw").match(text):
        text = text[lead_in.end() :]
        if _cue(language, "fact_as_question").match(lead_in.group()):
            text = text.rstrip("? ")
    if both := _cue(language, "turn_and_fact_raw").match(text):
        text = " ".join(both.groups())
    return as_sentence(text)


def without_filler(spoken: str, language: str = "en") -> str:
    def said_once(repeat: re.Match[str]) -> str:
        """Drop a stumble over a small word. "Twenty twenty" and "Bora Bora" are meant, and stay."""
        return repeat.group() if terms(repeat.group(1), language) else repeat.group(1)

    text = " ".join(_NOT_SPEECH.sub(" ", spoken.replace("’", "'")).split())
    text = _SPEAKER_LABEL.sub("", text)
    if wrapped := _IN_QUOTES.fullmatch(text):
        text = wrapped.group(1)
    for filler in ("hesitation_raw", "aside_raw", "padding_raw"):
        text = _cue(language, filler).sub("", text)
    return _cue(language, "stutter_raw").sub(said_once, " ".join(text.split())).lstrip(",.;: -")


def without_belief(sentence: str, language: str = "en") -> str:
    """Drop an opening such as "I think": "I think the dam is 168 metres tall" claims a height, not
    a thought.
    """
    return as_sentence(_cue(language, "belief_raw").sub("", sentence))


def as_sentence(text: str) -> str:
    text = text.strip(" ,;:—–-")
    if not text:
        return ""
    closed = text.rstrip("\"'”») ").endswith(tuple(".!?…。！？؟।"))
    return text[0].upper() + text[1:] + ("" if closed else ".")


def hearsay(sentence: str, language: str = "en") -> str | None:
    """Return what follows an opening such as "People say", or None if the sentence has none."""
    reported = _cue(language, "reported_raw").match(sentence)
    return sentence[reported.end() :] if reported else None


def is_rumour(sentence: str, language: str = "en") -> bool:
    """Return whether a sentence only reports what nobody in particular says.

    "They argue" means someone.
    """
    return bool(hearsay(sentence, language)) and not _cue(language, "their_view").match(sentence)


def is_denial(sentence: str, language: str = "en") -> bool:
    """Return whether the sentence opens by rejecting the one before: "That's false."."""
    return bool(_cue(language, "denial_raw").match(sentence))


def is_negative(sentence: str, language: str = "en") -> bool:
    return bool(cues(language).negation.search(sentence))


def rebutted_thesis(sentence: str, language: str = "en") -> str | None:
    """Return what the sentence quotes in order to reject it, or None."""
    if myth := _cue(language, "called_a_myth_raw").match(sentence):
        return sentence[myth.end() :]
    if idea := _cue(language, "idea_that_raw").match(sentence):
        return idea.group(1)
    reported = hearsay(sentence, language)
    if reported and (denial := _cue(language, "denial_raw").search(reported)):
        return _cue(language, "joiner_raw").sub("", reported[: denial.start()]) or None
    return None


def as_clause(sentence: str, language: str = "en") -> str:
    """Turn a sentence into a clause to follow "that", without its opening capital and
    final stop.
    """
    clause = sentence.strip(' ."“”«»!?,')
    opening = tagged(clause, language)[:1]
    if opening and opening[0].text.istitle() and not terms(opening[0].text, language):
        return clause[0].lower() + clause[1:]
    return clause


def denied(thesis: str, language: str = "en") -> str:
    """Write the claim of a speaker who rejects a thesis: "It is not true that ..."."""
    claim = f"{talk.text_at(language, 'wording.denied')}{as_clause(thesis, language)}."
    return talk.contracted(claim, language)


def depends_on_the_speaker(claim: str, language: str = "en") -> bool:
    """Return whether a claim's meaning depends on who says it or when, as with "my"
    or "yesterday".
    """
    plain = without_titles(claim, language)
    if _cue(language, "speakers_own").search(plain) or _cue(language, "deictic").search(plain):
        return True
    listener = _cue(language, "listeners").search(plain)
    return listener is not None and not any(
        token.tag in (Tag.NAME, Tag.NOUN) for token in tagged(claim[: listener.start()], language)
    )


def _cue(language: str, name: str) -> re.Pattern[str]:
    return talk.cue(language, f"wording.{name}")
